//! Solid things that move during play, and levels too large for one tile.

use lookalive_engine::glam::{Vec3, Vec3Swizzles, vec3};
use lookalive_engine::{Action, Place, TaskState};

use crate::support::{Setup, assert_near};

const GROUNDS: [&str; 2] = ["Plane(size: (60, 60))", "Hills(height: 2)"];

fn yard(ground: &str, script: &str) -> Setup {
    let scene = format!(
        r#"ground: {ground}, script: "test", agents: [(name: "ada", at: (0, 0, -9))],
        obstacles: [(name: "crate", at: (8, 0, 0), shape: Box(size: (2, 6, 2)), walkable: false)]"#
    );
    Setup::scene(&scene).script(script)
}

#[test]
fn an_obstacle_takes_move_to_and_turn_by() {
    let script = r#"let it = target("crate"); it.move_to([4, 0, 0], 2); it.turn_by(90).speed(45);"#;
    let play = yard(GROUNDS[0], script).play(5.0);
    assert_near(play.task(2).span().1, 4.0, 0.05);
    let it = play.stage.simulation().thing(play.id("crate")).unwrap();
    assert_eq!((it.position, it.yaw.round()), (vec3(4.0, 0.0, 0.0), 90.0));
}

#[test]
fn a_walker_goes_round_a_crate_that_slides_into_its_way() {
    for ground in GROUNDS {
        let script = r#"agent("ada").walk_to([0, 0, 9]); target("crate").move_to([0, 0, 0], 2);"#;
        let mut play = yard(ground, script).start();
        play.finish(2, 20.0, |play| {
            let offset = (play.position("ada") - play.position("crate")).xz().abs();
            assert!(offset.max_element() > 1.1, "{ground}: she is in the crate, at {}", play.position("ada"));
        });
        assert_eq!(play.task(1).state(), TaskState::Succeeded);
    }
}

#[test]
fn a_way_that_a_script_has_just_cleared_can_be_walked() {
    for ground in ["Plane(size: (20, 20))", "Hills(size: (20, 20), height: 1)"] {
        let scene = format!(
            r#"ground: {ground}, script: "test", agents: [(name: "ada", at: (0, 0, -4))], obstacles: [(name: "wall", shape: Box(size: (22, 6, 0.3)))]"#
        );
        let script = r#"let ada = agent("ada"); wait(1); wait(ada.walk_to([0, 0, 4])); target("wall").remove(); ada.walk_to([0, 0, 4]);"#;
        let play = Setup::scene(&scene).script(script).play(12.0);
        assert_eq!(
            [1, 2].map(|id| play.task(id).state()),
            [TaskState::Failed, TaskState::Succeeded],
            "{ground}"
        );
    }
}

#[test]
fn only_the_tiles_near_a_moved_crate_change() {
    let mut play =
        yard("Hills(size: (120, 120))", r#"wait(0.5); target("crate").move_to([9, 0, 0], 2);"#).play(0.25);
    let edges = |play: &mut crate::support::Play, is_near: bool| {
        let chosen =
            play.simulation().navmesh_edges().filter(|(ends, _)| (ends[0].xz().length() < 40.0) == is_near);
        let mut edges: Vec<[[u32; 3]; 2]> =
            chosen.map(|(ends, _)| ends.map(|end| end.to_array().map(f32::to_bits))).collect();
        edges.sort_unstable();
        edges
    };
    let before = [true, false].map(|is_near| edges(&mut play, is_near));
    play.run(3.0);
    assert!(before[0] != edges(&mut play, true));
    assert!(!before[1].is_empty() && before[1] == edges(&mut play, false));
}

#[test]
fn moving_solids_give_the_same_run_on_any_number_of_threads() {
    let scene = r#"ground: Hills(size: (40, 40)), script: "test", crowds: [(name: "w", count: 150, size: (20, 20))],
        obstacles: [(name: "crate", at: (-8, 0, 0), shape: Box(size: (1, 5, 1)), route: (points: [(8, 0, 0)], speed: 3, repeat: true))]"#;
    let run = |threads| -> Vec<Vec3> {
        let setup = Setup::scene(scene).script("for it in agents() { for i in 0..4 { it.wander(8); } }");
        let play = setup.options(|options| options.threads = threads).play(6.0);
        play.stage.simulation().things().map(|thing| thing.position).collect()
    };
    assert_eq!(run(1), run(3));
}

#[test]
fn two_kilometres_of_hills_load_and_are_walked() {
    let scene = r#"ground: Hills(size: (2000, 2000), height: 12, wavelength: 120), agents: [(name: "ada", at: (-950, 0, -950), walk_speed: 50)],
        obstacles: [(name: "wall", shape: Box(size: (300, 30, 1)))]"#;
    let mut play = Setup::scene(scene).hz(20).start();
    let goal = vec3(950.0, 50.0, 950.0);
    let goal =
        goal.with_y(goal.y - play.simulation().ground().distance_along(goal, Vec3::NEG_Y, 100.0).unwrap());
    let ada = play.id("ada");
    let task = play.simulation().queue(ada, Action::WalkTo(Place::Point(goal))).unwrap();
    play.finish(1, 200.0, |_| {});
    assert_eq!(task.state(), TaskState::Succeeded, "{:?}", task.reason());
    assert!(play.position("ada").distance(goal) < 0.3);
}
