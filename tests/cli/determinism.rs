//! The same files and seed give the same bytes.

use std::process::Command;

use lookalive_engine::glam::Vec3;
use lookalive_engine::{Detail, EventKind, Reason};

use crate::support::{Folder, SCENE, SCRIPT, Setup, json_lines, lookalive, outcome, shipped_files};

fn stdout_of(command: Command) -> Vec<u8> {
    let (status, out, err) = outcome(command);
    assert_eq!(status, 0, "{err}");
    out.into_bytes()
}

#[test]
fn one_seed_gives_identical_events_and_poses_and_another_differs() {
    for output in ["--explain --events", "--pose"] {
        let run = |seed| stdout_of(lookalive(&format!("run main --seed {seed} {output} -")));
        let first = run(1);
        assert!(first.len() > 10_000 && first == run(1) && first != run(2), "{output}");
    }
}

#[test]
fn races_looks_at_the_path_and_physics_repeat_exactly_and_explaining_changes_nothing() {
    let run = |options| stdout_of(lookalive(&format!("run trail --seconds 40 {options} --pose -")));
    let poses = run("");
    assert!(poses.len() > 100_000 && poses == run("--threads 1 --explain") && poses != run("--seed 9"));
}

#[test]
fn planning_agents_repeat_exactly_and_explaining_changes_nothing() {
    let run = |options: &str| stdout_of(lookalive(&format!("run orchard --seconds 100 --hz 20 {options} -")));
    let events = run("--events");
    assert!(
        events.len() > 100_000 && events == run("--threads 1 --events") && events != run("--seed 9 --events")
    );
    let unexplained = |events: &[u8]| {
        let lines = json_lines(events)
            .into_iter()
            .filter(|line| line["event"] != "resolve" && line["event"] != "look");
        lines.collect::<Vec<_>>()
    };
    assert!(unexplained(&events) == unexplained(&run("--explain --events")));
}

#[test]
fn any_number_of_threads_gives_the_same_bytes() {
    let agents = (0..400).map(|index| {
        format!(r#"(name: "a{index}", at: ({}, 0, {}), script: "test"),"#, index % 20 * 3, index / 20 * 3)
    });
    let script = "loop { wait(random(0, 2)); me.importance = random(1, 10); wait(me.walk_to([random(0, 60), 0, random(0, 60)])); }";
    let folder = Folder::with(&[
        (SCENE, &format!("(ground: Plane(size: (130, 130)), agents: [{}])", agents.collect::<String>())),
        (SCRIPT, script),
    ]);
    let run = |threads| {
        let arguments =
            format!("run test --seconds 3 --hz 20 --threads {threads} --explain --events - --pose poses.csv");
        (stdout_of(folder.lookalive(&arguments)), std::fs::read(folder.path("poses.csv")).unwrap())
    };
    let alone = run(1);
    assert!(alone.0.len() > 100_000 && alone == run(2) && alone == run(4));
}

/// Work is shared between threads only above 128 agents in full detail, or 128 far agents in one turn.
#[test]
fn threads_change_nothing_in_a_crowd_with_walls_plans_races_moods_and_levels_of_detail() {
    let walls: String = (-2..=2)
        .map(|it| {
            format!(r#"(name: "wall{it}", at: ({}, 1, {}), shape: Box(size: (5, 2, 0.3))),"#, it * 7, it * 3)
        })
        .collect();
    let scene = format!(
        r#"(obstacles: [{walls}], crowds: [
            (name: "walker", count: 1200, size: (90, 90), sequence: "roam"),
            (name: "racer", count: 150, size: (36, 36), personality: "racing", sequence: "roam"),
            (name: "planner", count: 150, size: (36, 36), personality: "moody", sensors: ["test"], plan: "test", data: {{"rested": 0}}),
        ])"#
    );
    let setup = Setup::files(Vec::new()).file(SCENE, scene)
   .file("configs/sequences/roam.ron", "(repeat: true, steps: [(do: Wander(8))])")
   .file("configs/personalities/racing.ron", "(pick: Race, path_gaze: (enabled: true))")
   .file("configs/personalities/moody.ron", r#"(moods: [(when: [AtLeast("crowded", 3)], personality: "racing")])"#)
   .file("configs/sensors/test.ron", r#"(keys: [(key: "rested", sense: Data("rested")), (key: "crowded", sense: LookedAtBy()), (key: "spot", sense: RandomPoint(6))])"#)
   .file("configs/plans/test.ron", r#"(goals: [(name: "rest", conditions: [AtLeast("rested", 1)])], actions: [(name: "stroll", effects: [Increase("rested")], target: "spot")])"#)
   .hz(20);
    let run = |threads: usize| {
        let mut play = setup.clone().options(|options| options.threads = threads).start();
        play.simulation().set_viewpoints(&[Vec3::ZERO], 14.0).unwrap();
        play.run(6.0).assert_no_problems();
        (play.simulation().agents().collect::<Vec<_>>(), play.events)
    };
    let (agents, events) = run(1);
    let has_look =
        |reason| events.iter().any(|it| matches!(it.kind, EventKind::Look { why, .. } if why == reason));
    assert!(has_look(Reason::Race) && has_look(Reason::Path) && has_look(Reason::Intent));
    assert!(agents.iter().any(|it| it.detail == Detail::Far) && agents.iter().any(|it| it.mood.is_some()));
    let alone = (agents, events);
    assert!(run(2) == alone && run(4) == alone);
}

/// Most tests play with explanations, and games play without.
#[test]
fn each_shipped_scene_plays_the_same_with_and_without_explanations() {
    let files = shipped_files();
    for (scene, _) in files.iter().filter(|(path, _)| path.starts_with("configs/scenes/")) {
        let [explained, plain] = [true, false].map(|is_on| {
            let setup = Setup::files(files.clone())
                .hz(10)
                .options(|it| (it.explain, it.report_senses) = (is_on, is_on));
            let mut play = setup.open(scene);
            play.run(20.0)
                .simulation()
                .agents()
                .map(|agent| (agent.pose, agent.looking_at))
                .collect::<Vec<_>>()
        });
        assert!(!plain.is_empty() && explained == plain, "{scene}");
    }
}

#[test]
fn a_far_away_agent_changes_nobody_else() {
    let play = |extra: &str| {
        let fields = format!(
            r#"agents: [{extra} (name: "ada", script: "test"), (name: "bo", at: (1, 0, 4), yaw: 180, script: "test")],
            targets: [(name: "t", at: (-1, 1, 2)), (name: "u", at: (2, 1, 2))]"#
        );
        let mut play = Setup::scene(&fields)
            .script("loop { wait(random(1, 3)); wait(me.turn_by(random(-40, 40))); }")
            .start();
        (play.trace("ada", 60.0).into_iter().map(|ada| ada.pose).collect::<Vec<_>>(), play.looks("bo"))
    };
    assert!(play("") == play(r#"(name: "aaron", at: (900, 0, 0), script: "test"),"#));
}
