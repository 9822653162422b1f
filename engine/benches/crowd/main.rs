//! Times a crowd's tick against a baseline that only perceives. The engine and the baseline run in turn, on the same
//! movements.
//!
//! `cargo bench --bench crowd -- 1000 10000` leaves out the largest crowd, which takes ten minutes.

mod baseline;
mod contest;
mod square;

use std::alloc::System;

use lookalive_engine::glam::Vec3;
use lookalive_engine::{Detail, Stage};
use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};

use contest::{Contest, Round, TICKS_A_ROUND, Ticks, median, quantile};
use square::Square;

type Fallible<T> = Result<T, Box<dyn std::error::Error>>;

#[global_allocator]
static HEAP: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

const CROWDS: [usize; 3] = [1_000, 10_000, 100_000];
const THREADS: usize = 2;
const ROUNDS: usize = 10;
/// The ticks before timing starts. The rounds then end with the first minute, by when the agents' memories are full.
const WARM_UP_TICKS: usize = 3600 - ROUNDS * TICKS_A_ROUND;
const SETTLING_TICKS: usize = 120;
/// The number of agents in full detail round the viewpoint.
const NEAR: usize = 1_000;
const WAITING: &str = r#"on("never", |it| print(it)); wait(1e6);"#;

fn main() -> Fallible<()> {
    let asked: Vec<usize> = std::env::args().filter_map(|argument| argument.parse().ok()).collect();
    let crowds = if asked.is_empty() { &CROWDS[..] } else { &asked };
    for &agents in crowds {
        measure_crowd(agents)?;
    }
    measure_waiting_scripts()
}

fn measure_crowd(agents: usize) -> Fallible<()> {
    let square = Square::for_crowd(agents);
    let heap_before = heap_bytes();
    let mut stage = square.stage(THREADS, None)?;
    let heap_loaded = heap_bytes();
    Ticks::default().play(&mut stage, WARM_UP_TICKS);
    let (rounds, ticks) = Contest::new(&square, &stage)?.play(&mut stage, ROUNDS)?;
    let of = |figure: fn(&Round) -> f64| median(rounds.iter().map(figure));
    let row = |name: &str, time: fn(&Round) -> f64| {
        let ratio = median(rounds.iter().map(|round| time(round) / round.baseline()));
        println!(
            "  {name:<26}{:>8.2} ms {ratio:>6.2} of the baseline, {:.1} times as fast",
            of(time),
            ratio.recip()
        );
    };

    println!("{agents} agents");
    println!(
        "  {:<26}{:>8.2} ms, of which {:.2} to keep up its world",
        "baseline",
        of(Round::baseline),
        of(|round| round.baseline_upkeep)
    );
    row("perception, one thread", |round| round.index + round.scans_alone);
    row("perception, two threads", |round| round.index + round.scans_shared);
    row("whole tick, two threads", |round| round.tick);
    ticks.print_parts();
    let [middle, slow] = [0.5, 0.99].map(|share| quantile(ticks.each.iter().copied(), share));
    println!("  99th percentile: {:.2} times the median", slow / middle);
    println!("  for each agent: {:.2} µs", of(|round| round.tick) * 1e3 / agents as f64);
    println!(
        "  in a tick: {:.0} scans, {:.0} allocations; a scan sees {:.2} targets, and the baseline's {:.2}",
        ticks.scans as f64 / ticks.each.len() as f64,
        ticks.allocations as f64 / ticks.each.len() as f64,
        of(|round| round.seen),
        of(|round| round.baseline_seen),
    );
    let [loaded, played] =
        [heap_loaded, heap_bytes()].map(|bytes| (bytes - heap_before) as f64 / 1024.0 / agents as f64);
    println!("  all the heap, for each agent: {loaded:.1} KB when loaded, {played:.1} KB after a minute");
    if agents > NEAR {
        measure_detail(&square, &mut stage)?;
    }
    Ok(())
}

fn measure_detail(square: &Square, stage: &mut Stage) -> Fallible<()> {
    let mut distances: Vec<f32> =
        stage.simulation().agents().map(|agent| agent.pose.position.length()).collect();
    distances.sort_by(f32::total_cmp);
    // All agents start in full detail, and would keep it a little beyond the radius, so the radius is first set to 0.
    for radius in [0.0, distances[NEAR]] {
        stage.simulation_mut().set_viewpoints(&[Vec3::ZERO], radius)?;
        Ticks::default().play(stage, SETTLING_TICKS);
    }
    let (rounds, ticks) = Contest::new(square, stage)?.play(stage, ROUNDS / 2)?;
    println!(
        "  {:<26}{:>8.2} ms {:>6.2} of the baseline",
        format!(
            "with {} in full detail",
            stage.simulation().agents().filter(|it| it.detail == Detail::Full).count()
        ),
        median(rounds.iter().map(|round| round.tick)),
        median(rounds.iter().map(|round| round.tick / round.baseline())),
    );
    ticks.print_parts();
    Ok(())
}

/// Times a crowd whose scripts all wait, against the same crowd with no scripts.
fn measure_waiting_scripts() -> Fallible<()> {
    let square = Square::for_crowd(1_000);
    let mut stages = [square.stage(1, None)?, square.stage(1, Some(WAITING))?];
    for stage in &mut stages {
        Ticks::default().play(stage, SETTLING_TICKS);
    }
    let mut ratios = Vec::new();
    let mut in_scripts = Vec::new();
    for _ in 0..4 * ROUNDS {
        let [plain, scripted] = stages.each_mut().map(|stage| {
            let mut ticks = Ticks::default();
            ticks.play(stage, TICKS_A_ROUND);
            ticks
        });
        ratios.push(scripted.mean() / plain.mean());
        in_scripts.push(scripted.mean_of("scripts") * 1e3);
    }
    let ratio = median(ratios);
    let in_scripts = median(in_scripts);
    println!("1000 waiting scripts: {ratio:.2} times the tick without them; {in_scripts:.1} µs in scripts");
    Ok(())
}

fn heap_bytes() -> usize {
    let stats = HEAP.stats();
    stats.bytes_allocated - stats.bytes_deallocated
}
