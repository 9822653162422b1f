//! Time as a count of ticks.

use crate::config::Number;

/// Any length of time that a designer may ask for: up to about 115 days.
pub(crate) const SECONDS: Number = Number::between(0.0, 1e7);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Tick(u64);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Clock {
    now: Tick,
    hz: u32,
}

impl Clock {
    pub(crate) fn new(hz: u32) -> Self {
        Self { now: Tick(0), hz }
    }

    pub(crate) fn advance(&mut self) {
        self.now.0 += 1;
    }

    pub(crate) fn now(self) -> Tick {
        self.now
    }

    pub(crate) fn has_started(self) -> bool {
        self.now.0 > 0
    }

    pub(crate) fn seconds(self) -> f64 {
        self.now.0 as f64 / f64::from(self.hz)
    }

    pub(crate) fn hz(self) -> u32 {
        self.hz
    }

    pub(crate) fn seconds_per_tick(self) -> f32 {
        1.0 / self.hz as f32
    }

    pub(crate) fn seconds_since(self, then: Tick) -> f32 {
        (self.now.0 - then.0) as f32 / self.hz as f32
    }

    /// The first tick that is at least `seconds` from now.
    pub(crate) fn after(self, seconds: f32) -> Tick {
        Tick(self.now.0 + self.ticks_in(seconds))
    }

    /// The tick that is nearest to `seconds` from now, and not before now.
    pub(crate) fn nearest(self, seconds: f32) -> Tick {
        Tick(self.now.0 + (seconds * self.hz as f32).round() as u64)
    }

    /// In every so many ticks, which make at least `seconds`, gives the seconds that they do make.
    pub(crate) fn beat(self, seconds: f32) -> Option<f32> {
        let ticks = self.ticks_in(seconds);
        self.now.0.is_multiple_of(ticks).then(|| ticks as f32 / self.hz as f32)
    }

    /// Exact, so that a script can compare it with a round number.
    pub(crate) fn age_of(self, then: Tick) -> f64 {
        (self.now.0 - then.0) as f64 / f64::from(self.hz)
    }

    pub(crate) fn has_passed(self, seconds: f32, since: Tick) -> bool {
        self.now.0 - since.0 >= self.ticks_in(seconds)
    }

    fn ticks_in(self, seconds: f32) -> u64 {
        // 0.1 is a hair more than a tenth in binary, which must not cost a whole tick.
        let ticks = f64::from(seconds) * f64::from(self.hz);
        (ticks * (1.0 - f64::from(f32::EPSILON))).ceil() as u64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_round_up_to_whole_ticks_but_no_further() {
        let ticks = [0.0, 0.001, 0.1, 0.2, 1.1, 600.0].map(|seconds| Clock::new(60).after(seconds).0);
        assert_eq!(ticks, [0, 1, 6, 12, 66, 36_000]);
    }
}
