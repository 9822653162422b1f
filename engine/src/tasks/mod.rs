//! Task queues, waits, the actions and sequences. Knows nothing of Rhai.

mod action;
mod agenda;
mod groups;
mod hosting;
mod items;
mod listing;
mod modifier;
mod rings;
mod runner;
mod sequence;
mod steps;
mod task;

pub use action::Action;
pub(crate) use agenda::{Agenda, Dormant, MOST_TASKS, blocker_of};
pub use hosting::Assignment;
pub(crate) use hosting::{Doer, HostTasks, assignments, note_arrival};
pub(crate) use items::{Hands, Uses, carry, drop_everything, set_holder};
pub(crate) use listing::mention;
pub use modifier::Modifier;
pub(crate) use modifier::{DISTANCE, RATE, Refusal};
pub(crate) use runner::{Desk, Runner};
pub(crate) use sequence::Sequence;
pub(crate) use steps::Roaming;
pub(crate) use task::Outcome;
pub use task::Task;
