//! Task queues, waits, the actions and sequences. This module knows nothing of Rhai.

mod action;
mod context;
mod cycles;
mod definition;
mod group;
mod group_runner;
mod host;
mod items;
mod listing;
mod modifier;
mod queue;
mod runner;
mod saving;
mod schedule;
mod sequence;
mod steering;
mod step_list;
mod steps;
mod stops;
mod task;

pub use action::Action;
pub(crate) use action::TASKS;
pub(crate) use context::TaskContext;
#[cfg(feature = "script")]
pub(crate) use definition::TaskDef;
pub(crate) use definition::{Argument, DISTANCE, ParameterKind, PerformerKind};
pub use host::Assignment;
pub(crate) use host::{Executor, HostTasks};
pub(crate) use items::{Carriers, Hands, Uses, drop_everything, set_holder};
pub(crate) use listing::mention;
pub use modifier::Modifier;
pub(crate) use modifier::{RATE, Refusal, SHARE};
pub(crate) use queue::{MAX_TASKS, TaskQueue, blocker_of};
pub(crate) use runner::Runner;
pub(crate) use saving::{loading_tasks, saving_tasks};
pub(crate) use sequence::Sequence;
pub use steering::{Steer, Steering};
pub(crate) use steps::Roaming;
pub(crate) use task::Outcome;
pub use task::Task;
