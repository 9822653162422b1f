//! glTF, GLB, VRM and FBX as a character, a prop and a level; anything else as an OBJ level.

#![no_main]

use lookalive_fuzz::{SCENE, save_during_play};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if bytes.starts_with(b"glTF") || bytes.starts_with(b"{") || bytes.starts_with(b"Kaydara FBX") {
        let dressed = r#"(agents: [(name: "ada", character: "a.glb"), (name: "bo", character: (path: "a.glb", clips: ["a.glb"]))], targets: [(name: "vase", at: (0, 1, 2), model: "a.glb")])"#;
        save_during_play(&[(SCENE, dressed)], "a.glb", bytes);
        save_during_play(&[(SCENE, r#"(ground: Mesh(path: "a.glb"), script: "none")"#)], "a.glb", bytes);
    } else {
        save_during_play(
            &[(SCENE, r#"(ground: Mesh(path: "a.obj"), agents: [(name: "ada")])"#)],
            "a.obj",
            bytes,
        );
    }
});
