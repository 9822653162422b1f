//! Visibility by degrees, light, awareness, crouching, and the sounds of things.

use lookalive_engine::glam::{Vec3, vec3};
use lookalive_engine::{Datum, EventKind, Sight, SightLine, Visibility};
use rand::{RngExt, SeedableRng};

use crate::support::feet::ankles;
use crate::support::{Play, SCENE, Setup, assert_near, shipped_files};

const DARK: &str = r#"zones: [(name: "shade", at: (0, 1, 6), shape: Box(size: (3, 2, 3)))],"#;

/// A guard who stares straight ahead, and a player 6 m away at this angle.
fn watch(degrees: f32, more: &str) -> Setup {
    let (x, z) = degrees.to_radians().sin_cos();
    let player = format!(
        r#"(name: "player", at: ({}, 0, {}), yaw: 180, tags: ["player"], gaze_active: false)"#,
        6.0 * x,
        6.0 * z
    );
    Setup::scene(&format!(
        r#"{more} agents: [(name: "guard", sensors: ["s"], gaze_active: false), {player}]"#
    ))
    .personality("head: (speed: 0)")
    .file("configs/sensors/s.ron", r#"(keys: [(key: "alarm", sense: Awareness("player", 4, 8))])"#)
}

fn alarm(play: &mut Play) -> f64 {
    let guard = play.agent("guard").id;
    match play.stage.sense(guard, "alarm").unwrap() {
        Datum::Number(level) => level,
        Datum::Integer(level) => level as f64,
        other => panic!("{other:?}"),
    }
}

fn visibility(play: &mut Play, viewer: &str, target: &str) -> f32 {
    let (viewer, target) = (play.agent(viewer).id, play.id(target));
    play.simulation().visibility(viewer, target.into()).unwrap()
}

#[test]
fn awareness_fills_with_visibility_though_nothing_reads_it_and_drains_without() {
    let mut play = watch(0.0, "").play(4.0);
    assert_near(visibility(&mut play, "guard", "player"), 0.6 * 0.7, 0.001);
    let lit = alarm(&mut play);
    assert_near(lit, 0.42, 0.015);
    let [dark, at_edge] = [watch(0.0, DARK), watch(65.0, "")].map(|setup| alarm(&mut setup.play(4.0)));
    assert!(
        dark > 0.0 && lit >= 3.0 * dark && at_edge > 0.0 && lit >= 2.0 * at_edge,
        "{lit} {dark} {at_edge}"
    );

    assert_eq!(alarm(play.run(8.0)), 1.0);
    let player = play.id("player");
    play.simulation().teleport(player, vec3(0.0, 0.0, -6.0), 0.0).unwrap();
    assert_near(alarm(play.run(2.0)), 0.75, 0.015);
    assert_eq!(alarm(play.run(7.0)), 0.0);
}

#[test]
fn the_dark_hides_from_outside_not_from_inside_and_reloads() {
    let setup =
        watch(0.0, &DARK.replace("))],", r#"), light: 0.05), (name: "lamp", at: (9, 1, 6))],"#)).script("");
    let lighter = setup.text_of(SCENE).replace("0.05", "0.5");
    let mut play = setup.play(0.1);
    assert_eq!(visibility(&mut play, "guard", "player"), 0.0);
    assert_near(visibility(&mut play, "player", "guard"), 0.42, 0.001);
    let (guard, player, lamp) = (play.agent("guard").id, play.id("player"), play.id("lamp"));
    assert_eq!(play.simulation().appraise(guard, player).unwrap().visibility, Visibility::TooDark);
    assert!(play.simulation().visible_to(guard).unwrap().is_empty());

    assert_near(visibility(play.save(SCENE, &lighter).run(0.1), "guard", "player"), 0.21, 0.001);
    play.simulation().set_light(lamp, 1.0).unwrap();
    play.simulation().set_position(lamp, vec3(0.0, 1.0, 6.0)).unwrap();
    assert_near(visibility(play.run(0.1), "guard", "player"), 0.42, 0.001);
}

#[test]
fn a_game_can_supply_the_light() {
    struct Night;
    impl Sight for Night {
        fn is_blocked(&self, _: &SightLine<'_>) -> bool {
            false
        }
        fn light_at(&self, point: Vec3) -> Option<f32> {
            (point.z > 3.0).then_some(0.5)
        }
    }
    let mut play = watch(0.0, "").start();
    let (guard, player) = (play.agent("guard").id, play.id("player"));
    let seen = play.stage.with_sight(&Night, |stage| stage.simulation_mut().visibility(guard, player.into()));
    assert_near(seen.unwrap(), 0.21, 0.001);
}

#[test]
fn sees_is_true_exactly_when_the_visibility_is_above_0() {
    let mut play = watch(
        0.0,
        &format!(r#"{DARK} obstacles: [(name: "crate", at: (2, 0.7, 3), shape: Box(size: (2, 1.4, 1)))],"#),
    )
    .start();
    let (guard, player, mut random) =
        (play.agent("guard").id, play.id("player"), rand_pcg::Pcg32::seed_from_u64(1));
    let mut seen = 0;
    for _ in 0..500 {
        let at = vec3(random.random_range(-9.0..9.0), 0.0, random.random_range(-3.0..12.0));
        play.simulation().teleport(player, at, 0.0).unwrap();
        for place in [player.into(), (at + Vec3::Y).into()] {
            let visibility = play.simulation().visibility(guard, place).unwrap();
            assert_eq!(play.simulation().sees(guard, place).unwrap(), visibility > 0.0);
            assert!((0.0..=1.0).contains(&visibility));
            seen += usize::from(visibility > 0.0);
        }
    }
    assert!((200..700).contains(&seen), "{seen}");
}

#[test]
fn cover_and_a_crouch_hide_more_and_motion_less() {
    let script = r#"let p = agent("player"); at(1); p.crouch(); at(2); p.walk_to([0, 0, 3]); at(4); p.cancel_tasks(); p.stand();"#;
    let cover = r#"obstacles: [(name: "wall", at: (0, 0.6, 5.4), shape: Box(size: (3, 1.2, 0.2)))],"#;
    let mut play = watch(0.0, &format!(r#"script: "test", {cover}"#)).script(script).play(0.5);
    assert_near(visibility(&mut play, "guard", "player"), 0.42 * 0.2, 0.001);
    assert_eq!(visibility(play.run(1.3), "guard", "player"), 0.0);

    let mut play = watch(0.0, r#"script: "test","#).script(script).play(0.5);
    let standing = ankles(&play.stage.simulation().figure(play.id("player")).unwrap());
    assert_near(visibility(play.run(1.3), "guard", "player"), 0.42 * 0.64, 0.002);
    let figure = play.stage.simulation().figure(play.id("player")).unwrap();
    assert!(ankles(&figure).iter().zip(standing).all(|(now, before)| now.distance(before) < 0.005));
    assert_near(
        figure.nodes().find(|node| node.0 == "left_eye").unwrap().2.w_axis.y,
        play.agent("player").pose.eyes.y,
        0.03,
    );

    let from = play.run(1.2).position("player");
    let (guard, player) = (play.agent("guard").id, play.id("player"));
    assert!(play.simulation().appraise(guard, player).unwrap().detectability.unwrap().motion > 0.75);
    assert_near(play.run(0.5).position("player").distance(from), 0.55 * 1.4 / 2.0, 0.01);
    assert_near(play.run(1.5).agent("player").pose.eyes.y, 1.6, 0.001);
}

#[test]
fn a_wall_muffles_a_sound_by_its_share() {
    let hears = |muffle: f32, radius: f32| {
        let scene = format!(
            r#"obstacles: [(name: "wall", at: (0, 1.5, 2), shape: Box(size: (5, 3, 0.2)), muffle: {muffle})], agents: [(name: "ada", script: "test")]"#
        );
        let script = format!(r#"on("sound.heard", || print("heard")); sound([0, 1, 4], {radius}, "bang");"#);
        !Setup::scene(&scene).script(&script).play(0.2).prints().is_empty()
    };
    assert_eq!(
        [hears(0.0, 4.1), hears(0.5, 7.9), hears(0.5, 8.1), hears(1.0, 999.0)],
        [true, false, true, false]
    );
}

#[test]
fn a_thrown_thing_tells_what_it_hits_makes_its_sound_and_then_lies_quiet() {
    let scene = r#"obstacles: [(name: "wall", at: (0, 1.5, 4), shape: Box(size: (5, 3, 0.2)))], agents: [(name: "ada", at: (3, 0, 0), script: "test")],
        targets: [(name: "bottle", at: (0, 1.5, 2), dynamic: true, shape: Cylinder(radius: 0.04, height: 0.24), impact_sound: (tag: "glass"))]"#;
    let script = r#"on("target.hit", |hit| print(`${hit.target} ${hit.other ?? "ground"} ${hit.speed.round()}`));
        on("sound.heard", |sound| print(sound.tag)); target("bottle").launch([0, 3, 8]);"#;
    for hz in [30, 60, 240] {
        let play = Setup::scene(scene).script(script).hz(hz).play(10.0);
        assert_eq!(play.prints()[..4], ["bottle wall 8.0", "glass", "bottle ground 6.0", "glass"]);
        let hits: Vec<_> =
            play.events.iter().filter(|event| matches!(event.kind, EventKind::Hit { .. })).collect();
        assert!(hits.len() <= 3 && hits.iter().all(|hit| hit.time < 1.5), "{hits:?}");
    }
}

#[test]
fn the_thief_gets_the_gem_in_the_dark_and_is_caught_in_the_light() {
    let outcome = |light: &str| {
        let setup = Setup::files(shipped_files());
        let scene = setup.text_of("configs/scenes/heist.ron").replace("0.04", light);
        let mut play = setup.file("configs/scenes/heist.ron", scene).hz(30).open("heist");
        let said = |words: &str, play: &Play| {
            play.events
                .iter()
                .any(|event| matches!(&event.kind, EventKind::Say { text, .. } if &**text == words))
        };
        play.run(60.0).assert_no_problems();
        (said("What was that?", &play), said("Halt!", &play), !play.prints().is_empty())
    };
    assert_eq!(outcome("0.04"), (true, false, true));
    assert!(outcome("1").1);
}
