//! Finding the way, and getting past others.

use lookalive_engine::TaskState;
use lookalive_engine::glam::{Vec3, vec3};
use rand::{RngExt, SeedableRng};

use crate::support::{Play, SCENE, Setup, assert_has, assert_near, degrees_apart};

const ADA: &str = r#"agents: [(name: "ada", script: "test")]"#;

fn wall(name: &str, x: f32, z: f32, width: f32, depth: f32) -> String {
    format!(r#"(name: "{name}", at: ({x}, 1.5, {z}), shape: Box(size: ({width}, 3, {depth}))),"#)
}

/// A wall across the whole ground at z = 0, with a gap in the middle.
fn doorway(gap: f32) -> String {
    let walls =
        [-1.0, 1.0].map(|side| wall(&format!("wall{side}"), side * (10.0 + gap / 2.0), 0.0, 20.0, 0.4));
    format!("ground: Plane(size: (30, 30)), obstacles: [{}]", walls.concat())
}

fn least_distance(play: &Play) -> f32 {
    let feet: Vec<Vec3> = play.stage.simulation().agents().map(|agent| agent.pose.position).collect();
    let pairs =
        feet.iter().enumerate().flat_map(|(index, a)| feet[..index].iter().map(move |b| a.distance(*b)));
    pairs.fold(f32::MAX, f32::min)
}

#[test]
fn a_walk_goes_round_a_wall_by_the_short_side_and_looks_like_walking() {
    for hz in [20, 60, 500] {
        let setup = Setup::scene(&format!("{ADA}, obstacles: [{}]", wall("wall", 1.0, 4.0, 6.0, 0.4)));
        let mut feet = vec![Vec3::ZERO];
        setup
            .script("me.walk_to([0, 0, 8]);")
            .hz(hz)
            .start()
            .finish(1, 9.0, |play| feet.push(play.position("ada")));
        assert_eq!(feet[feet.len() - 1], vec3(0.0, 0.0, 8.0));
        assert!(feet.iter().all(|at| at.x < -2.25
            || (at.z - 4.0).abs() > 0.45
            || (at.x + 2.0).hypot((at.z - 4.0).abs() - 0.2) > 0.25 && at.x < -2.0));
        assert_near(feet.windows(2).map(|pair| pair[0].distance(pair[1])).sum::<f32>(), 9.4, 0.3);

        let tenths: Vec<Vec3> = feet.iter().copied().step_by(hz as usize / 10).collect();
        let velocities: Vec<Vec3> = tenths.windows(2).map(|pair| (pair[1] - pair[0]) * 10.0).collect();
        assert!(
            velocities[0].length() < 0.4 && velocities[velocities.len() - 1].length() < 0.8,
            "{velocities:?}"
        );
        assert!(velocities.windows(2).all(|pair| pair[0].distance(pair[1]) * 10.0 < 4.5), "{velocities:?}");
    }
}

#[test]
fn walks_in_a_row_do_not_stop_between() {
    let mut play = Setup::scene(ADA).script("me.walk_to([0, 0, 3]); me.walk_to([1, 0, 6]);").play(1.0);
    let trace = play.trace("ada", 3.0);
    assert!(trace.windows(2).all(|pair| pair[0].pose.position.distance(pair[1].pose.position) * 30.0 > 0.05));
    assert!(play.task(1).span().1 < 2.5);
}

#[test]
fn a_walk_to_the_middle_of_a_solid_cube_ends_beside_it_facing_it() {
    let cube = r#"obstacles: [(name: "cube", at: (6, 1, 0), shape: Box(size: (2, 2, 2)))]"#;
    for place in [r#""cube""#, "[6, 1, 0]", "[6, 0, 0]"] {
        let play = Setup::scene(&format!("{ADA}, {cube}")).script(&format!("me.walk_to({place});")).play(6.0);
        assert_eq!(play.task(1).state(), TaskState::Succeeded);
        assert!(play.position("ada").abs_diff_eq(vec3(4.4, 0.0, 0.0), 0.01), "{place}");
        assert!(degrees_apart(play.agent("ada").pose.body_yaw, 90.0) < 0.1);
    }
}

#[test]
fn a_goal_that_cannot_be_reached_fails_at_once_with_a_reason() {
    let room = [
        wall("n", 0.0, 7.0, 3.0, 0.1),
        wall("s", 0.0, 5.0, 3.0, 0.1),
        wall("e", 1.0, 6.0, 0.1, 3.0),
        wall("w", -1.0, 6.0, 0.1, 3.0),
    ];
    let fields =
        format!(r#"{ADA}, obstacles: [{}], targets: [(name: "gem", at: (0, 1, 5.5))]"#, room.concat());
    for (place, reason) in [
        ("[0, 0, 6]", "walled in"),
        (r#""gem""#, "walled in"),
        ("[80, 0, 0]", "no ground to stand on at (80.0"),
    ] {
        let task = Setup::scene(&fields).script(&format!("me.walk_to({place});")).play(0.1).task(1);
        assert_eq!(task.ended, Some((0.0, TaskState::Failed)));
        assert_has(&task.reason, reason);
    }
    let lost = Setup::scene(r#"agents: [(name: "ada", at: (70, 0, 0), script: "test")]"#)
        .script("me.walk_to([0, 0, 0]);");
    assert_has(&lost.play(0.1).task(1).reason, "not on any ground");
}

#[test]
fn a_picture_behind_a_wall_is_walked_up_to_from_its_own_side() {
    let fields = format!(
        r#"{ADA}, obstacles: [{}], targets: [(name: "picture", at: (0, 1.6, 3.11), shape: Box(size: (1, 1, 0.02)))]"#,
        wall("wall", 0.0, 3.0, 4.0, 0.2)
    );
    let play = Setup::scene(&fields).script(r#"me.walk_to("picture");"#).play(9.0);
    assert!(play.task(1).state() == TaskState::Succeeded && play.position("ada").z > 3.3);
}

#[test]
fn a_walk_that_is_blocked_fails_after_a_while_and_a_new_order_can_follow() {
    let fields = format!(
        r#"{}, agents: [(name: "ada", at: (0, 0, -4), script: "test"), (name: "bo", driver: Player)]"#,
        doorway(0.9)
    );
    let mut play = Setup::scene(&fields).script("me.walk_to([0, 0, 4]); me.walk_to([3, 0, -3]);").start();
    play.finish(2, 15.0, |play| assert!(least_distance(play) > 0.39));
    assert_has(&play.task(1).reason, "the way is blocked");
    assert_eq!(play.task(2).state(), TaskState::Succeeded);
}

#[test]
fn a_walker_takes_note_of_doors_that_shut_and_open() {
    let fields =
        doorway(2.0).replace("obstacles: [", &format!("obstacles: [{}", wall("door", 9.0, 9.0, 2.2, 0.2)));
    let script = r#"let walk = me.walk_to([0, 0, 4]); wait(1); target("door").position = [0, 1.5, 0];
        print(wait(walk)); target("door").remove(); print(wait(me.walk_to([0, 0, 4])));"#;
    let setup =
        Setup::scene(&format!(r#"{fields}, agents: [(name: "ada", at: (0, 0, -4), script: "test")]"#));
    assert_eq!(setup.script(script).play(9.0).prints(), ["false", "true"]);

    let mut play = Setup::scene(ADA).script("me.walk_to([0, 0, 8]);").play(1.0);
    play.save(SCENE, &format!("({ADA}, obstacles: [{}])", wall("new", 0.0, 4.0, 4.0, 1.0)));
    play.finish(1, 12.0, |play| {
        assert!(play.position("ada").x.abs() > 2.0 || (play.position("ada").z - 4.0).abs() > 0.5)
    });
    assert_eq!(play.position("ada"), vec3(0.0, 0.0, 8.0));
}

#[test]
fn walkers_pass_each_other_and_bystanders_with_room_to_spare() {
    for other in ["me.walk_to([0, 0, 0]);", ""] {
        let fields = format!(
            r#"agents: [(name: "ada", script: "test"), (name: "bo", at: (0, 0, {}), yaw: 180, script: "other")]"#,
            if other.is_empty() { 4 } else { 8 }
        );
        let mut play =
            Setup::scene(&fields).script("me.walk_to([0, 0, 8]);").file("scripts/other.rhai", other).start();
        play.finish(1, 7.5, |play| assert!(least_distance(play) > 0.5));
        assert_eq!(play.position("ada"), vec3(0.0, 0.0, 8.0));
    }
}

#[test]
fn twenty_agents_cross_a_doorway_from_both_sides() {
    for (seed, hz) in [(0, 60), (1, 60), (2, 30), (3, 10), (4, 120)] {
        let mut random = rand_pcg::Pcg32::seed_from_u64(seed);
        let agents = (0..20).map(|index| {
            let side = if index < 10 { -1.0 } else { 1.0 };
            let (x, z) = (
                f64::from(index % 5) - 2.0 + random.random_range(-0.1..0.1) * seed as f64 / 4.0,
                side * f64::from(4 + index % 10 / 5),
            );
            format!(r#"(name: "a{index}", at: ({x}, 0, {z}), script: "test"),"#)
        });
        let fields = format!("{}, agents: [{}]", doorway(2.0), agents.collect::<String>());
        let script = "let goal = vec3(me.position.x * 1.5, 0, -me.position.z * 1.5); assert(wait(me.walk_to(goal)) && distance(me, goal) < 0.01);";
        let (mut play, mut least) = (Setup::scene(&fields).script(script).hz(hz).start(), f32::MAX);
        play.finish(20, 60.0, |play| least = least.min(least_distance(play))).run(0.2).assert_no_problems();
        println!(
            "seed {seed} at {hz} Hz: {:.1} s, never nearer than {least:.2} m",
            play.stage.simulation().time()
        );
        assert!(least > 0.2);
    }
}

#[test]
fn many_who_walk_to_one_place_gather_round_it() {
    let fields = r#"crowds: [(name: "c", count: 12, at: (0, 0, -8), size: (8, 4), script: "test")]"#;
    let mut play = Setup::scene(fields)
        .script("assert(wait(me.walk_to([0, 0, 0])) && distance(me, [0, 0, 0]) < 3);")
        .start();
    play.finish(12, 40.0, |_| ()).run(0.1).assert_no_problems();
    assert!(least_distance(&play) > 0.3);
}

#[test]
fn a_walker_who_finds_someone_at_a_thing_goes_to_another_side_of_it() {
    let fields = r#"agents: [(name: "ada", script: "test"), (name: "bo", at: (0, 0, 4.25))], targets: [(name: "cup", at: (0, 1, 5), item: true)]"#;
    let mut play = Setup::scene(fields).script(r#"me.fetch("cup");"#).start();
    play.finish(1, 8.0, |play| assert!(least_distance(play) > 0.5));
    assert_eq!(play.task(1).state(), TaskState::Succeeded);
}

#[test]
fn followers_keep_up_spread_out_and_face_their_leader() {
    let fields = format!(
        r#"{}, agents: [(name: "lead", at: (3, 0, -4), script: "lead")], crowds: [(name: "f", count: 6, at: (3, 0, -8), size: (5, 3), script: "test")]"#,
        doorway(2.0)
    );
    let mut play = Setup::scene(&fields)
        .script(r#"me.follow("lead", 2);"#)
        .file("scripts/lead.rhai", "wait(3); me.walk_to([-5, 0, 8]);")
        .play(28.0);
    let lead = play.position("lead");
    assert!(lead == vec3(-5.0, 0.0, 8.0) && least_distance(&play) > 0.7, "{}", least_distance(&play));
    for pose in (0..6).map(|index| play.agent(&format!("f_{index}")).pose) {
        assert_near(pose.position.distance(lead), 2.4, 1.0);
        assert!(degrees_apart(pose.body_yaw, lookalive_engine::Angles::of(lead - pose.position).yaw) <= 40.0);
    }
    assert_eq!(play.task(1).state(), TaskState::Started);
    let leader = play.id("lead");
    play.simulation().remove(leader);
    assert_eq!(play.run(0.1).task(1).state(), TaskState::Failed);
}

#[test]
fn wandering_stays_within_its_radius_of_home_and_on_its_own_side_of_a_wall() {
    let fields = format!(r#"{}, agents: [(name: "ada", at: (0, 0, -2), script: "test")]"#, doorway(0.0));
    let trace = Setup::scene(&fields)
        .script("loop { assert(wait(me.wander(5))); }")
        .hz(20)
        .play(1.0)
        .trace("ada", 200.0);
    let furthest =
        trace.iter().map(|ada| ada.pose.position.distance(vec3(0.0, 0.0, -2.0))).fold(0.0, f32::max);
    assert!(
        (4.0..5.05).contains(&furthest) && trace.iter().all(|ada| ada.pose.position.z < -0.45),
        "{furthest}"
    );
}

#[test]
fn in_a_field_of_overlapping_walls_no_walk_hangs_or_goes_through_one() {
    for seed in 0..6 {
        let mut random = rand_pcg::Pcg32::seed_from_u64(seed);
        let mut draw = |most: i32| random.random_range(-most..=most) as f32;
        let walls: Vec<(Vec3, f32)> =
            (0..45).map(|_| (vec3(draw(14), 1.0, draw(14)), draw(6) * 15.0)).collect();
        let obstacles = walls.iter().enumerate().map(|(index, (at, yaw))| {
            format!(
                r#"(name: "w{index}", at: ({}, 1, {}), yaw: {yaw}, shape: Box(size: (5, 2, 0.3))),"#,
                at.x, at.z
            )
        });
        let fields = format!(
            r#"ground: Plane(size: (40, 40)), agents: [(name: "ada", at: (19, 0, 19), script: "test")], obstacles: [{}]"#,
            obstacles.collect::<String>()
        );
        let script = "for i in 0..15 { me.walk_to([random(-15, 15), 0, random(-15, 15)]).speed(3); }";
        let mut play = Setup::scene(&fields).script(script).seed(seed).hz(20).start();
        play.finish(15, 400.0, |play| {
            for (at, yaw) in &walls {
                let local = lookalive_engine::Angles { yaw: -yaw, pitch: 0.0 }.rotation()
                    * (play.position("ada") - at);
                assert!(
                    (local.x.abs() - 2.5).max(0.0).hypot((local.z.abs() - 0.15).max(0.0)) > 0.29,
                    "seed {seed}"
                );
            }
        });
        let failures: Vec<String> =
            (1..=15).map(|id| play.task(id).reason).filter(|reason| !reason.is_empty()).collect();
        assert!(
            failures.len() < 8
                && failures
                    .iter()
                    .all(|reason| reason.contains("no way there") || reason.contains("no ground")),
            "seed {seed}: {failures:?}"
        );
    }
}

#[test]
fn a_player_is_steered_and_kept_out_of_walls() {
    let mut play = Setup::scene(&format!(
        r#"{}, agents: [(name: "you", at: (4, 0, -4), driver: Player)]"#,
        doorway(2.0)
    ))
    .start();
    let you = play.agent("you").id;
    play.simulation().steer(you, Vec3::Z * 5.0).unwrap();
    assert_near(play.run(2.0).position("you").z, -4.0 + 2.8 - 0.28, 0.05);
    assert_near(play.run(3.0).position("you").z, -0.5, 0.01);
    play.simulation().steer(you, Vec3::X).unwrap();
    assert_near(play.run(2.0).agent("you").pose.body_yaw, 90, 1.0);
    play.simulation().steer(you, Vec3::ZERO).unwrap();
    assert_eq!(play.run(1.0).position("you"), play.run(1.0).position("you"));
}

#[test]
fn a_walk_with_within_catches_up_with_something_that_keeps_moving() {
    let script = r#"target("vase").move_to([40, 1.6, 3], 0.9); wait(me.walk_to("vase").within(0.4)); print(distance(me.position + vec3(0, 1.6, 0), "vase"));"#;
    let play = Setup::ada(script).play(10.0);
    assert!(play.prints()[0].parse::<f32>().unwrap() < 0.9, "{:?}", play.prints());
}
