//! The seams by which a game takes over parts of the engine.

use lookalive_engine::glam::{Vec3, vec3};
use lookalive_engine::{Action, Error, Place, Reason, Sight, SightLine, ThingId, ViewBox};

use crate::support::{Setup, assert_has};

const HOSTED: &str = r#"agents: [(name: "ada", driver: Host, script: "test")],
    obstacles: [(name: "wall", at: (1, 1.5, 2), shape: Box(size: (1, 3, 0.2)))],
    targets: [(name: "left", at: (2, 1.6, 4)), (name: "right", at: (-2, 1.6, 4)), (name: "far", at: (-20, 1.6, 40))]"#;

#[test]
fn a_host_that_moves_an_agent_gets_a_walker_s_scans() {
    let scans = |speed: f32| {
        let mut play = Setup::scene(HOSTED).script("").personality("interval_jitter: 0").start();
        let ada = play.id("ada");
        for tick in 0..360 {
            play.simulation().set_position(ada, Vec3::NEG_Z * (20.0 + speed * tick as f32 / 60.0)).unwrap();
            play.step();
        }
        play.simulation().scans()
    };
    assert_eq!((scans(0.05), scans(1.4)), (2, 12));
}

#[test]
fn a_host_answers_sight_queries_in_place_of_the_engine() {
    struct Fog(Option<Vec<ThingId>>);
    impl Sight for Fog {
        fn is_blocked(&self, line: &SightLine<'_>) -> bool {
            (-5.0..0.0).contains(&line.to.x)
        }

        fn overlapping(&self, _: &ViewBox) -> Option<Vec<ThingId>> {
            self.0.clone()
        }
    }
    let mut play = Setup::scene(HOSTED).script("").keen("").play(1.0);
    assert_eq!(play.look_from("ada", 0.0).names(), ["right"]);
    play.simulation().set_sight(Fog(None));
    assert_eq!(play.run(1.0).look_from("ada", 1.0).names(), ["left"]);
    let found = ["far", "wall", "ada", "far"].map(|name| play.id(name)).to_vec();
    play.simulation().set_sight(Fog(Some(found)));
    assert_eq!(play.run(1.0).look_from("ada", 2.0).names(), ["far"]);
}

#[test]
fn a_host_claims_the_head_and_hands_it_back() {
    let mut play = Setup::ada("").keen("").play(1.0);
    let ada = play.agent("ada").id;
    for (claimed, why) in [(true, Reason::Animation), (false, Reason::Highest)] {
        play.simulation().claim_head(ada, claimed).unwrap();
        play.step();
        assert_eq!(play.agent("ada").why, why);
    }
}

#[test]
fn a_host_carries_out_the_tasks_that_it_takes_over() {
    let script = r#"for place in ["left", "right"] { let walk = me.walk_to(place); print(`${wait(walk)} ${walk.reason}`); }"#;
    assert_has(Setup::scene(HOSTED).script(script).play(0.1).prints()[0], "false the host moves this agent");

    let mut play = Setup::scene(HOSTED).script(script).start();
    let ada = play.agent("ada").id;
    play.simulation().delegate(ada, &["walk_to"]).unwrap();
    for (place, result) in [("left", Ok(())), ("right", Err("a locked door".to_owned()))] {
        let tasks = play.run(5.0).simulation().delegated_tasks();
        assert_eq!((tasks.len(), tasks[0].action()), (1, &Action::WalkTo(Place::Thing(play.id(place)))));
        play.simulation().finish(&tasks[0], result);
    }
    assert_eq!(play.run(0.1).prints(), ["true ", "false a locked door"]);
    assert_eq!(play.agent("ada").pose.position, Vec3::ZERO);
}

#[test]
fn stale_handles_and_numbers_that_are_none_are_refused() {
    let mut play = Setup::ada("").start();
    let (ada, bo) = (play.agent("ada").id, play.agent("bo").id);
    let simulation = play.simulation();
    simulation.remove(bo);
    assert_eq!(simulation.set_gaze_active(bo, true), Err(Error::Removed));
    assert_eq!(simulation.set_gaze_override(ada, Some(Place::Thing(bo.into()))), Err(Error::Removed));
    assert_eq!(simulation.queue(bo, Action::GazeOn), Err(Error::Removed));
    assert!(matches!(simulation.set_position(ada, vec3(0.0, f32::NAN, 0.0)), Err(Error::OutOfRange { .. })));
    assert!(matches!(simulation.set_yaw(ada, f32::INFINITY), Err(Error::OutOfRange { .. })));
    assert!(matches!(simulation.queue(ada, Action::TurnBy(f32::NAN)), Err(Error::OutOfRange { .. })));
    assert_eq!(play.run(1.0).agent("ada").pose.position, Vec3::ZERO);
}
