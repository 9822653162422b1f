//! Converts between a game's axes and units and the engine's.

use glam::{Affine3A, Mat3, Quat, Vec3};

/// Which hand's thumb, index finger and middle finger a game's X, Y and Z axes follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Handedness {
    /// As in glTF, Godot, Bevy and Blender.
    Right,
    /// As in Unity and Unreal.
    Left,
}

/// The axis that points up in a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UpAxis {
    /// As in glTF, Unity, Godot and Bevy.
    Y,
    /// As in Unreal and Blender.
    Z,
}

/// A game's axes and units. The default is the engine's own: right-handed, with Y up, +Z forward, and metres.
///
/// World axes are matched as each engine's glTF importer matches them, so a level that both have read from one file
/// lines up.
///
/// ```
/// # use lookalive_engine::{Convention, glam::vec3};
/// // In Unreal, Z is up and lengths are in centimetres.
/// assert_eq!(Convention::unreal().point_to_engine(vec3(0.0, 0.0, 200.0)), vec3(0.0, 2.0, 0.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Convention {
    /// The change of axes from the game's world to the engine's.
    world: Mat3,
    /// The change of axes from a thing's own space in the game to its own space in the engine.
    body: Mat3,
    /// The engine's rotation of a thing that has no rotation in the game.
    facing: Quat,
    /// -1 if the change of axes is a reflection, and 1 if not.
    sign: f32,
    metres_per_unit: f32,
}

impl Default for Convention {
    fn default() -> Self {
        Self::unchecked(Handedness::Right, UpAxis::Y, Vec3::Z, 1.0)
    }
}

impl Convention {
    /// `forward` is the direction that a thing with no rotation faces. Returns `None` unless `forward` is a level unit
    /// vector and `metres_per_unit` is a positive number.
    pub fn new(handedness: Handedness, up: UpAxis, forward: Vec3, metres_per_unit: f32) -> Option<Self> {
        let height = if up == UpAxis::Y { forward.y } else { forward.z };
        (forward.is_normalized() && height == 0.0 && metres_per_unit.is_normal() && metres_per_unit > 0.0)
            .then(|| Self::unchecked(handedness, up, forward, metres_per_unit))
    }

    /// Returns Unity's convention: left-handed, with Y up, +Z forward, and metres.
    pub fn unity() -> Self {
        Self::unchecked(Handedness::Left, UpAxis::Y, Vec3::Z, 1.0)
    }

    /// Returns Unreal's convention: left-handed, with Z up, +X forward, and centimetres.
    pub fn unreal() -> Self {
        Self::unchecked(Handedness::Left, UpAxis::Z, Vec3::X, 0.01)
    }

    /// Returns the convention of Godot's nodes: right-handed, with Y up, -Z forward, and metres. An imported model faces
    /// +Z, so use the default convention for the transform of the model itself.
    pub fn godot() -> Self {
        Self::unchecked(Handedness::Right, UpAxis::Y, Vec3::NEG_Z, 1.0)
    }

    /// Returns the convention of Bevy's `Transform`, which is the same as [Godot's](Self::godot).
    pub fn bevy() -> Self {
        Self::godot()
    }

    fn unchecked(handedness: Handedness, up: UpAxis, forward: Vec3, metres_per_unit: f32) -> Self {
        let world = match (handedness, up) {
            (Handedness::Right, UpAxis::Y) => Mat3::IDENTITY,
            (Handedness::Left, UpAxis::Y) => Mat3::from_cols(Vec3::NEG_X, Vec3::Y, Vec3::Z),
            (Handedness::Right, UpAxis::Z) => Mat3::from_cols(Vec3::X, Vec3::NEG_Z, Vec3::Y),
            (Handedness::Left, UpAxis::Z) => Mat3::from_cols(Vec3::X, Vec3::Z, Vec3::Y),
        };
        let forward = world * forward;
        let facing = Mat3::from_cols(Vec3::Y.cross(forward), Vec3::Y, forward);
        let (body, sign) = (facing.transpose() * world, world.determinant());
        Self { world, body, facing: Quat::from_mat3(&facing), sign, metres_per_unit }
    }

    /// Returns the handedness of the game's axes.
    pub fn handedness(&self) -> Handedness {
        if self.sign < 0.0 { Handedness::Left } else { Handedness::Right }
    }

    /// Returns the game's axis that points up.
    pub fn up(&self) -> UpAxis {
        if self.world.y_axis == Vec3::Y { UpAxis::Y } else { UpAxis::Z }
    }

    /// Returns the direction that a thing with no rotation faces, in the game's axes.
    pub fn forward(&self) -> Vec3 {
        self.body.row(2)
    }

    /// Returns the metres in one of the game's units of length.
    pub fn metres_per_unit(&self) -> f32 {
        self.metres_per_unit
    }

    /// Converts a position or a velocity in world space.
    #[inline]
    pub fn point_to_engine(&self, point: Vec3) -> Vec3 {
        self.world * point * self.metres_per_unit
    }

    /// Converts a position or a velocity in world space.
    #[inline]
    pub fn point_to_game(&self, point: Vec3) -> Vec3 {
        self.world.transpose() * point / self.metres_per_unit
    }

    /// Converts the size of a box along a thing's own axes.
    pub fn size_to_engine(&self, size: Vec3) -> Vec3 {
        self.body.abs() * size * self.metres_per_unit
    }

    /// Converts a thing's rotation in world space.
    #[inline]
    pub fn rotation_to_engine(&self, rotation: Quat) -> Quat {
        self.conjugated(self.world, rotation) * self.facing
    }

    /// Converts a thing's rotation in world space.
    #[inline]
    pub fn rotation_to_game(&self, rotation: Quat) -> Quat {
        self.conjugated(self.world.transpose(), rotation * self.facing.inverse())
    }

    /// Converts a rotation that is relative to a body, such as those of a [`Gaze`](crate::Gaze).
    #[inline]
    pub fn turn_to_engine(&self, turn: Quat) -> Quat {
        self.conjugated(self.body, turn)
    }

    /// Converts a rotation that is relative to a body, such as those of a [`Gaze`](crate::Gaze).
    #[inline]
    pub fn turn_to_game(&self, turn: Quat) -> Quat {
        self.conjugated(self.body.transpose(), turn)
    }

    pub(crate) fn transform_to_engine(&self, transform: Affine3A) -> Affine3A {
        let axes = self.world * Mat3::from(transform.matrix3) * self.world.transpose();
        Affine3A::from_mat3_translation(axes, self.point_to_engine(transform.translation.into()))
    }

    /// Converts a bone's rotation relative to its parent.
    pub(crate) fn bone_to_engine(&self, rotation: Quat) -> Quat {
        self.conjugated(self.world, rotation)
    }

    pub(crate) fn bone_to_game(&self, rotation: Quat) -> Quat {
        self.conjugated(self.world.transpose(), rotation)
    }

    pub(crate) fn scale_to_engine(&self, scale: Vec3) -> Vec3 {
        Mat3::from_cols(self.world.x_axis.abs(), self.world.y_axis.abs(), self.world.z_axis.abs()) * scale
    }

    /// Returns the same rotation in other axes. A reflection reverses the sense of rotation.
    #[inline]
    fn conjugated(&self, axes: Mat3, rotation: Quat) -> Quat {
        Quat::from_vec4((axes * rotation.xyz() * self.sign).extend(rotation.w))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_convention_keeps_forward_up_and_left() {
        let blender = Convention::new(Handedness::Right, UpAxis::Z, Vec3::NEG_Y, 1.0).unwrap();
        for (convention, forward, up, left) in [
            (Convention::default(), Vec3::Z, Vec3::Y, Vec3::X),
            (Convention::unity(), Vec3::Z, Vec3::Y, Vec3::NEG_X),
            (Convention::unreal(), Vec3::X, Vec3::Z, Vec3::NEG_Y),
            (Convention::godot(), Vec3::NEG_Z, Vec3::Y, Vec3::NEG_X),
            (blender, Vec3::NEG_Y, Vec3::Z, Vec3::X),
        ] {
            let (body, turn) = (Quat::from_xyzw(1.0, 2.0, 3.0, 4.0).normalize(), Quat::from_rotation_y(0.5));
            let in_engine = convention.rotation_to_engine(body);
            for (own, engines) in [(forward, Vec3::Z), (up, Vec3::Y), (left, Vec3::X)] {
                let converted = |direction| convention.point_to_engine(direction).normalize();
                assert!(converted(body * own).abs_diff_eq(in_engine * engines, 1e-5), "{convention:?}");
                let turned = body * convention.turn_to_game(turn) * own;
                assert!(converted(turned).abs_diff_eq(in_engine * turn * engines, 1e-5), "{convention:?}");
            }
            assert!(convention.rotation_to_game(in_engine).abs_diff_eq(body, 1e-5));
            assert!(convention.point_to_game(convention.point_to_engine(left)).abs_diff_eq(left, 1e-5));
        }
        assert_eq!(Convention::new(Handedness::Left, UpAxis::Y, Vec3::Y, 1.0), None);
        assert_eq!(Convention::new(Handedness::Left, UpAxis::Y, Vec3::Z, 0.0), None);
    }
}
