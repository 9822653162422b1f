//! Converts between Godot's vectors and the engine's, which have the same axes and units.

use godot::prelude::*;
use lookalive_engine::Angles;
use lookalive_engine::glam::{Affine3A, Mat3, Quat, Vec3};

pub fn to_vec3(vector: Vector3) -> Vec3 {
    Vec3::from_array(vector.to_array())
}

pub fn to_vector3(vector: Vec3) -> Vector3 {
    Vector3::from_array(vector.to_array())
}

pub fn to_quat(Quaternion { x, y, z, w }: Quaternion) -> Quat {
    Quat::from_xyzw(x, y, z, w)
}

pub fn to_quaternion(rotation: Quat) -> Quaternion {
    Quaternion::new(rotation.x, rotation.y, rotation.z, rotation.w)
}

pub fn to_affine(Transform3D { basis, origin }: Transform3D) -> Affine3A {
    let [x, y, z] = basis.to_cols().map(to_vec3);
    Affine3A::from_mat3_translation(Mat3::from_cols(x, y, z), to_vec3(origin))
}

/// Returns the rotation that keeps a transform's Y axis, whatever its scale is. A flat transform has no rotation.
pub fn rotation_of(transform: Affine3A) -> Quat {
    let [_, up, ahead] = transform.matrix3.to_cols_array_2d().map(Vec3::from_array);
    let axes = up.try_normalize().zip(up.cross(ahead).try_normalize());
    axes.map_or(Quat::IDENTITY, |(up, left)| Quat::from_mat3(&Mat3::from_cols(left, up, left.cross(up))))
}

/// Returns a body's yaw, in degrees.
pub fn yaw_of(rotation: Quat) -> f32 {
    Angles::of(rotation * Vec3::Z).yaw
}
