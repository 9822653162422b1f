//! What a paused script waits for. It is tested without resuming the script.

use crate::tasks::Task;
use crate::world::{Clock, Tick};

pub(super) enum Wait {
    NextTick,
    Until(Tick),
    All(Vec<Task>),
    Any(Vec<Task>),
}

impl Wait {
    pub(super) fn is_over(&self, clock: Clock) -> bool {
        match self {
            Self::NextTick => true,
            Self::Until(tick) => clock.now() >= *tick,
            Self::All(tasks) => tasks.iter().all(Task::is_done),
            Self::Any(tasks) => tasks.iter().any(Task::is_done),
        }
    }
}
