//! Far agents behave as they would in full detail, and skipping idle agents changes nothing.

use std::collections::BTreeMap;

use lookalive_engine::glam::{Quat, Vec3, vec3};
use lookalive_engine::{Action, Detail, EventKind, Place, Reason, Spec, TaskState, ThingKind};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::support::{Play, Setup, assert_near, degrees_apart, shipped_files};

const FAR_AWAY: [Vec3; 1] = [Vec3::splat(5000.0)];

/// A square with a wall for every five agents and a prop for each, of importance 3, 5 or 8. Half of the crowd travels.
fn square(agents: usize, fields: &str) -> Setup {
    let side = (10.0 * agents as f32).sqrt();
    let mut random = Pcg32::seed_from_u64(1);
    let mut anywhere =
        |y: f32| vec3(random.random_range(-0.5..0.5) * side, y, random.random_range(-0.5..0.5) * side);
    let walls: String = (0..agents / 5)
        .map(|it| {
            format!(
                r#"(name: "wall{it}", at: {}, yaw: {}, shape: Box(size: (6, 3, 0.4))),"#,
                anywhere(1.5),
                it * 37 % 180
            )
        })
        .collect();
    let props: String = (0..agents)
        .map(|it| format!(r#"(name: "prop{it}", at: {}, importance: {}),"#, anywhere(1.2), [3, 5, 8][it % 3]))
        .collect();
    let crowds = ["stroll", "travel"].map(|name| {
        format!(
            r#"(name: "{name}", count: {}, size: ({side}, {side}), sequence: "{name}", {fields}),"#,
            agents / 2
        )
    });
    Setup::scene(&format!(
        r#"ground: Plane(size: ({side}, {side})), obstacles: [{walls}], targets: [{props}], crowds: [{}],
        markers: [(name: "anywhere", size: ({side}, {side}))]"#,
        crowds.concat()
    ))
    .file("configs/sequences/stroll.ron", "(repeat: true, steps: [(do: Wander(15)), (do: Idle(2))])")
    .file("configs/sequences/travel.ron", r#"(repeat: true, steps: [(do: WalkTo("anywhere"))])"#)
    .options(|options| (options.explain, options.report_senses) = (false, false))
}

fn start(setup: Setup, detail: Detail) -> Play {
    let mut play = setup.start();
    play.simulation().set_viewpoints(if detail == Detail::Far { &FAR_AWAY } else { &[] }, 1.0).unwrap();
    play
}

/// Returns the metres that the agents walk in a minute, and the share of their looks at things by importance.
fn behaviour(setup: Setup, detail: Detail) -> (f32, BTreeMap<u32, f32>) {
    let mut play = start(setup, detail);
    let importances: BTreeMap<_, _> =
        play.simulation().things().filter_map(|it| Some((it.name, it.importance? as u32))).collect();

    let mut before: Vec<_> = play.simulation().agents().collect();
    let (mut metres, mut looks) = (0.0, BTreeMap::<u32, f32>::new());
    for _ in 0..300 {
        let now: Vec<_> = play.run(0.2).simulation().agents().collect();
        for (agent, before) in now.iter().zip(&before) {
            assert_eq!(agent.detail, detail);
            metres += agent.pose.position.distance(before.pose.position);
            if let Some(name) = &agent.looking_at {
                *looks.entry(importances[name]).or_default() += 1.0;
            }
        }
        before = now;
    }

    let total: f32 = looks.values().sum();

    (metres, looks.into_iter().map(|(importance, count)| (importance, count / total)).collect())
}

#[test]
fn far_agents_walk_as_far_and_share_their_looks_out_as_in_full_detail() {
    let [(metres, shares), (far_metres, far_shares)] =
        [Detail::Full, Detail::Far].map(|it| behaviour(square(600, "").hz(30), it));
    println!("{metres} m, {shares:?}\n{far_metres} m, {far_shares:?}");
    assert_near(far_metres / metres, 1.0, 0.1);
    assert_eq!(shares.len(), 4);
    for (importance, share) in shares {
        assert_near(far_shares[&importance] / share, 1.0, 0.1);
    }
}

#[test]
fn far_agents_are_never_shown_in_a_wall_and_never_jump_even_at_a_run() {
    for speed in [1.4, 5.0] {
        let mut play = start(square(100, &format!("walk_speed: {speed}")), Detail::Far);
        let walls: Vec<_> = play.simulation().things().filter(|it| it.kind == ThingKind::Obstacle).collect();
        let mut before: Vec<_> = play.simulation().agents().collect();
        for frame in 0..2700 {
            // Everyone comes near and goes again, at a moment that is not the end of a segment.
            if frame % 400 == 399 {
                play.simulation()
                    .set_viewpoints(if frame % 800 == 399 { &[] } else { &FAR_AWAY }, 1.0)
                    .unwrap();
            }
            play.advance(1.0 / 45.0);
            let now: Vec<_> = play.simulation().agents().collect();
            for (agent, before) in now.iter().zip(&before) {
                let (pose, name) = (agent.pose, &agent.name);
                assert!(
                    pose.position.distance(before.pose.position) < 2.0 * speed / 45.0,
                    "{name} in frame {frame}"
                );
                assert!(degrees_apart(pose.head.yaw, before.pose.head.yaw) < 12.0, "{name} in frame {frame}");
                for wall in &walls {
                    let local =
                        Quat::from_rotation_y(-wall.yaw.to_radians()) * (pose.position - wall.position);
                    assert!(
                        local.x.abs() > 3.0 || local.z.abs() > 0.2,
                        "{name} in {} in frame {frame}",
                        wall.name
                    );
                }
            }
            before = now;
        }
    }
}

#[test]
fn a_far_agent_crosses_a_town_on_a_thinned_path_no_slower_than_a_near_one() {
    let seconds = [Detail::Full, Detail::Far].map(|detail| {
        let mut random = Pcg32::seed_from_u64(3);
        let walls: String = (0..600)
            .map(|it| {
                let at = vec3(random.random_range(-20.0..20.0), 1.5, random.random_range(-190.0..190.0));
                format!(r#"(name: "wall{it}", at: {at}, yaw: {}, shape: Box(size: (4, 3, 0.4))),"#, it * 37 % 180)
            })
            .collect();
        let scene = format!(r#"ground: Plane(size: (44, 410)), obstacles: [{walls}], agents: [(name: "ada", at: (0, 0, -200))]"#);
        let mut play = start(Setup::scene(&scene).hz(20), detail);
        let ada = play.agent("ada").id;
        let walk = play.simulation().queue(ada, Action::WalkTo(Place::Point(Vec3::Z * 200.0))).unwrap();
        let corners = play.run(2.0).simulation().route(ada).unwrap().len();
        assert_eq!(corners < 20, detail == Detail::Far, "{corners}");
        while !walk.is_done() {
            play.step();
        }
        assert_eq!(walk.state(), TaskState::Succeeded);
        assert!(play.position("ada").distance(Vec3::Z * 200.0) < 0.05);
        play.simulation().time() as f32
    });
    assert_near(seconds[1] / seconds[0], 1.0, 0.1);
}

#[test]
fn a_far_agent_obeys_its_script_and_is_startled_by_sounds() {
    let scene = r#"agents: [(name: "ada", script: "test"), (name: "bo", at: (1, 0, 2), yaw: 180)],
        targets: [(name: "vase", at: (-3, 1, 3)), (name: "cup", at: (0.3, 1, 0.4), item: true)]"#;
    let script = r#"wait(1); wait(me.look_at("vase", 2)); wait(me.play("wave")); wait(me.pick_up("cup"));
        print(me.last_seen("vase")); wait(me.walk_to([-4, 0, 0])); print("there");"#;
    let mut play = start(Setup::scene(scene).script(script), Detail::Far);
    let ada = play.run(2.5).agent("ada");
    assert_eq!(
        (ada.detail, ada.why, ada.looking_at.as_deref()),
        (Detail::Far, Reason::Override, Some("vase"))
    );
    assert_near(ada.pose.head.yaw, -45.0, 2.0);
    assert_eq!(play.gaze("ada").point, Some(vec3(-3.0, 1.0, 3.0)));
    assert!(play.run(1.5).agent("ada").pose.limbs.arms[1].spread > 60.0);
    assert_eq!(play.run(10.0).prints().len(), 2);
    assert!(play.prints()[0].contains("-3") && play.position("cup").distance(vec3(-4.0, 1.0, 0.0)) < 0.6);
    play.simulation().sound(Place::Point(vec3(4.0, 1.6, 0.0)), 10.0, "bang").unwrap();
    assert_eq!(play.run(0.5).agent("bo").why, Reason::Capture);
    let [ada, bo] = ["ada", "bo"].map(|name| play.agent(name).id);
    play.simulation().talk_with(bo, ada).unwrap();
    assert!(
        play.trace("bo", 10.0)
            .iter()
            .any(|it| it.why == Reason::Social && it.looking_at.as_deref() == Some("ada"))
    );
    play.simulation().set_gaze_active(bo, false).unwrap();
    assert_eq!(play.run(0.5).gaze("bo").weight, 0.0);
    play.assert_no_problems();
}

#[test]
fn a_crowd_that_goes_far_at_once_keeps_its_handles_and_a_games_components() {
    let mut play = Setup::scene(r#"crowds: [(name: "c", count: 6000, size: (99, 99))]"#).hz(10).start();
    let (kept, gone) = (play.agent("c_7").id, play.agent("c_8").id);
    play.simulation().attach(kept, 42_u8).unwrap();
    play.simulation().remove(gone);
    play.simulation().set_viewpoints(&[Vec3::ZERO], 5.0).unwrap();
    play.run(0.5);
    let newcomer = play.stage.add_agent(Spec::named("new").at(Vec3::X * 40.0)).unwrap();
    let simulation = play.simulation();
    assert_eq!(
        (simulation.find_agent("c_7"), simulation.attached::<u8>(kept).as_deref()),
        (Some(kept), Some(&42))
    );
    assert!(newcomer != gone && simulation.agent(gone).is_err());
    assert_eq!(simulation.agent(newcomer).unwrap().detail, Detail::Far);
    let near: Vec<_> = simulation.agents().filter(|it| it.detail == Detail::Full).map(|it| it.id).collect();
    let mut gazes = simulation.near_gazes();
    gazes.sort_by_key(|&(agent, _)| near.iter().position(|&it| it == agent));
    assert!(near.len() > 20 && near.len() == simulation.near_count());
    assert_eq!(gazes, near.iter().map(|&it| (it, simulation.gaze(it).unwrap())).collect::<Vec<_>>());
}

#[test]
fn every_scene_has_the_same_events_and_poses_with_the_shortcuts_off() {
    let files = shipped_files();
    let scenes = files.iter().filter(|(path, _)| path.starts_with("configs/scenes/"));
    let shipped = scenes.map(|(path, _)| (Setup::files(files.clone()), path.as_str(), 0.0));
    for (setup, scene, radius) in shipped.chain([(square(200, ""), "test", 12.0)]) {
        let [quick, thorough] = [true, false].map(|shortcuts| {
            let mut play = setup
                .clone()
                .hz(30)
                .options(|it| (it.shortcuts, it.explain) = (shortcuts, false))
                .open(scene);
            if radius > 0.0 {
                play.simulation().set_viewpoints(&[Vec3::ZERO], radius).unwrap();
            }
            let seconds = if play.simulation().near_count() > 500 { 3.0 } else { 40.0 };
            (play.run(seconds).simulation().agents().collect::<Vec<_>>(), play.events)
        });
        let difference = quick.1.iter().zip(&thorough.1).find(|(one, other)| one != other);
        assert_eq!(difference, None, "{scene}");
        assert!(!quick.1.is_empty() && quick == thorough, "{scene}");
    }
}

#[test]
fn a_game_can_leave_out_the_events_of_looks_and_of_tasks() {
    let count = |looks, tasks| {
        let mut play =
            square(20, "").options(|it| (it.report_looks, it.report_tasks) = (looks, tasks)).start();
        play.simulation().set_viewpoints(&[Vec3::ZERO], 5.0).unwrap();
        let looks =
            play.run(5.0).events.iter().filter(|it| matches!(it.kind, EventKind::Look { .. })).count();
        (looks, play.events.len() - looks, play.simulation().agents().collect::<Vec<_>>())
    };
    let (looks, tasks, agents) = count(true, true);
    assert!(looks > 20 && tasks > 20);
    assert_eq!([count(false, true), count(true, false)], [(0, tasks, agents.clone()), (looks, 0, agents)]);
}

#[test]
fn a_mood_senses_sees_ten_times_a_second_in_full_detail_and_still_follows_what_is_seen() {
    for (detail, expected, delay) in [(Detail::Full, 60, 0.15), (Detail::Far, 5, 1.3)] {
        let scene = r#"agents: [(name: "ada", sensors: ["test"])], targets: [(name: "rat", at: (0, 1, -3), tags: ["rat"])]"#;
        let setup = Setup::scene(scene)
            .personality(r#"moods: [(when: [AtLeast("rats", 1)], personality: "scared")]"#)
            .file("configs/personalities/scared.ron", "(capture: 1)")
            .file("configs/sensors/test.ron", r#"(keys: [(key: "rats", sense: Sees(tag: "rat"))])"#);
        let mut play = start(setup, detail);
        let sensings = play
            .run(7.2)
            .events
            .iter()
            .filter(|it| it.time >= 1.2 && matches!(it.kind, EventKind::Sense { .. }));
        assert_eq!(sensings.count(), expected);
        let rat = play.id("rat");
        play.simulation().teleport(rat, vec3(0.0, 1.0, 3.0), 0.0).unwrap();
        assert_eq!(play.run(delay).agent("ada").mood.as_deref(), Some("scared"));
    }
}
