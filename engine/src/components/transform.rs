//! Where a thing is, and how it is turned.

use glam::{DVec2, EulerRot, Quat, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::entity::EyeOffset;
use crate::base::{Heading, wrap_degrees};

/// How a thing leans, in degrees. The roll is applied first, then the pitch, then the thing's yaw.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Tilt {
    /// A positive pitch raises the thing's front. An agent with a pitch of 90 lies on its back.
    pub(crate) pitch: f32,
    /// A positive roll raises the thing's left side.
    pub(crate) roll: f32,
}

impl Tilt {
    #[inline(always)]
    pub(crate) fn is_upright(self) -> bool {
        (self.pitch == 0.0) & (self.roll == 0.0)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Transform {
    /// The world position of an agent's feet, or of any other thing's centre.
    pub(crate) position: Vec3,
    pub(crate) yaw: f32,
    pub(crate) tilt: Tilt,
}

impl Transform {
    /// Returns an upright transform.
    pub(crate) fn at(position: Vec3, yaw: f32) -> Self {
        Self { position, yaw, tilt: Tilt::default() }
    }

    pub(crate) fn from_rotation(position: Vec3, rotation: Quat) -> Self {
        let (yaw, down, roll) = rotation.to_euler(EulerRot::YXZ);
        // Rounding must not leave a thing that is upright with a tilt, since tilted things take slower paths.
        let degrees = |radians: f32| if radians.abs() < 1e-5 { 0.0 } else { radians.to_degrees() };
        Self {
            position,
            yaw: wrap_degrees(yaw.to_degrees()),
            tilt: Tilt { pitch: degrees(-down), roll: degrees(roll) },
        }
    }

    #[inline]
    pub(crate) fn focal_point(self, eye_offset: EyeOffset) -> Vec3 {
        let offset = Vec3::new(eye_offset.lean.x, eye_offset.height, eye_offset.lean.y);
        self.position + if self.tilt.is_upright() { offset } else { self.tilt_in_world() * offset }
    }

    pub(crate) fn rotation(self) -> Quat {
        if self.tilt.is_upright() {
            return Quat::from_rotation_y(self.yaw.to_radians());
        }
        Quat::from_euler(
            EulerRot::YXZ,
            self.yaw.to_radians(),
            -self.tilt.pitch.to_radians(),
            self.tilt.roll.to_radians(),
        )
    }

    /// Returns the rotation, in world space, that takes the thing from upright to its tilt.
    pub(crate) fn tilt_in_world(self) -> Quat {
        self.rotation() * Quat::from_rotation_y(-self.yaw.to_radians())
    }

    /// Returns a world-space offset as it would be if the thing were upright.
    #[inline(always)]
    pub(crate) fn untilted(self, offset: Vec3) -> Vec3 {
        if self.tilt.is_upright() { offset } else { self.tilt_in_world().inverse() * offset }
    }

    pub(crate) fn point_to_world(self, local: Vec3) -> Vec3 {
        self.position + self.rotation() * local
    }

    #[inline]
    pub(crate) fn direction_to_world(self, local: Vec3) -> Vec3 {
        if self.tilt.is_upright() { Heading::of(self.yaw).to_world(local) } else { self.rotation() * local }
    }

    pub(crate) fn point_to_local(self, point: Vec3) -> Vec3 {
        self.rotation().inverse() * (point - self.position)
    }

    /// Takes an (x, z) from the thing's space to world space, leaving the tilt out.
    pub(crate) fn level_to_world(self, local: DVec2) -> DVec2 {
        DVec2::from(self.position.xz()) + DVec2::from_angle(-f64::from(self.yaw).to_radians()).rotate(local)
    }

    /// Takes an (x, z) from world space to the thing's space, leaving the tilt out.
    pub(crate) fn level_to_local(self, point: DVec2) -> DVec2 {
        DVec2::from_angle(f64::from(self.yaw).to_radians()).rotate(point - DVec2::from(self.position.xz()))
    }

    /// Takes a transform from this thing's space to world space.
    pub(crate) fn to_world(self, local: Self) -> Self {
        let position = self.point_to_world(local.position);
        if self.tilt.is_upright() {
            return Self { position, yaw: wrap_degrees(self.yaw + local.yaw), ..local };
        }
        Self::from_rotation(position, self.rotation() * local.rotation())
    }

    /// Takes a transform from world space to this thing's space.
    pub(crate) fn to_local(self, other: Self) -> Self {
        let position = self.point_to_local(other.position);
        if self.tilt.is_upright() {
            return Self { position, yaw: wrap_degrees(other.yaw - self.yaw), ..other };
        }
        Self::from_rotation(position, self.rotation().inverse() * other.rotation())
    }

    /// Interpolates towards `other` by `share`, from 0 to 1. The thing turns the shorter way round.
    pub(crate) fn towards(self, other: Self, share: f32) -> Self {
        let position = self.position + (other.position - self.position) * share;
        if self.tilt == other.tilt {
            return Self {
                position,
                yaw: wrap_degrees(self.yaw + wrap_degrees(other.yaw - self.yaw) * share),
                ..self
            };
        }
        Self::from_rotation(position, self.rotation().slerp(other.rotation(), share))
    }
}
