//! One saccade, which is a jump of the eyes, as a function of time.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::base::{Rng, log_normal, minimum_jerk};

/// The asymptote of peak speed in the main sequence, in degrees a second. The main sequence and the speed profile
/// are fitted to the recordings that the manual names.
const TOP_SPEED: f32 = 665.0;
/// The amplitude, in degrees, at which peak speed is half of [`TOP_SPEED`].
const HALF_SPEED_AMPLITUDE: f32 = 5.2;
/// The log standard deviation of peak speed among saccades of one size.
const SPEED_LOG_DEVIATION: f32 = 0.15;
/// The speed, in degrees a second, that human eyes seldom exceed.
const MAX_SPEED: f32 = 760.0;
/// The fraction of the distance that the burst covers. The speed profile is a sharp burst on a broad hump.
const BURST_DISTANCE: f32 = 0.4;
/// The fraction of the saccade's duration that the burst lasts.
const BURST_TIME: f32 = 0.6;
/// The ratio of peak speed to mean speed, for the speed profile.
const PEAK_RATIO: f32 = 2.02;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Saccade {
    /// The vector from the eyes to the point that the saccade left, in world space.
    pub(super) from: Vec3,
    /// The start time, in simulated seconds, which need not fall on a tick.
    start: f64,
    seconds: f32,
}

impl Saccade {
    pub(super) fn new(from: Vec3, degrees: f32, start: f64, speed: f32, random: &mut Rng) -> Self {
        let vigour = speed * log_normal(SPEED_LOG_DEVIATION, random);
        let at_peak_speed = (degrees + HALF_SPEED_AMPLITUDE) / (TOP_SPEED * vigour);
        Self { from, start, seconds: PEAK_RATIO * at_peak_speed.max(degrees / MAX_SPEED) }
    }

    pub(super) fn end(&self) -> f64 {
        self.start + f64::from(self.seconds)
    }

    /// Returns the fraction of the distance that is covered by the time `now`.
    pub(super) fn progress(&self, now: f64) -> f32 {
        let time = ((now - self.start) as f32 / self.seconds).clamp(0.0, 1.0);
        let burst = minimum_jerk((time / BURST_TIME).min(1.0));
        BURST_DISTANCE * burst + (1.0 - BURST_DISTANCE) * time * time * (3.0 - 2.0 * time)
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;

    /// The model was fitted to saccades of 2 to 20 degrees. These are the quartiles, in the same recordings, of peak
    /// speed and of duration for a smaller and a larger size.
    #[test]
    fn sizes_outside_the_fit_have_human_speeds_and_durations() {
        for (degrees, speeds, milliseconds) in
            [(1.5, 101.1..158.6, 16.0..36.0), (23.2, 529.6..674.2, 68.0..88.0)]
        {
            let mut random = Rng::seed_from_u64(1);
            let mut all: Vec<_> =
                (0..501).map(|_| Saccade::new(Vec3::Z, degrees, 0.0, 1.0, &mut random)).collect();
            all.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
            let at = |step: u32| degrees * all[250].progress(f64::from(step) / 10_000.0);
            let fast: Vec<f32> =
                (0..2000).map(|step| (at(step + 1) - at(step)) * 1e4).filter(|&it| it > 20.0).collect();
            assert!(speeds.contains(&fast.iter().copied().fold(0.0, f32::max)), "{degrees}");
            assert!(milliseconds.contains(&(fast.len() as f32 / 10.0)), "{degrees}: {}", fast.len());
        }
    }
}
