//! Other people's levels and characters, from the folder that `LOOKALIVE_TEST_DATA` names.

mod characters;
mod feet;
mod levels;

use std::path::Path;

/// `path` starts from the folder of test data.
pub fn data_file(path: &str) -> Vec<u8> {
    let folder =
        std::env::var_os("LOOKALIVE_TEST_DATA").expect("LOOKALIVE_TEST_DATA names the folder of test data");
    std::fs::read(Path::new(&folder).join(path)).unwrap()
}

pub fn character_file(name: &str) -> Vec<u8> {
    data_file(&format!("characters/{name}"))
}
