//! A game's sight, sensors, functions and events, where they meet the engine's own.

use std::sync::atomic::{AtomicBool, Ordering};

use lookalive_engine::glam::vec3;
use lookalive_engine::{
    Datum, Error, EventKind, Options, Project, ProjectError, Sight, SightLine, Spec, Stage,
};

use super::{game, no_files};
use crate::support::{Play, SCENE, Setup, assert_has};

struct Walls(bool);

impl Sight for Walls {
    fn is_blocked(&self, _: &SightLine<'_>) -> bool {
        self.0
    }
}

fn guard_and_thief() -> Play {
    let scene = r#"agents: [(name: "ada", sensors: ["test"])], targets: [(name: "thief", at: (0, 1.6, 3), tags: ["thief"])]"#;
    let keys = r#"(key: "seen", sense: Sees("thief")), (key: "asked", sense: ScriptValue("asked")), (key: "all", sense: Count("thief"))"#;
    Setup::scene(scene).sensors(keys, r#"fn asked(agent) { agent.sees("thief") }"#).start()
}

#[test]
fn a_query_that_cannot_reach_the_games_sight_never_sees_through_its_walls() {
    let mut play = guard_and_thief();
    let (ada, thief) = (play.agent("ada").id, play.id("thief"));
    play.stage.with_sight(&Walls(true), |stage| {
        stage.step();
        assert_eq!(
            ["seen", "asked"].map(|key| stage.sense(ada, key).unwrap()),
            [Datum::Integer(0), Datum::Integer(0)]
        );
        stage.step();
        let simulation = stage.simulation();
        assert_eq!(simulation.visible_to(ada), Ok(vec![]));
        std::thread::scope(|scope| {
            scope.spawn(|| assert_eq!(simulation.visible_to(ada), Err(Error::SightNotLent)));
            scope.spawn(|| assert_eq!(simulation.appraise(ada, thief), Err(Error::SightNotLent)));
        });
    });
    assert_eq!(play.simulation().sees(ada, thief.into()), Err(Error::SightNotLent));
    assert_eq!(["seen", "asked", "all"].map(|key| play.sense("ada", key)), ["0", "0", "1"]);
    assert_eq!(play.simulation().last_seen(ada, thief), Ok(None));
    play.assert_no_problems();

    play.step();
    assert_eq!(play.simulation().sees(ada, thief.into()), Ok(true));
}

#[test]
fn each_of_two_stages_asks_its_own_sight_when_their_loans_nest() {
    let (mut blind, mut seeing) = (guard_and_thief(), guard_and_thief());
    let (ada, thief) = (blind.agent("ada").id, blind.id("thief"));
    let answers = blind.stage.with_sight(&Walls(true), |blind| {
        seeing.stage.with_sight(&Walls(false), |seeing| {
            [blind, seeing].map(|it| it.simulation_mut().sees(ada, thief.into()))
        })
    });
    assert_eq!(answers, [Ok(false), Ok(true)]);
}

#[test]
fn a_panic_in_a_games_sensor_or_function_is_reported_with_its_message_and_the_key_works_again() {
    static HAS_PANICKED: AtomicBool = AtomicBool::new(false);
    let setup = Setup::scene(r#"agents: [(name: "ada", script: "test", sensors: ["test"])]"#)
        .sensors(r#"(key: "health", sense: HostValue("health"))"#, "")
        .script(r#"for i in 0..2 { print(me.sense("health") ?? "missing"); wait(0); } explode();"#)
        .extended(|project| {
            project.add_sensor("health", |_, _| {
                assert!(HAS_PANICKED.swap(true, Ordering::Relaxed), "no health bar");
                Datum::Integer(7)
            });
            project.add_function("explode", |_, _| panic!("no fuse"));
        });
    let mut play = setup.start();
    play.run(0.1);
    assert_eq!(play.prints(), ["missing", "7"]);
    let errors = play.errors();
    assert_has(&errors[0], "the game's sensor `health` failed: it panicked: no health bar");
    assert_has(&errors[1], "`explode` failed: it panicked: no fuse");
}

#[test]
fn a_sensor_can_call_a_games_query_but_no_function_that_may_change_the_world() {
    let mut play = Setup::scene(
        r#"agents: [(name: "ada", sensors: ["test"])], targets: [(name: "vase", at: (0, 1, 3))]"#,
    )
    .sensors(
        r#"(key: "a", sense: ScriptValue("a")), (key: "b", sense: ScriptValue("b"))"#,
        "fn a() { count() } fn b() { smash() }",
    )
    .extended(|project| {
        project.add_query("count", |simulation, _| Ok(Datum::Integer(simulation.things().count() as i64)));
        project.add_function("smash", |simulation, _| {
            simulation.remove(simulation.find("vase").unwrap());
            Ok(Datum::Nothing)
        });
    })
    .start();
    assert_eq!(["b", "a"].map(|key| play.sense("ada", key)), ["()", "2"]);
    assert_has(&play.problem(), "a sensor cannot call `smash`, which may change the world");
}

#[test]
fn a_burst_of_events_outlasts_its_frame_and_what_is_dropped_later_is_counted_and_no_warning() {
    let burst = || {
        let scene = r#"agents: [(name: "ada"), (name: "lost", at: (900, 0, 0))]"#;
        let mut play = Setup::scene(scene).start();
        let ada = play.id("ada");
        for _ in 0..250_000 {
            let task = play.simulation().queue(ada, lookalive_engine::Action::Idle(1.0)).unwrap();
            play.simulation().cancel(&task, "");
        }
        play.stage.advance(0.25).unwrap();
        play
    };
    let mut drained = burst();
    assert!(
        drained.simulation().drain_events().count() > 250_000 && drained.simulation().dropped_events() == 0
    );

    let mut neglected = burst();
    (0..8).for_each(|_| _ = neglected.stage.advance(0.25).unwrap());
    let kept: Vec<_> = neglected.simulation().drain_events().collect();
    assert!(matches!(kept[0].kind, EventKind::Warning(_)) && (100_000..101_000).contains(&kept.len()));
    assert!((150_000..151_000).contains(&neglected.simulation().dropped_events()));
}

#[test]
fn a_new_thing_is_never_taken_for_an_old_one_that_had_its_place_in_the_world() {
    let (mut play, ada) = game(no_files());
    let spark = || Spec::named("spark").at(vec3(0.0, 1.6, 3.0));
    let first = play.stage.add_target(spark()).unwrap();
    assert_eq!(play.simulation().sees(ada, first.into()), Ok(true));
    play.simulation().remove(first);
    for _ in 0..1100 {
        let next = play.stage.add_target(spark()).unwrap();
        assert_eq!(play.simulation().last_seen(ada, next), Ok(None));
        play.simulation().remove(next);
    }
}

#[test]
fn a_tick_rate_out_of_range_is_refused() {
    let (project, mut options) = (Project::from_files([(SCENE, "()")]), Options::default());
    options.hz = 5;
    let refusal = Stage::new(project.clone(), "test", options.clone()).err();
    assert!(
        matches!(refusal, Some(ProjectError::BadOption(text)) if text.contains("from 10 to 1000, not 5"))
    );
    let mut stage = Stage::empty(project, options);
    assert_has(&stage.problems()[0].message(), "`Options::hz` must be from 10");
    assert_has(&stage.advance(0.2).unwrap_err().to_string(), "`Options::hz` must be from 10");
}
