//! Directions in degrees.

use glam::{Quat, Vec3};

use crate::config::Number;

/// Degrees that a designer may write as a heading or a turn.
pub(crate) const TURN: Number = Number::between(-3600.0, 3600.0);

/// A direction in degrees. Y is up.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Angles {
    /// 0 faces +Z; grows towards +X, which is an agent's left.
    pub yaw: f32,
    /// Positive is up.
    pub pitch: f32,
}

impl Angles {
    /// The direction of a vector of any length. The zero vector gives zero angles.
    pub fn of(direction: Vec3) -> Self {
        Self {
            yaw: direction.x.atan2(direction.z).to_degrees(),
            pitch: direction.y.atan2(direction.x.hypot(direction.z)).to_degrees(),
        }
    }

    /// The rotation that turns +Z into this direction without rolling.
    pub fn rotation(self) -> Quat {
        Quat::from_rotation_y(self.yaw.to_radians()) * Quat::from_rotation_x(-self.pitch.to_radians())
    }

    /// This direction as a unit vector.
    pub fn direction(self) -> Vec3 {
        self.rotation() * Vec3::Z
    }

    /// The same direction after turning left about the vertical.
    pub(crate) fn turned(self, degrees: f32) -> Self {
        Self { yaw: wrap_degrees(self.yaw + degrees), pitch: self.pitch }
    }
}

/// The same angle above -180 and up to 180.
pub(crate) fn wrap_degrees(degrees: f32) -> f32 {
    degrees - 360.0 * ((degrees - 180.0) / 360.0).ceil()
}

/// The yaw that faces `to`, or `None` if it is straight above or below.
pub(crate) fn bearing(from: Vec3, to: Vec3) -> Option<f32> {
    const LEAST_LEVEL_DISTANCE: f32 = 1e-3;
    let level = (to - from).with_y(0.0);
    (level.length() > LEAST_LEVEL_DISTANCE).then(|| Angles::of(level).yaw)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn yaw_grows_towards_x_and_pitch_upwards() {
        assert!(Angles { yaw: 90.0, pitch: 0.0 }.direction().abs_diff_eq(Vec3::X, 1e-6));
        assert!(Angles { yaw: 0.0, pitch: 90.0 }.direction().abs_diff_eq(Vec3::Y, 1e-6));
        assert_eq!(Angles::of(Vec3::new(0.0, 1.0, 1.0)), Angles { yaw: 0.0, pitch: 45.0 });
    }

    #[test]
    fn wrapping_keeps_a_half_turn_positive() {
        assert_eq!([180.0, -180.0, 190.0, -725.0].map(wrap_degrees), [180.0, 180.0, -170.0, -5.0]);
    }
}
