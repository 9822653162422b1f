//! Bodies of other sizes than a person's.

use lookalive_engine::glam::vec3;
use lookalive_engine::{Action, Place, Spec, TaskState};

use crate::support::{SCENE, Setup, assert_has};

/// A lintel with 2 m under it at z = 0, and a rail with 0.5 m under it at z = 6.
fn yard(agent: &str) -> String {
    format!(
        r#"ground: Plane(size: (10, 20)), agents: [{agent}], obstacles: [
        (name: "lintel", at: (0, 3, 0), shape: Box(size: (10, 2, 0.5))), (name: "rail", at: (0, 1, 6), shape: Box(size: (10, 1, 0.2)))]"#
    )
}

#[test]
fn a_cat_goes_under_a_rail_and_a_giant_does_not_go_under_a_lintel() {
    for (eye_height, goal, expected) in [
        (0.3, 8, TaskState::Succeeded),
        (1.6, 8, TaskState::Failed),
        (1.6, 3, TaskState::Succeeded),
        (4.0, 3, TaskState::Failed),
    ] {
        let agent = format!(r#"(name: "a", at: (0, 0, -5), eye_height: {eye_height}, script: "test")"#);
        let play = Setup::scene(&yard(&agent)).script(&format!("me.walk_to([0, 0, {goal}]);")).play(12.0);
        assert_eq!(play.task(1).state(), expected, "eyes at {eye_height} m, to z = {goal}");
        assert!(play.position("a").y.abs() < 0.01);
    }
}

#[test]
fn a_radius_decides_which_gaps_a_body_fits_through() {
    for (radius, expected) in [(0.15, TaskState::Succeeded), (0.3, TaskState::Failed)] {
        let scene = format!(
            r#"ground: Plane(size: (10, 10)), agents: [(name: "a", at: (2, 0, -3), radius: {radius}, script: "test")],
            obstacles: [(name: "l", at: (-3.2, 1, 0), shape: Box(size: (6, 2, 0.2))), (name: "r", at: (3.2, 1, 0), shape: Box(size: (6, 2, 0.2)))]"#
        );
        assert_eq!(
            Setup::scene(&scene).script("me.walk_to([2, 0, 3]);").play(10.0).task(1).state(),
            expected
        );
    }
}

#[test]
fn a_size_that_comes_during_play_gets_its_own_paths() {
    let mut play = Setup::scene(&yard(r#"(name: "a", at: (0, 0, 4))"#)).play(0.5);
    let cat = play
        .stage
        .add_agent(Spec::named("cat").at(vec3(2.0, 0.0, 4.0)).eye_height(0.3).walked_by_engine())
        .unwrap();
    let added = play.simulation().queue(cat, Action::WalkTo(Place::Point(vec3(2.0, 0.0, 8.0)))).unwrap();
    play.run(6.0).save(SCENE, &format!("({})", yard(r#"(name: "a", at: (0, 0, 4), eye_height: 0.2)"#)));
    let shrunk = play.id("a");
    let edited = play.simulation().queue(shrunk, Action::WalkTo(Place::Point(vec3(0.0, 0.0, 8.0)))).unwrap();
    play.run(6.0);
    assert_eq!([added.state(), edited.state()], [TaskState::Succeeded; 2]);
}

#[test]
fn a_body_that_fits_nowhere_is_reported_with_its_line() {
    let scene = "ground: Plane(size: (6, 6)), obstacles: [(name: \"roof\", at: (0, 2.6, 0), shape: Box(size: (6, 0.2, 6)))],
        agents: [(name: \"ada\", at: (2, 0, 2)),\n(name: \"troll\", eye_height: 3)]";
    let problems = Setup::scene(scene).project().check();
    assert_eq!(problems.len(), 1, "{problems:?}");
    assert_has(&problems[0].to_string(), "test.ron:3:");
    assert_has(&problems[0].to_string(), "`troll` fits nowhere");
}
