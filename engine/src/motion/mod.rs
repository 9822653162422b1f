//! Finds what moves, when it starts or changes course, and how that looks from a point. This module knows no agent's
//! attention.

mod apparent;
mod riders;
mod thing_motion;
mod track;

use hecs::{Entity, World};
use rayon::ThreadPool;

pub(crate) use apparent::{Movement, View, fading};
pub(crate) use riders::{Riders, SeenMotion};
pub(crate) use thing_motion::Motion;
pub(crate) use track::period;

use crate::base::{
    AgentTurn, Clock, SparseSet, ThingId, TickOffset, for_each_batch_beside, prefetch, take_turns,
};
use crate::components::{Change, ChangeKind, Detail, EyeOffset, Joints, Striding, Target, Transform};
use thing_motion::centre;
use track::SampleStep;

/// The events that an agent's motion has raised in this tick.
#[derive(Default)]
pub(crate) struct MotionEvents([Option<ChangeKind>; 2]);

/// Samples the motion of the agents that are due in this tick. The calling thread runs `serial_work` first.
pub(crate) fn measure_agents(
    world: &World,
    threads: Option<&ThreadPool>,
    clock: Clock,
    serial_work: impl FnOnce(),
) {
    let sample_step = SampleStep::new(clock);
    let period = period(clock);
    type AgentMotion<'a> = (
        &'a mut Motion,
        &'a mut MotionEvents,
        (&'a TickOffset, &'a Detail),
        &'a Transform,
        &'a EyeOffset,
        &'a Joints,
        &'a Striding,
    );
    for_each_batch_beside::<AgentMotion<'_>>(world, threads, serial_work, |batch| {
        take_turns(
            batch,
            |&mut (_, _, (&tick_offset, &detail), ..)| {
                if detail == Detail::Full && period.is_due(tick_offset) {
                    AgentTurn::Soon
                } else {
                    AgentTurn::NotInThisTick
                }
            },
            |(motion, ..)| prefetch(&**motion),
            |(motion, motion_events, _, transform, eye_offset, joints, striding)| {
                motion.is_striding = striding.0;
                motion_events.0 = motion.sample(*transform, *eye_offset, Some(joints), sample_step);
            },
        );
    });
}

/// Samples the targets in `moving` that have not yet come to rest. Adds a change to `changes` for each of those
/// targets, and each agent, that starts, changes course or travels.
pub(crate) fn report(world: &mut World, moving: &mut SparseSet<()>, clock: Clock, changes: &mut Vec<Change>) {
    let sample_step = SampleStep::new(clock);
    let period = period(clock);
    let mut raise = |thing: ThingId, kinds: [Option<ChangeKind>; 2], target: &Target| {
        changes.extend(
            kinds.into_iter().flatten().filter(|_| target.is_lookable()).map(|kind| Change { thing, kind }),
        );
    };
    for (agent, motion_events, target) in world.query_mut::<(Entity, &mut MotionEvents, &Target)>() {
        if motion_events.0 != [None; 2] {
            raise(ThingId(agent), std::mem::take(&mut motion_events.0), target);
        }
    }
    if period.is_due(TickOffset::default()) {
        let mut targets = world.view_mut::<(&mut Motion, &Target, &Transform, &EyeOffset)>();
        moving.retain(|thing, ()| {
            let Some((motion, target, transform, eye_offset)) = targets.get_mut(thing.0) else {
                return false;
            };
            let is_moving = !motion.body.rests_at(centre(*transform, *eye_offset));
            if is_moving {
                raise(thing, motion.sample(*transform, *eye_offset, None, sample_step), target);
            }
            is_moving
        });
    }
}
