//! Vectors and rotations.

use lookalive_engine::glam::{Quat, Vec3};

use crate::enums::LaStatus;
use crate::status::{Fallible, fail};

/// A position, a direction or a size, in the game's own axes and units. This struct never grows.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[expect(missing_docs, reason = "the fields are coordinates")]
pub struct LaVec3 {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

/// A rotation, as a quaternion in the game's own axes. This struct never grows.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[expect(missing_docs, reason = "the fields are coordinates")]
pub struct LaQuat {
    pub x: f32,
    pub y: f32,
    pub z: f32,
    pub w: f32,
}

impl From<LaVec3> for Vec3 {
    fn from(LaVec3 { x, y, z }: LaVec3) -> Self {
        Self::new(x, y, z)
    }
}

impl From<Vec3> for LaVec3 {
    fn from(Vec3 { x, y, z }: Vec3) -> Self {
        Self { x, y, z }
    }
}

impl From<LaQuat> for Quat {
    fn from(LaQuat { x, y, z, w }: LaQuat) -> Self {
        Self::from_xyzw(x, y, z, w)
    }
}

impl From<Quat> for LaQuat {
    fn from(rotation: Quat) -> Self {
        let [x, y, z, w] = rotation.to_array();
        Self { x, y, z, w }
    }
}

/// Returns a rotation of length 1. The range is wide, because interpolation often leaves a quaternion a little short.
pub(crate) fn checked_rotation(rotation: LaQuat) -> Fallible<Quat> {
    let rotation = Quat::from(rotation);
    if (0.5..2.0).contains(&rotation.length()) {
        Ok(rotation.normalize())
    } else {
        fail(LaStatus::OutOfRange, format!("{rotation} is no rotation"))
    }
}
