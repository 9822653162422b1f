//! Tasks that occupy no layer and stand for other tasks: bundles and running sequences.

use std::sync::Arc;

use hecs::World;
use smallvec::SmallVec;

use super::modifier::{Dependency, Preconditions};
use super::sequence::StepDef;
use super::{Action, Modifier, Outcome, Refusal, Runner, Sequence, Task, TaskContext};
use crate::base::{ThingId, Tick};
use crate::report::TaskState;

/// Bundles within bundles.
const DEEPEST_BUNDLE: usize = 32;

pub(super) struct Group {
    pub(super) task: Task,
    pub(super) terms: Preconditions,
    pub(super) members: Vec<Task>,
    depth: usize,
    /// For a sequence: the version that is playing, and when its round began.
    round: Option<(Arc<Sequence>, Tick)>,
}

impl Group {
    pub(super) fn new(task: Task) -> Self {
        Self { task, terms: Preconditions::default(), members: Vec::new(), depth: 0, round: None }
    }

    /// Then nothing happens to it before a step ends.
    fn is_in_a_round(&self) -> bool {
        self.round.is_some() && self.terms.timeout.is_none() && !self.members.iter().all(Task::is_done)
    }

    fn bundle_outcome(&self) -> Outcome {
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

enum Next {
    Start,
    Round(Arc<Sequence>),
    End(Outcome),
}

impl Runner {
    pub(crate) fn bundle(
        &mut self,
        world: &World,
        performer: ThingId,
        members: Vec<Task>,
    ) -> Result<Task, Refusal> {
        if members.iter().any(|member| member.state() != TaskState::Queued) {
            return Err(Refusal::Started);
        }
        let depths =
            members.iter().filter_map(|member| self.groups.get(&member.id())).map(|group| group.depth + 1);
        let depth = Some(depths.max().unwrap_or(0))
            .filter(|&depth| depth < DEEPEST_BUNDLE)
            .ok_or(Refusal::TooDeep(DEEPEST_BUNDLE))?;
        let task = self.queue(world, performer, Action::Bundle)?;
        for pair in members.windows(2) {
            self.bind(world, &pair[1], Dependency::Follows, &pair[0]);
        }
        self.groups.insert(task.id(), Group { members, depth, ..Group::new(task.clone()) });
        // They queue in the bundle's order, whatever order they were made in.
        let mut count = 0;
        self.with_jobs(world, &task, &mut |_| count += 1);
        let mut tickets = (0..count).map(|_| self.next_ticket()).collect::<Vec<_>>().into_iter();
        self.with_jobs(world, &task, &mut |job| job.ticket = tickets.next().unwrap_or(job.ticket));
        self.may_have_cycles = true;
        Ok(task)
    }

    pub(super) fn end_group(&mut self, context: &mut TaskContext<'_>, id: u64, outcome: Outcome) {
        if let Some(group) = self.groups.remove(&id) {
            self.cancel_each(context, &group.members, &format!("it was part of {}", group.task));
            context.mark_ended(&group.task, None, outcome);
        }
    }

    fn cancel_each(&mut self, context: &mut TaskContext<'_>, tasks: &[Task], reason: &str) {
        tasks.iter().for_each(|task| self.end(context, task, Outcome::Cancelled(reason.into())));
    }

    /// Gives whether anything happened.
    pub(super) fn update_groups(&mut self, context: &mut TaskContext<'_>) -> bool {
        let mut watched = std::mem::take(&mut self.watched);
        watched.append(context.dirty_groups);
        watched.sort_unstable();
        watched.dedup();
        let mut due = SmallVec::<[u64; 32]>::new();
        watched.retain(|id| {
            let Some(group) = self.groups.get(id) else { return false };
            let is_due = self.next_for(group, context).is_some();
            due.extend(is_due.then_some(*id));
            is_due || !group.is_in_a_round()
        });
        self.watched = watched;
        for &id in &due {
            // An earlier one may have cancelled it.
            let Some(group) = self.groups.get(&id) else { continue };
            match self.next_for(group, context) {
                Some(Next::Start) => context.mark_started(&group.task, None),
                Some(Next::Round(sequence)) => self.begin_round(context, id, sequence),
                Some(Next::End(outcome)) => self.end_group(context, id, outcome),
                None => {}
            }
        }
        !due.is_empty()
    }

    fn next_for(&self, group: &Group, context: &TaskContext<'_>) -> Option<Next> {
        let Group { task, terms, members, round, .. } = group;
        if task.started().is_none() {
            return (!terms.is_held_up()).then(|| terms.let_down().map_or(Next::Start, Next::End));
        }
        let all_ended = members.iter().rev().all(Task::is_done);
        let next = match task.action() {
            Action::RunSequence(name) => match (self.sequences.get(name), round) {
                (None, _) => {
                    Some(Next::End(Outcome::Failed(format!("there is no working sequence named `{name}`"))))
                }
                (Some(newest), Some((playing, began))) if Arc::ptr_eq(newest, playing) => {
                    match playing.repeat {
                        _ if !all_ended => None,
                        true => (context.clock.now() > *began).then(|| Next::Round(Arc::clone(playing))),
                        false => Some(Next::End(Outcome::Succeeded)),
                    }
                }
                (Some(newest), _) => Some(Next::Round(Arc::clone(newest))),
            },
            _ => all_ended.then(|| Next::End(group.bundle_outcome())),
        };
        match next {
            Some(Next::End(_)) => next,
            _ => terms.timed_out(task, context.clock).map(Next::End).or(next),
        }
    }

    fn begin_round(&mut self, context: &mut TaskContext<'_>, id: u64, sequence: Arc<Sequence>) {
        let Some(group) = self.groups.get_mut(&id) else { return };
        let (performer, stale) = (group.task.performer(), std::mem::take(&mut group.members));
        group.round = Some((Arc::clone(&sequence), context.clock.now()));
        self.cancel_each(context, &stale, "its sequence was reloaded");

        let mut members = stale;
        members.clear();
        members.reserve_exact(sequence.steps.len());
        let result = self.queue_round(context, performer, &sequence, &mut members);
        members.iter().for_each(|member| member.mark_step_of(id));
        self.groups.entry(id).and_modify(|group| group.members = members);
        if result.is_err() {
            self.end_group(context, id, Outcome::Failed("the agent has too many unfinished tasks".into()));
        }
    }

    fn queue_round(
        &mut self,
        context: &TaskContext<'_>,
        performer: ThingId,
        sequence: &Sequence,
        members: &mut Vec<Task>,
    ) -> Result<(), Refusal> {
        for step in &sequence.steps {
            members.push(self.queue_step_def(context, performer, &step.step_def)?);
        }
        for (step, task) in sequence.steps.iter().zip(&*members) {
            let waits = step.waits_for.iter().map(|&index| Modifier::WaitFor(members[index].clone()));
            let needs = step.needs.iter().map(|&index| Modifier::Needs(members[index].clone()));
            for modifier in waits.chain(needs).chain(step.modifiers.iter().cloned()) {
                self.modify(context.world, task, &modifier)?;
            }
        }
        Ok(())
    }

    fn queue_step_def(
        &mut self,
        context: &TaskContext<'_>,
        performer: ThingId,
        step_def: &StepDef,
    ) -> Result<Task, Refusal> {
        if step_def.action == Action::Bundle {
            let members = step_def
                .parts
                .iter()
                .map(|part| self.queue_step_def(context, performer, part))
                .collect::<Result<_, _>>()?;
            return self.bundle(context.world, performer, members);
        }
        let mut fail_reason = None;
        let action = step_def.action.with_things(step_def.names.iter().map(|name| {
            match context.by_name.get(name) {
                Some(&thing) if thing != performer => return Some(thing),
                Some(_) => fail_reason = Some(format!("`{name}` is the agent itself")),
                None => fail_reason = Some(format!("there is no thing named `{name}`")),
            }
            None
        }));
        let task = self.queue(context.world, performer, action)?;
        self.with_jobs(context.world, &task, &mut |job| job.fail_reason = fail_reason.take());
        Ok(task)
    }
}
