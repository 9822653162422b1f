//! The project whose saved game is kept for every release, and ways to tamper with a save.

use std::path::{Path, PathBuf};

use lookalive_engine::{Options, Project, Stage};

const HEADER_BYTES: usize = 36;

pub fn folder_of_format_1() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/saves/format_1")
}

/// Returns a new stage of the kept project, and the save that a release of format 1 made of it.
pub fn kept_save() -> (Stage, Vec<u8>) {
    let project = Project::open(folder_of_format_1()).unwrap();
    (
        Stage::new(project, "main", Options::default()).unwrap(),
        std::fs::read(folder_of_format_1().join("main.save")).unwrap(),
    )
}

/// Makes a save's length and checksum fit its contents again, as only a forger would.
pub fn reseal(save: &mut [u8]) {
    let (header, body) = save.split_at_mut(HEADER_BYTES);
    header[20..28].copy_from_slice(&(body.len() as u64).to_le_bytes());
    header[28..].copy_from_slice(&xxhash_rust::xxh3::xxh3_64(body).to_le_bytes());
}
