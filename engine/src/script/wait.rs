//! What a paused strand waits for. The wait is tested without resuming the strand.

use rhai::Dynamic;
use serde::{Deserialize, Serialize};

use crate::base::{Clock, Name, Tick};
use crate::report::TaskState;
use crate::tasks::Task;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Wait {
    NextTick,
    Until(Tick),
    /// Waits for the tick at which a beat begins.
    Beat(Tick),
    All(Vec<Task>),
    Any(Vec<Task>),
    /// Waits for an event, or until the tick at which the wait times out.
    Event(Name, Option<Tick>),
}

impl Wait {
    /// Returns the value of the call that has waited, once the wait is over.
    pub(crate) fn result(&self, event_data: Option<Dynamic>) -> Dynamic {
        match self {
            Self::NextTick | Self::Beat(_) => Dynamic::UNIT,
            Self::Until(_) => Dynamic::TRUE,
            Self::All(tasks) => tasks.iter().all(|task| task.state() == TaskState::Succeeded).into(),
            Self::Any(tasks) => {
                tasks.iter().find(|task| task.is_done()).cloned().map_or(Dynamic::UNIT, Dynamic::from)
            }
            Self::Event(..) => event_data.unwrap_or_default(),
        }
    }

    pub(crate) fn is_for(&self, event: &Name) -> bool {
        matches!(self, Self::Event(name, _) if name == event)
    }

    pub(crate) fn is_over(&self, clock: Clock) -> bool {
        match self {
            Self::NextTick => true,
            Self::Event(_, deadline) => deadline.is_some_and(|deadline| clock.now() >= deadline),
            Self::Until(tick) | Self::Beat(tick) => clock.now() >= *tick,
            Self::All(tasks) => tasks.iter().all(Task::is_done),
            Self::Any(tasks) => tasks.iter().any(Task::is_done),
        }
    }
}
