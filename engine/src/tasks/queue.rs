//! One agent's task queues.

use std::cmp::Reverse;

use glam::Vec3;
use hecs::World;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::Task;
use super::modifier::Preconditions;
use super::step_list::StepList;
use crate::base::{Place, ThingId, Tick};
use crate::components::TaskLayer;
use crate::report::TaskState;

/// The most unfinished tasks for one agent. Only a script loop that never waits gets near this limit.
pub(crate) const MAX_TASKS: usize = 10_000;

/// An unfinished task that occupies a layer.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Job {
    pub(super) task: Task,
    pub(super) preconditions: Preconditions,
    pub(super) layer: TaskLayer,
    pub(super) priority: i64,
    /// A counter that orders the jobs by when they joined the queue.
    pub(super) enqueue_order: u64,
    pub(super) interrupts: bool,
    pub(super) speed: Option<f32>,
    pub(super) within: Option<f32>,
    pub(super) head_share: Option<f32>,
    /// The offset, from the centre of the area that the task leads to, of the place that was drawn in it.
    pub(super) area_offset: Option<Vec3>,
    /// The reason with which the task will fail when its turn comes.
    pub(super) fail_reason: Option<String>,
    pub(super) step_list: StepList,
}

impl Job {
    /// Returns the position of a place, or the drawn position in it if the place is the task's area.
    pub(super) fn goal_at(&self, place: Place, world: &World) -> Option<Vec3> {
        let offset = self.area_offset.filter(|_| self.task.action().place() == Some(place));
        Some(place.position_in(world)? + offset.unwrap_or_default())
    }

    /// Returns the key that orders a queue. The least key goes first: interruptions, then the tasks that they
    /// interrupted, then the rest.
    pub(super) fn sort_key(&self) -> impl Ord + use<> {
        (!self.interrupts, self.task.started().is_none(), Reverse(self.priority), self.enqueue_order)
    }

    /// Returns whether the task waits, and so blocks the tasks behind it. An interruption that waits lets the queue go
    /// on until its wait is over.
    pub(super) fn blocks_its_queue(&self) -> bool {
        !self.interrupts && self.preconditions.is_waiting()
    }
}

/// What wakes a task queue that has nothing to do for now. Any change to the queue wakes it too.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) enum Sleep {
    Awake,
    /// The queue sleeps until a tick, or until a thing that its task is about moves or is removed.
    Until(Tick, Option<ThingId>),
}

impl Default for Sleep {
    fn default() -> Self {
        Self::Until(Tick::NEVER, None)
    }
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct TaskQueue {
    /// The queued jobs of every layer, in the order of their ids. Interrupted tasks are among these jobs.
    pub(super) queued: Vec<Job>,
    pub(super) running: Vec<Job>,
    /// The number of the queue's tasks that have ended, so that code that waits for a task need not poll the task in
    /// every tick.
    pub(crate) ended: u64,
    /// The ids of the bundles and the running sequences that the queue's owner performs.
    pub(super) groups: SmallVec<[u64; 1]>,
    /// Whether it is known that no queued task can start. Any change to the queue clears this cache.
    pub(super) is_settled: bool,
    pub(super) sleep: Sleep,
}

impl TaskQueue {
    pub(super) fn tasks(&self) -> impl Iterator<Item = &Task> {
        self.running.iter().chain(&self.queued).map(|job| &job.task)
    }

    pub(super) fn enqueue(&mut self, job: Job) {
        let index = self.queued.partition_point(|other| other.task.id() < job.task.id());
        grow(&mut self.queued).insert(index, job);
        self.is_settled = false;
    }

    pub(super) fn find_queued(&self, task: &Task) -> Option<usize> {
        let index = self.queued.binary_search_by_key(&task.id(), |job| job.task.id()).ok();
        index.filter(|&index| self.queued[index].task == *task)
    }

    /// Returns the index of the task whose turn is next on a layer, unless that task waits.
    pub(super) fn next_on(&self, layer: TaskLayer) -> Option<usize> {
        let in_line = |job: &Job| job.layer == layer && !(job.interrupts && job.preconditions.is_waiting());
        let (index, first) = self
            .queued
            .iter()
            .enumerate()
            .filter(|(_, job)| in_line(job))
            .min_by_key(|(_, job)| job.sort_key())?;
        (!first.preconditions.is_waiting()).then_some(index)
    }

    /// Removes and returns the job that can start now, and the running job that it displaces.
    pub(super) fn take_ready(&mut self, layer: TaskLayer) -> Option<(Job, Option<Job>)> {
        let running = self.running.iter().position(|job| job.layer == layer);
        let next = self.next_on(layer)?;
        let may_start =
            running.is_none_or(|running| self.queued[next].interrupts && !self.running[running].interrupts);
        may_start.then(|| (self.queued.remove(next), running.map(|running| self.running.remove(running))))
    }

    pub(super) fn take(&mut self, task: &Task) -> Option<Job> {
        self.is_settled = false;
        match self.running.iter().position(|job| job.task == *task) {
            Some(index) => Some(self.running.remove(index)),
            None => self.find_queued(task).map(|index| self.queued.remove(index)),
        }
    }
}

/// Gives an empty list room for exactly one job. Most agents have one task at a time, and a `Vec` would start with room
/// for four.
pub(super) fn grow(jobs: &mut Vec<Job>) -> &mut Vec<Job> {
    if jobs.capacity() == 0 {
        jobs.reserve_exact(1);
    }
    jobs
}

/// Returns the task that is running, or first in line, on the layer on which `task` is queued.
pub(crate) fn blocker_of(task: &Task, world: &World) -> Option<Task> {
    let task_queue =
        (task.state() == TaskState::Queued).then(|| world.get::<&TaskQueue>(task.performer().0).ok())??;
    let layer = task_queue.queued[task_queue.find_queued(task)?].layer;
    let running = task_queue.running.iter().find(|job| job.layer == layer);
    let first = running.or_else(|| {
        task_queue.queued.iter().filter(|job| job.layer == layer).min_by_key(|job| job.sort_key())
    });
    first.map(|job| job.task.clone()).filter(|first| first != task)
}
