//! Blinks, and the position of the eyelids as a function of time.

use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::gaze::GazeShift;
use super::settings::BlinkSettings;
use crate::base::{Rng, log_normal, smooth};
use crate::components::EYE_LIMITS;

/// The time, in seconds, that the lids take to close.
const CLOSING: f32 = 0.08;
/// The time, in seconds, that the lids stay shut.
const SHUT: f32 = 0.02;
/// The time, in seconds, that the lids take to open.
const OPENING: f32 = 0.2;
pub(crate) const BLINK_SECONDS: f32 = CLOSING + SHUT + OPENING;
/// The standard deviation of the logarithm of the time between blinks. People's blinks cluster this much.
const INTERVAL_LOG_DEVIATION: f32 = 0.85;
/// The size of a gaze shift, in degrees, up to which the shift never evokes a blink.
const SMALL_SHIFT: f32 = 18.0;
/// The size of a gaze shift, in degrees, at which the chance of a blink has grown to `with_shifts`.
const LARGE_SHIFT: f32 = 38.0;
/// The number of blinks by which an agent may be ahead of its blink rate. A darting agent would otherwise flutter.
const MAX_AHEAD: f64 = 2.0;
/// How far the lid drops, as a fraction of shut, when the eyes look as far down as they can.
const DOWNWARD_DROP: f32 = 0.4;

#[derive(Serialize, Deserialize)]
pub(super) struct Blinker {
    pub(super) random: Rng,
    /// The time until the next blink, in mean intervals. In that unit, a change of rate takes effect at once.
    wait: f64,
    last_step_time: f64,
    /// The time at which the latest blink began, in simulated seconds.
    start: f64,
    closure: f32,
}

impl Blinker {
    pub(super) fn new(now: f64, mut random: Rng) -> Self {
        Self {
            wait: f64::from(random.random_range(0.1..1.0_f32)),
            last_step_time: now,
            random,
            start: f64::NEG_INFINITY,
            closure: 0.0,
        }
    }

    #[inline]
    pub(super) fn step(
        &mut self,
        shift: Option<GazeShift>,
        is_speaking: bool,
        settings: BlinkSettings,
        now: f64,
    ) {
        let rate = if is_speaking { settings.talking } else { settings.rate } / 60.0;
        self.wait -= f64::from(rate) * (now - std::mem::replace(&mut self.last_step_time, now));
        if shift.is_some() || self.wait <= 0.0 {
            self.consider_blinking(shift, rate, settings, now);
        }
        let age = (now - self.start) as f32;
        self.closure = if age < BLINK_SECONDS { closure(age) } else { 0.0 };
    }

    /// Starts a blink at `now`, in simulated seconds, unless the lids are still closing.
    pub(super) fn blink(&mut self, now: f64) {
        if now >= self.start + f64::from(CLOSING + SHUT) {
            self.start = now;
        }
    }

    /// Starts a blink if a gaze shift evokes a blink or a spontaneous blink is due. `rate` is in blinks a second.
    fn consider_blinking(&mut self, shift: Option<GazeShift>, rate: f32, settings: BlinkSettings, now: f64) {
        let open_again = self.start + f64::from(BLINK_SECONDS);
        let spontaneous = (self.wait <= 0.0).then(|| open_again.max(now + self.wait / f64::from(rate)));
        let evoked = shift.filter(|shift| {
            let size = (shift.delta.length() - SMALL_SHIFT) / (LARGE_SHIFT - SMALL_SHIFT);
            size > 0.0
                && shift.start >= open_again
                && spontaneous.is_none_or(|due| shift.start < due)
                && self.wait < MAX_AHEAD
                && self.random.random::<f32>() < size.min(1.0) * settings.with_shifts
        });
        if let Some(start) =
            evoked.map(|shift| shift.start).or(spontaneous).filter(|&at| rate > 0.0 && at <= now)
        {
            self.start = start;
            // Dividing by the mean of the distribution makes the blink rate match the setting.
            let mean = (INTERVAL_LOG_DEVIATION * INTERVAL_LOG_DEVIATION / 2.0).exp();
            self.wait += f64::from(log_normal(INTERVAL_LOG_DEVIATION, &mut self.random) / mean);
        }
    }

    /// Returns the lids' position, from 0 for open to 1 for shut. `eye_pitch` is in degrees.
    pub(super) fn lid(&self, eye_pitch: f32, settings: BlinkSettings) -> f32 {
        let lowered = (settings.droop - DOWNWARD_DROP * eye_pitch / EYE_LIMITS.down).clamp(0.0, 1.0);
        lowered + (1.0 - lowered) * self.closure
    }
}

/// Returns how far the lids are closed, from 0 to 1, at `age` seconds into a blink.
fn closure(age: f32) -> f32 {
    let opened = ((age - CLOSING - SHUT) / OPENING).clamp(0.0, 1.0);
    // The opening is squared, because a lid lifts quickly at first and slowly at the end.
    smooth((age / CLOSING).min(1.0)) * smooth(1.0 - opened).powi(2)
}
