//! Task queues, waits and the actions. Knows nothing of Rhai.

mod action;
mod agenda;
mod perform;
mod rings;
mod runner;
mod task;

pub use action::Action;
pub(crate) use agenda::{Agenda, Job, MOST_TASKS};
pub(crate) use runner::Runner;
pub(crate) use task::Outcome;
pub use task::Task;
