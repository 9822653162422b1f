//! A game carries out tasks.

use lookalive_engine::glam::{Vec3, vec3};
use lookalive_engine::{Action, Datum, Place, Project, TaskLayer};

use super::HOSTED;
use crate::support::{Play, Setup, assert_has};

fn walking(project: &mut Project) {
    project.add_task("walk_to").unwrap();
}

/// Walks every agent straight at its goal.
fn run_walks(play: &mut Play, seconds: u32) -> &mut Play {
    for _ in 0..60 * seconds {
        let simulation = play.simulation();
        for job in simulation.assignments() {
            let goal = job.goal.unwrap().with_y(0.0);
            let next =
                simulation.thing(job.agent).unwrap().position.move_towards(goal, job.speed.unwrap() / 60.0);
            simulation.set_position(job.agent, next).unwrap();
            if next.distance(goal) <= job.within {
                simulation.finish(&job.task, Ok(()));
            }
        }
        play.step();
    }
    play.assert_no_problems();
    play
}

#[test]
fn a_host_carries_out_the_tasks_that_it_takes_over() {
    let script = r#"for place in ["left", "right"] { let walk = me.walk_to(place).speed(2); print(`${wait(walk)} ${walk.reason}`); }"#;
    assert_has(Setup::scene(HOSTED).script(script).play(0.1).prints()[0], "false the host moves this agent");

    let mut play = Setup::scene(HOSTED).script(script).extended(walking).start();
    for (place, result) in [("left", Ok(())), ("right", Err("a locked door".to_owned()))] {
        let [job] = play.run(5.0).simulation().assignments().try_into().unwrap();
        assert_eq!(job.action, Action::WalkTo(Place::Thing(play.id(place))));
        assert_eq!((job.goal, job.within, job.speed), (Some(play.position(place)), 0.75, Some(2.0)));
        play.simulation().finish(&job.task, result);
    }
    assert_eq!(play.run(0.1).prints(), ["true ", "false a locked door"]);
    assert_eq!(play.agent("ada").pose.position, Vec3::ZERO);
}

#[test]
fn the_engine_still_walks_its_own_agents() {
    let mut play = Setup::ada("me.walk_to([0, 0, -2]);").extended(walking).play(0.5);
    assert!(play.simulation().assignments().is_empty());
    assert_eq!(play.run(5.0).position("ada"), vec3(0.0, 0.0, -2.0));
}

#[test]
fn a_game_that_can_walk_can_also_wander_fetch_deliver_and_follow_a_plan() {
    let scene = r#"ground: Host, agents: [(name: "ada", driver: Host, script: "test")],
        targets: [(name: "pear", at: (3, 0.9, 4), item: true)]"#;
    let script = r#"print(wait([me.wander(3), me.deliver("pear", [-4, 0, 0])]));"#;
    let mut play = Setup::scene(scene).script(script).extended(walking).start();
    assert_eq!(run_walks(&mut play, 20).prints(), ["true"]);
    assert!(play.position("pear").abs_diff_eq(vec3(-4.0, 0.15, 0.0), 1e-3), "{}", play.position("pear"));

    let scene = scene.replace(r#"script: "test""#, r#"sensors: ["s"], plan: "p""#);
    let plan = r#"(script: "test", goals: [(name: "g", conditions: [AtLeast("pears", 1)])],
        actions: [(name: "pick", effects: [Increase("pears")], target: "pear")])"#;
    let sensors = r#"(keys: [(key: "pears", sense: Holding()), (key: "pear", sense: Place("pear"))])"#;
    let setup = Setup::scene(&scene).file("configs/plans/p.ron", plan).file("configs/sensors/s.ron", sensors);
    let mut play = setup.script("fn pick(pear) { print(wait(me.pick_up(pear))); }").extended(walking).start();
    assert_eq!(run_walks(&mut play, 10).prints(), ["true"]);
}

#[test]
fn an_assignment_drops_out_while_it_is_interrupted_and_when_it_times_out() {
    let script = r#"me.walk_to("far").timeout(3); wait(1); me.idle(1).interrupt();"#;
    let mut play = Setup::scene(HOSTED).script(script).extended(walking).start();
    assert_eq!(
        [0.5, 1.0, 1.0, 1.0].map(|seconds| play.run(seconds).simulation().assignments().len()),
        [1, 0, 1, 0]
    );
}

#[test]
fn a_game_s_own_task_queues_and_waits_like_any_other() {
    let script = r#"let door = me.open(target("vase"), 2, "gently").layer("left_arm").wait_for(me.idle(1));
        print(wait(door)); me.run_sequence("s");"#;
    let setup =
        Setup::ada(script).file("configs/sequences/s.ron", r#"(steps: [(do: Host("open", ["gate"]))])"#);
    let mut play = setup.extended(|project| project.add_task("open").unwrap()).play(0.9);
    assert!(play.simulation().assignments().is_empty());
    let [job] = play.run(0.2).simulation().assignments().try_into().unwrap();
    let arguments =
        vec![Datum::Thing(play.id("vase"), "vase".into()), Datum::Integer(2), Datum::Text("gently".into())];
    assert_eq!((&job.action, job.layer), (&Action::Host("open".into(), arguments), TaskLayer::LeftArm));
    assert_eq!((job.goal, job.action.name()), (Some(play.position("vase")), "open"));
    play.simulation().finish(&job.task, Ok(()));
    assert_eq!(play.run(0.2).prints(), ["true"]);
    assert_eq!(
        play.simulation().assignments()[0].action,
        Action::Host("open".into(), vec![Datum::Text("gate".into())])
    );
}
