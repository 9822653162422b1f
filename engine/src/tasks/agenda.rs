//! One agent's queues.

use std::cmp::Reverse;

use super::Task;
use crate::world::{TaskLayer, Tick};

/// Unfinished tasks for one agent. Only a loop that never waits gets near it.
pub(crate) const MOST_TASKS: usize = 10_000;

/// What ends a running task.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Phase {
    Timed(Tick),
    Walking,
    Turning,
    WithHost,
}

/// A task that has not ended.
#[derive(Debug)]
pub(crate) struct Job {
    pub(crate) task: Task,
    pub(crate) layer: TaskLayer,
    pub(crate) priority: i64,
    pub(crate) waits_for: Vec<Task>,
}

impl Job {
    /// The least goes first.
    pub(super) fn turn(&self) -> impl Ord + use<> {
        (Reverse(self.priority), self.task.id())
    }

    pub(super) fn is_held_up(&self) -> bool {
        self.waits_for.iter().any(|task| !task.is_done())
    }
}

#[derive(Debug, Default)]
pub(crate) struct Agenda {
    /// Of every layer, in the order of their ids.
    pub(super) queued: Vec<Job>,
    pub(super) running: Vec<(Job, Phase)>,
    /// The names of the actions that the host carries out for this agent.
    pub(crate) delegated: Vec<Box<str>>,
}

impl Agenda {
    pub(crate) fn len(&self) -> usize {
        self.queued.len() + self.running.len()
    }

    pub(crate) fn tasks(&self) -> impl Iterator<Item = &Task> {
        self.running.iter().map(|(job, _)| job).chain(&self.queued).map(|job| &job.task)
    }

    pub(crate) fn with_host(&self) -> impl Iterator<Item = &Task> {
        self.running.iter().filter(|(_, phase)| *phase == Phase::WithHost).map(|(job, _)| &job.task)
    }

    pub(super) fn find_queued(&self, task: &Task) -> Option<usize> {
        let index = self.queued.binary_search_by_key(&task.id(), |job| job.task.id()).ok();
        index.filter(|&index| self.queued[index].task == *task)
    }

    /// Takes out the task whose turn it is on an idle layer, unless it waits: then it holds the queue.
    pub(super) fn take_ready(&mut self, layer: TaskLayer) -> Option<Job> {
        if self.running.iter().any(|(job, _)| job.layer == layer) {
            return None;
        }
        let on_layer = self.queued.iter().enumerate().filter(|(_, job)| job.layer == layer);
        let (index, first) = on_layer.min_by_key(|(_, job)| job.turn())?;
        (!first.is_held_up()).then(|| self.queued.remove(index))
    }

    /// The phase is `None` if it had not started.
    pub(super) fn take(&mut self, task: &Task) -> Option<(Job, Option<Phase>)> {
        match self.running.iter().position(|(job, _)| job.task == *task) {
            Some(index) => Some(self.running.remove(index)).map(|(job, phase)| (job, Some(phase))),
            None => self.find_queued(task).map(|index| (self.queued.remove(index), None)),
        }
    }
}
