//! Outputs stay whole, and earlier work stays, however a run ends.

use std::fs;
use std::process::Command;

use crate::support::{Folder, Live, SCENE, SCRIPT, assert_has, json_lines, outcome};

fn hall(script: &str) -> Folder {
    let scene = r#"(agents: [(name: "ada", script: "test")], targets: [(name: "vase", at: (0, 1, 3))])"#;
    Folder::with(&[(SCENE, scene), (SCRIPT, script), ("old.glb", "old"), ("old.html", "old")])
}

/// As if the disk were full once a file has so many blocks of 512 bytes.
pub fn on_a_full_disk(folder: &Folder, blocks: u32, arguments: &str) -> (i32, String, String) {
    let mut command = Command::new("sh");
    let line = format!(r#"trap '' XFSZ; ulimit -f {blocks}; exec "$0" {arguments}"#);
    command.args(["-c", &line, env!("CARGO_BIN_EXE_lookalive")]).current_dir(folder.path(""));
    outcome(command)
}

fn read(folder: &Folder, path: &str) -> String {
    fs::read_to_string(folder.path(path)).unwrap()
}

/// Gives the number of rows.
fn assert_whole_lines(folder: &Folder) -> usize {
    let (events, poses) = (read(folder, "events.jsonl"), read(folder, "poses.csv"));
    assert!(events.ends_with('\n') && poses.ends_with('\n') && !json_lines(events.as_bytes()).is_empty());
    assert!(poses.lines().all(|row| row.split(',').count() == 14));
    poses.lines().count() - 1
}

fn assert_nothing_else_changed(folder: &Folder) {
    assert_eq!([read(folder, "old.glb"), read(folder, "old.html")], ["old", "old"]);
    let mut names = fs::read_dir(folder.path("")).unwrap().map(|entry| entry.unwrap().file_name());
    assert!(names.all(|name| !name.to_string_lossy().starts_with('.')));
}

#[test]
fn a_full_disk_leaves_whole_lines_and_names_the_file() {
    let folder = hall("");
    let (status, _, err) = on_a_full_disk(
        &folder,
        300,
        "run test --seconds 600 --events events.jsonl --pose poses.csv --report old.html",
    );
    assert_eq!(status, 1);
    assert_has(&err, "cannot write the output: poses.csv: ");
    assert!(assert_whole_lines(&folder) > 100);
    assert_nothing_else_changed(&folder);
}

#[test]
fn a_bake_or_a_report_that_fails_leaves_the_last_one() {
    let folder = hall("");
    for call in ["bake test --agent ada --out old.glb", "run test --report old.html"] {
        let (status, _, err) = on_a_full_disk(&folder, 1, call);
        assert!(status == 1 && err.contains("old."), "{err}");
    }
    assert_eq!(outcome(folder.lookalive("bake test --agent eve --out old.glb --seconds 1")).0, 2);
    assert_has(&outcome(folder.lookalive("bake test --agent ada --out old.html")).2, "write to old.glb");
    for script in ["wait(1); assert(false);", "wait("] {
        folder.write(SCRIPT, script);
        assert_eq!(outcome(folder.lookalive("bake test --agent ada --out old.glb --seconds 2")).0, 1);
    }
    assert_eq!(outcome(folder.lookalive("run test --report old.html")).0, 1);
    assert_nothing_else_changed(&folder);

    folder.write(SCRIPT, "");
    std::os::unix::fs::symlink("old.glb", folder.path("link.glb")).unwrap();
    assert_eq!(outcome(folder.lookalive("bake test --agent ada --out link.glb --seconds 1")).0, 0);
    assert!(fs::read(folder.path("old.glb")).unwrap().starts_with(b"glTF"));
}

#[test]
fn a_closed_pipe_does_not_cut_the_files_short() {
    let (folder, (reader, writer)) = (hall(r#"print("at once");"#), std::io::pipe().unwrap());
    drop(reader);
    let mut command = folder.lookalive("run test --seconds 10 --events events.jsonl --pose poses.csv");
    command.stdout(writer);
    assert_eq!((outcome(command).0, assert_whole_lines(&folder)), (0, 600));
}

#[test]
fn ctrl_c_leaves_whole_lines_and_says_that_the_run_was_cut_short() {
    let folder = hall(r#"wait(20); print("playing");"#);
    let mut live =
        Live::start(folder.lookalive("run test --seconds 1e8 --events events.jsonl --pose poses.csv"));
    live.until("playing");
    live.interrupt();
    assert_eq!(live.child.wait().unwrap().code(), Some(1));
    assert!(assert_whole_lines(&folder) >= 1200);
}

#[test]
fn control_characters_in_names_and_prints_do_not_reach_the_terminal() {
    let folder = hall(r#"print("a\x1b[2Jb"); assert(false, "c\x1b[2Jd");"#);
    folder.write(SCENE, r#"(agents: [(name: "e\u{1b}[2Jf", script: "test")])"#);
    let (_, out, err) = outcome(folder.lookalive("run test --seconds 1"));
    assert_has(&out, r"e\u{1b}[2Jf: a\u{1b}[2Jb");
    assert!(err.contains("assertion failed") && ![out, err].concat().contains('\u{1b}'));
}
