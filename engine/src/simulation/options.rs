//! How a scene is played.

use std::ops::RangeInclusive;

/// Settings that are fixed for one run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// Replaces the scene's own seed.
    pub seed: Option<u64>,
    /// Ticks a second. A rate outside [`Options::HZ`] is refused. Default: 60.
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

    /// Why the options cannot be used, if they cannot.
    pub(crate) fn problem(&self) -> Option<String> {
        let (min, max) = Self::HZ.into_inner();
        (!Self::HZ.contains(&self.hz))
            .then(|| format!("`Options::hz` must be from {min} to {max}, not {}", self.hz))
    }
}

impl Default for Options {
    fn default() -> Self {
        Self { seed: None, hz: 60, threads: 1, explain: false, report_senses: false }
    }
}
