//! What a game gets wrong is refused, and spoils nothing.

use lookalive_engine::glam::{Vec3, vec3};
use lookalive_engine::{Action, Error, Place, Spec};
use rand::{RngExt, SeedableRng};

use super::{game, no_files};
use crate::support::{Setup, assert_has};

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

#[test]
fn a_frame_time_that_is_none_is_refused_and_zero_plays_nothing() {
    let (mut play, _) = game(no_files());
    for seconds in [-0.01, f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        assert!(matches!(play.stage.advance(seconds), Err(Error::OutOfRange { .. })));
    }
    assert_eq!([0.0, -0.0, f32::MIN_POSITIVE].map(|seconds| play.advance(seconds)), [0; 3]);
    assert_eq!(play.simulation().time(), 0.0);
}

#[test]
fn what_only_a_game_s_agent_has_is_refused_for_the_engine_s() {
    let mut play = Setup::ada("").start();
    let ada = play.agent("ada").id;
    assert_has(&play.simulation().set_eyes(ada, Vec3::Y).unwrap_err().to_string(), "`driver: Host`");
    assert_has(&play.simulation().set_route(ada, &[]).unwrap_err().to_string(), "`driver: Host`");
    let unknown = play.simulation().queue(ada, Action::Host("fly".into(), Vec::new()));
    assert_has(&unknown.unwrap_err().to_string(), "the game has no task named `fly`");
    assert_has(&no_files().project().add_task("look_at").unwrap_err().to_string(), "cannot take it over");
}

#[test]
fn an_agent_that_is_fed_nonsense_stays_finite_and_spoils_no_other() {
    const ODD: [f32; 10] = [0.0, 1.0, -1.0, 0.05, 1e-30, 99_999.0, -99_999.0, 1e30, f32::NAN, f32::INFINITY];
    let run = |is_fed: bool| {
        // Ada sees no agents, and none is in her way.
        let personality = r#"see_layers: ["targets"], path_gaze: (enabled: true)"#;
        let (mut play, ada) = game(no_files().personality(personality));
        play.stage.add_target(Spec::named("vase").at(vec3(1.0, 1.0, 3.0))).unwrap();
        let mut bad = play.stage.add_agent(Spec::named("bad")).unwrap();
        let mut random = rand_pcg::Pcg32::seed_from_u64(3);
        let mut gazes = Vec::new();
        for frame in 0..4000 {
            let [x, y, z, yaw] = [(); 4].map(|()| ODD[random.random_range(0..ODD.len())]);
            let (simulation, point) = (play.simulation(), vec3(x, y, z));
            let _refused = match random.random_range(0..8) {
                _ if !is_fed => Ok(()),
                0 | 1 => simulation.set_position(bad, point),
                2 => simulation.set_yaw(bad, yaw),
                3 => simulation.teleport(bad, point, yaw),
                4 => simulation.set_eyes(bad, simulation.thing(bad).unwrap().position + point),
                5 => simulation.set_route(bad, &[point, point, Vec3::ZERO]),
                6 => simulation.set_gaze_override(bad, (frame % 3 == 0).then_some(point.into())),
                _ if frame % 20 > 0 => simulation.claim_head(bad, frame % 5 == 0),
                _ => {
                    simulation.set_position(bad, Vec3::ONE).unwrap();
                    simulation.remove(bad);
                    assert_eq!(simulation.teleport(bad, Vec3::ZERO, 0.0), Err(Error::Removed));
                    play.stage.add_agent(Spec::named("bad")).map(|again| bad = again)
                }
            };
            play.advance([0.016, 0.0, 0.003, 0.4][frame % 4]);
            let gaze = play.simulation().gaze(bad).unwrap();
            assert!(
                gaze.head.is_finite() && gaze.eyes[0].is_finite() && gaze.fixation.is_finite(),
                "{frame}: {gaze:?}"
            );
            gazes.push(play.simulation().gaze(ada).unwrap());
        }
        gazes
    };
    assert!(run(true) == run(false));
}

#[test]
fn events_that_nobody_takes_do_not_pile_up() {
    let mut play = Setup::ada("loop { for i in 0..1000 { print(i); } wait(0); }").start();
    (0..450).for_each(|_| play.stage.step());
    let events: Vec<_> = play.simulation().drain_events().collect();
    assert!((100_000..202_000).contains(&events.len()) && events[events.len() - 1].time > 7.4);
}
