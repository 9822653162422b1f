//! Walkers who watch their step.

#[path = "../../engine/examples/path_share/ramp.rs"]
mod ramp;

use lookalive_engine::glam::Vec3;
use lookalive_engine::{AgentState, EventKind, PathChoice, Reason};

use crate::support::{Play, Setup, assert_has, assert_near};
use ramp::time_on_path;

const EYES_DOWN: &str = "path_gaze: (enabled: true, bias: 100)";

fn choices(play: &Play) -> Vec<(f64, Reason, PathChoice)> {
    let choices = play.events.iter().filter_map(|event| match event.kind {
        EventKind::Look { why, path, .. } => Some((event.time, why, path?)),
        _ => None,
    });
    choices.collect()
}

/// Level up to z = 20, and then at this slope for 30 m. `ada` starts at z = 1.
fn hillside(degrees: f32, driver: &str) -> Setup {
    let top = 30.0 * degrees.to_radians().tan();
    let level = format!(
        "v -4 0 0\nv -4 0 20\nv 4 0 20\nv 4 0 0\nv -4 {top} 50\nv 4 {top} 50\nf 1 2 3 4\nf 2 5 6 3\n"
    );
    let ada = format!(r#"(name: "ada", at: (0, 0, 1), script: "test", driver: {driver})"#);
    let script = if driver == "Engine" { format!("me.walk_to([0, {top}, 49]);") } else { String::new() };
    Setup::scene(&format!(r#"ground: Mesh(path: "hill.obj"), agents: [{ada}]"#))
        .file("hill.obj", level)
        .script(&script)
}

fn ahead_of(ada: &AgentState) -> Vec3 {
    assert_eq!(ada.why, Reason::Path);
    ada.pose.point.unwrap() - ada.pose.position
}

#[test]
fn the_share_of_time_on_the_path_rises_with_slope_as_the_manual_shows() {
    let manual = include_str!("../../docs/measurements.md");
    let mut before = 0.0;
    for slope in [0.0, 5.0, 10.0, 15.0, 20.0, 25.0] {
        let ramp::Shares { up, down, salience } = time_on_path(slope, 30, 0.0).unwrap();
        let share = up.midpoint(down);
        assert_near(salience, 0.5, 0.03);
        assert_near(up, down, 0.05);
        assert!(share > before + 0.02 && (slope > 0.0 || share < 0.45) && (slope < 25.0 || share > 0.8));
        let row = manual.lines().find(|line| line.starts_with(&format!("{slope:>4}°"))).unwrap();
        assert_near(row.split_whitespace().nth(3).unwrap().parse::<f64>().unwrap(), share, 0.03);
        before = share;
    }
}

#[test]
fn the_share_is_the_same_at_30_and_240_hz_and_bias_moves_it() {
    let share = |slope, hz, bias| time_on_path(slope, hz, bias).map(|it| it.up.midpoint(it.down)).unwrap();
    for slope in [0.0, 15.0] {
        let plain = share(slope, 30, 0.0);
        assert_near(share(slope, 240, 0.0), plain, 0.05);
        assert!(share(slope, 30, -2.0) < plain - 0.07 && share(slope, 30, 2.0) > plain + 0.07);
    }
}

#[test]
fn the_tick_rate_changes_neither_the_chance_nor_the_time_of_a_diffusion() {
    // With no urge and nothing to see the drift is the bias, and with no holds one choice follows another.
    let scene = r#"ground: Plane(size: (2000, 2000)), crowds: [(name: "a", count: 25, size: (900, 0), at: (0, 0, -900),
        yaw: 0, lookable: false, script: "test")]"#;
    for (hz, drift) in [(30, 0.5), (30, 3.0), (120, 3.0_f64)] {
        let fields = format!(
            "path_gaze: (enabled: true, urge: 0, hold: 0, bias: {drift}), pick: Ranked(idle: 1, hold: 0)"
        );
        let setup =
            Setup::scene(scene).script("me.walk_to(me.position + vec3(0, 0, 1800));").personality(&fields);
        let choices = choices(&setup.hz(hz).play(401.0));
        let choices: Vec<_> = choices.iter().filter(|choice| choice.0 >= 1.0).collect();
        let count = choices.len() as f64;
        let chance = choices.iter().filter(|choice| choice.1 == Reason::Path).count() as f64 / count;
        let ratios = [
            chance * (1.0 + (-2.0 * drift / 2.25).exp()),
            25.0 * 400.0 / count / ((drift / 2.25).tanh() / drift),
        ];
        println!(
            "{hz} Hz, drift {drift}: {count} choices, chance and time are {ratios:.4?} of the closed forms"
        );
        ratios.into_iter().for_each(|ratio| assert_near(ratio, 1.0, 0.02));
    }
}

#[test]
fn the_look_ahead_shortens_before_a_slope_up_or_down_on_a_route_and_under_a_player_s_keys() {
    for (degrees, metres) in [(12.5, 3.75), (-12.5, 3.75), (30.0, 1.5), (-30.0_f32, 1.5)] {
        for driver in ["Engine", "Player"] {
            let mut play = hillside(degrees, driver).personality(EYES_DOWN).start();
            let ada = play.agent("ada").id;
            play.simulation().steer(ada, Vec3::Z).unwrap();
            assert!(ahead_of(&play.run(5.0).agent("ada")).abs_diff_eq(Vec3::Z * 6.0, 0.01));
            // She is still on the flat, 2 m short of the slope.
            let early = play.run(7.4).agent("ada");
            assert!(early.pose.position.z < 19.0 && ahead_of(&early).z < metres + 0.01);
            let on_the_slope = Vec3::new(0.0, degrees.to_radians().tan(), 1.0) * metres;
            for ada in play.run(5.0).trace("ada", 3.0) {
                assert!(
                    ahead_of(&ada).abs_diff_eq(on_the_slope, 0.02),
                    "{degrees} {driver} {}",
                    ahead_of(&ada)
                );
            }
            assert_near(choices(&play).last().unwrap().2.slope, degrees, 0.1);
        }
    }
}

#[test]
fn the_drift_is_what_its_terms_make_it_and_dull_things_dilute_nothing() {
    let dull: String = (0..8).map(|z| format!(r#"(name: "dull{z}", at: (-2, 1, {}.5)),"#, z + 4)).collect();
    let scene = format!(
        r#"agents: [(name: "ada", script: "test")], targets: [(name: "fine", at: (1, 1, 9), importance: 10), {dull}]"#
    );
    let fields = "path_gaze: (enabled: true, bias: 4), salience: (size: 0), inhibition: (strength: 0)";
    let play = Setup::scene(&scene).script("me.walk_to([0, 0, 20]);").personality(fields).play(6.0);
    let choices = choices(&play);
    assert!(choices.len() > 2);
    let mut last_look_at_path = 0.0;
    for (time, why, choice) in choices {
        assert_eq!((choice.slope, choice.distraction), (0.0, 0.5));
        assert_near(choice.since_path, time - last_look_at_path, 0.05);
        assert_near(choice.drift, 12.0 * 0.08 * choice.since_path.min(4.0) - 4.5 + 4.0, 1e-4);
        if why == Reason::Path {
            last_look_at_path = time;
        }
    }
}

#[test]
fn path_gaze_goes_with_either_pick_and_ends_as_the_walker_stops() {
    let posts: String = (0..15).map(|z| format!(r#"(name: "post{z}", at: (1.5, 1, {})),"#, 3 * z)).collect();
    let scene = format!(r#"agents: [(name: "ada", script: "test")], targets: [{posts}]"#);
    for (pick, why) in [("Race()", Reason::Race), ("Ranked(highest: 1)", Reason::Highest)] {
        for enabled in [true, false] {
            let setup = Setup::scene(&scene).script("wait(3); me.walk_to([0, 0, 40]);");
            let trace = setup
                .personality(&format!("pick: {pick}, path_gaze: (enabled: {enabled})"))
                .start()
                .trace("ada", 40.0);
            let walking: Vec<Reason> = trace[200..1800].iter().map(|ada| ada.why).collect();
            assert_eq!((walking.contains(&Reason::Path), walking.contains(&why)), (enabled, true));
            let mut standing = trace.windows(2).filter(|pair| pair[0].pose.position == pair[1].pose.position);
            assert!(standing.all(|pair| pair[1].why != Reason::Path));
        }
    }
}

#[test]
fn the_path_is_followed_round_a_corner_and_not_looked_at_through_a_wall() {
    let wall = r#"obstacles: [(name: "wall", at: (-14, 1.5, 10), shape: Box(size: (32, 3, 0.4)))]"#;
    let scene = |driver| format!(r#"{wall}, agents: [(name: "ada", script: "test", driver: {driver})]"#);
    let is_through_the_wall = |ada: &AgentState| {
        let (from, to) = (ada.pose.eyes, ada.pose.point.unwrap());
        from.z < 10.0 && to.z > 10.0 && from.lerp(to, (10.0 - from.z) / (to.z - from.z)).x < 1.9
    };
    let mut routed =
        Setup::scene(&scene("Engine")).script("me.walk_to([-8, 0, 12]);").personality(EYES_DOWN).start();
    let trace = routed.run(0.5).trace("ada", 12.0);
    trace.iter().for_each(|ada| assert!(!is_through_the_wall(ada), "{:?}", ada.pose));
    assert!(trace.iter().any(|ada| ada.pose.position.x > 2.0 && ahead_of(ada).x < -3.0));

    let mut steered = Setup::scene(&scene("Player")).script("").personality(EYES_DOWN).start();
    let ada = steered.agent("ada").id;
    steered.simulation().steer(ada, Vec3::Z).unwrap();
    assert!(
        steered
            .run(0.5)
            .trace("ada", 8.0)
            .iter()
            .all(|ada| ada.why != Reason::Path || !is_through_the_wall(ada))
    );
}

#[test]
fn a_slope_beyond_the_goal_is_not_minded() {
    let play =
        hillside(-30.0, "Engine").script("me.walk_to([0, 0, 19.8]);").personality(EYES_DOWN).play(16.0);
    assert!(choices(&play).len() > 20 && choices(&play).iter().all(|choice| choice.2.slope.abs() < 0.01));
}

#[test]
fn a_group_cannot_be_switched_on_with_a_word() {
    for fields in ["path_gaze: true", "salience: enabled"] {
        let problem = Setup::ada("").personality(fields).open("test").problem();
        assert_has(&problem, "expected named fields in round brackets");
    }
}
