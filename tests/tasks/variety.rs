//! Values that vary, chances, areas and stops.

use std::collections::BTreeSet;

use lookalive_engine::{EventKind, Spec, TaskState};

use crate::support::{Folder, Play, SCENE, Setup, assert_has, assert_near, outcome, shipped_files};

fn crowd(fields: &str) -> Setup {
    Setup::scene(&format!(
        r#"ground: Plane(size: (90, 90)), crowds: [(name: "c", count: 1000, size: (80, 80), {fields})]"#
    ))
    .file("configs/personalities/a.ron", "()")
    .file("configs/personalities/b.ron", "()")
}

fn eye_heights(play: &Play) -> Vec<f32> {
    play.stage.simulation().agents().map(|agent| agent.pose.eyes.y).collect()
}

#[test]
fn members_take_the_whole_range_and_the_options_by_weight_independently_of_each_other() {
    let setup = crowd(r#"type: "t", personality: OneOf({"a": 3, "b": 1})"#)
        .file("configs/agent_types/t.ron", "(eye_height: Between(1.4, 1.8))");
    let play = setup.clone().start();
    let heights = eye_heights(&play);
    assert!(heights.iter().all(|height| (1.4..=1.8).contains(height)));
    assert!(heights.iter().map(|height| height.to_bits()).collect::<BTreeSet<_>>().len() > 200);
    for is_tall in [false, true] {
        let half: Vec<_> =
            play.stage.simulation().agents().filter(|it| (it.pose.eyes.y > 1.6) == is_tall).collect();
        assert_near(half.len() as f32, 500, 50.0);
        assert_near(
            half.iter().filter(|it| &*it.personality == "a").count() as f32 / half.len() as f32,
            0.75,
            0.09,
        );
    }
    assert_eq!(eye_heights(&setup.clone().start()), heights);
    assert_ne!(eye_heights(&setup.seed(5).start()), heights);
}

#[test]
fn editing_one_range_leaves_the_other_values_and_added_agents_vary_too() {
    let setup = crowd("walk_speed: Between(1, 2), eye_height: Between(1.4, 1.8)")
        .file("configs/agent_types/t.ron", "(eye_height: Between(1.4, 1.8))");
    let edited = setup.text_of(SCENE).replace("Between(1, 2)", "Between(0.5, 2.25)");
    let mut play = setup.hz(10).play(0.1);
    let before = eye_heights(&play);
    assert_eq!(eye_heights(play.save(SCENE, &edited).run(0.1)), before);
    let added = (0..20).map(|index| {
        let agent = play.stage.add_agent(Spec::named(&format!("n{index}")).agent_type("t")).unwrap();
        play.stage.simulation().agent(agent).unwrap().pose.eyes.y.to_bits()
    });
    assert!(added.collect::<BTreeSet<_>>().len() > 15);
}

#[test]
fn each_mistake_in_a_varying_value_is_reported_once_even_in_a_rare_option() {
    for (fields, message) in [
        (r#"personality: OneOf({"a": 1000, "typo": 0.001})"#, "`typo`"),
        ("walk_speed: Between(1, 1000)", "expected a number from"),
        ("walk_speed: Between(2, 1)", "the lower number first"),
        ("walk_speed: Between(1)", "needs two numbers"),
        ("personality: OneOf([])", "a list of 1 to 100 options"),
        (r#"personality: OneOf({"a": 0})"#, "a number from 0.001"),
        ("personality: Between(1, 2)", "`Between` is for numbers"),
    ] {
        let problems = crowd(&format!("\n{fields}")).project().check();
        assert!(matches!(&problems[..], [only] if only.line() == 2), "{fields}: {problems:?}");
        assert_has(&problems[0].render(), message);
    }
    let problems = Setup::scene("").personality("capture: Between(0, 1)").project().check();
    assert_has(&problems[0].render(), "agent types and sequences can vary");
}

#[test]
fn a_sequence_draws_its_values_and_its_chances_anew_in_each_round() {
    let steps = r#"(do: Idle(Between(1, 2))), (name: "maybe", do: Say(OneOf(["a", "b"]), 0.1), chance: 0.25), (do: Blink, needs: ["maybe"])"#;
    let play = Setup::ada(r#"me.run_sequence("s");"#)
        .file("configs/sequences/s.ron", format!("(repeat: true, steps: [{steps}])"))
        .hz(20)
        .play(600.0);
    let starts = |name: &str| -> Vec<f64> {
        let is_start = |kind: &EventKind| matches!(kind, EventKind::Task { task, state: TaskState::Started, .. } if task == name);
        play.events.iter().filter(|event| is_start(&event.kind)).map(|event| event.time).collect()
    };
    let rounds: BTreeSet<_> =
        starts("idle").windows(2).map(|pair| ((pair[1] - pair[0]) * 20.0).round() as u32).collect();
    assert!(rounds.len() > 17 && rounds.iter().all(|ticks| (20..=41).contains(ticks)), "{rounds:?}");
    assert_near(starts("say").len() as f64 / starts("idle").len() as f64, 0.25, 0.06);
    assert_eq!(starts("blink").len(), starts("say").len());
}

#[test]
fn each_walk_to_an_area_ends_at_another_free_place_in_it() {
    let scene = r#"markers: [(name: "yard", at: (5, 0, 0), size: (4, 8))], obstacles: [(name: "well", at: (5, 0.5, 0), shape: Box(size: (2, 1, 2)))],
        agents: [(name: "ada", script: "test")]"#;
    let script = r#"for i in 0..30 { assert(wait(me.walk_to("yard").speed(4))); print(`${me.position.x} ${me.position.z}`); }"#;
    let play = Setup::scene(scene).script(script).hz(20).play(120.0);
    let ends: Vec<Vec<f32>> =
        play.prints().iter().map(|line| line.split(' ').map(|it| it.parse().unwrap()).collect()).collect();
    assert!(
        ends.len() == 30 && ends.iter().all(|end| (end[0] - 5.0).abs() <= 2.01 && end[1].abs() <= 4.01),
        "{ends:?}"
    );
    assert!(ends.iter().any(|end| end[1] > 2.0) && ends.iter().any(|end| end[1] < -2.0));
}

#[test]
fn a_walker_stops_at_what_it_looks_at_and_then_goes_on() {
    let scene = r#"targets: [(name: "window", at: (2, 1.5, 0), tags: ["shop"])], agents: [(name: "ada", at: (0, 0, -9), sequence: "s")]"#;
    let at_window = |chance: u8| {
        let sequence = format!(
            r#"(steps: [(do: WalkTo(0, 0, 9))], stops: [(tag: "shop", chance: {chance}, seconds: 4)])"#
        );
        let trace = Setup::scene(scene)
            .keen("")
            .file("configs/sequences/s.ron", sequence)
            .hz(20)
            .start()
            .trace("ada", 30.0);
        assert_near(trace[trace.len() - 1].pose.position.z, 9, 0.01);
        trace.iter().filter(|ada| ada.pose.eyes.distance([2.0, 1.5, 0.0].into()) < 0.8).count() as f32 / 20.0
    };
    assert_eq!(at_window(0), 0.0);
    // The agent also takes a moment to slow down, and to turn back.
    assert!((4.0..6.0).contains(&at_window(1)));
}

#[test]
fn the_street_is_used_across_its_width_and_draws_an_audience() {
    let mut play = Setup::files(shipped_files()).hz(15).open("street");
    for seconds in [90.0, 45.0, 45.0] {
        let feet: Vec<_> =
            play.run(seconds).stage.simulation().agents().map(|agent| agent.pose.position).collect();
        let in_band = |from: f32| feet.iter().filter(|at| (from..from + 3.0).contains(&at.z)).count();
        let fullest = (-60..30).map(|from| in_band(from as f32 / 10.0)).max().unwrap();
        let audience = feet.iter().filter(|at| at.distance(play.position("juggler")) < 4.1).count();
        println!("{fullest} of {} in 3 m; {audience} at the show", feet.len());
        assert!(2 * fullest <= feet.len() && audience >= 10);
    }
}

#[test]
fn the_summary_and_the_report_add_looks_up_by_crowd_and_by_tag() {
    let scene = r#"Scene(targets: [(name: "a", at: (-1, 1.6, 6), tags: ["art"]), (name: "b", at: (1, 1.6, 6), tags: ["art"])],
        crowds: [(name: "tour_group", count: 3, size: (3, 0.5), yaw: 0, lookable: false, personality: "p")])"#;
    let folder = Folder::with(&[
        ("configs/scenes/main.ron", scene),
        ("configs/personalities/p.ron", "(pick: Ranked(random: 1))"),
    ]);
    let (_, summary, _) = outcome(folder.lookalive("run main --seconds 200 --hz 10 --report r.html"));
    assert_has(&summary, "the crowd tour_group\n");
    assert_has(&summary, "the crowd tour_group, by tag\n  art  100%");
    assert_has(
        &std::fs::read_to_string(folder.path("r.html")).unwrap(),
        "Looks of the crowd tour_group, by tag",
    );
}
