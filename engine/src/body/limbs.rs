//! The built-in motions of the arms and the legs.

use std::f32::consts::PI;

use glam::{Quat, Vec3};

use super::gait::Gait;
use super::gestures::ArmGesture;

/// The angles of a two-part limb, in degrees. With all angles at zero the limb hangs straight down.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Limb {
    /// The upper part's forward angle, in degrees.
    pub swing: f32,
    /// The upper part's angle away from the body, in degrees.
    pub spread: f32,
    /// The lower part's forward angle relative to the upper part, in degrees. A knee's bend is negative.
    pub bend: f32,
    /// The lower part's angle away from the body relative to the upper part, in degrees.
    pub flare: f32,
}

/// The angles of all four limbs, which are enough to animate a simple figure that has no rig.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Limbs {
    /// The left arm, then the right arm.
    pub arms: [Limb; 2],
    /// The left leg, then the right leg.
    pub legs: [Limb; 2],
}

impl Gait {
    pub(super) fn limbs(&self, arms: [ArmGesture; 2], sitting: f32) -> Limbs {
        let phases = [self.phase, self.phase + PI];
        Limbs {
            arms: [(0, 1.0), (1, -1.0)]
                .map(|(side, outwards)| self.arm(phases[side], arms[side], outwards, sitting)),
            legs: phases.map(|phase| self.leg(phase, sitting)),
        }
    }

    fn arm(
        &self,
        phase: f32,
        ArmGesture { waving, swing, carrying, reach }: ArmGesture,
        outwards: f32,
        sitting: f32,
    ) -> Limb {
        let walking = Limb {
            swing: -22.0 * phase.sin() * self.amplitude + 12.0 * sitting,
            spread: 6.0,
            bend: 8.0 + 16.0 * self.amplitude + 45.0 * sitting,
            flare: 0.0,
        };
        let busy = walking.lerp(Limb { swing: 12.0, spread: 2.0, bend: 78.0, flare: 0.0 }, carrying);
        let limb =
            busy.lerp(Limb { swing: 15.0, spread: 76.0, bend: 0.0, flare: 85.0 + 28.0 * swing }, waving);
        // The reach is blended as a direction, because the angles of an arm that points straight ahead are
        // ill-defined.
        let weight = reach.length().min(1.0);
        let forwards = limb.swing.to_radians();
        let sideways = limb.spread.to_radians();
        let rest =
            Vec3::new(forwards.cos() * sideways.sin(), -forwards.cos() * sideways.cos(), forwards.sin());
        let upper = (rest * (1.0 - weight) + reach.with_x(reach.x * outwards)).normalize_or(rest);
        let straight = limb.lerp(Limb::default(), weight);
        Limb {
            swing: upper.z.clamp(-1.0, 1.0).asin().to_degrees(),
            spread: upper.x.atan2(-upper.y).to_degrees(),
            ..straight
        }
    }

    fn leg(&self, phase: f32, sitting: f32) -> Limb {
        // The knee bends while the leg swings forwards.
        let bend = -45.0 * phase.cos().max(0.0) * self.amplitude;
        let walking = Limb {
            swing: (24.0 * phase.sin() * self.stride + 4.0) * self.amplitude,
            bend,
            ..Limb::default()
        };
        walking.lerp(Limb { swing: 80.0, spread: 0.0, bend: -80.0, flare: 0.0 }, sitting)
    }
}

impl Limb {
    /// Returns the rotations of the upper and the lower part from hanging straight down. `side` is 1 on the left
    /// and -1 on the right.
    pub(super) fn rotations(self, side: f32) -> [Quat; 2] {
        let turn = |forwards: f32, outwards: f32| {
            Quat::from_rotation_z((side * outwards).to_radians())
                * Quat::from_rotation_x(-forwards.to_radians())
        };
        let upper = turn(self.swing, self.spread);
        [upper, upper * turn(self.bend, self.flare)]
    }

    fn lerp(self, other: Self, fraction: f32) -> Self {
        let mix = |from: f32, to: f32| from + (to - from) * fraction;
        Self {
            swing: mix(self.swing, other.swing),
            spread: mix(self.spread, other.spread),
            bend: mix(self.bend, other.bend),
            flare: mix(self.flare, other.flare),
        }
    }
}
