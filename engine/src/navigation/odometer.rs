//! Keeps small steps accurate far from the origin.

use glam::Vec3;
use serde::{Deserialize, Serialize};

/// Carries the `f32` rounding error of each step over to the next step.
///
/// At 5 km from the origin a position is accurate to half a millimetre, which is half of a slow target's step at 1000
/// Hz.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Odometer {
    rounded_off: Vec3,
}

impl Odometer {
    /// Moves `position` up to `distance` metres towards `goal`. Returns the metres left over if it reaches the goal.
    pub(super) fn go(&mut self, position: &mut Vec3, goal: Vec3, distance: f32) -> Option<f32> {
        let way = goal - *position - self.rounded_off;
        let length = way.length();
        if length <= distance || *position == goal {
            *position = goal;
            self.rounded_off = Vec3::ZERO;
            return Some(distance - length);
        }
        let step = way * (distance / length) + self.rounded_off;
        let moved = *position + step;
        self.rounded_off = step - (moved - *position);
        *position = moved;
        None
    }
}
