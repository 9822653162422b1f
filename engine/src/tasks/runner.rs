//! Queues, starts and ends tasks. A task ends as it is taken out of its agenda or group, so only once.

use std::collections::BTreeMap;
use std::sync::Arc;

use hecs::{Entity, World};

use super::agenda::{Agenda, Dormant, Job, Lull, MOST_TASKS};
use super::groups::Group;
use super::modifier::{Bond, Terms};
use super::steps::{Followers, Performer, Plan, write_cues};
use super::{Action, Hands, HostTasks, Modifier, Outcome, Refusal, Sequence, Task, rings};
use crate::locomotion::{Passage, Terrain};
use crate::world::{Clock, EventKind, Events, Name, TaskCues, TaskLayer, ThingId, Uncued};

/// What tasks work on.
pub(crate) struct Desk<'a> {
    pub(crate) world: &'a World,
    pub(crate) terrain: Terrain<'a>,
    pub(crate) by_name: &'a BTreeMap<Name, ThingId>,
    pub(crate) host_tasks: &'a HostTasks,
    pub(crate) clock: Clock,
    pub(crate) events: &'a mut Events,
    /// The ids of running sequences of which a step has ended.
    pub(crate) stirred: &'a mut Vec<u64>,
}

impl Desk<'_> {
    pub(super) fn mark_started(&mut self, task: &Task, layer: Option<TaskLayer>) {
        task.mark_started(self.clock.now());
        self.report(task, layer);
    }

    pub(super) fn mark_ended(&mut self, task: &Task, layer: Option<TaskLayer>, outcome: Outcome) {
        task.mark_ended(outcome);
        self.stirred.extend(task.sequence());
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
    /// Only a new wait, or a change to the order of a queue, can close a ring.
    pub(super) may_have_rings: bool,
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
        let mut agenda = Agenda::open(world, performer).ok_or(Refusal::Removed)?;
        if agenda.queued.len() + agenda.running.len() >= MOST_TASKS {
            return Err(Refusal::TooMany);
        }
        self.last_id += 1;
        let task = Task::new(self.last_id, performer, Name::clone(&name), action);
        if matches!(task.action(), Action::RunSequence(_) | Action::Bundle) {
            self.groups.insert(task.id(), Group::new(task.clone()));
            self.watched.push(task.id());
        } else {
            agenda.enqueue(Job {
                task: task.clone(),
                terms: Terms::default(),
                layer: task.action().default_layer(),
                priority: 0,
                ticket: self.next_ticket(),
                interrupts: false,
                speed: None,
                within: None,
                doom: None,
                plan: Plan::default(),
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
            Modifier::WaitFor(ref other) => self.bind(world, task, Bond::WaitsFor, other),
            Modifier::Needs(ref other) => self.bind(world, task, Bond::Needs, other),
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
        self.may_have_rings |=
            !matches!(modifier, Modifier::Timeout(_) | Modifier::Speed(_) | Modifier::Within(_));
        Ok(())
    }

    /// A bundle's first task waits with it.
    pub(super) fn bind(&mut self, world: &World, task: &Task, bond: Bond, other: &Task) {
        self.with_terms(world, task, |terms| terms.waits.push((bond, other.clone())));
        if let Some(first) = self.groups.get(&task.id()).and_then(|group| group.members.first().cloned()) {
            self.bind(world, &first, bond, other);
        }
    }

    fn with_terms(&mut self, world: &World, task: &Task, change: impl Fn(&mut Terms)) {
        match self.groups.get_mut(&task.id()) {
            Some(group) => change(&mut group.terms),
            None => self.with_jobs(world, task, &mut |job| change(&mut job.terms)),
        }
    }

    /// The task's own job, or those of all in its bundle.
    pub(super) fn with_jobs(&self, world: &World, task: &Task, change: &mut dyn FnMut(&mut Job)) {
        if let Some(group) = self.groups.get(&task.id()) {
            group.members.iter().for_each(|member| self.with_jobs(world, member, change));
        } else if let Some(mut agenda) = Agenda::open(world, task.performer())
            && let Some(index) = agenda.find_queued(task)
        {
            change(&mut agenda.queued[index]);
            agenda.lull = Lull::default();
        }
    }

    /// Does nothing to a task that has ended.
    pub(crate) fn end(&mut self, desk: &mut Desk<'_>, task: &Task, outcome: Outcome) {
        if self.groups.get(&task.id()).is_some_and(|group| group.task == *task) {
            return self.end_group(desk, task.id(), outcome);
        }
        let world = desk.world;
        if let Some(mut agenda) = Agenda::open(world, task.performer())
            && let Some(job) = agenda.take(task)
        {
            Performer { desk, me: task.performer(), agenda: &mut agenda, followers: &mut self.followers }
                .close(job, outcome);
        }
    }

    pub(crate) fn tasks_of(&self, world: &World, performer: ThingId) -> Vec<Task> {
        let groups =
            self.groups.values().map(|group| &group.task).filter(|task| task.performer() == performer);
        let agenda = world.get::<&Agenda>(performer.0);
        agenda.iter().flat_map(|agenda| agenda.tasks()).chain(groups).cloned().collect()
    }

    /// Starts every task that can start, then tells gaze and body what the running ones want.
    pub(crate) fn start_tasks(&mut self, desk: &mut Desk<'_>) {
        let world = desk.world;
        // A task that ends as it starts may release one whose agent has already had its turn.
        let mut any_ended = true;
        while any_ended {
            any_ended = self.update_groups(desk);
            if std::mem::take(&mut self.may_have_rings) {
                for (task, reason) in rings::find(world, &self.groups) {
                    self.end(desk, &task, Outcome::Failed(reason));
                    any_ended = true;
                }
            }
            for (entity, agenda, _) in world.query::<(Entity, &mut Agenda, Option<&Dormant>)>().iter().filter(
                |(_, agenda, dormant)| {
                    !Dormant::is(*dormant) && !agenda.queued.is_empty() && !agenda.lull.is_settled
                },
            ) {
                any_ended |= Performer { desk, me: ThingId(entity), agenda, followers: &mut self.followers }
                    .start_ready();
            }
        }
        for (agenda, dormant, hands, cues, uncued) in world
            .query::<(&mut Agenda, &Dormant, &Hands, &mut TaskCues, &mut Uncued)>()
            .iter()
            .filter(|(_, dormant, ..)| !Dormant::is(Some(dormant)))
        {
            if agenda.lull.cued_holding != Some(hands.0.len() as u32) {
                write_cues(agenda, hands, cues, world);
                *uncued = Uncued::of(cues);
                let stays = agenda.running.is_empty() || agenda.lull.until > desk.clock.now();
                agenda.lull.cued_holding = stays.then_some(hands.0.len() as u32);
            }
            Dormant::set(Some(dormant), hands.0.is_empty() && agenda.waits_only_for_legs());
        }
    }

    /// Moves running tasks on, and ends those whose time is up or whose goal is reached.
    pub(crate) fn finish_tasks(&mut self, desk: &mut Desk<'_>) {
        let world = desk.world;
        for (entity, agenda, dormant, passage) in
            &mut world.query::<(Entity, &mut Agenda, Option<&Dormant>, Option<&Passage>)>()
        {
            let are_legs_busy = passage.is_some_and(|passage| passage.is_busy);
            if are_legs_busy && Dormant::is(dormant) {
                continue;
            }
            let Lull { until, waits_for_legs, .. } = agenda.lull;
            if !agenda.running.is_empty() && (until <= desk.clock.now() || (waits_for_legs && !are_legs_busy))
            {
                Dormant::set(dormant, false);
                Performer { desk, me: ThingId(entity), agenda, followers: &mut self.followers }
                    .advance_running();
            }
        }
        while self.update_groups(desk) {}
    }
}
