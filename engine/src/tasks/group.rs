//! Groups are the tasks that occupy no layer and stand for other tasks: bundles and running sequences.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::modifier::Preconditions;
use super::queue::TaskQueue;
use super::{Action, Outcome, Task};
use crate::base::{Fingerprint, Name, Tick};
use crate::report::TaskState;

pub(super) enum GroupKind<'a> {
    Bundle,
    Sequence(&'a Name),
}

impl<'a> GroupKind<'a> {
    /// Returns `None` for an action that occupies a layer, and so is not a group.
    pub(super) fn of(action: &'a Action) -> Option<Self> {
        if let Action::RunSequence(name) = action {
            return Some(Self::Sequence(name));
        }
        (*action == Action::Bundle).then_some(Self::Bundle)
    }
}

/// The bundles and running sequences, by the id of their task.
pub(super) type Groups = FxHashMap<u64, Box<Group>>;

/// Returns the groups that a queue's owner performs, oldest first.
pub(super) fn groups_of<'a>(groups: &'a Groups, task_queue: &TaskQueue) -> impl Iterator<Item = &'a Group> {
    task_queue.groups.iter().filter_map(|id| Some(&**groups.get(id)?))
}

#[derive(Serialize, Deserialize)]
pub(super) struct Group {
    pub(super) task: Task,
    pub(super) preconditions: Preconditions,
    pub(super) members: Vec<Task>,
    /// How many levels of groups a bundle has inside it.
    pub(super) depth: usize,
    /// For a sequence, the version that is playing, the tick at which its round began, and whether another round follows.
    pub(super) round: Option<(Fingerprint, Tick, bool)>,
}

impl Group {
    pub(super) fn new(task: Task) -> Self {
        Self { task, preconditions: Preconditions::default(), members: Vec::new(), depth: 0, round: None }
    }

    /// Returns whether the group is a sequence to which nothing can happen before one of its steps ends.
    pub(super) fn is_in_a_round(&self) -> bool {
        self.round.is_some()
            && self.preconditions.timeout.is_none()
            && !self.members.iter().all(Task::is_done)
    }

    pub(super) fn bundle_outcome(&self) -> Outcome {
        match self.members.iter().find(|member| member.state() != TaskState::Succeeded) {
            None => Outcome::Succeeded,
            Some(member) if member.state() == TaskState::Cancelled => {
                Outcome::Cancelled(format!("{member} was cancelled"))
            }
            Some(member) => {
                Outcome::Failed(format!("{member} failed: {}", member.reason().unwrap_or_default()))
            }
        }
    }
}
