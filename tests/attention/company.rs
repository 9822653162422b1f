//! Speech that draws the eyes, manners by tag, and scenes that start in company.

use lookalive_engine::{Cue, EventKind};

use crate::support::{SCENE, Setup, assert_has, assert_near, shipped_files};

#[test]
fn a_bard_who_sings_gets_at_least_twice_the_looks_of_a_silent_one() {
    let ticks_on_bard = |sequence: &str| -> usize {
        let in_run = |seed| {
            let setup = Setup::files(shipped_files()).file("configs/sequences/sing.ron", sequence);
            let mut play = setup.seed(seed).hz(10).open("tavern");
            let watching = |_| {
                play.run(0.1)
                    .stage
                    .simulation()
                    .agents()
                    .filter(|it| it.looking_at.as_deref() == Some("bard"))
                    .count()
            };
            (0..2000).map(watching).sum::<usize>()
        };
        (0..3).map(in_run).sum()
    };
    let [silent, singing] =
        ["(steps: [])", r#"(repeat: true, steps: [(do: Say("La", 12))])"#].map(ticks_on_bard);
    println!("silent {silent}, singing {singing}");
    assert!(silent > 0 && singing >= 2 * silent);
}

#[test]
fn the_start_of_speech_turns_heads_unless_a_wall_or_the_personality_forbids() {
    let turned = |wall: &str, personality: &str| {
        let scene = format!(
            r#"obstacles: [{wall}], agents: [(name: "ada"), (name: "bo", at: (3, 0, -1), script: "test")]"#
        );
        let setup = Setup::scene(&scene)
            .script(r#"wait(1); me.say("Psst", 1);"#)
            .personality(&format!("social: (look_back: 0), {personality}"));
        (0..20).filter(|&seed| setup.clone().seed(seed).play(2.0).agent("ada").looking_at.is_some()).count()
    };
    assert!((8..=17).contains(&turned("", "")));
    assert_eq!(turned(r#"(name: "wall", at: (1.5, 1.5, 0), shape: Box(size: (0.1, 3, 6)))"#, ""), 0);
    assert_eq!(turned("", "interest: (speech: 0)"), 0);
}

#[test]
fn manners_differ_by_tag_and_nobody_averts_its_eyes_from_what_it_must_notice() {
    let averts = |fields: &str| {
        let scene = r#"agents: [(name: "ada"), (name: "spy", at: (0, 0, 3), yaw: 180, tags: ["player", "other"], gaze_override: "ada")]"#;
        let play = Setup::scene(scene).keen(fields).play(20.0);
        play.events.iter().any(|event| matches!(event.kind, EventKind::Look { cue: Some(Cue::Avoiding), .. }))
    };
    assert!(averts("social: (look_away: 1)"));
    assert!(averts(r#"social: (look_away: 1, toward: {"guard": (look_away: 0), "player": (look_back: 0)})"#));
    assert!(!averts(
        r#"social: (look_away: 1, toward: {"other": (look_away: 1), "player": (look_away: 0)})"#
    ));
    assert!(!averts(r#"social: (look_away: 1), likes: {"player": -50}, always_notice: ["player"]"#));
}

const ROOM: &str = r#"targets: [(name: "stool", at: (2, 0.2, 2), yaw: 90, seat: true, shape: Box(size: (0.4, 0.4, 0.4))), (name: "mug", item: true)]"#;

#[test]
fn a_scene_starts_with_agents_seated_talking_and_holding_and_an_edit_undoes_that() {
    let start = r#"sitting_on: "stool", holding: ["mug"], talking_with: "bo","#;
    let agents = format!(
        r#"(name: "ada", {start} script: "test"), (name: "bo", at: (4, 0, 2), talking_with: "cy"), (name: "cy", at: (4, 0, 3))"#
    );
    let report = "print(`${me.seated} ${me.holding.len()} ${me.talking_with.len()}`);";
    let setup =
        Setup::scene(&format!("{ROOM}, agents: [{agents}]")).script(&format!("{report} wait(4); {report}"));
    let edited = setup.text_of(SCENE).replace(start, "");
    let mut play = setup.play(0.02);
    let pose = play.agent("ada").pose;
    assert!(
        pose.lowered > 0.3 && pose.body_yaw == 90.0 && pose.position.distance([2.0, 0.0, 2.0].into()) < 0.01
    );
    assert_near(play.position("mug").distance(pose.eyes), 0.7, 0.1);
    assert_eq!(play.run(1.0).save(SCENE, &edited).run(4.0).prints(), ["true 1 2", "false 0 0"]);
    assert_near(play.position("ada").x, 2.55, 0.05);
}

#[test]
fn a_start_that_cannot_be_is_refused_at_its_line() {
    for (ada, bo, message) in [
        (r#"sitting_on: "mug""#, "", "`mug` is no seat"),
        (r#"holding: ["stol"]"#, "", "did you mean `stool`"),
        (r#"talking_with: "mug""#, "", "only an agent talks"),
        (r#"talking_with: "ada""#, "", "the agent itself"),
        (r#"sitting_on: "stool""#, r#"sitting_on: "stool""#, "`ada` already has `stool`"),
    ] {
        let scene = format!("{ROOM},\nagents: [(name: \"ada\", {ada}), (name: \"bo\", at: (1, 0, 0), {bo})]");
        let problems = Setup::scene(&scene).project().check();
        assert!(matches!(&problems[..], [only] if only.line() == 2), "{problems:?}");
        assert_has(&problems[0].render(), message);
    }
}
