//! A critically damped spring with a top speed, for a joint that turns about one axis or two.

use std::ops::{Add, Mul, Sub};

use glam::Vec2;

/// Degrees, or degrees a second.
pub(super) trait SpringValue:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<f32, Output = Self>
{
    fn size_squared(self) -> f32;

    #[inline(always)]
    fn at_most(self, size: f32) -> Self {
        if self.size_squared() <= size * size { self } else { self * (size / self.size_squared().sqrt()) }
    }

    #[inline(always)]
    fn towards(self, goal: Self, most: f32) -> Self {
        if (goal - self).size_squared() <= most * most { goal } else { self + (goal - self).at_most(most) }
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

#[derive(Debug, Default)]
pub(super) struct Spring<T> {
    pub(super) position: T,
    pub(super) velocity: T,
    /// The radians of the last step, and the share that died away in it. Nearly every step is like the last.
    last: (f32, f32),
}

impl<T: SpringValue> Spring<T> {
    /// By its exact solution. `frequency` is in radians a second.
    #[inline(always)]
    pub(super) fn step(&mut self, rest: T, frequency: f32, top_speed: f32, seconds: f32) {
        let radians = frequency * seconds;
        if self.last.0 != radians {
            self.last = (radians, 1.0 - (-radians).exp());
        }
        let (offset, kept) = (self.position - rest, 1.0 - self.last.1);
        let drift = self.velocity + offset * frequency;
        self.position = self.position.towards(rest + (offset + drift * seconds) * kept, top_speed * seconds);
        self.velocity = ((self.velocity - drift * radians) * kept).at_most(top_speed);
    }
}
