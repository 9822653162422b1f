//! Finds what moves, when it starts or changes course, and how that looks from a point. This module knows no agent's
//! attention.

mod apparent;
mod riders;
mod thing_motion;
mod track;

pub(crate) use apparent::{Movement, View, fading};
use hecs::{Entity, World};
pub(crate) use riders::{Riders, SeenMotion};
use smallvec::SmallVec;
pub(crate) use thing_motion::Motion;
use thing_motion::centre;
use track::SampleStep;
pub(crate) use track::period;

use crate::base::{
    BATCH, Clock, Results, SparseSet, ThingId, TickOffset, Workers, for_each_batch_beside, prefetch,
};
use crate::components::{Change, ChangeKind, EyeOffset, Joints, Striding, Target, Transform};

/// Samples the motion of the agents in full detail that are due in this tick, and returns a change for each that starts,
/// changes course or travels. The calling thread runs `serial_work` first.
pub(crate) fn measure_agents(
    world: &World,
    threads: Option<&Workers>,
    clock: Clock,
    serial_work: impl FnOnce(),
) -> Vec<Change> {
    type Limbs<'a> = (&'a Joints, &'a Striding);
    type Sampled<'a> =
        (&'a TickOffset, Entity, &'a mut Motion, &'a Target, &'a Transform, &'a EyeOffset, Limbs<'a>);
    let sample_step = SampleStep::new(clock);
    let period = period(clock);
    let changes = Results::default();
    for_each_batch_beside::<Sampled<'_>>(world, threads, serial_work, |batch| {
        let due = batch.filter(|agent| period.is_due(*agent.0)).inspect(|agent| prefetch(&*agent.2));
        let mut raised = Vec::new();
        for (_, agent, motion, target, transform, eye_offset, (joints, striding)) in
            due.collect::<SmallVec<[_; BATCH as usize]>>().drain(..)
        {
            motion.is_striding = striding.0;
            raise(
                ThingId(agent),
                motion.sample(*transform, *eye_offset, Some(joints), sample_step),
                target,
                &mut raised,
            );
        }
        changes.add(raised);
    });
    changes.sorted_by_agent(|change| change.thing)
}

fn raise(thing: ThingId, kinds: [Option<ChangeKind>; 2], target: &Target, changes: &mut Vec<Change>) {
    changes.extend(
        kinds.into_iter().flatten().filter(|_| target.is_lookable()).map(|kind| Change { thing, kind }),
    );
}

/// Samples the targets in `moving` that have not yet come to rest. Adds a change to `changes` for each that starts,
/// changes course or travels.
pub(crate) fn measure_targets(
    world: &mut World,
    moving: &mut SparseSet<()>,
    clock: Clock,
    changes: &mut Vec<Change>,
) {
    let sample_step = SampleStep::new(clock);
    let period = period(clock);
    if period.is_due(TickOffset::default()) {
        let mut targets = world.view_mut::<(&mut Motion, &Target, &Transform, &EyeOffset)>();
        moving.retain(|thing, ()| {
            let Some((motion, target, transform, eye_offset)) = targets.get_mut(thing.0) else {
                return false;
            };
            let is_moving = !motion.body.rests_at(centre(*transform, *eye_offset));
            if is_moving {
                raise(thing, motion.sample(*transform, *eye_offset, None, sample_step), target, changes);
            }
            is_moving
        });
    }
}
