//! How a scene is played.

use std::ops::RangeInclusive;

/// Settings that are fixed for one run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// Replaces the scene's own seed.
    pub seed: Option<u64>,
    /// Ticks a second, kept within [`Options::HZ`]. Default: 60.
    pub hz: u32,
    /// Threads that share the agents. Results do not depend on it. Default: 1, the caller's.
    pub threads: usize,
    /// Whether look events carry their candidates, and each choice of action has a resolve event.
    pub explain: bool,
    /// Whether each run of a sensor is an event. A crowd makes thousands of them in a tick.
    pub report_senses: bool,
}

impl Options {
    /// The tick rates that are supported.
    pub const HZ: RangeInclusive<u32> = 10..=1000;
}

impl Default for Options {
    fn default() -> Self {
        Self { seed: None, hz: 60, threads: 1, explain: false, report_senses: false }
    }
}
