//! Dynamic targets, and `launch`.

use lookalive_engine::glam::Vec3;

use crate::support::{Play, SCENE, Setup, assert_has, assert_near};

fn with_ball(fields: &str, extra: &str, script: &str) -> Setup {
    let ball = format!(r#"targets: [(name: "ball", dynamic: true, {fields})]"#);
    Setup::scene(&format!(r#"{ball}, script: "test", {extra}"#))
        .script(&format!(r#"let ball = target("ball"); {script}"#))
}

fn flight(play: &mut Play, seconds: f64) -> Vec<Vec3> {
    (0..(seconds * 10.0) as u32).map(|_| play.run(0.1).position("ball")).collect()
}

#[test]
fn a_thrown_ball_follows_its_parabola_bounces_and_comes_to_rest_at_any_tick_rate() {
    for hz in [10, 60, 240] {
        let mut play = with_ball("at: (0, 1, 0)", "", "ball.launch([3, 5, 0]);").hz(hz).start();
        let path = flight(&mut play, 20.0);
        assert!(path[4].abs_diff_eq(Vec3::new(1.5, 1.0 + 2.5 - 9.81 / 8.0, 0.0), 0.02), "{}", path[4]);
        let rebound = path[12..].iter().map(|point| point.y).fold(0.0, f32::max);
        assert!((0.4..1.0).contains(&rebound), "{hz}: {rebound}");
        assert!(path[199] == path[190] && path[199].x > 5.0, "{hz}: {}", path[199]);
        assert_near(path[199].y, 0.15, 0.01);
    }
}

#[test]
fn every_shape_lands_upright_on_what_is_solid_and_falls_when_that_goes() {
    let table = r#"obstacles: [(name: "table", at: (0, 0.5, 0))]"#;
    for shape in [
        "Ball(radius: 0.2)",
        "Box(size: (0.1, 0.4, 0.3))",
        "Cylinder(radius: 0.1, height: 0.4)",
        "Capsule(radius: 0.1, height: 0.4)",
    ] {
        let mut play = with_ball(&format!("at: (0, 2, 0), yaw: 30, shape: {shape}"), table, "").play(6.0);
        assert!(play.position("ball").abs_diff_eq(Vec3::Y * 1.2, 0.02), "{shape}: {}", play.position("ball"));
        let (ball, table) = (play.id("ball"), play.id("table"));
        assert_near(play.simulation().thing(ball).unwrap().yaw, 30.0, 1.0);
        play.simulation().remove(table);
        assert_near(play.run(4.0).position("ball").y, 0.2, 0.01);
    }
}

#[test]
fn a_fast_ball_goes_through_no_thin_wall_and_no_bystander() {
    let wall = r#"obstacles: [(name: "wall", at: (0, 2, 6), shape: Box(size: (40, 4, 0.02)))]"#;
    for (extra, speed) in [(wall, 15), (wall, 100), (r#"agents: [(name: "bo", at: (0, 0, 6))]"#, 30)] {
        let mut play =
            with_ball("at: (0, 1.4, 0)", extra, &format!("ball.launch(vec3(0, 0, {speed}));")).start();
        let path = flight(&mut play, 2.0);
        assert!(path.iter().all(|point| point.z < 6.0) && path[19].z < 4.0, "{extra} {speed}");
    }
}

#[test]
fn a_ball_rolls_down_into_a_hollow_and_one_that_falls_off_the_edge_does_no_harm() {
    let mut play = with_ball("at: (3, 4, 3)", "ground: Hills(height: 5)", "").start();
    let path = flight(&mut play, 40.0);
    assert!(path[399].distance(path[390]) < 0.2 && path[399].y < path[10].y - 1.0 && path[399].y > -2.5);

    let mut play = with_ball("at: (60, 0, 0)", "", "wait(400); ball.position = [0, 1, 0];").hz(10).start();
    assert!((-100_000.0..-90_000.0).contains(&play.run(399.0).position("ball").y));
    assert_near(play.run(5.0).position("ball").y, 0.15, 0.01);
}

#[test]
fn an_item_is_carried_without_falling_and_flies_from_the_hand() {
    let script =
        r#"wait(agent("ada").fetch(ball)); wait(1); print(ball.position.y > 0.9); ball.launch([0, 4, 4]);"#;
    let play = with_ball("at: (0, 0.15, 2), item: true", r#"agents: [(name: "ada")]"#, script).play(8.0);
    let ada = play.agent("ada").id;
    assert_eq!((play.held_by(ada), play.prints()), (0, vec!["true"]));
    assert!(play.position("ball").z > 7.0);
}

#[test]
fn walkers_kick_nothing_and_a_task_or_a_script_may_move_a_body() {
    let script = r#"wait(agent("ada").walk_to([0, 0, 4])); print(ball.position.z);
        wait(ball.move_to([2, 3, 2], 2)); print(ball.position.y); wait(5); print(ball.position.y < 0.16);
        ball.position = [0, 2, 9]; ball.launch([1, 0, 0]); wait(0.5); print(ball.position.x > 0.49);
        ball.remove(); add_target(#{name: "ball", at: [5, 1, 5], dynamic: true});"#;
    let play = with_ball("at: (0, 0.15, 2)", r#"agents: [(name: "ada")]"#, script).play(15.0);
    assert_eq!(play.prints(), ["2.0", "3.0", "true", "true"]);
    assert!(play.position("ball").abs_diff_eq(Vec3::new(5.0, 0.15, 5.0), 0.01));
}

#[test]
fn a_save_leaves_a_ball_in_flight_unless_it_says_otherwise() {
    let scene = |fields| format!(r#"(script: "test", targets: [(name: "ball", at: (0, 30, 0), {fields})])"#);
    let mut play = with_ball("at: (0, 30, 0)", "", "ball.launch([2, 0, 0]);").play(0.5);
    play.save(SCENE, &scene("dynamic: true, shape: Ball(radius: 0.5)")).run(0.5);
    assert!(play.position("ball").abs_diff_eq(Vec3::new(2.0, 30.0 - 9.81 / 2.0, 0.0), 0.05));
    let stopped = play.save(SCENE, &scene("")).position("ball");
    assert_eq!(play.run(1.0).position("ball"), stopped);
}

#[test]
fn what_cannot_be_launched_or_dynamic_says_why() {
    let mistakes = [
        (r#"target("vase").launch([1, 0, 0]);"#, "`vase` cannot be launched; give it `dynamic: true`"),
        ("me.launch([1, 0, 0]);", "`ada` is an agent, and this needs a target"),
        (r#"target("vase").launch("bo");"#, "expected a velocity"),
        (r#"target("vase").launch([0.0 / 0.0, 0, 0]);"#, "NaN"),
        (r#"target("vase").launch([900, 0, 0]);"#, "a speed must be from 0 to 300"),
        (r#"target("vase").launch(1, 2, 3);"#, "write `thing.launch([x, y, z])`"),
    ];
    for (script, message) in mistakes {
        assert_has(&Setup::ada(script).open("test").run(0.1).problem(), message);
    }
    for fields in ["solid: true", "seat: true", "route: ()"] {
        assert_has(&with_ball(fields, "", "").open("test").problem(), "a dynamic target can have no route");
    }
}

#[test]
fn a_slow_throw_goes_as_far_kilometres_out_and_cancels_a_move() {
    for (x, hz) in [(0.0, 60), (5000.0, 1000), (20_000.0, 240)] {
        let script = format!("ball.move_to([{x}, 9, 9], 0.1); wait(0.1); ball.launch([0.5, 4, 0]);");
        let extra = "ground: Plane(size: (50000, 50000))";
        let mut play = with_ball(&format!("at: ({x}, 1, 0)"), extra, &script).hz(hz).play(0.9);
        assert_near(play.position("ball").x - x, 0.4, 0.01);
        assert_eq!(play.task(1).reason, "it was launched");
        assert_near(play.run(4.0).position("ball").y, 0.15, 0.01);
    }
}

#[test]
fn what_starts_under_the_ground_is_lifted_onto_it() {
    for (ground, height) in [("Hills(height: 0.01, floor: 2)", 2.15), ("Plane()", 0.15)] {
        let play = with_ball("at: (4, -30, 9)", &format!("ground: {ground}"), "").play(2.0);
        assert_near(play.position("ball").y, height, 0.01);
    }
}
