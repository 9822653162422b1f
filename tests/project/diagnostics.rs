//! Reading RON: what is accepted, and how mistakes are named.

use lookalive_engine::glam::vec3;
use lookalive_engine::{Project, Shape};

use crate::support::{PERSONALITY, SCENE, Setup, assert_has};

fn problems(path: &str, text: &str) -> Vec<String> {
    Project::from_files([(path, text)]).check().iter().map(ToString::to_string).collect()
}

/// Each text must give one problem, with this position and this in its message.
#[track_caller]
fn check(path: &str, cases: &[(&str, &str, &str)]) {
    for (text, position, message) in cases {
        let [problem] = &problems(path, text)[..] else { panic!("{text}: {:#?}", problems(path, text)) };
        assert_has(problem, &format!("{path}:{position}: "));
        assert_has(problem, message);
    }
}

#[test]
fn slips_of_syntax_are_named() {
    check(
        PERSONALITY,
        &[
            ("(capture: 0,5)", "1:12", "a decimal comma"),
            ("(capture: 1 // sure\n forget_after: 2)", "1:12", "a comma is missing"),
            ("(see_layers: [\"a\" \"b\"])", "1:18", "a comma is missing"),
            ("(see_layers: [“a”])", "1:15", "curly quotes"),
            ("(extends: \"default”,\n capture: 1)", "1:11", "no closing quote"),
            ("(see_layers: ['a'])", "1:15", "double quotes"),
            ("(capture: 90%)", "1:13", "takes no `%`"),
            ("(interest.distance: 1)", "1:10", "`group: (field: value)`"),
            ("(capture: 1, head.share: 1)", "1:14", "`group: (field: value)`"),
            ("(see_layers: [\"a, \"b\"])", "1:15", "no closing quote"),
            ("(moods: [(when: [\"noise\" >= 1])])", "1:26", "`AtLeast("),
            ("Personality { capture: 1 }", "1:13", "write `Personality( .. )`"),
            ("(walking_angle: 45°)", "1:19", "takes no unit"),
            ("(likes: [(a: 1,\n (a: 2)])", "2:2", "close the entry before it"),
            ("(capture = 1)", "1:10", "set with `:`"),
            ("(capture 1)", "1:9", "a colon is missing"),
            ("(capture: 1, forget_after 2)", "1:26", "a colon is missing"),
            ("(capture: ,)", "1:11", "the value is missing"),
            ("(capture: 1,, forget_after: 2)", "1:13", "a comma too many"),
            ("(forget_after: 30s)", "1:18", "takes no unit"),
            ("(capture: 1; forget_after: 2)", "1:12", "replace `;`"),
            ("Personality(\n interest: (novelty: 1,\n)", "1:12", "never closed"),
            ("(see_layers: [\"a\")", "1:18", "`[` is still open"),
            ("(capture: 1))", "1:13", "closes too early"),
            ("(\n # note\n)", "2:2", "`//`"),
            ("(\n /* note\n)", "2:2", "comment is never closed"),
            ("(capture: −1)", "1:11", "U+2212"),
            ("// nothing yet\n", "1:1", "the file is empty"),
        ],
    );
}

#[test]
fn wrong_fields_and_values_are_named() {
    check(
        PERSONALITY,
        &[
            (
                "(detectionRadius: 3)",
                "1:2",
                "unknown field `detectionRadius`; did you mean `detection_radius`?",
            ),
            ("(interest: (novlety: 1))", "1:13", "did you mean `novelty`?"),
            ("(capture: 1, capture: 0)", "1:14", "written twice"),
            ("(likes: {\"a\": 1, \"a\": 2})", "1:18", "written twice"),
            ("(capture: /* é */ 90)", "1:19", "expected a number from 0 to 1, found `90`"),
            ("(capture: \"1\")", "1:11", "expected a number"),
            ("(capture: Some(1))", "1:11", "without `Some(..)`"),
            ("(max_targets_in_range: 2.5)", "1:24", "a whole number"),
            ("(see_layers: \"a\")", "1:14", "a list in square brackets"),
            ("(extends: bored)", "1:11", "needs quotes"),
            ("(pick: Rankd(idle: 1))", "1:8", "did you mean `Ranked`?"),
            ("(format: 2, from_the_future: 1)", "1:10", "format 2"),
            ("Scene()", "1:1", "expected `Personality(..)`"),
            ("(extends: \"default\")", "1:11", "a ring of `extends`: default -> default"),
        ],
    );
    check(
        SCENE,
        &[
            ("(targets: [(at: (0, 0, 0))])", "1:12", "`name` is missing"),
            ("(targets: [(name: \"\")])", "1:19", "cannot be empty"),
            ("(targets: [(name: \"a\", at: (0,5, 1, 2))])", "1:28", "`0.5`, not `0,5`"),
            ("(targets: [(name: \"a\", importance: 11)])", "1:36", "from 1 to 10"),
            ("(targets: [(name: \"a\", shape: Ball(radius: 0))])", "1:44", "from 0.001"),
            ("(targets: [(name: \"a\", shape: Box)])", "1:31", "`size` is missing"),
            ("(targets: [(name: \"a\", color: \"red\")])", "1:31", "a colour such as"),
            (
                "(targets: [(name: \"a\")], agents: [(name: \"a\")])",
                "1:42",
                "there is already a target named `a`",
            ),
            ("(markers: [(name: \"a\", importance: 2)])", "1:24", "unknown field `importance`"),
            (
                "(agents: [(name: \"a\", personality: \"calm\")])",
                "1:36",
                "configs/personalities/calm.ron does not exist",
            ),
            ("(agents: [(name: \"a\", type: \"guard\")])", "1:29", "no agent type named `guard`"),
            ("(agents: [(name: \"a\", gaze_override: \"b\")])", "1:38", "nothing named `b`"),
            ("(agents: [(name: \"a\", gaze_override: \"a\")])", "1:38", "cannot look at itself"),
        ],
    );
}

#[test]
fn a_likely_guess_is_shown_the_way() {
    check(PERSONALITY, &[("(hold: 3)", "1:2", "it goes inside `pick`")]);
    check(
        SCENE,
        &[
            (r#"(targets: [(name: "a", position: (0, 0, 0))])"#, "1:24", "did you mean `at`?"),
            (r#"(agents: [(name: "a", speed: 2)])"#, "1:23", "did you mean `walk_speed`?"),
            (r#"(agents: [(name: "a", mind: 2)])"#, "1:23", "`personality`"),
            (r#"(agents: [(name: "a", driver: "Player")])"#, "1:31", "leave the quotes out"),
            (r#"(targets: [(name: "a", shape: Box(3, 1, 2))])"#, "1:31", "`Box(size: (1, 2, 3))`"),
        ],
    );
    check(
        "configs/sequences/a.ron",
        &[
            ("(steps: [(do: Wait(2))])", "1:15", "did you mean `Idle`?"),
            ("(steps: [Idle(2)])", "1:10", "write `(do: Idle(2))`"),
        ],
    );
}

#[test]
fn every_problem_in_a_file_is_found_at_once() {
    let text = "(\n seed: -1,\n targets: [(name: \"a\", at: (0, NaN, 0), colour: 1)],\n script: \"none\",\n)";
    let found: Vec<String> =
        problems(SCENE, text).iter().map(|problem| problem.split(": ").next().unwrap().to_owned()).collect();
    assert_eq!(found, ["2:8", "3:32", "3:41", "4:10"].map(|position| format!("{SCENE}:{position}")));
}

#[test]
fn every_allowed_spelling_means_the_same() {
    let text = r##"#![enable(implicit_some)]
        // A comment with "quotes" and (brackets.
        ( format: 1, seed: 5.0, ground: Plane, targets: [ /* first */ Target ( name: r#"a//b"# /* c */ ,
            at: [1, /* y */ 2.0, 3e0,], // here
            shape: Ball // round
            ) ], agents: [] ) // the end"##;
    let play = Setup::files(Vec::new()).file(SCENE, text).file(PERSONALITY, "(pick: Ranked)").start();
    let thing = play.stage.simulation().thing(play.id("a//b")).unwrap();
    assert_eq!((thing.position, thing.shape), (vec3(1.0, 2.0, 3.0), Some(Shape::Ball { radius: 0.15 })));
    assert_eq!(play.stage.simulation().seed(), 5);
}

#[test]
fn extends_takes_groups_field_by_field_and_lists_and_pick_whole() {
    let play = |parent: &str, child: &str| {
        let setup = Setup::ada("").file("configs/personalities/parent.ron", parent).personality(child);
        setup.play(20.0).looks("ada")
    };
    let parent = r#"(detection_interval_idle: 1, see_layers: ["none"], likes: {"art": 2},
        interest: (importance: 3, distance: 2), pick: Ranked(highest: 1, hold: 9))"#;
    let child = r#"extends: "parent", see_layers: ["targets"], likes: {"b": 1}, interest: (distance: 1), pick: Ranked(random: 1)"#;
    let flat = r#"detection_interval_idle: 1, see_layers: ["targets"], likes: {"art": 2, "b": 1},
        interest: (importance: 3, distance: 1), pick: Ranked(random: 1, hold: 1.2)"#;
    assert_eq!(play(parent, child), play("()", flat));
    assert_eq!(play(parent, child)[0].candidate("vase").interest, 3.0 - 3.0 + 5.0 + 2.0);
}

#[test]
fn an_agent_s_own_fields_win_over_its_type() {
    let play = Setup::scene(r#"agents: [(name: "a", type: "guard", importance: 4, data: {"b": 3})]"#)
        .file(
            "configs/agent_types/guard.ron",
            r#"AgentType(importance: 2, eye_height: 2, script: "test", data: {"a": 1, "b": 2})"#,
        )
        .script("print(`${me.importance} ${me.data}`);")
        .play(0.1);
    assert_eq!((play.prints(), play.agent("a").pose.eyes.y), (vec![r#"4.0 #{"a": 1, "b": 3}"#], 2.0));
}

#[test]
fn a_problem_is_rendered_with_its_line_underlined() {
    let problem = &Project::from_files([(PERSONALITY, "(\n    captrue: 1,\n)")]).check()[0];
    let expected = "error: unknown field `captrue`
 --> configs/personalities/default.ron:2:5
  |
2 |     captrue: 1,
  |     ^^^^^^^
  |
  = help: did you mean `capture`?";
    assert_eq!(problem.render(), expected);
}
