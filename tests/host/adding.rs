//! A game adds and removes things.

use lookalive_engine::glam::vec3;
use lookalive_engine::{Error, Shape, Spec};

use super::{game, no_files};
use crate::support::{SCENE, SCRIPT, Setup, assert_has};

const GUARD: &str = "configs/agent_types/guard.ron";

#[test]
fn an_added_agent_follows_saves_of_its_type_script_and_personality() {
    let setup = no_files().script("print(1); wait(100);").file(GUARD, r#"(script: "test", importance: 3)"#);
    let mut play = setup.file("configs/personalities/wide.ron", "(detection_radius: 9)").open_empty();
    let guard = play.stage.add_agent(Spec::named("guard").agent_type("guard").eye_height(1.2)).unwrap();
    play.simulation().set_position(guard, vec3(4.0, -7.0, 0.0)).unwrap();
    play.run(0.1).save(SCRIPT, "print(2);").run(0.1);
    play.save(GUARD, r#"(script: "test", personality: "wide", eye_height: 2)"#).run(0.1);
    assert_eq!(play.agent("guard").view_box.half_size, 9.0);
    play.save("configs/personalities/wide.ron", "(detection_radius: 12)").run(0.1);
    assert_eq!((play.agent("guard").view_box.half_size, play.prints()), (12.0, vec!["1", "2"]));
    assert_eq!(play.agent("guard").pose.eyes, vec3(4.0, -5.8, 0.0));
    assert!(play.reloads().len() == 3 && play.reloads().iter().all(|reload| reload.1));

    assert_has(&play.save(GUARD, "(importance: 30)").problem(), "guard.ron:1:14");
    assert_has(&play.save(GUARD, r#"(personality: "wde")"#).problem(), "did you mean `wide`?");
    assert_eq!(play.run(0.1).agent("guard").personality.as_str(), "wide");
    play.save(GUARD, "()").assert_no_problems();
    assert_eq!(play.agent("guard").personality.as_str(), "default");
}

#[test]
fn added_things_outlast_a_save_of_the_scene_and_are_noticed_and_found_by_scripts() {
    let script = r#"wait(2); print(targets("loot"));"#;
    let mut play = Setup::ada(script).personality("capture: 1").play(1.0);
    let coin = play.stage.add_target(Spec::named("coin").at(vec3(-1.0, 1.0, 2.0)).tags(&["loot"])).unwrap();
    let cy = play.stage.add_agent(Spec::named("cy").at(vec3(0.0, 5.0, -9.0)).walked_by_engine()).unwrap();
    assert_eq!(play.run(0.3).agent("ada").looking_at.as_deref(), Some("coin"));
    play.save(SCENE, r#"(agents: [(name: "ada", script: "test")])"#).run(1.0);
    assert_eq!((play.prints(), play.id("coin"), play.position("cy").y), (vec!["[coin]"], coin, 0.0));

    play.simulation().remove(cy);
    let again = play.stage.add_agent(Spec::named("cy")).unwrap();
    assert!(play.simulation().gaze(cy) == Err(Error::Removed) && play.simulation().gaze(again).is_ok());
}

#[test]
fn what_cannot_be_added_is_refused_with_its_cause() {
    let setup = no_files().file(GUARD, r#"(script: "test")"#).script("let = 3;");
    let (mut play, _) = game(setup.file("configs/personalities/odd.ron", "(capture: 7)"));
    let cy = || Spec::named("cy");
    let refusals = [
        (Spec::named("ada"), "the name `ada` is empty or taken"),
        (cy().at(vec3(0.0, f32::NAN, 0.0)), "NaN"),
        (cy().yaw(f32::INFINITY), "NaN"),
        (cy().importance(11.0), "1 to 10"),
        (cy().item(), "unknown field `item`"),
        (cy().agent_type("gaurd"), "did you mean `guard`?"),
        (cy().agent_type("guard"), "scripts/test.rhai:1:5"),
        (cy().personality("odd"), "odd.ron:1:11"),
    ];
    for (spec, cause) in refusals {
        assert_has(&play.stage.add_agent(spec).unwrap_err().to_string(), cause);
    }
    let post = |shape| Spec::named("post").shape(shape);
    for (spec, cause) in [
        (post(Shape::Ball { radius: f32::NAN }), "not NaN"),
        (post(Shape::Box { size: vec3(1.0, 0.0, 1.0) }), "0.001 to 10000"),
        (post(Shape::Capsule { radius: 1.0, height: 1.5 }), "shorter than its two round ends"),
        (cy().tags(&["wall"]), "unknown field `tags` for an obstacle"),
        (cy().layer(" "), "a name cannot be empty"),
        (cy().agent_type("guard"), "only an agent has a type"),
    ] {
        assert_has(&play.stage.add_obstacle(spec).unwrap_err().to_string(), cause);
    }
    assert_eq!(play.simulation().things().count(), 1);
}

#[test]
fn packed_paths_may_be_written_as_on_windows_and_names_may_hold_anything() {
    let mut play =
        no_files().file(r#".\configs\personalities\é "x".ron"#, "(detection_radius: 7)").open_empty();
    play.stage.add_agent(Spec::named("a), (\"").personality("é \"x\"").tags(&["\n\\"])).unwrap();
    assert_eq!(play.agent("a), (\"").view_box.half_size, 7.0);
}
