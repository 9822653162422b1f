//! Every kind of RON file. The word that it starts with says which.

#![no_main]

use lookalive_fuzz::{SCENE, save_during_play};

const KINDS: [(&str, &str); 6] = [
    ("Personality", "configs/personalities/fuzz.ron"),
    ("Sequence", "configs/sequences/fuzz.ron"),
    ("Sensors", "configs/sensors/fuzz.ron"),
    ("Plan", "configs/plans/fuzz.ron"),
    ("AgentType", "configs/agent_types/fuzz.ron"),
    ("Host", "configs/host/fuzz.ron"),
];
const PLAYING: &str = r#"(agents: [(name: "ada", type: "fuzz", personality: "fuzz", sequence: "fuzz", sensors: ["fuzz"], plan: "fuzz")],
    targets: [(name: "vase", at: (0, 1, 2), item: true, tags: ["art"])])"#;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let kind = KINDS.iter().find(|(title, _)| text.lines().any(|line| line.starts_with(title)));
    let mut files = KINDS.map(|(_, path)| (path, "()")).to_vec();
    files.push((SCENE, PLAYING));
    save_during_play(&files, kind.map_or(SCENE, |kind| kind.1), bytes);
});
