//! The same files and seed give the same bytes.

use crate::support::{Folder, SCENE, SCRIPT, Setup, json_lines, lookalive};

#[test]
fn one_seed_gives_identical_events_and_poses_and_another_differs() {
    for output in ["--explain --events", "--pose"] {
        let run = |seed| lookalive(&format!("run main --seed {seed} {output} -")).output().unwrap().stdout;
        let first = run(1);
        assert!(first.len() > 10_000 && first == run(1) && first != run(2), "{output}");
    }
}

#[test]
fn races_looks_at_the_path_and_physics_repeat_exactly_and_explaining_changes_nothing() {
    let run =
        |options| lookalive(&format!("run trail --seconds 40 {options} --pose -")).output().unwrap().stdout;
    let poses = run("");
    assert!(poses.len() > 100_000 && poses == run("--threads 1 --explain") && poses != run("--seed 9"));
}

#[test]
fn planning_agents_repeat_exactly_and_explaining_changes_nothing() {
    let run = |options: &str| {
        lookalive(&format!("run orchard --seconds 100 --hz 20 {options} -")).output().unwrap().stdout
    };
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
        (
            folder.lookalive(&arguments).output().unwrap().stdout,
            std::fs::read(folder.path("poses.csv")).unwrap(),
        )
    };
    let alone = run(1);
    assert!(alone.0.len() > 100_000 && alone == run(2) && alone == run(4));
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
