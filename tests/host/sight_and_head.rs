//! A game answers sight queries, and takes the head.

use lookalive_engine::glam::Vec3;
use lookalive_engine::{Reason, Sight, SightLine, ThingId, ViewBox};

use super::{HOSTED, game, no_files};
use crate::support::{Play, Setup, assert_near};

/// It borrows, as a game's physics does.
struct Fog<'a>(Option<&'a [ThingId]>);

impl Sight for Fog<'_> {
    fn is_blocked(&self, line: &SightLine<'_>) -> bool {
        (-5.0..0.0).contains(&line.to.x)
    }

    fn overlapping(&self, _: &ViewBox) -> Option<Vec<ThingId>> {
        self.0.map(Vec::from)
    }
}

fn run_with<'a>(play: &'a mut Play, sight: &dyn Sight, ticks: u32) -> &'a mut Play {
    play.stage.with_sight(sight, |stage| (0..ticks).for_each(|_| stage.step()));
    play.events.extend(play.stage.simulation_mut().drain_events());
    play
}

#[test]
fn a_host_answers_sight_queries_for_as_long_as_it_lends_its_physics() {
    let mut play = Setup::scene(HOSTED).script("").keen("").play(1.0);
    assert_eq!(play.look_from("ada", 0.0).names(), ["right"]);
    assert_eq!(run_with(&mut play, &Fog(None), 60).look_from("ada", 1.0).names(), ["left"]);
    let found = ["far", "wall", "ada", "far"].map(|name| play.id(name));
    assert_eq!(run_with(&mut play, &Fog(Some(&found)), 60).look_from("ada", 2.0).names(), ["far"]);
    assert_eq!(play.run(1.0).look_from("ada", 3.0).names(), ["right"]);
}

#[test]
fn scripts_and_worker_threads_ask_the_host_too() {
    let scene = format!(
        r#"{HOSTED}, crowds: [(name: "c", count: 600, at: (0, 0, -1), size: (0, 0), yaw: 0, lookable: false)]"#
    );
    let script = r#"wait(0.1); print([me.sees("left"), me.sees("right")]);"#;
    let mut play =
        Setup::scene(&scene).script(script).keen("").options(|options| options.threads = 2).start();
    assert_eq!(run_with(&mut play, &Fog(None), 40).prints(), ["[true, false]"]);
    assert!((0..600).all(|index| play.look_from(&format!("c_{index}"), 0.0).at != "right"));
}

#[test]
fn a_walker_watches_the_floor_that_the_host_reports() {
    struct Ramp;
    impl Sight for Ramp {
        fn is_blocked(&self, _: &SightLine<'_>) -> bool {
            false
        }

        fn floor_near(&self, point: Vec3) -> Option<f32> {
            Some(-0.3 * point.z)
        }
    }
    let (mut play, ada) = game(no_files().personality("path_gaze: (enabled: true, bias: 50)"));
    for tick in 0..120 {
        play.simulation().set_position(ada, Vec3::new(0.0, -0.3, 1.0) * tick as f32 / 60.0).unwrap();
        run_with(&mut play, &Ramp, 1);
    }
    let point = play.simulation().gaze(ada).unwrap().point.unwrap();
    assert_near(point.y, -0.3 * point.z, 1e-4);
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
fn the_weight_fades_out_while_the_game_has_the_head_or_gaze_is_off() {
    let script = r#"wait(1); wait(me.play("yawn").layer("head")); wait(1); me.gaze_off();"#;
    let mut play = Setup::ada(script).extended(|project| project.add_task("play").unwrap()).start();
    let ada = play.agent("ada").id;
    let weights = |play: &mut Play, ticks: usize| -> Vec<f32> {
        let all: Vec<f32> =
            (0..ticks).map(|_| play.run(1.0 / 60.0).simulation().gaze(ada).unwrap().weight).collect();
        assert!(all.windows(2).all(|pair| (pair[1] - pair[0]).abs() < 0.11), "{all:?}");
        vec![all[0].round(), all[ticks - 1]]
    };
    assert_eq!(weights(&mut play, 120), [1.0, 0.0]);
    let yawn = play.simulation().assignments().remove(0);
    play.simulation().finish(&yawn.task, Ok(()));
    assert_eq!(weights(&mut play, 20), [0.0, 1.0]);
    play.simulation().claim_head(ada, true).unwrap();
    assert_eq!(weights(&mut play, 17), [1.0, 0.0]);
    play.simulation().claim_head(ada, false).unwrap();
    assert_eq!(weights(&mut play, 17), [0.0, 1.0]);
    assert_eq!(weights(&mut play, 60), [1.0, 0.0]);
}
