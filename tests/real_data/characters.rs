//! Other people's characters, from the folder in `LOOKALIVE_TEST_DATA`, whose README credits them.

use lookalive_engine::glam::Vec3;

use super::{character_file, validate};
use crate::support::{Baked, Eyes, Folder, Rig, Setup, glb, look_about};

const VALID: Eyes<'static> = Eyes::Real(["LeftEye", "RightEye"]);

/// Each with its head, and the way that it is seen to face in a viewer.
const CHARACTERS: [(&str, &str, Vec3, Eyes<'static>); 7] = [
    ("valid_casual.glb", "Head", Vec3::Z, VALID),
    ("valid_casual.meshopt.glb", "Head", Vec3::Z, VALID),
    ("kaykit_rogue.glb", "head", Vec3::Z, Eyes::None),
    ("mannequiny.glb", "head", Vec3::Z, Eyes::None),
    ("godot_robot.glb", "head", Vec3::Z, Eyes::None),
    ("cool_banana.vrm", "mixamorig:Head", Vec3::NEG_Z, Eyes::None),
    ("debug_robot.vrm", "head", Vec3::Z, Eyes::Mapped(["eye.L", "eye.R"], [10.0; 4])),
];

#[test]
fn each_looks_where_the_engine_says_with_no_overrides() {
    for (name, head, forward, eyes) in CHARACTERS {
        let (_, face, eye) = look_about(&character_file(name), head, forward, eyes);
        println!("{name}: face {face:.3}, eyes {eye:.3} degrees off");
        assert!(face < 0.5 && eye < 0.5);
    }
}

#[test]
fn baked_files_have_no_errors_in_the_validator() {
    let made = [("built_in", Vec::new()), ("small", Rig::human().morphs(&["blink"]).packed().glb())];
    let folder = Folder::with(&[]);
    let files = CHARACTERS
        .iter()
        .map(|character| (character.0, character_file(character.0)))
        .chain(made)
        .map(|(name, file)| {
            let character = if file.is_empty() { "" } else { r#"character: "file""# };
            let script =
                r#"me.say("Hello", 2); me.play("wave"); wait(me.walk_to([2, 0, 3])); me.turn_by(400);"#;
            let setup = Setup::scene(&format!(r#"agents: [(name: "ada", script: "test", {character})]"#));
            let (bytes, _) =
                Baked::of(&mut setup.file("file", file).script(script).hz(20).start(), |_, tick| tick < 160);
            folder.write(name, bytes);
            folder.path(name)
        });
    let files: Vec<_> = files.collect();
    let (is_valid, report) = validate(&files);
    assert!(is_valid && report.lines().count() == 9, "{report}");
    // The rigs that the tests build leave out much that the format requires.
    folder.write("source", Rig::human().glb());
    assert!(!validate(&[folder.path("source")]).0);
}

#[test]
fn each_has_its_head_and_its_front_found_with_every_name_and_vrm_map_taken_away() {
    for (name, head, forward, _) in CHARACTERS {
        let source = gltf::Glb::from_slice(&character_file(name))
            .map(|glb| (glb.json.to_vec(), glb.bin.unwrap().to_vec()));
        let (text, blob) = source.unwrap();
        let mut file: serde_json::Value = serde_json::from_slice(&text).unwrap();
        let nodes = file["nodes"].as_array_mut().unwrap();
        let head = format!("n{}", nodes.iter().position(|node| node["name"] == head).unwrap());
        nodes.iter_mut().enumerate().for_each(|(index, node)| node["name"] = format!("n{index}").into());
        file["extensions"] = serde_json::json!({});
        let (_, face, _) = look_about(&glb(&file, &blob), &head, forward, Eyes::None);
        assert!(face < 0.5, "{name}: {face}");
    }
}
