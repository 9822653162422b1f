//! The eyelids, as a function of time.

use rand::RngExt;

use super::gaze::Shift;
use super::settings::BlinkSettings;
use crate::base::{Rng, log_normal, smooth};
use crate::components::EYE_LIMITS;

/// Seconds.
const CLOSING: f32 = 0.08;
const SHUT: f32 = 0.02;
const OPENING: f32 = 0.2;
const INTERVAL_LOG_DEVIATION: f32 = 0.5;
/// The chance that a shift brings a blink grows from nothing to `with_shifts` between these degrees.
const SMALL_SHIFT: f32 = 18.0;
const LARGE_SHIFT: f32 = 38.0;
/// Blinks by which it may be ahead of its rate. A darting agent would otherwise flutter.
const MAX_AHEAD: f32 = 2.0;
/// How far the lid drops when the eyes look as far down as they can.
const FOLLOWING: f32 = 0.4;

pub(super) struct Blinker {
    pub(super) random: Rng,
    /// Mean intervals until the next blink. Counted so, a change of rate takes effect at once.
    wait: f32,
    counted_to: f64,
    /// When the latest began, in simulated seconds.
    start: f64,
    closure: f32,
}

impl Blinker {
    pub(super) fn new(now: f64, mut random: Rng) -> Self {
        Self {
            wait: random.random_range(0.1..1.0),
            counted_to: now,
            random,
            start: f64::NEG_INFINITY,
            closure: 0.0,
        }
    }

    #[inline]
    pub(super) fn step(&mut self, shift: Option<Shift>, is_speaking: bool, manner: BlinkSettings, now: f64) {
        let rate = if is_speaking { manner.talking } else { manner.rate } / 60.0;
        self.wait -= rate * (now - std::mem::replace(&mut self.counted_to, now)) as f32;
        if shift.is_some() || self.wait <= 0.0 {
            self.consider_blinking(shift, rate, manner, now);
        }
        let age = (now - self.start) as f32;
        self.closure = if age < CLOSING + SHUT + OPENING { closure(age) } else { 0.0 };
    }

    /// `rate` is in blinks a second.
    fn consider_blinking(&mut self, shift: Option<Shift>, rate: f32, manner: BlinkSettings, now: f64) {
        let open_again = self.start + f64::from(CLOSING + SHUT + OPENING);
        let evoked = shift.filter(|shift| {
            let size = (shift.by.length() - SMALL_SHIFT) / (LARGE_SHIFT - SMALL_SHIFT);
            size > 0.0
                && shift.start >= open_again
                && self.wait < MAX_AHEAD
                && self.random.random::<f32>() < size.min(1.0) * manner.with_shifts
        });
        let spontaneous = (self.wait <= 0.0).then(|| open_again.max(now + f64::from(self.wait / rate)));
        if let Some(start) =
            evoked.map(|shift| shift.start).or(spontaneous).filter(|&at| rate > 0.0 && at <= now)
        {
            self.start = start;
            // Dividing by the mean of the draw makes the rate come out as it is written.
            let mean = (INTERVAL_LOG_DEVIATION * INTERVAL_LOG_DEVIATION / 2.0).exp();
            self.wait += log_normal(INTERVAL_LOG_DEVIATION, &mut self.random) / mean;
        }
    }

    /// From 0, open, to 1.
    pub(super) fn lid(&self, eye_pitch: f32, manner: BlinkSettings) -> f32 {
        let lowered = (manner.droop - FOLLOWING * eye_pitch / EYE_LIMITS.down).clamp(0.0, 1.0);
        lowered + (1.0 - lowered) * self.closure
    }
}

/// So many seconds into a blink.
fn closure(age: f32) -> f32 {
    let opened = ((age - CLOSING - SHUT) / OPENING).clamp(0.0, 1.0);
    // A lid lifts quickly, and creeps the last of the way.
    smooth((age / CLOSING).min(1.0)) * smooth(1.0 - opened).powi(2)
}
