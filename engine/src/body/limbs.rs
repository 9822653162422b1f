//! The built-in character's arms and legs.

use std::f32::consts::{PI, TAU};

use super::clips::Wave;
use super::easing;
use crate::world::Pace;

/// Metres covered by two steps.
const STRIDE: f32 = 1.45;
/// The speed, in metres a second, at which the limbs swing fully.
const FULL_SWING_SPEED: f32 = 1.3;
const SWING_EASING_SECONDS: f32 = 0.1;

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

#[derive(Debug, Default)]
pub(super) struct Gait {
    /// Radians through the stride. It follows distance, so the feet keep step at any speed.
    phase: f32,
    vigour: f32,
}

impl Gait {
    pub(super) fn step(&mut self, Pace(speed): Pace, seconds: f32) {
        self.phase = (self.phase + TAU * speed * seconds / STRIDE) % TAU;
        let wanted = (speed / FULL_SWING_SPEED).sqrt().min(1.0);
        self.vigour += (wanted - self.vigour) * easing(seconds, SWING_EASING_SECONDS);
    }

    pub(super) fn limbs(&self, waves: [Wave; 2]) -> Limbs {
        let phases = [self.phase, self.phase + PI];
        Limbs {
            arms: [0, 1].map(|side| self.arm(phases[side], waves[side])),
            legs: phases.map(|phase| self.leg(phase)),
        }
    }

    fn arm(&self, phase: f32, Wave { raised, swing }: Wave) -> Limb {
        let walking = self.vigour * (1.0 - raised);
        Limb {
            swing: -22.0 * phase.sin() * walking + 15.0 * raised,
            spread: 6.0 + 70.0 * raised,
            bend: 8.0 * (1.0 - raised) + 16.0 * walking,
            flare: (85.0 + 28.0 * swing) * raised,
        }
    }

    fn leg(&self, phase: f32) -> Limb {
        // The knee bends while the leg swings forwards.
        let bend = -45.0 * phase.cos().max(0.0) * self.vigour;
        Limb { swing: (24.0 * phase.sin() + 4.0) * self.vigour, bend, ..Limb::default() }
    }
}
