//! The built-in character's arms and legs.

use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec2, Vec3};

use super::Easings;
use super::clips::Arm;
use crate::base::Heading;
use crate::components::Speed;

/// Metres covered by two steps.
const STRIDE: f32 = 1.45;
/// The speed, in metres a second, at which the limbs swing fully.
const FULL_SWING_SPEED: f32 = 1.3;
/// Degrees.
const HEAD_BOB: f32 = 1.1;
pub(super) const SWING_EASING_SECONDS: f32 = 0.1;

/// A two-part limb, in degrees. All zero hangs straight down.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Limb {
    /// The upper part, forwards.
    pub swing: f32,
    /// The upper part, away from the body.
    pub spread: f32,
    /// The lower part, forwards from the upper. A knee's is negative.
    pub bend: f32,
    /// The lower part, away from the body, from the upper.
    pub flare: f32,
}

/// Enough to animate a simple figure that has no rig.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Limbs {
    /// Left, then right.
    pub arms: [Limb; 2],
    /// Left, then right.
    pub legs: [Limb; 2],
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Gait {
    /// Radians through the stride. It follows distance, so the feet keep step at any speed.
    phase: f32,
    vigour: f32,
}

impl Gait {
    pub(super) fn step(&mut self, Speed(speed): Speed, easings: &Easings) {
        self.phase += TAU * speed * easings.seconds / STRIDE;
        if self.phase >= TAU {
            self.phase %= TAU;
        }
        let wanted = if speed < FULL_SWING_SPEED { (speed / FULL_SWING_SPEED).sqrt() } else { 1.0 };
        self.vigour += (wanted - self.vigour) * easings.swing;
    }

    pub(super) fn is_swinging(&self) -> bool {
        self.vigour > 0.02
    }

    pub(super) fn towards(self, next: Self, share: f32) -> Self {
        Self { phase: self.phase + (next.phase - self.phase).rem_euclid(TAU) * share, ..next }
    }

    /// What the walk adds to the head, as (yaw, pitch): a sway with each stride and a dip with each step.
    pub(super) fn bob(&self) -> Vec2 {
        let blend_weight = Heading::of(self.phase.to_degrees()).0.x;
        Vec2::new(blend_weight, 1.0 - 2.0 * blend_weight * blend_weight) * HEAD_BOB * self.vigour
    }

    pub(super) fn limbs(&self, arms: [Arm; 2], sitting: f32) -> Limbs {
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
        Arm { waving, swing, carrying, reach }: Arm,
        outwards: f32,
        sitting: f32,
    ) -> Limb {
        let walking = Limb {
            swing: -22.0 * phase.sin() * self.vigour + 12.0 * sitting,
            spread: 6.0,
            bend: 8.0 + 16.0 * self.vigour + 45.0 * sitting,
            flare: 0.0,
        };
        let busy = walking.towards(Limb { swing: 12.0, spread: 2.0, bend: 78.0, flare: 0.0 }, carrying);
        let limb =
            busy.towards(Limb { swing: 15.0, spread: 76.0, bend: 0.0, flare: 85.0 + 28.0 * swing }, waving);
        // Blended as directions: the angles of an arm that points straight ahead are ill-defined.
        let weight = reach.length().min(1.0);
        let (forwards, sideways) = (limb.swing.to_radians(), limb.spread.to_radians());
        let rest =
            Vec3::new(forwards.cos() * sideways.sin(), -forwards.cos() * sideways.cos(), forwards.sin());
        let upper = (rest * (1.0 - weight) + reach.with_x(reach.x * outwards)).normalize_or(rest);
        let straight = limb.towards(Limb::default(), weight);
        Limb {
            swing: upper.z.clamp(-1.0, 1.0).asin().to_degrees(),
            spread: upper.x.atan2(-upper.y).to_degrees(),
            ..straight
        }
    }

    fn leg(&self, phase: f32, sitting: f32) -> Limb {
        // The knee bends while the leg swings forwards.
        let bend = -45.0 * phase.cos().max(0.0) * self.vigour;
        let walking = Limb { swing: (24.0 * phase.sin() + 4.0) * self.vigour, bend, ..Limb::default() };
        walking.towards(Limb { swing: 80.0, spread: 0.0, bend: -80.0, flare: 0.0 }, sitting)
    }
}

impl Limb {
    /// What turns each part from hanging straight down. `side` is 1 on the left and -1 on the right.
    pub(super) fn rotations(self, side: f32) -> [Quat; 2] {
        let turn = |forwards: f32, outwards: f32| {
            Quat::from_rotation_z((side * outwards).to_radians())
                * Quat::from_rotation_x(-forwards.to_radians())
        };
        let upper = turn(self.swing, self.spread);
        [upper, upper * turn(self.bend, self.flare)]
    }

    fn towards(self, other: Self, share: f32) -> Self {
        let mix = |from: f32, to: f32| from + (to - from) * share;
        Self {
            swing: mix(self.swing, other.swing),
            spread: mix(self.spread, other.spread),
            bend: mix(self.bend, other.bend),
            flare: mix(self.flare, other.flare),
        }
    }
}
