//! Measures what it costs to resume a script, and the memory of a paused script.
//!
//! The baseline is plain Rhai running the same code, with waits that do nothing.

use std::alloc::System;
use std::time::Instant;

use lookalive_engine::{Options, Project, Stage};
use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};

type Fallible<T> = Result<T, Box<dyn std::error::Error>>;

#[global_allocator]
static HEAP: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

const AGENTS: usize = 1_000;
const ROUNDS: usize = 21;
const TICKS_A_ROUND: usize = 60;
/// Each row's name, and a script that pauses once in every tick.
const ROWS: [(&str, &str); 3] = [
    ("a bare loop", "loop { wait(0); }"),
    ("a condition", "let end = 1e6; wait_until(|| time() > end);"),
    (
        "two calls deep",
        "fn rest(seconds) { if seconds >= 0 { wait(seconds) } }
         fn tour(stops) { for stop in stops { let name = `at_${stop}`; rest(0); } }
         let stops = [\"statue\", \"sunset\", \"globe\"];
         let laps = 0;
         loop { tour(stops); laps += 1; }",
    ),
];

fn main() -> Fallible<()> {
    let (_, bytes_without) = crowd(None)?;
    for (name, script) in ROWS {
        let (mut stage, bytes) = crowd(Some(script))?;
        let mut rounds = Vec::new();
        for _ in 0..ROUNDS {
            let resume = seconds_to_resume(&mut stage)?;
            rounds.push((resume / seconds_in_plain_rhai(script)?, resume));
        }
        rounds.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (ratio, resume) = rounds[ROUNDS / 2];
        println!(
            "{name}: a resume takes {:.2} µs, {ratio:.1} times the baseline; a paused script takes {} bytes",
            resume * 1e6,
            (bytes - bytes_without) / AGENTS
        );
    }
    Ok(())
}

/// Returns a crowd that has played for a second, and the bytes that playing took beyond those of the bare scene.
fn crowd(script: Option<&str>) -> Fallible<(Stage, usize)> {
    let field = if script.is_some() { r#"script: "timed""# } else { "" };
    let stage_of = |agents: usize| -> Fallible<(Stage, usize)> {
        let entry = |index| format!(r#"(name: "a{index}", at: ({}, 0, 0), {field}),"#, 90 * index);
        let scene = format!("Scene(agents: [{}])", (0..agents).map(entry).collect::<String>());
        let files = [("configs/scenes/main.ron", &*scene), ("scripts/timed.rhai", script.unwrap_or(""))];
        let before = heap_bytes();
        let mut stage = Stage::new(Project::from_files(files), "main", Options::default())?;
        (0..TICKS_A_ROUND).for_each(|_| stage.step());
        match stage.problems().into_iter().next() {
            Some(problem) => Err(problem.to_string().into()),
            None => Ok((stage, heap_bytes() - before)),
        }
    };
    let (_, bytes_of_scene) = stage_of(0)?;
    stage_of(AGENTS).map(|(stage, bytes)| (stage, bytes - bytes_of_scene))
}

fn seconds_to_resume(stage: &mut Stage) -> Fallible<f64> {
    let mut seconds = 0.0;
    for _ in 0..TICKS_A_ROUND {
        let mut start = Instant::now();
        stage.advance_marking(1.0 / 60.0, |part| {
            if part == "scripts" {
                seconds += start.elapsed().as_secs_f64();
            }
            start = Instant::now();
        })?;
        stage.simulation_mut().drain_events().for_each(drop);
    }
    Ok(seconds / (TICKS_A_ROUND * AGENTS) as f64)
}

/// Returns the seconds that plain Rhai takes from one wait to the next.
fn seconds_in_plain_rhai(script: &str) -> Fallible<f64> {
    use std::sync::atomic::{AtomicUsize, Ordering};
    const WAITS: usize = TICKS_A_ROUND * AGENTS;
    static WAITED: AtomicUsize = AtomicUsize::new(0);
    let mut engine = rhai::Engine::new();
    engine.register_fn("time", || 0.0).register_fn("wait", |_: rhai::Dynamic| {
        let is_last = WAITED.fetch_add(1, Ordering::Relaxed) + 1 == WAITS;
        if is_last { Err(Box::<rhai::EvalAltResult>::from("done")) } else { Ok(true) }
    });
    let ast =
        engine.compile(format!("fn wait_until(test) {{ while !test.call() {{ wait(0); }} }} {script}"))?;
    WAITED.store(0, Ordering::Relaxed);
    let start = Instant::now();
    let result = engine.run_ast(&ast);
    if WAITED.load(Ordering::Relaxed) != WAITS {
        return Err(format!("the baseline ended early: {result:?}").into());
    }
    Ok(start.elapsed().as_secs_f64() / WAITS as f64)
}

fn heap_bytes() -> usize {
    let stats = HEAP.stats();
    stats.bytes_allocated - stats.bytes_deallocated
}
