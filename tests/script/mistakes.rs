//! A mistake in a script is named, and stops that script alone.

use lookalive_engine::{EventKind, TaskState};

use crate::support::{Setup, assert_has};

/// Each script must give one problem, with this position and this in its message.
#[track_caller]
fn check(seconds: f64, cases: &[(&str, &str, &str)]) {
    for (script, position, message) in cases {
        let problem = Setup::ada(script).open("test").run(seconds).problem();
        assert_has(&problem, &format!("scripts/test.rhai:{position}"));
        assert_has(&problem, message);
    }
}

#[test]
fn mistakes_that_show_before_the_script_runs() {
    check(
        0.0,
        &[
            ("let go = 1;", "1:5:", "`go` is a reserved word"),
            ("fn spawn() {}", "1:4:", "`spawn` is a reserved word"),
            ("wait(1) // rest\n\n// then\nwait(2);", "1:8:", "a semicolon is missing"),
            ("print(“hi”);", "1:7:", "curly quotes"),
            ("print(\"hi”);", "1:7:", "curly quotes"),
            ("var x = 5;", "1:1:", "write `let`"),
            ("wait(.5);", "1:6:", "write `0.5`"),
            ("me.walk_to('vase');", "1:12:", "double quotes"),
            ("me.walk_to((1, 0, 2));", "1:14:", "write `[x, y, z]`"),
            ("if true and false {}", "1:9:", "`&&`"),
            ("wait(99); me.look_at(\"vase\");", "1:14:", "write `me.look_at(place, seconds)`"),
            ("walk_to(\"vase\");", "1:1:", "write `me.walk_to(place)`"),
            ("import \"lib\";", "1:1:", "call `name::function()`"),
            ("let me = 3;", "1:5:", "`me` is the script's own agent"),
            (
                "wait(99);\nme.wakl_to(\"vase\");",
                "2:4:",
                "there is no function `wakl_to`; did you mean `walk_to`?",
            ),
            ("me.idle(tiem());", "1:9:", "did you mean `time`?"),
            ("let a = me.idle(1);\nwait_for(a, a);", "2:1:", "`wait([a, b])`"),
            ("agents()[0].importance = 3;", "1:1:", "`let it = ..;`"),
            ("import \"nowhere\" as n;", "1:8:", "there is no script named `nowhere`"),
            ("import \"../../outside\" as n;", "1:8:", "there is no script named `../../outside`"),
            ("import \"test\" as n;", "1:8:", "a ring of imports: test -> test"),
            ("let n = \"x\"; import n as n;", "1:14:", "a plain name"),
            ("me.personality = \"nevrous\";", "1:18:", "there is no personality named `nevrous`"),
        ],
    );
}

#[test]
fn mistakes_that_show_as_the_script_runs() {
    check(
        1.0,
        &[
            (
                "wait(0.5);\nme.walk_to(\"vaze\");",
                "2:4:",
                "there is no thing named `vaze`; did you mean `vase`?",
            ),
            ("me.walk_to(vase);", "1:12:", "a thing's name needs quotes"),
            ("me.walk_to([1, 2]);", "1:4:", "expected a place"),
            (
                "me.walk_to([0, 0, 1.0 / 0.0]);",
                "1:4:",
                "a coordinate must be from -100000 to 100000, not inf",
            ),
            (
                "walk_to(1, 2);",
                "1:1:",
                "no function fits the call `walk_to(number, number)`; write `me.walk_to(place)`",
            ),
            ("me.look_at(me, 1);", "1:4:", "itself"),
            ("me.play(\"wav\");", "1:4:", "did you mean `wave`?"),
            ("me.idle(1).layer(\"a\" + \"rm\");", "1:12:", "choose from `base`"),
            ("me.idle(-1);", "1:4:", "seconds must be from 0"),
            ("wait(\"long\");", "1:1:", "expected seconds, a task or an array of tasks, found \"long\""),
            ("wait(0.0 / 0.0);", "1:1:", "expected seconds"),
            ("wait_any([]);", "1:1:", "for ever"),
            ("wait_until(time() > 3);", "1:1:", "expected a closure"),
            ("wait_until(|| 3);", "1:1:", "expected `true` or `false`, found 3"),
            ("let t = me.idle(9); wait(0.1); t.priority(1);", "1:34:", "already started"),
            ("target(\"vase\").importance = 11;", "1:16:", "importance must be from 1 to 10, not 11"),
            ("target(\"vase\").idle(1);", "1:16:", "`vase` is a target, and this needs an agent"),
            ("me.importnace = 2;", "1:", "did you mean `importance`?"),
            ("print(me.hunger);", "1:", "`.data.hunger`"),
            ("me.name = \"eve\";", "1:", "`name` can only be read"),
            ("me.data.f = || 1;", "1:", "found a function"),
            ("let v = target(\"vase\"); v.remove(); print(v.position);", "1:45:", "`vase` has been removed"),
            ("fn f() {\n  assert(1 > 2, \"sums\");\n}\nf();", "2:3:", "assertion failed: sums"),
            ("me.data.count += 1;", "1:", "has not been set"),
            ("print([1, 2][random(0, 2)]);", "1:14:", "`.to_int()`"),
            ("me.gaze_off;", "1:", "write `me.gaze_off()`"),
            ("me.walk_speed = 3;", "1:", "set it in the scene"),
            ("Fn(\"sleep\").call(1);", "1:", "`wait(seconds)`"),
            ("Fn(\"timestamp\").call();", "1:", "`time()`"),
            ("let n = 1; if n {}", "1:15:", "needs `true` or `false`, not `number`; compare it"),
            ("print([1].length);", "1:11:", "write `.len()`"),
            ("print(\"n=\" .. 2);", "1:", "join texts with `+`"),
            ("\"bo\".walk_to(\"vase\");", "1:6:", "write `agent(\"name\")` before the dot"),
            ("random(2, 1);", "1:1:", "a low and then a high"),
        ],
    );
}

#[test]
fn habits_from_other_languages_get_rhai_s_spelling() {
    check(
        0.0,
        &[
            ("function greet() { print(1); } greet();", "1:1:", "Rhai has no `function`; write `fn name"),
            ("def greet():\n  print(1)", "1:1:", "write `fn name"),
            ("local x = 1;\nprint(x);", "1:1:", "write `let`"),
            ("if true { } elif false { }", "1:13:", "write `else if`"),
            ("if not true { }", "1:4:", "write `!`"),
            ("if true then\n wait(1);\nend", "1:9:", "in braces"),
            ("if true:\n wait(1);", "1:8:", "in braces"),
            ("me:walk_to(\"vase\");", "1:3:", "called with a dot"),
            ("add_target({name: \"x\"});", "1:17:", "a map starts with `#{`"),
            ("wait(1);\n# note", "2:1:", "start comments with `//`"),
            ("-- note", "1:1:", "start comments with `//`"),
            ("if me.looking_at == null { }", "1:21:", "write `()`"),
            ("await me.walk_to(\"vase\");", "1:1:", "write `wait(..)`"),
            ("let i = 0; i++;", "1:13:", "write `+= 1`"),
            ("if time() === 1 { }", "1:11:", "write `==`"),
            ("wait_until(() => true);", "1:15:", "write a closure as `|| ..`"),
            ("for (let i = 0; i < 3; i += 1) { }", "1:6:", "for i in 0..10"),
            ("wait(2s);", "1:7:", "takes no unit"),
            ("wait(me.say(\"hi\", 2);\nwait(1);", "1:5:", "never closed; add `)`"),
            ("if true {\n wait(1);\nif true { }\n// {", "1:9:", "never closed; add `}`"),
            ("x = 1;", "1:1:", "`let x = ..;`"),
            ("self.walk_to(\"vase\");", "1:1:", "write `me`"),
            ("me.gaze_active = False;", "1:18:", "write `true` or `false`"),
            ("for it in agents { }", "1:11:", "write `agents()`"),
            ("bo.walk_to(\"vase\");", "1:1:", "`agent(\"bo\")`"),
            ("let f = |x| x; f(2);", "1:16:", "`f.call(..)`"),
            ("wait(9); sleep(1);", "1:10:", "`wait(seconds)`"),
            ("wait(9); timestamp();", "1:10:", "`time()`"),
            ("wait(9); target(\"vase\").importnace = 2;", "1:25:", "did you mean `importance`?"),
            ("wait(9); print(agent(\"ada\").postion);", "1:29:", "did you mean `position`?"),
        ],
    );
    check(0.0, &[("let not = 1; let end = not; not = end\nwait(1);", "1:38:", "a semicolon is missing")]);
}

#[test]
fn scripts_that_would_never_pause_are_stopped() {
    check(
        0.1,
        &[
            ("\nloop { }", "2:", "without a pause"),
            ("loop { try { loop { } } catch { } }", "1:", "without a pause"),
            ("[2, 1].sort(|a, b| { loop { } }); loop { wait(1); }", "1:", "without a pause"),
            ("let t = me.idle(0); wait(t); loop { wait(t); }", "1:", "without a pause"),
            ("loop { print(1); }", "1:", "without a pause"),
            ("loop { me.idle(1); }", "1:11:", "10000 unfinished tasks"),
            ("fn f() { f() }\nf();", "2:1:", "calls nest too deeply"),
            ("let s = \"x\"; loop { s += s; }", "1:", "too large"),
            ("let a = [1]; loop { a += a; }", "1:", "too large"),
        ],
    );
}

#[test]
fn the_deepest_nesting_that_the_limits_allow_fits_the_stack() {
    let nesting = |depth| {
        let nested = (0..depth).fold("deep(n - 1)".to_owned(), |inner, _| format!("if true {{ {inner} }}"));
        Setup::ada(&format!(
            "fn deep(n) {{ if n == 0 {{ wait(1); return time(); }} {nested} }} print(deep(30));"
        ))
    };
    let deepest =
        (1..).map(nesting).take_while(|setup| setup.project().check().is_empty()).enumerate().last();
    let (depth, setup) = deepest.unwrap();
    assert!(depth > 20);
    assert_eq!(setup.play(2.0).prints(), ["1.0"]);
}

#[test]
fn a_mistake_in_an_import_is_shown_in_that_file() {
    for (library, position) in [("fn f() {\n  me.idle(-1);\n}", "2:6"), ("fn f() {}\n\nthrow 1;", "3:1")] {
        let setup = Setup::ada(r#"import "lib" as lib; lib::f();"#).file("scripts/lib.rhai", library);
        assert_has(&setup.start().run(0.1).problem(), &format!("scripts/lib.rhai:{position}:"));
    }
}

#[test]
fn a_failed_script_takes_its_tasks_and_overrides_with_it_and_the_others_play_on() {
    let fields =
        r#"agents: [(name: "a", script: "test"), (name: "b", script: "test"), (name: "c", script: "good")]"#;
    let mut play = Setup::scene(fields)
        .script(r#"me.idle(9); me.gaze_override = "c"; wait(1); loop { }"#)
        .file("scripts/good.rhai", "wait(me.idle(2)); print(time());")
        .start();
    play.run(3.0);
    assert_eq!(play.prints(), ["2.0"]);
    assert_eq!(
        (play.task(1).ended, play.agent("a").gaze_override),
        (Some((1.0, TaskState::Cancelled)), None)
    );
    assert_eq!(play.events.iter().filter(|event| matches!(event.kind, EventKind::Error(_))).count(), 1);
}

#[test]
fn the_scene_s_script_has_no_me() {
    let problem = Setup::scene(r#"script: "test""#).script("me.idle(1);").start().run(0.1).problem();
    assert_has(&problem, "test.rhai:1:1: the scene's script has no `me`");
}

#[test]
fn a_failure_gives_its_calls_and_its_agent() {
    let script = "import \"lib\" as lib;\nfn outer() { wait_until(|| lib::inner(2)); }\nouter();";
    let library = "fn inner(n) {\n  if n > 0 { return inner(n - 1); }\n  me.idle(-1);\n}";
    let mut play = Setup::ada(script).file("scripts/lib.rhai", library).start();
    assert_has(&play.run(0.1).problem(), "scripts/lib.rhai:3:6:");
    let notes = [
        "in `inner`, from scripts/lib.rhai:2, 2 times",
        "in `inner`, from scripts/test.rhai:2",
        "in a closure, from scripts/test.rhai:2",
        "in `outer`, from scripts/test.rhai:3",
        "for the agent `ada`",
    ];
    assert_eq!(play.stage.problems()[0].notes(), notes);
    assert_has(&play.stage.problems()[0].render(), "= note: in `outer`, from scripts/test.rhai:3");
}

#[test]
fn two_hundred_agents_that_fail_on_one_line_make_one_message() {
    // At different times, and each in other words.
    let setup = Setup::scene(r#"crowds: [(name: "c", count: 200, script: "test")]"#).hz(10);
    let mut play = setup.script("wait(random());\nassert(false, me.name);").start();
    assert_has(&play.run(1.5).problem(), "test.rhai:2:1: assertion failed");
    assert_eq!(play.stage.problems()[0].notes(), ["for the agent `c_0` and 199 more"]);
    assert_eq!(play.events.iter().filter(|event| matches!(event.kind, EventKind::Error(_))).count(), 1);
}

#[test]
fn the_functions_that_replace_rhai_s_give_what_those_should() {
    let script = r#"let s = "ab"; s.pad(5, ""); s.pad(5, "xy"); s.replace("x", "--"); s.replace('y', "z"); print(s);
        let a = [3, 0.5, 2]; a.sort(); print(a); a.sort_desc(); print(a);
        print(["b", "a"].order()); print([1, 3, 2].order(|a, b| b - a)); print([|| 1]);
        let odd = []; for i in 0..99 { odd.push(if i % 3 == 0 { 0.0 / 0.0 } else { random() }); }
        odd.sort(); odd.sort(|a, b| random(-1, 1)); print(odd.order(|a, b| random(-1, 1)).len());"#;
    let expected =
        ["ab--z--", "[0.5, 2, 3]", "[3, 2, 0.5]", r#"["a", "b"]"#, "[3, 2, 1]", "[a closure]", "99"];
    assert_eq!(Setup::ada(script).play(0.1).prints(), expected);
}

#[test]
fn the_limits_leave_room_for_real_work() {
    let script = "let list = []; for i in 0..5000 { list.push(i); }
        let sum = 0; for i in 0..5000 { sum += list[i]; } list.sort();
        let again = (); again = |n| if n > 0 { again.call(n - 1) } else { sum }; print(type_of(again)); print(sum);";
    assert_eq!(Setup::ada(script).play(0.1).prints(), ["Fn", "12497500"]);
}
