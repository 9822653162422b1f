//! Queues, starts and ends tasks. A task ends as it is taken out of its task queue or group, so only once.

use std::collections::BTreeMap;
use std::sync::Arc;

use hecs::{Entity, World};

use super::context::TaskContext;
use super::groups::Group;
use super::modifier::{Dependency, Preconditions};
use super::queue::{Job, MAX_TASKS, QueueSleep, TaskQueue, TasksAsleep};
use super::step_list::StepList;
use super::steps::{Followers, Performer, write_outputs};
use super::{Action, Hands, Modifier, Outcome, Refusal, Sequence, Task, cycles};
use crate::base::{Name, ThingId};
use crate::components::{NoTaskOutputs, TaskLayer, TaskOutputs};
use crate::navigation::MoveState;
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
        let event = EventKind::Task {
            agent: task.performer_name().clone(),
            id: task.id(),
            task: task.action().owned_name(),
            layer,
            state: task.state(),
            reason: task.reason().map(str::to_owned),
        };
        self.events.push(self.clock, event);
    }
}

#[derive(Default)]
pub(crate) struct Runner {
    pub(crate) sequences: BTreeMap<Name, Arc<Sequence>>,
    /// By the id of their task.
    pub(super) groups: BTreeMap<u64, Group>,
    /// The groups that something may be about to happen to. A sequence in the middle of a round is not among them.
    pub(super) watched: Vec<u64>,
    followers: Followers,
    last_id: u64,
    last_ticket: u64,
    /// Only a new wait, or a change to the order of a queue, can close a cycle.
    pub(super) may_have_cycles: bool,
}

impl Runner {
    /// Gives those before. A running sequence notices its new version by itself.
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
        let mut task_queue = TaskQueue::open(world, performer).ok_or(Refusal::Removed)?;
        if task_queue.queued.len() + task_queue.running.len() >= MAX_TASKS {
            return Err(Refusal::TooMany);
        }
        self.last_id += 1;
        let task = Task::new(self.last_id, performer, Name::clone(&name), action);
        if matches!(task.action(), Action::RunSequence(_) | Action::Bundle) {
            self.groups.insert(task.id(), Group::new(task.clone()));
            self.watched.push(task.id());
        } else {
            task_queue.enqueue(Job {
                task: task.clone(),
                terms: Preconditions::default(),
                layer: task.action().default_layer(),
                priority: 0,
                ticket: self.next_ticket(),
                interrupts: false,
                speed: None,
                within: None,
                fail_reason: None,
                plan: StepList::default(),
            });
        }
        Ok(task)
    }

    pub(super) fn next_ticket(&mut self) -> u64 {
        self.last_ticket += 1;
        self.last_ticket
    }

    pub(crate) fn modify(&mut self, world: &World, task: &Task, modifier: &Modifier) -> Result<(), Refusal> {
        if task.is_done() || task.started().is_some() {
            return Err(Refusal::Started);
        }
        if !modifier.suits(task.action()) {
            return Err(Refusal::Unsuited);
        }
        match *modifier {
            Modifier::WaitFor(ref other) => self.bind(world, task, Dependency::WaitsFor, other),
            Modifier::Needs(ref other) => self.bind(world, task, Dependency::Needs, other),
            Modifier::Timeout(seconds) => self.with_terms(world, task, |terms| terms.timeout = Some(seconds)),
            Modifier::Layer(layer) => self.with_jobs(world, task, &mut |job| job.layer = layer),
            Modifier::Priority(priority) => self.with_jobs(world, task, &mut |job| job.priority = priority),
            Modifier::Interrupt => self.with_jobs(world, task, &mut |job| job.interrupts = true),
            Modifier::Speed(speed) => self.with_jobs(world, task, &mut |job| {
                job.speed = Some(speed).filter(|_| job.task.action().walks() || job.task == *task);
            }),
            Modifier::Within(metres) => self.with_jobs(world, task, &mut |job| {
                job.within = Some(metres).filter(|_| modifier.suits(job.task.action()));
            }),
        }
        self.may_have_cycles |=
            !matches!(modifier, Modifier::Timeout(_) | Modifier::Speed(_) | Modifier::Within(_));
        Ok(())
    }

    /// A bundle's first task waits with it.
    pub(super) fn bind(&mut self, world: &World, task: &Task, dependency: Dependency, other: &Task) {
        self.with_terms(world, task, |terms| terms.waits.push((dependency, other.clone())));
        if let Some(first) = self.groups.get(&task.id()).and_then(|group| group.members.first().cloned()) {
            self.bind(world, &first, dependency, other);
        }
    }

    fn with_terms(&mut self, world: &World, task: &Task, change: impl Fn(&mut Preconditions)) {
        match self.groups.get_mut(&task.id()) {
            Some(group) => change(&mut group.terms),
            None => self.with_jobs(world, task, &mut |job| change(&mut job.terms)),
        }
    }

    /// The task's own job, or those of all in its bundle.
    pub(super) fn with_jobs(&self, world: &World, task: &Task, change: &mut dyn FnMut(&mut Job)) {
        if let Some(group) = self.groups.get(&task.id()) {
            group.members.iter().for_each(|member| self.with_jobs(world, member, change));
        } else if let Some(mut task_queue) = TaskQueue::open(world, task.performer())
            && let Some(index) = task_queue.find_queued(task)
        {
            change(&mut task_queue.queued[index]);
            task_queue.queue_sleep = QueueSleep::default();
        }
    }

    /// Does nothing to a task that has ended.
    pub(crate) fn end(&mut self, context: &mut TaskContext<'_>, task: &Task, outcome: Outcome) {
        if self.groups.get(&task.id()).is_some_and(|group| group.task == *task) {
            return self.end_group(context, task.id(), outcome);
        }
        let world = context.world;
        if let Some(mut task_queue) = TaskQueue::open(world, task.performer())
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

    pub(crate) fn tasks_of(&self, world: &World, performer: ThingId) -> Vec<Task> {
        let groups =
            self.groups.values().map(|group| &group.task).filter(|task| task.performer() == performer);
        let task_queue = world.get::<&TaskQueue>(performer.0);
        task_queue.iter().flat_map(|task_queue| task_queue.tasks()).chain(groups).cloned().collect()
    }

    /// Starts every task that can start, then tells gaze and body what the running ones want.
    pub(crate) fn start_tasks(&mut self, context: &mut TaskContext<'_>) {
        let world = context.world;
        // A task that ends as it starts may release one whose agent has already had its turn.
        let mut any_ended = true;
        while any_ended {
            any_ended = self.update_groups(context);
            if std::mem::take(&mut self.may_have_cycles) {
                for (task, reason) in cycles::find(world, &self.groups) {
                    self.end(context, &task, Outcome::Failed(reason));
                    any_ended = true;
                }
            }
            for (entity, task_queue, _) in world
                .query::<(Entity, &mut TaskQueue, Option<&TasksAsleep>)>()
                .iter()
                .filter(|(_, task_queue, asleep)| {
                    !TasksAsleep::is(*asleep)
                        && !task_queue.queued.is_empty()
                        && !task_queue.queue_sleep.is_settled
                })
            {
                any_ended |=
                    Performer { context, me: ThingId(entity), task_queue, followers: &mut self.followers }
                        .start_ready();
            }
        }
        for (task_queue, asleep, hands, task_outputs, no_outputs) in world
            .query::<(&mut TaskQueue, &TasksAsleep, &Hands, &mut TaskOutputs, &mut NoTaskOutputs)>()
            .iter()
            .filter(|(_, asleep, ..)| !TasksAsleep::is(Some(asleep)))
        {
            if task_queue.queue_sleep.cued_holding != Some(hands.0.len() as u32) {
                write_outputs(task_queue, hands, task_outputs, world);
                *no_outputs = NoTaskOutputs::of(task_outputs);
                let stays =
                    task_queue.running.is_empty() || task_queue.queue_sleep.until > context.clock.now();
                task_queue.queue_sleep.cued_holding = stays.then_some(hands.0.len() as u32);
            }
            TasksAsleep::set(Some(asleep), hands.0.is_empty() && task_queue.waits_only_for_legs());
        }
    }

    /// Moves running tasks on, and ends those whose time is up or whose goal is reached.
    pub(crate) fn finish_tasks(&mut self, context: &mut TaskContext<'_>) {
        let world = context.world;
        for (entity, task_queue, asleep, move_state) in
            &mut world.query::<(Entity, &mut TaskQueue, Option<&TasksAsleep>, Option<&MoveState>)>()
        {
            let are_legs_busy = move_state.is_some_and(|move_state| move_state.is_busy);
            if are_legs_busy && TasksAsleep::is(asleep) {
                continue;
            }
            let QueueSleep { until, waits_for_legs, .. } = task_queue.queue_sleep;
            if !task_queue.running.is_empty()
                && (until <= context.clock.now() || (waits_for_legs && !are_legs_busy))
            {
                TasksAsleep::set(asleep, false);
                Performer { context, me: ThingId(entity), task_queue, followers: &mut self.followers }
                    .advance_running();
            }
        }
        while self.update_groups(context) {}
    }
}
