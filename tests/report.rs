//! `run --report`.

use std::process::Command;

use crate::support::{Folder, SCENE, SCRIPT, assert_has, lookalive};

const MARKUP: &str = "</title></style><script>document.title='ran'</script><img src=x>&amp;'";

fn page(folder: &Folder) -> String {
    let output = folder.lookalive("run test --seconds 20 --report report.html").output().unwrap();
    assert!(output.status.success(), "{output:?}");
    std::fs::read_to_string(folder.path("report.html")).unwrap()
}

/// Markup in every name, and in what a script prints and says.
fn marked_up() -> Folder {
    let scene = format!(
        r#"(agents: [(name: "a\"{MARKUP}", script: "test")], obstacles: [(name: "o{MARKUP}", at: (2, 1.6, 2))],
        targets: [(name: "seen{MARKUP}", at: (0, 1.6, 3)), (name: "hidden{MARKUP}", at: (3, 1.6, 3))])"#
    );
    let script = format!(r#"print("{MARKUP}"); me.say("{MARKUP}", 1); me.idle(9).timeout(1);"#);
    Folder::with(&[(SCENE, &scene), (SCRIPT, &script)])
}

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

#[test]
#[ignore = "needs Chromium"]
fn it_opens_in_a_browser_with_no_error_and_fetches_nothing() {
    let folder = marked_up();
    let opened = |file: &str| {
        let quiet = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
            --disable-component-update --disable-sync --enable-logging=stderr --dump-dom";
        let mut browser = Command::new("chromium");
        browser
            .args(quiet.split_whitespace())
            .arg(format!("--user-data-dir={}", folder.path("profile").display()));
        // As root it does not start otherwise.
        browser.args(
            (Command::new("id").arg("-u").output().unwrap().stdout == b"0\n").then_some("--no-sandbox"),
        );
        let output = browser.arg(folder.path(file)).output().unwrap();
        let complaints = String::from_utf8_lossy(&output.stderr).matches(":CONSOLE").count();
        (String::from_utf8(output.stdout).unwrap(), complaints)
    };
    // The page forbids all fetching, so any that it tried would be a complaint, as would a faulty drawing.
    folder.write("spoilt.html", page(&folder).replace("</body>", "<img src=x><svg><rect x=NaN /></svg>"));
    let (document, complaints) = opened("report.html");
    assert_eq!((complaints, opened("spoilt.html").1), (0, 2));
    assert_has(&document, "<title>test · Lookalive</title>");
    assert_eq!(document.matches("<svg").count(), 2);
}
