//! `lookalive new`, and the definitions that it writes for editors.

use std::fs;

use crate::support::{Folder, assert_has, outcome};

#[test]
fn a_new_project_checks_clean_and_plays() {
    let folder = Folder::with(&[]);
    assert_eq!(outcome(folder.lookalive("new games/café")).0, 0);
    let inside = |arguments| {
        let mut command = folder.lookalive(arguments);
        command.current_dir(folder.path("games/café"));
        outcome(command)
    };
    assert_eq!(inside("check"), (0, "No problems found.\n".into(), String::new()));
    let (status, out, _) = inside("run main --seconds 60");
    assert!(status == 0 && out.contains("Come and see") && !out.contains("failed"), "{out}");

    let definitions = fs::read_to_string(folder.path("games/café/scripts/lookalive.d.rhai")).unwrap();
    assert_has(
        &definitions,
        "/// Looks at the place, whatever is in the way.\nfn look_at(me: thing, place: ?, seconds: ?) -> task;",
    );
    assert_has(&definitions, "fn set importance(thing: thing, value: float);");
    assert_eq!(inside("definitions").1, definitions);
    folder.write("games/café/configs/host/game.ron", r#"(tasks: [(name: "drink")])"#);
    assert_has(&inside("definitions").1, "fn drink(me: thing) -> task;");
}

#[test]
fn it_shares_a_folder_but_replaces_nothing() {
    let folder = Folder::with(&[("game/main.rs", "mine"), ("old/scripts/visit.rhai", "mine")]);
    assert_eq!(outcome(folder.lookalive("new game")).0, 0);
    let (status, _, err) = outcome(folder.lookalive("new old"));
    assert!(
        status == 2 && err.contains("visit.rhai is already there") && !folder.path("old/configs").exists(),
        "{err}"
    );
    assert_eq!(outcome(folder.lookalive("new game/main.rs")).0, 1);
    for path in ["game/main.rs", "old/scripts/visit.rhai"] {
        assert_eq!(fs::read_to_string(folder.path(path)).unwrap(), "mine");
    }
}

#[cfg(unix)]
#[test]
fn a_failure_takes_back_what_was_made_and_nothing_else() {
    let folder = Folder::with(&[("game/scripts/own.rhai", "")]);
    let (status, _, err) = super::outputs::on_a_full_disk(&folder, 4, "new game");
    assert!(status == 1 && err.contains("nothing was kept"), "{err}");
    let count = |path| fs::read_dir(folder.path(path)).unwrap().count();
    assert_eq!([count("game"), count("game/scripts")], [1, 1]);
}
