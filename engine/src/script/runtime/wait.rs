//! Where a strand is paused, and what the strand waits for. The wait is tested without resuming the strand.

use std::sync::Arc;

use rhai::{NativeCallContext, Position};

use crate::base::{Clock, Name, Tick};
use crate::config::Source;
use crate::script::Program;
use crate::tasks::Task;

pub(crate) enum Wait {
    NextTick,
    Until(Tick),
    All(Vec<Task>),
    Any(Vec<Task>),
    /// Waits for an event, or until the tick at which the wait times out.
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

/// The call at which a strand pauses.
#[derive(Clone)]
pub(crate) struct PausePoint {
    /// The imported file that has the call, or `None` for the script's own file.
    pub(crate) file: Option<Arc<Source>>,
    pub(crate) position: Position,
}

impl PausePoint {
    pub(crate) const AT_START: Self = Self { file: None, position: Position::START };

    pub(crate) fn at(call: &NativeCallContext<'_>, program: &Program) -> Self {
        let imported = call.call_source().filter(|&path| path != program.unit.source.path());
        let file =
            imported.and_then(|path| Some(Arc::clone(&program.with_all_imports().get(path)?.unit.source)));
        Self { file, position: call.call_position() }
    }
}
