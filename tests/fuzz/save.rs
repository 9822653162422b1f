//! A saved game. Its length and checksum are made to fit, so that the damage gets past them.

#![no_main]

use lookalive_engine::{Options, Project, Stage};

const HEADER_BYTES: usize = 36;

thread_local! {
    static STAGE: std::cell::RefCell<Stage> = {
        let project = Project::open(concat!(env!("CARGO_MANIFEST_DIR"), "/../saves/format_1")).unwrap();
        Stage::new(project, "main", Options::default()).unwrap().into()
    };
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut save = bytes.to_vec();
    if let Some((header, body)) = save.split_at_mut_checked(HEADER_BYTES) {
        header[20..28].copy_from_slice(&(body.len() as u64).to_le_bytes());
        header[28..].copy_from_slice(&xxhash_rust::xxh3::xxh3_64(body).to_le_bytes());
    }
    STAGE.with_borrow_mut(|stage| {
        stage.load(&save).ok();
        stage.simulation_mut().drain_events().for_each(drop);
    });
});
