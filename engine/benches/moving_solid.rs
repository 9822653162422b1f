//! What a solid crate that moves in every tick adds to the tick, among 200 walkers.
//!
//! The baseline is the same scene with the crate at rest. `LOOKALIVE_TEST_DATA` names the folder that has
//! `levels/dungeon.obj`. Without that folder, only the hills are measured.

use std::error::Error;
use std::path::Path;
use std::time::Instant;

use lookalive_engine::glam::Vec3;
use lookalive_engine::{Options, Project, Stage};

type Fallible<T> = Result<T, Box<dyn Error>>;

const WALKERS: usize = 200;
const WARM_UP_TICKS: usize = 300;
/// How many times each scene is timed. The scenes take turns, so that both meet the same noise from the machine.
const TURNS: usize = 30;
const TICKS_A_TURN: usize = 60;
const MAX_RATIO: f64 = 3.0;
/// The most that the crate's cost may grow from the smallest hills to the largest, which have 1,100 times the area.
const MAX_GROWTH: f64 = 1.5;
const HILL_SIZES: [u32; 3] = [60, 200, 2000];

struct Level {
    name: String,
    ground: String,
    /// The point round which the walkers are scattered and the crate circles.
    centre: Vec3,
    /// The metres across the walkers' area.
    area: f32,
    file: Vec<u8>,
}

struct Run {
    stage: Stage,
    centre: Vec3,
    moves_crate: bool,
    milliseconds: Vec<f64>,
}

impl Run {
    fn new(level: &Level, moves_crate: bool) -> Fallible<Self> {
        let Level { ground, centre, area, .. } = level;
        let scene = format!(
            r#"Scene(ground: {ground}, obstacles: [(name: "crate", at: {centre})],
            crowds: [(name: "walker", count: {WALKERS}, at: {centre}, size: ({area}, {area}), sequence: "roam")])"#
        );
        let files = [
            ("configs/scenes/main.ron", scene.into_bytes()),
            ("configs/sequences/roam.ron", "Sequence(repeat: true, steps: [(do: Wander(12))])".into()),
            ("level.obj", level.file.clone()),
        ];
        let mut options = Options::default();
        options.threads = 1;
        let stage = Stage::new(Project::from_files(files), "main", options)?;
        if let Some(problem) = stage.problems().first() {
            return Err(problem.render().into());
        }
        Ok(Self { stage, centre: *centre, moves_crate, milliseconds: Vec::new() })
    }

    /// Plays and times some ticks. A crate that moves goes round a circle of 2 m at 1.2 m/s.
    fn play(&mut self, ticks: usize) -> Fallible<()> {
        for _ in 0..ticks {
            let simulation = self.stage.simulation_mut();
            let angle = if self.moves_crate { 0.6 * simulation.time() as f32 } else { 0.0 };
            let above = self.centre + Vec3::new(2.0 * angle.cos(), 2.0, 2.0 * angle.sin());
            let depth = simulation
                .ground()
                .distance_along(above, Vec3::NEG_Y, 10.0)
                .ok_or("the crate has no floor")?;
            let the_crate = simulation.find("crate").ok_or("the crate is missing")?;
            simulation.set_position(the_crate, above - Vec3::Y * (depth - 0.5))?;
            simulation.drain_events().for_each(drop);
            let start = Instant::now();
            self.stage.step();
            self.milliseconds.push(start.elapsed().as_secs_f64() * 1e3);
        }
        Ok(())
    }

    /// Returns the mean tick and the 99th percentile, in milliseconds.
    fn costs(mut self) -> (f64, f64) {
        self.milliseconds.sort_by(f64::total_cmp);
        let count = self.milliseconds.len();
        (self.milliseconds.iter().sum::<f64>() / count as f64, self.milliseconds[count * 99 / 100])
    }
}

/// Prints one level's figures. Returns the ratio of the mean ticks.
fn measure(level: &Level) -> Fallible<f64> {
    let mut runs = [Run::new(level, false)?, Run::new(level, true)?];
    for run in &mut runs {
        run.play(WARM_UP_TICKS)?;
        run.milliseconds.clear();
    }
    for _ in 0..TURNS {
        for run in &mut runs {
            run.play(TICKS_A_TURN)?;
        }
    }
    let [(still, still_worst), (moving, moving_worst)] = runs.map(Run::costs);
    println!(
        "{:<14} mean {still:.3} ms at rest, {moving:.3} ms moving: {:.2} times; 99th percentile {still_worst:.3} and {moving_worst:.3} ms: {:.2} times",
        level.name,
        moving / still,
        moving_worst / still_worst
    );
    Ok(moving / still)
}

fn main() -> Fallible<()> {
    let hills = HILL_SIZES.map(|size| Level {
        name: format!("{size} m hills"),
        ground: format!("Hills(size: ({size}, {size}))"),
        centre: Vec3::ZERO,
        area: 50.0,
        file: Vec::new(),
    });
    let mut levels = Vec::from(hills);
    if let Some(folder) = std::env::var_os("LOOKALIVE_TEST_DATA") {
        levels.push(Level {
            name: "dungeon.obj".into(),
            ground: r#"Mesh(path: "level.obj")"#.into(),
            centre: Vec3::new(40.0, 10.0, 0.0),
            area: 30.0,
            file: std::fs::read(Path::new(&folder).join("levels/dungeon.obj"))?,
        });
    }
    let ratios = levels.iter().map(measure).collect::<Fallible<Vec<_>>>()?;
    let growth = ratios[HILL_SIZES.len() - 1] / ratios[0];
    println!("the ratio on the largest hills is {growth:.2} times that on the smallest");
    if ratios.iter().any(|&ratio| ratio > MAX_RATIO) || growth > MAX_GROWTH {
        return Err(format!(
            "a moving crate may cost {MAX_RATIO} times the tick, and that may grow {MAX_GROWTH} times"
        )
        .into());
    }
    Ok(())
}
