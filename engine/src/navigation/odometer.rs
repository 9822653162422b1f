//! Small steps far from the origin.

use glam::Vec3;

/// Carries over what `f32` rounds off each step.
///
/// At 5 km a position is good to half a millimetre, half of a slow target's step at 1000 Hz.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Odometer {
    rounded_off: Vec3,
}

impl Odometer {
    /// Goes up to `distance` towards `goal`, and gives what is left over if it gets there.
    pub(super) fn go(&mut self, position: &mut Vec3, goal: Vec3, distance: f32) -> Option<f32> {
        let way = goal - *position - self.rounded_off;
        let length = way.length();
        if length <= distance || *position == goal {
            (*position, self.rounded_off) = (goal, Vec3::ZERO);
            return Some(distance - length);
        }
        let step = way * (distance / length) + self.rounded_off;
        let moved = *position + step;
        self.rounded_off = step - (moved - *position);
        *position = moved;
        None
    }
}
