//! What motion scores, where it draws the eye, and when it takes the look.

use lookalive_engine::glam::Vec3;
use lookalive_engine::{Joint, Reason};

use crate::support::{Look, Play, Setup, assert_near};

const ADA: &str = r#"agents: [(name: "ada")]"#;
const NEAR: &str = r#"(name: "near", at: (-0.3, 1.5, 1), importance: 10)"#;

/// `ada` scores what she sees in every tick, and is never captured.
fn scoring(scene: &str) -> Setup {
    Setup::scene(scene).keen("detection_interval_idle: 0.001, detection_interval_walking: 0.001, capture: 0")
}

fn motion_at(play: &Play, name: &str, time: f64) -> f32 {
    play.look_from("ada", time).candidate(name).motion
}

fn captures(play: &Play, agent: &str) -> Vec<Look> {
    play.looks(agent).into_iter().filter(|look| look.why == Reason::Capture).collect()
}

/// When `ada`, who never misses a change, is captured.
fn capture_times(setup: Setup, seconds: f64) -> Vec<f64> {
    let play = setup.personality("capture: 1, reaction_spread: 0").play(seconds);
    captures(&play, "ada").iter().map(|look| look.time).collect()
}

/// In how many of 200 seeds the ball is looked at within half a second of t = 5, and in how many ever.
fn catches(setup: &Setup) -> (usize, usize) {
    let outcomes = (0..200).map(|seed| {
        let looks = setup.clone().seed(seed).play(7.0).looks("ada");
        let in_time = looks.iter().any(|look| look.at == "ball" && (5.0..=5.5).contains(&look.time));
        (usize::from(in_time), usize::from(looks.iter().any(|look| look.at == "ball")))
    });
    outcomes.fold((0, 0), |sum, one| (sum.0 + one.0, sum.1 + one.1))
}

#[test]
fn a_ball_that_starts_to_roll_six_metres_off_is_looked_at_within_half_a_second_but_never_behind_a_wall() {
    let wall = r#"obstacles: [(name: "wall", at: (0, 1.5, 3), shape: Box(size: (12, 3, 0.2)))]"#;
    let balls = [
        ("route: (points: [(4, 0.15, 6)], start_after: 5)", ""),
        ("route: (points: [(0, 0.15, 3.5)], start_after: 5)", ""),
        ("dynamic: true", r#"wait(5); target("ball").launch([1.5, 0, 0]);"#),
    ];
    for (ball, script) in balls {
        let setup = |obstacles| {
            let targets = format!(r#"targets: [{NEAR}, (name: "ball", at: (0, 0.15, 6), {ball})]"#);
            Setup::scene(&format!(r#"{ADA}, {targets}, script: "test", {obstacles}"#)).script(script)
        };
        let (in_time, _) = catches(&setup(""));
        println!("{ball}: {in_time} of 200");
        assert!(in_time >= 160);
        assert_eq!(catches(&setup(wall)), (0, 0));
    }
}

#[test]
fn a_start_and_a_turn_score_1_and_fade_to_the_fifth_of_steady_motion_and_of_a_stop() {
    let ball =
        r#"(name: "ball", at: (-2, 1.6, 4), route: (points: [(1, 1.6, 4), (1, 4.6, 4)], start_after: 2))"#;
    for hz in [20, 60, 240] {
        let play = scoring(&format!("{ADA}, targets: [{ball}]")).hz(hz).play(10.0);
        let expected = [
            (1.9, 0.0),
            (2.1, 0.93),
            (2.5, 0.58),
            (3.5, 0.2),
            (5.15, 0.9),
            (6.5, 0.2),
            (8.5, 0.2),
            (9.2, 0.0),
        ];
        for (time, motion) in expected {
            assert_near(motion_at(&play, "ball", time), motion, if motion > 0.2 { 0.06 } else { 1e-6 });
        }
    }
}

#[test]
fn only_a_sharp_enough_turn_or_speed_up_is_a_change() {
    let motion_after = |goal: &str, speed: f64| {
        let script =
            format!(r#"let b = target("ball"); b.move_to([0, 1.6, 3], 1); b.move_to({goal}, {speed});"#);
        let scene = format!(r#"{ADA}, script: "test", targets: [(name: "ball", at: (-3, 1.6, 3))]"#);
        motion_at(&scoring(&scene).script(&script).play(4.0), "ball", 3.3) > 0.5
    };
    // Turns of 11 and 45 degrees, and speeds of 1.2 and 2 times.
    assert_eq!([motion_after("[5, 2.6, 3]", 1.0), motion_after("[3, 4.6, 3]", 1.0)], [false, true]);
    assert_eq!([motion_after("[5, 1.6, 3]", 1.2), motion_after("[5, 1.6, 3]", 2.0)], [false, true]);
}

#[test]
fn motion_is_judged_by_how_it_looks_from_the_eyes() {
    let most_motion = |at: &str, to: &str, speed: f64| {
        let ball =
            format!(r#"(name: "ball", at: {at}, route: (points: [{to}], speed: {speed}, start_after: 1))"#);
        let looks = scoring(&format!("{ADA}, targets: [{ball}]")).play(1.5).looks("ada");
        looks.iter().map(|look| look.candidate("ball").motion).fold(0.0, f32::max)
    };
    // 0.1 m/s is 2.9 degrees a second at 2 m, and 0.6 at 9 m.
    assert!(most_motion("(0, 1.6, 2)", "(1, 1.6, 2)", 0.1) > 0.8);
    assert_eq!(most_motion("(0, 1.6, 9)", "(1, 1.6, 9)", 0.1), 0.0);
    // Straight at the face, it crosses nothing and only grows.
    assert!(most_motion("(0, 1.6, 6)", "(0, 1.6, 0)", 6.0) > 0.8);
    assert_eq!(most_motion("(0, 1.6, 6)", "(0, 1.6, 0)", 0.5), 0.0);
}

#[test]
fn what_slows_down_counts_as_moving_until_half_the_speed_that_it_took() {
    // At 4 m, 0.08 m/s is 1.1 degrees a second: between the two thresholds.
    let motion_after = |first_speed: f64| {
        let script = format!(
            r#"let b = target("ball"); b.move_to([{first_speed}, 1.6, 4], {first_speed}); b.move_to([1, 1.6, 4], 0.08);"#
        );
        let scene = format!(r#"{ADA}, script: "test", targets: [(name: "ball", at: (0, 1.6, 4))]"#);
        motion_at(&scoring(&scene).script(&script).play(4.0), "ball", 3.5)
    };
    assert_eq!([motion_after(0.14), motion_after(0.08)], [0.2, 0.0]);
}

#[test]
fn still_things_that_a_walker_passes_have_no_motion_and_never_capture() {
    let scene = r#"agents: [(name: "ada", script: "test"), (name: "bo", at: (-1.2, 0, 12), gaze_active: false)],
        obstacles: [(name: "wall", at: (2, 1.5, 13), shape: Box(size: (2, 3, 0.2)))],
        targets: [(name: "post", at: (0.6, 1.5, 5)), (name: "round_the_corner", at: (2, 1, 16)),
            (name: "lying", at: (1, 0.15, 20), dynamic: true)]"#;
    let play = scoring(scene)
        .script("me.walk_to([0, 0, 25]);")
        .personality(r#"extends: "keen", capture: 1"#)
        .play(18.0);
    let candidates: Vec<_> = play.looks("ada").into_iter().flat_map(|look| look.candidates).collect();
    let names: std::collections::BTreeSet<&str> = candidates.iter().map(|seen| seen.name.as_str()).collect();
    assert_eq!(names, ["bo", "lying", "post", "round_the_corner"].into());
    assert!(candidates.iter().all(|candidate| candidate.motion == 0.0));
    assert_eq!(captures(&play, "ada"), []);
}

/// `bo` faces `ada` from 4 m and runs the script.
fn facing_bo(script: &str, extra: &str) -> Setup {
    let bo = r#"(name: "bo", at: (0, 0, 4), yaw: 180, script: "test", gaze_active: false)"#;
    Setup::scene(&format!(r#"agents: [(name: "ada"), {bo}], {extra}"#)).script(script)
}

#[test]
fn a_wave_draws_the_eye_to_the_hand_once_and_then_it_goes_back_to_the_face() {
    // His left is her right, which is -X.
    for (layer, joint, side) in [("left_arm", Joint::LeftHand, -1.0), ("right_arm", Joint::RightHand, 1.0)] {
        for hz in [20, 60, 240] {
            let script = format!(r#"wait(2); me.play("wave", 4).layer("{layer}");"#);
            let mut play = facing_bo(&script, "").keen("capture: 1").hz(hz).start();
            let face = Some(Vec3::new(0.0, 1.6, 4.0));
            assert_eq!(play.run(2.0).agent("ada").pose.point, face);
            for ada in play.run(0.5).trace("ada", 3.4) {
                let point = ada.pose.point.unwrap();
                assert!((0.25..0.7).contains(&(point.x * side)) && point.y > 1.3, "{point}");
            }
            assert_eq!(play.run(1.5).agent("ada").pose.point, face);
            let [capture] = &captures(&play, "ada")[..] else { panic!("{:?}", captures(&play, "ada")) };
            assert!(capture.time < 2.35 && capture.candidate("bo").motion > 0.7);
            assert_eq!((capture.candidate("bo").joint, motion_at(&play, "bo", 5.0)), (Some(joint), 0.2));
        }
    }
}

#[test]
fn a_hand_that_waves_behind_a_wall_draws_nothing() {
    let wall = r#"obstacles: [(name: "wall", at: (1.1, 1.5, 3.4), shape: Box(size: (2, 3, 0.1)))]"#;
    let mut play = facing_bo(r#"wait(2); me.play("wave", 3);"#, wall).keen("capture: 1").start();
    assert!(play.run(1.0).trace("ada", 5.0).iter().all(|ada| ada.pose.point.unwrap().x == 0.0));
    assert_eq!(captures(&play, "ada"), []);
}

#[test]
fn a_walker_is_noticed_once_as_he_sets_off_and_is_looked_at_in_the_face_unless_he_waves() {
    for (speed, hz) in [(0.6, 60), (1.4, 20), (1.4, 60), (1.4, 240), (2.5, 60)] {
        let scene = r#"agents: [(name: "ada"), (name: "bo", at: (-12, 0, 6), yaw: 90, script: "test")]"#;
        let script = format!(r#"wait(1); me.walk_to([14, 0, 6]).speed({speed}); wait(5); me.play("wave");"#);
        let mut play =
            Setup::scene(scene).script(&script).keen("detection_radius: 15, capture: 1").hz(hz).start();
        assert!(play.run(0.6).trace("ada", 5.4).iter().all(|ada| ada.pose.point.unwrap().y == 1.6));
        assert_eq!((captures(&play, "ada").len(), motion_at(&play, "bo", 4.0)), (1, 0.2), "{speed} {hz}");
        let waving = play.run(1.0).look_from("ada", 6.3);
        assert_eq!(waving.candidate("bo").joint, Some(Joint::RightHand), "{speed} {hz}");
    }
}

#[test]
fn a_turn_of_the_head_or_of_the_body_is_steady_motion_and_no_event() {
    for task in ["look_at([9, 1.6, 4], 2)", r#"play("shake_head")"#, "turn_by(170)"] {
        let play = facing_bo(&format!("wait(2); me.{task};"), "").keen("capture: 1").play(5.0);
        assert_eq!((motion_at(&play, "bo", 2.3), captures(&play, "ada").len()), (0.2, 0), "{task}");
    }
}

/// A cat strolls to the right from `x`, past a wall that ends straight ahead of `ada`.
fn cat_from(x: f64, wall_width: f64) -> Setup {
    let wall = format!(
        r#"(name: "wall", at: ({}, 1.5, 3), shape: Box(size: ({wall_width}, 3, 0.02)))"#,
        -wall_width / 2.0
    );
    let cat = format!(r#"(name: "cat", at: ({x}, 0.2, 6), route: (points: [(4.5, 0.2, 6)]))"#);
    Setup::scene(&format!("{ADA}, obstacles: [{wall}], targets: [{NEAR}, {cat}]"))
}

#[test]
fn coming_out_from_cover_is_an_appearance_unless_it_has_only_just_gone_behind() {
    for x in [-0.7, -4.0, -11.0] {
        let [time] = capture_times(cat_from(x, 6.0), 15.0)[..] else { panic!("from {x}") };
        assert_near(time, -x + 0.25, 0.07);
    }
    let play = cat_from(-4.0, 6.0).personality("capture: 1, reaction_spread: 0").play(5.0);
    assert!(captures(&play, "ada")[0].candidate("cat").motion > 0.8);
    // A pillar hides it for a second.
    assert_eq!(capture_times(cat_from(-4.8, 0.5), 9.0), [0.0; 0]);
}

#[test]
fn cover_works_alike_for_those_who_scan_often_or_seldom_and_see_near_or_far() {
    for (interval, radius) in [(0.1, 5), (0.1, 20), (30.0, 5), (30.0, 20)] {
        let personality =
            format!("capture: 1, detection_interval_idle: {interval}, detection_radius: {radius}");
        let count = |setup: Setup| captures(&setup.personality(&personality).play(9.0), "ada").len();
        // The cat starts outside the smaller box, so one who seldom scans knows of it only from its motion.
        assert_eq!([count(cat_from(-4.0, 6.0)), count(cat_from(-5.8, 0.5))], [1, 0], "{personality}");
    }
}

#[test]
fn a_change_reaches_the_far_corner_of_any_box_and_no_further() {
    for radius in [1.0, 5.0, 40.0] {
        let captures_at = |share: f64| {
            let (x, z) = (radius * share, 2.0 * radius * share);
            let route = format!("(points: [({x}, 1, {z})], speed: {radius}, start_after: 1)");
            let bird = format!(r#"(name: "bird", at: ({x}, {}, {z}), route: {route})"#, 1.6 + radius * 0.95);
            let setup = Setup::scene(&format!("{ADA}, ground: Plane(size: (400, 400)), targets: [{bird}]"));
            captures(&setup.personality(&format!("detection_radius: {radius}, capture: 1")).play(2.0), "ada")
                .len()
        };
        assert_eq!([captures_at(0.99), captures_at(1.2)], [1, 0], "{radius}");
    }
}

#[test]
fn in_a_milling_crowd_of_twenty_nobody_is_captured_ten_times_a_minute() {
    let scene = format!(
        r#"{ADA}, crowds: [(name: "other", count: 20, at: (0, 0, 5), size: (7, 7), sequence: "mill")]"#
    );
    let mill =
        r#"(repeat: true, steps: [(do: Wander(3)), (do: Idle(1)), (do: Play(clip: "wave", seconds: 1))])"#;
    let play = Setup::scene(&scene).file("configs/sequences/mill.ron", mill).hz(30).play(300.0);
    let everyone = (0..20).map(|index| format!("other_{index}")).chain(["ada".into()]);
    let rates: Vec<f64> = everyone.map(|name| captures(&play, &name).len() as f64 / 5.0).collect();
    println!("{rates:?}");
    assert!(rates.iter().all(|rate| (1.0..10.0).contains(rate)));
}

#[test]
fn what_rushes_into_the_box_appears_and_what_strolls_in_does_not() {
    for (from, to) in [("(0, 1.6, 30)", "(0, 1.6, 0.5)"), ("(25, 1.6, 4)", "(-25, 1.6, 4)")] {
        let times = |speed: f64| {
            let ball = format!(r#"(name: "ball", at: {from}, route: (points: [{to}], speed: {speed}))"#);
            let setup = Setup::scene(&format!("{ADA}, targets: [{NEAR}, {ball}]"));
            capture_times(setup, 24.0 / speed)
        };
        let [time] = times(8.0)[..] else { panic!("{from}: {:?}", times(8.0)) };
        assert_near(time, 2.8, 0.15);
        assert_eq!(times(1.5), [0.0; 0]);
    }
}
