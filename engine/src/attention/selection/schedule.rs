//! When an agent scans, and how long it holds a look.
//!
//! Only the random factors are stored. The times come from the agent's current personality and speed, so starting to
//! walk or saving a file takes effect without waiting out an old interval.

use rand::RngExt;
use serde::{Deserialize, Serialize};

use crate::attention::settings::personality::Personality;
use crate::base::{Clock, Rng, Tick, log_normal};

/// The seconds within which an agent makes its first scan.
const FIRST_SCAN_WITHIN: f32 = 0.5;

pub(crate) const HOLD_LOG_DEVIATION: f32 = 0.45;

#[derive(Serialize, Deserialize)]
enum NextScan {
    First(Tick),
    /// The next scan comes one interval after `last`. `jitter`, from -1 to 1, is multiplied by `interval_jitter`.
    After {
        last: Tick,
        jitter: f32,
    },
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Schedule {
    pub(crate) random: Rng,
    next_scan: NextScan,
    /// The tick at which the hold began, and the hold's length as a multiple of the median.
    hold: Option<(Tick, f32)>,
}

impl Schedule {
    pub(crate) fn new(mut random: Rng, clock: Clock) -> Self {
        let first = clock.after(random.random_range(0.0..FIRST_SCAN_WITHIN));
        Self { random, next_scan: NextScan::First(first), hold: None }
    }

    pub(crate) fn next_scan(&self, personality: &Personality, walking: bool, clock: Clock) -> Tick {
        match self.next_scan {
            NextScan::First(tick) => tick,
            NextScan::After { last, jitter } => {
                let interval = personality.scan_interval(walking);

                clock.after_tick(last, interval * (1.0 + jitter * personality.interval_jitter))
            }
        }
    }

    /// Returns the tick at which the hold ends, or `None` if the hold is over. `median` is in seconds.
    pub(crate) fn end_of_hold(&self, median: f32, clock: Clock) -> Option<Tick> {
        self.hold
            .map(|(since, factor)| clock.after_tick(since, median * factor))
            .filter(|&end| end > clock.now())
    }

    pub(crate) fn scan_now(&mut self, clock: Clock) {
        self.next_scan = NextScan::First(clock.now());
    }

    pub(crate) fn note_scan(&mut self, clock: Clock) {
        self.next_scan = NextScan::After { last: clock.now(), jitter: self.random.random_range(-1.0..=1.0) };
    }

    pub(crate) fn begin_hold(&mut self, clock: Clock) {
        self.hold = Some((clock.now(), log_normal(HOLD_LOG_DEVIATION, &mut self.random)));
    }

    pub(crate) fn is_holding(&self, median: f32, clock: Clock) -> bool {
        self.hold.is_some_and(|(since, factor)| !clock.has_passed(median * factor, since))
    }

    /// Returns the seconds since the hold ended, up to the length of one tick.
    pub(crate) fn overdue(&self, median: f32, clock: Clock) -> f32 {
        let over = self.hold.map_or(0.0, |(since, factor)| clock.seconds_since(since) - median * factor);
        over.clamp(0.0, clock.seconds_per_tick())
    }
}
