//! What a tool can read of an agent's mind.

use lookalive_engine::{Datum, Insight, MotionType, Reason, TaskState, Visibility};

use crate::support::{PLAN, Play, SENSORS, Setup, assert_near, shipped_files};

fn insight(play: &Play, agent: &str) -> Insight {
    play.stage.inspect(play.agent(agent).id).unwrap()
}

#[test]
fn each_cause_of_being_left_out_is_named() {
    let scene = r#"agents: [(name: "ada")],
        obstacles: [(name: "wall", at: (2, 1.5, 2), shape: Box(size: (1, 3, 0.2))), (name: "second", at: (2.5, 1.5, 2.5))],
        targets: [(name: "plain", at: (0, 1.6, 2)), (name: "off", at: (0, 1, 2), lookable: false),
            (name: "other", at: (0, 2, 2), layer: "other"), (name: "behind", at: (0, 1.6, -2)),
            (name: "walled", at: (3, 1.6, 3)), (name: "buried", at: (0, -1.6, 4)), (name: "high", at: (0, 5, 0.1)),
            (name: "far", at: (0, 1.6, 9))]"#;
    let play = Setup::scene(scene).keen(r#"see_layers: ["targets"], max_targets_in_range: 2"#).play(1.0);
    let appraise = |name| play.stage.simulation().appraise(play.agent("ada").id, play.id(name)).unwrap();
    use Visibility::*;
    assert_eq!(
        ["plain", "off", "other", "behind", "walled", "buried", "high", "far"]
            .map(|name| appraise(name).visibility),
        [
            Visible,
            NotLookable,
            OnOtherLayer,
            OutsideBox,
            Hidden(Some(play.id("wall"))),
            Hidden(None),
            OutOfReach,
            CrowdedOut
        ]
    );
    assert_near(appraise("walled").point.z, 1.9, 0.01);
    assert_near(appraise("buried").point.z, 2.0, 0.01);
    assert!(play.stage.simulation().appraise(play.agent("ada").id, play.id("wall")).is_err());
}

#[test]
fn the_targets_that_pass_are_exactly_a_decision_s_candidates_and_asking_changes_nothing() {
    for scene in ["main", "trail", "orchard"] {
        let [mut asked, mut left_alone] = [(); 2].map(|()| Setup::files(shipped_files()).hz(20).open(scene));
        let (mut compared, mut asides) = (0, 0);
        for _ in 0..600 {
            let before = asked.stage.simulation().time();
            asked.step();
            left_alone.step();
            for agent in asked.stage.simulation().agents() {
                let appraised = asked.stage.simulation().things().filter_map(|it| {
                    Some((asked.stage.simulation().appraise(agent.id, it.id).ok()?.visibility, it.name))
                });
                let appraised: Vec<_> = appraised.collect();
                let decision = insight(&asked, &agent.name).decision;
                let Some(made) = decision.filter(|it| it.time == before && it.draw.is_some()) else {
                    continue;
                };
                let mut candidates: Vec<_> = made.candidates.iter().map(|it| &it.name).collect();
                candidates.sort();
                let visible: Vec<_> =
                    appraised.iter().filter(|it| it.0 == Visibility::Visible).map(|it| &it.1).collect();
                assert_eq!(visible, candidates, "{} in {scene} at {before}", agent.name);
                asides += appraised.iter().filter(|it| it.0 == Visibility::Aside).count();
                compared += 1;
            }
        }
        assert!(compared > 10 && asides > 0, "{scene} {compared} {asides}");
        assert!(asked.events == left_alone.events, "{scene}");
    }
}

#[test]
fn motion_goes_through_its_types() {
    let script = r#"let vase = target("vase"); vase.lookable = false; wait(1); vase.lookable = true; wait(2);
        wait([vase.move_to([-2, 1.6, 3], 1), vase.move_to([-2, 3.6, 3], 1)]);"#;
    let mut play = Setup::ada(script).start();
    let mut types: Vec<_> = (0..600)
        .map(|_| {
            play.step();
            play.stage.simulation().appraise(play.agent("ada").id, play.id("vase")).unwrap().motion
        })
        .collect();
    types.dedup();
    use MotionType::*;
    assert_eq!(types, [Still, Appearance, Still, Onset, Continuous, Change, Continuous, Offset, Still]);
}

#[test]
fn the_draw_falls_on_the_reason_and_the_terms_add_up() {
    let mut play =
        Setup::ada("").keen(r#"pick: Ranked(highest: 3, idle: 1, hold: 0), likes: {"art": 2}"#).play(1.0);
    for _ in 0..100 {
        play.run(0.1);
        let made = insight(&play, "ada").decision.unwrap();
        let (draw, vase) = (made.draw.unwrap(), &made.candidates[0]);
        assert_eq!(draw.chances.map(|chance| chance.1), [0.75, 0.0, 0.0, 0.0, 0.25]);
        assert_eq!(made.why, Some(if draw.roll < 0.75 { Reason::Highest } else { Reason::Idle }));
        assert_eq!(vase.terms().map(|term| term.1).sum::<f32>(), vase.interest);
        assert!(
            vase.terms().any(|term| term == ("bonus", 2.0))
                && vase.terms().any(|term| term == ("distance", -1.5))
        );
    }
}

#[test]
fn traces_end_where_the_decision_does_and_can_be_read_while_it_is_open() {
    let mut play = Setup::files(shipped_files()).open("trail");
    let (mut open, mut paths, mut races) = (0, 0, 0);
    for _ in 0..1800 {
        play.step();
        let Some(decision) = insight(&play, "hiker").decision else { continue };
        let last = |trace: &Vec<f32>| trace[trace.len() - 1];
        match (decision.why, &decision.path, &decision.race) {
            (None, path, race) => open += usize::from(path.is_some() || race.is_some()),
            (Some(Reason::Path), path, _) => {
                assert_eq!(last(&path.as_ref().unwrap().1.traces[0]), 1.0);
                paths += 1;
            }
            (Some(Reason::Race), _, race) => {
                let ends: Vec<f32> = race.as_ref().unwrap().traces.iter().map(last).collect();
                let winner =
                    decision.candidates.iter().position(|it| Some(&it.name) == decision.at.as_ref()).unwrap();
                assert!(
                    ends.len() == decision.candidates.len() + 1
                        && ends.iter().all(|&end| end <= ends[winner])
                );
                races += 1;
            }
            _ => {}
        }
    }
    assert!(open > 100 && paths > 100 && races > 100, "{open} {paths} {races}");
}

#[test]
fn queues_and_scripts_say_what_they_wait_for() {
    let script = r#"import "lib" as lib;
        let walk = me.walk_to("vase");
        me.idle(2);
        me.play("wave", 2).wait_for([walk, agent("bo").idle(9)]);
        start(|| wait_event("bell"));
        on("alarm", |it| print(it));
        lib::finish(walk);
        wait(30);"#;
    let mut play =
        Setup::ada(script).file("scripts/lib.rhai", "fn finish(task) {\n  wait(task);\n}").play(0.5);
    let Insight { tasks, .. } = insight(&play, "ada");
    let tasks: Vec<_> = tasks
        .iter()
        .map(|it| (&*it.call, it.layer.unwrap().name(), it.state, it.waits_for.join("; ")))
        .collect();
    let wave = ("play(\"wave\", 2)", "right_arm", TaskState::Queued, "walk_to(vase); bo's idle(9)".into());
    let walk = ("walk_to(vase)", "base", TaskState::Started, String::new());
    assert_eq!(tasks, [walk, ("idle(2)", "base", TaskState::Queued, String::new()), wave]);

    let strands = |play: &Play| -> Vec<String> {
        insight(play, "ada")
            .strands
            .iter()
            .map(|it| format!("{} {:?} {}", it.file, it.line, it.status))
            .collect()
    };
    let expected = [
        r#"scripts/lib.rhai Some((2, "wait(task);")) waits for walk_to(vase)"#,
        r#"scripts/test.rhai Some((5, "start(|| wait_event(\"bell\"));")) waits for the event bell"#,
        "scripts/test.rhai None listens for alarm",
    ];
    assert_eq!(strands(&play), expected);
    play.run(4.0);
    assert!(strands(&play)[0].starts_with(r#"scripts/test.rhai Some((8, "wait(30);")) waits 2"#));
}

#[test]
fn keys_have_value_and_age_and_conditions_are_met_unmet_or_unasked() {
    let sensors = r#"(keys: [(key: "hunger", sense: Data("hunger"), timer: Once), (key: "spare", sense: Data("spare"))])"#;
    let plan = r#"(script: "test", goals: [(name: "fed", conditions: [AtMost("hunger", 20)])], actions: [
        (name: "eat", conditions: [AtLeast("hunger", 1)], effects: [Decrease("hunger")]),
        (name: "nap", conditions: [Above("spare", 0)])])"#;
    let setup =
        Setup::scene(r#"agents: [(name: "ada", sensors: ["test"], plan: "test", data: {"hunger": 80})]"#);
    let play =
        setup.file(SENSORS, sensors).file(PLAN, plan).script("fn eat() { wait(9); }\nfn nap() {}").play(2.0);
    let Insight { keys, goals, actions, strands, .. } = insight(&play, "ada");
    assert_eq!([&keys[0].reading, &keys[1].reading], [&Some((Datum::Integer(80), 2.0)), &None]);
    let entries = goals.iter().chain(&actions).map(|it| (&*it.name, it.is_current, it.conditions[0].1));
    assert_eq!(
        entries.collect::<Vec<_>>(),
        [("fed", true, Some(false)), ("eat", true, Some(true)), ("nap", false, None)]
    );
    assert_eq!(
        (&*goals[0].conditions[0].0, strands[0].line.as_ref().unwrap().0),
        ("AtMost(\"hunger\", 20)", 1)
    );
}
