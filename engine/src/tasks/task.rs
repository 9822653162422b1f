//! The handle through which a task's state is read.

use std::fmt;
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

use super::Action;
use crate::base::{Name, ThingId, Tick};
use crate::report::TaskState;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Outcome {
    Succeeded,
    Failed(String),
    Cancelled(String),
}

impl Outcome {
    pub(crate) fn state(&self) -> TaskState {
        match self {
            Self::Succeeded => TaskState::Succeeded,
            Self::Failed(_) => TaskState::Failed,
            Self::Cancelled(_) => TaskState::Cancelled,
        }
    }

    pub(crate) fn reason(&self) -> Option<&str> {
        match self {
            Self::Succeeded => None,
            Self::Failed(reason) | Self::Cancelled(reason) => Some(reason),
        }
    }
}

/// A queued, running or ended task. The handle is cheap to clone, and readable for as long as it is kept.
///
/// The outcome lives in the handle, so the simulation keeps nothing for tasks that have ended.
#[derive(Clone, Debug)]
pub struct Task(Arc<TaskData>);

#[derive(Debug)]
struct TaskData {
    id: u64,
    performer: ThingId,
    performer_name: Name,
    action: Action,
    /// The id of the running sequence of which the task is a step.
    sequence: OnceLock<u64>,
    started: OnceLock<Tick>,
    outcome: OnceLock<Outcome>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct SavedTask {
    id: u64,
    performer: ThingId,
    performer_name: Name,
    action: Action,
    sequence: Option<u64>,
    started: Option<Tick>,
    outcome: Option<Outcome>,
}

impl Task {
    pub(super) fn new(id: u64, performer: ThingId, performer_name: Name, action: Action) -> Self {
        Self(Arc::new(TaskData {
            id,
            performer,
            performer_name,
            action,
            sequence: OnceLock::new(),
            started: OnceLock::new(),
            outcome: OnceLock::new(),
        }))
    }

    pub(super) fn saved(&self) -> SavedTask {
        SavedTask {
            id: self.id(),
            performer: self.performer(),
            performer_name: self.performer_name().clone(),
            action: self.action().clone(),
            sequence: self.sequence(),
            started: self.started(),
            outcome: self.outcome().cloned(),
        }
    }

    pub(super) fn restored(saved: SavedTask) -> Self {
        fn once<T>(value: Option<T>) -> OnceLock<T> {
            value.map_or_else(OnceLock::new, OnceLock::from)
        }
        let SavedTask { id, performer, performer_name, action, sequence, started, outcome } = saved;
        let (sequence, started, outcome) = (once(sequence), once(started), once(outcome));
        Self(Arc::new(TaskData { id, performer, performer_name, action, sequence, started, outcome }))
    }

    pub(super) fn address(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    /// Returns the task's id. Ids count up from 1 in the order in which a simulation's tasks are queued.
    pub fn id(&self) -> u64 {
        self.0.id
    }

    /// Returns the agent that carries the task out, or the target that the task moves.
    pub fn performer(&self) -> ThingId {
        self.0.performer
    }

    /// Returns what the task does.
    pub fn action(&self) -> &Action {
        &self.0.action
    }

    /// Returns how far the task has got.
    pub fn state(&self) -> TaskState {
        match self.0.outcome.get() {
            Some(outcome) => outcome.state(),
            None if self.started().is_some() => TaskState::Started,
            None => TaskState::Queued,
        }
    }

    /// Returns whether the task has ended, in whatever way.
    pub fn is_done(&self) -> bool {
        self.0.outcome.get().is_some()
    }

    /// Returns why the task failed or was cancelled.
    pub fn reason(&self) -> Option<&str> {
        self.0.outcome.get()?.reason()
    }

    pub(crate) fn outcome(&self) -> Option<&Outcome> {
        self.0.outcome.get()
    }

    pub(super) fn performer_name(&self) -> &Name {
        &self.0.performer_name
    }

    pub(super) fn sequence(&self) -> Option<u64> {
        self.0.sequence.get().copied()
    }

    pub(super) fn mark_step_of(&self, sequence: u64) {
        self.0.sequence.get_or_init(|| sequence);
    }

    pub(super) fn started(&self) -> Option<Tick> {
        self.0.started.get().copied()
    }

    pub(super) fn mark_started(&self, now: Tick) {
        self.0.started.get_or_init(|| now);
    }

    pub(super) fn mark_ended(&self, outcome: Outcome) {
        self.0.outcome.get_or_init(|| outcome);
    }
}

impl PartialEq for Task {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Display for Task {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}'s {} (task {})", self.0.performer_name, self.0.action.name(), self.0.id)
    }
}
