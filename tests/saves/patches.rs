//! A save that is loaded under changed files behaves as a reload does.

use lookalive_engine::glam::vec3;
use lookalive_engine::{Event, EventKind, FileChange, LoadError, TaskState};

use crate::support::{Play, SCENE, SCRIPT, Setup, assert_has, shipped_files};

fn warnings(play: &Play) -> Vec<String> {
    let warning =
        |event: &Event| if let EventKind::Warning(it) = &event.kind { Some(it.to_string()) } else { None };
    play.events.iter().filter_map(warning).collect()
}

#[test]
fn a_patch_between_save_and_load_plays_as_the_same_edit_during_play_does() {
    let edits = [
        ("tour", "scripts/tour_guide.rhai", "wait(1.5);", "wait(0.5);"),
        ("tour", "configs/scenes/tour.ron", "name: \"statue\",", "name: \"statue\", lookable: false,"),
        ("main", "configs/personalities/curious.ron", "Personality(", "Personality(field_of_view: 40,"),
        ("stealth", "configs/sensors/guard.ron", "keys: [", "keys: [(key: \"spare\", sense: OwnPosition),"),
        ("orchard", "configs/plans/forager.ron", "goals: [", "distance_cost: 0.3, goals: ["),
        ("orchard", "scripts/forager.rhai", "\nfn ", "\n\nfn "),
        ("street", "configs/sequences/shop_eastwards.ron", "steps: [", "steps: [(do: Idle(1)),"),
    ];
    for (scene, path, old, new) in edits {
        let setup = Setup::files(shipped_files()).hz(20);
        let text = setup.text_of(path).replacen(old, new, 1);
        assert_ne!(text, setup.text_of(path), "{path}");
        let mut live = setup.clone().open(scene);
        let save = live.run(12.0).stage.save();
        live.events.clear();
        live.save(path, &text).assert_no_problems();
        let mut loaded = setup.file(path, &text).open(scene);
        assert_eq!(loaded.load(&save).reloads(), [(path, true)]);
        let [expected, got] = [live, loaded].map(|mut play| {
            let mut events: Vec<_> = play.events.drain(..).map(|event| format!("{event:?}")).collect();
            events.sort();
            events.extend(play.run(10.0).events.iter().map(|event| format!("{event:?}")));
            events
        });
        assert_eq!(
            (expected.iter().zip(&got).find(|(a, b)| a != b), got.len()),
            (None, expected.len()),
            "{path}"
        );
    }
}

#[test]
fn an_edited_script_restarts_from_its_checkpoint_and_the_others_go_on() {
    let script = r#"add_target(#{name: "flag"}); for lap in (last_checkpoint() ?? 0)..9 { checkpoint(lap); wait(1); print(lap); }"#;
    let setup = |first: &str| {
        Setup::scene(r#"agents: [(name: "ada", script: "test"), (name: "bo", script: "other")]"#)
            .script(first)
            .file("scripts/other.rhai", r#"wait(3); print("bo");"#)
    };
    let save = setup(script).play(2.5).stage.save();
    let mut play = setup(&script.replace("print(lap)", "print(-lap)")).start();
    assert_eq!(play.load(&save).run(1.2).prints(), ["bo", "-2"]);
    play.assert_no_problems();
}

#[test]
fn other_line_endings_and_a_byte_order_mark_are_no_edit() {
    let save = Setup::files(shipped_files()).hz(20).open("stealth").run(5.0).stage.save();
    let windows = shipped_files()
        .into_iter()
        .map(|(path, text)| (path, format!("\u{feff}{}", text.replace('\n', "\r\n"))));
    let mut play = Setup::files(windows.collect()).open("stealth");
    assert_eq!(play.load(&save).events, []);
}

#[test]
fn what_no_longer_exists_is_reported_and_left_out() {
    let scene = |more: &str| {
        Setup::scene(&format!(r#"targets: [(name: "vase", at: (0, 1, 3)), (name: "cup"), {more}]"#))
    };
    let mut saved = scene(r#"(name: "urn")"#)
        .file("configs/agent_types/monk.ron", r#"(personality: "shy", script: "own", sensors: ["eyes"], plan: "rest", sequence: "pace")"#)
        .file("configs/personalities/shy.ron", "()")
        .file("scripts/own.rhai", r#"add_target(#{name: "hat"}); loop { wait(1); print("own"); }"#)
        .file("configs/sensors/eyes.ron", r#"(keys: [(key: "rested", sense: Data("rested"))])"#)
        .file(
            "configs/plans/rest.ron",
            r#"(script: "rest", goals: [(name: "calm", conditions: [AtLeast("rested", 1)])], actions: [(name: "nap", effects: [Increase("rested")])])"#,
        )
        .file("scripts/rest.rhai", "fn nap() { wait(100); }")
        .file("configs/sequences/pace.ron", "(repeat: true, steps: [(do: Idle(9))])")
        .start();
    let eve = saved.stage.add_agent(lookalive_engine::Spec::named("eve").agent_type("monk")).unwrap();
    assert_eq!(saved.run(0.5).agent("eve").action.as_deref(), Some("nap"));

    let mut play = scene("").start();
    let state = play.load(&saved.stage.save()).run(3.0).agent("eve");
    assert_eq!((state.personality.as_str(), state.action), ("default", None));
    for gone in ["shy.ron", "own.rhai", "eyes.ron", "rest.ron", "pace.ron", "no longer has: `urn`"] {
        assert_has(&warnings(&play).join("\n"), gone);
    }
    assert!(play.simulation().find("urn").is_none());
    assert_eq!((play.prints(), play.task(1).state()), (vec![], TaskState::Failed));
    assert!(play.simulation().find("hat").is_none() && play.stage.sense(eve, "rested").is_none());
    play.assert_no_problems();
}

#[test]
fn only_what_the_patch_has_edited_in_a_scene_is_applied() {
    let scene = |vase: &str, wall: f32, more: &str| {
        Setup::scene(&format!(
            r#"agents: [(name: "ada", script: "test")], obstacles: [(name: "wall", at: ({wall}, 1, 6), shape: Box(size: (3, 2, 1)))],
            targets: [(name: "vase", {vase}), (name: "ball", at: (5, 9, 0), dynamic: true), {more}]"#
        ))
        .script(r#"target("vase").position = [1, 1, 1]; target("ball").launch([2, 0, 0]); print(wait(me.walk_to([0, 0, 9])));"#)
    };
    let mut saved = scene("importance: 2", 9.0, "").play(0.5);
    let mut play = scene("importance: 8", 0.0, r#"(name: "urn")"#).start();
    play.load(&saved.stage.save());
    let vase = play.stage.simulation().thing(play.id("vase")).unwrap();
    assert_eq!(
        (vase.position, vase.importance, play.position("ada")),
        (vec3(1.0, 1.0, 1.0), Some(8.0), saved.position("ada"))
    );
    assert!(play.run(0.5).position("ball").distance(saved.run(0.5).position("ball")) < 0.01);
    let widest = play.trace("ada", 12.0).iter().map(|ada| ada.pose.position.x.abs()).fold(0.0, f32::max);
    assert!(widest > 1.5 && play.prints() == ["true"] && play.simulation().find("urn").is_some(), "{widest}");
}

#[test]
fn a_save_of_another_project_is_refused() {
    let save = Setup::ada("wait(9);").play(1.0).stage.save();
    let with_same_scene_name = Setup::scene(r#"agents: [(name: "zed")]"#);
    for mut play in [with_same_scene_name.start(), Setup::files(shipped_files()).open("main")] {
        assert!(matches!(play.stage.load(&save), Err(LoadError::OtherProject(_))));
    }
    let of_game = Setup::files(shipped_files()).open_empty().stage.save();
    let error = Setup::ada("").personality("").open_empty().stage.load(&of_game).unwrap_err();
    assert_has(&error.to_string(), "belongs to another project: this project has 1 of the save's");
}

#[test]
fn a_save_waits_for_a_broken_scene_to_be_mended() {
    let save = Setup::ada("wait(2); print(1);").play(1.0).stage.save();
    let mut play = Setup::ada("wait(2); print(1").open("test");
    assert_has(&play.stage.load(&save).unwrap_err().to_string(), "scene has a problem: scripts/test.rhai:1:");
    play.stage.reload([FileChange::saved(SCRIPT, "wait(2); print(1);")]);
    play.stage.reload([FileChange::saved(SCENE, "broken again")]);
    assert_eq!(play.load(&save).run(1.1).prints(), ["1"]);
}
