//! Conversations, being looked at, and following others' gaze.

use lookalive_engine::{AgentState, Cue, EventKind, Reason};

use crate::support::{Play, SCRIPT, Setup, assert_has, assert_near, shipped_files};

/// `ada` and `bo` face each other, and `cy` stands by. The script is the scene's.
fn trio(script: &str) -> Setup {
    let agents = r#"(name: "ada"), (name: "bo", at: (0, 0, 1.4), yaw: 180), (name: "cy", at: (1.3, 0, 0.7), yaw: -90)"#;
    Setup::scene(&format!(
        r#"script: "test", agents: [{agents}], targets: [(name: "vase", at: (-2, 1, 3), importance: 9)]"#
    ))
    .script(&format!(r#"let ada = agent("ada"); let bo = agent("bo"); let cy = agent("cy"); {script}"#))
}

fn share_on(trace: &[AgentState], name: &str, is_speaking: bool) -> f64 {
    let role: Vec<_> = trace.iter().filter(|agent| agent.is_speaking == is_speaking).collect();
    role.iter().filter(|agent| agent.looking_at.as_deref() == Some(name)).count() as f64 / role.len() as f64
}

fn cued(play: &Play, of: &str, wanted: Cue) -> Vec<(f64, String)> {
    let looks = play.events.iter().filter_map(|event| match &event.kind {
        EventKind::Look { agent, at, cue, why: Reason::Social, .. }
            if agent.as_str() == of && *cue == Some(wanted) =>
        {
            Some((event.time, at.as_deref().unwrap_or_default().into()))
        }
        _ => None,
    });
    looks.collect()
}

#[test]
fn in_the_conversation_scene_listeners_and_speakers_look_as_much_as_people_do() {
    for seed in 1..=3 {
        let shares = |name, partner| {
            let trace =
                Setup::files(shipped_files()).seed(seed).hz(30).open("conversation").trace(name, 120.0);
            [false, true].map(|is_speaking| share_on(&trace, partner, is_speaking))
        };
        let [ada, bo, rex, tim] =
            [shares("ada", "bo"), shares("bo", "ada"), shares("rex", "tim"), shares("tim", "rex")];
        println!("{ada:.2?} {bo:.2?} {rex:.2?} {tim:.2?}");
        for [listening, speaking] in [ada, bo] {
            assert!((0.65..=0.85).contains(&listening) && (0.3..=0.5).contains(&speaking));
        }
        assert!((0..2).all(|role| rex[role] > ada[role] + 0.08 && tim[role] < ada[role] - 0.12));
    }
}

#[test]
fn the_shares_hold_for_short_turns_and_long_ones_at_any_tick_rate() {
    for (turn, hz) in [(1.5, 20), (5.0, 240), (60.0, 60)] {
        let script = format!(
            r#"ada.talk_with(bo); loop {{ wait(ada.say("a", {turn})); wait(bo.say("b", {turn})); }}"#
        );
        let mut play = trio(&script).hz(hz).start();
        let trace = play.trace("bo", 360.0);
        assert_near(share_on(&trace, "ada", false), 0.75, 0.03);
        assert_near(share_on(&trace, "ada", true), 0.41, 0.03);
        if turn == 60.0 {
            let seconds_on = trace.iter().filter(|bo| bo.cue == Some(Cue::Partner)).count() as f64 / 60.0;
            assert_near(seconds_on / cued(&play, "bo", Cue::Partner).len() as f64, 3, 0.6);
        }
    }
}

#[test]
fn none_or_all_of_the_time_can_be_asked_for() {
    let script = r#"ada.talk_with(bo); loop { wait(ada.say("a", 4)); wait(4); }"#;
    let trace = trio(script)
        .personality("capture: 0, social: (listening: 1, speaking: 0, look_back: 0, follow: 0)")
        .start()
        .trace("ada", 40.0);
    let [listening, speaking] = [false, true].map(|speaks| share_on(&trace, "bo", speaks));
    assert!(listening > 0.99 && speaking < 0.01, "{listening}, {speaking}");
}

#[test]
fn in_a_group_listeners_turn_to_the_speaker_who_shares_its_looks() {
    let script = "ada.talk_with(bo); cy.talk_with(ada); bo.speaking = true; wait(200); bo.speaking = false; cy.speaking = true;";
    let ada = trio(script).hz(20).start().trace("ada", 300.0);
    assert!(share_on(&ada[..4000], "bo", false) > 0.7 && share_on(&ada[4000..], "cy", false) > 0.7);
    let bo = trio(script).hz(20).start().trace("bo", 200.0);
    assert!(["ada", "cy"].into_iter().all(|name| (0.1..0.32).contains(&share_on(&bo, name, true))));
}

#[test]
fn a_conversation_ends_for_both_when_one_leaves_goes_or_is_hidden_and_with_its_script() {
    let start = "ada.talk_with(bo); bo.speaking = true; wait(3);";
    for end in [
        "bo.end_talk();",
        "ada.end_talk();",
        "bo.remove();",
        "bo.talk_with(cy);",
        "bo.position = [0, 0, 40];",
        "ada.yaw = 180;",
    ] {
        let mut play = trio(&format!("{start} {end}")).play(3.0);
        assert!(!cued(&play, "ada", Cue::Partner).is_empty());
        let after = play.run(0.2).trace("ada", 20.0);
        assert!(after.iter().all(|ada| !matches!(ada.cue, Some(Cue::Partner | Cue::Pause))), "{end}");
        assert!(play.looks("ada").len() < 40, "{end}");
    }
    let mut play = trio(&format!("{start} print(ada.talking_with); print(bo.speaking);")).play(4.0);
    assert_eq!(play.prints(), ["[bo]", "true"]);
    play.save(SCRIPT, r#"print(agent("ada").talking_with);"#).run(0.1);
    assert!(play.prints()[2] == "[]" && !play.agent("bo").is_speaking);
}

#[test]
fn a_talk_with_oneself_or_with_a_vase_is_refused() {
    for (partner, message) in
        [("ada", "cannot be about itself"), (r#""vase""#, "`vase` is a target, and this needs an agent")]
    {
        assert_has(&trio(&format!("ada.talk_with({partner});")).open("test").run(0.1).problem(), message);
    }
}

/// The share of 200 seeds in which `ada`, who watches a vase, gives such a look in the 3 s after `script`.
fn rate(cue: Cue, extra: &str, fields: &str, script: &str) -> f64 {
    let scene = format!(r#"script: "test", {extra}"#);
    let setup = Setup::scene(&scene).script(&format!("wait(1); {script}")).personality(&format!(
        "pick: Ranked(highest: 1), detection_interval_idle: 0.5, capture: 0, interest: (importance: 9), {fields}"
    ));
    (0..200).filter(|&seed| !cued(&setup.clone().hz(10).seed(seed).play(4.5), "ada", cue).is_empty()).count()
        as f64
        / 200.0
}

const VASE: &str = r#"(name: "vase", at: (-2, 1, 3), importance: 10)"#;

#[test]
fn a_stranger_s_look_is_returned_as_often_as_the_personality_says_if_it_can_be_seen() {
    let with_bo = |at: &str| {
        format!(r#"targets: [{VASE}], agents: [(name: "ada"), (name: "bo", {at}, gaze_active: false)]"#)
    };
    let (ahead, stare) = (with_bo("at: (2, 0, 4), yaw: 180"), r#"agent("bo").look_at("ada", 9);"#);
    assert_near(rate(Cue::LookingBack, &ahead, "", stare), 0.5, 0.1);
    assert_eq!(rate(Cue::LookingBack, &ahead, "social: (look_back: 1)", stare), 1.0);
    let wall =
        format!(r#"{ahead}, obstacles: [(name: "wall", at: (1, 1.5, 2), shape: Box(size: (1.5, 3, 0.1)))]"#);
    let unseen = [
        (&wall, stare),
        (&with_bo("at: (0, 0, -3)"), stare),
        (&with_bo("at: (0, 0, 4)"), stare),
        (&ahead, r#"agent("bo").look_at("ada", 0.2);"#),
    ];
    for (scene, script) in unseen {
        assert_eq!(rate(Cue::LookingBack, scene, "social: (look_back: 1)", script), 0.0, "{scene} {script}");
    }
}

#[test]
fn a_shy_agent_breaks_eye_contact_and_a_confident_one_holds_it() {
    let share_of_contact = |personality: &str| {
        let scene = format!(
            r#"(agents: [(name: "ada", personality: "{personality}"), (name: "bo", at: (0, 0, 2), yaw: 180, gaze_override: "ada")])"#
        );
        let mut play = Setup::files(shipped_files()).file(crate::support::SCENE, scene).hz(20).start();
        (share_on(&play.trace("ada", 300.0), "bo", false), cued(&play, "ada", Cue::Avoiding).len())
    };
    let (shy, confident) = (share_of_contact("shy"), share_of_contact("confident"));
    assert!(shy.0 < 0.5 && shy.1 > 30 && confident.0 > 0.7 && confident.1 == 0, "{shy:?} {confident:?}");
}

#[test]
fn the_chance_of_following_grows_with_the_lookers_and_levels_off_and_pointing_counts_for_many() {
    let street = |count: usize| {
        format!(
            r#"targets: [{VASE}, (name: "kite", at: (9, 12, 9))], agents: [(name: "ada")],
            crowds: [(name: "looker", count: {count}, at: (0, 0, 6), size: (6, 4), yaw: 60, gaze_active: false, tags: ["looker"])]"#
        )
    };
    let stare = r#"for looker in agents("looker") { looker.look_at("kite", 9); }"#;
    for (count, chance) in [(1, 0.3), (2, 0.45), (5, 0.64), (15, 0.79)] {
        assert_near(rate(Cue::Following, &street(count), "", stare), chance, 0.08);
    }
    assert_near(
        rate(Cue::Following, &street(1), "", r#"agent("looker_0").point_at("kite", 2);"#),
        0.75,
        0.08,
    );
    assert_eq!(rate(Cue::Following, &street(5), "social: (follow: 0)", stare), 0.0);
    assert_eq!(rate(Cue::Following, &street(5), "", &stare.replace("9)", "0.5)")), 0.0);
}

#[test]
fn a_look_is_followed_to_a_hidden_thing_s_direction_but_never_names_it() {
    let scene = r#"targets: [(name: "secret", at: (4, 1, 8))], obstacles: [(name: "wall", at: (2, 1.5, 4), shape: Box(size: (1, 3, 0.1)))],
        agents: [(name: "ada")], crowds: [(name: "looker", count: 30, at: (-2, 0, 6), size: (4, 6), yaw: 60, gaze_override: "secret")]"#;
    let play = Setup::scene(scene).personality("social: (follow: 1)").play(60.0);
    assert!(
        !cued(&play, "ada", Cue::Following).is_empty()
            && play.looks("ada").iter().all(|look| look.at != "secret")
    );
}

#[test]
fn in_look_up_five_lookers_draw_clearly_more_passers_by_than_one() {
    for seed in 1..=3 {
        let mut play = Setup::files(shipped_files()).seed(seed).hz(20).open("look_up");
        let score = play.run(301.0).prints().pop().unwrap().to_owned();
        println!("{score}");
        let counts: Vec<f64> = score.split([' ', '.']).filter_map(|word| word.parse().ok()).collect();
        let (one, five) = (counts[0] / counts[1], counts[2] / counts[3]);
        assert!(counts[1] > 60.0 && counts[3] > 60.0 && one > 0.1 && five > 1.4 * one);
    }
}

#[test]
fn a_silent_group_shares_its_looks() {
    let ada = trio("ada.talk_with(bo); cy.talk_with(ada);").hz(20).start().trace("ada", 300.0);
    assert!(["bo", "cy"].into_iter().all(|name| (0.25..0.5).contains(&share_on(&ada, name, false))));
}

#[test]
fn whoever_points_looks_there_first_and_a_crowd_follows_one_by_one() {
    let scene = r#"agents: [(name: "ada", at: (0, 0, 4), yaw: 90, script: "test")], crowds: [(name: "c", count: 20, size: (6, 4), yaw: 0)]"#;
    let mut play = Setup::scene(scene).script("wait(3); me.point_at([6, 9, 6], 8);").hz(200).play(3.5);
    assert_eq!(play.look_from("ada", 3.0).why, Reason::Intent);
    assert_near(play.agent("ada").pose.gaze.pitch, 49.5, 5.0);
    play.run(4.0);
    let follows = (0..20).flat_map(|index| cued(&play, &format!("c_{index}"), Cue::Following));
    let ticks: Vec<u64> =
        follows.filter(|look| look.0 > 3.0).map(|look| (look.0 * 200.0).round() as u64).collect();
    assert!(
        ticks.len() > 8 && ticks.iter().all(|tick| ticks.iter().filter(|other| *other == tick).count() < 4)
    );
}
