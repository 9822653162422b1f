//! `--save` and `--load`.

use crate::support::{Folder, assert_has, json_lines, outcome};

fn project() -> Folder {
    Folder::with(&[
        (
            "configs/scenes/main.ron",
            r#"(agents: [(name: "ada", script: "ada", gaze_override: "vase")], targets: [(name: "vase", at: (0, 1, 3))])"#,
        ),
        ("configs/scenes/yard.ron", r#"(agents: [(name: "bo")])"#),
        ("scripts/ada.rhai", "for lap in 0..99 { wait(1); print(lap); }"),
    ])
}

#[test]
fn seconds_count_from_the_load_and_time_goes_on() {
    let folder = project();
    assert_eq!(outcome(folder.lookalive("run main --seconds 2.5 --hz 20 --seed 4 --save game")).0, 0);
    let (status, events, summary) = outcome(folder.lookalive("run main --seconds 2 --load game --events -"));
    let prints: Vec<_> =
        json_lines(events.as_bytes()).iter().map(|it| format!("{} {}", it["t"], it["text"])).collect();
    assert_eq!((status, prints), (0, vec![r#"3.0 "2""#.to_owned(), r#"4.0 "3""#.to_owned()]));
    assert_has(&summary, "main: 4.5 s, 1 agent, seed 4");
    assert_has(&summary, "vase  100%");
    assert_has(&outcome(folder.lookalive("play --seconds 1 --load game")).1, "main: 3.5 s");
}

#[test]
fn a_save_that_cannot_be_used_is_refused_and_nothing_is_overwritten() {
    let folder = project();
    outcome(folder.lookalive("run main --seconds 1 --save game"));
    let save = std::fs::read(folder.path("game")).unwrap();
    folder.write("short", &save[..save.len() / 2]);
    for (arguments, status, message) in [
        ("run main --load short --save game", 1, "cannot load short: the save is cut short"),
        ("run main --load none --save game", 2, "cannot read none"),
        (
            "run yard --load game --save game",
            2,
            "game was saved with configs/scenes/main.ron, not with configs/scenes/yard.ron",
        ),
        ("run main --load game --hz 30 --save game", 2, "game was saved with --hz 60, not with --hz 30"),
        ("run main --load game --seed 9", 2, "not with --seed 9"),
        ("run main --load game --events ./game", 2, "would overwrite the saved game"),
        ("run main --save nowhere/game", 2, "cannot create nowhere/game"),
    ] {
        let (got, _, errors) = outcome(folder.lookalive(arguments));
        assert_has(&errors, message);
        assert_eq!(got, status, "{arguments}");
        assert!(std::fs::read(folder.path("game")).unwrap() == save, "{arguments}");
    }
}

#[cfg(unix)]
#[test]
fn an_interrupted_run_keeps_the_earlier_save() {
    let folder = project();
    folder.write("game", "earlier");
    let mut live =
        crate::support::Live::start(folder.lookalive("run main --watch --seconds 99 --events - --save game"));
    live.until("print");
    live.interrupt();
    assert_eq!(live.child.wait().unwrap().code(), Some(1));
    assert_eq!(std::fs::read_to_string(folder.path("game")).unwrap(), "earlier");
}
