//! The add-on in real Godot, without a window. Each test is a function in one of the scripts in `project/`.

mod support;

use std::fs;
use std::process::Command;

use support::{CRATE, Project, copy, run};

const JOLT: &str = "[physics]\n3d/physics_engine=\"Jolt Physics\"\n";

macro_rules! cases {
    ($($script:ident: [$($function:ident,)*])*) => {
        $(mod $script {
            $(#[test]
            fn $function() {
                let name = stringify!($function);
                super::Project::for_scripts(name, super::JOLT).passes(stringify!($script), name);
            })*
        })*
    };
}

cases! {
    aiming: [
        the_demos_character_aims_while_it_walks,
        influence_and_weights_fade_the_look,
        blend_shapes_blink_and_go_back_to_the_animation,
        the_eyes_follow_a_crouch_and_a_scale,
    ]
    files: [
        a_saved_personality_takes_effect,
        a_missing_file_is_one_message_until_it_is_written,
        a_failing_script_names_its_line,
        a_skeleton_without_a_head_is_one_message,
        bad_calls_are_reported_and_change_nothing,
    ]
    lifecycle: [
        time_follows_pause_and_time_scale,
        a_reparented_node_keeps_its_mind_and_a_freed_one_goes,
        nodes_of_one_name_are_told_apart,
        a_new_scene_starts_at_time_zero,
        the_look_is_steady_under_physics_interpolation,
        a_character_is_made_on_another_thread,
    ]
    sight: [
        a_wall_hides_a_target,
        a_personality_names_the_layers_that_block,
        own_colliders_hide_nothing,
        another_world_is_not_seen,
        signals_tell_of_looks_sounds_and_talk,
        the_camera_is_the_player,
    ]
    tasks: [
        a_script_walks_round_a_wall_and_waves,
        a_walk_that_cannot_arrive_fails,
        a_body_that_moves_itself_is_not_moved_twice,
        a_bare_model_walks_up_a_ramp_and_turns,
        a_tree_plays_states_and_one_shots,
        a_nod_is_built_in,
        gdscript_adds_tasks_sensors_and_functions,
        the_game_takes_over_walks,
    ]
}

#[test]
fn a_wall_hides_a_target_in_godots_own_physics_and_on_a_physics_thread() {
    for settings in
        ["", "[physics]\n3d/run_on_separate_thread=true", &format!("{JOLT}3d/run_on_separate_thread=true")]
    {
        Project::for_scripts("other physics", settings).passes("sight", "a_wall_hides_a_target");
    }
}

#[test]
fn a_saved_game_resumes_in_another_process() {
    let project = Project::for_scripts("saved game", JOLT);
    project.passes("tasks", "a_game_is_saved");
    project.passes("tasks", "the_saved_game_resumes");
}

#[track_caller]
fn assert_quiet(output: &str) {
    // Debian's export template says this of each BoneAttachment3D as it quits, with no add-on too.
    let mut lines = output.lines().filter(|line| !line.contains("Signal: 'skeleton_updated'"));
    assert!(lines.all(|line| !line.contains("ERROR") && !line.contains("WARNING")), "{output}");
}

/// Exports the demo, and plays the exported game in a folder that has none of the project's files.
fn assert_exports_and_plays(demo: &Project) {
    let template = std::env::var("GODOT_TEMPLATE").unwrap();
    let presets = fs::read_to_string(demo.0.join("export_presets.cfg")).unwrap();
    demo.write(
        "export_presets.cfg",
        &presets.replacen("release=\"\"", &format!("release=\"{template}\""), 1),
    );
    // Godot itself crashes if it quits at once after it has first found an extension.
    assert_quiet(&demo.godot(&["--editor", "--frame-delay", "20", "--quit-after", "150"]));
    let game =
        Project::empty(&format!("{} exported", demo.0.file_name().unwrap().display())).0.join("demo.x86_64");
    assert_quiet(&demo.godot(&["--export-release", "Linux", game.to_str().unwrap()]));
    fs::remove_dir_all(&demo.0).unwrap();
    let output = run(Command::new(&game).args([
        "--headless",
        "--fixed-fps",
        "60",
        "--frame-delay",
        "1",
        "--quit-after",
        "2400",
    ]));
    assert_quiet(&output);
    assert!(output.matches("Welcome to the gallery!").count() >= 2, "{output}");
}

#[test]
fn the_demo_is_exported_with_its_files() {
    let demo = Project::empty("demo");
    copy(format!("{CRATE}/demo"), &demo.0);
    demo.install();
    assert_exports_and_plays(&demo);
    assert_eq!(lookalive_engine::Project::open(format!("{CRATE}/demo/lookalive")).unwrap().check(), []);
}

/// Follows the manual's steps in a new project that has a model in a scene.
fn assert_one_node_is_enough(project: &Project) {
    let model = format!("{}/characters/mannequiny.glb", std::env::var("LOOKALIVE_TEST_DATA").unwrap());
    fs::copy(model, project.0.join("model.glb")).unwrap();
    project.write(
        "main.tscn",
        "[gd_scene format=3]\n[ext_resource type=\"PackedScene\" path=\"res://model.glb\" id=\"1\"]\n\
         [node name=\"Main\" type=\"Node3D\"]\n[node name=\"Model\" parent=\".\" instance=ExtResource(\"1\")]\n",
    );
    // The plugin stands in for the designer's hands, and the autoload for the designer's eyes.
    for script in ["editor.gd", "watcher.gd"] {
        project.write(
            &format!("addons/test/{script}"),
            &fs::read_to_string(format!("{CRATE}/tests/project/{script}")).unwrap(),
        );
    }
    project.write(
        "addons/test/plugin.cfg",
        "[plugin]\nname=\"Test\"\ndescription=\"\"\nauthor=\"\"\nversion=\"\"\nscript=\"editor.gd\"",
    );
    project.write(
        "project.godot",
        "config_version=5\n[autoload]\nWatcher=\"*res://addons/test/watcher.gd\"\n\
         [editor_plugins]\nenabled=PackedStringArray(\"res://addons/test/plugin.cfg\")",
    );
    let editor = project.godot(&["--editor"]);
    let mut rest = editor.as_str();
    for shown in [
        "warnings: []",
        "gizmos: 1",
        "personalities: bored,confident,curious,default,focused,nervous,shy",
        "did you mean `shy`",
        "no bone named `Nose`",
        "Lookalive found 0 problems",
    ] {
        rest = rest.split_once(shown).unwrap_or_else(|| panic!("`{shown}` is missing from {editor}")).1;
    }
    assert!(!editor.contains("panic") && !editor.contains("SCRIPT ERROR"), "{editor}");
    fs::remove_dir_all(project.0.join("lookalive")).unwrap();
    let game = project.godot(&["main.tscn", "--fixed-fps", "60", "--quit-after", "1200"]);
    assert_quiet(&game);
    let degrees: u32 = game.split_once("turned: ").unwrap().1.lines().next().unwrap().parse().unwrap();
    assert!(degrees >= 10, "{game}");
}

/// These tests read the characters in `LOOKALIVE_TEST_DATA`.
mod real_data {
    use super::*;

    #[test]
    fn characters_aim_while_they_walk() {
        print!(
            "{}",
            Project::for_scripts("characters", JOLT).passes("aiming", "real_characters_aim_while_they_walk")
        );
    }

    #[test]
    fn one_node_makes_a_character_look_about() {
        let project = Project::empty("one node");
        project.install();
        assert_one_node_is_enough(&project);
    }
}

/// These tests unpack the archive that `.ci/package` has made.
mod archive {
    use super::*;

    fn unpacked(name: &str, archive: &str) -> Project {
        let project = Project::empty(name);
        let archive =
            format!("{CRATE}/../../../target/package/lookalive-{}-{archive}.zip", env!("CARGO_PKG_VERSION"));
        run(Command::new("unzip").args(["-q", &archive]).current_dir(&project.0));
        project
    }

    #[test]
    fn real_data_looks_about_after_the_manuals_steps() {
        let project = unpacked("new project", "godot");
        assert!(
            fs::read(project.0.join("addons/lookalive/bin/lookalive_godot.dll")).unwrap().starts_with(b"MZ")
        );
        assert_one_node_is_enough(&project);
    }

    #[test]
    fn the_demo_is_exported() {
        assert_exports_and_plays(&unpacked("packed demo", "godot-demo"));
    }
}
