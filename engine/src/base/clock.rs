//! Time as a count of ticks.

use serde::{Deserialize, Serialize};

use crate::config::Number;

/// The range, in seconds, of any duration that a designer may ask for. The limit is about 115 days.
pub(crate) const SECONDS: Number = Number::between(0.0, 1e7);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Tick(u64);

impl Tick {
    pub(crate) const FIRST: Self = Self(0);
    pub(crate) const NEVER: Self = Self(u64::MAX);

    pub(crate) fn plus(self, ticks: u32) -> Self {
        Self(self.0 + u64::from(ticks))
    }

    /// Returns the ticks from `earlier` to this tick, which are negative if `earlier` is the later of the two.
    pub(crate) fn ticks_after(self, earlier: Self) -> f32 {
        self.0.wrapping_sub(earlier.0) as i64 as f32
    }

    /// Returns the low 32 bits of the tick. [`Clock::lengthen`] can restore the tick for seven weeks at the highest
    /// tick rate.
    pub(crate) fn short(self) -> u32 {
        self.0 as u32
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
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

    /// Returns the latest tick, up to now, for which [`Tick::short`] returns `short`.
    pub(crate) fn lengthen(self, short: u32) -> Tick {
        Tick(self.now.0 - u64::from(self.now.short().wrapping_sub(short)))
    }

    pub(crate) fn has_started(self) -> bool {
        self.now.0 > 0
    }

    pub(crate) fn seconds(self) -> f64 {
        self.now.0 as i64 as f64 / f64::from(self.hz)
    }

    pub(crate) fn hz(self) -> u32 {
        self.hz
    }

    pub(crate) fn seconds_per_tick(self) -> f32 {
        1.0 / self.hz as f32
    }

    pub(crate) fn seconds_since(self, then: Tick) -> f32 {
        (self.now.0 - then.0) as i64 as f32 / self.hz as f32
    }

    #[cfg(feature = "script")]
    pub(crate) fn seconds_until(self, then: Tick) -> f32 {
        then.0.saturating_sub(self.now.0) as f32 / self.hz as f32
    }

    /// Returns the first tick that is at least `seconds` from now.
    pub(crate) fn after(self, seconds: f32) -> Tick {
        self.after_tick(self.now, seconds)
    }

    pub(crate) fn after_tick(self, start: Tick, seconds: f32) -> Tick {
        Tick(start.0 + self.ticks_in(seconds))
    }

    /// Returns the tick that is nearest to `seconds` from now, and not before now.
    pub(crate) fn nearest(self, seconds: f32) -> Tick {
        Tick(self.now.0 + (seconds * self.hz as f32).round() as u64)
    }

    /// Returns the period of the fewest ticks that last at least `seconds`.
    pub(crate) fn period(self, seconds: f32) -> TickPeriod {
        let ticks = self.ticks_in(seconds).max(1);
        TickPeriod {
            ticks: ticks as u32,
            turn: (self.now.0 % ticks) as u32,
            seconds: ticks as f32 / self.hz as f32,
        }
    }

    /// Returns the seconds since `then`. The result is exact, so that a script can compare it with a round number.
    pub(crate) fn age_of(self, then: Tick) -> f64 {
        (self.now.0 - then.0) as f64 / f64::from(self.hz)
    }

    pub(crate) fn has_passed(self, seconds: f32, since: Tick) -> bool {
        (self.now.0 - since.0) as i64 as f64 >= self.exact_ticks_in(seconds)
    }

    fn ticks_in(self, seconds: f32) -> u64 {
        // This rounds up by hand, because `ceil` is a library call on most builds.
        let exact = self.exact_ticks_in(seconds);
        let whole = exact as i64;
        (whole + i64::from((whole as f64) < exact)).max(0) as u64
    }

    fn exact_ticks_in(self, seconds: f32) -> f64 {
        // In binary, 0.1 is slightly more than a tenth. That error must not round up to an extra tick.
        f64::from(seconds) * f64::from(self.hz) * (1.0 - f64::from(f32::EPSILON))
    }
}

/// An agent's position in every [`TickPeriod`], as a fraction of the period. The offsets of agents differ, so that
/// periodic work is spread evenly over the ticks.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct TickOffset(pub(crate) u16);

/// A repeating run of ticks. Each tick of the run is one turn, and each agent is due in one turn.
#[derive(Clone, Copy)]
pub(crate) struct TickPeriod {
    ticks: u32,
    turn: u32,
    /// The length of the period, in seconds.
    pub(crate) seconds: f32,
}

impl TickPeriod {
    pub(crate) fn is_due(self, offset: TickOffset) -> bool {
        self.turn_of(offset) == self.turn()
    }

    /// Returns the ticks from this tick to the next tick in which the offset is due, which are at least 1.
    pub(crate) fn ticks_until_due(self, offset: TickOffset) -> u32 {
        ((self.turn_of(offset) + self.turns() - self.turn() - 1) % self.turns() + 1) as u32
    }

    pub(crate) fn turn(self) -> usize {
        self.turn as usize
    }

    fn turn_of(self, offset: TickOffset) -> usize {
        ((u32::from(offset.0) * self.ticks) >> u16::BITS) as usize
    }

    pub(crate) fn turns(self) -> usize {
        self.ticks as usize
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
