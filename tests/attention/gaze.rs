//! Situations in which gaze tools are known to go wrong.

use lookalive_engine::Reason;

use crate::support::{Play, STARING, Setup, assert_has, assert_near, degrees_apart};

fn scene(fields: &str) -> Setup {
    Setup::scene(&format!(r#"agents: [(name: "ada")], {fields}"#))
}

#[test]
fn a_target_does_not_hide_itself_and_is_seen_on_or_in_the_ground() {
    let targets = r#"targets: [
        (name: "solid", at: (0, 1.6, 4), layer: "default", shape: Box(size: (0.9, 0.9, 0.9))),
        (name: "resting", at: (1, 0.15, 4)), (name: "sunk", at: (2, 0, 5)), (name: "buried", at: (2, -1, 3)),
        (name: "rug", at: (-2, 0.001, 6), shape: Box(size: (0.9, 0.002, 0.9))),
        (name: "shadowed", at: (0, 1.6, 6))]"#;
    let look =
        scene(targets).keen(r#"occlusion_layers: ["default", "agents"]"#).play(1.0).look_from("ada", 0.0);
    assert_eq!(look.names(), ["solid", "resting", "sunk", "rug"]);
}

#[test]
fn an_agent_close_to_a_wall_does_not_see_through_it() {
    let fields = r#"obstacles: [(name: "wall", at: (0, 1.5, 0.31), shape: Box(size: (8, 3, 0.02)))],
        targets: [(name: "just_behind", at: (0, 1.6, 0.5)), (name: "beyond", at: (1, 1, 4))]"#;
    let looks = scene(fields).keen("").play(5.0).looks("ada");
    assert!(looks.len() > 30 && looks.iter().all(|look| look.candidates.is_empty() && look.at.is_empty()));
}

#[test]
fn a_dull_visible_target_wins_over_an_important_hidden_one() {
    let fields = r#"obstacles: [(name: "wall", at: (0, 1.5, 2), shape: Box(size: (1, 3, 0.2)))],
        targets: [(name: "crown", at: (0, 1.6, 3), importance: 10), (name: "broom", at: (3, 1, 4))]"#;
    let looks = scene(fields).keen("").play(20.0).looks("ada");
    assert!(looks.len() > 100 && looks.iter().all(|look| look.at == "broom"));
}

#[test]
fn a_target_that_passes_behind_a_pillar_is_let_go_but_is_not_new_afterwards() {
    // Hidden from 2 s to 3 s.
    let fields = r#"obstacles: [(name: "pillar", at: (0, 1.5, 2), shape: Box(size: (0.5, 3, 0.001)))],
        targets: [(name: "cat", at: (-2.5, 1.6, 4), route: (points: [(3, 1.6, 4)]))]"#;
    let back = scene(fields)
        .keen("")
        .play(4.0)
        .looks("ada")
        .into_iter()
        .find(|look| look.time > 2.5 && look.at == "cat");
    let cat = back.as_ref().unwrap().candidate("cat");
    assert!(cat.novelty == 4.0 && cat.time_looked_at > 2.5, "{cat:?}");

    let lost = scene(fields).keen("detection_interval_idle: 100").play(4.0).look_from("ada", 1.0);
    assert_eq!(lost.why, Reason::Idle);
    assert_near(lost.time, 2.55, 0.06);
}

#[test]
fn equal_targets_share_ten_minutes_and_no_score_runs_away() {
    for count in [3, 6] {
        let targets = (0..count).map(|index| {
            let (x, z) = (100.0 * f64::from(index) / f64::from(count - 1) - 50.0).to_radians().sin_cos();
            format!(r#"(name: "t{index}", at: ({}, 1.6, {}), importance: 5),"#, 3.0 * x, 3.0 * z)
        });
        let mut play = scene(&format!("targets: [{}]", targets.collect::<String>())).hz(20).start();
        let watched: Vec<_> = play.trace("ada", 600.0).into_iter().filter_map(|ada| ada.looking_at).collect();
        for index in 0..count {
            let share = watched.iter().filter(|name| name.as_str() == format!("t{index}")).count() as f64
                / watched.len() as f64;
            assert_near(share * f64::from(count), 1.0, 0.25);
        }
        for candidate in play.looks("ada").into_iter().flat_map(|look| look.candidates) {
            let momentum = candidate.terms().find(|term| term.0 == "momentum").unwrap().1;
            assert!(
                momentum.abs() <= 2.0 && (-6.51..=8.51).contains(&(candidate.interest - momentum)),
                "{candidate:?}"
            );
        }
    }
}

#[test]
fn after_ten_minutes_an_important_target_is_still_preferred_to_a_dull_newcomer() {
    let fields = r#"script: "test", targets: [
        (name: "crown", at: (-1, 1.6, 3), importance: 10), (name: "broom", at: (1, 1.6, 3), lookable: false)]"#;
    let mut play = scene(fields).script(r#"wait(600); target("broom").lookable = true;"#).hz(20).play(600.0);
    let after = play.trace("ada", 120.0);
    let ticks = |name| after.iter().filter(|ada| ada.looking_at.as_deref() == Some(name)).count();
    assert!(
        ticks("broom") > 0 && ticks("crown") > 2 * ticks("broom"),
        "{} {}",
        ticks("crown"),
        ticks("broom")
    );
}

#[test]
fn a_look_ends_in_the_tick_in_which_its_target_is_removed_or_made_unlookable() {
    for change in ["vase.remove()", "vase.lookable = false"] {
        let script = format!(r#"let vase = target("vase"); wait(2); {change};"#);
        let mut play = Setup::ada(&script).personality("pick: Ranked(highest: 1, hold: 100)").play(2.0);
        assert_eq!(play.agent("ada").looking_at.as_deref(), Some("vase"));
        play.step();
        assert_eq!((play.agent("ada").looking_at, play.agent("ada").pose.point), (None, None));
        assert_eq!(play.look_from("ada", 2.0).why, Reason::Idle);
    }
}

#[test]
fn an_override_takes_effect_after_long_idling_and_the_eyes_let_go_when_it_is_cleared() {
    let script = "wait(300); me.gaze_override = [-4, 1.6, 4]; wait(2); me.gaze_override = ();";
    for personality in ["pick: Ranked(idle: 1)", "see_layers: []"] {
        let mut play =
            Setup::ada(script).personality(&format!("{STARING}, {personality}")).hz(20).play(302.0);
        assert_eq!((play.look_from("ada", 300.0).time, play.agent("ada").why), (300.0, Reason::Override));
        assert_near(play.agent("ada").pose.gaze.yaw, -45, 0.1);
        let pose = play.run(8.0).agent("ada").pose;
        assert!(pose.gaze.yaw.abs() < 0.1 && pose.eye.yaw.abs() < 0.1 && pose.point.is_none(), "{pose:?}");
    }
}

#[test]
fn an_override_ignores_box_occlusion_and_gaze_being_off_until_its_target_goes() {
    let fields = r#"agents: [(name: "ada", gaze_active: false, gaze_override: "far")],
        obstacles: [(name: "wall", at: (0, 2, 2), shape: Box(size: (9, 4, 1)))], targets: [(name: "far", at: (50, 1.6, 50))]"#;
    let mut play = Setup::scene(fields).personality(STARING).play(2.0);
    assert_near(play.agent("ada").pose.gaze.yaw, 45, 0.1);
    let far = play.id("far");
    play.simulation().remove(far);
    assert_eq!((play.run(0.1).agent("ada").why, play.agent("ada").gaze_override), (Reason::GazeOff, None));
}

fn whys_from(play: &Play, time: f64) -> Vec<(f64, Reason)> {
    let mut whys: Vec<_> =
        play.looks("ada").iter().filter(|look| look.time >= time).map(|look| (look.time, look.why)).collect();
    whys.dedup_by_key(|(_, why)| *why);
    whys
}

#[test]
fn after_a_head_animation_gaze_is_as_it_was_left() {
    for (seconds, end) in [(2.0, 3.0), (0.001, 61.0 / 60.0)] {
        for (active, after) in [(true, Reason::Highest), (false, Reason::GazeOff)] {
            let script = format!(r#"me.gaze_active = {active}; wait(1); me.play("nod", {seconds});"#);
            let play = Setup::ada(&script).keen("").play(5.0);
            assert_eq!(whys_from(&play, 1.0), [(1.0, Reason::Animation), (end, after)]);
            assert_eq!(play.agent("ada").gaze_active, active);
        }
    }
}

#[test]
fn an_animation_beats_an_override_which_beats_automatic_gaze() {
    let script = r#"wait(1); me.gaze_override = "bo"; wait(1); me.play("nod", 1); me.play("nod", 1); me.play("wave", 9);
        wait(3); me.gaze_override = ();"#;
    let play = Setup::ada(script).keen("").play(6.0);
    let expected =
        [(1.0, Reason::Override), (2.0, Reason::Animation), (4.0, Reason::Override), (5.0, Reason::Highest)];
    assert_eq!(whys_from(&play, 1.0), expected);
}

#[test]
fn only_what_is_really_looked_at_is_credited() {
    let credited = |task: &str| {
        let script = format!("me.gaze_active = false; wait({task}); me.gaze_active = true;");
        Setup::ada(&script).keen("").play(5.0).look_from("ada", 4.0).candidate("vase").time_looked_at
    };
    assert_near(credited(r#"me.look_at("vase", 4)"#), 6.321, 0.01);
    assert_eq!(credited(r#"[me.look_at("vase", 4), me.play("nod", 4)]"#), 0.0);

    let behind = r#"me.yaw = 180; wait(me.look_at("vase", 4)); me.yaw = 0;"#;
    assert_eq!(
        Setup::ada(behind).keen("").play(5.0).look_from("ada", 4.0).candidate("vase").time_looked_at,
        0.0
    );
}

#[test]
fn an_agent_turned_about_or_far_away_behaves_as_one_at_the_origin() {
    let played = |x: f32, z: f32, sign: f32, hz: u32| {
        let at =
            |right: f32, y: f32, ahead: f32| format!("({}, {y}, {})", x + sign * right, z + sign * ahead);
        let fields = format!(
            r#"ground: Plane(size: (12000, 12000)), agents: [(name: "ada", at: {}, yaw: {}, script: "test")], markers: [(name: "end", at: {})],
            obstacles: [(name: "wall", at: {}, shape: Box(size: (2, 3, 0.2)))],
            targets: [(name: "a", at: {}, importance: 6), (name: "b", at: {}), (name: "c", at: {}, importance: 9)]"#,
            at(0.0, 0.0, 0.0),
            90.0 - sign * 90.0,
            at(1.0, 0.0, 9.0),
            at(-2.0, 1.5, 5.0),
            at(2.5, 1.0, 4.0),
            at(-1.0, 2.2, 3.0),
            at(-3.0, 1.6, 8.0)
        );
        let mut play = Setup::scene(&fields).script(r#"wait(12); me.walk_to("end");"#).hz(hz).start();
        (play.trace("ada", 22.0), play.looks("ada"), play.task(1).span().1)
    };
    for hz in [60, 1000] {
        let (home, home_looks, home_arrival) = played(0.0, 0.0, 1.0, hz);
        for (x, z, sign) in [(0.0, 0.0, -1.0), (5000.0, -5000.0, 1.0)] {
            let (away, looks, arrival) = played(x, z, sign, hz);
            let picks = |looks: &[crate::support::Look]| {
                looks.iter().map(|look| (look.at.clone(), look.why)).collect::<Vec<_>>()
            };
            assert_eq!(picks(&looks), picks(&home_looks));
            assert_near(arrival, home_arrival, 0.02);
            for (home, away) in home.iter().zip(&away) {
                assert!(
                    degrees_apart(home.pose.head.yaw + 90.0 - sign * 90.0, away.pose.head.yaw) < 0.5,
                    "{home:?}\n{away:?}"
                );
            }
        }
    }
}

#[test]
fn chances_that_are_all_zero_and_intervals_that_are_no_time_are_refused_at_the_value() {
    let problem = |fields: &str| scene("").personality(&format!("\n{fields}")).open("test").problem();
    assert_has(&problem("pick: Ranked(highest: 0, idle: 0)"), "default.ron:2:7: all five chances are 0");
    assert_has(&problem("pick: Ranked(highest: -1)"), "default.ron:2:23: expected a number from 0 to 1000");
    for (field, column) in [("detection_interval_idle", 26), ("detection_interval_walking", 29)] {
        for value in ["0", "-1", "NaN", "inf", "1e99"] {
            let expected =
                format!("default.ron:2:{column}: expected a number from 0.001 to 3600, found `{value}`");
            assert_has(&problem(&format!("{field}: {value}")), &expected);
        }
    }
}
