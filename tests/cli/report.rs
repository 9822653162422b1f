//! `run --report`.

use crate::support::report::{marked_up, page};
use crate::support::{Folder, SCENE, assert_has, lookalive};

#[test]
fn it_says_why_each_target_was_overlooked() {
    let scene = r#"(agents: [(name: "ada")], obstacles: [(name: "wall", at: (2, 1.6, 2))], targets: [
        (name: "vase", at: (0, 1.6, 3)), (name: "walled", at: (3, 1.6, 3)), (name: "far", at: (0, 1.6, 30)),
        (name: "off", at: (0, 1, 2), lookable: false), (name: "aside", at: (0, 1, 2), layer: "other"),
        (name: "dull", at: (-1, 1.6, 3), tags: ["dull"])])"#;
    let personality = r#"(see_layers: ["targets"], likes: {"dull": -99}, pick: Ranked(highest: 1))"#;
    let page = page(&Folder::with(&[(SCENE, scene), (crate::support::PERSONALITY, personality)]));
    let (unseen, passed_over) = page.split_once("In view, but never looked at").unwrap();
    for (name, cause) in [
        ("walled", "It came into the box of ada, at 4.2 m, but was hidden by wall."),
        ("far", "It was never in anyone's box. The nearest was ada, at 30.0 m."),
        ("off", "It was always not lookable."),
        ("aside", "Its layer was in nobody's see_layers."),
    ] {
        assert_has(unseen, &format!("<td>{name}</td><td>{cause}</td>"));
    }
    assert_has(passed_over, "<td>dull</td><td>It was in view of ada");
    assert!(!page.contains("<td>vase"));
    assert_has(&page, " s: vase, highest</title>");
    assert_has(&page, "<title>vase: 100.0% of all looking</title>");
}

#[test]
fn names_and_script_text_stay_text() {
    let page = page(&marked_up());
    assert!(!page.contains("<script") && !page.contains("<img") && page.matches("</style>").count() == 1);
    assert!(page.matches("&lt;img src=x&gt;&amp;amp;").count() > 10);
}

#[test]
fn it_is_the_same_each_time_and_changes_no_look() {
    let run = |outputs: &str| lookalive(&format!("run trail --seconds 8 {outputs}")).output().unwrap();
    let [plain, first, second] = ["", "--report -", "--report -"].map(run);
    assert!(first.stdout.starts_with(b"<!DOCTYPE html>") && first.stdout == second.stdout);
    assert_eq!(first.stderr, plain.stdout);
}
