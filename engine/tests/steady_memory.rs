//! A day's editing leaks nothing. It has a process to itself, since it counts every allocation.

use std::alloc::System;
use std::fs;
use std::path::Path;

use lookalive_engine::{EventKind, FileChange, Options, Project, Stage};
use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};

#[global_allocator]
static HEAP: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

const RELOADS: usize = 1000;
/// So that they take an hour at 60 Hz.
const TICKS_BETWEEN: usize = 216;
/// A leak of 50 bytes at each reload would be more.
const MOST_GROWTH_BYTES: usize = 32 << 10;

const SCENE: &str = "configs/scenes/orchard.ron";
const FILES: [&str; 8] = [
    SCENE,
    "configs/agent_types/forager.ron",
    "configs/personalities/default.ron",
    "configs/plans/forager.ron",
    "configs/sensors/orchard.ron",
    "scripts/forager.rhai",
    "scripts/orchard.rhai",
    "scripts/seasons.rhai",
];

/// Scripts' stacks are not on the heap. Each is a mapping.
fn mappings() -> usize {
    fs::read_to_string("/proc/self/maps").map_or(0, |maps| maps.lines().count())
}

#[test]
fn an_hour_of_play_with_a_thousand_reloads_holds_steady_memory() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let texts = FILES.map(|path| fs::read_to_string(root.join(path)).unwrap());
    let mut stage = Stage::new(Project::open(root).unwrap(), SCENE, Options::default()).unwrap();
    let (mut samples, mut accepted) = (Vec::with_capacity(RELOADS), 0);
    for reload in 0..RELOADS {
        let (path, text) = (FILES[reload % FILES.len()], &texts[reload % FILES.len()]);
        // Each is first saved half written.
        stage.reload([FileChange::saved(path, format!("{text}\n( // {reload}"))]);
        stage.step();
        stage.reload([FileChange::saved(path, format!("{text}\n// {reload}"))]);
        (1..TICKS_BETWEEN).for_each(|_| stage.step());
        let events = stage.simulation_mut().drain_events();
        accepted += events
            .filter(|event| matches!(&event.kind, EventKind::Reload { file, ok: true, .. } if file == path))
            .count();
        assert_eq!(stage.problems(), []);
        let heap = HEAP.stats();
        samples.push((heap.bytes_allocated - heap.bytes_deallocated, mappings()));
    }
    assert_eq!((accepted, stage.simulation().time().round()), (RELOADS, 3600.0));

    let median = |part: &[(usize, usize)]| {
        let mut sorted = part.to_vec();
        sorted.sort_unstable();
        sorted[sorted.len() / 2]
    };
    let (early, late) = (median(&samples[100..300]), median(&samples[800..]));
    println!("bytes and mappings: {early:?} early, {late:?} late");
    assert!(late.0 < early.0 + MOST_GROWTH_BYTES && late.1 < early.1 + 20, "{early:?} {late:?}");
}
