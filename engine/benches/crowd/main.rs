//! Times a game's frame with a crowd, against baselines that only perceive.
//!
//! `cargo bench --bench crowd -- 50 10000` runs only the rows that are named.

mod baseline;
mod game;
mod rounds;
mod square;
mod statistics;

use std::alloc::System;
use std::time::Instant;

use game::{FRAMES_A_SECOND, Frames, Game};
use rounds::{FRAMES_A_ROUND, Round, play_rounds};
use square::{Square, Terrain};
use statistics::{median, milliseconds_since, quantile};
use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};

type Fallible<T> = Result<T, Box<dyn std::error::Error>>;

#[global_allocator]
static HEAP: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

const THREADS: usize = 2;
const ROUNDS: usize = 10;
/// The frames before timing starts. The rounds then end with the first minute, by when the agents' memories are full.
const WARM_UP_FRAMES: usize = 60 * FRAMES_A_SECOND - ROUNDS * FRAMES_A_ROUND;
/// The metres round the viewpoint that hold about 1,500 agents.
const NEAR: f32 = 65.0;
/// Each row's name, its number of agents, its ground, and the radius of full detail.
const ROWS: [(&str, usize, Terrain, Option<f32>); 5] = [
    ("50", 50, Terrain::Flat, None),
    ("1000", 1_000, Terrain::Flat, None),
    ("10000", 10_000, Terrain::Flat, None),
    ("100000", 100_000, Terrain::Flat, Some(NEAR)),
    ("hills", 100_000, Terrain::Hills, Some(NEAR)),
];

fn main() -> Fallible<()> {
    let asked: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let is_asked = |name: &str| asked.is_empty() || asked.iter().any(|it| it == name);
    for (name, agents, terrain, radius) in ROWS {
        if is_asked(name) {
            println!("{name}");
            measure_crowd(&Square::for_crowd(agents, terrain), radius)?;
        }
    }
    if is_asked("calls") {
        measure_calls()?;
    }
    if is_asked("saves") {
        measure_saves()?;
    }
    if is_asked("scripts") {
        measure_waiting_scripts()?;
    }
    Ok(())
}

fn measure_crowd(square: &Square, radius: Option<f32>) -> Fallible<()> {
    let scenery_bytes = heap_of_scenery(square)?;
    let heap_before = heap_bytes();
    let start = Instant::now();
    let mut game = Game::new(square, radius, "")?;
    let loading = start.elapsed().as_secs_f64();
    let mut first = Frames::default();
    game.play(WARM_UP_FRAMES, &mut first)?;
    let (rounds, frames) = play_rounds(&mut game, ROUNDS)?;
    let of = |figure: &dyn Fn(&Round) -> f64| median(rounds.iter().map(figure));
    let count = frames.each.len();

    println!("  frame: {:.3} ms, with {} agents in full detail", of(&|it| it.frame), frames.near / count);
    for (index, name) in ["plain", "careful"].into_iter().enumerate() {
        println!(
            "  {name} baseline: {:.3} ms, of which the frame is {:.3}; a scan sees {:.1} targets",
            of(&|it| it.baselines[index]),
            of(&|it| it.frame / it.baselines[index]),
            of(&|it| it.seen[index]),
        );
    }
    let [middle, slow] = [0.5, 0.99].map(|share| quantile(frames.each.iter().copied(), share));
    println!("  99th percentile: {:.2} times the median", slow / middle);
    let parts: Vec<_> = frames.parts().map(|(name, mean)| format!("{name} {mean:.3}")).collect();
    println!("  {}", parts.join(", "));
    let first_seconds =
        first.each.iter().take(5 * FRAMES_A_SECOND).sum::<f64>() / (5 * FRAMES_A_SECOND) as f64;
    println!(
        "  loading: {loading:.1} s; first frame: {:.1} ms; first 5 s: {first_seconds:.2} ms a frame",
        first.each[0]
    );
    let allocations = frames.allocations / count;
    drop((rounds, frames, first));
    let bytes = (heap_bytes() - heap_before - scenery_bytes) / square.agents;
    let walking =
        game.stage.simulation().agents().filter(|it| it.pose.limbs.legs[0].swing.abs() > 0.1).count();
    println!(
        "  {allocations} allocations in a frame; {bytes} bytes for each agent; {walking} agents are walking"
    );
    Ok(())
}

/// Returns the bytes that the scene takes without its agents.
fn heap_of_scenery(square: &Square) -> Fallible<usize> {
    let before = heap_bytes();
    let mut stage = square.stage(0, "")?;
    stage.step();
    Ok(heap_bytes() - before)
}

/// Times single calls among 1,000 agents and among 100,000. A frame is played between calls, as in a game.
fn measure_calls() -> Fallible<()> {
    let mut games = Vec::new();
    for (agents, radius) in [(1_000, NEAR / 10.0), (100_000, NEAR)] {
        let mut game = Game::new(&Square::for_crowd(agents, Terrain::Flat), Some(radius), "")?;
        game.play(5 * FRAMES_A_SECOND, &mut Frames::default())?;
        games.push((game, Vec::new()));
    }
    for _ in 0..ROUNDS * FRAMES_A_ROUND {
        for (game, times) in &mut games {
            game.play(1, &mut Frames::default())?;
            // The first call after a frame mostly times how much code that frame has pushed out of the caches.
            time_calls(game)?;
            times.push(time_calls(game)?);
        }
    }
    for (index, call) in ["changing a personality", "removing", "adding"].into_iter().enumerate() {
        let [small, large] = [0, 1].map(|it| 1e3 * median(games[it].1.iter().map(|times| times[index])));
        println!("{call}: {small:.1} µs among 1,000, and {:.2} times that among 100,000", large / small);
    }
    Ok(())
}

fn time_calls(game: &mut Game) -> Fallible<[f64; 3]> {
    let (slot, newcomer) = game.draw_replacement()?;
    let start = Instant::now();
    game.stage.simulation_mut().set_personality(game.agents[slot], "alert")?;
    let changed = milliseconds_since(start);
    game.stage.simulation_mut().remove(game.agents[slot]);
    let removed = milliseconds_since(start);
    game.agents[slot] = game.stage.add_agent(newcomer)?;
    Ok([changed, removed - changed, milliseconds_since(start) - removed])
}

/// Times saving and loading 10,000 agents in full detail, against their ticks.
fn measure_saves() -> Fallible<()> {
    for (name, more) in [("", ""), (" with waiting scripts", r#"script: "waiting""#)] {
        let mut game = Game::new(&Square::for_crowd(10_000, Terrain::Flat), None, more)?;
        game.play(WARM_UP_FRAMES, &mut Frames::default())?;
        let (mut rounds, mut bytes) = (Vec::new(), 0);
        for _ in 0..ROUNDS {
            let start = Instant::now();
            for _ in 0..FRAMES_A_ROUND {
                game.stage.step();
                game.stage.simulation_mut().drain_events().for_each(drop);
            }
            let played = milliseconds_since(start);
            let save = game.stage.save();
            let saved = milliseconds_since(start);
            game.stage.load(&save)?;
            rounds.push([played / FRAMES_A_ROUND as f64, saved - played, milliseconds_since(start) - saved]);
            bytes = save.len();
        }
        let [saving, loading] = [1, 2].map(|part| median(rounds.iter().map(|it| it[part] / it[0])));
        let tick = median(rounds.iter().map(|it| it[0]));
        println!(
            "10000 agents{name}: saving takes {saving:.1} ticks of {tick:.2} ms, loading {loading:.1}; {bytes} bytes"
        );
    }
    Ok(())
}

/// Times a crowd whose scripts all wait, against the same crowd with no scripts.
fn measure_waiting_scripts() -> Fallible<()> {
    let square = Square::for_crowd(1_000, Terrain::Flat);
    let mut games = [Game::new(&square, None, "")?, Game::new(&square, None, r#"script: "waiting""#)?];
    let mut ratios = Vec::new();
    for _ in 0..5 * ROUNDS {
        let mut means = [0.0; 2];
        for (game, mean) in games.iter_mut().zip(&mut means) {
            let mut frames = Frames::default();
            game.play(FRAMES_A_ROUND, &mut frames)?;
            *mean = frames.mean();
        }
        ratios.push(means[1] / means[0]);
    }
    println!("1000 waiting scripts: {:.2} times the frame without them", median(ratios));
    Ok(())
}

fn heap_bytes() -> usize {
    let stats = HEAP.stats();
    stats.bytes_allocated - stats.bytes_deallocated
}
