//! Turns head and eyes towards a point.
//!
//! The head's angles are measured from the body and never wrap, so it cannot turn through the back.

use glam::{Vec2, Vec3};

use super::easing;
use crate::world::{Angles, EYE_LIMITS, Focus, HEAD_LIMITS, Limits};

/// Of the critically damped spring that moves the head, in radians a second.
const HEAD_FREQUENCY: f32 = 11.0;
/// Degrees a second.
const HEAD_TOP_SPEED: f32 = 300.0;
const EYE_TOP_SPEED: f32 = 450.0;
/// Seconds.
const EYE_TIME_CONSTANT: f32 = 0.015;
/// The eyes keep this share of a turn for themselves, up to this many degrees.
const EYE_SHARE: f32 = 0.2;
const EYE_SHARE_LIMIT: f32 = 12.0;
/// Past this yaw a point counts as behind, and the head stays on the side where it is.
const BEHIND: f32 = 150.0;
/// Past this pitch a small move of the point would swing its yaw wildly.
const OVERHEAD: f32 = 85.0;
/// A point nearer to the eyes than this many metres has no useful direction.
const TOO_NEAR: f32 = 0.05;

pub(super) struct AimInputs {
    pub(super) focus: Focus,
    /// In world space.
    pub(super) eyes: Vec3,
    pub(super) body_yaw: f32,
    /// What a nod or a shake adds to the head.
    pub(super) gesture: Angles,
    pub(super) seconds: f32,
}

#[derive(Debug, Default)]
pub(super) struct Aim {
    /// From the body.
    pub(super) head: Angles,
    /// From the head.
    pub(super) eye: Angles,
    /// Where gaze is wanted, from the body.
    goal: Angles,
    /// The head without its gesture, as (yaw, pitch).
    spring: Vec2,
    spring_velocity: Vec2,
    body_yaw: f32,
}

impl Aim {
    pub(super) fn facing(body_yaw: f32) -> Self {
        Self { body_yaw, ..Self::default() }
    }

    pub(super) fn step(&mut self, inputs: &AimInputs) {
        let gaze_before = self.head.turned(self.body_yaw).rotation() * self.eye.direction();
        self.body_yaw = inputs.body_yaw;
        // An animation plays from where the head is, so that a nod goes to whoever was looked at.
        match inputs.focus {
            Focus::Ahead => self.goal = Angles::default(),
            Focus::Point(point) => self.goal = self.goal_for(point - inputs.eyes),
            Focus::Yielded => {}
        }
        self.turn_head(inputs);

        let (eye, wanted) = if inputs.focus == Focus::Yielded {
            (self.eye, Angles::default())
        } else {
            // The eyes first undo what head and body have just done, so gaze stays on its point.
            let into_head = self.head.turned(self.body_yaw).rotation().inverse();
            (EYE_LIMITS.clamp(Angles::of(into_head * gaze_before)), self.eye_goal())
        };
        let way = (vector(wanted) - vector(eye)) * easing(inputs.seconds, EYE_TIME_CONSTANT);
        self.eye = angles(vector(eye) + way.clamp_length_max(EYE_TOP_SPEED * inputs.seconds));
    }

    fn goal_for(&self, way: Vec3) -> Angles {
        if way.length() < TOO_NEAR {
            return self.goal;
        }
        let mut goal = Angles::of(way).turned(-self.body_yaw);
        if goal.pitch.abs() > OVERHEAD {
            goal.yaw = self.goal.yaw;
        } else if goal.yaw.abs() > BEHIND {
            goal.yaw = goal.yaw.copysign(self.spring.x);
        }
        Limits::of_gaze(0.0).clamp(goal)
    }

    fn turn_head(&mut self, inputs: &AimInputs) {
        let (goal, seconds) = (vector(self.goal), inputs.seconds);
        let for_eyes = (goal * EYE_SHARE).clamp_length_max(EYE_SHARE_LIMIT);
        let rest = vector(HEAD_LIMITS.clamp(angles(goal - for_eyes)));
        // The spring's exact solution, so the motion is the same at any tick rate.
        let offset = self.spring - rest;
        let drift = self.spring_velocity + offset * HEAD_FREQUENCY;
        let decay = (-HEAD_FREQUENCY * seconds).exp();
        let step = rest + (offset + drift * seconds) * decay - self.spring;
        self.spring += step.clamp_length_max(HEAD_TOP_SPEED * seconds);
        self.spring_velocity = ((self.spring_velocity - drift * (HEAD_FREQUENCY * seconds)) * decay)
            .clamp_length_max(HEAD_TOP_SPEED);
        self.head = HEAD_LIMITS.clamp(angles(self.spring + vector(inputs.gesture)));
    }

    fn eye_goal(&self) -> Angles {
        // A goal far round the other side would wrap, and send the eyes the wrong way.
        let yaw = self.goal.yaw.clamp(self.head.yaw - 90.0, self.head.yaw + 90.0);
        let direction = self.head.rotation().inverse() * Angles { yaw, ..self.goal }.direction();
        EYE_LIMITS.clamp(Angles::of(direction))
    }
}

fn vector(angles: Angles) -> Vec2 {
    Vec2::new(angles.yaw, angles.pitch)
}

fn angles(vector: Vec2) -> Angles {
    Angles { yaw: vector.x, pitch: vector.y }
}
