//! One jump of the eyes, as a function of time.

use glam::Vec3;

use crate::base::{Rng, log_normal};

/// The main sequence: peak speed climbs towards this many degrees a second, and is half of it at this
/// amplitude. Fitted, with the profile below, to the recordings that the manual names.
const TOP_SPEED: f32 = 665.0;
const HALF_SPEED_AMPLITUDE: f32 = 5.2;
/// The log standard deviation of peak speed among saccades of one size.
const SPREAD: f32 = 0.15;
/// Degrees a second that human eyes seldom exceed.
const FASTEST: f32 = 760.0;
/// Speed is a sharp burst on a broad hump. The burst covers this share of the way, in this share of the time.
const BURST_WAY: f32 = 0.4;
const BURST_TIME: f32 = 0.6;
/// Peak speed over mean speed, for that profile.
const PEAK_RATIO: f32 = 2.02;

#[derive(Clone, Copy, Debug)]
pub(super) struct Saccade {
    /// From the eyes to the point that they left, in world space.
    pub(super) from: Vec3,
    /// In simulated seconds, which need not fall on a tick.
    start: f64,
    seconds: f32,
}

impl Saccade {
    pub(super) fn new(from: Vec3, degrees: f32, start: f64, speed: f32, random: &mut Rng) -> Self {
        let vigour = speed * log_normal(SPREAD, random);
        let at_peak_speed = (degrees + HALF_SPEED_AMPLITUDE) / (TOP_SPEED * vigour);
        Self { from, start, seconds: PEAK_RATIO * at_peak_speed.max(degrees / FASTEST) }
    }

    pub(super) fn end(&self) -> f64 {
        self.start + f64::from(self.seconds)
    }

    /// The share of the way that is covered by `now`.
    pub(super) fn progress(&self, now: f64) -> f32 {
        let time = ((now - self.start) as f32 / self.seconds).clamp(0.0, 1.0);
        let early = (time / BURST_TIME).min(1.0);
        let burst = early.powi(3) * (10.0 - 15.0 * early + 6.0 * early * early);
        BURST_WAY * burst + (1.0 - BURST_WAY) * time * time * (3.0 - 2.0 * time)
    }
}
