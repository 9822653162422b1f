//! Shared components, names, the clock, seeded randomness and events. Knows no system.

mod angles;
mod appraisal;
mod changes;
mod clock;
mod color;
mod components;
mod cues;
mod curves;
mod data;
mod decision;
mod detail;
mod events;
mod focus;
mod gaze;
mod goals;
mod handles;
mod insight;
mod joints;
mod lists;
mod looks;
mod mentions;
mod name;
mod parallel;
mod random;
mod scratch;
mod signals;
mod table;

pub use angles::Angles;
pub(crate) use angles::{Heading, TURN, bearing, wrap_degrees};
pub use appraisal::{Appraisal, MotionType, Visibility};
pub(crate) use changes::{Change, ChangeKind};
pub(crate) use clock::{Clock, Phase, Rhythm, SECONDS, Tick};
pub use color::Color;
pub(crate) use color::HexColor;
pub use components::ThingKind;
pub(crate) use components::{
    COORDINATE, EYE_LIMITS, HEAD_LIMITS, HeadAngles, IMPORTANCE, Limits, MarkerFacing, Pace, Posture,
    Stature, Target, Transform,
};
pub use cues::TaskLayer;
pub(crate) use cues::{Clip, Playing, TaskCues, Uncued};
pub(crate) use curves::smooth;
pub(crate) use data::AnyDatum;
pub use data::{Data, Datum};
pub use decision::{Decision, Draw, Evidence};
pub use detail::Detail;
pub(crate) use detail::{FAR_THINKING, TAKING_STOCK};
pub(crate) use events::Events;
pub use events::{Event, EventKind, TaskState};
pub(crate) use focus::{Focus, Mark, Regard, Speaking, Spread, Subject};
pub use gaze::Gaze;
pub use goals::{GoalReport, GoalState};
pub use handles::{AgentId, Place, ThingId};
pub use insight::{Insight, KeyReport, PlanEntry, StrandReport, TaskReport};
pub use joints::Joint;
pub(crate) use joints::{Joints, Striding};
pub(crate) use lists::{push_frugally, release_spare};
pub use looks::{Candidate, Cue, PathChoice, Reason};
pub(crate) use mentions::Mentions;
pub use name::Name;
pub(crate) use name::{AnyName, FileName, NameOfOther, Reference};
pub(crate) use parallel::{
    BATCH, Turn, for_each_agent, for_each_batch, for_each_batch_beside, prefetch, share_out, take_turns,
};
pub(crate) use random::{Purpose, Stream, in_disc, log_normal, stream, stream_at};
pub(crate) use scratch::{Pooled, Scratch, pooled};
#[cfg(feature = "script")]
pub(crate) use signals::SignalSet;
pub(crate) use signals::{Audience, EngineSignal, Signal, Subscriptions};
pub(crate) use table::Table;
