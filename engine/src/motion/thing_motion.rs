//! The component that records how one thing has been moving.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::track::{Course, SampleStep, Track};
use crate::base::{Clock, Tick, wrap_degrees};
use crate::components::{ChangeKind, EyeOffset, FAR_UPDATE_SECONDS, Joints, Transform};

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
#[derive(Serialize, Deserialize)]
pub(crate) struct Motion {
    /// The track of the target's centre, or of an agent's eyes, in world space.
    pub(super) body: Track,
    course: Course,
    /// The tracks of an agent's joints, as [`Joints`] measures them.
    pub(super) limbs: Option<Box<[Track; 5]>>,
    pub(super) is_striding: bool,
    /// How fast the body turns to its left, in radians a second.
    pub(super) turning: f32,
    yaw: f32,
    next_event: Tick,
    next_report: Tick,
    teleported: Option<Tick>,
}

/// Returns the point whose motion is tracked. The lean is left out, or a game's idle animation would keep catching
/// eyes.
pub(super) fn centre(transform: Transform, eye_offset: EyeOffset) -> Vec3 {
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

    /// Moves the recorded samples with a vehicle, so that only motion relative to the vehicle is measured.
    pub(super) fn carry(&mut self, before: Transform, now: Transform) {
        let turn = now.rotation() * before.rotation().inverse();
        self.body.carry(turn, |position| now.position + turn * (position - before.position));
        self.course.turn(turn);
        self.yaw = wrap_degrees(self.yaw + now.yaw - before.yaw);
    }

    /// Returns the body's velocity, in metres a second.
    pub(crate) fn velocity(&self) -> Vec3 {
        self.body.velocity
    }

    /// Returns the motion of an agent that has just come near. The agent's walk goes on at the tick `resumes`, and that
    /// does not count as a start.
    pub(crate) fn resuming(transform: Transform, eye_offset: EyeOffset, resumes: Tick, clock: Clock) -> Self {
        let mut motion = Self::new(transform, eye_offset, clock);
        motion.course.settle_after(resumes.max(clock.now()), clock);
        motion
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

    pub(super) fn sample(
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
