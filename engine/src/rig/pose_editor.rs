//! Rotates a character's joints by rotations that are given in the agent's space, whatever the joints' local axes
//! are.

use glam::{Mat3, Mat4, Quat, Vec3};

use super::character::Character;
use super::look_at_chain::JointRotations;
use crate::gltf::{LocalPose, Trs};

pub(super) struct PoseEditor<'a> {
    pub(super) character: &'a Character,
    pub(super) pose: LocalPose,
    /// The matrix from the file's space to the agent's space.
    fit: Mat4,
}

impl<'a> PoseEditor<'a> {
    pub(super) fn new(character: &'a Character, pose: LocalPose, fit: Trs) -> Self {
        Self { character, pose, fit: fit.matrix() }
    }

    pub(super) fn position(&self, joint: usize) -> Vec3 {
        self.matrix(Some(joint)).w_axis.truncate()
    }

    pub(super) fn rest_position(&self, joint: usize) -> Vec3 {
        self.in_agent_space(self.character.tree().position(joint))
    }

    pub(super) fn in_agent_space(&self, point_in_file: Vec3) -> Vec3 {
        self.fit.transform_point3(point_in_file)
    }

    /// Rotates a joint by a `fraction`, from 0 to 1, of the rotation that takes the direction `from` to the
    /// direction `to`.
    pub(super) fn swing(&mut self, joint: usize, from: Vec3, to: Vec3, fraction: f32) {
        if let Some((from, to)) = from.try_normalize().zip(to.try_normalize()) {
            self.rotate(joint, Quat::IDENTITY.slerp(Quat::from_rotation_arc(from, to), fraction));
        }
    }

    pub(super) fn set_rotation_from_rest(&mut self, joint: usize, rotation: Quat) {
        self.rotate(joint, rotation * self.rotation_from_rest(joint).inverse());
    }

    /// Gives a joint this position, and this rotation from the rest pose.
    pub(super) fn place(&mut self, joint: usize, position: Vec3, rotation: Quat) {
        self.set_rotation_from_rest(joint, rotation);
        self.translate(joint, position - self.position(joint));
    }

    /// Moves each copy of a joint to where its leader is.
    pub(super) fn follow_leaders(&mut self) {
        for &(follower, leader) in &self.character.twins {
            let offset = self.rest_position(follower) - self.rest_position(leader);
            let rotation = self.rotation_from_rest(leader);
            self.place(follower, self.position(leader) + rotation * offset, rotation);
        }
    }

    pub(super) fn translate(&mut self, joint: usize, by: Vec3) {
        let parent = Mat3::from_mat4(self.matrix(self.character.tree().nodes[joint].parent));
        self.pose.locals[joint].translation += inverse(parent) * by;
    }

    fn matrix(&self, node: Option<usize>) -> Mat4 {
        node.map_or(self.fit, |node| self.fit * self.pose.matrix(self.character.tree(), node))
    }
}

impl JointRotations for PoseEditor<'_> {
    fn rotation_from_rest(&self, joint: usize) -> Quat {
        let rest = Mat3::from_mat4(self.fit * self.character.tree().nodes[joint].rest_matrix);
        nearest_rotation(Mat3::from_mat4(self.matrix(Some(joint))) * inverse(rest))
    }

    fn rotate(&mut self, joint: usize, by: Quat) {
        // Using the parent's whole matrix, not only its rotation, keeps the result right under mirrored axes.
        let parent = Mat3::from_mat4(self.matrix(self.character.tree().nodes[joint].parent));
        let local = &mut self.pose.locals[joint].rotation;
        *local = (nearest_rotation(inverse(parent) * Mat3::from_quat(by) * parent) * *local).normalize();
    }
}

/// Returns the inverse, or the identity for a singular matrix. A clip may scale a joint to zero to hide it.
fn inverse(matrix: Mat3) -> Mat3 {
    Some(matrix.inverse()).filter(|inverse| inverse.is_finite()).unwrap_or(Mat3::IDENTITY)
}

/// Returns the rotation that keeps the direction of the matrix's Z axis, without any scale or shear.
fn nearest_rotation(matrix: Mat3) -> Quat {
    let forward = matrix.z_axis.normalize_or(Vec3::Z);
    let left = matrix.y_axis.cross(forward).normalize_or(forward.any_orthonormal_vector());
    Quat::from_mat3(&Mat3::from_cols(left, forward.cross(left), forward)).normalize()
}
