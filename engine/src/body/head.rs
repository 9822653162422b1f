//! The head and the torso follow the gaze, later and more slowly, and the eyes make up the rest.

use glam::Vec2;

use super::bearing::{angles, clamp, vector};
use super::easing::Easings;
use super::gaze::GazeShift;
use super::settings::HeadSettings;
use super::spring::{Spring, SpringValue};
use crate::base::Angles;
use crate::components::{EYE_LIMITS, HEAD_LIMITS, Limits};

/// The time, in seconds, by which the eyes start before the head.
const DELAY: f64 = 0.04;
/// The natural frequency of the head's critically damped spring, in radians a second.
const HEAD_FREQUENCY: f32 = 11.0;
/// The natural frequency of the torso's critically damped spring, in radians a second.
const TORSO_FREQUENCY: f32 = 6.0;
/// The head's top speed, in degrees a second.
const HEAD_TOP_SPEED: f32 = 300.0;
/// The eyes' top speed in the head, in degrees a second.
const EYE_TOP_SPEED: f32 = 790.0;
/// The part of a turn, in degrees, of which the eyes keep their share. The head makes all the rest of the turn.
const SHARED_DEGREES: f32 = 60.0;
/// The furthest that the head leaves the eyes from straight ahead, in degrees, however small the head's share is.
const COMFORT: Limits = Limits { sideways: 36.0, up: 22.0, down: 30.0 };
/// The fraction of the yaw beyond `torso_above` that the torso takes.
const TORSO_SHARE: f32 = 0.6;
/// The most that the torso twists, in degrees.
const MAX_TORSO: f32 = 35.0;

pub(super) struct HeadInputs<'a> {
    pub(super) are_eyes_centred: bool,
    /// The bearing that the gaze is going to.
    pub(super) goal: Vec2,
    pub(super) shift: Option<GazeShift>,
    /// The rate, in degrees a second, at which the body turns under a head that is to stay still in the world.
    pub(super) body_turn_rate: f32,
    /// The (yaw, pitch), in degrees, that a nod, a shake or the walk adds.
    pub(super) gesture: Vec2,
    /// The angles, in degrees sideways and downwards, that the head keeps clear of its limits, so that a gesture is
    /// not cut off.
    pub(super) margin: Vec2,
    /// The bearing of the face in the character's own clip, and that clip's blend weight from 0 to 1.
    pub(super) clip: Option<(Vec2, f32)>,
    /// Whether an arm is in use. A twist of the torso would swing the arms away from what they point at or carry.
    pub(super) arms_are_busy: bool,
    pub(super) now: f64,
    pub(super) easings: &'a Easings,
    pub(super) settings: HeadSettings,
}

#[derive(Debug, Default)]
pub(super) struct Head {
    /// The direction of the face relative to the body, including the torso's twist.
    pub(super) angles: Angles,
    /// The direction of the eyes relative to the head.
    pub(super) eye: Angles,
    /// How far the eyes follow the gaze: from 0, while they are centred or a clip controls them, to 1.
    eye_freedom: f32,
    neck: Spring<Vec2>,
    torso: Spring<f32>,
    /// The sum of the gaze shifts that the head has not joined, as (yaw, pitch) in degrees.
    unfollowed: Vec2,
    joins_at: Option<f64>,
}

impl Head {
    /// Returns the torso's twist, in degrees to the left of the body.
    pub(super) fn torso_yaw(&self) -> f32 {
        self.torso.position
    }

    #[inline(always)]
    pub(super) fn step(&mut self, inputs: &HeadInputs<'_>) {
        let &HeadInputs { now, easings: &Easings { seconds, drift, .. }, settings, .. } = inputs;
        if inputs.are_eyes_centred {
            self.unfollowed = Vec2::ZERO;
        } else if self.joins_at.is_none() {
            self.unfollowed *= 1.0 - drift;
        }
        if let Some(GazeShift { start, delta }) = inputs.shift {
            self.unfollowed += delta;
            if self.unfollowed.length() > settings.joins_above {
                self.joins_at.get_or_insert(start + DELAY);
            }
        }
        // The tick is split at the moment of joining, so that the motion is the same at any tick rate.
        let mut remaining = seconds;
        if let Some(at) = self.joins_at.filter(|&at| at <= now) {
            remaining = ((now - at) as f32).min(seconds);
            self.turn(seconds - remaining, inputs);
            self.joins_at = None;
            self.unfollowed = Vec2::ZERO;
        }
        self.turn(remaining, inputs);
        let free = self.neck.position + inputs.gesture;
        let head =
            clamp(HEAD_LIMITS, inputs.clip.map_or(free, |(animated, weight)| free.lerp(animated, weight)));
        self.angles = angles(head);

        self.eye_freedom = match inputs.clip {
            _ if inputs.are_eyes_centred => 0.0,
            clip => 1.0 - clip.map_or(0.0, |(_, weight)| weight),
        };
    }

    /// Turns the eyes of up to four heads, after the heads have been stepped. Each head comes with the bearing of
    /// its gaze and the length of its step in seconds.
    #[inline(always)]
    pub(super) fn turn_eyes(heads: &mut [(&mut Self, Vec2, f32)]) {
        let mut gazes = [Angles::default(); 4];
        let mut faces = [Angles::default(); 4];
        for (lane, (head, gaze, _)) in heads.iter().enumerate().take(4) {
            // The yaw is clamped, because gaze far round the other side would wrap and send the eyes the wrong way.
            let yaw = head.angles.yaw + (gaze.x - head.angles.yaw).clamp(-90.0, 90.0);
            gazes[lane] = Angles { yaw, pitch: gaze.y };
            faces[lane] = head.angles;
        }
        for ((head, _, seconds), in_head) in heads.iter_mut().zip(Angles::each_within(gazes, faces)) {
            let wanted = clamp(EYE_LIMITS, vector(in_head)) * head.eye_freedom;
            head.eye = angles(vector(head.eye).towards(wanted, EYE_TOP_SPEED * *seconds));
        }
    }

    #[inline(always)]
    fn turn(
        &mut self,
        seconds: f32,
        &HeadInputs { goal, body_turn_rate, margin, arms_are_busy, settings, .. }: &HeadInputs<'_>,
    ) {
        let followed = goal - self.unfollowed;
        let rest = followed - followed.clamp_length_max(SHARED_DEGREES) * (1.0 - settings.share);
        let gaze = if self.joins_at.is_some() { followed } else { goal };
        let limits = Limits {
            sideways: HEAD_LIMITS.sideways - margin.x,
            down: HEAD_LIMITS.down - margin.y,
            ..HEAD_LIMITS
        };
        let rest = clamp(limits, gaze - clamp(COMFORT, gaze - rest));
        // The neck counter-rotates as the body turns, because the spring alone would let the head overshoot its
        // target.
        let before = self.neck.position;
        let top_speed = HEAD_TOP_SPEED * settings.speed;
        self.neck.position.x -= body_turn_rate * settings.share * seconds;
        self.neck.step(rest, HEAD_FREQUENCY * settings.speed, top_speed, seconds);
        self.neck.position = before.towards(clamp(HEAD_LIMITS, self.neck.position), top_speed * seconds);

        let twist = ((followed.x.abs() - settings.torso_above) * TORSO_SHARE).clamp(0.0, MAX_TORSO);
        let twist = if arms_are_busy { 0.0 } else { twist.copysign(followed.x) };
        if twist == 0.0 && self.torso.position.abs() + self.torso.velocity.abs() < 1e-3 {
            self.torso.position = 0.0;
            self.torso.velocity = 0.0;
        } else {
            self.torso.step(twist, TORSO_FREQUENCY * settings.speed, HEAD_TOP_SPEED, seconds);
        }
    }
}
