//! The events that a simulation reports, and the event queue in which they wait for the game.

use std::borrow::Cow;

use super::candidate::{Candidate, Cue, PathChoice, Reason};
use super::goals::GoalReport;
use crate::base::{Clock, Datum, Name};
use crate::components::TaskLayer;
use crate::config::Diagnostic;

/// Something that happened during play.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// Simulated seconds since the start.
    pub time: f64,
    /// What it was.
    pub kind: EventKind,
}

/// What an [`Event`] reports.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum EventKind {
    /// An agent decided where to look, even if that is where it was looking.
    #[non_exhaustive]
    Look {
        /// Who decided.
        agent: Name,
        /// `None` for a bare point, or for nothing at all.
        at: Option<Name>,
        /// What decided it.
        why: Reason,
        /// What prompted a social look, a look in a pause of a conversation, or a look away.
        cue: Option<Cue>,
        /// What it chose from, best first. Empty unless [`Options::explain`](crate::Options) is set.
        candidates: Vec<Candidate>,
        /// If it weighed its path first. Also only with [`Options::explain`](crate::Options).
        path: Option<PathChoice>,
    },
    /// A task started or ended.
    #[non_exhaustive]
    Task {
        /// Who carries it out: an agent, or the target of a `move_to`.
        agent: Name,
        /// The same as [`Task::id`](crate::Task::id).
        id: u64,
        /// The name of the script function that makes such a task.
        task: Cow<'static, str>,
        /// Its queue. A bundle or a sequence has none.
        layer: Option<TaskLayer>,
        /// The state that it has just reached.
        state: TaskState,
        /// Why it failed or was cancelled.
        reason: Option<String>,
    },
    /// A sensor ran. Only with [`Options::report_senses`](crate::Options).
    #[non_exhaustive]
    Sense {
        /// `None` for a global key.
        agent: Option<Name>,
        /// The key that it senses.
        key: Name,
        /// A number, a thing, a vector or nothing.
        value: Datum,
    },
    /// An agent's mood changed.
    #[non_exhaustive]
    Mood {
        /// Whose it is.
        agent: Name,
        /// The personality that it now looks about with, or `None` for its own.
        mood: Option<Name>,
    },
    /// An agent found nothing to do for an unmet goal or, with [`Options::explain`](crate::Options), chose an action.
    #[non_exhaustive]
    Resolve {
        /// Who resolved.
        agent: Name,
        /// In the plan's order.
        goals: Vec<GoalReport>,
    },
    /// One of a plan's actions started, with the walk to its target, or ended.
    #[non_exhaustive]
    Action {
        /// Who carries it out.
        agent: Name,
        /// What it is for.
        goal: Name,
        /// Its name in the plan.
        action: Name,
        /// The state that it has just reached.
        state: TaskState,
        /// A thing, a vector or nothing.
        target: Datum,
        /// Why it failed or was cancelled.
        reason: Option<String>,
    },
    /// An agent began to speak.
    #[non_exhaustive]
    Say {
        /// Who speaks.
        agent: Name,
        /// What it says.
        text: Name,
    },
    /// A script printed a line.
    #[non_exhaustive]
    Print {
        /// `None` for the scene's script.
        agent: Option<Name>,
        /// What it printed.
        text: String,
    },
    /// A file was saved.
    #[non_exhaustive]
    Reload {
        /// Its path from the project's folder.
        file: String,
        /// Whether it is now in effect.
        ok: bool,
    },
    /// A file was refused, or a script failed.
    Error(Diagnostic),
    /// Files that are each sound do not fit together. They play, but [`Project::check`](crate::Project::check) lists it.
    Warning(Diagnostic),
}

/// How far a task has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TaskState {
    /// Waiting for its turn, or for other tasks.
    Queued,
    /// Running.
    Started,
    /// Ended well.
    Succeeded,
    /// Could not be done.
    Failed,
    /// Was called off.
    Cancelled,
}

impl TaskState {
    #[cfg(feature = "script")]
    pub(crate) const ALL: [Self; 5] =
        [Self::Queued, Self::Started, Self::Succeeded, Self::Failed, Self::Cancelled];

    /// As scripts and the event log spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Queued => "queued",
            Self::Started => "started",
            Self::Succeeded => "succeeded",
            Self::Failed => "failed",
            Self::Cancelled => "cancelled",
        }
    }
}

const MAX_KEPT: usize = 200_000;
const MAX_SPARE: usize = 8192;

/// Seconds for which an event is kept however many there are. That is longer than any frame.
const ALWAYS_KEPT_SECONDS: f64 = 1.0;

#[derive(Debug, Default)]
pub(crate) struct Events {
    queue: Vec<Event>,
    pub(crate) dropped: u64,
}

impl Events {
    /// A game that has no use for events must not run out of memory.
    pub(crate) fn forget_stale(&mut self, clock: Clock) {
        // A crowd's first tick makes a hundred times the events of any other.
        if self.queue.is_empty() && self.queue.capacity() > MAX_SPARE {
            self.queue.shrink_to(MAX_SPARE);
        }
        let old = &self.queue[..self.queue.len().saturating_sub(MAX_KEPT / 2)];
        let stale = old.partition_point(|event| event.time + ALWAYS_KEPT_SECONDS < clock.seconds());
        if stale > MAX_KEPT / 2 {
            let is_routine =
                |event: &mut Event| !matches!(event.kind, EventKind::Error(_) | EventKind::Warning(_));
            self.dropped += self.queue.extract_if(..stale, is_routine).count() as u64;
        }
    }

    pub(crate) fn push(&mut self, clock: Clock, kind: EventKind) {
        self.queue.push(Event { time: clock.seconds(), kind });
    }

    pub(crate) fn drain(&mut self) -> std::vec::Drain<'_, Event> {
        self.queue.drain(..)
    }
}
