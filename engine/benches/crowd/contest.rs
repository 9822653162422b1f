//! Times the engine and the baseline in turn. All times are in milliseconds.

use std::time::Instant;

use lookalive_engine::{AgentId, Simulation, Stage};
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::baseline::{Baseline, Placement};
use crate::square::Square;
use crate::{Fallible, HEAP, THREADS};

/// The ticks in one round of timing. A walker scans twice a second, so each walker scans once in a round.
pub const TICKS_A_ROUND: usize = 30;

/// Timings and counts for the engine's own ticks.
#[derive(Default)]
pub struct Ticks {
    pub each: Vec<f64>,
    pub scans: u64,
    pub allocations: usize,
    parts: Vec<(&'static str, f64)>,
}

impl Ticks {
    pub fn play(&mut self, stage: &mut Stage, count: usize) {
        let allocations = || HEAP.stats().allocations + HEAP.stats().reallocations;
        for _ in 0..count {
            let scans = stage.simulation().scans();
            let allocated = allocations();
            let start = Instant::now();
            let mut since = start;
            stage.step_marking(|name| {
                let taken = milliseconds_since(std::mem::replace(&mut since, Instant::now()));
                match self.parts.iter_mut().find(|part| part.0 == name) {
                    Some(part) => part.1 += taken,
                    None => self.parts.push((name, taken)),
                }
            });
            stage.simulation_mut().drain_events().for_each(drop);
            self.each.push(milliseconds_since(start));
            self.allocations += allocations() - allocated;
            self.scans += stage.simulation().scans() - scans;
        }
    }

    pub fn mean(&self) -> f64 {
        self.each.iter().sum::<f64>() / self.each.len() as f64
    }

    pub fn mean_of(&self, name: &str) -> f64 {
        self.total_of(name) / self.each.len() as f64
    }

    fn total_of(&self, name: &str) -> f64 {
        self.parts.iter().find(|part| part.0 == name).map_or(0.0, |part| part.1)
    }

    pub fn print_parts(&self) {
        let means = self.parts.iter().map(|&(name, _)| (name, self.mean_of(name)));
        let listed: Vec<_> =
            means.filter(|part| part.1 >= 0.005).map(|(name, mean)| format!("{name} {mean:.2}")).collect();
        println!("    {}", listed.join(", "));
    }
}

/// The results of one round. Times are means for one tick, and counts of targets are means for one scan.
#[derive(Default)]
pub struct Round {
    pub tick: f64,
    pub index: f64,
    /// The time that the engine takes to do the baseline's scans on one thread.
    pub scans_alone: f64,
    /// The time that the engine takes to do the baseline's scans on two threads.
    pub scans_shared: f64,
    pub seen: f64,
    pub baseline_upkeep: f64,
    baseline_scans: f64,
    pub baseline_seen: f64,
}

impl Round {
    pub fn baseline(&self) -> f64 {
        self.baseline_upkeep + self.baseline_scans
    }
}

pub struct Contest {
    baseline: Baseline,
    agents: Vec<AgentId>,
    threads: ThreadPool,
}

impl Contest {
    pub fn new(square: &Square, stage: &Stage) -> Fallible<Self> {
        let agents: Vec<_> = stage.simulation().agents().map(|agent| agent.id).collect();
        let placements = placements(stage.simulation(), &agents)?;
        let mut baseline = Baseline::new(square, &placements);
        // Rapier builds its broad-phase tree in the first steps, which must not be timed.
        for _ in 0..TICKS_A_ROUND {
            baseline.follow(&placements);
        }
        Ok(Self { baseline, agents, threads: ThreadPoolBuilder::new().num_threads(THREADS).build()? })
    }

    pub fn play(mut self, stage: &mut Stage, rounds: usize) -> Fallible<(Vec<Round>, Ticks)> {
        let mut ticks = Ticks::default();
        let rounds = (0..rounds).map(|_| self.round(stage, &mut ticks)).collect::<Fallible<_>>()?;
        Ok((rounds, ticks))
    }

    fn round(&mut self, stage: &mut Stage, ticks: &mut Ticks) -> Fallible<Round> {
        let mut round = Round::default();
        let mut frames = Vec::new();
        let index_before = ticks.total_of("index");
        let a_tick = 1.0 / TICKS_A_ROUND as f64;
        let a_scan = 1.0 / self.agents.len() as f64;
        for turn in 0..TICKS_A_ROUND {
            ticks.play(stage, 1);
            let simulation = stage.simulation();
            let scan = |&agent: &AgentId| simulation.visible_to(agent).map_or(0, |seen| seen.len());
            let due = &self.agents[turn..];
            // Only the first scans after a tick meet cold caches, so one thread and two threads take alternate ticks,
            // and each time counts double.
            let start = Instant::now();
            let (seen, time): (usize, _) = match turn % 2 {
                0 => (due.iter().step_by(TICKS_A_ROUND).map(scan).sum(), &mut round.scans_alone),
                _ => (
                    self.threads.install(|| due.par_iter().step_by(TICKS_A_ROUND).map(scan).sum()),
                    &mut round.scans_shared,
                ),
            };
            *time += 2.0 * a_tick * milliseconds_since(start);
            round.seen += a_scan * seen as f64;
            frames.push(placements(simulation, &self.agents)?);
        }
        round.tick = a_tick * ticks.each.iter().rev().take(TICKS_A_ROUND).sum::<f64>();
        round.index = a_tick * (ticks.total_of("index") - index_before);

        for (turn, frame) in frames.iter().enumerate() {
            let start = Instant::now();
            self.baseline.follow(frame);
            round.baseline_upkeep += a_tick * milliseconds_since(start);
            let due = (turn..frame.len()).step_by(TICKS_A_ROUND);
            let start = Instant::now();
            let seen: usize = due.map(|agent| self.baseline.scan(agent, frame[agent])).sum();
            round.baseline_scans += a_tick * milliseconds_since(start);
            round.baseline_seen += a_scan * seen as f64;
        }
        Ok(round)
    }
}

fn placements(simulation: &Simulation, agents: &[AgentId]) -> Fallible<Vec<Placement>> {
    agents.iter().map(|&agent| Ok(simulation.thing(agent).map(|it| (it.position, it.yaw))?)).collect()
}

fn milliseconds_since(start: Instant) -> f64 {
    start.elapsed().as_secs_f64() * 1e3
}

pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    quantile(values, 0.5)
}

pub fn quantile(values: impl IntoIterator<Item = f64>, share: f64) -> f64 {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values[(share * values.len() as f64) as usize]
}
