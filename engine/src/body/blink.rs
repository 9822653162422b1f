//! The eyelids.

use rand::RngExt;

use crate::world::{Clock, EYE_LIMITS, Stream, Tick};

/// Seconds from one blink to the next: 17 a minute on average.
const INTERVAL: std::ops::Range<f32> = 1.0..6.0;
const CLOSING_SECONDS: f32 = 0.08;
const OPENING_SECONDS: f32 = 0.2;
/// How far the lid drops when the eyes look as far down as they can.
const DROOP: f32 = 0.35;

pub(super) struct Blinker {
    pub(super) random: Stream,
    next: Tick,
    closure: f32,
}

impl Blinker {
    pub(super) fn new(mut random: Stream, clock: Clock) -> Self {
        Self { next: clock.after(random.random_range(INTERVAL)), random, closure: 0.0 }
    }

    pub(super) fn step(&mut self, clock: Clock) {
        if clock.now() < self.next {
            return;
        }
        let age = clock.seconds_since(self.next);
        let opened = (age - CLOSING_SECONDS) / OPENING_SECONDS;
        self.closure = if opened < 0.0 { age / CLOSING_SECONDS } else { (1.0 - opened).max(0.0).powi(2) };
        if opened >= 1.0 {
            self.next = clock.after(self.random.random_range(INTERVAL) - age);
        }
    }

    /// From 0, open, to 1.
    pub(super) fn lid(&self, eye_pitch: f32) -> f32 {
        let droop = DROOP * (-eye_pitch / EYE_LIMITS.down).clamp(0.0, 1.0);
        droop + (1.0 - droop) * self.closure
    }
}
