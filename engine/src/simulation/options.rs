//! The options with which a scene is played.

use std::ops::RangeInclusive;

/// Settings that are fixed for one run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// A seed that replaces the scene's own seed.
    pub seed: Option<u64>,
    /// The tick rate, in ticks a second. A rate outside [`Options::HZ`] is refused. The default is 60.
    pub hz: u32,
    /// The number of threads that share the work on agents. Results do not depend on this number. The default is 1,
    /// which is the calling thread.
    pub threads: usize,
    /// Whether look events carry their candidates, and each choice of action has a resolve event.
    pub explain: bool,
    /// Whether each run of a sensor is reported as an event. A crowd makes thousands of such events in a tick.
    pub report_senses: bool,
    /// Whether each look is reported as an event. The default is `true`.
    pub report_looks: bool,
    /// Whether the start and the end of each task is reported as an event. The default is `true`.
    pub report_tasks: bool,
    /// Whether the game's physics answers sight queries in batches, through
    /// [`Simulation::take_rays`](crate::Simulation::take_rays), in place of the scene's ground and shapes.
    pub batches_rays: bool,
    /// Whether systems skip the agents and things that have nothing to do. Tests switch this off, to show that skipping
    /// changes nothing.
    #[doc(hidden)]
    pub shortcuts: bool,
}

impl Options {
    /// The tick rates that are supported, in ticks a second.
    pub const HZ: RangeInclusive<u32> = 10..=1000;

    /// Returns the reason why the options cannot be used, if there is one.
    pub(crate) fn problem(&self) -> Option<String> {
        let (min, max) = Self::HZ.into_inner();
        (!Self::HZ.contains(&self.hz))
            .then(|| format!("`Options::hz` must be from {min} to {max}, not {}", self.hz))
    }
}

impl Default for Options {
    fn default() -> Self {
        Self {
            seed: None,
            hz: 60,
            threads: 1,
            explain: false,
            report_senses: false,
            report_looks: true,
            report_tasks: true,
            batches_rays: false,
            shortcuts: true,
        }
    }
}
