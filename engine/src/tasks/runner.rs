//! Queues, starts and ends tasks. A task ends as it is taken out of its task queue or group, so it ends only once.

use crate::base::Clock;
use std::collections::BTreeMap;
use std::sync::Arc;

use hecs::World;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::context::TaskContext;
use super::group::{Group, GroupKind, Groups, groups_of};
use super::host::{Assignment, assignments};
use super::listing::subject;
use super::modifier::{Dependency, Preconditions};
use super::queue::{Job, MAX_TASKS, TaskQueue};
use super::schedule::Schedule;
use super::step_list::StepList;
use super::steps::{Followers, Performer, write_outputs};
use super::stops::Stopper;
use super::{Action, Hands, Modifier, Outcome, Refusal, Sequence, Task, cycles};
use crate::base::{Name, ThingId, Tick};
use crate::components::{Outputs, TaskLayer, TaskOutputs};
use crate::report::EventKind;

impl TaskContext<'_> {
    pub(super) fn mark_started(&mut self, task: &Task, layer: Option<TaskLayer>) {
        task.mark_started(self.clock.now());
        self.report(task, layer);
    }

    pub(super) fn mark_ended(&mut self, task: &Task, layer: Option<TaskLayer>, outcome: Outcome) {
        task.mark_ended(outcome);
        self.dirty_groups.extend(task.sequence());
        self.report(task, layer);
    }

    fn report(&mut self, task: &Task, layer: Option<TaskLayer>) {
        if !self.reports_tasks {
            return;
        }
        let event = EventKind::Task {
            agent: task.performer_name().clone(),
            id: task.id(),
            task: task.action().owned_name(),
            subject: subject(task.action(), self.world),
            layer,
            state: task.state(),
            reason: task.reason().map(str::to_owned),
        };
        self.events.push_about(self.clock, [Some(task.performer()), task.action().things().next()], event);
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Runner {
    #[serde(skip)]
    pub(crate) sequences: BTreeMap<Name, Arc<Sequence>>,

    pub(super) groups: Groups,
    /// The ids of the groups that are checked in each update. A sequence in the middle of a round is not among them.
    pub(super) watched: Vec<u64>,
    followers: Followers,
    /// The running sequences that have `stops`, by the id of their task.
    pub(super) stoppers: FxHashMap<u64, Stopper>,
    last_id: u64,
    last_enqueue_order: u64,
    /// The ids of the sequences whose stop is under way.
    pub(super) stopping: Vec<u64>,
    /// The agents whose look may have changed since the stops were last checked.
    pub(super) lookers: Vec<ThingId>,
    /// The performers from whose tasks to search for cycles of waits. Only a new wait, or a change to the order of a queue,
    /// can close a cycle.
    pub(super) cycle_suspects: Vec<ThingId>,
    pub(super) schedule: Schedule,
    /// Scratch space for one agent's outputs, so that an agent without outputs allocates none.
    outputs: Outputs,
}

impl Runner {
    /// Replaces the sequences, and returns the old sequences. A running sequence notices its new version by itself.
    pub(crate) fn set_sequences(
        &mut self,
        sequences: BTreeMap<Name, Arc<Sequence>>,
    ) -> BTreeMap<Name, Arc<Sequence>> {
        self.watched = self.groups.keys().copied().collect();
        std::mem::replace(&mut self.sequences, sequences)
    }

    pub(crate) fn queue(
        &mut self,
        world: &World,
        performer: ThingId,
        action: Action,
    ) -> Result<Task, Refusal> {
        let name = world.get::<&Name>(performer.0).map_err(|_| Refusal::Removed)?;
        let mut task_queue = self.schedule.open(world, performer).ok_or(Refusal::Removed)?;
        if task_queue.queued.len() + task_queue.running.len() >= MAX_TASKS {
            return Err(Refusal::TooMany);
        }
        self.last_id += 1;
        let task = Task::new(self.last_id, performer, Name::clone(&name), action);
        if GroupKind::of(task.action()).is_some() {
            self.groups.insert(task.id(), Box::new(Group::new(task.clone())));
            task_queue.groups.push(task.id());
            self.watched.push(task.id());
        } else {
            task_queue.enqueue(Job {
                task: task.clone(),
                preconditions: Preconditions::default(),
                layer: task.action().default_layer(),
                priority: 0,
                enqueue_order: self.next_enqueue_order(),
                interrupts: false,
                speed: None,
                within: None,
                head_share: None,
                area_offset: None,
                fail_reason: None,
                step_list: StepList::default(),
            });
        }
        Ok(task)
    }

    pub(super) fn next_enqueue_order(&mut self) -> u64 {
        self.last_enqueue_order += 1;
        self.last_enqueue_order
    }

    pub(crate) fn modify(&mut self, world: &World, task: &Task, modifier: &Modifier) -> Result<(), Refusal> {
        if task.is_done() || task.started().is_some() {
            return Err(Refusal::Started);
        }
        if !modifier.suits(task.action()) {
            return Err(Refusal::Unsuited);
        }
        match *modifier {
            Modifier::WaitFor(ref other) => self.add_dependency(world, task, Dependency::WaitsFor, other),
            Modifier::Needs(ref other) => self.add_dependency(world, task, Dependency::Needs, other),
            Modifier::Timeout(seconds) => {
                self.with_preconditions(world, task, |preconditions| preconditions.timeout = Some(seconds))
            }
            Modifier::Layer(layer) => self.with_jobs(world, task, &mut |job| job.layer = layer),
            Modifier::Priority(priority) => self.with_jobs(world, task, &mut |job| job.priority = priority),
            Modifier::Interrupt => self.with_jobs(world, task, &mut |job| job.interrupts = true),
            Modifier::Speed(speed) => self.with_jobs(world, task, &mut |job| {
                job.speed = Some(speed).filter(|_| job.task.action().walks() || job.task == *task);
            }),
            Modifier::Head(share) => self.with_jobs(world, task, &mut |job| job.head_share = Some(share)),
            Modifier::Within(metres) => self.with_jobs(world, task, &mut |job| {
                job.within = Some(metres).filter(|_| modifier.suits(job.task.action()));
            }),
        }
        if !matches!(
            modifier,
            Modifier::Timeout(_) | Modifier::Speed(_) | Modifier::Within(_) | Modifier::Head(_)
        ) {
            self.cycle_suspects.push(task.performer());
        }
        Ok(())
    }

    /// Makes `task` depend on `other`. If `task` is a bundle, the bundle's first task gets the dependency too.
    pub(super) fn add_dependency(
        &mut self,
        world: &World,
        task: &Task,
        dependency: Dependency,
        other: &Task,
    ) {
        self.with_preconditions(world, task, |preconditions| {
            preconditions.waits.push((dependency, other.clone()))
        });
        if let Some(first) = self.groups.get(&task.id()).and_then(|group| group.members.first().cloned()) {
            self.add_dependency(world, &first, dependency, other);
        }
    }

    fn with_preconditions(&mut self, world: &World, task: &Task, change: impl Fn(&mut Preconditions)) {
        match self.groups.get_mut(&task.id()) {
            Some(group) => change(&mut group.preconditions),
            None => self.with_jobs(world, task, &mut |job| change(&mut job.preconditions)),
        }
    }

    /// Applies `change` to the task's own job or, for a group, to the jobs of all its members.
    pub(super) fn with_jobs(&mut self, world: &World, task: &Task, change: &mut dyn FnMut(&mut Job)) {
        if let Some(members) = self.groups.get(&task.id()).map(|group| group.members.clone()) {
            for member in &members {
                self.with_jobs(world, member, change);
            }
        } else if let Some(mut task_queue) = self.schedule.open(world, task.performer())
            && let Some(index) = task_queue.find_queued(task)
        {
            change(&mut task_queue.queued[index]);
            task_queue.is_settled = false;
        }
    }

    /// Ends a task with `outcome`. Does nothing to a task that has already ended.
    pub(crate) fn end(&mut self, context: &mut TaskContext<'_>, task: &Task, outcome: Outcome) {
        if self.groups.get(&task.id()).is_some_and(|group| group.task == *task) {
            return self.end_group(context, task.id(), outcome);
        }
        let world = context.world;
        if let Some(mut task_queue) = self.schedule.open(world, task.performer())
            && let Some(job) = task_queue.take(task)
        {
            Performer {
                context,
                me: task.performer(),
                task_queue: &mut task_queue,
                followers: &mut self.followers,
            }
            .close(job, outcome);
        }
    }

    /// Ends every task's handle without a word to anyone, for a simulation that is about to be dropped.
    pub(crate) fn abandon_all(&self, world: &mut World, reason: &str) {
        let queued = world.query_mut::<&TaskQueue>().into_iter().flat_map(TaskQueue::tasks);
        for task in queued.chain(self.groups.values().map(|group| &group.task)) {
            task.mark_ended(Outcome::Cancelled(reason.into()));
        }
    }

    pub(crate) fn tasks_of(&self, world: &World, performer: ThingId) -> Vec<Task> {
        let Ok(task_queue) = world.get::<&TaskQueue>(performer.0) else { return Vec::new() };
        task_queue
            .tasks()
            .chain(groups_of(&self.groups, &task_queue).map(|group| &group.task))
            .cloned()
            .collect()
    }

    /// Records that the game has finished a walk. Returns whether the walk was only one step of the task, so that the task
    /// goes on.
    pub(crate) fn end_host_walk(&mut self, task: &Task, world: &World) -> bool {
        let Some(mut task_queue) = self.schedule.open(world, task.performer()) else { return false };
        task_queue
            .running
            .iter_mut()
            .find(|job| job.task == *task)
            .is_some_and(|job| job.step_list.end_host_walk())
    }

    /// Gives a task that is with the game the engine's own steps.
    pub(crate) fn take_back(&mut self, task: &Task, world: &World) {
        if let Some(mut task_queue) = self.schedule.open(world, task.performer())
            && let Some(job) = task_queue.running.iter_mut().find(|job| job.task == *task)
            && job.step_list.is_with_host()
        {
            job.step_list = StepList::of(task.action());
        }
    }

    /// Returns the tasks that the game is carrying out. A queue with such a task never sleeps.
    pub(crate) fn assignments(&self, world: &World, clock: Clock) -> Vec<Assignment> {
        let mut performers = self.schedule.awake.clone();
        performers.sort_unstable();
        assignments(world, &performers, clock)
    }

    /// Makes a performer's running tasks check on their progress in this tick.
    pub(crate) fn wake(&mut self, world: &World, performer: ThingId) {
        self.schedule.open(world, performer);
    }

    /// Takes the performers whose walkers have carried out an order, each with the tick at which the order ends.
    pub(crate) fn note_arrivals(&mut self, arrivals: Vec<(ThingId, Tick)>) {
        self.schedule.note_arrivals(arrivals);
    }

    /// Starts every task that can start, then writes the `TaskOutputs` that gaze and body read.
    pub(crate) fn start_tasks(&mut self, context: &mut TaskContext<'_>) {
        let world = context.world;
        self.make_stops(context);
        // A task that ends as it starts may release a task whose agent has already had its turn.
        let mut any_ended = true;
        while any_ended {
            any_ended = self.update_groups(context);
            for (task, reason) in cycles::find(world, &self.groups, std::mem::take(&mut self.cycle_suspects))
            {
                self.end(context, &task, Outcome::Failed(reason));
                any_ended = true;
            }
            self.for_each_awake(context, |mut performer| any_ended |= performer.start_ready());
        }
        let mut agents = world.view::<(&TaskQueue, &Hands, &mut TaskOutputs)>();
        for performer in self.schedule.awake() {
            if let Some((task_queue, hands, task_outputs)) = agents.get_mut(performer.0) {
                write_outputs(task_queue, hands, &mut self.outputs, world);
                self.outputs.carrying = task_outputs.carrying;
                match self.outputs.is_empty() {
                    true => *task_outputs = TaskOutputs::default(),
                    false => std::mem::swap(&mut **task_outputs, &mut self.outputs),
                }
            }
        }
        drop(agents);
        if context.allows_sleep {
            self.schedule.send_to_sleep(world, context.clock);
        }
    }

    /// Advances the running tasks, and ends each task whose time is up or whose goal is reached.
    pub(crate) fn finish_tasks(&mut self, context: &mut TaskContext<'_>) {
        self.schedule.wake_due(context.world, context.clock.now());
        self.for_each_awake(context, |mut performer| performer.advance_running());
        while self.update_groups(context) {}
    }

    fn for_each_awake<'d>(&mut self, context: &mut TaskContext<'d>, mut work: impl FnMut(Performer<'_, 'd>)) {
        let mut task_queues = context.world.view::<&mut TaskQueue>();
        for &me in self.schedule.awake() {
            if let Some(task_queue) = task_queues.get_mut(me.0) {
                work(Performer { context, me, task_queue, followers: &mut self.followers });
            }
        }
    }
}
