//! What a saved file changes, and what it leaves alone.

use lookalive_engine::glam::vec3;
use lookalive_engine::{FileChange, Reason, TaskState};

use crate::support::{PERSONALITY, SCENE, SCRIPT, Setup, assert_has, assert_near};

const PARENT: &str = "configs/personalities/keen.ron";

#[test]
fn a_personality_applies_at_once_and_memory_and_the_look_stay() {
    let mut play = Setup::ada(r#"print("start");"#)
        .personality("pick: Ranked(highest: 1), detection_interval_idle: 100")
        .play(5.0);
    let first = play.look_from("ada", 0.0);
    play.save(
        PERSONALITY,
        "(pick: Ranked(idle: 1, hold: 0), detection_interval_idle: 0.1, interest: (importance: 3))",
    );
    assert_eq!(play.agent("ada").looking_at.as_deref(), Some("vase"));

    let next = play.run(1.0).look_from("ada", 5.0);
    let vase = next.candidate("vase");
    assert_eq!((next.time, next.why, vase.novelty), (5.0, Reason::Idle, 4.0));
    assert_near(vase.time_looked_at, 10.0 * (1.0 - (-(5.0 - first.time) / 4.0).exp()), 0.001);
    assert_near(vase.interest, 3.0 - 1.5 - vase.time_looked_at + 4.0, 0.001);
    assert_eq!((play.prints(), play.reloads()), (vec!["start"], vec![(PERSONALITY, true)]));
}

#[test]
fn a_personality_follows_the_one_that_it_extends() {
    let mut play = Setup::ada("").keen("").play(1.0);
    assert_eq!(play.save(PARENT, "(detection_radius: 2)").agent("ada").view_box.half_size, 2.0);
    play.save(PARENT, r#"(extends: "default", detection_radius: 9)"#);
    assert_has(&play.problem(), "a ring of `extends`: default -> keen -> default");
    assert_eq!(play.agent("ada").view_box.half_size, 2.0);
}

#[test]
fn a_script_restarts_without_its_tasks_and_overrides_and_its_agent_keeps_the_rest() {
    let script = r#"me.data.runs = (me.data.runs ?? 0) + 1; print(me.data.runs);
        me.walk_to([0, 0, 2]); agent("bo").idle(99); agent("bo").gaze_override = me;
        loop { try { wait(50); } catch { print("caught"); } }"#;
    let mut play = Setup::ada(script).keen("").play(1.5);
    let place = play.agent("ada").pose.position;
    play.save(SCRIPT, "me.data.runs += 1; print(me.data.runs);").run(1.0);
    assert_eq!((play.prints(), play.agent("ada").pose.position), (vec!["1", "2"], place));
    assert_eq!([1, 2].map(|id| play.task(id).ended), [Some((1.5, TaskState::Cancelled)); 2]);
    assert_eq!(play.agent("bo").gaze_override, None);
    assert!(place.z > 1.0 && play.look_from("ada", 1.5).candidate("vase").time_looked_at > 2.0);
}

#[test]
fn a_restart_goes_back_to_the_scene_s_override_and_spares_another_script_s() {
    let fields = r#"script: "other", targets: [(name: "t"), (name: "u")],
        agents: [(name: "a", script: "test", gaze_override: "t"), (name: "b")]"#;
    let mut play = Setup::scene(fields)
        .script(r#"me.gaze_override = (); agent("b").gaze_override = "t";"#)
        .file("scripts/other.rhai", r#"wait(1); agent("b").gaze_override = "u";"#)
        .play(2.0);
    play.save(SCRIPT, "").run(0.1);
    assert_eq!(["a", "b"].map(|name| play.agent(name).looking_at), [Some("t".into()), Some("u".into())]);
}

#[test]
fn an_import_restarts_only_those_who_use_it() {
    let fields = r#"agents: [(name: "a", script: "test"), (name: "b", script: "other")]"#;
    let mut play = Setup::scene(fields)
        .script(r#"import "middle" as middle; print(middle::word());"#)
        .file("scripts/middle.rhai", r#"import "words" as words; fn word() { words::WORD }"#)
        .file("scripts/words.rhai", r#"export const WORD = "old";"#)
        .file("scripts/other.rhai", r#"print("other");"#)
        .play(0.1);
    play.save("scripts/words.rhai", "export const WORD = ").run(0.1);
    play.save("scripts/words.rhai", r#"export const WORD = "new";"#).run(0.1);
    play.save("scripts/unused.rhai", "nonsense (").run(0.1).assert_no_problems();
    assert_eq!(play.prints(), ["old", "other", "new"]);
    assert_eq!(play.reloads(), [("scripts/words.rhai", false), ("scripts/words.rhai", true)]);
}

#[test]
fn a_scene_is_compared_by_name_and_only_edited_fields_are_applied() {
    let scene = |ada: &str, targets: &str| {
        format!(r#"(agents: [(name: "ada", script: "test", {ada})], targets: [{targets}])"#)
    };
    let script = r#"print("start"); me.importance = 9; me.data.a = 10; me.data.own = 1; me.walk_to([0, 0, 50]); target("eaten").remove();
        loop { wait(2.5); print(`${me.importance} ${me.data} ${targets()}`); }"#;
    let first = scene(r#"data: {"a": 1, "b": 2, "c": 3}"#, r#"(name: "old"), (name: "eaten")"#);
    let mut play = Setup::files(Vec::new()).file(SCENE, &first).script(script).play(2.0);
    let walked = play.agent("ada").pose.position;

    let (edited, targets) =
        (r#"walk_speed: 0.5, data: {"a": 1, "b": 20}"#, r#"(name: "eaten"), (name: "new")"#);
    assert_eq!(play.save(SCENE, &scene(edited, targets)).agent("ada").pose.position, walked);
    let slowed = play.run(0.5).position("ada");
    assert_near(play.run(0.5).position("ada").z, slowed.z + 0.25, 0.001);
    assert_eq!(play.prints(), ["start", r#"9.0 #{"a": 10, "b": 20, "own": 1} [new]"#]);

    play.save(SCENE, &scene(&format!("at: (5, 0, 5), {edited}"), targets));
    assert_eq!(
        (play.agent("ada").pose.position, play.task(1).state()),
        (vec3(5.0, 0.0, 5.0), TaskState::Started)
    );
}

#[test]
fn edits_to_walls_importance_and_routes_reach_the_agents() {
    let scene = |wall_x: i32, importance: i32, speed: i32| {
        format!(
            r#"(agents: [(name: "ada")], obstacles: [(name: "wall", at: ({wall_x}, 1.5, 2), shape: Box(size: (1, 3, 1)))],
            targets: [(name: "t", at: (0, 1.6, 4), importance: {importance}),
                (name: "cart", at: (0, 0, -5), route: (points: [(99, 0, -5)], speed: {speed}))])"#
        )
    };
    let mut play = Setup::files(Vec::new()).file(SCENE, scene(0, 1, 1)).keen("capture: 1").play(1.0);
    assert_eq!(play.agent("ada").looking_at, None);
    assert_eq!(play.save(SCENE, &scene(3, 1, 1)).run(1.0).agent("ada").looking_at.as_deref(), Some("t"));
    play.save(SCENE, &scene(3, 5, 3)).run(1.0);
    assert!(play.looks("ada").iter().any(|look| (look.time, look.why) == (2.2, Reason::Capture)));
    assert_near(play.stage.simulation().thing(play.id("cart")).unwrap().position.x, 5, 0.001);
}

#[test]
fn an_agent_type_reloads_like_its_scene_and_a_removed_agent_takes_its_script_along() {
    let guard = "configs/agent_types/guard.ron";
    let mut play = Setup::scene(r#"agents: [(name: "a", type: "guard"), (name: "b")]"#)
        .file(guard, "()")
        .script(r#"agent("b").idle(99); loop { print(me); wait(1); }"#)
        .play(1.0);
    play.save(guard, r#"(script: "test", eye_height: 1)"#).run(0.5);
    assert_eq!((play.agent("a").pose.eyes.y, play.reloads()), (1.0, vec![(guard, true)]));
    play.save(SCENE, r#"(agents: [(name: "b")])"#).run(3.0);
    assert_eq!((play.prints(), play.task(1).state()), (vec!["a"], TaskState::Cancelled));
}

#[test]
fn a_broken_file_is_shown_until_mended_and_holds_up_no_other() {
    let script = r#"loop { print("old"); wait(1); }"#;
    let mut play = Setup::ada(script).play(0.5);
    play.save(SCRIPT, "\nlet x = ;").save(PERSONALITY, "(detection_radius: 2)").run(1.0);
    assert_has(&play.problem(), "scripts/test.rhai:2:9:");
    assert_eq!(play.agent("ada").view_box.half_size, 2.0);
    // Undoing the mistake is no reason to start again.
    play.save(SCRIPT, script).run(0.4).assert_no_problems();
    assert_eq!(play.prints(), ["old", "old"]);
    assert_eq!(play.reloads(), [(SCRIPT, false), (PERSONALITY, true), (SCRIPT, true)]);

    play.stage.reload([FileChange::deleted(SCRIPT)]);
    assert_has(&play.run(0.5).problem(), "scripts/test.rhai does not exist");
    assert_eq!(play.prints().len(), 3);
}

#[test]
fn a_scene_that_names_a_missing_file_takes_effect_when_the_file_appears() {
    let (naming, calm) =
        (r#"agents: [(name: "eve", personality: "calm")]"#, "configs/personalities/calm.ron");
    let mut from_the_start = Setup::scene(naming).open("test");
    let mut later = Setup::scene("").start();
    later.save(SCENE, &format!("({naming})"));
    for play in [&mut from_the_start, &mut later] {
        assert_has(&play.run(1.0).problem(), "there is no personality named `calm`");
        assert_eq!(play.simulation().agents().count(), 0);
        play.save(calm, "()").run(1.0).assert_no_problems();
        assert_eq!(play.agent("eve").personality.as_str(), "calm");
    }
    assert_eq!(later.reloads(), [(SCENE, false), (calm, true), (SCENE, true)]);
}

#[test]
fn a_script_that_failed_for_want_of_a_thing_starts_again_when_it_is_added() {
    let mut play = Setup::scene(r#"script: "test""#).script(r#"print(target("t"));"#).start();
    assert_has(&play.run(0.1).problem(), "no thing named `t`");
    play.save(SCENE, r#"(script: "test", targets: [(name: "t")])"#).run(0.1).assert_no_problems();
    assert_eq!(play.prints(), ["t"]);
}

#[test]
fn a_broken_personality_that_nothing_names_matters_only_once_it_is_saved() {
    let draft = "configs/personalities/draft.ron";
    let mut play = Setup::ada("").file(draft, "(").play(0.1);
    assert_has(&play.save(draft, "((").problem(), draft);
}
