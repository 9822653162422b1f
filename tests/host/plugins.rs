//! The calls with which a plugin keeps a stage in step with a game's own scene.

use lookalive_engine::glam::{Vec3, vec3};
use lookalive_engine::{
    Action, AgentId, Datum, EventKind, FileChange, Shape, Spec, Steer, Steering, TaskState,
};

use super::{game, no_files};
use crate::support::{Play, assert_has, assert_near};

const CALM: &str = "configs/personalities/calm.ron";

fn errors(play: &mut Play) -> Vec<String> {
    let events = play.simulation().drain_events();
    events
        .filter_map(
            |it| if let EventKind::Error(problem) = it.kind { Some(problem.to_string()) } else { None },
        )
        .collect()
}

fn personality(play: &mut Play, agent: AgentId) -> String {
    play.simulation().agent(agent).unwrap().personality.to_string()
}

#[test]
fn an_agent_with_a_fallback_takes_up_each_file_once_it_works() {
    let mut play = no_files().file(CALM, "(\ncaptur: 1)").open_empty();
    let spec = || Spec::unnamed().personality("calm").script("count").agent_type("guard");
    assert!(play.stage.add_agent(spec()).is_err());
    let [ada, _] = [0; 2].map(|_| play.stage.add_agent(spec().with_fallback()).unwrap());
    let reported = errors(&mut play);
    assert_eq!(reported.len(), 3, "{reported:?}");
    assert_has(&reported.join("\n"), "calm.ron:2:");
    assert_eq!(personality(&mut play, ada), "default");

    play.step_from_a_save();
    play.stage.reload([
        FileChange::saved(CALM, "()"),
        FileChange::saved("scripts/count.rhai", "me.data.runs = (me.data.runs ?? 0) + 1;"),
        FileChange::saved("configs/agent_types/guard.ron", r#"(tags: ["guard"])"#),
    ]);
    play.stage.step();
    assert_eq!((personality(&mut play, ada).as_str(), play.stage.problems()), ("calm", vec![]));
    assert_eq!(play.simulation().tags(ada).unwrap(), ["guard".into()]);
    assert_eq!(play.simulation().data(ada).unwrap()["runs"], Datum::Integer(1));
}

#[test]
fn redefining_changes_only_what_differs() {
    let (mut play, ada) =
        game(no_files().file(CALM, "()").file("scripts/hello.rhai", "me.data.said = true;"));
    let lamp = play.stage.add_target(Spec::named("lamp").at(Vec3::X).importance(2.0)).unwrap();
    play.simulation().set_position(lamp, Vec3::Z).unwrap();
    play.simulation().set_importance(lamp, 9.0).unwrap();
    play.run(0.1).step_from_a_save();
    let shape = Shape::Ball { radius: 2.0 };
    play.stage.redefine(lamp, Spec::unnamed().importance(2.0).shape(shape).lookable(false)).unwrap();
    let now = play.simulation().thing(lamp).unwrap();
    assert_eq!(
        (now.name.as_str(), now.position, now.importance, now.shape, now.lookable),
        ("lamp", Vec3::Z, Some(9.0), Some(shape), false)
    );
    assert!(play.stage.redefine(lamp, Spec::unnamed().importance(11.0)).is_err());

    play.stage.redefine(ada, Spec::unnamed().personality("calm").script("hello")).unwrap();
    play.stage.step();
    play.stage.redefine(ada, Spec::unnamed().personality("clam").script("hello")).unwrap();
    assert_has(&errors(&mut play)[0], "did you mean `calm`");
    assert_eq!(
        (personality(&mut play, ada).as_str(), play.simulation().data(ada).unwrap().len()),
        ("calm", 1)
    );

    assert_eq!(Vec::from_iter(play.stage.added_things()), [ada.into(), lamp]);
    play.simulation().remove(ada);
    assert_eq!(Vec::from_iter(play.stage.added_things()), [lamp]);
}

#[test]
fn a_task_that_is_added_during_play_mends_the_script_that_needs_it() {
    let mut play = no_files().file("scripts/pub.rhai", "me.drink();").open_empty();
    play.stage.add_agent(Spec::unnamed().script("pub").with_fallback()).unwrap();
    assert_eq!(play.stage.problems().len(), 1);
    play.stage.extend(|project| project.add_task("drink")).unwrap();
    play.stage.advance(0.25).unwrap();
    let [drink] = &play.simulation().assignments()[..] else { panic!() };
    assert_eq!((drink.name(), play.stage.problems()), ("drink", vec![]));
    assert_near(drink.elapsed, 0.25, 0.02);
}

/// Steers `ada` through an action, and returns how the task ends, where she is, and the degrees that she has turned.
fn steered(action: Action, corners: &[Vec3], wall: f32) -> (Option<String>, Vec3, f32) {
    let (mut play, ada) = game(no_files());
    Steering::TASKS.iter().for_each(|name| play.stage.extend(|project| project.add_task(name)).unwrap());
    let task = play.simulation().queue(ada, action).unwrap();
    let (mut steering, mut at, mut turned, mut ahead) = (Steering::default(), Vec3::ZERO, 0.0, corners);
    for _ in 0..2000 {
        for assignment in play.simulation().assignments() {
            ahead = &ahead[usize::from(ahead.len() > 1 && ahead[0].distance(at) < 0.2)..];
            match steering.step(&assignment, at, turned, ahead, 0.02) {
                Steer::Move { velocity, yaw } => {
                    (at, turned) = ((at + velocity * 0.02).min(Vec3::splat(wall)), yaw)
                }
                Steer::Finish(result) => play.simulation().finish(&task, result.map_err(String::from)),
            }
        }
        play.simulation().set_position(ada, at).unwrap();
        play.simulation().set_yaw(ada, turned).unwrap();
        play.stage.advance(0.02).unwrap();
    }
    assert!(task.is_done());
    (task.reason().map(String::from), at, turned)
}

#[test]
fn steering_arrives_turns_the_whole_way_or_says_why_not() {
    for degrees in [-30.0, 200.0, -720.0] {
        assert_near(steered(Action::TurnBy(degrees), &[], 99.0).2, degrees, 0.6);
    }
    assert_near(steered(Action::TurnTo(Vec3::NEG_X.into()), &[], 99.0).2, -90.0, 0.6);

    let goal = vec3(0.0, 0.0, 4.0);
    let walk = || Action::WalkTo(goal.into());
    let (reason, at, _) = steered(walk(), &[vec3(3.0, 0.0, 2.0), goal], 99.0);
    assert!(reason.is_none() && at.distance(goal) < 0.04);
    assert_eq!(steered(walk(), &[Vec3::Z], 99.0).0.unwrap(), "no path leads there");
    assert_eq!(steered(walk(), &[goal], 2.0).0.unwrap(), "the way is blocked");
    // A goal straight overhead is reached by the stairs.
    let stairs = [vec3(5.0, 0.0, 0.0), vec3(0.0, 3.0, 0.0)];
    assert_eq!(steered(Action::WalkTo(stairs[1].into()), &stairs, 2.0).0.unwrap(), "the way is blocked");
}

#[test]
fn a_clip_that_is_handed_back_is_played_by_the_engine() {
    let (mut play, ada) = game(no_files());
    play.stage.extend(|project| project.add_task("play")).unwrap();
    let nod = play.simulation().queue(ada, Action::Play("nod".into(), None)).unwrap();
    assert_eq!(play.run(2.0).simulation().assignments().len(), 1);
    play.simulation().hand_back(&nod);
    assert!(play.run(0.5).simulation().assignments().is_empty() && play.gaze("ada").weight > 0.9);
    play.run(1.0);
    assert_eq!(nod.state(), TaskState::Succeeded);
}
