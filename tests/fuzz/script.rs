//! A script, which is loaded and then run.

#![no_main]

use lookalive_fuzz::{SCENE, save_during_play};

const SCRIPT: &str = "scripts/fuzz.rhai";
const PLAYING: &str = r#"(agents: [(name: "ada", script: "fuzz"), (name: "bo", at: (2, 0, 0))],
    targets: [(name: "statue", at: (0, 1, 2), item: true, tags: ["art"])])"#;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    save_during_play(
        &[(SCENE, PLAYING), (SCRIPT, ""), ("scripts/walks.rhai", include_str!("../../scripts/walks.rhai"))],
        SCRIPT,
        bytes,
    );
});
