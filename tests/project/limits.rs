//! Past each limit comes a clear refusal, from the real program, under a cap on memory and time.

use std::fs::File;

use crate::support::refusals::{ADA, assert_refused, scene, script};
use crate::support::{Folder, PERSONALITY, SCENE, SCRIPT};

fn listed(count: usize, entry: impl Fn(usize) -> String) -> String {
    (0..count).map(entry).collect()
}

#[test]
fn the_size_of_files() {
    let folder = Folder::with(&[(SCENE, r#"(ground: Mesh(path: "hall.obj"))"#)]);
    File::create(folder.path("hall.obj")).unwrap().set_len(2 << 30).unwrap();
    assert_refused(&folder, "a model | 1,024 MB", "larger than 1024 MB");
    File::create(folder.path(SCENE)).unwrap().set_len(65 << 20).unwrap();
    assert_refused(&folder, "a RON file | 64 MB", "larger than 64 MB");
    script(&"wait(1);\n".repeat(120_000), "a script | 1 MB", "larger than 1 MB");
}

#[test]
fn nesting() {
    for brackets in ["[", "(", "(a: ", "{\"a\": "] {
        scene(
            &format!("(seed: {})", brackets.repeat(100_000)),
            &[],
            "in RON | about 60",
            "brackets nest too deeply",
        );
    }
    for (opening, closing) in
        [("(", ")"), ("[", "]"), ("if true {", "}"), ("- ", ""), ("1 + ", ""), ("|| ", "")]
    {
        script(
            &format!("let a = {}1{};", opening.repeat(50_000), closing.repeat(50_000)),
            "`a + b + c` | 96",
            "nests more than 96 deep",
        );
    }
    for link in [".a", "[0]", ".len()"] {
        script(
            &format!("let a = [1]; a{};", link.repeat(50_000)),
            "`a + b + c` | 96",
            "nests more than 96 deep",
        );
    }
    script(
        &format!("if false {{}}{}", " else if false {}".repeat(50_000)),
        "`a + b + c` | 96",
        "nests more than 96 deep",
    );
}

#[test]
fn chains_and_rings_of_files() {
    let folder = Folder::with(&[(SCENE, ADA), (SCRIPT, r#"import "0" as next;"#)]);
    (0..100).for_each(|index| {
        folder.write(&format!("scripts/{index}.rhai"), format!(r#"import "{}" as next;"#, index + 1))
    });
    assert_refused(&folder, "in a row | 64", "more than 64 files");
    folder.write("scripts/9.rhai", r#"import "test" as first;"#);
    assert_refused(&folder, "rings of `extends`, imports", "a ring of imports");
}

#[test]
fn imports_stay_inside_scripts() {
    let folder =
        Folder::with(&[(SCENE, ADA), ("secret.rhai", "print(1);"), ("configs/secret.rhai", "print(1);")]);
    for name in ["../secret", "../configs/secret", "..\\\\secret", folder.path("secret").to_str().unwrap()] {
        folder.write(SCRIPT, format!(r#"import "{name}" as secret;"#));
        assert_refused(&folder, "and import only from", "there is no script named");
    }
}

#[test]
fn the_length_of_lists() {
    let steps = format!("(steps: [{}])", "(do: Stand),".repeat(10_001));
    let walker = r#"(agents: [(name: "a", sequence: "long")])"#;
    scene(walker, &[("configs/sequences/long.ron", &steps)], "sequence | 10,000", "more than 10000 steps");
    let keys =
        format!("(keys: [{}])", listed(1001, |index| format!(r#"(key: "k{index}", sense: OwnPosition),"#)));
    let senser = r#"(agents: [(name: "a", sensors: ["many"])])"#;
    scene(senser, &[("configs/sensors/many.ron", &keys)], "sensors file | 1,000", "more than 1000 keys");
    let actions =
        format!(r#"(script: "test", actions: [{}])"#, listed(257, |index| format!(r#"(name: "a{index}"),"#)));
    let planner = r#"(agents: [(name: "a", plan: "many")])"#;
    scene(planner, &[("configs/plans/many.ron", &actions), (SCRIPT, "")], "plan | 256", "256");
    let too_many = "more than 2000 variables or functions";
    script(&listed(50_000, |index| format!("let a{index} = 1;")), "file | 2,000", too_many);
    script(&listed(50_000, |index| format!("fn a{index}() {{}}")), "file | 2,000", too_many);
    let mistakes = format!("({})", listed(200_000, |index| format!("field_{index}: 1, ")));
    scene(ADA, &[(PERSONALITY, &mistakes), (SCRIPT, "")], "file | 500", "more than 500 problems");
}

#[test]
fn things_in_a_scene_s_file() {
    let crowds = listed(50, |index| format!(r#"(name: "crowd{index}", count: 200000),"#));
    scene(&format!("(crowds: [{crowds}])"), &[], "in play | 300,000", "more than 300000 things");
}

#[test]
fn triangles_and_navmesh_cells() {
    let level = r#"(ground: Mesh(path: "hall.obj"))"#;
    let corners = |metres: u32| format!("v 0 0 0\nv {metres} 0 0\nv 0 0 {metres}\n");
    scene(
        level,
        &[("hall.obj", &(corners(5000) + "f 1 2 3"))],
        "a level's size | 4 km by 4 km",
        "at most 4 km by 4 km",
    );
    let fan = format!("{}f 1 2{}", corners(9), " 3".repeat(5_000_001));
    scene(level, &[("hall.obj", &fan)], "level | 5,000,000", "more than 5000000 triangles");
}

#[test]
fn live_scripts_and_strands() {
    script(
        "loop { start(|| wait(999)); if random() < 0.01 { wait(0); } }",
        "strands of one script | 2,000",
        "2000 strands and handlers",
    );
    script(
        r#"loop { on("bell", || 1); } emit("bell");"#,
        "handlers of one script | 10,000",
        "10000 handlers",
    );
    script(r#"loop { emit("bell"); }"#, "tick | 100,000", "100000 events");
}

#[test]
fn queued_tasks() {
    script("loop { me.idle(1); }", "agent | 10,000", "10000 unfinished tasks");
    script("let task = me.idle(1); loop { task = bundle([task]); }", "bundles | 32", "more than 32 deep");
}

#[test]
fn operations() {
    let big = "let list = []; list.pad(50000, 1); list[7] = 0;";
    for endless in [
        "loop { }",
        "let list = []; loop { list.push(1); }",
        "me.data.list = []; loop { me.data.list.push(1); }",
        &format!("{big} loop {{ list.sort(); list.reverse(); }}"),
        &format!("{big} loop {{ list.reverse(); }}"),
        &format!("{big} loop {{ let copy = list; }}"),
        &format!(r#"{big} loop {{ emit("list", list); }}"#),
    ] {
        script(endless, "in one tick | 1,000,000", "1000000 operations without a pause");
    }
    let crowd = r#"(crowds: [(name: "c", count: 2000, size: (99, 99), script: "test")], script: "end")"#;
    let end = ("scripts/end.rhai", "wait(0); for it in agents() { it.remove(); }");
    scene(
        crowd,
        &[(SCRIPT, "loop {\nlet a = 1;\nlet b = 2;\n}"), end],
        "three agents | 20,000",
        "for the agent `c_0` and 1999 more",
    );
    scene(
        crowd,
        &[(SCRIPT, "if me.name == \"c_0\" { loop { agents(); } }"), end],
        "in one tick | 1,000,000",
        "without a pause",
    );
}

#[test]
fn depth() {
    script("fn f() { f() } f();", "calls | 32", "calls nest too deeply");
    for nesting in [
        "let a = 1; loop { a = #{k: a}; }",
        "let a = 1; loop { a = [a]; wait(0); }",
        "let f = || 1; loop { let g = f; f = || g.call(); }",
    ] {
        script(nesting, "closures | 64", "inside each other more than 64 deep");
    }
    script("loop { me.data = #{inner: me.data}; }", "`data` | 16", "data nests more than 16 deep");
    let sensors = r#"(script: "nest", keys: [(key: "k", sense: ScriptValue("nest"))])"#;
    let files = [
        ("configs/sensors/nest.ron", sensors),
        ("scripts/nest.rhai", "fn nest() { this.a = #{k: this.a}; 1 }"),
        (SCRIPT, r#"loop { me.sense("k"); wait(0); }"#),
    ];
    scene(
        r#"(agents: [(name: "a", script: "test", sensors: ["nest"])])"#,
        &files,
        "closures | 64",
        "more than 64 deep",
    );
}

#[test]
fn memory() {
    for growing in [
        r#"let s = "x"; loop { s += s; }"#,
        r#"let s = "xx"; loop { s.replace("x", s); }"#,
        r#"let s = "xx"; loop { s.replace('x', s); }"#,
        r#"let s = ""; s.pad(9000000000000, "ab");"#,
        "let a = [1]; loop { a += a; }",
        "let a = []; a.pad(9000000000000, 1);",
        "let m = #{}; let i = 0; loop { m[`${i}`] = m; i += 1; }",
        "let big = []; big.pad(9000, 1); let m = #{}; let i = 0; loop { m[`${i}`] = big; i += 1; wait(0); }",
        "let big = []; big.pad(9000, 1); let i = 0; loop { me.data[`${i}`] = big; i += 1; wait(0); }",
    ] {
        script(growing, "100,000; 1 MB", "a value is too large");
    }
    script("let f = |a| 1; loop { f = f.curry(f); }", "`curry`", "scripts have no `curry`");
}

#[test]
fn a_value_that_is_put_into_itself_through_this_is_refused() {
    let message = "inside each other more than 64 deep";
    for nesting in ["this = [this]", "this = #{k: this}", "this.a = [this.a]"] {
        let function = format!("fn k() {{ loop {{ {nesting} }} }}");
        let sensors = r#"(script: "k", keys: [(key: "k", sense: ScriptValue("k"))])"#;
        let files = [
            (SCRIPT, r#"me.sense("k");"#),
            ("scripts/k.rhai", &function),
            ("configs/sensors/k.ron", sensors),
        ];
        scene(
            r#"(agents: [(name: "ada", sensors: ["k"], script: "test")])"#,
            &files,
            "closures | 64",
            message,
        );
        script(&format!("{function} let a = #{{}}; a.k();"), "closures | 64", message);
    }
}

#[test]
fn all_scripts_share_one_budget_of_memory() {
    let (stated, message) = ("together | 512 MB", "has taken the memory of all scripts together past 512 MB");
    let crowd =
        |count: u32| format!(r#"(crowds: [(name: "c", count: {count}, size: (90, 90), script: "test")])"#);
    scene(
        &crowd(3000),
        &[(SCRIPT, "let a = []; a.pad(90000, 0); let b = a; let c = a; wait(100);")],
        stated,
        message,
    );
    scene(
        &crowd(3000),
        &[(SCRIPT, r#"let a = "x"; for i in 0..19 { a += a; } wait(100);"#)],
        stated,
        message,
    );
    for text in [
        "let a = []; a.pad(90000, 0); wait(100);",
        "fn rest() { wait(100); } let a = []; a.pad(90000, 0); rest();",
        r#"let a = []; a.pad(90000, 0); on("never", || a.len()); emit("other");"#,
        "let a = []; a.pad(90000, 0); checkpoint(a);",
        r#"let a = []; a.pad(90000, 0); me.data = #{a: a};"#,
    ] {
        scene(&crowd(400), &[(SCRIPT, text)], stated, message);
    }
    script(
        "loop { start(|| { let a = []; a.pad(90000, 0); wait(100); }); start(|| { let a = []; a.pad(90000, 0); wait(100); }); wait(0); }",
        stated,
        message,
    );
}

#[test]
fn memory_that_is_shared_or_given_back_counts_once_or_not_at_all() {
    for text in [
        "let a = []; a.pad(90000, 0); for i in 0..1000 { start(|| { wait(100); a.len() }); wait(0); }",
        "for i in 0..1000 { start(|| { let a = []; a.pad(90000, 0); wait(0); }); wait(0); }",
    ] {
        crate::support::Setup::ada(text).play(17.0);
    }
}
