//! Keeps track of which task queues are awake, so that a tick visits no agent that is in the middle of a walk or a wait.

use std::collections::BTreeSet;

use glam::Vec3;
use hecs::{RefMut, World};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::queue::{Job, Sleep, TaskQueue};
use super::step_list::{HostWalk, Step, Wakeup};
use crate::base::{Clock, ThingId, Tick, release_spare};
use crate::components::Segment;
use crate::navigation::Walker;

/// A thing that sleeping tasks are about.
#[derive(Serialize, Deserialize)]
struct Subject {
    position: Vec3,
    sleepers: FxHashSet<ThingId>,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Schedule {
    pub(super) awake: Vec<ThingId>,
    timers: BTreeSet<(Tick, ThingId)>,
    /// The performers whose walkers have carried out an order, each with the tick at which the order ends.
    arrivals: Vec<(ThingId, Tick)>,
    subjects: FxHashMap<ThingId, Subject>,
}

impl Schedule {
    /// Wakes a task queue, and borrows it mutably. This is the only way to change a task queue from outside.
    pub(super) fn open<'w>(&mut self, world: &'w World, performer: ThingId) -> Option<RefMut<'w, TaskQueue>> {
        let mut task_queue = world.get::<&mut TaskQueue>(performer.0).ok()?;
        if let Sleep::Until(tick, subject) = std::mem::replace(&mut task_queue.sleep, Sleep::Awake) {
            self.awake.push(performer);
            if tick != Tick::NEVER {
                self.timers.remove(&(tick, performer));
            }
            if let Some(thing) = subject
                && let Some(subject) = self.subjects.get_mut(&thing)
                && subject.sleepers.remove(&performer)
                && subject.sleepers.is_empty()
            {
                self.subjects.remove(&thing);
            }
        }
        Some(task_queue)
    }

    /// Returns the performers that are awake, in the order of their handles.
    pub(super) fn awake(&mut self) -> &[ThingId] {
        self.awake.sort_unstable();
        &self.awake
    }

    pub(super) fn note_arrivals(&mut self, mut arrivals: Vec<(ThingId, Tick)>) {
        self.arrivals.append(&mut arrivals);
    }

    /// Wakes each queue whose timer has run out, whose walker has arrived, or whose subject has moved.
    pub(super) fn wake_due(&mut self, world: &World, now: Tick) {
        let mut due: Vec<ThingId> =
            self.arrivals.extract_if(.., |&mut (_, tick)| tick <= now).map(|it| it.0).collect();
        while self.timers.first().is_some_and(|&(tick, _)| tick <= now) {
            due.extend(self.timers.pop_first().map(|(_, performer)| performer));
        }
        let moved =
            self.subjects.extract_if(|thing, subject| thing.position_in(world) != Some(subject.position));
        due.extend(moved.flat_map(|(_, subject)| subject.sleepers));
        for performer in due {
            self.open(world, performer);
        }
    }

    /// Sends to sleep each queue that has nothing to do in this tick.
    pub(super) fn send_to_sleep(&mut self, world: &World, clock: Clock) {
        let Self { awake, timers, subjects, .. } = self;
        let count = awake.len();
        awake.retain(|&performer| {
            let mut query = world.query_one::<(&mut TaskQueue, Option<(&mut Walker, &Segment)>)>(performer.0);
            let Ok((task_queue, walker)) = query.get() else { return false };
            let Some((until, subject)) = sleep_of(task_queue, walker, world, clock) else { return true };
            if let Some(thing) = subject {
                let Some(position) = thing.position_in(world) else { return true };
                let known = subjects
                    .entry(thing)
                    .or_insert_with(|| Subject { position, sleepers: FxHashSet::default() });
                if known.position != position {
                    return true;
                }
                known.sleepers.insert(performer);
            }
            if until != Tick::NEVER {
                timers.insert((until, performer));
            }
            task_queue.sleep = Sleep::Until(until, subject);
            task_queue.queued.shrink_to_fit();
            for job in &mut task_queue.running {
                job.step_list.steps.shrink_to_fit();
            }
            false
        });
        release_spare(awake, count);
    }
}

/// Returns the tick until which a queue can sleep, and the thing whose move would wake the queue sooner. Returns `None`
/// if the queue has something to do in each tick.
fn sleep_of(
    task_queue: &TaskQueue,
    mut walker: Option<(&mut Walker, &Segment)>,
    world: &World,
    clock: Clock,
) -> Option<(Tick, Option<ThingId>)> {
    if !task_queue.queued.is_empty() && !task_queue.is_settled {
        return None;
    }
    let (mut until, mut subject) = (Tick::NEVER, None);
    for job in &task_queue.running {
        let (&step, state) = job.step_list.steps.last().zip(job.step_list.step_state)?;
        for thing in job.task.action().things() {
            if *subject.get_or_insert(thing) != thing {
                return None;
            }
        }
        if let Some((seconds, started)) = job.preconditions.timeout.zip(job.task.started()) {
            until = until.min(clock.after_tick(started, seconds));
        }
        match (step.wakeup(), &mut walker) {
            (Wakeup::AfterSeconds(seconds), _) => until = until.min(clock.after_tick(state.started, seconds)),
            (Wakeup::WhenWalkerStops, Some((walker, _)))
                if state.host_walk == HostWalk::None && !has_drifted(job, step, world) =>
            {
                walker.is_awaited = true;
            }
            (_, Some((_, segment))) if step.uses_walker() && segment.is_under_way(clock.now()) => {
                until = until.min(segment.ends)
            }
            _ => return None,
        }
    }
    Some((until, subject))
}

/// Returns whether the goal of a walk has moved since the walker was sent there.
fn has_drifted(job: &Job, step: Step, world: &World) -> bool {
    matches!(step, Step::Walk(place) if job.goal_at(place, world) != job.step_list.step_state.map(|state| state.anchor))
}
