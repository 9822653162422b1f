//! How hips, feet and stride take part in a look.

use lookalive_engine::glam::{Vec3, vec3};

use crate::support::feet::{ankles, on_a_slope, walking_gaps, worst_standing_gap};
use crate::support::{PERSONALITY, Play, STARING, Setup, assert_near};

const ASIDE: &str = "me.gaze_override = [3, 1.6, 2];";

fn feet(play: &Play) -> Vec<Vec3> {
    ankles(&play.stage.simulation().figure(play.id("ada")).unwrap())
}

#[test]
fn a_long_look_turns_the_hips_over_planted_feet_and_then_steps_round() {
    let mut play = Setup::ada(ASIDE).personality("body: (follow: 1)").start();
    let planted = feet(&play);
    let pose = play.run(2.0).agent("ada").pose;
    assert!(pose.hip_yaw > 12.0 && pose.body_yaw == 0.0, "{pose:?}");
    assert!(feet(&play).iter().zip(&planted).all(|(now, before)| now.distance(*before) < 0.005));
    let mut highest = 0.0_f32;
    for _ in 0..180 {
        play.step();
        highest = feet(&play).iter().fold(highest, |highest, foot| highest.max(foot.y - planted[0].y));
        assert_near(play.agent("ada").pose.gaze.yaw, 56.31, 0.5);
    }
    assert_near(highest, 0.045, 0.01);
    assert_near(play.agent("ada").pose.body_yaw, 56.31, 0.5);
    assert_near(play.agent("ada").pose.hip_yaw, 0, 0.5);
}

#[test]
fn the_feet_stay_put_by_default_and_while_seated_steered_or_moved_by_the_game() {
    let play = Setup::ada(ASIDE).play(20.0);
    assert_eq!((play.agent("ada").pose.body_yaw, play.agent("ada").pose.hip_yaw), (0.0, 0.0));
    for (fields, script) in [("driver: Player", ""), ("driver: Host", ""), ("", r#"wait(me.sit("stool"));"#)]
    {
        let scene = format!(
            r#"agents: [(name: "ada", script: "test", {fields})], targets: [(name: "stool", at: (0, 0.2, -0.6), seat: true)]"#
        );
        let setup = Setup::scene(&scene).script(&format!("me.gaze_active = false; {script} {ASIDE}"));
        assert_near(setup.personality("body: (follow: 5)").play(12.0).agent("ada").pose.body_yaw, 0, 0.01);
    }
}

#[test]
fn a_personality_sets_how_fast_the_body_turns_and_a_task_overrules_it() {
    let script = "wait(me.turn_by(90)); wait(me.turn_by(90).speed(30)); wait(me.turn_by(90));";
    let mut play = Setup::ada(script).personality("body: (turn_speed: 45)").play(3.0);
    play.save(PERSONALITY, "Personality(body: (turn_speed: 90))").run(5.0);
    for (task, seconds) in [(1, 2.2), (2, 3.1), (3, 1.2)] {
        let (start, end) = play.task(task).span();
        assert_near(end - start, seconds, 0.1);
    }
}

#[test]
fn a_chosen_look_is_let_go_when_the_body_turns_away_from_it() {
    let setup = Setup::ada("wait(2); me.turn_by(100).speed(50);");
    let mut play = setup.personality(&format!("{STARING}, pick: Ranked(highest: 1, hold: 100)")).play(2.0);
    assert_eq!(play.run(3.0).looks("ada")[0].at, "vase");
    // The body has turned by 20 degrees after about half a second.
    assert_near(play.look_from("ada", 2.0).time, 2.5, 0.1);
}

#[test]
fn the_stride_shortens_as_far_as_the_walker_watches_its_path() {
    let strides = |path_gaze: &str| {
        let setup = Setup::ada("me.walk_to([-14, 0, 0]);")
            .personality(&format!("see_layers: [], path_gaze: ({path_gaze})"));
        let trace = setup.play(4.0).trace("ada", 5.0);
        let swings = || trace.iter().map(|ada| ada.pose.limbs.legs[0].swing - ada.pose.limbs.legs[1].swing);
        let crossings: Vec<_> =
            swings().zip(swings().skip(1)).zip(&trace).filter(|((a, b), _)| a * b < 0.0).collect();
        let (first, last) = (crossings[0].1, crossings[crossings.len() - 1].1);
        (
            2.0 * first.pose.position.distance(last.pose.position) / (crossings.len() - 1) as f32,
            swings().fold(0.0, f32::max),
        )
    };
    let [careless, careful] = ["enabled: false", "enabled: true, bias: 100"].map(strides);
    assert_near(careless.0, 1.45, 0.02);
    assert_near(careful.0 / careless.0, 0.66, 0.03);
    assert_near(careful.1 / careless.1, 0.67, 0.03);
}

#[test]
fn the_built_in_characters_feet_stand_on_a_slope() {
    let play = &mut on_a_slope(&[]);
    let standing = worst_standing_gap(play, &[Vec3::ZERO]);
    assert!(standing < 0.03, "{standing}");
    for [from, to] in [[-Vec3::Z, Vec3::Z], [Vec3::Z, -Vec3::Z], [Vec3::X, -Vec3::X]] {
        let [from, to] = [from, to].map(|way| vec3(2.0 * way.x, 0.728 * way.z, 2.0 * way.z));
        let gaps = walking_gaps(play, from, to);
        assert!(gaps[gaps.len() - 1] < 0.03, "{gaps:?}");
    }
}
