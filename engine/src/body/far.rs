//! A far agent's body. A turn only decides where the head goes next, and the pose is worked out when it is read.

use glam::{Vec2, Vec3};
use hecs::{Or, World};
use serde::{Deserialize, Serialize};

use super::bearing::{self, angles, vector};
use super::gait::Gait;
use super::gestures::Playback;
use super::head::Head;
use super::state::{Animator, Body};
use crate::base::{Angles, Clock, Name, ThingId, Tick, smooth};
use crate::components::{
    EyeOffset, FAR_UPDATE_SECONDS, HEAD_LIMITS, ObservedGaze, Speed, Talk, TaskOutputs, Transform,
};

/// The degrees a second at which a far agent's head turns, at the usual speed.
const HEAD_SPEED: f32 = 120.0;
/// A time in seconds after which every gesture has faded in.
const FADED_IN: f32 = 100.0;

#[derive(Serialize, Deserialize)]
pub(crate) struct FarBody {
    animator: Animator,
    /// The tick of the agent's latest turn. The other fields hold from then on.
    since: Tick,
    /// The bearing of the face at that tick, and at the next turn.
    face: [Vec2; 2],
    /// The bearing of the eyes in the head at that tick. The eyes return to the middle.
    eye: Vec2,
    gait_phase: f32,
    speed: Speed,
}

impl FarBody {
    pub(crate) fn new(animator: Animator, clock: Clock) -> Self {
        Self {
            animator,
            since: clock.now(),
            face: [Vec2::ZERO; 2],
            eye: Vec2::ZERO,
            gait_phase: 0.0,
            speed: Speed::default(),
        }
    }

    /// Takes over from the body of an agent that becomes far.
    pub(crate) fn replacing(body: &Body, speed: Speed, clock: Clock) -> Self {
        Self {
            face: [vector(body.head.angles); 2],
            eye: vector(body.head.eye),
            gait_phase: body.gait.phase,
            speed,
            ..Self::new(body.animator.clone(), clock)
        }
    }

    /// Starts to turn the head towards a point, or else ahead. Returns the direction in which the face will end.
    #[inline]
    pub(crate) fn take_turn(
        &mut self,
        point: Option<Vec3>,
        transform: Transform,
        eye_offset: EyeOffset,
        speed: Speed,
        clock: Clock,
    ) -> Angles {
        let seconds = clock.seconds_since(self.since);
        let (face, eye) = self.face_and_eye(seconds);
        let head_speed = HEAD_SPEED * self.animator.settings.head.speed;
        let goal = point.filter(|_| head_speed > 0.0).map_or(Vec2::ZERO, |point| {
            let offset = transform.untilted(point - transform.focal_point(eye_offset));
            bearing::clamp(HEAD_LIMITS, bearing::of(offset, transform.yaw, face))
        });
        let most = FAR_UPDATE_SECONDS * if head_speed > 0.0 { head_speed } else { HEAD_SPEED };
        if let Some(mixer) = &mut self.animator.mixer {
            mixer.step(std::iter::empty(), self.speed.0, 1.0, seconds, clock);
        }
        self.gait_phase = Gait::steady(self.gait_phase, self.speed, seconds).phase;
        (self.since, self.face, self.eye, self.speed) =
            (clock.now(), [face, face.move_towards(goal, most)], eye, speed);
        angles(self.face[1])
    }

    fn face_and_eye(&self, seconds: f32) -> (Vec2, Vec2) {
        let share = (seconds / FAR_UPDATE_SECONDS).min(1.0);
        (self.face[0].lerp(self.face[1], share), self.eye * (1.0 - smooth(share)))
    }

    /// Returns the body of a far agent, as it is `late` ticks before now. `seed` is for the body's random streams.
    pub(crate) fn expand(world: &World, agent: ThingId, seed: u64, late: f32, clock: Clock) -> Option<Body> {
        let mut query =
            world.query_one::<(&Self, &Name, &Transform, &EyeOffset, &TaskOutputs, &ObservedGaze)>(agent.0);
        let (far, name, &transform, &eye_offset, task_outputs, observed_gaze) = query.get().ok()?;
        let seconds = (clock.now().ticks_after(far.since) - late).max(0.0) * clock.seconds_per_tick();
        let (face, eye) = far.face_and_eye(seconds);
        let mut body = Body::new(name, transform.yaw, far.animator.clone(), seed, clock);
        body.gait = Gait::steady(far.gait_phase, far.speed, seconds);
        let talk = if observed_gaze.is_speaking { Talk::Speaking } else { Talk::Silent };
        body.play_clips(
            Playback { task_outputs, talk, speed: far.speed, transform, eye_offset },
            [seconds, FADED_IN],
            clock,
        );
        if let Some(mixer) = &mut body.animator.mixer {
            mixer.finish_fades(clock);
        }
        body.head = Head::resting_at(face, eye);
        body.head.angles = angles(bearing::clamp(HEAD_LIMITS, face + body.gestures().head));
        body.gaze.rest_at(face + eye, transform.yaw);
        Some(body)
    }
}

/// Calls `read` with an agent's body. A far agent's body is as it was `late` ticks before now.
pub(crate) fn with_body<R>(
    world: &World,
    agent: ThingId,
    late: f32,
    clock: Clock,
    read: impl FnOnce(&Body) -> R,
) -> Option<R> {
    match world.get::<&Body>(agent.0) {
        Ok(body) => Some(read(&body)),
        Err(_) => FarBody::expand(world, agent, 0, late, clock).map(|body| read(&body)),
    }
}

/// Calls `work` with an agent's animator, at either level of detail.
pub(crate) fn with_animator<R>(
    world: &World,
    agent: ThingId,
    work: impl FnOnce(&mut Animator) -> R,
) -> Option<R> {
    Some(work(match world.query_one::<Or<&mut Body, &mut FarBody>>(agent.0).get().ok()? {
        Or::Left(body) | Or::Both(body, _) => &mut body.animator,
        Or::Right(far) => &mut far.animator,
    }))
}
