//! How head, eyes, lids and limbs move.

use lookalive_engine::glam::{Vec3, vec2, vec3};
use lookalive_engine::{AgentState, Angles, Pose};
use rand::{RngExt, SeedableRng};

use crate::support::{STARING, Setup, assert_near, degrees_apart};

/// Moves a watched target along `path` for 8 s, and checks limits and smoothness in every tick.
fn assert_smooth(hz: u32, gaze: &str, mut path: impl FnMut(f32) -> Vec3) {
    let mut play = Setup::scene(&format!(r#"agents: [(name: "ada", {gaze})], targets: [(name: "t")]"#))
        .script("loop { wait(me.wander(1)); me.yaw = random(0, 360); me.position = [0, 0, 0]; wait(me.turn_by(200)); }")
        .keen("")
        .hz(hz)
        .start();
    let (target, seconds) = (play.id("t"), 1.0 / hz as f32);
    let mut before = play.agent("ada").pose;
    for tick in 0..8 * hz {
        play.simulation().set_position(target, path(tick as f32 * seconds)).unwrap();
        play.step();
        let pose = play.agent("ada").pose;
        let on_body =
            |pose: Pose| Angles { yaw: (pose.head.yaw - pose.body_yaw + 540.0) % 360.0 - 180.0, ..pose.head };
        let (Pose { eye, gaze, lid, .. }, head, fixation) = (pose, on_body(pose), play.gaze("ada").fixation);
        // A NaN fails every one of these.
        assert!(head.yaw.abs() <= 80.001 && (-55.001..=50.001).contains(&head.pitch), "{pose:?}");
        assert!(eye.yaw.abs() <= 45.001 && (-40.001..=30.001).contains(&eye.pitch), "{pose:?}");
        assert!(
            (0.0..=1.0).contains(&lid) && gaze.direction().is_finite() && fixation.is_finite(),
            "{pose:?}"
        );
        let step = |a: Angles, b: Angles| (a.yaw - b.yaw).hypot(a.pitch - b.pitch) / seconds;
        // A walk's bob adds up to 15 degrees a second.
        let bob = if pose.limbs.legs[0].swing == 0.0 { 0.0 } else { 15.0 };
        assert!(step(head, on_body(before)) <= 300.5 + bob, "{before:?}\n{pose:?}");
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
fn no_random_path_with_teleports_gives_a_nan_a_jump_or_an_angle_past_its_limit() {
    for seed in 0..60 {
        let (mut random, mut at, mut velocity) = (rand_pcg::Pcg32::seed_from_u64(seed), Vec3::Z, Vec3::ZERO);
        let hz = [10, 30, 60, 240, 500][seed as usize % 5];
        let gaze = [r#"gaze_override: "t""#, r#"gaze_override: "t", script: "test""#, r#"script: "test""#]
            [seed as usize % 3];
        assert_smooth(hz, gaze, |_| {
            let scale = [0.0, 0.03, 2.0, 2.0, 8.0, 5000.0][random.random_range(0..6)];
            let anywhere = Vec3::from([(); 3].map(|()| random.random_range(-1.0..1.0))) * scale;
            match random.random_range(0..hz) {
                0 | 1 => at = Vec3::Y * 1.6 + anywhere,
                2 | 3 => velocity = anywhere.clamp_length_max(20.0),
                _ => at += velocity / hz as f32,
            }
            at
        });
    }
}

#[test]
fn a_target_that_wavers_behind_the_back_does_not_swing_the_head() {
    let fields = r#"agents: [(name: "ada", gaze_override: "t")],
        targets: [(name: "t", at: (0.5, 1.6, -3), route: (points: [(-0.5, 1.6, -3)], repeat: true))]"#;
    let trace = Setup::scene(fields).personality(STARING).play(1.0).trace("ada", 6.0);
    assert!(trace.iter().all(|ada| ada.pose.head.yaw > 79.0));
}

#[test]
fn the_eyes_lead_and_the_head_follows_40_ms_later_and_brings_them_back() {
    let mut play = Setup::ada("wait(1); me.gaze_override = [3, 3, 4];")
        .personality("see_layers: [], eyes: (idle_range: 0, fixation: 60), head: (sway: 0)")
        .hz(1000)
        .play(1.0);
    let trace = play.trace("ada", 2.0);
    let first = |moved: fn(&Pose) -> bool| trace.iter().position(|ada| moved(&ada.pose)).unwrap();
    assert_eq!((first(|pose| pose.eye.yaw > 0.0), first(|pose| pose.head.yaw > 0.0)), (1, 41));
    assert!(first(|pose| pose.gaze.yaw > 36.8) < 200 && trace[150].pose.eye.yaw > 22.0);
    let settled = trace[1999].pose;
    assert!(settled.gaze.direction().abs_diff_eq(vec3(3.0, 1.4, 4.0).normalize(), 1e-4));
    assert_near(settled.head.yaw, 0.8 * 36.87, 0.05);
}

/// Personality fields with which `ada` looks at nothing by herself, and stares.
fn still(more: &str) -> String {
    format!("{STARING}, see_layers: [], {more}")
}

#[test]
fn small_shifts_are_left_to_the_eyes_and_great_ones_turn_the_torso_too() {
    let after = |degrees: f32, head: &str, task: &str| {
        let (x, z) = degrees.to_radians().sin_cos();
        let script = format!("me.gaze_override = [{}, 1.6, {}]; {task}", 4.0 * x, 4.0 * z);
        let play =
            Setup::ada(&script).personality(&format!("see_layers: [], head: (sway: 0, {head})")).play(2.5);
        let (pose, torso) = (play.agent("ada").pose, Angles::of(play.gaze("ada").torso * Vec3::Z));
        assert_near(pose.gaze.yaw, degrees, 0.01);
        (pose.head.yaw.round(), (pose.body_yaw + torso.yaw).round())
    };
    assert_eq!(
        [after(10.0, "joins_above: 60", ""), after(20.0, "", ""), after(45.0, "", "")],
        [(5.0, 0.0), (16.0, 0.0), (36.0, 0.0)]
    );
    assert_eq!([after(-80.0, "", ""), after(120.0, "", "")], [(-68.0, -18.0), (80.0, 35.0)]);
    assert_eq!(after(80.0, "", r#"me.play("wave", 3);"#), (68.0, 0.0));
    assert_eq!(
        [after(10.0, "joins_above: 5, share: 1", ""), after(50.0, "share: 0", "")],
        [(10.0, 0.0), (14.0, 0.0)]
    );
}

#[test]
fn thirty_ticks_a_second_sample_the_same_motion_as_five_hundred() {
    // Looks at things, at a face and at nothing, with all their wandering and blinks.
    let script = r#"me.gaze_active = false; for place in ["vase", "bo", [-2, 0.5, 2], ()] { wait(4); me.gaze_override = place; }"#;
    for seed in 0..5 {
        let [slow, fast] =
            [30, 500].map(|hz| Setup::ada(script).seed(seed).hz(hz).start().trace("ada", 20.0));
        for (slow, fast) in slow.iter().step_by(3).zip(fast.iter().step_by(50)) {
            let apart = |a: Angles, b: Angles| (a.yaw - b.yaw).hypot(a.pitch - b.pitch);
            let (slow, fast) = (slow.pose, fast.pose);
            assert!(
                apart(slow.gaze, fast.gaze) < 1.0 && apart(slow.head, fast.head) < 1.0,
                "{slow:?}\n{fast:?}"
            );
            assert_near(slow.lid, fast.lid, 0.03);
        }
    }
}

#[test]
fn control_passes_to_and_from_a_head_animation_without_a_pop() {
    for clip in ["nod", "shake_head", "look_around"] {
        for seconds in [0.005, 0.4, 2.0] {
            let script = format!(
                r#"me.gaze_override = "bo"; wait(1); wait(me.play("{clip}", {seconds})); me.gaze_override = "vase";"#
            );
            let trace = Setup::ada(&script).hz(240).start().trace("ada", 5.0);
            let heads: Vec<_> =
                trace.iter().map(|ada| vec2(ada.pose.head.yaw, ada.pose.head.pitch) * 240.0).collect();
            // In degrees a second: the speed, and its change from one tick to the next.
            assert!(heads.windows(2).all(|pair| pair[0].distance(pair[1]) < 450.0), "{clip} {seconds}");
            assert!(
                heads.windows(3).all(|it| (it[0] - 2.0 * it[1] + it[2]).length() < 90.0),
                "{clip} {seconds}"
            );
        }
    }
}

#[test]
fn the_eyes_stay_on_their_point_through_a_nod() {
    let script = r#"me.gaze_override = [1, 1.6, 3]; wait(1); me.play("nod");"#;
    let trace = Setup::ada(script).play(1.0).trace("ada", 2.0);
    assert!(trace.iter().any(|ada| ada.pose.head.pitch < -15.0));
    assert!(
        trace.iter().all(|ada| ada.pose.gaze.direction().abs_diff_eq(vec3(1.0, 0.0, 3.0).normalize(), 0.002))
    );
}

#[test]
fn an_idle_agent_looks_about_a_little_or_plays_its_idle_clip_and_looks_ahead_of_a_turn() {
    let widest = |fields: &str| {
        let trace =
            Setup::ada("").personality(&format!("see_layers: [], {fields}")).start().trace("ada", 60.0);
        let most = |part: fn(&Pose) -> f32| trace.iter().map(|ada| part(&ada.pose).abs()).fold(0.0, f32::max);
        (most(|pose| pose.gaze.yaw), most(|pose| pose.head.yaw))
    };
    let (plain, wide, clip) =
        (widest(""), widest("eyes: (idle_range: 40)"), widest(r#"idle_clip: "look_around""#));
    assert!((9.0..=12.0).contains(&plain.0) && (1.0..10.0).contains(&plain.1), "{plain:?}");
    assert!((30.0..=40.0).contains(&wide.0) && clip.0 > 45.0 && clip.1 > 33.0, "{wide:?} {clip:?}");
    let busy = Setup::ada("").keen(r#"idle_clip: "look_around""#).play(2.0).trace("ada", 10.0);
    assert!(busy.iter().all(|ada| ada.pose.gaze.yaw.abs() < 3.0));

    let turning = Setup::ada("me.turn_by(170);").personality(&still("")).start().trace("ada", 2.0);
    assert!(turning.iter().all(|ada| ada.pose.head.yaw > ada.pose.body_yaw - 10.0));
    assert!(turning[15].pose.head.yaw > turning[15].pose.body_yaw + 15.0);
    let trace = Setup::ada("me.turn_by(90);").personality(&still("")).start().trace("ada", 2.0);
    assert!(
        trace.iter().all(|ada| ada.pose.gaze.yaw < 91.0 && ada.pose.head.yaw < 93.0),
        "it does not look past where it will face"
    );
}

#[test]
fn gaze_stays_on_its_point_while_the_body_turns() {
    let trace = Setup::ada(r#"me.gaze_override = "vase"; wait(1); me.turn_by(70);"#)
        .personality(STARING)
        .play(1.0)
        .trace("ada", 2.0);
    assert!(trace.iter().all(|ada| degrees_apart(ada.pose.gaze.yaw, 0.0) < 0.5));
    assert_near(trace.last().unwrap().pose.body_yaw, 70, 0.001);
}

#[test]
fn each_clip_moves_its_own_part_and_leaves_it_at_rest() {
    let range = |script: &str, part: fn(&Pose) -> f32| {
        let trace = Setup::ada(&format!("me.gaze_active = false; {script};"))
            .personality(STARING)
            .start()
            .trace("ada", 4.0);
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
fn look_around_turns_the_head_both_ways_and_back() {
    let trace = Setup::ada(r#"me.play("look_around");"#).personality(&still("")).start().trace("ada", 6.0);
    let yaws = [85, 200, 359].map(|tick| trace[tick].pose.head.yaw.round());
    assert_eq!(yaws, [46.0, -46.0, 0.0]);
}

#[test]
fn a_nod_follows_a_passing_target_and_goes_to_one_at_the_side() {
    let nodding = |target: &str| {
        let scene = format!(
            r#"targets: [(name: "t", {target})], agents: [(name: "ada", script: "test", gaze_override: "t")]"#
        );
        Setup::scene(&scene).script(r#"wait(3); me.play("nod", 3);"#).play(3.0).trace("ada", 2.9)
    };
    let passing = nodding("at: (-4, 1.6, 2), route: (points: [(5, 1.6, 2)])");
    assert_near(passing.last().unwrap().pose.gaze.yaw, 43.5, 5.0);
    assert!(nodding("at: (3, 1.6, 0)").iter().all(|ada| ada.pose.head.yaw > 74.0));
}

#[test]
fn the_head_is_never_still_and_the_eyes_stay_on_their_mark() {
    let trace = Setup::ada("me.gaze_override = [2, 1, 3];").play(2.0).trace("ada", 30.0);
    let speed = |pair: &[AgentState]| {
        pair[0].pose.head.direction().distance(pair[1].pose.head.direction()).to_degrees() * 60.0
    };
    assert!(trace.windows(2).filter(|pair| speed(pair) < 0.5).count() < trace.len() / 10);
    assert!(trace.iter().any(|ada| ada.pose.head_roll.abs() > 2.0));
    assert!(
        trace.iter().all(|ada| ada.pose.gaze.direction().abs_diff_eq(vec3(2.0, -0.6, 3.0).normalize(), 1e-3))
    );
}

#[test]
fn a_head_speed_of_0_holds_the_head_perfectly_still() {
    let script = r#"me.talk_with("bo"); me.say("Hello", 5); me.walk_to([0, 0, 2]);"#;
    let trace = Setup::ada(script).personality("head: (speed: 0)").start().trace("ada", 20.0);
    assert!(
        trace.iter().all(|ada| (ada.pose.head.yaw, ada.pose.head.pitch, ada.pose.head_roll)
            == (ada.pose.body_yaw, 0.0, 0.0))
    );
    assert!(trace.iter().any(|ada| ada.pose.eye.yaw.abs() > 5.0));
}

#[test]
fn a_startled_head_is_quicker_and_a_chosen_look_takes_several_jumps() {
    // The head's peak speed, and the gaze's jumps of over 3 degrees, on the way to a target 70 degrees to the left.
    let turn = |capture: u8, seed: u64| {
        let scene = r#"script: "test", agents: [(name: "ada")], targets: [(name: "t", at: (3.76, 1.6, 1.37), lookable: false)]"#;
        let setup = Setup::scene(scene).script(r#"wait(1); target("t").lookable = true;"#);
        let trace = setup
            .personality(&format!("{STARING}, capture: {capture}, pick: Ranked(highest: 1)"))
            .seed(seed)
            .hz(240)
            .play(1.0)
            .trace("ada", 6.0);
        let steps = |part: fn(&Pose) -> f32| {
            trace
                .windows(2)
                .map(|pair| (part(&pair[1].pose) - part(&pair[0].pose)) * 240.0)
                .collect::<Vec<_>>()
        };
        let jumps = steps(|pose| pose.gaze.yaw)
            .split(|&speed| speed < 30.0)
            .filter(|run| run.iter().sum::<f32>() > 3.0 * 240.0)
            .count();
        (steps(|pose| pose.head.yaw).into_iter().fold(0.0, f32::max), jumps)
    };
    let [chosen, startled] = [0, 1].map(|capture| {
        (0..8)
            .map(|seed| turn(capture, seed))
            .fold((0.0, 0), |sum, (peak, jumps)| (sum.0 + peak, sum.1 + jumps))
    });
    assert!(
        startled.0 > 1.8 * chosen.0 && chosen.1 > 2 * 8 + 4 && startled.1 == 2 * 8,
        "{chosen:?} {startled:?}"
    );
}

#[test]
fn a_speakers_head_keeps_time_and_a_listener_nods_now_and_then() {
    let dips = |talk: u8, agent: &str| {
        let script = r#"me.gaze_override = [0, 1.6, 5]; agent("bo").gaze_override = [3, 1.6, 5]; me.talk_with("bo"); me.say("..", 99);"#;
        let trace = Setup::ada(script)
            .personality(&format!("head: (sway: 0, talk: {talk})"))
            .play(1.0)
            .trace(agent, 90.0);
        trace
            .windows(2)
            .filter(|pair| pair[0].pose.head.pitch >= -1.0 && pair[1].pose.head.pitch < -1.0)
            .count()
    };
    let counts = [dips(1, "ada"), dips(1, "bo"), dips(0, "ada"), dips(0, "bo")];
    assert!(matches!(counts, [80..=153, 14..=56, 0, 0]), "{counts:?}");
}
