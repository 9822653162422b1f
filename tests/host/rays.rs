//! A game casts the engine's rays in batches.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicUsize, Ordering};

use lookalive_engine::glam::{Vec3, vec3};
use lookalive_engine::{Ray, Reason, Sight, SightLine, Spec};

use super::HOSTED;
use crate::support::{Play, Setup};

/// A wall along z = 1, from x = `from` leftwards.
struct Wall {
    from: f32,
    queries: AtomicUsize,
}

impl Wall {
    fn at(from: f32) -> Self {
        Self { from, queries: AtomicUsize::new(0) }
    }

    fn blocks(&self, from: Vec3, to: Vec3) -> bool {
        (from.z - 1.0) * (to.z - 1.0) < 0.0 && from.lerp(to, (1.0 - from.z) / (to.z - from.z)).x > self.from
    }
}

impl Sight for Wall {
    fn is_blocked(&self, line: &SightLine<'_>) -> bool {
        self.queries.fetch_add(1, Ordering::Relaxed);
        self.blocks(line.from, line.to)
    }
}

/// Answers each ray `delay` ticks after taking it, and returns the number of rays.
fn run(play: &mut Play, wall: &Wall, ticks: usize, delay: usize) -> usize {
    let (mut in_flight, mut count) = (VecDeque::from(vec![Vec::<Ray>::new(); delay]), 0);
    for _ in 0..ticks {
        play.step();
        play.simulation().take_rays(in_flight.push_back_mut(Vec::new()));
        for ray in in_flight.pop_front().unwrap() {
            assert!(ray.layers().iter().any(|layer| layer.as_str() == "default"));
            play.simulation().answer_ray(ray.id, wall.blocks(ray.from, ray.to));
            count += 1;
        }
    }
    count
}

fn batched(setup: Setup) -> Play {
    setup.options(|options| options.batches_rays = true).start()
}

#[test]
fn nothing_is_seen_before_its_answer_or_through_the_games_wall() {
    let mut play = batched(Setup::scene(HOSTED).script("").keen(""));
    assert!(play.run(1.0).looks("ada").iter().all(|look| look.at.is_empty()));
    run(&mut play, &Wall::at(0.0), 60, 3);
    assert_eq!(play.look_from("ada", 1.5).names(), ["right"]);
    // The scene's own obstacle hides `left` only from the engine's rays.
    run(&mut play, &Wall::at(9.0), 60, 3);
    assert_eq!(play.look_from("ada", 2.5).names().len(), 2);

    let (ada, right) = (play.agent("ada").id, play.id("right"));
    assert_eq!(play.simulation().sees(ada, right.into()), Ok(true));
    play.simulation().teleport(right, vec3(-1.0, 1.6, 4.0), 0.0).unwrap();
    assert_eq!(play.simulation().sees(ada, right.into()), Ok(false));
    play.simulation().answer_ray(u64::MAX, false);
}

#[test]
fn a_script_sees_one_point_and_not_another() {
    let script = "loop { print([me.sees([1, 1.6, 3]), me.sees([-1, 1.6, 3])]); wait(0.2); }";
    let mut play = batched(Setup::scene(HOSTED).script(script));
    run(&mut play, &Wall::at(0.0), 20, 0);
    assert_eq!(play.prints(), ["[false, false]", "[false, true]"]);
}

#[test]
fn a_thing_that_appears_captures_the_look_unless_it_is_hidden() {
    for (x, is_captured) in [(-2.0, true), (2.0, false)] {
        let mut play = batched(
            Setup::scene(r#"agents: [(name: "ada")]"#).personality("capture: 1, detection_interval_idle: 5"),
        );
        run(&mut play, &Wall::at(0.0), 60, 2);
        play.stage.add_target(Spec::named("bird").at(vec3(x, 1.6, 3.0)).importance(9.0)).unwrap();
        run(&mut play, &Wall::at(0.0), 45, 2);
        assert_eq!(
            play.looks("ada").iter().any(|look| look.at == "bird" && look.why == Reason::Capture),
            is_captured
        );
    }
}

const CROWD: &str = r#"crowds: [(name: "c", count: 300, size: (40, 40), script: "test")]"#;
const STROLL: &str = "loop { wait(me.wander(6)); wait(3); }";

#[test]
fn a_crowd_looks_about_as_it_does_with_immediate_answers() {
    let setup = Setup::scene(CROWD).script(STROLL).hz(30).options(|options| options.explain = false);
    let shares = |play: &Play| {
        let looks: Vec<_> = play
            .events
            .iter()
            .filter(|event| event.time > 2.0)
            .filter_map(|event| match event.kind {
                lookalive_engine::EventKind::Look { why, .. } => {
                    Some((event.object.is_some(), why == Reason::Capture))
                }
                _ => None,
            })
            .collect();
        [looks.iter().filter(|look| look.0).count() as f32, looks.iter().filter(|look| look.1).count() as f32]
    };
    let (wall, mut at_once, mut later) = (Wall::at(0.0), setup.clone().start(), batched(setup));
    at_once.stage.with_sight(&wall, |stage| (0..450).for_each(|_| stage.step()));
    at_once.step();
    let rays = run(&mut later, &wall, 451, 1);
    let (at_once, later) = (shares(&at_once), shares(&later));
    let queries = wall.queries.into_inner();
    println!(
        "looks at things, and captures: {at_once:?} from {queries} rays at once, {later:?} from {rays} in batches"
    );
    assert!(rays < queries * 3 / 2);
    assert!((0..2).all(|it| (0.85..1.15).contains(&(later[it] / at_once[it]))), "{at_once:?} {later:?}");
}

#[test]
fn play_repeats_on_more_threads_and_after_a_save() {
    let setup = Setup::scene(CROWD).script(STROLL).hz(20).options(|options| options.explain = false);
    let (wall, mut first) = (Wall::at(0.0), batched(setup.clone()));
    run(&mut first, &wall, 30, 0);
    let mut second = batched(setup.options(|options| options.threads = 3));
    second.load(&first.stage.save());
    first.events.clear();
    assert_eq!(run(&mut first, &wall, 40, 0), run(&mut second, &wall, 40, 0));
    assert!(first.events == second.events && first.events.iter().any(|event| event.object.is_some()));
}
