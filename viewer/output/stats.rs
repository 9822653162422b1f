//! Collects the counts and timings for `--stats`.

use std::time::Duration;

use lookalive_engine::{Simulation, ThingKind};
use serde_json::{Value, json};

use super::rounded;

pub(super) struct Stats {
    pub(super) load: Duration,
    pub(super) ticks: Vec<Duration>,
    /// The sum, over the ticks, of the number of agents in full detail.
    pub(super) near: usize,
}

impl Stats {
    pub(super) fn into_json(mut self, simulation: &Simulation) -> Value {
        self.ticks.sort_unstable();
        let count = |kind| simulation.things().filter(|thing| thing.kind == kind).count();
        let milliseconds = |duration: Duration| rounded(duration.as_secs_f64() * 1e3, 6);
        let percentile = |percent: usize| {
            let rank = (self.ticks.len() * percent).div_ceil(100).saturating_sub(1);
            milliseconds(self.ticks.get(rank).copied().unwrap_or_default())
        };
        let mean = self.ticks.iter().sum::<Duration>().div_f64(self.ticks.len().max(1) as f64);
        json!({
            "agents": count(ThingKind::Agent),
            "near": rounded(self.near as f64 / self.ticks.len().max(1) as f64, 1),
            "targets": count(ThingKind::Target),
            "ticks": self.ticks.len(),
            "scans": simulation.scans(),
            "load_ms": milliseconds(self.load),
            "tick_ms": {"mean": milliseconds(mean), "p50": percentile(50), "p99": percentile(99), "max": percentile(100)},
        })
    }
}
