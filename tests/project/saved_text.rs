//! A file as people really save it gives the same result as a clean one, or a message with the real cause.

use lookalive_engine::Ground;

use crate::support::{Folder, PERSONALITY, SCENE, SCRIPT, Setup, assert_has, outcome};

const FLOOR: &str = "v -9 0 -9\nv -9 0 9\nv 9 0 9\nv 9 0 -9\nf 1 2 3 4\n";

#[test]
fn a_conflict_marker_is_named_in_every_kind_of_text_file() {
    let conflict =
        |ours: &str, theirs: &str| format!("<<<<<<< HEAD\n{ours}\n=======\n{theirs}\n>>>>>>> other\n");
    let level =
        |path: &str, text: String| Setup::scene(&format!(r#"ground: Mesh(path: "{path}")"#)).file(path, text);
    for (setup, place) in [
        (Setup::scene(&format!("\n{}", conflict("seed: 1,", "seed: 2,"))), "test.ron:2:1: "),
        (Setup::scene("\nseed: 1,\n=======\n"), "test.ron:3:1: "),
        (Setup::ada(&format!("wait(1);\n{}", conflict("print(1);", "print(2);"))), "test.rhai:2:1: "),
        (level("a.obj", conflict(FLOOR, FLOOR)), "its line 1 "),
        (level("a.gltf", format!("{{\n{}}}", conflict("", ""))), "its line 2 "),
    ] {
        let problem = setup.open("test").problem();
        assert_has(&problem, place);
        assert_has(&problem, "conflict marker from a git merge");
    }
    Setup::ada("/*\n=======\n*/ print(`\n=======`);").start();
}

#[test]
fn a_no_break_space_is_a_space_in_code_and_stays_in_text() {
    let scene = "agents:\u{a0}[(name: \"ada\",\u{a0}yaw:\u{202f}90,\u{3000}script: \"test\")]";
    let play = Setup::scene(scene)
        .script("let\u{a0}a\u{a0}= \"5\u{a0}m\";\n\u{a0}\u{a0}print(a + `\u{a0}`);")
        .play(0.1);
    assert_eq!((play.prints(), play.agent("ada").pose.body_yaw), (vec!["5\u{a0}m\u{a0}"], 90.0));
}

#[test]
fn backslashes_part_a_path_and_are_escapes_in_other_text() {
    for (written, path) in [
        (r"levels\hall.obj", "levels/hall.obj"),
        (r"levels\new\tower.obj", "levels/new/tower.obj"),
        (r"levels\\up.obj", "levels/up.obj"),
    ] {
        let scene = format!(
            r#"ground: Mesh(path: "{written}"), agents: [(name: "ada", script: "town\nurse", data: {{"line": "a\tb\\c\"\u{{e9}}"}})]"#
        );
        let play = Setup::scene(&scene)
            .file(path, FLOOR)
            .file("scripts/town/nurse.rhai", "print(me.data.line);")
            .play(0.1);
        assert!(matches!(play.stage.simulation().ground(), Ground::Mesh(_)));
        assert_eq!(play.prints(), ["a\tb\\c\"é"]);
    }
    for setup in [
        Setup::scene(r#"targets: [(name: "a", data: {"a": "b\q"})]"#),
        Setup::ada(r#"import "lib\util" as util;"#),
    ] {
        assert_has(&setup.open("test").problem(), "a backslash in this text starts no escape");
    }
}

#[test]
fn an_accent_is_the_same_composed_or_not_in_names_scripts_and_the_names_of_files() {
    for (one, other) in [("caf\u{e9}", "cafe\u{301}"), ("cafe\u{301}", "caf\u{e9}")] {
        let scene = format!(
            r#"(ground: Mesh(path: "{one}/{one}.obj"), targets: [(name: "{one}", at: (0, 1, 3))],
            agents: [(name: "ada", gaze_override: "{other}", script: "{one}", data: {{"{one}": 7}})])"#
        );
        let script =
            format!(r#"wait(0.1); print(`${{me.looking_at == "{other}"}} ${{me.data["{other}"]}}`);"#);
        let folder = Folder::with(&[
            (&format!("configs/scenes/{other}.ron"), &scene),
            (&format!("scripts/{other}.rhai"), &script),
            (&format!("{other}/{other}.obj"), FLOOR),
        ]);
        let (status, out, errors) = outcome(folder.lookalive(&format!("run {one} --seconds 1")));
        assert_eq!((status, errors.as_str()), (0, ""));
        assert_has(&out, "true 7");
    }
}

#[test]
fn tuning_keeps_every_other_byte_past_nested_comments_accents_and_no_break_spaces() {
    let before = "(\r\n    // cafe\u{301}\r\n    capture:\u{a0}0.5 /* a /* b */ c, d */\r\n)\r\n";
    let folder =
        Folder::with(&[(SCENE, r#"(agents: [(name: "ada")])"#), (PERSONALITY, before), (SCRIPT, "")]);
    let project = lookalive_engine::Project::open(folder.path("")).unwrap();
    let mut stage = lookalive_engine::Stage::new(project, "test", Default::default()).unwrap();
    stage.tune("default", "capture", Some("0.25")).unwrap();
    stage.tune("default", "forget_after", Some("9")).unwrap();
    stage.save_tuning("default").unwrap();
    let after = before.replace("0.5 ", "0.25, ").replace("*/\r\n", "*/\r\n    forget_after: 9,\r\n");
    assert_eq!(std::fs::read_to_string(folder.path(PERSONALITY)).unwrap(), after);
}

#[test]
fn no_rust_type_is_named_to_a_designer() {
    let scripts = [
        "for i in 5.5 { }",
        "let a = [1][1.5];",
        r#"let a = [1]["x"];"#,
        "let a = 5; a[0][1] = 1;",
        "let a = 1.5; a.foo;",
        "let a = 1.5; a.foo = 1;",
        "(0..3).foo;",
        "range(0, 9, 2).foo;",
        "range(0, 9, 2).abs();",
        r#""a".chars().abs();"#,
        "let f = || 1; f.abs();",
        "'a'.abs();",
        "let a = 5; a.call();",
        "[1].map(5);",
        "let a = #{}; a[5];",
        r#"let a = "b"; a[0] = 5;"#,
        "let a = 5; a[0] = 5;",
        "me.position[0];",
        "-me;",
        "me + 1;",
        "blob(2).abs();",
        "let b = blob(2); b[0] = 1.5;",
        "1e30.to_int();",
        "me.idle(1).foo;",
        "if 1.5 { }",
        "throw range(0, 9, 2);",
        "wait(range(0, 9, 2));",
        "wait(0..9);",
        "wait(blob(1));",
        "wait(Fn(\"f\"));",
        "me.data.a = 0..9;",
        r#"parse_int("x");"#,
        r#"parse_float("x");"#,
        "switch 1.5 { 1..\"a\" => 1 }",
        "1 && true;",
    ];
    let scenes = [
        "seed: 1u8x",
        "seed: 99999999999999999999999999999999999999999",
        "seed: 0x",
        "seed: -",
        "seed: 1.5f32",
        "seed: 256u8",
        "seed: b\"a\"",
        "seed: @",
        "seed: Some(",
        "script: \"\\u{110000}\"",
    ];
    let setups = scripts.map(Setup::ada).into_iter().chain(scenes.map(Setup::scene));
    let problems: Vec<String> = setups.map(|setup| setup.open("test").run(0.1).problem()).collect();
    for name in [
        "i64", "f64", "&str", "String", "::", "Dynamic", "Fn", "Range", "Vec", "Handle", "Blob", "Err",
        "usize", "Iter",
    ] {
        let named: Vec<_> =
            problems.iter().filter(|problem| problem.replace("alias::", "").contains(name)).collect();
        assert!(named.is_empty(), "{named:#?}");
    }
}
