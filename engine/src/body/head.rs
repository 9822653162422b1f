//! Head and torso follow the gaze, later and more slowly, and the eyes make up the rest.

use glam::Vec2;

use super::Easings;
use super::bearing::{angles, vector, within};
use super::gaze::Shift;
use super::settings::HeadSettings;
use super::spring::{Spring, SpringValue};
use crate::base::Angles;
use crate::components::{EYE_LIMITS, HEAD_LIMITS, Limits};

/// Seconds by which the eyes go first.
const DELAY: f64 = 0.04;
/// Of critically damped springs, in radians a second.
const HEAD_FREQUENCY: f32 = 11.0;
const TORSO_FREQUENCY: f32 = 6.0;
/// Degrees a second.
const HEAD_TOP_SPEED: f32 = 300.0;
const EYE_TOP_SPEED: f32 = 790.0;
/// The eyes keep their share of the first so many degrees of a turn, and the head makes all the rest.
const SHARED_DEGREES: f32 = 60.0;
/// However little the head likes to move, it does not leave the eyes further from their middle than this.
const COMFORT: Limits = Limits { sideways: 36.0, up: 22.0, down: 30.0 };
/// The time constant, in seconds, with which it drifts after shifts that were too small to join.
pub(super) const DRIFT: f32 = 4.0;
/// The torso's share of what lies beyond `torso_above`, and its limit in degrees.
const TORSO_SHARE: f32 = 0.6;
const MAX_TORSO: f32 = 35.0;

pub(super) struct HeadInputs<'a> {
    pub(super) do_eyes_rest: bool,
    /// Where gaze is going, from the body.
    pub(super) goal: Vec2,
    pub(super) shift: Option<Shift>,
    /// Degrees a second at which the body turns away under a head that is to stay put.
    pub(super) turning: f32,
    /// What a nod, a shake or the walk adds.
    pub(super) gesture: Vec2,
    /// What it keeps clear of its limits, sideways and downwards, so that a gesture is not cut off.
    pub(super) room: Vec2,
    /// Where a character's own clip puts the face, and from 0 to 1 how much that counts.
    pub(super) clip: Option<(Vec2, f32)>,
    /// A twist would swing arms away from what they point at or carry.
    pub(super) arms_are_busy: bool,
    pub(super) now: f64,
    pub(super) easings: &'a Easings,
    pub(super) manner: HeadSettings,
}

#[derive(Debug, Default)]
pub(super) struct Head {
    /// From the body, the torso's part included.
    pub(super) angles: Angles,
    /// From the head.
    pub(super) eye: Angles,
    /// From 0, while they rest or a clip has them, to 1.
    eye_freedom: f32,
    neck: Spring<Vec2>,
    torso: Spring<f32>,
    /// The sum of the shifts of gaze that it has not joined.
    unfollowed: Vec2,
    joins_at: Option<f64>,
}

impl Head {
    /// Degrees to the left of the body.
    pub(super) fn torso_yaw(&self) -> f32 {
        self.torso.position
    }

    #[inline(always)]
    pub(super) fn step(&mut self, inputs: &HeadInputs<'_>) {
        let &HeadInputs { now, easings: &Easings { seconds, drift, .. }, manner, .. } = inputs;
        if inputs.do_eyes_rest {
            self.unfollowed = Vec2::ZERO;
        } else if self.joins_at.is_none() {
            self.unfollowed *= 1.0 - drift;
        }
        if let Some(Shift { start, by }) = inputs.shift {
            self.unfollowed += by;
            if self.unfollowed.length() > manner.joins_above {
                self.joins_at.get_or_insert(start + DELAY);
            }
        }
        // The tick is split at the moment of joining, so that the motion is the same at any tick rate.
        let mut left = seconds;
        if let Some(at) = self.joins_at.filter(|&at| at <= now) {
            left = ((now - at) as f32).min(seconds);
            self.turn(seconds - left, inputs);
            (self.joins_at, self.unfollowed) = (None, Vec2::ZERO);
        }
        self.turn(left, inputs);
        let free = self.neck.position + inputs.gesture;
        let head =
            within(HEAD_LIMITS, inputs.clip.map_or(free, |(clipped, level)| free.lerp(clipped, level)));
        self.angles = angles(head);

        self.eye_freedom = match inputs.clip {
            _ if inputs.do_eyes_rest => 0.0,
            clip => 1.0 - clip.map_or(0.0, |(_, level)| level),
        };
    }

    /// After their steps, turns the eyes of up to four heads to where each gaze is from the body.
    #[inline(always)]
    pub(super) fn turn_eyes(heads: &mut [(&mut Self, Vec2, f32)]) {
        let (mut gazes, mut faces) = ([Angles::default(); 4], [Angles::default(); 4]);
        for (lane, (head, gaze, _)) in heads.iter().enumerate().take(4) {
            // Gaze far round the other side would wrap, and send the eyes the wrong way.
            let yaw = head.angles.yaw + (gaze.x - head.angles.yaw).clamp(-90.0, 90.0);
            (gazes[lane], faces[lane]) = (Angles { yaw, pitch: gaze.y }, head.angles);
        }
        for ((head, _, seconds), in_head) in heads.iter_mut().zip(Angles::each_within(gazes, faces)) {
            let wanted = within(EYE_LIMITS, vector(in_head)) * head.eye_freedom;
            head.eye = angles(vector(head.eye).towards(wanted, EYE_TOP_SPEED * *seconds));
        }
    }

    #[inline(always)]
    fn turn(
        &mut self,
        seconds: f32,
        &HeadInputs { goal, turning, room, arms_are_busy, manner, .. }: &HeadInputs<'_>,
    ) {
        let followed = goal - self.unfollowed;
        let rest = followed - followed.clamp_length_max(SHARED_DEGREES) * (1.0 - manner.share);
        let served = if self.joins_at.is_some() { followed } else { goal };
        let limits = Limits {
            sideways: HEAD_LIMITS.sideways - room.x,
            down: HEAD_LIMITS.down - room.y,
            ..HEAD_LIMITS
        };
        let rest = within(limits, served - within(COMFORT, served - rest));
        // The neck gives way as the body turns. Left to the spring, the head would swing past its mark.
        let (before, top_speed) = (self.neck.position, HEAD_TOP_SPEED * manner.speed);
        self.neck.position.x -= turning * manner.share * seconds;
        self.neck.step(rest, HEAD_FREQUENCY * manner.speed, top_speed, seconds);
        self.neck.position = before.towards(within(HEAD_LIMITS, self.neck.position), top_speed * seconds);

        let twist = ((followed.x.abs() - manner.torso_above) * TORSO_SHARE).clamp(0.0, MAX_TORSO);
        let twist = if arms_are_busy { 0.0 } else { twist.copysign(followed.x) };
        if twist == 0.0 && self.torso.position.abs() + self.torso.velocity.abs() < 1e-3 {
            (self.torso.position, self.torso.velocity) = (0.0, 0.0);
        } else {
            self.torso.step(twist, TORSO_FREQUENCY * manner.speed, HEAD_TOP_SPEED, seconds);
        }
    }
}
