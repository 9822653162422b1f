//! Shares a turn of the head out among spine, neck and head.

use glam::{Quat, Vec3};

use crate::base::Angles;

/// The shares of the head's turn that the neck takes, and of its pitch that the spine does.
const NECK_SHARE: f32 = 0.45;
const SPINE_PITCH: f32 = 0.12;
/// Degrees. A clip that spins or lies down is not undone by wringing the neck.
const MAX_NECK_TURN: f32 = 125.0;

/// Joints that take rotations in the agent's space, whatever their own axes.
pub(super) trait Turnable {
    /// How far a joint has turned from its rest pose, in which the whole character faces +Z.
    fn turned(&self, joint: usize) -> Quat;

    fn turn(&mut self, joint: usize, by: Quat);
}

pub(super) struct Column<'a> {
    pub(super) spine: &'a [usize],
    pub(super) neck: &'a [usize],
    pub(super) head: usize,
}

impl Column<'_> {
    /// `freedom`, from 0 to 1, is how far the spine may bend with the head.
    pub(super) fn aim(&self, joints: &mut impl Turnable, face: Angles, torso_yaw: f32, freedom: f32) {
        // The roll that a clip gives the head is its own affair.
        let clipped = joints.turned(self.head);
        let wanted = face.rotation() * Angles::of(clipped * Vec3::Z).rotation().inverse() * clipped;
        let count = self.spine.len() as f32;
        let twist = Angles { yaw: torso_yaw / count, pitch: SPINE_PITCH * face.pitch * freedom / count };
        self.spine.iter().for_each(|&joint| joints.turn(joint, twist.rotation()));
        let left_to_turn = wanted * joints.turned(self.head).inverse();
        let left_to_turn = Quat::IDENTITY.rotate_towards(left_to_turn, MAX_NECK_TURN.to_radians());
        let wanted = left_to_turn * joints.turned(self.head);
        for &joint in self.neck {
            joints.turn(joint, Quat::IDENTITY.slerp(left_to_turn, NECK_SHARE / self.neck.len() as f32));
        }
        // Under a parent that is stretched unevenly, one turn only comes close.
        (0..3).for_each(|_| joints.turn(self.head, wanted * joints.turned(self.head).inverse()));
    }
}
