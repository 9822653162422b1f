//! Turns a character's joints by rotations that are given in the agent's space, whatever their own axes.

use glam::{Mat3, Mat4, Quat, Vec3};

use super::character::Character;
use super::column::Turnable;
use crate::gltf::{Posing, Trs};

pub(super) struct Puppet<'a> {
    pub(super) character: &'a Character,
    pub(super) pose: Posing,
    /// From the file's space to the agent's.
    fit: Mat4,
}

impl<'a> Puppet<'a> {
    pub(super) fn new(character: &'a Character, pose: Posing, fit: Trs) -> Self {
        Self { character, pose, fit: fit.matrix() }
    }

    pub(super) fn position(&self, joint: usize) -> Vec3 {
        self.matrix(Some(joint)).w_axis.truncate()
    }

    pub(super) fn rest_position(&self, joint: usize) -> Vec3 {
        self.fit.transform_point3(self.character.tree().position(joint))
    }

    /// Turns a joint a `share` of the way that brings one direction to another.
    pub(super) fn swing(&mut self, joint: usize, from: Vec3, to: Vec3, share: f32) {
        if let Some((from, to)) = from.try_normalize().zip(to.try_normalize()) {
            self.turn(joint, Quat::IDENTITY.slerp(Quat::from_rotation_arc(from, to), share));
        }
    }

    pub(super) fn shift(&mut self, joint: usize, by: Vec3) {
        let parent = Mat3::from_mat4(self.matrix(self.character.tree().nodes[joint].parent));
        self.pose.locals[joint].translation += inverse(parent) * by;
    }

    fn matrix(&self, node: Option<usize>) -> Mat4 {
        node.map_or(self.fit, |node| self.fit * self.pose.matrix(self.character.tree(), node))
    }
}

impl Turnable for Puppet<'_> {
    fn turned(&self, joint: usize) -> Quat {
        let rest = Mat3::from_mat4(self.fit * self.character.tree().nodes[joint].rest_matrix);
        nearest_rotation(Mat3::from_mat4(self.matrix(Some(joint))) * inverse(rest))
    }

    fn turn(&mut self, joint: usize, by: Quat) {
        // Going through the parent's whole matrix keeps this right under mirrored axes.
        let parent = Mat3::from_mat4(self.matrix(self.character.tree().nodes[joint].parent));
        let local = &mut self.pose.locals[joint].rotation;
        *local = (nearest_rotation(inverse(parent) * Mat3::from_quat(by) * parent) * *local).normalize();
    }
}

/// A clip may scale a joint to nothing, to hide it.
fn inverse(matrix: Mat3) -> Mat3 {
    Some(matrix.inverse()).filter(|inverse| inverse.is_finite()).unwrap_or(Mat3::IDENTITY)
}

/// It keeps where +Z goes, and drops any stretch.
fn nearest_rotation(matrix: Mat3) -> Quat {
    let forward = matrix.z_axis.normalize_or(Vec3::Z);
    let left = matrix.y_axis.cross(forward).normalize_or(forward.any_orthonormal_vector());
    Quat::from_mat3(&Mat3::from_cols(left, forward.cross(left), forward)).normalize()
}
