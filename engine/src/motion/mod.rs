//! What moves, when it starts or changes course, and how that looks from a point. Knows no agent's attention.

mod apparent;
mod track;

use glam::Vec3;
use hecs::{Entity, World};
use rayon::ThreadPool;

pub(crate) use apparent::{Movement, View, fading};
pub(crate) use track::period;

use crate::base::{
    AgentTurn, Clock, SparseSet, ThingId, Tick, TickOffset, for_each_batch_beside, prefetch, take_turns,
    wrap_degrees,
};
use crate::components::{
    Change, ChangeKind, Detail, EyeOffset, FAR_UPDATE_SECONDS, Joints, Striding, Target, Transform,
};
use track::{Course, SampleStep, Track};

/// Seconds after an event in which a thing raises no other: one start is not several, limb by limb.
const EVENT_GAP: f32 = 0.4;
/// The most seconds, and metres, between reports that a thing is under way.
const REPORT_INTERVAL: f32 = 1.0;
const REPORT_DISTANCE: f32 = 1.5;
/// A limb is jolted only above this many eye heights a second, which a turn of the head stays below,
/// plus a multiple of the body's speed, joint by joint, which walking stays below.
const MIN_GESTURE: f32 = 0.45;
const GAIT: [f32; 5] = [0.0, 1.0, 1.0, 2.0, 2.0];

/// How a target has been moving.
pub(crate) struct Motion {
    /// Of its centre, or an agent's eyes, in world space.
    body: Track,
    course: Course,
    /// An agent's joints, as [`Joints`] measures them.
    limbs: Option<Box<[Track; 5]>>,
    is_striding: bool,
    /// Radians a second to the left.
    turning: f32,
    yaw: f32,
    next_event: Tick,
    next_report: Tick,
    teleported: Option<Tick>,
}

/// What an agent's motion has raised in this tick.
#[derive(Default)]
pub(crate) struct MotionEvents([Option<ChangeKind>; 2]);

/// Measures the agents whose turn it is. The caller's thread does the `chore` first.
pub(crate) fn measure_agents(
    world: &World,
    threads: Option<&ThreadPool>,
    clock: Clock,
    chore: impl FnOnce(),
) {
    let (sample_step, period) = (SampleStep::new(clock), period(clock));
    type Agent<'a> = (
        &'a mut Motion,
        &'a mut MotionEvents,
        (&'a TickOffset, &'a Detail),
        &'a Transform,
        &'a EyeOffset,
        &'a Joints,
        &'a Striding,
    );
    for_each_batch_beside::<Agent<'_>>(world, threads, chore, |batch| {
        take_turns(
            batch,
            |&mut (_, _, (&phase, &detail), ..)| {
                if detail == Detail::Full && period.is_due(phase) {
                    AgentTurn::Soon
                } else {
                    AgentTurn::NotInThisTick
                }
            },
            |(motion, ..)| prefetch(&**motion),
            |(motion, raised, _, transform, eye_offset, joints, striding)| {
                motion.is_striding = striding.0;
                raised.0 = motion.sample(*transform, *eye_offset, Some(joints), sample_step);
            },
        );
    });
}

/// Measures those targets in `moving` that have not yet come to rest. Adds those of them and of the agents that
/// start, change course or travel to `changes`.
pub(crate) fn report(world: &mut World, moving: &mut SparseSet<()>, clock: Clock, changes: &mut Vec<Change>) {
    let (sample_step, period) = (SampleStep::new(clock), period(clock));
    let mut raise = |thing: ThingId, kinds: [Option<ChangeKind>; 2], target: &Target| {
        changes.extend(
            kinds.into_iter().flatten().filter(|_| target.is_lookable()).map(|kind| Change { thing, kind }),
        );
    };
    for (agent, raised, target) in world.query_mut::<(Entity, &mut MotionEvents, &Target)>() {
        if raised.0 != [None; 2] {
            raise(ThingId(agent), std::mem::take(&mut raised.0), target);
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

/// Without the lean, or a game's idle animation would keep catching eyes.
fn centre(transform: Transform, eye_offset: EyeOffset) -> Vec3 {
    transform.position + Vec3::Y * eye_offset.height
}

impl Motion {
    pub(crate) fn new(transform: Transform, eye_offset: EyeOffset, clock: Clock) -> Self {
        Self {
            body: Track::at(centre(transform, eye_offset)),
            course: Course::new(clock),
            limbs: None,
            is_striding: false,
            turning: 0.0,
            yaw: transform.yaw,
            next_event: clock.now(),
            next_report: clock.now(),
            teleported: None,
        }
    }

    /// Takes the past along, so that the leap is no motion. Nor is the course on which it then goes on.
    pub(crate) fn teleport(&mut self, from: Transform, to: Transform, clock: Clock) {
        let turn = to.rotation() * from.rotation().inverse();
        self.body.shift(turn, |position| to.position + turn * (position - from.position));
        self.course.settle(clock);
        (self.yaw, self.teleported) = (self.yaw + to.yaw - from.yaw, Some(clock.now()));
    }

    /// For when it is no longer measured, or a wave would draw eyes for ever.
    pub(crate) fn forget_limbs(&mut self) {
        self.limbs = None;
    }

    pub(crate) fn has_just_teleported(&self, clock: Clock) -> bool {
        self.teleported.is_some_and(|tick| clock.seconds_since(tick) <= FAR_UPDATE_SECONDS)
    }

    pub(crate) fn is_under_way(&self) -> bool {
        self.course.is_moving()
    }

    /// Metres a second.
    pub(crate) fn speed(&self) -> f32 {
        self.body.velocity.length()
    }

    fn sample(
        &mut self,
        transform: Transform,
        eye_offset: EyeOffset,
        joints: Option<&Joints>,
        sample_step: SampleStep,
    ) -> [Option<ChangeKind>; 2] {
        let (clock, centre) = (sample_step.clock, centre(transform, eye_offset));
        self.body.sample(centre, sample_step);
        // A stair is no change of course.
        let heading = if joints.is_some() { Vec3::new(1.0, 0.0, 1.0) } else { Vec3::ONE };
        let before = self.course.sample(self.body.velocity, heading, sample_step);
        let mut is_jolted = before.is_some_and(|before| self.body.onset(before, clock));
        if let Some(Joints(joints)) = joints {
            let turned = wrap_degrees(transform.yaw - self.yaw);
            (self.turning, self.yaw) = (turned.to_radians() / sample_step.seconds, transform.yaw);
            let speed = self.speed();
            // Limbs that only swing with a walk can neither onset nor draw the eye.
            if self.is_striding == self.limbs.is_some() {
                self.limbs = (!self.is_striding).then(|| Box::new(joints.map(Track::at)));
            }
            for ((limb, &position), gait) in
                self.limbs.as_deref_mut().into_iter().flatten().zip(joints).zip(GAIT)
            {
                limb.sample(position, sample_step);
                is_jolted |= limb.bursts_out(MIN_GESTURE * eye_offset.height + gait * speed)
                    && limb.onset(Vec3::ZERO, clock);
            }
        }
        let report_interval = REPORT_INTERVAL.min(REPORT_DISTANCE / self.speed());
        let once = |happens: bool, next: &mut Tick, interval: f32| {
            (happens && clock.now() >= *next).then(|| *next = clock.after(interval))
        };
        [
            once(is_jolted, &mut self.next_event, EVENT_GAP).map(|()| ChangeKind::MotionOnset),
            once(self.course.is_moving(), &mut self.next_report, report_interval)
                .map(|()| ChangeKind::Moving),
        ]
    }
}
