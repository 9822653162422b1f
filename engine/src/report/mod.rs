//! The public types in which the engine reports events, gazes and its reasons.

mod candidate;
mod debug_info;
mod decision;
mod event;
mod gaze;
mod goals;
mod score_term;
mod visibility;

pub use candidate::{Candidate, Cue, PathChoice, Reason};
pub use debug_info::{Insight, KeyReport, PlanEntry, StrandReport, TaskReport};
pub use decision::{Decision, Draw, Evidence};
pub(crate) use event::Events;
pub use event::{Event, EventKind, TaskState};
pub(crate) use gaze::WeightFade;
pub use gaze::{Gaze, GazeWeights};
pub use goals::{GoalReport, GoalState};
pub(crate) use score_term::{PerTerm, ScoreTerm};
pub use visibility::{Appraisal, Detectability, MotionType, Visibility};
