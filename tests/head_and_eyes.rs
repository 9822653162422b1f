//! How head, eyes, lids and limbs move.

use lookalive_engine::glam::{Vec3, vec3};
use lookalive_engine::{Angles, Pose};
use rand::{RngExt, SeedableRng};

use crate::support::{Setup, assert_near, degrees_apart};

/// Moves a watched target along `path` for 8 s, and checks limits and smoothness in every tick.
fn assert_smooth(hz: u32, gaze: &str, mut path: impl FnMut(f32) -> Vec3) {
    let mut play = Setup::scene(&format!(r#"agents: [(name: "ada", {gaze})], targets: [(name: "t")]"#))
        .keen("")
        .hz(hz)
        .start();
    let (target, seconds) = (play.id("t"), 1.0 / hz as f32);
    let mut before = play.agent("ada").pose;
    for tick in 0..8 * hz {
        play.simulation().set_position(target, path(tick as f32 * seconds)).unwrap();
        play.step();
        let pose = play.agent("ada").pose;
        let Pose { head, eye, gaze, lid, .. } = pose;
        // A NaN fails every one of these.
        assert!(head.yaw.abs() <= 80.001 && (-55.001..=50.001).contains(&head.pitch), "{pose:?}");
        assert!(eye.yaw.abs() <= 45.001 && (-40.001..=30.001).contains(&eye.pitch), "{pose:?}");
        assert!((0.0..=1.0).contains(&lid) && gaze.direction().is_finite(), "{pose:?}");
        let step = |a: Angles, b: Angles| (a.yaw - b.yaw).hypot(a.pitch - b.pitch) / seconds;
        assert!(step(head, before.head) <= 300.5, "{before:?}\n{pose:?}");
        assert!(step(eye, before.eye) <= 800.0, "{before:?}\n{pose:?}");
        before = pose;
    }
}

#[test]
fn a_target_that_circles_passes_overhead_or_goes_through_the_eyes_causes_no_flip_or_jump() {
    for (hz, gaze) in [30, 240].into_iter().flat_map(|hz| [(hz, r#"gaze_override: "t""#), (hz, "")]) {
        assert_smooth(hz, gaze, |time| vec3(2.0 * (2.0 * time).sin(), 1.6, 2.0 * (2.0 * time).cos()));
        assert_smooth(hz, gaze, |time| vec3(0.0, 3.0, 4.0 - time));
        assert_smooth(hz, gaze, |time| vec3(0.001, 0.0, 4.0 - time));
        assert_smooth(hz, gaze, |time| vec3(0.0, 1.6, (2.0 - time).max(0.0) - (time - 4.0).max(0.0)));
    }
}

#[test]
fn a_target_that_jumps_about_at_random_causes_no_flip_or_jump() {
    for seed in 0..10 {
        let (mut random, mut at) = (rand_pcg::Pcg32::seed_from_u64(seed), Vec3::Z);
        assert_smooth(60, r#"gaze_override: "t""#, |_| {
            if random.random_bool(0.05) {
                at = Vec3::Y * 1.6 + Vec3::from([(); 3].map(|()| random.random_range(-2.0..2.0)));
            }
            at
        });
    }
}

#[test]
fn a_target_that_wavers_behind_the_back_does_not_swing_the_head() {
    let fields = r#"agents: [(name: "ada", gaze_override: "t")],
        targets: [(name: "t", at: (0.5, 1.6, -3), route: (points: [(-0.5, 1.6, -3)], repeat: true))]"#;
    let trace = Setup::scene(fields).play(1.0).trace("ada", 6.0);
    assert!(trace.iter().all(|ada| ada.pose.head.yaw > 79.0));
}

#[test]
fn the_eyes_lead_the_head_follows_and_both_do_so_at_any_tick_rate() {
    for hz in [20, 60, 1000] {
        let mut play = Setup::ada("me.gaze_override = [3, 3, 4];").hz(hz).play(0.2);
        let early = play.agent("ada").pose;
        assert_near(early.gaze.yaw, 36.87, 0.2);
        assert_near(early.head.yaw, 19.0, 0.2);
        let settled = play.run(2.0).agent("ada").pose;
        assert!(settled.gaze.direction().abs_diff_eq(vec3(3.0, 1.4, 4.0).normalize(), 1e-4));
        assert_near(settled.head.yaw, 0.8 * 36.87, 0.05);
    }
}

#[test]
fn gaze_stays_on_its_point_while_the_body_turns() {
    let trace =
        Setup::ada(r#"me.gaze_override = "vase"; wait(1); me.turn_by(70);"#).play(1.0).trace("ada", 2.0);
    assert!(trace.iter().all(|ada| degrees_apart(ada.pose.gaze.yaw, 0.0) < 0.5));
    assert_near(trace.last().unwrap().pose.body_yaw, 70, 0.001);
}

#[test]
fn each_clip_moves_its_own_part_and_leaves_it_at_rest() {
    let range = |script: &str, part: fn(&Pose) -> f32| {
        let trace = Setup::ada(&format!("me.gaze_active = false; {script};")).start().trace("ada", 4.0);
        assert_near(part(&trace[trace.len() - 1].pose), part(&Setup::ada("").start().agent("ada").pose), 0.1);
        let values = || trace.iter().map(|ada| part(&ada.pose));
        values().fold(f32::MIN, f32::max) - values().fold(f32::MAX, f32::min)
    };
    assert!(range(r#"me.play("nod")"#, |pose| pose.head.pitch) > 15.0);
    assert!(range(r#"me.play("nod")"#, |pose| pose.head.yaw) == 0.0);
    assert!(range(r#"me.play("shake_head")"#, |pose| pose.head.yaw) > 30.0);
    assert!(range(r#"me.play("wave")"#, |pose| pose.limbs.arms[1].spread) > 60.0);
    assert!(range(r#"me.play("wave").layer("left_arm")"#, |pose| pose.limbs.arms[0].spread) > 60.0);
    assert!(range(r#"me.play("wave").layer("left_arm")"#, |pose| pose.limbs.arms[1].spread) == 0.0);
    assert!(range("me.walk_to([0, 0, 3])", |pose| pose.limbs.legs[0].swing) > 40.0);
}

#[test]
fn agents_blink_about_seventeen_times_a_minute() {
    let trace = Setup::ada("").start().trace("ada", 300.0);
    let blinks = trace.windows(2).filter(|pair| pair[0].pose.lid < 0.7 && pair[1].pose.lid >= 0.7).count();
    assert_near(blinks as f64 / 5.0, 17, 2.0);
}
