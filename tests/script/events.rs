//! Strands, events, checkpoints, and things that scripts add.

use lookalive_engine::Shape;
use lookalive_engine::glam::vec3;

use crate::support::{SCRIPT, Setup, assert_has};

#[track_caller]
fn prints(script: &str) -> String {
    Setup::ada(script).keen("").play(6.0).prints().join(" | ")
}

#[test]
fn strands_run_side_by_side_and_share_variables_imports_and_constants() {
    let script = r#"import "lib" as lib; const STEP = 10; let count = 0; let bo = agent("bo");
        start(|| { for i in 0..2 { wait(bo.idle(1)); count += STEP; print(lib::say(count)); } });
        lib::later(); wait(1.5); count += 1; print(`${count} ${bo.name}`);"#;
    let library = r#"fn say(n) { `${me.name} ${n}` } fn later() { start(|| { wait(3); print(say(0)); }); }"#;
    assert_eq!(
        Setup::ada(script).file("scripts/lib.rhai", library).play(4.0).prints(),
        ["ada 10", "11 bo", "ada 21", "ada 0"]
    );
}

#[test]
fn strands_may_start_strands_without_end() {
    assert_eq!(
        prints("fn tick(n) { if n == 100 { print(n); } else { wait(0); start(|| tick(n + 1)); } } tick(0);"),
        "100"
    );
}

#[test]
fn closures_made_in_a_loop_get_their_own_copy_or_are_told_how() {
    assert_eq!(prints("for n in 1..=2 { let n = n; start(|| print(n)); }"), "1 | 2");
    assert_has(
        &Setup::ada("for n in 1..=2 {\n start(|| print(n)); }").open("test").problem(),
        "write `let n = n;`",
    );
}

#[test]
fn emit_reaches_every_script_and_send_one_in_the_next_tick() {
    let fields = r#"script: "test", agents: [(name: "a", script: "own"), (name: "b", script: "own")]"#;
    let own = r#"on("bell", |times| print(`${me} ${times}`)); on("bell", || print("too"));
        let letter = wait_event("letter", 2); print(`${me} ${letter} ${time()}`);"#;
    let script = r#"emit("bell", 3); wait(0.9); agent("b").send("letter", #{from: agent("a")}); print(wait_event("bell", 0.5) == ());"#;
    let play = Setup::scene(fields).script(script).file("scripts/own.rhai", own).hz(10).play(3.0);
    assert_eq!(play.prints(), ["a 3", "too", "b 3", "too", r#"b #{"from": a} 1.0"#, "true", "a  2.0"]);
}

#[test]
fn the_engine_tells_of_looks_and_of_what_comes_into_and_out_of_view() {
    let script = r#"for name in ["gaze.look", "gaze.noticed", "gaze.lost", "gaze.looked_at"] {
            let name = name; on(name, |e| print(`${name} ${e.agent} ${e.target} ${e.why}`)); }
        agent("bo").gaze_active = false; wait(1); target("vase").lookable = false; wait(1); agent("bo").look_at(me, 1);"#;
    let expected = "gaze.noticed ada vase  | gaze.look ada vase highest | gaze.lost ada vase  | gaze.look ada  idle | gaze.looked_at bo ada override";
    assert_eq!(prints(script), expected);
}

#[test]
fn a_script_adds_targets_and_agents_with_a_scene_s_fields() {
    let script = r#"add_target(#{name: "ball", at: "vase", importance: 4, shape: "Box(size: (1, 2, 3))", tags: ["a\"b"],
            data: #{owner: me}, route: #{points: [[0, 1.6, 4]]}});
        let eve = add_agent(#{name: "eve", at: [2, 0, -2], type: "kid", script: "own", gaze_override: "ball"});
        wait(2); print(`${target("ball").data} ${target("ball").tags[0]} ${eve.looking_at} ${eve.importance}`);"#;
    let setup = Setup::ada(script)
        .file("scripts/own.rhai", "print(me);")
        .file("configs/agent_types/kid.ron", "(importance: 3)");
    let play = setup.play(3.0);
    assert_eq!(play.prints(), ["eve", r#"#{"owner": ada} a"b ball 3.0"#]);
    let ball = play.stage.simulation().thing(play.id("ball")).unwrap();
    assert_eq!(
        (ball.position, ball.shape),
        (vec3(0.0, 1.6, 4.0), Some(Shape::Box { size: vec3(1.0, 2.0, 3.0) }))
    );
}

#[test]
fn a_restart_keeps_the_checkpoint_and_doubles_no_handler_strand_or_added_thing() {
    let script = r#"print(last_checkpoint() ?? "none"); checkpoint("half"); me.gaze_off();
        add_agent(#{name: "eve", at: [5, 0, 5], script: "own"}); on("ping", || print("pong"));
        start(|| { wait(1.5); print("strand"); }); wait(1.5); emit("ping");"#;
    let mut play = Setup::ada(script).file("scripts/own.rhai", r#"wait(1.6); print(me);"#).play(1.0);
    play.save(SCRIPT, &format!("{script} // edited")).run(3.0).assert_no_problems();
    assert_eq!(play.prints(), ["none", "half", "strand", "pong", "eve"]);

    play.save("scripts/own.rhai", r#"print("new");"#).run(0.1);
    assert_eq!(play.prints().last(), Some(&"new"));
    play.save(SCRIPT, "").run(0.1);
    assert_eq!((play.stage.simulation().find("eve"), play.agent("ada").gaze_active), (None, true));
}

#[test]
fn mistakes_with_strands_events_and_added_things_are_named() {
    let cases = [
        ("start(|| {\n wait(0.1); me.idle(-1); });", "2:16: seconds must be"),
        ("start(|x| 1);", "too many parameters"),
        ("fn f() { start(|| f()); } f();", "without a pause"),
        ("emit(\"my.event\");", "write `my_event`"),
        ("on(\"gaze.\" + \"lokk\", || 1);", "did you mean `gaze.look`?"),
        ("on(\"e\", || { emit(\"e\"); emit(\"e\"); }); emit(\"e\");", "test.rhai:1:"),
        (
            "on(\"e\", || wait(99)); loop { for i in 0..500 { emit(\"e\"); } wait(0); }",
            "2000 strands and handlers",
        ),
        ("let list = [1]; list.map(|it| list.len());", "this variable is in use"),
        ("add_target(#{name: \"vase\"});", "empty or taken"),
        ("add_target(#{name: \"x\", importnace: 2});", "did you mean `importance`?"),
        ("add_agent(#{name: \"x\", script: \"tset\"});", "did you mean `test`?"),
    ];
    for (script, message) in cases {
        assert_has(&Setup::ada(script).start().run(0.5).problem(), message);
    }
}

#[test]
fn the_engines_events_use_up_none_of_what_scripts_may_send() {
    let scene =
        r#"script: "test", ground: Plane(size: (20, 20)), crowds: [(name: "c", count: 100, size: (20, 20))]"#;
    let script = r#"on("hello", || print("heard")); for i in 0..1100 { sound([0, 1, 0], 30, "bang"); } emit("hello");"#;
    assert_eq!(Setup::scene(scene).script(script).play(0.05).prints(), ["heard"]);
}

#[test]
fn an_agent_that_listens_hears_its_own_events_and_of_looks_at_it_by_those_who_do_not() {
    let scene = r#"agents: [(name: "ada", script: "test"), (name: "bo", at: (0, 0, 3), yaw: 180)]"#;
    let script = r#"for name in ["gaze.noticed", "gaze.look", "gaze.looked_at"] {
        let name = name; on(name, |e| print(`${name} ${e.agent} ${e.target}`)); }"#;
    let play = Setup::scene(scene).script(script).keen("social: (look_away: 0)").play(2.0);
    let mut prints = play.prints();
    prints.sort_unstable();
    assert_eq!(prints, ["gaze.look ada bo", "gaze.looked_at bo ada", "gaze.noticed ada bo"]);
}
