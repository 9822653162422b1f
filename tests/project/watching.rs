//! Real saves, noticed by the real watcher in the running program.

use std::fs;
use std::io::Write;
use std::thread::sleep;
use std::time::Duration;

use serde_json::Value;

use crate::support::{Folder, Live, PERSONALITY, SCENE, SCRIPT};

struct Watched {
    live: Live,
    folder: Folder,
}

fn saying(word: &str) -> String {
    format!("print(\"{word}\");")
}

impl Watched {
    fn start(flags: &str) -> Self {
        let scene = r#"(agents: [(name: "ada", script: "test")], targets: [(name: "vase", at: (0, 1, 3))])"#;
        let folder = Folder::with(&[(SCENE, scene), (SCRIPT, &saying("first"))]);
        let live = Live::start(folder.lookalive(&format!("run test --watch --events - {flags}")));
        live.until("first");
        // Play starts before the watcher's thread does, so wait until it has shown itself.
        folder.write(SCRIPT, saying("ready"));
        live.until("ready");
        Self { live, folder }
    }

    /// All that was printed, reloaded or refused up to the printing of `word`.
    #[track_caller]
    fn until(&self, word: &str) -> Vec<String> {
        let events = self
            .live
            .until(&format!("\"text\":\"{word}\""))
            .into_iter()
            .map(|line| serde_json::from_str::<Value>(&line).unwrap());
        let told = events.filter_map(|event| match event["event"].as_str()? {
            "print" => Some(event["text"].as_str()?.to_owned()),
            "reload" => Some(if event["ok"] == true { "reload" } else { "refused" }.to_owned()),
            "error" => Some(format!("error {}:{}", event["line"], event["column"])),
            _ => None,
        });
        told.collect()
    }
}

#[test]
fn every_way_of_saving_reloads_once_with_the_final_text() {
    for flags in ["", "--poll"] {
        let watched = Watched::start(flags);
        let (folder, script) = (&watched.folder, watched.folder.path(SCRIPT));

        folder.write("scripts/test.rhai___jb_tmp___", saying("renamed over"));
        fs::rename(folder.path("scripts/test.rhai___jb_tmp___"), &script).unwrap();
        assert_eq!(watched.until("renamed over"), ["reload", "renamed over"]);

        fs::rename(&script, folder.path("scripts/test.rhai~")).unwrap();
        sleep(Duration::from_millis(50));
        folder.write(SCRIPT, saying("written anew"));
        assert_eq!(watched.until("written anew"), ["reload", "written anew"]);

        folder.write(SCRIPT, "");
        sleep(Duration::from_millis(200));
        folder.write(SCRIPT, saying("after a gap"));
        assert_eq!(watched.until("after a gap"), ["reload", "after a gap"]);

        for save in 1..=20 {
            folder.write(SCRIPT, saying(&format!("save {save}")));
            sleep(Duration::from_millis(50));
        }
        assert!(watched.until("save 20").iter().all(|told| told == "reload" || told.starts_with("save ")));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_script_that_is_still_being_written_is_not_started() {
    for flags in ["", "--poll"] {
        let watched = Watched::start(flags);
        let mut file = fs::File::create(watched.folder.path(SCRIPT)).unwrap();
        file.write_all(saying("one half").as_bytes()).unwrap();
        file.set_permissions(file.metadata().unwrap().permissions()).unwrap();
        sleep(Duration::from_millis(900));
        file.write_all(saying("the other").as_bytes()).unwrap();
        drop(file);
        assert_eq!(watched.until("the other"), ["reload", "one half", "the other"]);
    }
}

#[test]
fn litter_and_unchanged_saves_reload_nothing() {
    let watched = Watched::start("");
    for litter in [".test.rhai.swp", "4913", "test.rhai~", ".#test.rhai", "#test.rhai#"] {
        watched.folder.write(&format!("scripts/{litter}"), "(");
    }
    watched.folder.write("configs/personalities/.#default.ron", "(");
    watched.folder.write(SCRIPT, saying("ready"));
    sleep(Duration::from_millis(800));
    watched.folder.write(SCRIPT, saying("real"));
    assert_eq!(watched.until("real"), ["reload", "real"]);
}

#[test]
fn a_broken_save_is_reported_and_a_checkout_of_many_files_mends_it() {
    let watched = Watched::start("");
    watched.folder.write(SCRIPT, "\nlet x = ;");
    assert!(
        watched
            .live
            .until(r#""event":"error","file":"scripts/test.rhai","line":2,"column":9"#)
            .concat()
            .contains(r#""ok":false"#)
    );

    watched.folder.write(PERSONALITY, r#"(extends: "calm")"#);
    watched.folder.write(SCRIPT, r#"import "lib/words" as words; print(words::WORD);"#);
    watched.folder.write(
        "configs/personalities/calm.ron",
        "(pick: Ranked(random: 1, hold: 0), detection_interval_idle: 0.1)",
    );
    watched.folder.write("scripts/lib/words.rhai", r#"export const WORD = "checked out";"#);
    watched.until("checked out");
    (0..20).for_each(|_| drop(watched.live.until(r#""why":"random""#)));
}

#[test]
fn a_folder_that_is_deleted_and_made_again_is_still_watched() {
    let watched = Watched::start("");
    fs::remove_dir_all(watched.folder.path("scripts")).unwrap();
    watched.live.until("does not exist");
    for word in ["back", "still watched"] {
        watched.folder.write(SCRIPT, saying(word));
        assert_eq!(watched.until(word), ["reload", word]);
    }
}

#[cfg(unix)]
#[test]
fn a_file_that_is_a_link_to_somewhere_outside_is_watched() {
    let (watched, outside) = (Watched::start(""), Folder::with(&[("shared.rhai", &saying("linked"))]));
    fs::remove_file(watched.folder.path(SCRIPT)).unwrap();
    std::os::unix::fs::symlink(outside.path("shared.rhai"), watched.folder.path(SCRIPT)).unwrap();
    watched.until("linked");
    outside.write("shared.rhai", saying("edited outside"));
    assert_eq!(watched.until("edited outside"), ["reload", "edited outside"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_level_in_a_folder_of_its_own_is_not_played_half_written() {
    for flags in ["", "--poll"] {
        let watched = Watched::start(flags);
        let (folder, floor) = (&watched.folder, "v -9 0 -9\nv -9 0 9\nv 9 0 9\nv 9 0 -9\nf 1 2 3 4\n");
        folder.write("art/levels/hall.obj", floor);
        folder.write(
            SCENE,
            r#"(ground: Mesh(path: "art/levels/hall.obj"), agents: [(name: "ada", script: "test")])"#,
        );
        watched.live.until("\"ok\":true");
        // The watcher learns of the folder at its next look, and two saves in a row take at least one.
        for word in ["one", "two"] {
            folder.write(SCRIPT, saying(word));
            watched.until(word);
        }
        let mut file = fs::File::create(folder.path("art/levels/hall.obj")).unwrap();
        file.write_all(&floor.as_bytes()[..24]).unwrap();
        sleep(Duration::from_millis(1500));
        file.write_all(&floor.as_bytes()[24..]).unwrap();
        drop(file);
        folder.write(SCRIPT, saying("whole"));
        assert_eq!(watched.until("whole"), ["reload", "whole"]);
    }
}
