//! Every RON and Rhai example in the manual works.

use std::fs;
use std::path::{Path, PathBuf};

use lookalive_engine::glam::vec3;
use lookalive_engine::{Diagnostic, Event, EventKind, TaskState};

use crate::support::{Setup, shipped_files};

fn pages() -> impl Iterator<Item = PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let docs = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    docs.filter(|path| path.extension().unwrap() == "md").chain([root.join("README.md")])
}

/// Each example names its file in a comment on its first line.
fn examples(page: &str) -> Vec<(String, String)> {
    let page = page.replace("\r\n", "\n");
    let blocks = page.split("```").skip(1).step_by(2);
    let code = blocks.filter_map(|block| block.strip_prefix("ron\n").or(block.strip_prefix("rhai\n")));
    code.map(|code| {
        (code.lines().next().unwrap().strip_prefix("// ").expect(code).to_owned(), code.to_owned())
    })
    .collect()
}

/// Returns whether an agent that is added to the scene does something else when it is given a file.
fn changes_a_new_agent(setup: &Setup, scene: &str, path: &str) -> bool {
    let field = match path.rsplit('/').nth(1).unwrap() {
        "scripts" => "script",
        "personalities" => "personality",
        "sequences" => "sequence",
        "agent_types" => "type",
        // Only a game's own code uses the stand-ins, and the page's Rust examples are doctests.
        folder => return folder == "host",
    };
    let name = path.rsplit(['/', '.']).nth(1).unwrap();
    let [with, without] = [format!(r#"{field}: "{name}""#), String::new()].map(|field| {
        let agents = format!(r#"agents: [(name: "trial", at: (1, 0, 1), {field}),"#);
        let text = setup.text_of(scene).replacen("agents: [", &agents, 1);
        let mut play = setup.clone().file(scene, text).open(scene);
        let poses: Vec<_> = play.trace("trial", 20.0).iter().map(|it| it.pose).collect();
        play.assert_no_problems();
        (play.events, poses)
    });
    with != without
}

#[test]
fn each_page_s_examples_check_and_play_when_added_to_the_project_in_turn() {
    let (mut played, mut idle) = (0, Vec::new());
    for page in pages() {
        let (mut setup, mut scene) =
            (Setup::files(shipped_files()).hz(10), "configs/scenes/main.ron".to_owned());
        let examples = examples(&fs::read_to_string(&page).unwrap());
        let mut before = Vec::new();
        for (index, (path, text)) in examples.iter().enumerate() {
            setup = setup.file(path, text);
            if path.starts_with("configs/scenes/") {
                scene.clone_from(path);
            }
            // A tag may be asked for an example before it is given.
            let problems = setup.project().check();
            assert!(problems.iter().all(Diagnostic::is_warning), "{}: {problems:#?}", page.display());
            let mut play = setup.clone().open(&scene);
            play.run(40.0).assert_no_problems();
            // An example must change the play, or else a later example or a new agent that uses it.
            let name = format!("\"{}\"", path.rsplit(['/', '.']).nth(1).unwrap());
            let is_used_later = examples[index + 1..].iter().any(|(_, later)| later.contains(&name));
            if index == 0 {
                before = Setup::files(shipped_files()).hz(10).open("main").run(40.0).events.clone();
            }
            let is_idle = play.events == before && !is_used_later && !page.ends_with("recipes.md");
            if is_idle && !changes_a_new_agent(&setup, &scene, path) {
                idle.push(format!("{}: {path}", page.display()));
            }
            before = play.events;
            played += 1;
        }
        assert_eq!(setup.project().check(), [], "{}", page.display());
    }
    assert_eq!(idle, [""; 0], "these examples change nothing");
    assert!(played >= 30, "{played}");
}

/// As a Markdown renderer makes it from a heading.
fn anchor(heading: &str) -> String {
    let kept =
        heading.trim_start_matches('#').trim().chars().filter(|&c| c.is_alphanumeric() || " -_".contains(c));
    kept.collect::<String>().to_lowercase().replace(' ', "-")
}

#[test]
fn every_link_leads_somewhere() {
    for page in pages() {
        for link in
            fs::read_to_string(&page).unwrap().split("](").skip(1).map(|rest| rest.split(')').next().unwrap())
        {
            let (file, section) = link.split_once('#').unwrap_or((link, ""));
            let path = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_section = || {
                fs::read_to_string(&path)
                    .unwrap()
                    .lines()
                    .any(|line| line.starts_with('#') && anchor(line) == section)
            };
            assert!(
                link.starts_with("https:") || (path.exists() && (section.is_empty() || has_section())),
                "{}: {link}",
                page.display()
            );
        }
    }
}

#[test]
fn each_recipe_plays_and_changes_what_the_keeper_does() {
    let recipes = examples(include_str!("../../docs/recipes.md"));
    let (inn, scene) = &recipes[0];
    // The whole scenes are played with the other pages' examples.
    for (path, text) in recipes.iter().filter(|recipe| !recipe.0.contains("/scenes/")) {
        let field = if path.ends_with(".rhai") { "script" } else { "personality" };
        let keeper = format!(r#"name: "keeper", {field}: "{}""#, path.rsplit(['/', '.']).nth(1).unwrap());
        let play_with = |keeper: &str| {
            let scene = scene.replace(r#"name: "keeper""#, keeper);
            let mut play = Setup::files(Vec::new()).file(path, text).file(inn, scene).hz(10).open(inn);
            let you = play.id("you");
            play.run(1.0).simulation().teleport(you, vec3(-1.0, 0.0, 3.0), 180.0).unwrap();
            play.run(40.0).assert_no_problems();
            play
        };
        let play = play_with(&keeper);
        let only_asserts = text.lines().skip(1).all(|line| line.starts_with("assert("));
        assert!(
            only_asserts || play.events != play_with(r#"name: "keeper""#).events,
            "{path} changes nothing"
        );
        let is_setback = |event: &&Event| {
            matches!(event.kind, EventKind::Warning(_) | EventKind::Task { state: TaskState::Failed, .. })
        };
        assert_eq!(play.events.iter().find(is_setback), None, "{path}");
    }
}
