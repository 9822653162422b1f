//! Computes the positions of an agent's face, hands and feet.

use glam::Vec3;

use super::limbs::Limb;
use super::state::Body;
use crate::components::{EyeOffset, Joint, Joints, Posture, Transform};
use crate::report::GazeWeights;

/// The measures of a left arm or leg, in eye heights.
struct LimbProportions {
    /// The position of the shoulder or the hip, relative to the eyes.
    root: Vec3,
    upper_length: f32,
    lower_length: f32,
}

const ARM: LimbProportions =
    LimbProportions { root: Vec3::new(0.135, -0.24, 0.0), upper_length: 0.15, lower_length: 0.19 };
const LEG: LimbProportions =
    LimbProportions { root: Vec3::new(0.056, -0.51, 0.0), upper_length: 0.22, lower_length: 0.24 };
/// The distance from the head's pivot to the face, in eye heights.
const FACE: f32 = 0.06;

impl Body {
    /// Returns the transform of one of the agent's joints, in world space. Only the head turns apart from the body.
    pub(crate) fn joint_transform(
        &self,
        joint: Joint,
        transform: Transform,
        eye_offset: EyeOffset,
        posture: Posture,
    ) -> Transform {
        let position = self.end_of_limb(joint, transform, eye_offset, posture).unwrap_or_else(|| {
            transform.focal_point(eye_offset)
                + transform.rotation() * self.joints(eye_offset, posture).0[joint as usize]
        });
        if joint == Joint::Head {
            Transform::from_rotation(position, transform.rotation() * self.head.angles.rotation())
        } else {
            Transform { position, ..transform }
        }
    }
    /// Returns where a hand or a foot of the agent's own character is, in world space. Returns `None` for the built-in
    /// character, whose limbs need no skeleton to be found.
    pub(crate) fn end_of_limb(
        &self,
        joint: Joint,
        transform: Transform,
        eye_offset: EyeOffset,
        posture: Posture,
    ) -> Option<Vec3> {
        self.animator.mixer.as_ref().filter(|_| joint != Joint::Head)?;
        self.figure(self.snapshot(transform, eye_offset, posture), GazeWeights::FULL, |_| None)
            .end_of_limb(joint)
    }

    pub(super) fn joints(&self, eye_offset: EyeOffset, posture: Posture) -> Joints {
        let limbs = self.gait.limbs(self.gestures().arms, posture.sitting);
        let joints = [
            self.head.angles.direction() * FACE,
            tip(ARM, limbs.arms[0], 1.0),
            tip(ARM, limbs.arms[1], -1.0),
            tip(LEG, limbs.legs[0], 1.0),
            tip(LEG, limbs.legs[1], -1.0),
        ];
        let mut joints = joints.map(|joint| joint * (eye_offset.height + posture.lowered));
        // Other agents must see the hands and the feet where the character's own clip moves them.
        if let Some(mixer) = &self.animator.mixer
            && let weight = mixer.weight(None)
            && weight > 0.0
        {
            let Joints(animated) = mixer.sample_clips(eye_offset.height).1;
            for (joint, animated) in joints.iter_mut().zip(animated).skip(1) {
                *joint = joint.lerp(animated, weight);
            }
        }
        Joints(joints)
    }
}

/// Returns the position of a hand or a foot relative to the eyes, in eye heights. `side` is 1 on the left and -1 on
/// the right.
fn tip(proportions: LimbProportions, limb: Limb, side: f32) -> Vec3 {
    let LimbProportions { root, upper_length, lower_length } = proportions;
    let [upper_turn, lower_turn] = limb.rotations(side);
    root.with_x(root.x * side)
        + upper_turn * Vec3::NEG_Y * upper_length
        + lower_turn * Vec3::NEG_Y * lower_length
}
