//! What interests or repels an agent shows in its looks: alone, in talk, and as things come into view.

use lookalive_engine::glam::{Vec3, vec3};
use lookalive_engine::{Cue, Reason, Visibility};

use crate::support::{Play, Setup, assert_near};

fn share(play: &mut Play, agent: &str, target: &str, seconds: f64) -> f64 {
    let trace = play.trace(agent, seconds);
    trace.iter().filter(|it| it.looking_at.as_deref() == Some(target)).count() as f64 / trace.len() as f64
}

/// The shares of a thief's time on a purse, and on the merchant.
fn at_the_stall(script: &str, pick: &str) -> [f64; 2] {
    let scene = r#"targets: [(name: "purse", at: (0.4, 0.9, 1), tags: ["loot"])],
        agents: [(name: "thief", script: "test"), (name: "merchant", at: (0, 0, 1.5), yaw: 180)]"#;
    let thief = format!(
        r#"likes: {{"loot": 9}}, interest: (time_looked_at: 6), detection_interval_idle: 0.4, pick: {pick}"#
    );
    let setup = Setup::scene(scene).script(script).personality(&thief).hz(20);
    ["purse", "merchant"].map(|target| share(&mut setup.clone().start(), "thief", target, 300.0))
}

#[test]
fn the_pauses_of_a_talk_go_to_what_interests_the_agent_and_a_strong_interest_takes_from_the_partner() {
    for pick in ["Ranked(highest: 0.7, idle: 0.3, hold: 0.5)", "Race"] {
        let [purse, merchant] = at_the_stall(r#"me.talk_with("merchant");"#, pick);
        assert!((0.12..0.28).contains(&purse), "{pick}: {purse}");
        assert_near(merchant, 0.75, 0.05);

        let [purse, merchant] =
            at_the_stall(r#"me.talk_with("merchant"); me.attend("purse", 1000, 999);"#, pick);
        assert!(purse > 0.45 && (0.1..0.3).contains(&merchant), "{pick}: {purse}, {merchant}");
    }
}

fn corpse(likes: i32, more: &str, fields: &str) -> Setup {
    Setup::scene(&format!(
        r#"agents: [(name: "ada")], targets: [(name: "corpse", tags: ["corpse"], {fields})]"#
    ))
    .personality(&format!(r#"likes: {{"corpse": {likes}}}, {more}"#))
    .hz(10)
}

#[test]
fn the_stronger_a_dislike_the_less_the_thing_is_looked_at() {
    for pick in ["pick: Ranked", "pick: Race(idle: 0)"] {
        let [neutral, mild, strong, loathed] = [0, -6, -11, -1000]
            .map(|likes| share(&mut corpse(likes, pick, "at: (1, 0.3, 3)").start(), "ada", "corpse", 900.0));
        assert!(mild > 0.1 && mild < 0.7 * neutral, "{pick}: {mild} of {neutral}");
        assert_eq!([strong, loathed], [0.0; 2], "{pick}");
    }
}

#[test]
fn a_loathed_thing_takes_no_look_by_moving_and_idle_eyes_do_not_rest_on_it() {
    let mover = "at: (0, 1.6, 3), route: (points: [(0.1, 1.6, 5)], start_after: 20)";
    let mut play = corpse(-1000, "capture: 1", mover).play(3.0);
    for agent in play.trace("ada", 30.0) {
        assert_eq!((agent.looking_at, agent.why, agent.cue), (None, Reason::Idle, Some(Cue::Avoiding)));
        assert!(agent.pose.point.unwrap().with_y(0.0).angle_between(Vec3::Z).to_degrees() > 7.0);
    }
    let appraisal = play.stage.simulation().appraise(play.agent("ada").id, play.id("corpse"));
    assert_eq!(appraisal.unwrap().visibility, Visibility::Disliked);
}

#[test]
fn one_sound_turns_heads_at_different_times_round_the_reaction_time() {
    let scene = r#"script: "test", targets: [(name: "door", at: (0, 1.5, 9))], crowds: [(name: "c", count: 200, size: (30, 12), yaw: 0)]"#;
    let play = Setup::scene(scene).script(r#"wait(1); sound("door", 40, "slam");"#).hz(200).play(2.0);
    let reaction = |index| {
        play.looks(&format!("c_{index}")).iter().find(|it| it.why == Reason::Capture).unwrap().time - 1.0
    };
    let mut times: Vec<f64> = (0..200).map(reaction).collect();
    times.sort_by(f64::total_cmp);
    assert_near(times[100], 0.2, 0.015);
    assert!(times[0] > 0.1 && times[20] < 0.16 && times[180] > 0.26, "{times:?}");
}

#[test]
fn hidden_things_use_up_none_of_max_targets_in_range() {
    let jars: String = (0..200)
        .map(|it| format!(r#"(name: "jar{it}", at: (1.5, {}, 1)),"#, 0.3 + f64::from(it) / 100.0))
        .collect();
    let scene = format!(
        r#"agents: [(name: "ada")], obstacles: [(name: "wall", at: (1, 1.5, 3), shape: Box(size: (0.1, 3, 12)))],
        targets: [{jars} (name: "a", at: (-1, 1.6, 5)), (name: "b", at: (-1, 1.6, 6)), (name: "c", at: (-1, 1.6, 7))]"#
    );
    let play = Setup::scene(&scene).keen("max_targets_in_range: 2").play(1.0);
    assert_eq!(play.look_from("ada", 0.0).names(), ["a", "b"]);
}

#[test]
fn sitting_down_takes_an_agent_behind_cover_and_getting_up_shows_it_again() {
    let scene = r#"script: "test", agents: [(name: "a", at: (0, 0, 0.8)), (name: "b", at: (0, 0, 7), yaw: 180)],
        targets: [(name: "chair", at: (0, 0.225, 0), seat: true, solid: true, shape: Box(size: (0.45, 0.45, 0.45)))],
        obstacles: [(name: "wall", at: (0, 0.78, 1.4), shape: Box(size: (6, 1.56, 0.1)))]"#;
    let script = r#"fn tell() { wait(2); print(`${agent("b").sees("a")} ${agent("b").looking_at}`); }
        tell(); wait(agent("a").sit("chair")); tell(); wait(agent("a").stand()); tell();"#;
    assert_eq!(
        Setup::scene(scene).script(script).keen("").play(15.0).prints(),
        ["true a", "false ", "true a"]
    );
}

#[test]
fn a_solid_target_is_seen_and_hides_what_is_behind_it_unless_it_has_a_layer_of_its_own() {
    for (fields, names) in [
        ("solid: true", vec!["wardrobe"]),
        (r#"solid: true, layer: "glass""#, vec!["vase"]),
        ("", vec!["wardrobe", "vase"]),
    ] {
        let scene = format!(
            r#"agents: [(name: "ada")], targets: [(name: "vase", at: (0, 1, 5)),
            (name: "wardrobe", at: (0, 1, 3), shape: Box(size: (2, 2, 0.6)), {fields})]"#
        );
        let play = Setup::scene(&scene).keen(r#"see_layers: ["targets"]"#).play(1.0);
        assert_eq!(play.look_from("ada", 0.0).names(), names, "{fields}");
    }
}

#[test]
fn a_door_that_opens_draws_the_eye_to_the_most_important_thing_behind_it() {
    let scene = r#"script: "test", agents: [(name: "ada")], obstacles: [(name: "door", at: (0, 1.5, 3), shape: Box(size: (2, 3, 0.2)))],
        targets: [(name: "body", at: (0, 1.5, 5), importance: 10), (name: "broom", at: (0, 0.5, 4.5))]"#;
    for (opening, uncovered_at) in [
        ("door.remove();", 5.0),
        ("door.position = [0, 5, 3];", 5.0),
        ("for step in 1..=20 { door.position = [step * 0.1, 1.5, 3]; wait(0.1); }", 6.0),
    ] {
        let script = format!(r#"let door = target("door"); wait(5); {opening}"#);
        let play =
            Setup::scene(scene).script(&script).personality("capture: 1, reaction_spread: 0").play(8.0);
        let captures: Vec<_> =
            play.looks("ada").into_iter().filter(|look| look.why == Reason::Capture).collect();
        assert_eq!(captures.iter().map(|look| look.at.as_str()).collect::<Vec<_>>(), ["body"], "{opening}");
        assert_near(captures[0].time, uncovered_at + 0.2, 0.11);
    }
}

#[test]
fn a_door_that_opens_on_what_was_just_seen_or_that_never_hid_it_draws_no_eye() {
    let scene = r#"script: "test", agents: [(name: "ada")], targets: [(name: "body", at: (0, 1.5, 5))],
        obstacles: [(name: "door", at: (0, 5, 3)), (name: "pane", at: (0, 1.5, 2), layer: "glass")]"#;
    let script = r#"let door = target("door"); wait(5); target("pane").remove(); door.position = [0, 1.5, 3]; wait(1); door.remove();"#;
    let play = Setup::scene(scene).script(script).keen("capture: 1").play(8.0);
    assert!(play.looks("ada").iter().all(|look| look.why != Reason::Capture));
}

#[test]
fn a_thing_that_sways_at_the_edge_of_a_range_comes_into_it_once() {
    let keys = r#"(key: "seen", sense: Sees("wolf")), (key: "near", sense: Count("wolf", 10))"#;
    let script = r#"on("gaze.noticed", || print("noticed")); on("gaze.lost", || print("lost"));"#;
    let scene = r#"agents: [(name: "ada", script: "test", sensors: ["test"])], targets: [(name: "wolf", at: (0, 1.6, 12), tags: ["wolf"])]"#;
    let mut play = Setup::scene(scene)
        .script(script)
        .sensors(keys, "")
        .keen(r#"capture: 0, always_notice: ["wolf"]"#)
        .play(1.0);
    let (wolf, mut readings) = (play.id("wolf"), Vec::new());
    for z in [10.2, 9.8].repeat(10).into_iter().chain([11.0]) {
        play.simulation().teleport(wolf, vec3(0.0, 1.6, z), 0.0).unwrap();
        play.run(0.5);
        readings.push(["seen", "near"].map(|key| play.sense("ada", key)).concat());
    }
    readings.dedup();
    assert_eq!(readings, ["00", "11", "00"]);
    assert_eq!(play.prints(), ["noticed", "lost"]);
    assert_eq!(play.looks("ada").iter().filter(|look| look.why == Reason::Capture).count(), 1);
}
