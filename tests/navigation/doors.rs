//! Doors: their tasks, walkers who open them, and sight through them.

use lookalive_engine::glam::vec3;
use lookalive_engine::{Action, Datum, TaskState};

use crate::support::{Play, SCENE, Setup, assert_has, assert_near};

/// A wall along z = 0 with a door 1 m wide at x = 0. `ada` is before it, and a `vase` is behind it.
fn room(door: &str) -> String {
    format!(
        r#"ground: Plane(size: (12, 12)), script: "test", agents: [(name: "ada", at: (0, 0, -3))], targets: [(name: "vase", at: (0, 1.5, 3))],
        obstacles: [(name: "left", at: (-3.5, 1.25, 0), shape: Box(size: (6, 2.5, 0.2))), (name: "right", at: (3.5, 1.25, 0), shape: Box(size: (6, 2.5, 0.2))),
        (name: "gate", at: (0, 1.05, 0), shape: Box(size: (1, 2.1, 0.05)), door: ({door}))]"#
    )
}

fn setup(door: &str, script: &str) -> Setup {
    Setup::scene(&room(door))
        .script(&format!(r#"let ada = agent("ada"); let gate = target("gate"); {script}"#))
}

fn openness(play: &Play) -> f32 {
    play.stage.simulation().thing(play.id("gate")).unwrap().door.unwrap().openness
}

fn distance_to_leaf(play: &Play) -> f32 {
    let gate = play.stage.simulation().thing(play.id("gate")).unwrap();
    let local = gate.rotation().inverse() * (play.position("ada") - gate.position);
    (local.x.abs() - 0.5).max(0.0).hypot(local.z)
}

#[test]
fn the_leaf_swings_on_its_hinge_or_slides_along_the_wall() {
    for (door, expected) in [
        ("", vec3(-0.5, 1.05, 0.5)),
        ("side: Right", vec3(0.5, 1.05, 0.5)),
        ("angle: -90", vec3(-0.5, 1.05, -0.5)),
        ("sliding: true", vec3(-1.0, 1.05, 0.0)),
    ] {
        let mut play = setup(door, "wait(gate.open()); wait(1); gate.close();").play(1.5);
        assert!(play.position("gate").distance(expected) < 1e-3, "{door}: {}", play.position("gate"));
        assert_near(play.task(1).span().1, 0.8, 0.05);
        assert!(play.run(2.0).position("gate").distance(vec3(0.0, 1.05, 0.0)) < 1e-4);
        assert!(
            setup(&format!("open: true, {door}"), "").play(0.1).position("gate").distance(expected) < 1e-3
        );
    }
}

#[test]
fn sight_follows_the_leaf() {
    let script = r#"for step in 0..3 { print(`${gate.is_open} ${ada.sees("vase")}`); wait(if step == 0 { gate.open() } else { gate.close() }); wait(0.2); }"#;
    assert_eq!(setup("", script).play(4.0).prints(), ["false false", "true true", "false false"]);
}

#[test]
fn a_walker_opens_a_door_on_the_way_and_is_not_hit_by_it() {
    for door in ["", "angle: -90", "side: Right, angle: -120", "sliding: true", "seconds: 3"] {
        let mut play = setup(&format!("close_after: 1, {door}"), "ada.walk_to([0, 0, 4]);").start();
        play.finish(1, 12.0, |play| {
            assert!(distance_to_leaf(play) > 0.15, "{door}: {}", play.position("ada"))
        });
        assert_eq!(play.task(1).state(), TaskState::Succeeded, "{door}");
        assert_eq!(openness(play.run(5.0)), 0.0, "{door}");
    }
}

#[test]
fn nobody_opens_a_locked_door() {
    let script = "wait([ada.walk_to([0, 0, 4]), gate.open()]); gate.locked = false; ada.walk_to([0, 0, 4]);";
    let play = setup("locked: true", script).play(10.0);
    assert_eq!(
        [1, 2, 3].map(|id| play.task(id).state()),
        [TaskState::Failed, TaskState::Failed, TaskState::Succeeded]
    );
    assert_has(&play.task(2).reason, "locked");
}

#[test]
fn a_door_that_is_locked_in_a_walkers_face_stops_the_walk() {
    let play = setup("", "ada.position = [0, 0, -5.5]; ada.walk_to([0, 0, 4]); wait(1); gate.locked = true;")
        .play(15.0);
    assert_eq!(play.task(1).state(), TaskState::Failed);
    assert!(play.position("ada").z < -0.2 && openness(&play) == 0.0);
}

#[test]
fn a_door_does_not_close_on_someone_in_the_doorway() {
    let mut play =
        setup("open: true", "ada.position = [0, 0, 0]; gate.close(); wait(3); ada.walk_to([0, 0, -3]);")
            .play(3.0);
    assert_eq!(openness(&play), 1.0);
    assert_eq!(play.run(4.0).task(1).state(), TaskState::Succeeded);
}

#[test]
fn a_saved_scene_leaves_an_open_door_open_unless_that_was_edited() {
    let mut play = setup("", "gate.open();").play(2.0);
    play.save(SCENE, &format!("({})", room("side: Right"))).run(0.5);
    assert!(play.position("gate").distance(vec3(0.5, 1.05, 0.5)) < 1e-3);
    play.save(SCENE, &format!("({})", room("").replace(", door: ()", ""))).run(0.5);
    assert!(play.position("gate").distance(vec3(0.0, 1.05, 0.0)) < 1e-3);
}

#[test]
fn a_door_with_no_room_to_swing_is_reported_with_its_line() {
    let blocked = |door: &str| {
        let cupboard =
            r#"obstacles: [(name: "cupboard", at: (-0.2, 1, 0.7), shape: Box(size: (1, 2, 0.6))),"#;
        Setup::scene(&room(door).replace("obstacles: [", cupboard)).script("").project().check()
    };
    assert_eq!(blocked("angle: -90"), []);
    let problem = blocked("")[0].to_string();
    assert_has(&problem, "test.ron:3:");
    assert_has(&problem, "`gate` is a door with no room to swing: its leaf hits `cupboard`");
}

#[test]
fn only_a_door_opens() {
    let mut play = setup("", r#"target("vase").open();"#).open("test");
    assert_has(&play.run(0.1).problem(), "`vase` is not a door");
}

#[test]
fn a_game_keeps_its_own_open_and_close() {
    let mut play = setup("", r#"ada.open(); ada.open("chest"); print(close(ada)); gate.open();"#)
        .extended(|project| {
            project.add_task("open").unwrap();
            project.add_query("close", |_, _| Ok(Datum::Integer(7)));
        })
        .play(1.0);
    let assignments = play.simulation().assignments();
    assert!(matches!(&assignments[..], [only] if only.action == Action::Host("open".into(), Vec::new())));
    assert_eq!((play.prints(), openness(&play)), (vec!["7"], 1.0));
}

#[test]
fn a_script_keeps_its_own_open() {
    let script = r#"fn open() { this.data.lid = 1; } fn close(who) { print("mine"); } ada.open(); close(ada); print(ada.data.lid);"#;
    assert_eq!(setup("", script).play(0.1).prints(), ["mine", "1"]);
}

#[test]
fn an_idler_steps_out_of_the_way_of_the_leaf() {
    let mut play = setup("", "ada.position = [-0.1, 0, 0.6]; wait(0.1); gate.open(); gate.close();").start();
    play.finish(2, 10.0, |play| assert!(distance_to_leaf(play) > 0.15, "{}", play.position("ada")));
    assert_eq!(play.task(2).state(), TaskState::Succeeded);
}
