//! Task queues, waits, the actions and sequences. Knows nothing of Rhai.

mod action;
mod cycles;
mod groups;
mod host;
mod items;
mod listing;
mod modifier;
mod queue;
mod runner;
mod sequence;
mod steps;
mod task;

pub use action::Action;
pub use host::Assignment;
pub(crate) use host::{Executor, HostTasks, assignments, note_arrival};
pub(crate) use items::{Hands, Uses, carry, drop_everything, set_holder};
pub(crate) use listing::mention;
pub use modifier::Modifier;
pub(crate) use modifier::{DISTANCE, RATE, Refusal};
pub(crate) use queue::{MAX_TASKS, TaskQueue, TasksAsleep, blocker_of};
pub(crate) use runner::{Runner, TaskContext};
pub(crate) use sequence::Sequence;
pub(crate) use steps::Roaming;
pub(crate) use task::Outcome;
pub use task::Task;
