//! A critically damped spring with a top speed, for a joint that turns about one axis or two.

use std::ops::{Add, Mul, Sub};

use glam::Vec2;
use serde::{Deserialize, Serialize};

/// A spring's position in degrees, or its velocity in degrees a second, about one axis or two.
pub(super) trait SpringValue:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<f32, Output = Self>
{
    fn size_squared(self) -> f32;

    #[inline(always)]
    fn at_most(self, size: f32) -> Self {
        if self.size_squared() <= size * size { self } else { self * (size / self.size_squared().sqrt()) }
    }

    #[inline(always)]
    fn towards(self, goal: Self, max_step: f32) -> Self {
        if (goal - self).size_squared() <= max_step * max_step {
            goal
        } else {
            self + (goal - self).at_most(max_step)
        }
    }
}

impl SpringValue for f32 {
    fn size_squared(self) -> f32 {
        self * self
    }
}

impl SpringValue for Vec2 {
    fn size_squared(self) -> f32 {
        self.length_squared()
    }
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Spring<T> {
    pub(super) position: T,
    pub(super) velocity: T,
    /// The frequency times the duration of the last step. Nearly every step is like the last, so its decay is cached.
    cached_radians: f32,
    /// The fraction that decays in a step of `cached_radians`.
    cached_decay: f32,
}

impl<T: SpringValue> Spring<T> {
    /// Advances the spring towards `rest` by its exact solution. `frequency` is in radians a second, and
    /// `top_speed` is in degrees a second.
    #[inline(always)]
    pub(super) fn step(&mut self, rest: T, frequency: f32, top_speed: f32, seconds: f32) {
        let radians = frequency * seconds;
        if self.cached_radians != radians {
            self.cached_radians = radians;
            self.cached_decay = 1.0 - (-radians).exp();
        }
        let offset = self.position - rest;
        let kept = 1.0 - self.cached_decay;
        let drift = self.velocity + offset * frequency;
        self.position = self.position.towards(rest + (offset + drift * seconds) * kept, top_speed * seconds);
        self.velocity = ((self.velocity - drift * radians) * kept).at_most(top_speed);
    }
}

impl Spring<f32> {
    /// Stops a spring that has all but come to rest at 0. Returns whether the spring is at rest there.
    #[inline(always)]
    pub(super) fn settle(&mut self) -> bool {
        let is_at_rest = self.position.abs() + self.velocity.abs() < 1e-3;
        if is_at_rest {
            (self.position, self.velocity) = (0.0, 0.0);
        }
        is_at_rest
    }
}
