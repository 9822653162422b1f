//! How walkers deal with people: groups, idlers, streams and leaders.

use lookalive_engine::glam::Vec3;
use lookalive_engine::{AgentState, TaskState};

use crate::support::{Setup, degrees_apart};

fn scene(fields: &str, script: &str) -> Setup {
    Setup::scene(&format!(r#"script: "test", {fields}"#)).script(script)
}

/// A wall along z = 0 with gaps of this width at these x.
fn wall_with_gaps(width: f32, gaps: &[f32]) -> String {
    let edges = gaps.iter().flat_map(|x| [x - width / 2.0, x + width / 2.0]);
    let edges: Vec<f32> = [-21.0].into_iter().chain(edges).chain([21.0]).collect();
    let piece = |ends: &[f32]| {
        let (x, length) = (ends[0].midpoint(ends[1]), ends[1] - ends[0]);
        format!(r#"(name: "wall{x}", at: ({x}, 1.25, 0), shape: Box(size: ({length}, 2.5, 0.2))),"#)
    };
    format!("ground: Plane(size: (40, 40)), obstacles: [{}]", edges.chunks(2).map(piece).collect::<String>())
}

fn speeds(trace: &[AgentState]) -> Vec<f32> {
    trace.windows(2).map(|pair| pair[0].pose.position.distance(pair[1].pose.position) * 60.0).collect()
}

#[test]
fn a_walker_goes_round_a_standing_pair_and_never_between_talkers() {
    for (half_gap, talk) in
        [(0.4, ""), (0.4, r#"agent("b").talk_with("c");"#), (0.9, r#"agent("b").talk_with("c");"#)]
    {
        let agents = format!(
            r#"agents: [(name: "a", at: (0.1, 0, -4)), (name: "b", at: (-{half_gap}, 0, 0), yaw: 90), (name: "c", at: ({half_gap}, 0, 0), yaw: -90)]"#
        );
        let mut play = scene(&agents, &format!(r#"{talk} agent("a").walk_to([0.1, 0, 4]);"#)).start();
        play.finish(1, 9.0, |play| {
            let at = play.position("a");
            assert!(at.z.abs() > 0.2 || at.x.abs() > half_gap, "it passes between them, at {at}");
            assert_eq!(play.position("b").x, -half_gap);
        });
        assert_eq!(play.task(1).state(), TaskState::Succeeded);
    }
}

#[test]
fn an_idler_in_the_only_doorway_steps_aside_and_goes_back() {
    let fields =
        format!(r#"{}, agents: [(name: "a", at: (0, 0, -4)), (name: "b")]"#, wall_with_gaps(1.0, &[0.0]));
    let mut play = scene(&fields, r#"agent("a").walk_to([0, 0, 6]);"#).start();
    play.finish(1, 14.0, |play| assert!(play.position("a").distance(play.position("b")) > 0.3));
    assert_eq!(play.task(1).state(), TaskState::Succeeded);
    assert!(play.run(8.0).position("b").length() < 0.2);
}

#[test]
fn another_door_is_taken_if_someone_cannot_step_aside() {
    for blocker in ["", "driver: Host", "driver: Player"] {
        let fields = format!(
            r#"{}, agents: [(name: "a", at: (0, 0, -4)), (name: "b", {blocker})]"#,
            wall_with_gaps(1.2, &[0.0, 3.0])
        );
        let play = scene(&fields, r#"agent("a").walk_to([0, 0, 4]);"#).play(20.0);
        assert_eq!(play.task(1).state(), TaskState::Succeeded, "{blocker}: {}", play.task(1).reason);
    }
}

#[test]
fn two_streams_take_turns_at_a_narrow_door() {
    for seed in 0..6 {
        let crowds = r#"crowds: [(name: "n", count: 15, at: (0, 0, 5), size: (8, 5)), (name: "s", count: 15, at: (0, 0, -5), size: (8, 5))]"#;
        let script = "for it in agents() { it.walk_to([it.position.x, 0, -it.position.z - it.position.z.sign() * 3.0]); }";
        let mut play =
            scene(&format!("{}, {crowds}", wall_with_gaps(0.9, &[0.0])), script).seed(seed).start();
        play.finish(30, 75.0, |_| {});
        assert!((1..=30).all(|id| play.task(id).state() == TaskState::Succeeded), "seed {seed}");
    }
}

#[test]
fn a_follower_matches_the_leaders_pace() {
    for pace in [0.4, 0.7, 1.4] {
        let agents = r#"agents: [(name: "a", at: (0, 0, -18)), (name: "f", at: (0, 0, -19.5))]"#;
        let script = format!(r#"agent("f").follow("a", 1.5); agent("a").walk_to([0, 0, 19]).speed({pace});"#);
        let speeds = speeds(&scene(agents, &script).play(4.0).trace("f", 20.0));
        let worst = speeds.iter().map(|speed| (speed - pace).abs()).fold(0.0, f32::max);
        assert!(worst < 0.15, "behind a leader at {pace} m/s, the follower is {worst} m/s off");
    }
}

#[test]
fn a_runner_slows_for_a_corner() {
    let fields = r#"obstacles: [(name: "house", at: (-10, 1.5, -10), shape: Box(size: (20, 3, 20)))], agents: [(name: "a", at: (0.6, 0, -18))]"#;
    let trace = scene(fields, r#"agent("a").walk_to([-18, 0, 0.6]).speed(6);"#).start().trace("a", 10.0);
    let speed_near = |point: Vec3| {
        let near = trace.iter().zip(speeds(&trace)).filter(|(it, _)| it.pose.position.distance(point) < 1.2);
        near.map(|(_, speed)| speed).reduce(f32::min).unwrap()
    };
    assert!(speed_near(Vec3::Z * -9.0) > 5.5 && speed_near(Vec3::X * -9.0) > 5.5);
    assert!((1.0..4.0).contains(&speed_near(Vec3::ZERO)), "{}", speed_near(Vec3::ZERO));
}

#[test]
fn a_walker_whose_yaw_is_held_walks_sideways() {
    let script = r#"let a = agent("a"); a.walk_to([0, 0, 8]); loop { a.yaw = 90; wait(0); }"#;
    let mut play = scene(r#"agents: [(name: "a", at: (0, 0, -8))]"#, script).start();
    play.finish(1, 20.0, |play| assert!(degrees_apart(play.agent("a").pose.body_yaw, 90.0) < 0.01));
    assert_eq!(play.task(1).state(), TaskState::Succeeded);
}
