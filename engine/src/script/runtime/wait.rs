//! What a paused script waits for. It is tested without resuming the script.

use crate::base::{Clock, Name, Tick};
use crate::tasks::Task;

pub(crate) enum Wait {
    NextTick,
    Until(Tick),
    All(Vec<Task>),
    Any(Vec<Task>),
    /// With the tick at which it gives up.
    Event(Name, Option<Tick>),
}

impl Wait {
    pub(crate) fn is_for(&self, event: &Name) -> bool {
        matches!(self, Self::Event(name, _) if name == event)
    }

    pub(crate) fn is_over(&self, clock: Clock) -> bool {
        match self {
            Self::NextTick => true,
            Self::Event(_, deadline) => deadline.is_some_and(|deadline| clock.now() >= deadline),
            Self::Until(tick) => clock.now() >= *tick,
            Self::All(tasks) => tasks.iter().all(Task::is_done),
            Self::Any(tasks) => tasks.iter().any(Task::is_done),
        }
    }
}
