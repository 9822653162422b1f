//! Scenes for tests: in memory, or in a folder for the program.

mod folder;
mod play;

pub use folder::{Folder, Live, json_lines, lookalive, shipped_files};
pub use play::{Look, PERSONALITY, Play, SCENE, SCRIPT, Setup, TaskEvent};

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
