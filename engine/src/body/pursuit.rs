//! Smooth pursuit, in which the eyes match the velocity of a target that is slow enough.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::easing::Easings;

/// The time, in seconds, from the start of a target's motion to the start of pursuit.
const LATENCY: f64 = 0.15;
/// The angular speed, in degrees a second, below which a target is too slow to pursue.
const MIN_SPEED: f32 = 0.5;
/// The top speed of smooth pursuit, in degrees a second.
const MAX_SPEED: f32 = 30.0;
/// The angular speed, in degrees a second, above which a target has jumped rather than moved.
const JUMP_SPEED: f32 = 300.0;
/// The angular speed, in degrees a second, above which the eyes have no time to wander over the target.
const MAX_WANDER_SPEED: f32 = 3.0;

#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct SmoothPursuit {
    /// The target's position in the last tick, in world space.
    pub(super) last: Option<Vec3>,
    /// The time at which pursuit starts, in simulated seconds, or `None` while the target is still.
    starts: Option<f64>,
    /// The velocity of the fixated point, in metres a second.
    pub(super) velocity: Vec3,
    pub(super) suppresses_wander: bool,
}

impl SmoothPursuit {
    /// Resets the pursuit for a new target. A target that is already moving was seen to move, so it is pursued
    /// without latency.
    pub(super) fn begin(&mut self, point: Option<Vec3>, now: f64) {
        *self = Self { last: point, starts: Some(now), ..Self::default() };
    }

    /// Updates the velocity for a target at `point`. `to_point` runs from the eyes to the target, and
    /// `eye_velocity` is the eyes' own velocity in metres a second.
    #[inline(always)]
    pub(super) fn step(
        &mut self,
        point: Vec3,
        to_point: Vec3,
        eye_velocity: Vec3,
        now: f64,
        easings: &Easings,
    ) {
        let seconds = easings.seconds;
        if self.last == Some(point) && self.velocity == Vec3::ZERO {
            self.starts = None;
            self.suppresses_wander = false;
            return;
        }
        let angular_speed =
            |velocity: Vec3| (velocity.cross(to_point).length() / to_point.length_squared()).to_degrees();
        let target = self.last.replace(point).map_or(Vec3::ZERO, |last| (point - last) / seconds);
        // The lower speed counts, because a target that walks alongside moves fast through the world but hardly
        // across the eye.
        let speed = angular_speed(target).min(angular_speed(target - eye_velocity));
        if speed > JUMP_SPEED {
            return;
        }
        let is_moving = angular_speed(target) > MIN_SPEED;
        let has_started = is_moving && now >= *self.starts.get_or_insert(now + LATENCY);
        let wanted = if has_started { target * (MAX_SPEED / speed).min(1.0) } else { Vec3::ZERO };
        self.velocity += (wanted - self.velocity) * easings.pursuit;
        self.suppresses_wander = speed > MAX_WANDER_SPEED;
        if !is_moving && angular_speed(self.velocity) <= MIN_SPEED {
            self.starts = None;
            self.velocity = Vec3::ZERO;
        }
    }
}
