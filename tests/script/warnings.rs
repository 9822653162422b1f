//! Scripts that run without an error and do not do what they say get a warning, and sound ones get none.

use crate::support::{Setup, assert_has};

fn warnings(script: &str) -> Vec<String> {
    let scene = r#"agents: [(name: "ada", script: "test", data: {"hunger": 80}), (name: "bo", at: (2, 0, 0), tags: ["guard"])]"#;
    let setup = Setup::scene(scene)
        .personality(r#"moods: [(when: [], personality: "nervous")]"#)
        .file("configs/personalities/nervous.ron", "()")
        .plan(r#"goals: [(name: "fed", action: "eat")], actions: [(name: "eat")]"#, "")
        .script(&format!("// The mistake is on the second line.\n{script}"));
    let problems = setup.project().check();
    assert!(problems.iter().all(|problem| problem.is_warning()), "{problems:?}");
    problems.iter().map(ToString::to_string).collect()
}

#[test]
fn each_mistake_gets_one_warning_with_its_line_and_a_suggestion() {
    for (script, expected) in [
        (r#"print("I am ${me.name}");"#, "put the text between backticks"),
        (r#"on("gaze.look", |e| print(e.taget));"#, "no field `taget`; did you mean `target`?"),
        (r#"let n = 0; on("sound.heard", |s| { n += 1; print(s["positon"]) });"#, "did you mean `position`?"),
        (
            r#"let look = wait_event("gaze.noticed", 2); print(look?.why);"#,
            "`gaze.noticed` has no field `why`",
        ),
        (r#"on("gaze.look", |e| if e.why == "overide" { print(1) });"#, "did you mean `override`?"),
        (r#"on("gaze.look", |e| if "bob" != e.target { print(1) });"#, "did you mean `bo`?"),
        (
            r#"sound(me, 5, "glass"); on("sound.heard", |s| if s.tag == "glas" { print(1) });"#,
            "did you mean `glass`?",
        ),
        ("loop { wait(1); } print(1);", "the loop before it never ends"),
        ("while true { for i in 0..3 { break; } wait(1); } me.yaw = 1;", "this code can never run"),
        ("fn f() { return 1; print(2); } f();", "this code can never run"),
        ("for i in 0..9 { if i > 1 { continue; print(i); } }", "this code can never run"),
        ("if random(0, 2) == 1 { print(1); }", "add `.to_int()`"),
        ("let roll = random(1, 7); if 6 == roll { print(1); }", "`random` gives a fraction"),
        ("if me.data.hungr > 50 { print(1); }", "did you mean `hunger`?"),
        (r#"for other in agents() { print(other.data["hungr"]); }"#, "did you mean `hunger`?"),
        (r#"wait_until(|| me.action == "eet");"#, "did you mean `eat`?"),
        (r#"wait_until(|| agent("bo").goal == "feed");"#, "did you mean `fed`?"),
        (r#"wait_until(|| me.mood == "nervus");"#, "did you mean `nervous`?"),
        (r#"if me.personality == "nervus" { print(1); }"#, "did you mean `nervous`?"),
        (
            r#"let t = me.idle(1).priority(2); if t.state == "running" { print(1); }"#,
            "`state` is never `running`; choose from `queued`",
        ),
        (r#"let t = me.idle(1); wait_until(|| t.state == "done");"#, "`state` is never `done`"),
        (
            r#"let t = me.idle(1); switch t.state { "queued" | "faild" => print("x"), _ => print("y") }"#,
            "did you mean `failed`?",
        ),
        (r#"if me.seated == "true" { print(1); }"#, "`seated` is never a text"),
        (r#"if "gaurd" in agent("bo").tags { print(1); }"#, "did you mean `guard`?"),
        ("fn helper() { 1 } fn main() { print(helper()); }", "add a line such as `main();`"),
    ] {
        let found = warnings(script);
        assert_eq!(found.len(), 1, "{script}: {found:#?}");
        assert_has(&found[0], "scripts/test.rhai:2:");
        assert_has(&found[0], expected);
    }
}

#[test]
fn sound_scripts_that_look_like_those_get_none() {
    for script in [
        r#"print(`I am ${me.name}`); print("5 ${"); print(`${"$"}{a}`);"#,
        r#"on("gaze.look", |e| print(e.why)); on("door", |e| if e.state == "open" { print(e.side) }); emit("door");"#,
        r#"on("sound.heard", |s| { s.count = 1; print(s.count + s.position.x) });"#,
        r#"let m = #{why: "x"}; on("gaze.look", || print(m.why == "x" && m.other == ()));"#,
        r#"let e = wait_event("gaze.look"); e = #{side: 1}; print(e.side);"#,
        "loop { if time() > 1 { break; } wait(1); } print(1);",
        "start(|| loop { wait(1); }); print(1); fn f() { loop { return 1; } }",
        "if random(0, 2).to_int() == 1 || random() < 0.5 || random(0, 2).floor() == 1.0 { print(1); }",
        "let roll = random(1, 7); roll = roll.to_int(); if roll == 6 { print(1); }",
        r#"me.data.state = "patrol"; if me.data.state == "running" { print(me.data.hunger + me.data.len()); }"#,
        r#"let key = "thirst"; me.data[key] = 1; print(me.data.thirst); print(me.data[key].sign());"#,
        r#"let t = #{state: "running"}; if t.state == "running" { print(1); }"#,
        r#"fn is_on(t) { t.state == "running" } let t = me.idle(1); print(is_on(#{}) || t.state == "started");"#,
        r#"switch me.mood { "nervous" => print("any text"), _ => if me.action == "eat" { print("other") } }"#,
        "fn helper() { 1 } let first = helper();",
        "",
    ] {
        assert_eq!(warnings(script), [""; 0], "{script}");
    }
}

#[test]
fn a_warning_about_a_running_script_is_given_in_play_and_stops_nothing() {
    let play = Setup::ada(r#"print("${1}");"#).play(0.1);
    assert_eq!(play.prints(), ["${1}"]);
    assert_has(&play.errors().concat(), "warning: scripts/test.rhai:1:7: `${..}` is not filled in");
}
