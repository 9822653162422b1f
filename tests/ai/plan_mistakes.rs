//! What `check` finds in sensors, plans and moods.

use crate::support::{PLAN, SCENE, SENSORS, Setup, assert_has, data_keys};

const GOAL: &str = r#"goals: [(name: "fed", conditions: [AtMost("hunger", 20)])]"#;
const EAT: &str = r#"(name: "eat", effects: [Decrease("hunger")])"#;

fn sound() -> Setup {
    Setup::scene(r#"agents: [(name: "ada", sensors: ["test"], plan: "test", data: {"hunger": 0})]"#)
        .sensors(&(data_keys("hunger") + r#"(key: "here", sense: OwnPosition)"#), "")
        .plan(&format!("{GOAL}, actions: [{EAT}]"), "")
}

fn with_actions(actions: &str) -> Setup {
    sound().plan(&format!("{GOAL}, actions: [{actions}]"), "")
}

#[track_caller]
fn only_problem(setup: &Setup) -> String {
    let problems = setup.project().check();
    assert_eq!(problems.len(), 1, "{problems:#?}");
    problems[0].to_string()
}

#[test]
fn files_that_do_not_fit_together_fail_the_check_but_play_with_one_warning() {
    assert_eq!(sound().project().check(), []);
    let two_files =
        Setup::scene(r#"agents: [(name: "ada", sensors: ["test", "more"], data: {"hunger": 0})]"#)
            .sensors(&data_keys("hunger"), "");
    let misfits = [
        (
            with_actions(&EAT.replace("effects", r#"conditions: [Above("hungr", 0)], effects"#)),
            "test.ron:1:110: no sensor of `ada` defines the key `hungr`; did you mean `hunger`?",
        ),
        (
            with_actions(&EAT.replace("effects", r#"target: "hunger", effects"#)),
            "`hunger` is a number, and this needs a place",
        ),
        (
            with_actions(&EAT.replace("effects", r#"enabled: [Above("here", 0)], effects"#)),
            "`here` is a place, and this needs a number",
        ),
        (
            with_actions(&EAT.replace("effects", r#"target: "ada", effects"#)),
            r#"add the sensor `(key: "ada", sense: Place("ada"))`"#,
        ),
        (with_actions(""), r#"no action helps the goal `fed`; no action has the effect Decrease("hunger")"#),
        (
            with_actions(&format!(r#"{EAT}, (name: "run", effects: [Increase("hunger")])"#)),
            "the action `run` helps nothing",
        ),
        (
            sound().personality(r#"moods: [(when: [Above("fear", 0)], personality: "default")]"#),
            "no sensor of `ada` defines the key `fear`",
        ),
        (
            sound().sensors(&(data_keys("hunger") + r#"(key: "home", sense: Place("adda"))"#), ""),
            "`adda` is neither another key nor a thing in the scene; did you mean `ada`?",
        ),
        (
            two_files.file("configs/sensors/more.ron", format!("(keys: [{}])", data_keys("hunger"))),
            "more.ron:1:15: `ada` has two sensors for the key `hunger`; the one in configs/sensors/test.ron is used",
        ),
    ];
    for (setup, message) in misfits {
        let problem = only_problem(&setup);
        assert_has(&problem, message);
        assert_eq!(setup.play(2.0).save("scripts/other.rhai", "").errors(), [format!("warning: {problem}")]);
    }
}

#[test]
fn a_file_that_no_scene_uses_is_checked_against_all_sensors() {
    let spare = |key: &str| {
        format!(
            "Plan({GOAL}, actions: [{}])",
            EAT.replace("effects", &format!(r#"target: "{key}", effects"#))
        )
    };
    assert_eq!(sound().file("configs/plans/spare.ron", spare("here")).project().check(), []);
    let setup = sound().file("configs/plans/spare.ron", spare("her"));
    assert_has(&only_problem(&setup), "no sensor defines the key `her`; did you mean `here`?");
    assert_eq!(setup.project().check_file("configs/plans/spare.ron"), setup.project().check());
    assert_has(
        &only_problem(&sound().script(r#"me.sense("hunga");"#)),
        "scripts/test.rhai:1:10: no sensor defines the key `hunga`",
    );
}

#[test]
fn a_mistake_within_a_file_refuses_it_with_one_problem() {
    let key =
        |fields: &str, functions: &str| sound().sensors(&format!(r#"(key: "hunger", {fields})"#), functions);
    let goal =
        |fields: &str| sound().plan(&format!(r#"goals: [(name: "fed", {fields})], actions: [{EAT}]"#), "");
    let mistakes = [
        (sound().sensors(&data_keys("hunger hunger"), ""), "the key `hunger` has two sensors"),
        (key(r#"sense: Closets(tag: "x")"#, ""), "unknown kind `Closets`; did you mean `Closest`?"),
        (key(r#"sense: Count(tag: "x", whithin: 3)"#, ""), "unknown field `whithin`; did you mean `within`?"),
        (key("sense: Count(within: 3)", ""), "`tag` is missing"),
        (key(r#"sense: Closest("x", seen: true)"#, ""), "some of these arguments have names and some do not"),
        (
            key(r#"sense: ScriptValue("is day")"#, "fn other() {}"),
            "`is day` cannot be the name of a function",
        ),
        (
            sound().file(
                SCENE,
                r#"(agents: [(name: "ada", sensors: "test", plan: "test", data: {"hunger": 0})])"#,
            ),
            "expected a list in square brackets",
        ),
        (key("timer: Once", ""), "`sense` is missing"),
        (key(r#"sense: Sees("x"), scope: Global"#, ""), "it cannot be global"),
        (key(r#"sense: RandomPoint(3), scope: Global"#, ""), "it cannot be global"),
        (key(r#"sense: Data("x"), timer: Interval(-1)"#, ""), "expected a number from 0"),
        (key(r#"sense: ScriptValue("f")"#, ""), "the file names no script"),
        (
            key(r#"sense: ScriptValue("f")"#, "fn other() {}"),
            "scripts/functions.rhai has no function `f`; add `fn f(agent)` to it",
        ),
        (key(r#"sense: Data("x"), timer: Custom("due")"#, "fn other() {}"), "add `fn due(age)` to it"),
        (
            key(r#"sense: ScriptValue("f"), scope: Global"#, "\nfn f(agent) {}"),
            "functions.rhai:2:4: `f` has too many parameters; write `fn f()`",
        ),
        (key(r#"sense: Data("x")"#, "fn update(agent) {}"), "`update` has too many parameters"),
        (
            sound().plan(&format!("{GOAL}, actions: [{EAT}]"), "fn drink() {}"),
            "scripts/actions.rhai has no function `eat`; add `fn eat(target)` to it",
        ),
        (with_actions(&format!("{EAT}, {EAT}")), "two actions are named `eat`"),
        (with_actions(&EAT.replace("Decrease", "Lower")), "unknown kind `Lower`"),
        (goal(r#"conditions: [AtMost("hunger", "low")]"#), "expected a number"),
        (goal(r#"conditions: [AtMost("hunger")]"#), "`value` is missing"),
        (goal("cost: 1"), "a goal needs either conditions or an action"),
        (goal(r#"action: "eet""#), "the plan has no action named `eet`; did you mean `eat`?"),
        (Setup::scene(r#"agents: [(name: "ada", plan: "x")]"#), "configs/plans/x.ron does not exist"),
        (Setup::scene(r#"agents: [(name: "ada", sensors: ["x"])]"#), "configs/sensors/x.ron does not exist"),
    ];
    for (setup, message) in mistakes {
        assert_has(&only_problem(&setup), message);
        assert_has(&setup.open("test").problem(), message);
    }
}

#[test]
fn a_plan_and_its_sensor_can_be_saved_in_either_order() {
    let mut play = sound().play(0.5);
    play.save(PLAN, &format!("({GOAL}, actions: [{EAT}])").replace("hunger", "thirst")).run(0.5);
    play.save(SENSORS, r#"(keys: [(key: "thirst", sense: Count("well"))])"#).run(0.1).assert_no_problems();
    assert_eq!(play.reloads(), [(PLAN, true), (SENSORS, true)]);
    assert_eq!((play.sense("ada", "thirst").as_str(), play.agent("ada").action), ("0", None));
}
