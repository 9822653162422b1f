//! Starts and ends tasks. Every task leaves its agenda through `close`, and so ends exactly once.

use hecs::World;

use super::agenda::{Agenda, Job, Phase};
use super::perform::{Performer, Progress, Things};
use super::{Action, Outcome, Task, rings};
use crate::world::{AgentId, Clock, EventKind, Events, Name, TaskLayer};

#[derive(Default)]
pub(crate) struct Runner {
    last_id: u64,
    /// Only a new wait, or a change to the order of a queue, can close a ring.
    may_have_rings: bool,
}

impl Runner {
    pub(crate) fn queue(&mut self, agenda: &mut Agenda, agent: AgentId, name: Name, action: Action) -> Task {
        self.last_id += 1;
        let task = Task::new(self.last_id, agent, name, action);
        let job =
            Job { task: task.clone(), layer: action.default_layer(), priority: 0, waits_for: Vec::new() };
        agenda.queued.push(job);
        task
    }

    /// `None` once the task has started.
    pub(crate) fn amend<'a>(&mut self, agenda: &'a mut Agenda, task: &Task) -> Option<&'a mut Job> {
        self.may_have_rings = true;
        agenda.find_queued(task).map(|index| &mut agenda.queued[index])
    }

    /// Does nothing to a task that has ended.
    pub(crate) fn end(world: &mut World, task: &Task, outcome: Outcome, clock: Clock, events: &mut Events) {
        if let Ok(mut performer) = world.query_one_mut::<Performer<'_>>(task.agent().0)
            && let Some((job, phase)) = performer.agenda.take(task)
        {
            close(&mut performer, &job, phase, outcome, clock, events);
        }
    }

    /// Starts every task that can start, then directs each agent for this tick.
    pub(crate) fn start_tasks(&mut self, world: &mut World, clock: Clock, events: &mut Events) {
        if std::mem::take(&mut self.may_have_rings) {
            for (task, reason) in rings::find(world) {
                Self::end(world, &task, Outcome::Failed(reason), clock, events);
            }
        }
        let things: Things<'_> = world.view();
        let mut performers = world.query::<Performer<'_>>();
        // A task that ends as it starts may release one whose agent has already had its turn.
        let mut any_ended = true;
        while std::mem::take(&mut any_ended) {
            for mut performer in performers.iter().filter(|performer| !performer.agenda.queued.is_empty()) {
                for layer in TaskLayer::ALL {
                    while let Some(job) = performer.agenda.take_ready(layer) {
                        any_ended |= !start(&mut performer, job, &things, clock, events);
                    }
                }
            }
        }
        performers.iter().for_each(|mut performer| performer.direct(&things));
    }

    /// Ends the tasks whose time is up or whose goal is reached.
    pub(crate) fn finish_tasks(world: &World, clock: Clock, events: &mut Events) {
        let things: Things<'_> = world.view();
        for mut performer in &mut world.query::<Performer<'_>>() {
            let mut index = 0;
            while let Some((job, phase)) = performer.agenda.running.get(index) {
                match performer.check(job.task.action(), *phase, &things, clock) {
                    Progress::Running(phase) => {
                        performer.agenda.running[index].1 = phase;
                        index += 1;
                    }
                    Progress::Ended(outcome) => {
                        let (job, phase) = performer.agenda.running.remove(index);
                        close(&mut performer, &job, Some(phase), outcome, clock, events);
                    }
                }
            }
        }
    }
}

/// Gives whether the task is still running.
fn start(
    performer: &mut Performer<'_>,
    mut job: Job,
    things: &Things<'_>,
    clock: Clock,
    events: &mut Events,
) -> bool {
    job.waits_for = Vec::new();
    job.task.mark_started(clock.now());
    report(&job, clock, events);
    match performer.begin(&job, things, clock) {
        Progress::Running(phase) => {
            performer.agenda.running.push((job, phase));
            true
        }
        Progress::Ended(outcome) => {
            close(performer, &job, Some(Phase::Timed(clock.now())), outcome, clock, events);
            false
        }
    }
}

fn close(
    performer: &mut Performer<'_>,
    job: &Job,
    phase: Option<Phase>,
    outcome: Outcome,
    clock: Clock,
    events: &mut Events,
) {
    performer.wind_up(job.task.action(), phase);
    job.task.mark_ended(outcome);
    report(job, clock, events);
}

fn report(Job { task, layer, .. }: &Job, clock: Clock, events: &mut Events) {
    let event = EventKind::Task {
        agent: task.agent_name().clone(),
        id: task.id(),
        task: task.action().name(),
        layer: *layer,
        state: task.state(),
        reason: task.reason().map(str::to_owned),
    };
    events.push(clock, event);
}
