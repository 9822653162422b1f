//! Other people's levels and characters, from the folder that `LOOKALIVE_TEST_DATA` names.

mod bare_skeletons;
mod characters;
mod feet;
mod formats;
mod levels;

use std::path::{Path, PathBuf};
use std::process::Command;

/// `path` starts from the folder of test data.
pub fn data_file(path: &str) -> Vec<u8> {
    let folder =
        std::env::var_os("LOOKALIVE_TEST_DATA").expect("LOOKALIVE_TEST_DATA names the folder of test data");
    std::fs::read(Path::new(&folder).join(path)).unwrap()
}

pub fn character_file(name: &str) -> Vec<u8> {
    data_file(&format!("characters/{name}"))
}

/// Whether Khronos's validator finds no error in the files, and its report.
pub fn validate(files: &[PathBuf]) -> (bool, String) {
    let output = Command::new("node")
        .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/.ci/validate.js"))
        .args(files)
        .output()
        .unwrap();
    (output.status.success(), String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned())
}
