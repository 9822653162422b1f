//! `check` finds all that is wrong at once, and nothing that is right.

use lookalive_engine::Project;

use crate::support::{Folder, PERSONALITY, SCENE, SCRIPT, assert_has, outcome};

const HALL: &str = r#"(agents: [(name: "ada", script: "test")], targets: [(name: "vase", tags: ["art"], layer: "exhibits")])"#;
const LIBRARY: &str = "scripts/lib.rhai";

/// With the hall. Each problem must hold its text, in order; a warning starts with `?`.
#[track_caller]
fn check(files: &[(&str, &str)], expected: &[&str]) {
    let problems = Project::from_files([&[(SCENE, HALL), (SCRIPT, "")], files].concat()).check();
    let found: Vec<String> =
        problems.iter().map(|it| format!("{}{it}", if it.is_warning() { "?" } else { "" })).collect();
    assert_eq!(found.len(), expected.len(), "{found:#?}");
    for (found, expected) in found.iter().zip(expected) {
        assert_eq!(found.starts_with('?'), expected.starts_with('?'), "{found}");
        assert_has(found, expected.trim_start_matches('?'));
    }
}

#[test]
fn a_slip_of_syntax_hides_nothing_after_it() {
    let personality = "(
 capture: 0,5,
 extends: “nobody”,
 forget_after = 3,
 # note
 reaction_time: 1s,
 walking_angle: 45
 detection_radius: -1,
 field_of_veiw: 9,
)";
    let expected = [
        "2:12: a decimal comma",
        "3:11: curly quotes",
        "3:11: there is no personality named `nobody`",
        "4:15: a field is set with `:`",
        "5:2: `#`",
        "6:18: a number takes no unit",
        "7:19: a comma is missing",
        "8:20: expected a number",
        "9:2: unknown field `field_of_veiw`",
    ];
    check(&[(PERSONALITY, personality)], &expected);

    let script = r#"import "nowhere" as lost;
wait(1)
var n = 2;
print('é' + 'hello');
me.wakl_to("vase");
me.walk_to("vaze");
me.personality = "nevrous";
wait(m);
lost::anything();"#;
    let expected = [
        "1:8: there is no script named `nowhere`",
        "2:8: a semicolon is missing",
        "3:1: Rhai has no `var`",
        "4:13: text needs double quotes",
        "5:4: there is no function `wakl_to`",
        "6:12: there is no thing named `vaze` in configs/scenes/test.ron; did you mean `vase`?",
        "7:18: there is no personality named `nevrous`",
        "8:6: there is no variable `m`",
    ];
    check(&[(SCRIPT, script)], &expected);
}

#[test]
fn calls_are_matched_against_their_functions() {
    let library = "fn greet(who) { }";
    let script = r#"import "lib" as lib;
fn twice(n) { 2 * n }
twice(1, 2);
lib::greet();
lib::great(1);
greet(1);
[1].push(1, 2);
fn uses_outer() { total }
let total = 0; print(totl);"#;
    let expected = [
        "3:1: `twice` is not called like this; it takes 1 argument",
        "`greet` is not called like this; it takes 1 argument",
        "there is no function `great` in `lib`; did you mean `greet`?",
        "6:1: there is no function `greet`; write `lib::greet(..)`",
        "7:5: `push` is not called like this; it takes 2 arguments, counting what stands before a dot",
        "8:19: there is no variable `total` here",
        "9:22: there is no variable `totl` here; did you mean `total`?",
    ];
    check(&[(SCRIPT, script), (LIBRARY, library)], &expected);

    let sound = r#"const MOST = 3;
fn early() { lib::greet(global::MOST); [1].map(later) }
import "lib" as lib;
fn later(n) { n }
fn grow(by) { this += by; }
let n = 1; n.grow(2);
let door = #{open: |speed| speed}; door.open(1);
try { throw 1; } catch (cause) { print(cause); }
for (stop, index) in [1] { print([1].map(|it| it + stop + index)); }
target("vase").importance = later(3);"#;
    check(&[(SCRIPT, sound), (LIBRARY, library)], &[]);
}

#[test]
fn plain_names_must_exist() {
    let script = r#"me.idle(1).layer("arm");
on("gaze.lok", || 1);
me.importnace = 2;"#;
    check(
        &[(SCRIPT, script)],
        &["1:18: there is no layer named `arm`", "did you mean `gaze.look`?", "3:4: things have no property"],
    );
    let script = r#"me.play("wav"); me.gaze_override = "vaze"; me.run_sequence("round");"#;
    let round = ("configs/sequences/round.ron", r#"(steps: [(do: WalkTo("door"))])"#);
    check(
        &[(SCRIPT, script), round],
        &["1:22: there is no thing named `door`", "did you mean `wave`?", "did you mean `vase`?"],
    );
    let files = [(SCRIPT, r#"import "lib" as lib;"#), (LIBRARY, r#"fn visit() { me.walk_to("vaze"); }"#)];
    check(&files, &["?lib.rhai:1:25: no scene has a thing named `vaze`; did you mean `vase`?"]);
}

#[test]
fn names_that_a_script_or_the_game_may_bring_are_no_problem() {
    let adding = r#"for name in ["fig", `pear_${1}`, "plum" + 1] { add_target(#{name: name, tags: ["fruit"]}); }
        me.walk_to("fig"); me.walk_to("pear_1"); me.walk_to("plum1"); targets("fruit"); me.walk_to("quince");
        try { target("perhaps"); } catch { }"#;
    check(&[(SCRIPT, adding)], &["no thing named `quince`"]);
    let script = r#"me.walk_to("player"); agents("enemy"); wait_event("alarm"); me.play("salute");"#;
    check(
        &[(SCRIPT, script), ("configs/host/game.ron", r#"(names: ["player", "enemy", "alarm", "salute"])"#)],
        &[],
    );
}

#[test]
fn tags_layers_and_events_that_meet_nothing_are_warnings() {
    let personality = r#"// Likes "atr".
(see_layers: ["exhibts", "agents"], likes: {"atr": 1, "art": 1}, always_notice: ["wolf"])"#;
    let sensors = (
        "configs/sensors/ears.ron",
        r#"(keys: [(key: "a", sense: Hears("bang")), (key: "b", sense: Hears("bong"))])"#,
    );
    let script = r#"sound(me, 5, "bang"); emit("door"); wait_event("dor"); wait_event("door");"#;
    let child = ("configs/personalities/child.ron", r#"(extends: "default")"#);
    let other = (
        "configs/scenes/other.ron",
        r#"(targets: [(name: "a", tags: ["arts", "blue"])], obstacles: [(name: "b", layer: "defualt"), (name: "c", layer: "glass")])"#,
    );
    let expected = [
        "?default.ron:2:15: nothing has the layer `exhibts`; did you mean `exhibits`?",
        "?default.ron:2:45: nothing has the tag `atr`; did you mean `art`?",
        "?nothing has the tag `wolf`",
        "?nothing uses the tag `arts`; did you mean `art`?",
        "?nothing uses the layer `defualt`; did you mean `default`?",
        "?nothing has the tag `bong`",
        "?no script sends the event `dor`; did you mean `door`?",
    ];
    check(&[(PERSONALITY, personality), child, sensors, other, (SCRIPT, script)], &expected);

    let folder = Folder::with(&[(SCENE, HALL), (SCRIPT, r#"targets("atr");"#)]);
    let (status, out, _) = outcome(folder.lookalive("check"));
    assert!(
        status == 0 && out.starts_with("warning: ") && out.ends_with("No errors, and 1 warning.\n"),
        "{out}"
    );
    assert_has(&outcome(folder.lookalive("check --json")).1, r#""severity": "warning""#);
}

const SENSES: (&str, &str) = ("configs/sensors/body.ron", r#"(keys: [(key: "dry", sense: Data("thirst"))])"#);

#[test]
fn a_key_is_no_flag() {
    let script = r#"me.data.thirst = 1;
if me.sense("dry") == false { }
while sense("dry") { }
if time() > 1 && !agent("ada").sense("dry") { }
if me.sense("dry") > 0 && me.sees("vase") == true { }"#;
    check(
        &[SENSES, (SCRIPT, script)],
        &["2:7: a key is never `true` or `false`; compare it", "3:7: a key", "4:32: a key"],
    );
}

#[test]
fn data_layers_and_looks_that_can_never_be_are_warnings() {
    let script = r#"me.data.thrist = 1; wait_until(|| me.looking_at == "vaze"); me.data.looking_at == "x";"#;
    let expected = [
        "?no target or agent has the layer `default`",
        "?nothing has `thirst` in its `data`; did you mean `thrist`?",
        "?no scene has a thing named `vaze`; did you mean `vase`?",
        "?nothing has `looking_at` in its `data`",
    ];
    check(&[SENSES, (SCRIPT, script), (PERSONALITY, r#"(see_layers: ["default"])"#)], &expected);
}

#[test]
fn a_file_that_cannot_be_read_raises_no_doubts_about_the_others() {
    let likes = (PERSONALITY, r#"(likes: {"wolf": 1})"#);
    check(&[likes], &["?nothing has the tag `wolf`"]);
    for (path, text) in [
        (SCENE, r#"(targets: [(name: "a", tags: ["wolf")])"#),
        ("configs/agent_types/wolf.ron", r#"(tags: ["wolf")"#),
        (SCRIPT, r#"me.tags = ["wolf"]; if {"#),
    ] {
        check(&[likes, (path, text)], &[path]);
    }
}

#[test]
fn an_excerpt_is_never_of_a_repaired_line() {
    let problems = Project::from_files([(SCENE, HALL), (SCRIPT, "var a = 1; me.walk_to('vaze');")]).check();
    assert!(!problems.is_empty());
    problems.iter().for_each(|problem| assert_has(&problem.render(), "var a = 1; me.walk_to('vaze');"));
}

#[test]
fn a_problem_far_along_a_line_keeps_its_column_and_a_short_excerpt() {
    let problem =
        &Project::from_files([(PERSONALITY, format!("({}captrue: 1)", " ".repeat(5000)))]).check()[0];
    assert_has(&problem.render(), "default.ron:1:5002");
    assert!(problem.render().contains("captrue: 1") && problem.render().len() < 1000);
}
