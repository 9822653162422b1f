//! The events that a simulation reports, and the event queue in which they wait for the game.

use std::borrow::Cow;

use super::candidate::{Candidate, Cue, PathChoice, Reason};
use super::goals::GoalReport;
use crate::base::{Clock, Datum, Name, ThingId};
use crate::components::TaskLayer;
use crate::config::Diagnostic;

/// Something that happened during play.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// The simulated seconds since the start of play.
    pub time: f64,
    /// What happened.
    pub kind: EventKind,
    /// The thing that acted: the agent that the kind names, or the dynamic target that has hit something.
    pub subject: Option<ThingId>,
    /// The thing that was looked at, hit or sensed, or that the task or the action is about.
    pub object: Option<ThingId>,
}

/// What an [`Event`] reports.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum EventKind {
    /// An agent decided where to look, even if that is where it was looking.
    #[non_exhaustive]
    Look {
        /// The agent that decided.
        agent: Name,
        /// The thing that is looked at. `None` for a bare point, or for nothing at all.
        at: Option<Name>,
        /// The reason for the look.
        why: Reason,
        /// What prompted a social look, a look in a pause of a conversation, or a look away.
        cue: Option<Cue>,
        /// The targets from which the agent chose, best first. The list is empty unless
        /// [`Options::explain`](crate::Options) is set.
        candidates: Vec<Candidate>,
        /// The terms of the choice, if the agent weighed its path first. `None` unless
        /// [`Options::explain`](crate::Options) is set.
        path: Option<PathChoice>,
    },
    /// A task started or ended.
    #[non_exhaustive]
    Task {
        /// The thing that carries the task out: an agent, or the target of a `move_to`.
        agent: Name,
        /// The task's [`Task::id`](crate::Task::id).
        id: u64,
        /// The name of the script function that makes such a task.
        task: Cow<'static, str>,
        /// The first thing, clip or line of speech that the task names.
        subject: Option<Name>,
        /// The layer on which the task is queued. A bundle or a sequence has no layer.
        layer: Option<TaskLayer>,
        /// The state that the task has just reached.
        state: TaskState,
        /// Why the task failed or was cancelled.
        reason: Option<String>,
    },
    /// A sensor ran. This event is reported only with [`Options::report_senses`](crate::Options).
    #[non_exhaustive]
    Sense {
        /// The agent whose key was sensed, or `None` for a global key.
        agent: Option<Name>,
        /// The key that was sensed.
        key: Name,
        /// The key's value: a number, a thing, a vector or nothing.
        value: Datum,
    },
    /// An agent's mood changed.
    #[non_exhaustive]
    Mood {
        /// The agent whose mood changed.
        agent: Name,
        /// The personality that the agent's gaze now uses, or `None` for the agent's own personality.
        mood: Option<Name>,
    },
    /// An agent found nothing to do for an unmet goal or, with [`Options::explain`](crate::Options), chose an action.
    #[non_exhaustive]
    Resolve {
        /// The agent that resolved its plan.
        agent: Name,
        /// A report on each goal, in the plan's order.
        goals: Vec<GoalReport>,
    },
    /// One of a plan's actions started, with the walk to its target, or ended.
    #[non_exhaustive]
    Action {
        /// The agent that carries the action out.
        agent: Name,
        /// The goal that the action serves.
        goal: Name,
        /// The action's name in the plan.
        action: Name,
        /// The state that the action has just reached.
        state: TaskState,
        /// The action's target: a thing, a vector or nothing.
        target: Datum,
        /// Why the action failed or was cancelled.
        reason: Option<String>,
    },
    /// A dynamic target has hit something.
    #[non_exhaustive]
    Hit {
        /// The dynamic target.
        target: Name,
        /// The thing that was hit, or `None` for the ground.
        other: Option<Name>,
        /// The position of the target's centre.
        position: glam::Vec3,
        /// The metres a second at which the target met the surface.
        speed: f32,
    },
    /// An agent began to speak.
    #[non_exhaustive]
    Say {
        /// The agent that speaks.
        agent: Name,
        /// The text that the agent says.
        text: Name,
    },
    /// A script printed a line.
    #[non_exhaustive]
    Print {
        /// The agent whose script printed, or `None` for the scene's script.
        agent: Option<Name>,
        /// The text that the script printed.
        text: String,
    },
    /// A file was saved.
    #[non_exhaustive]
    Reload {
        /// The file's path from the project's folder.
        file: String,
        /// Whether the saved version is now in effect.
        ok: bool,
    },
    /// A file was refused, or a script failed.
    Error(Diagnostic),
    /// Files that are each valid do not fit together. The files play, but [`Project::check`](crate::Project::check)
    /// lists the mismatch.
    Warning(Diagnostic),
}

/// How far a task has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TaskState {
    /// The task waits for its turn in its queue, or for other tasks.
    Queued,
    /// The task is running.
    Started,
    /// The task has ended successfully.
    Succeeded,
    /// The task could not be done.
    Failed,
    /// The task was cancelled.
    Cancelled,
}

impl TaskState {
    #[cfg(feature = "script")]
    pub(crate) const ALL: [Self; 5] =
        [Self::Queued, Self::Started, Self::Succeeded, Self::Failed, Self::Cancelled];

    /// Returns the state's name, as scripts and the event log spell it.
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

/// The seconds for which an event is kept, however many events there are. This is longer than any frame.
const ALWAYS_KEPT_SECONDS: f64 = 1.0;

#[derive(Debug, Default)]
pub(crate) struct Events {
    queue: Vec<Event>,
    pub(crate) dropped: u64,
}

impl Events {
    /// Takes over the errors, warnings and reloads that another queue still holds, as events of now.
    pub(crate) fn keep_messages_of(&mut self, other: &mut Self, clock: Clock) {
        let is_message = |event: &Event| {
            matches!(event.kind, EventKind::Error(_) | EventKind::Warning(_) | EventKind::Reload { .. })
        };
        let messages =
            other.queue.drain(..).filter(is_message).map(|event| Event { time: clock.seconds(), ..event });
        self.queue.splice(..0, messages);
    }

    /// Drops old events other than errors and warnings, so that a game that never drains the queue does not run out of
    /// memory.
    pub(crate) fn forget_stale(&mut self, clock: Clock) {
        // A crowd's first tick makes a hundred times the events of any other tick, so that capacity is given back.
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

    /// Adds an event that is about no thing.
    pub(crate) fn push(&mut self, clock: Clock, kind: EventKind) {
        self.push_about(clock, [None, None], kind);
    }

    pub(crate) fn push_about(
        &mut self,
        clock: Clock,
        [subject, object]: [Option<ThingId>; 2],
        kind: EventKind,
    ) {
        self.queue.push(Event { time: clock.seconds(), kind, subject, object });
    }

    pub(crate) fn drain(&mut self) -> std::vec::Drain<'_, Event> {
        self.queue.drain(..)
    }
}
