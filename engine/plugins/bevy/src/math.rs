//! Converts between Bevy's version of glam and the engine's.

use bevy::prelude::*;
use lookalive_engine::{Angles, glam};

pub fn to_engine(vector: Vec3) -> glam::Vec3 {
    vector.to_array().into()
}

pub fn to_bevy(vector: glam::Vec3) -> Vec3 {
    vector.to_array().into()
}

pub fn rotation_to_engine(rotation: Quat) -> glam::Quat {
    glam::Quat::from_array(rotation.to_array())
}

pub fn rotation_to_bevy(rotation: glam::Quat) -> Quat {
    Quat::from_array(rotation.to_array())
}

pub fn transform_to_engine(transform: GlobalTransform) -> glam::Affine3A {
    glam::Affine3A::from_cols_array(&transform.affine().to_cols_array())
}

/// Returns a body's yaw, in degrees.
pub fn yaw_of(rotation: glam::Quat) -> f32 {
    Angles::of(rotation * glam::Vec3::Z).yaw
}
