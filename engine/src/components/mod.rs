//! The components that more than one system reads. Each component has one writer.

mod entity;
mod focus;
mod joints;
mod lod;
mod place;
mod segment;
mod signals;
mod sound;
mod stimulus;
mod task_outputs;
mod transform;

pub use entity::ThingKind;
pub(crate) use entity::{
    EYE_LIMITS, EyeOffset, HEAD_LIMITS, HeadAngles, IMPORTANCE, Limits, MarkerArea, MarkerFacing, Movable,
    Posture, Speed, Target,
};
pub(crate) use focus::{Focus, GazeAnchor, LookStyle, ObservedGaze, Pace, Spread, Subject, Talk};
pub use joints::Joint;
pub(crate) use joints::{Joints, Striding};
pub use lod::Detail;
pub(crate) use lod::{
    COHORTS, FAR_UPDATE_SECONDS, Far, Near, SLOW_UPDATE_SECONDS, due_agents, far_period,
    for_each_updated_agent,
};
pub(crate) use segment::Segment;
#[cfg(feature = "script")]
pub(crate) use signals::SignalSet;
pub(crate) use signals::{Audience, EngineSignal, Signal, Subscriptions};
pub(crate) use sound::{Hit, ImpactSound, Muffle};
pub(crate) use stimulus::{Change, ChangeKind, SPEED_UP, is_change_of_course};
pub use task_outputs::TaskLayer;
pub(crate) use task_outputs::{Clip, DirectedLook, Outputs, Playing, TaskOutputs};
pub(crate) use transform::{Tilt, Transform};
