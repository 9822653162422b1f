//! Finds what moves, when it starts or changes course, and how that looks from a point. This module knows no agent's
//! attention.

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

/// The seconds after an onset event in which a thing raises no other, so that one start is not reported limb by limb.
const EVENT_GAP: f32 = 0.4;
/// The most seconds between reports that a thing is moving.
const REPORT_INTERVAL: f32 = 1.0;
/// The most metres that a thing travels between reports that it is moving.
const REPORT_DISTANCE: f32 = 1.5;
/// The speed, in eye heights a second, above which a limb has an onset. A turn of the head stays below this speed.
const MIN_GESTURE: f32 = 0.45;
/// For each joint, the multiple of the body's speed that is added to `MIN_GESTURE`, so that walking causes no onset.
const GAIT: [f32; 5] = [0.0, 1.0, 1.0, 2.0, 2.0];

/// How a target has been moving.
pub(crate) struct Motion {
    /// The track of the target's centre, or of an agent's eyes, in world space.
    body: Track,
    course: Course,
    /// The tracks of an agent's joints, as [`Joints`] measures them.
    limbs: Option<Box<[Track; 5]>>,
    is_striding: bool,
    /// How fast the body turns to its left, in radians a second.
    turning: f32,
    yaw: f32,
    next_event: Tick,
    next_report: Tick,
    teleported: Option<Tick>,
}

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

/// Returns the point whose motion is tracked. The lean is left out, or a game's idle animation would keep catching
/// eyes.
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

    /// Moves the recorded samples with the thing, so that a teleport is not seen as motion. The course that the thing
    /// takes next is not seen as a change either.
    pub(crate) fn teleport(&mut self, from: Transform, to: Transform, clock: Clock) {
        let turn = to.rotation() * from.rotation().inverse();
        self.body.shift(turn, |position| to.position + turn * (position - from.position));
        self.course.settle(clock);
        self.yaw = self.yaw + to.yaw - from.yaw;
        self.teleported = Some(clock.now());
    }

    /// Drops the limbs' tracks when the agent is no longer sampled. Otherwise a wave would draw eyes for ever.
    pub(crate) fn forget_limbs(&mut self) {
        self.limbs = None;
    }

    pub(crate) fn has_just_teleported(&self, clock: Clock) -> bool {
        self.teleported.is_some_and(|tick| clock.seconds_since(tick) <= FAR_UPDATE_SECONDS)
    }

    pub(crate) fn is_under_way(&self) -> bool {
        self.course.is_moving()
    }

    /// Returns the body's speed, in metres a second.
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
        let clock = sample_step.clock;
        let centre = centre(transform, eye_offset);
        self.body.sample(centre, sample_step);
        // An agent's vertical motion is left out, so that a stair is not a change of course.
        let axes = if joints.is_some() { Vec3::new(1.0, 0.0, 1.0) } else { Vec3::ONE };
        let before = self.course.sample(self.body.velocity, axes, sample_step);
        let mut has_onset = before.is_some_and(|before| self.body.note_onset(before, clock));
        if let Some(Joints(joints)) = joints {
            let turned = wrap_degrees(transform.yaw - self.yaw);
            self.turning = turned.to_radians() / sample_step.seconds;
            self.yaw = transform.yaw;
            let speed = self.speed();
            // Limbs that only swing with a walk can neither have an onset nor draw the eye, so they are not tracked.
            if self.is_striding == self.limbs.is_some() {
                self.limbs = (!self.is_striding).then(|| Box::new(joints.map(Track::at)));
            }
            for ((limb, &position), gait) in
                self.limbs.as_deref_mut().into_iter().flatten().zip(joints).zip(GAIT)
            {
                limb.sample(position, sample_step);
                has_onset |= limb.has_sudden_speed(MIN_GESTURE * eye_offset.height + gait * speed)
                    && limb.note_onset(Vec3::ZERO, clock);
            }
        }
        let report_interval = REPORT_INTERVAL.min(REPORT_DISTANCE / self.speed());
        let mut events = [None; 2];
        if has_onset && clock.now() >= self.next_event {
            self.next_event = clock.after(EVENT_GAP);
            events[0] = Some(ChangeKind::MotionOnset);
        }
        if self.course.is_moving() && clock.now() >= self.next_report {
            self.next_report = clock.after(report_interval);
            events[1] = Some(ChangeKind::Moving);
        }
        events
    }
}
