//! Where an agent's face, hands and feet are.

use glam::Vec3;

use super::{Body, Limb};
use crate::components::{EyeOffset, Joints, Posture};

/// In eye heights: the left one's root from the eyes, and the lengths of its two parts.
const ARM: (Vec3, f32, f32) = (Vec3::new(0.135, -0.24, 0.0), 0.15, 0.19);
const LEG: (Vec3, f32, f32) = (Vec3::new(0.056, -0.51, 0.0), 0.22, 0.24);
/// Eye heights from the point that the head turns about to the face.
const FACE: f32 = 0.06;

impl Body {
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
        // A clip of the character's own is seen as it moves the hands and the feet.
        if let Some((mixer, level)) =
            self.mixer.as_ref().map(|mixer| (mixer, mixer.level(None))).filter(|it| it.1 > 0.0)
        {
            let Joints(clipped) = mixer.clips_alone(eye_offset.height).1;
            joints
                .iter_mut()
                .zip(clipped)
                .skip(1)
                .for_each(|(joint, clipped)| *joint = joint.lerp(clipped, level));
        }
        Joints(joints)
    }
}

/// `side` is 1 on the left and -1 on the right.
fn tip((root, upper, lower): (Vec3, f32, f32), limb: Limb, side: f32) -> Vec3 {
    let [upper_turn, lower_turn] = limb.rotations(side);
    root.with_x(root.x * side) + upper_turn * Vec3::NEG_Y * upper + lower_turn * Vec3::NEG_Y * lower
}
