//! Scenes for tests: in memory, or in a folder for the program.

mod baked;
pub mod feet;
mod folder;
mod furnished_rooms;
mod minds;
mod play;
mod random_edits;
mod random_programs;
mod random_rooms;
#[cfg(target_os = "linux")]
pub mod refusals;
pub mod report;
mod rigs;
pub mod saves;

pub use baked::{Baked, Eyes, degrees_between, look_about};
pub use folder::{Folder, GIVE_UP, Live, json_lines, lookalive, outcome, shipped_files};
pub use furnished_rooms::try_furnished_rooms;
use lookalive_engine::Level;
use lookalive_engine::glam::Vec3;
pub use minds::{ACTIONS, FUNCTIONS, PLAN, SENSORS, data_keys};
pub use play::{Look, PERSONALITY, Play, SCENE, SCRIPT, STARING, Setup};
pub use random_edits::assert_edits_are_survived;
pub use random_programs::RandomProgram;
pub use random_rooms::{Block, as_obstacles, try_rooms};
pub use rigs::{Rig, edited, glb};

#[track_caller]
pub fn assert_near(actual: impl Into<f64>, expected: impl Into<f64>, tolerance: f64) {
    let (actual, expected) = (actual.into(), expected.into());
    assert!((actual - expected).abs() <= tolerance, "{actual} is not within {tolerance} of {expected}");
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "expected {part:?} in:\n{text}");
}

/// The smaller angle between two yaws.
pub fn degrees_apart(a: f32, b: f32) -> f32 {
    ((a - b + 180.0).rem_euclid(360.0) - 180.0).abs()
}

/// The heights of a level's triangles straight above and below a point, worked out without the engine.
pub fn floors_at(level: &Level, at: Vec3) -> impl Iterator<Item = f32> {
    level
        .triangles()
        .iter()
        .filter_map(move |triangle| height_in(triangle.map(|corner| level.vertices()[corner as usize]), at))
}

fn height_in(triangle: [Vec3; 3], at: Vec3) -> Option<f32> {
    let [a, b, c] = triangle.map(|corner| corner - at.with_y(0.0));
    let weights = [(b, c), (c, a), (a, b)].map(|(from, to)| from.x * to.z - from.z * to.x);
    let sum: f32 = weights.iter().sum();
    weights
        .iter()
        .all(|weight| weight / sum >= -1e-4)
        .then(|| (weights[0] * a.y + weights[1] * b.y + weights[2] * c.y) / sum)
}
