//! Distributes a turn of the head among the spine, the neck and the head.

use glam::{Quat, Vec3};

use crate::base::Angles;
use crate::report::GazeWeights;

/// The fraction of the head's rotation that the neck takes.
const NECK_SHARE: f32 = 0.45;
/// The fraction of the head's pitch that the spine takes.
const SPINE_PITCH: f32 = 0.12;
/// The most that the neck and the head turn, in degrees, so that a clip that spins or lies down does not wring the
/// neck.
const MAX_NECK_TURN: f32 = 125.0;
/// The most that an eye turns from straight ahead, in degrees, so that the eye never rolls into the head.
pub(super) const MAX_EYE_TURN: f32 = 60.0;

/// Joints that are read and rotated in the agent's space, whatever their local axes are.
pub(super) trait JointRotations {
    /// Returns a joint's rotation from the rest pose, in which the whole character faces +Z.
    fn rotation_from_rest(&self, joint: usize) -> Quat;

    fn rotate(&mut self, joint: usize, by: Quat);
}

pub(super) struct LookAtChain<'a> {
    pub(super) spine: &'a [usize],
    pub(super) neck: &'a [usize],
    pub(super) head: usize,
    pub(super) weights: GazeWeights,
}

impl LookAtChain<'_> {
    /// Gives the head the rotation `face`, and twists the spine by `torso_yaw` degrees. `freedom`, from 0 to 1, is how far
    /// the spine may bend with the head.
    pub(super) fn aim(&self, joints: &mut impl JointRotations, face: Quat, torso_yaw: f32, freedom: f32) {
        // The head keeps the roll that a clip gives it, on top of its own.
        let animated = joints.rotation_from_rest(self.head);
        let wanted = face * Angles::of(animated * Vec3::Z).rotation().inverse() * animated;
        let share = self.weights.torso / self.spine.len() as f32;
        let twist = Angles {
            yaw: torso_yaw * share,
            pitch: SPINE_PITCH * Angles::of(face * Vec3::Z).pitch * freedom * share,
        }
        .rotation();
        for &joint in self.spine {
            joints.rotate(joint, twist);
        }
        let remaining = wanted * joints.rotation_from_rest(self.head).inverse();
        let is_in_reach = remaining.w.abs() >= (MAX_NECK_TURN / 2.0).to_radians().cos();
        let remaining = if is_in_reach {
            remaining
        } else {
            Quat::IDENTITY.rotate_towards(remaining, MAX_NECK_TURN.to_radians())
        };
        let remaining = if self.weights.head < 1.0 {
            Quat::IDENTITY.slerp(remaining, self.weights.head)
        } else {
            remaining
        };
        let wanted = remaining * joints.rotation_from_rest(self.head);
        for &joint in self.neck {
            joints.rotate(joint, Quat::IDENTITY.slerp(remaining, NECK_SHARE / self.neck.len() as f32));
        }
        // Under a parent with non-uniform scale one rotation only comes close, so the rotation is repeated.
        for _ in 0..3 {
            let miss = wanted * joints.rotation_from_rest(self.head).inverse();
            if miss.xyz().length_squared() < 1e-12 {
                break;
            }
            joints.rotate(self.head, miss);
        }
    }
}
