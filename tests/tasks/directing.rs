//! Timed beats, glances, looks aside, blinks, expressions and strands that can be cancelled.

use lookalive_engine::{Cue, Datum, Reason, TaskState};

use crate::support::{SCRIPT, STARING, Setup, assert_near};

/// A point 40 degrees to the left.
const ASIDE: &str = "[2.571, 1.6, 3.064]";

#[test]
fn a_glance_is_quick_leaves_the_head_and_goes_back_whatever_look_is_running() {
    let looks = [
        r#"me.look_at("vase", 20);"#,
        r#"me.gaze_override = "vase";"#,
        "",
        r#"me.gaze_override = "vase"; at(4.8); me.play("nod");"#,
    ];
    for (before, seed) in looks.into_iter().flat_map(|before| (0..8).map(move |seed| (before, seed))) {
        let script = format!("{before} at(5); me.glance({ASIDE}, 0.4);");
        let mut play =
            Setup::ada(&script).personality("pick: Ranked(highest: 1)").seed(seed).hz(100).play(5.0);
        let head = play.agent("ada").pose.head.yaw;
        let trace = play.trace("ada", 1.0);
        assert!(trace[14].pose.gaze.yaw > 20.0, "{before} {seed}: {:?}", trace[14].pose);
        assert_near(trace[38].pose.gaze.yaw, 40, 0.5);
        assert!(trace.iter().all(|ada| (ada.pose.head.yaw - head).abs() < 10.0), "{before} {seed}");
        assert!(trace[60..].iter().all(|ada| ada.pose.gaze.yaw.abs() < 3.0), "{before} {seed}");
        assert!(before.contains("nod") || trace[99].looking_at.as_deref() == Some("vase"));
    }
}

#[test]
fn head_and_speed_say_how_a_look_is_carried_out() {
    let head_after = |modifiers: &str, seconds: f64| {
        let setup = Setup::ada(&format!("me.look_at({ASIDE}, 9){modifiers};"));
        let pose = setup.personality(STARING).play(seconds).agent("ada").pose;
        assert_near(pose.gaze.yaw, 40, 0.1);
        pose.head.yaw
    };
    assert_eq!(
        [".head(0)", ".head(0.5)", "", ".head(1)"].map(|it| head_after(it, 3.0).round()),
        [0.0, 20.0, 32.0, 40.0]
    );
    let [slow, usual, quick] = [".speed(0.4)", "", ".speed(3)"].map(|it| head_after(it, 0.4));
    assert!(3.0 * slow < usual && 1.3 * usual < quick, "{slow} {usual} {quick}");
}

#[test]
fn a_sequence_looks_away_blinks_and_shows_an_expression() {
    let steps = r#"(name: "first", do: LookAt("vase", 1), head: 1, speed: 2), (do: LookAway(2)),
        (do: Blink, wait_for: ["first"]), (do: Express("Happy", 1.5), wait_for: ["first"]), (do: Glance("bo", 0.1), chance: 0)"#;
    let mut play = Setup::ada(r#"me.run_sequence("s");"#)
        .personality("blink: (rate: 0, with_shifts: 0)")
        .file("configs/sequences/s.ron", format!("(steps: [{steps}])"))
        .play(1.1);
    assert!(play.agent("ada").pose.lid > 0.95);
    let ada = play.run(1.2).agent("ada");
    assert_eq!((ada.why, ada.cue, &ada.looking_at), (Reason::Override, Some(Cue::Avoiding), &None));
    assert!(ada.pose.gaze.yaw.abs() > 9.0 && ada.pose.lid < 0.4);
    let smile = |play: &crate::support::Play| {
        let figure = play.stage.simulation().figure(ada.id).unwrap();
        figure.morphs().filter(|morph| morph.0 == "happy").map(|morph| morph.1).fold(0.0, f32::max)
    };
    assert_near(smile(&play), 1, 0.01);
    assert_near(play.stage.simulation().expressions(ada.id).unwrap()[0].1, 1, 0.01);
    assert_eq!(smile(play.run(1.5)), 0.0);
    assert!(play.looks("ada").iter().all(|look| look.at != "bo"));
}

const BEATS: &str = r#"
    at(1); print("one"); me.talk_with("bo"); wait(me.say("One", 2)); sound(me, 5, "cough"); me.turn_by(90).speed(400);
    at(4); print("four"); wait(3); print("seven");
    at(9); print("nine");
"#;

#[test]
fn beats_keep_to_the_scenes_time_and_a_late_beat_still_happens() {
    let mut play = Setup::ada(r#"at(1); wait(2); at(2); print(time()); at(4.5); print(time());"#).play(5.0);
    assert_eq!(play.run(1.0).prints(), ["3.0", "4.5"]);
}

#[test]
fn after_a_reload_past_beats_set_the_scene_up_and_do_nothing_else() {
    let mut play = Setup::ada(BEATS).play(5.0);
    play.save(SCRIPT, &format!("{BEATS} print(me.talking_with.len()); print(time());")).run(0.5);
    assert!(play.agent("ada").speech.is_none());
    assert_eq!(play.run(1.4).prints(), ["one", "four"]);
    assert_eq!(play.run(3.0).prints(), ["one", "four", "seven", "nine", "1", "9.0"]);
    assert_near(play.agent("ada").pose.body_yaw, 90, 0.01);
}

#[test]
fn an_endless_loop_after_a_past_beat_goes_on_after_a_reload() {
    let script = "at(1); loop { wait(me.turn_by(10)); wait(0); }";
    let mut play = Setup::ada(script).hz(10).play(600.0);
    let yaw = play.save(SCRIPT, &format!("{script} ")).run(2.0).agent("ada").pose.body_yaw;
    play.run(1.0).assert_no_problems();
    assert_ne!(play.agent("ada").pose.body_yaw, yaw);
}

#[test]
fn cancelling_a_strand_ends_it_and_its_tasks_and_nothing_else() {
    let script = r#"let walker = start(|| { wait(me.walk_to([0, 0, -9])); print("arrived"); });
        let talker = start(|| wait(me.say("Hello", 2)));
        start(|| print("never")).cancel();
        wait(1); walker.cancel(); print(`${walker.done} ${talker.done}`); wait(2); print(talker.done);"#;
    let play = Setup::ada(script).play(10.0);
    assert_eq!(play.prints(), ["true false", "true"]);
    assert_eq!([1, 2].map(|task| play.task(task).state()), [TaskState::Cancelled, TaskState::Succeeded]);
}

#[test]
fn a_scripts_own_function_wins_over_a_new_name() {
    let own = r#"fn at(t) { print(`at ${t}`); } fn glance(a, b) { print("glance"); } fn blink() { print("blink"); }"#;
    let calls = r#"at(99); me.glance(1, 2); glance(1, 2); blink();"#;
    assert_eq!(
        Setup::ada(&format!("{own} {calls}")).play(0.1).prints(),
        ["at 99", "glance", "glance", "blink"]
    );

    let actions = format!(r#"{own} fn crouch() {{ {calls} wait(me.crouch()); me.data.low = 1; }}"#);
    let play = Setup::scene(r#"agents: [(name: "ada", plan: "p", sensors: ["s"], data: {"low": 0})]"#)
        .file("configs/sensors/s.ron", r#"(keys: [(key: "low", sense: Data("low"))])"#)
        .file("configs/plans/p.ron", r#"(script: "a", goals: [(name: "hide", conditions: [AtLeast("low", 1)])], actions: [(name: "crouch", effects: [Increase("low")])])"#)
        .file("scripts/a.rhai", actions)
        .play(2.0);
    assert_eq!(play.prints(), ["at 99", "glance", "glance", "blink"]);
    assert!(play.agent("ada").is_crouched);
}

#[test]
fn a_games_own_task_or_function_wins_over_a_new_name() {
    let extend = |project: &mut lookalive_engine::Project| {
        project.add_task("glance").unwrap();
        project.add_query("visibility", |_, _| Ok(Datum::Integer(7)));
    };
    let mut play =
        Setup::ada(r#"me.glance("vase", 1); print(me.visibility("vase"));"#).extended(extend).play(0.1);
    assert_eq!(play.prints(), ["7"]);
    assert!(matches!(play.simulation().assignments()[0].action, lookalive_engine::Action::Host(..)));
}

#[test]
fn mistakes_in_directing_are_explained() {
    let problem = |script: &str| Setup::ada(script).open("test").run(0.1).problem();
    for (script, message) in [
        (r#"me.glance("vase", 1).head(2);"#, "a share must be from 0 to 1"),
        (r#"me.walk_to("vase").head(1);"#, "`head` does not apply to walk_to"),
        (r#"let mood = "hapy"; me.express(mood, 1);"#, "did you mean `happy`"),
        ("at(-1);", "from 0 to"),
    ] {
        crate::support::assert_has(&problem(script), message);
    }
    let problems = Setup::ada("\nme.express(\"hapy\", 1);").project().check();
    assert!(
        matches!(&problems[..], [only] if only.line() == 2 && only.message().contains("no expression")),
        "{problems:?}"
    );
}
