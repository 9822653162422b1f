//! Things that ride on others: parents, joints, seats and platforms.

use lookalive_engine::glam::{Vec3, vec3};
use lookalive_engine::{Angles, Joint, Reason, TaskState};

use crate::support::{Play, SCENE, Setup, assert_has, assert_near};

const DECK: &str = r#"(name: "deck", at: (0, 0.15, 0), solid: true, shape: Box(size: (6, 0.3, 6)))"#;

fn scene(fields: &str, script: &str) -> Setup {
    Setup::scene(&format!(r#"script: "test", {fields}"#)).script(script)
}

fn direction(angles: Angles) -> Vec3 {
    let (yaw, pitch) = (angles.yaw.to_radians(), angles.pitch.to_radians());
    vec3(yaw.sin() * pitch.cos(), pitch.sin(), yaw.cos() * pitch.cos())
}

#[track_caller]
fn assert_at(play: &Play, name: &str, expected: Vec3) {
    assert!(
        play.position(name).distance(expected) < 0.02,
        "{name} is at {}, not {expected}",
        play.position(name)
    );
}

#[test]
fn a_child_is_placed_on_its_parent_and_moves_turns_and_tilts_with_it() {
    let things = r#"targets: [(name: "lamp", parent: "mast", at: (0, 1, 0)), (name: "ship", at: (5, 1, 0), yaw: 90)],
        obstacles: [(name: "mast", parent: "ship", at: (0, 0, 2))], markers: [(name: "bow", parent: "ship", at: (0, 0, 3))]"#;
    let script = r#"let ship = target("ship"); wait(1); ship.position = [0, 1, 0]; ship.yaw = 0; print(target("lamp").position.z.round()); wait(1); ship.roll = 90;"#;
    let mut play = scene(things, script).play(0.5);
    assert_at(&play, "lamp", vec3(7.0, 2.0, 0.0));
    assert_at(play.run(1.0), "bow", vec3(0.0, 1.0, 3.0));
    assert_at(play.run(1.0), "lamp", vec3(-1.0, 1.0, 2.0));
    assert_eq!(play.prints(), ["2.0"]);
}

#[test]
fn a_hat_rides_on_a_head_from_a_scene_a_script_and_a_game() {
    let things = r#"agents: [(name: "a")], targets: [(name: "hat", parent: "a", joint: "head", at: (0, 0.2, 0)), (name: "ring", at: (9, 0, 9)), (name: "pin", at: (9, 0, 9))]"#;
    let mut play =
        scene(things, r#"target("ring").attach_to("a", "right_hand"); agent("a").walk_to([4, 0, 0]);"#)
            .start();
    let (pin, agent) = (play.id("pin"), play.agent("a").id);
    play.simulation().set_parent_joint(pin, agent, Joint::LeftFoot).unwrap();
    play.finish(1, 6.0, |play| {
        assert!(play.position("hat").distance(play.agent("a").pose.eyes) < 0.35);
        assert!(play.position("pin").distance(play.position("a")) < 0.6);
        assert!(play.position("ring").distance(play.position("a") + Vec3::Y * 0.8) < 0.6);
    });
}

#[test]
fn a_removed_parent_leaves_its_riders_where_they_are() {
    let things = r#"targets: [(name: "cart", route: (points: [(10, 0, 0)])), (name: "box", parent: "cart", at: (0, 1, 0))]"#;
    let mut play =
        scene(things, r#"wait(2); target("cart").remove(); print(target("box").parent == ());"#).play(4.0);
    assert_at(&play, "box", vec3(2.0, 1.0, 0.0));
    assert_eq!(play.run(0.1).prints(), ["true"]);
}

#[test]
fn a_saved_scene_moves_a_child_on_its_parent_where_the_parent_is_now() {
    let things =
        |child: &str| format!(r#"script: "test", targets: [(name: "cart"), (name: "box", {child})]"#);
    let mut play = Setup::scene(&things(r#"parent: "cart", at: (0, 1, 0)"#))
        .script(r#"target("cart").position = [5, 0, 0];"#)
        .play(0.5);
    for (child, expected) in [
        (r#"parent: "cart", at: (0, 2, 0)"#, vec3(5.0, 2.0, 0.0)),
        ("at: (0, 2, 0)", Vec3::Y * 2.0),
        (r#"parent: "cart", at: (0, 2, 0)"#, vec3(5.0, 2.0, 0.0)),
    ] {
        assert_at(play.save(SCENE, &format!("({})", things(child))).run(0.1), "box", expected);
    }
}

#[test]
fn a_parent_that_cannot_be_followed_is_reported_with_its_line() {
    for (targets, expected) in [
        (
            r#"(name: "a", parent: "b"), (name: "b", parent: "c"), (name: "c", parent: "a"), (name: "d", parent: "a")"#,
            "a ring: `a` rides on `b`, which rides on `c`, which rides on `a`",
        ),
        (r#"(name: "a", parent: "a")"#, "a ring: `a` rides on `a`"),
        (r#"(name: "a", parent: "shipp"), (name: "ship")"#, "nothing named `shipp`"),
        (r#"(name: "a", parent: "b", joint: "head"), (name: "b")"#, "only an agent has joints"),
        (r#"(name: "a", joint: "head")"#, "needs a `parent`"),
        (r#"(name: "a", parent: "b", route: ()), (name: "b")"#, "cannot have `route`"),
    ] {
        let problems = Setup::scene(&format!("\ntargets: [{targets}]")).project().check();
        assert_eq!(problems.len(), 1, "{problems:?}");
        assert_has(&problems[0].to_string(), "test.ron:2:");
        assert_has(&problems[0].to_string(), expected);
    }
    let mut play =
        scene(r#"targets: [(name: "a", parent: "b"), (name: "b")]"#, "\ntarget(\"b\").parent = \"a\";")
            .open("test");
    let problem = play.run(0.1).problem();
    assert_has(&problem, "test.rhai:2:");
    assert_has(&problem, "a ring: `b` rides on `a`, which rides on `b`");
}

#[test]
fn a_sitter_goes_with_its_seat_and_gets_up_where_the_seat_is() {
    let things = r#"agents: [(name: "a", at: (0, 0, 2))], targets: [(name: "cart", at: (0, 0.225, 0), seat: true,
        shape: Box(size: (0.45, 0.45, 0.45)), route: (points: [(10, 0.225, 0)], start_after: 6))]"#;
    let mut play = scene(things, r#"let a = agent("a"); a.sit("cart"); wait(18); a.stand();"#).play(6.0);
    for _ in 0..11 {
        assert!(
            play.run(1.0).position("a").distance(play.position("cart")) < 0.4
                && play.agent("a").seat.is_some()
        );
    }
    assert!(
        play.run(4.0).agent("a").seat.is_none() && play.position("a").distance(vec3(10.0, 0.0, 0.0)) < 1.0
    );
}

#[test]
fn a_platform_carries_whoever_and_whatever_is_on_it() {
    let things = format!(
        r#"agents: [(name: "a", at: (0, 0.3, 0))], targets: [{DECK}, (name: "mug", at: (1, 0.45, 1), item: true)]"#
    );
    let script = r#"let deck = target("deck"); wait(1);
        for i in 0..=180 { deck.position = vec3(0, 0.15 + i / 60.0, 0); wait(0); }
        for i in 0..=240 { deck.position = vec3(i / 60.0, 3.15, 0); wait(0); }"#;
    let mut play = scene(&things, script).start();
    for _ in 0..540 {
        let deck = play.run(1.0 / 60.0).position("deck");
        assert_at(&play, "a", deck + Vec3::Y * 0.15);
        assert_at(&play, "mug", deck + vec3(1.0, 0.3, 1.0));
    }
    assert_near(play.position("a").x, 4.0, 0.01);
}

#[test]
fn a_passenger_walks_about_a_moving_deck_and_gets_off_when_it_stops() {
    let things = format!(
        r#"agents: [(name: "a", at: (-2, 0.3, 0))], targets: [{DECK}], markers: [(name: "bow", parent: "deck", at: (2, 0.15, 0))],
        obstacles: [(name: "mast", parent: "deck", at: (0, 1.15, 0), shape: Box(size: (1, 2, 1)))]"#
    );
    let script = r#"let a = agent("a"); let ride = target("deck").move_to([0, 0.15, 30], 3); wait(1); a.walk_to("bow"); a.walk_to([6, 0, 30]).needs(ride);"#;
    let mut play = scene(&things, script).start();
    play.finish(1, 11.0, |play| {
        let on_deck = play.position("a") - play.position("deck");
        assert!((0.7..3.0).contains(&on_deck.x.abs().max(on_deck.z.abs())), "{on_deck}");
    });
    assert!(play.task(2).span().1 < 7.0);
    assert_at(&play, "a", vec3(2.0, 0.3, 30.0));
    assert_eq!(play.run(8.0).task(3).state(), TaskState::Succeeded, "{}", play.task(3).reason);
    assert_near(play.position("a").y, 0.0, 0.01);
}

#[test]
fn a_passenger_is_no_walker() {
    // The share of time on what rides beside it, the degrees that its head pitches, and the looks that motion draws.
    let ride = |driver: &str, speed: f32| {
        let things = format!(
            r#"agents: [(name: "a", parent: "car", driver: {driver})], targets: [(name: "car", lookable: false), (name: "t", parent: "car", at: (1, 1.5, 0.4), importance: 10)]"#
        );
        let script = format!(
            r#"wait(3); loop {{ target("car").position = vec3(0, 0, (time() - 3) * {speed}); wait(0); }}"#
        );
        let mut play = scene(&things, &script).personality("pick: Ranked(highest: 1)").start();
        let trace = play.trace("a", 60.0);
        let share = trace.iter().filter(|it| it.looking_at.as_deref() == Some("t")).count() as f32
            / trace.len() as f32;
        let bob: f32 =
            trace.windows(2).map(|pair| (pair[1].pose.head.pitch - pair[0].pose.head.pitch).abs()).sum();
        (share, bob, play.looks("a").iter().filter(|look| look.why == Reason::Capture).count())
    };
    for driver in ["Engine", "Host"] {
        let (parked, moving) = (ride(driver, 0.0), ride(driver, 5.0));
        assert!(parked.0 > 0.3 && moving.0 > 0.8 * parked.0, "{driver}: {parked:?} {moving:?}");
        assert!(moving.1 < 1.5 * parked.1 && moving.2 == parked.2, "{driver}: {parked:?} {moving:?}");
    }
}

#[test]
fn a_game_may_move_both_the_vehicle_and_its_passenger() {
    let things = r#"agents: [(name: "a", driver: Host)], targets: [(name: "car", lookable: false)]"#;
    let mut play = scene(things, "").start();
    let (agent, car) = (play.id("a"), play.id("car"));
    play.simulation().set_parent(agent, Some(car)).unwrap();
    for frame in 1..=90 {
        let at = Vec3::Z * 0.2 * frame as f32;
        for thing in [agent, car] {
            play.simulation().set_position(thing, at).unwrap();
        }
        play.advance(1.0 / 45.0);
        assert_at(&play, "a", at);
    }
    play.simulation().teleport(car, Vec3::X * 50.0, 0.0).unwrap();
    assert!(play.position("a").distance(Vec3::X * 50.0) < 0.3);
}

#[test]
fn someone_who_lies_on_a_bed_looks_at_what_is_above() {
    let things = r#"agents: [(name: "a", at: (0, 0.6, 0.9), pitch: 90)], obstacles: [(name: "bed", at: (0, 0.25, 0), shape: Box(size: (1, 0.5, 2)))],
        targets: [(name: "fan", at: (0.5, 2.6, -0.3), importance: 5), (name: "lamp", at: (-0.8, 2.4, -0.9), importance: 5)]"#;
    let mut play = scene(things, "").start();
    let trace = play.trace("a", 30.0);
    assert!(trace[0].pose.eyes.distance(vec3(0.0, 0.6, -0.7)) < 0.15, "{}", trace[0].pose.eyes);
    for name in ["fan", "lamp"] {
        let looks = trace.iter().filter(|it| it.looking_at.as_deref() == Some(name));
        let errors = looks
            .map(|it| direction(it.pose.gaze).angle_between(play.position(name) - it.pose.eyes).to_degrees());
        assert!(errors.filter(|&error| error < 6.0).count() > 60, "{name}");
    }
}
