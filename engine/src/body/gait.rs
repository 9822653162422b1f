//! The rhythm of the feet, in walking and in turning on the spot.

use std::f32::consts::{PI, TAU};

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::easing::Easings;
use crate::base::Heading;
use crate::components::Speed;
use crate::rig::FootStep;

/// The distance that two steps cover, in metres.
const STRIDE: f32 = 1.45;
/// The speed, in metres a second, at which the limbs swing fully.
const FULL_SWING_SPEED: f32 = 1.3;
/// The amplitude of the head's bob in walking, in degrees.
const HEAD_BOB: f32 = 1.1;
/// The degrees that the body turns on the spot with each step, and the metres by which that step lifts the foot.
const PIVOT_STEP: f32 = 40.0;
const PIVOT_LIFT: f32 = 0.05;
/// The degrees a second of a turn on the spot at which the feet step fully.
const FULL_PIVOT_SPEED: f32 = 30.0;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Gait {
    /// The phase of the stride, in radians. The phase follows distance, so that the feet keep step at any speed.
    pub(super) phase: f32,
    /// How fully the limbs swing, from 0 to 1.
    pub(super) amplitude: f32,
    /// The length of the stride, as a share of the usual.
    pub(super) stride: f32,
    /// The degrees that the body has turned on the spot since its feet were last side by side.
    pivoted: f32,
    /// How fully the feet step round, from 0 to 1.
    pivot_weight: f32,
}

impl Default for Gait {
    fn default() -> Self {
        Self { phase: 0.0, amplitude: 0.0, stride: 1.0, pivoted: 0.0, pivot_weight: 0.0 }
    }
}

fn amplitude_at(speed: f32) -> f32 {
    if speed < FULL_SWING_SPEED { (speed / FULL_SWING_SPEED).sqrt() } else { 1.0 }
}

impl Gait {
    /// Returns the gait of an agent that had this `phase`, and has walked steadily for `seconds` since.
    pub(super) fn steady(phase: f32, Speed(speed): Speed, seconds: f32) -> Self {
        let mut gait = Self { phase, amplitude: amplitude_at(speed), ..Self::default() };
        gait.cover(speed * seconds);
        gait
    }

    #[inline(always)]
    fn cover(&mut self, metres: f32) {
        self.phase += TAU * metres / (STRIDE * self.stride);
        if self.phase >= TAU {
            self.phase %= TAU;
        }
    }

    /// `turned` is the degrees that the body has turned in this step, and `stride` is the wanted share of the usual
    /// stride.
    #[inline(always)]
    pub(super) fn step(&mut self, Speed(speed): Speed, turned: f32, stride: f32, easings: &Easings) {
        self.stride += (stride - self.stride) * easings.stride;
        self.cover(speed * easings.seconds);
        let wanted = amplitude_at(speed);
        self.amplitude += (wanted - self.amplitude) * easings.swing;

        let pivoting =
            (turned.abs() / (FULL_PIVOT_SPEED * easings.seconds)).min(1.0) * (1.0 - 2.0 * wanted).max(0.0);
        self.pivot_weight += (pivoting - self.pivot_weight) * easings.swing;
        self.pivoted += turned;
        if self.pivot_weight < 1e-3 && pivoting == 0.0 {
            (self.pivot_weight, self.pivoted) = (0.0, 0.0);
        }
    }

    pub(super) fn is_swinging(&self) -> bool {
        self.amplitude > 0.02
    }

    pub(super) fn lerp(self, next: Self, fraction: f32) -> Self {
        Self {
            phase: self.phase + (next.phase - self.phase).rem_euclid(TAU) * fraction,
            pivoted: self.pivoted + (next.pivoted - self.pivoted) * fraction,
            ..next
        }
    }

    /// Returns the (yaw, pitch), in degrees, that the walk adds to the head: a sway with each stride and a dip with
    /// each step.
    pub(super) fn bob(&self) -> Vec2 {
        let sway = Heading::of(self.phase.to_degrees()).0.x;
        Vec2::new(sway, 1.0 - 2.0 * sway * sway) * HEAD_BOB * self.amplitude
    }

    /// Returns what a turn on the spot does to the left and the right foot. One foot stays put on the ground while
    /// the other is lifted and swung ahead.
    pub(super) fn pivot_steps(&self) -> [FootStep; 2] {
        [0.0, PI].map(|side| {
            let (sine, cosine) = (PI * self.pivoted / PIVOT_STEP + side).sin_cos();
            FootStep {
                yaw: sine.asin() / PI * PIVOT_STEP * self.pivot_weight,
                lift: PIVOT_LIFT * cosine.max(0.0) * self.pivot_weight,
            }
        })
    }
}
