//! Starts, advances and ends groups: bundles and running sequences.

use std::sync::Arc;

use hecs::World;
use rand::RngExt;
use smallvec::SmallVec;

use super::group::{Group, GroupKind};
use super::modifier::Dependency;
use super::sequence::{Round, StepDef};
use super::stops::Stopper;
use super::{Action, Modifier, Outcome, Refusal, Roaming, Runner, Sequence, Task, TaskContext};
use crate::base::ThingId;
use crate::report::TaskState;

/// The limit on how deeply bundles may nest.
const MAX_BUNDLE_DEPTH: usize = 32;

enum GroupTransition {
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
            .filter(|&depth| depth < MAX_BUNDLE_DEPTH)
            .ok_or(Refusal::TooDeep(MAX_BUNDLE_DEPTH))?;
        let task = self.queue(world, performer, Action::Bundle)?;
        for pair in members.windows(2) {
            self.add_dependency(world, &pair[1], Dependency::Follows, &pair[0]);
        }
        self.groups.insert(task.id(), Box::new(Group { members, depth, ..Group::new(task.clone()) }));
        // The members queue in the bundle's order, whatever order they were made in.
        let mut count = 0;
        self.with_jobs(world, &task, &mut |_| count += 1);
        let mut orders = (0..count).map(|_| self.next_enqueue_order()).collect::<Vec<_>>().into_iter();
        self.with_jobs(world, &task, &mut |job| {
            job.enqueue_order = orders.next().unwrap_or(job.enqueue_order)
        });
        self.cycle_suspects.push(performer);
        Ok(task)
    }

    pub(super) fn end_group(&mut self, context: &mut TaskContext<'_>, id: u64, outcome: Outcome) {
        if let Some(group) = self.groups.remove(&id) {
            if let Some(mut task_queue) = self.schedule.open(context.world, group.task.performer()) {
                task_queue.groups.retain(|other| *other != id);
            }
            self.end_stops(context, id);
            self.cancel_each(context, &group.members, &format!("it was part of {}", group.task));
            context.mark_ended(&group.task, None, outcome);
        }
    }

    fn cancel_each(&mut self, context: &mut TaskContext<'_>, tasks: &[Task], reason: &str) {
        for task in tasks {
            self.end(context, task, Outcome::Cancelled(reason.into()));
        }
    }

    /// Starts, restarts or ends each group that is due. Returns whether any group was due.
    pub(super) fn update_groups(&mut self, context: &mut TaskContext<'_>) -> bool {
        let mut watched = std::mem::take(&mut self.watched);
        watched.append(context.dirty_groups);
        watched.sort_unstable();
        watched.dedup();
        let mut due = SmallVec::<[u64; 32]>::new();
        watched.retain(|id| {
            let Some(group) = self.groups.get(id) else { return false };
            let is_due = self.next_transition(group, context).is_some();
            if is_due {
                due.push(*id);
            }
            is_due || !group.is_in_a_round()
        });
        self.watched = watched;
        for &id in &due {
            // A group earlier in the list may have cancelled this group.
            let Some(group) = self.groups.get(&id) else { continue };
            match self.next_transition(group, context) {
                Some(GroupTransition::Start) => context.mark_started(&group.task, None),
                Some(GroupTransition::Round(sequence)) => self.begin_round(context, id, sequence),
                Some(GroupTransition::End(outcome)) => self.end_group(context, id, outcome),
                None => {}
            }
        }
        !due.is_empty()
    }

    fn next_transition(&self, group: &Group, context: &TaskContext<'_>) -> Option<GroupTransition> {
        let Group { task, preconditions, members, round, .. } = group;
        if task.started().is_none() {
            return (!preconditions.is_waiting()).then(|| {
                preconditions.dependency_failure().map_or(GroupTransition::Start, GroupTransition::End)
            });
        }
        let all_ended = members.iter().rev().all(Task::is_done);
        let next = match GroupKind::of(task.action())? {
            GroupKind::Sequence(name) => match (self.sequences.get(name), round) {
                (None, _) => Some(GroupTransition::End(Outcome::Failed(format!(
                    "there is no working sequence named `{name}`"
                )))),
                (Some(newest), Some((playing, began, repeat))) if newest.fingerprint == *playing => {
                    match repeat {
                        _ if !all_ended => None,
                        true => {
                            (context.clock.now() > *began).then(|| GroupTransition::Round(Arc::clone(newest)))
                        }
                        false => Some(GroupTransition::End(Outcome::Succeeded)),
                    }
                }
                (Some(newest), _) => Some(GroupTransition::Round(Arc::clone(newest))),
            },
            GroupKind::Bundle => all_ended.then(|| GroupTransition::End(group.bundle_outcome())),
        };
        match next {
            Some(GroupTransition::End(_)) => next,
            _ => preconditions.timed_out(task, context.clock).map(GroupTransition::End).or(next),
        }
    }

    fn begin_round(&mut self, context: &mut TaskContext<'_>, id: u64, sequence: Arc<Sequence>) {
        let Some(group) = self.groups.get_mut(&id) else { return };
        let performer = group.task.performer();
        let stale = std::mem::take(&mut group.members);
        let mut roaming = context.world.get::<&mut Roaming>(performer.0).ok();
        let mut roll = || roaming.as_mut().map_or(0.0, |roaming| roaming.random.random::<f32>());
        let count = sequence.variants.len();
        let round = &sequence.variants[if count > 1 { (roll() * count as f32) as usize } else { 0 }];
        let mut is_played: SmallVec<[bool; 16]> =
            round.steps.iter().map(|step| step.chance == 1.0 || roll() < step.chance).collect();
        drop(roaming);
        // A step is left out together with any step that it needs.
        while let Some(index) = (0..is_played.len())
            .find(|&it| is_played[it] && round.steps[it].needs.iter().any(|&needed| !is_played[needed]))
        {
            is_played[index] = false;
        }
        group.round = Some((sequence.fingerprint, context.clock.now(), round.repeat));
        if !round.stops.is_empty() || self.stoppers.contains_key(&id) {
            self.stoppers.entry(id).or_insert_with(|| Stopper::new(performer)).stops.clone_from(&round.stops);
        }
        self.cancel_each(context, &stale, "its sequence was reloaded");

        let mut members = stale;
        members.clear();
        members.reserve_exact(round.steps.len());
        let result = self.queue_round(context, performer, round, &is_played, &mut members);
        for member in &members {
            member.mark_step_of(id);
        }
        if let Some(group) = self.groups.get_mut(&id) {
            group.members = members;
        }
        if result.is_err() {
            self.end_group(context, id, Outcome::Failed("the agent has too many unfinished tasks".into()));
        }
    }

    fn queue_round(
        &mut self,
        context: &TaskContext<'_>,
        performer: ThingId,
        round: &Round,
        is_played: &[bool],
        members: &mut Vec<Task>,
    ) -> Result<(), Refusal> {
        let played = || round.steps.iter().zip(is_played).filter(|it| *it.1).map(|it| it.0);
        for step in played() {
            members.push(self.queue_step_def(context, performer, &step.step_def)?);
        }
        let task_of = |&index: &usize| {
            is_played[index].then(|| members[is_played[..index].iter().filter(|&&it| it).count()].clone())
        };
        for (step, task) in played().zip(&*members) {
            let waits = step.waits_for.iter().filter_map(task_of).map(Modifier::WaitFor);
            let needs = step.needs.iter().filter_map(task_of).map(Modifier::Needs);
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
