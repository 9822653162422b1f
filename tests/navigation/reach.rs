//! Near means within reach, and never through a wall or a floor.

use lookalive_engine::TaskState;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::support::{ACTIONS, PLAN, SENSORS, Setup};

const CHAIR: &str =
    r#"(name: "chair", at: (0, 0.225, 0), seat: true, solid: true, shape: Box(size: (0.45, 0.45, 0.45)))"#;
const WALL: &str = r#"(name: "wall", at: (0, 1.25, 0.675), shape: Box(size: (22, 2.5, 0.1)))"#;

fn room(obstacles: &str, targets: &str, start: &str, script: &str) -> Setup {
    let agent = format!(r#"(name: "a", at: {start}, script: "test")"#);
    Setup::scene(&format!(
        "ground: Plane(size: (20, 20)), obstacles: [{obstacles}], targets: [{targets}], agents: [{agent}]"
    ))
    .script(script)
}

#[test]
fn a_chair_that_faces_a_wall_is_not_taken_or_left_through_the_wall() {
    let script = r#"me.sit("chair"); me.idle(1); me.stand();"#;
    for (start, side, expected) in
        [("(0, 0, 4)", 1.0, TaskState::Failed), ("(0, 0, -4)", -1.0, TaskState::Succeeded)]
    {
        let mut play = room(WALL, CHAIR, start, script).start();
        play.finish(3, 15.0, |play| assert!((play.position("a").z - 0.675) * side > 0.1));
        assert_eq!(play.task(1).state(), expected);
    }
}

#[test]
fn a_chair_at_a_table_is_entered_from_the_side_with_feet_on_the_floor() {
    let table = r#"(name: "table", at: (0, 0.375, 0.75), shape: Box(size: (1.6, 0.75, 0.9)))"#;
    let mut play = room(table, CHAIR, "(0, 0, 4)", r#"me.sit("chair"); me.stand();"#).start();
    play.finish(2, 15.0, |play| {
        let feet = play.position("a");
        assert!(feet.y == 0.0 && (feet.x.abs() > 0.8 || (feet.z - 0.75).abs() > 0.45), "{feet}");
    });
    let feet = play.position("a");
    assert!(
        play.task(1).state() == TaskState::Succeeded && feet.x.abs() > 0.4 && feet.z.abs() < 0.35,
        "{feet}"
    );
}

#[test]
fn a_walk_to_a_ceiling_lamp_ends_beneath_it_under_an_upper_storey() {
    let step = |i: u8| {
        let (height, z) = (0.2 * f32::from(15 - i), 5.15 + 0.3 * f32::from(i));
        format!(
            r#"(name: "step{i}", at: (0, {}, {z}), shape: Box(size: (1.5, {height}, 0.3))),"#,
            height / 2.0
        )
    };
    let house = (0..15).map(step).collect::<String>()
        + r#"(name: "floor", at: (0, 2.9, 0), shape: Box(size: (10, 0.2, 10)))"#;
    let play =
        room(&house, r#"(name: "lamp", at: (0, 2.5, 0))"#, "(3, 0, 3)", r#"me.walk_to("lamp");"#).play(6.0);
    assert_eq!(play.task(1).state(), TaskState::Succeeded, "{}", play.task(1).reason);
    assert!(play.position("a").length() < 1.0);
}

#[test]
fn a_sitter_puts_a_mug_down_without_getting_up() {
    let table = r#"(name: "table", at: (0, 0.375, 1), shape: Cylinder(radius: 0.6, height: 0.75))"#;
    let mug = r#"(name: "mug", at: (0, 0.82, 0.6), item: true, shape: Cylinder(radius: 0.05, height: 0.14))"#;
    for put in [r#"drop("mug")"#, r#"deliver("mug", [0, 0.82, 0.6])"#, r#"deliver("mug", "table")"#] {
        let script = format!(r#"me.sit("chair"); me.fetch("mug"); me.{put};"#);
        let mut play = room(table, &format!("{CHAIR}, {mug}"), "(0, 0, -1)", &script).start();
        play.finish(1, 5.0, |_| {}).finish(3, 10.0, |play| assert!(play.agent("a").seat.is_some(), "{put}"));
        assert_eq!(play.task(3).state(), TaskState::Succeeded, "{put}");
        assert!((play.position("mug").y - 0.82).abs() < 0.01, "{put}: {}", play.position("mug"));
    }
}

#[test]
fn a_fetch_ends_within_reach_when_others_stand_at_the_near_sides() {
    let scene = r#"obstacles: [(name: "table", at: (0, 0.375, 0), shape: Box(size: (2, 0.75, 2)))],
        targets: [(name: "mug", at: (0.8, 0.8, 0.2), item: true, shape: Ball(radius: 0.05))],
        agents: [(name: "a", at: (5, 0, 0), script: "test"),
            (name: "b", at: (1.35, 0, 0)), (name: "c", at: (1.35, 0, 1.3)), (name: "d", at: (0.6, 0, 1.35))]"#;
    let play = Setup::scene(scene).script(r#"me.fetch("mug");"#).play(15.0);
    assert_eq!(play.task(1).state(), TaskState::Succeeded, "{}", play.task(1).reason);
}

#[test]
fn a_fetch_among_bystanders_never_goes_on_for_ever_nor_ends_out_of_reach() {
    let mut random = Pcg32::seed_from_u64(0);
    let mut successes = 0;
    for _ in 0..40 {
        let size = random.random_range(1.5..3.0_f32);
        let (edge, z) = (size / 2.0, random.random_range(0.0..size / 2.0 - 0.1));
        let mug = edge - random.random_range(0.1..0.7);
        let bystanders = (0..5).map(|index| {
            let along = 0.65 * index as f32 + random.random_range(0.0..0.05) - 0.6;
            let (x, z) = if along < edge + 0.35 {
                (edge + 0.35, along)
            } else {
                (2.0 * edge + 0.7 - along, edge + 0.35)
            };
            let driver = if random.random_bool(0.5) { "Host" } else { "Engine" };
            format!(r#"(name: "b{index}", at: ({x}, 0, {z}), driver: {driver}),"#)
        });
        let scene = format!(
            r#"obstacles: [(name: "table", at: (0, 0.375, 0), shape: Box(size: ({size}, 0.75, {size})))],
            targets: [(name: "mug", at: ({mug}, 0.8, {z}), item: true, shape: Ball(radius: 0.05))],
            agents: [{} (name: "a", at: (5, 0, 0), script: "test")]"#,
            String::from_iter(bystanders),
        );
        let mut play = Setup::scene(&scene).script(r#"me.fetch("mug");"#).hz(30).start();
        play.finish(1, 60.0, |_| {});
        let task = play.task(1);
        assert!(
            task.state() == TaskState::Succeeded || task.reason.contains("blocked"),
            "{}: {scene}",
            task.reason
        );
        successes += usize::from(task.state() == TaskState::Succeeded);
    }
    assert!(successes >= 20, "{successes}");
}

#[test]
fn an_actions_range_does_not_reach_through_a_wall() {
    let scene = r#"obstacles: [(name: "wall", at: (0, 1.25, 0), shape: Box(size: (6, 2.5, 0.1)))],
        targets: [(name: "bell", at: (0, 1.2, 0.4), tags: ["bell"])], agents: [(name: "a", at: (0, 0, -0.5), sensors: ["test"], plan: "test")]"#;
    let plan = r#"(script: "actions", goals: [(name: "rung", action: "ring")], actions: [(name: "ring", target: "bell", range: 1.5)])"#;
    let play = Setup::scene(scene)
        .file(SENSORS, r#"(keys: [(key: "bell", sense: Closest(tag: "bell"))])"#)
        .file(PLAN, plan)
        .file(ACTIONS, "fn ring(bell) { print(me.position.z > 0.0); wait(100); }")
        .play(12.0);
    assert_eq!(play.prints(), ["true"]);
}
