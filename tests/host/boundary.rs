//! The calls that a plugin for another engine is built on.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use lookalive_engine::glam::{Quat, Vec3, vec3};
use lookalive_engine::{
    Action, Angles, BodyPart, Bone, Convention, Cue, Datum, ErrorKind, EventKind, GazeWeights, JobSystem,
    Placement, Reason, Skeleton, Spec,
};

use super::{game, no_files};
use crate::support::{Play, Rig, STARING, Setup, assert_has, assert_near};

#[test]
fn a_batch_moves_all_its_things_or_none() {
    let (mut play, ada) = game(no_files());
    let [lamp, gone] = [0; 2].map(|_| play.stage.add_target(Spec::unnamed()).unwrap());
    play.simulation().remove(gone);
    let rotation = Quat::from_rotation_y(1.0) * Quat::from_rotation_x(0.2);
    let to = |thing, x| Placement { thing, position: Vec3::X * x, rotation };
    for (bad, kind) in [
        (to(gone, 1.0), ErrorKind::Removed),
        (to(lamp, f32::NAN), ErrorKind::OutOfRange),
        (Placement { rotation: Quat::from_array([0.0; 4]), ..to(lamp, 1.0) }, ErrorKind::OutOfRange),
    ] {
        assert_eq!(play.simulation().set_transforms(&[to(ada.into(), 1.0), bad]).unwrap_err().kind(), kind);
    }
    assert_eq!(play.run(0.1).position("ada"), Vec3::ZERO);
    play.simulation().set_transforms(&[to(ada.into(), 1.0), to(lamp, 2.0)]).unwrap();
    let moved = play.run(0.1).simulation().thing(lamp).unwrap();
    assert!(moved.position == Vec3::X * 2.0 && moved.rotation().abs_diff_eq(rotation, 1e-5));

    let simulation = play.stage.simulation();
    assert!(simulation.gazes([ada, ada]).eq([simulation.gaze(ada), simulation.gaze(ada)]));
}

#[test]
fn unnamed_things_get_names_that_are_never_given_twice() {
    let (mut play, _) = game(no_files());
    play.stage.add_target(Spec::named("agent#2")).unwrap();
    let add = |play: &mut Play| {
        let agent = play.stage.add_agent(Spec::unnamed()).unwrap();
        let name = play.simulation().thing(agent).unwrap().name.to_string();
        play.simulation().remove(agent);
        name
    };
    assert_eq!([add(&mut play), add(&mut play)], ["agent#1", "agent#3"]);
    play.step_from_a_save();
    assert_eq!(add(&mut play), "agent#4");
}

#[test]
fn errors_have_kinds() {
    let mut play = Setup::ada("").file("configs/personalities/broken.ron", "(capture: 9)").start();
    let ada = play.agent("ada").id;
    let kinds = [
        play.stage.add_agent(Spec::named("ada")).map(drop),
        play.stage.add_agent(Spec::unnamed().personality("none")).map(drop),
        play.stage.add_agent(Spec::unnamed().personality("broken")).map(drop),
        play.simulation().set_route(ada, &[]),
    ];
    use ErrorKind::{BadFile, NameTaken, UnknownName, WrongDriver};
    assert_eq!(
        kinds.map(|result| result.unwrap_err().kind()),
        [NameTaken, UnknownName, BadFile, WrongDriver]
    );
}

#[test]
fn events_carry_the_handles_of_their_things() {
    let play = Setup::ada(r#"print(1); me.say("Hi", 0.1); me.look_at("vase", 1);"#).play(0.5);
    let (ada, vase) = (Some(play.id("ada")), Some(play.id("vase")));
    let about = |is_wanted: fn(&EventKind) -> bool| {
        play.events.iter().find(|event| is_wanted(&event.kind)).map(|event| (event.subject, event.object))
    };
    assert_eq!(about(|it| matches!(it, EventKind::Print { .. })), Some((ada, None)));
    assert_eq!(about(|it| matches!(it, EventKind::Say { .. })), Some((ada, None)));
    assert_eq!(about(|it| matches!(it, EventKind::Look { why: Reason::Override, .. })), Some((ada, vase)));
    assert_eq!(
        about(|it| matches!(it, EventKind::Task { task, .. } if task == "look_at")),
        Some((ada, vase))
    );
}

#[test]
fn a_personality_given_as_a_value_is_checked_replaced_and_saved() {
    let setup = no_files().file("configs/personalities/own.ron", "()");
    let (mut play, ada) = game(setup.clone());
    play.stage.add_target(Spec::named("lamp").at(vec3(0.0, 1.6, 3.0))).unwrap();
    assert_eq!(play.stage.define_personality("own", "()").unwrap_err().kind(), ErrorKind::NameTaken);
    play.stage.define_personality("dull", "(extends: \"own\", pick: Ranked(highest: 1))").unwrap();
    play.simulation().set_personality(ada, "dull").unwrap();
    assert_has(
        &play.stage.define_personality("dull", "(\ncapture: 9)").unwrap_err().to_string(),
        "dull.ron:2:10",
    );
    assert!(play.run(2.0).gaze("ada").target.is_some());
    play.stage.define_personality("dull", "(see_layers: [\"none\"])").unwrap();
    assert!(play.run(5.0).gaze("ada").target.is_none());

    let mut other = setup.open_empty();
    other.stage.define_personality("dull", "()").unwrap();
    other.step();
    other.load(&play.stage.save()).run(5.0).assert_no_problems();
    play.events.clear();
    assert_eq!(other.events, play.run(5.0).events);
    assert_eq!(no_files().open_empty().load(&play.stage.save()).agent("ada").personality.as_str(), "dull");
}

#[test]
fn a_games_asset_system_supplies_a_character() {
    let setup = Setup::scene(r#"agents: [(name: "ada", character: "art/ada.glb")]"#);
    assert_has(&setup.clone().open("test").problem(), "art/ada.glb");
    let play = setup
        .extended(|it| it.set_asset_source(|path| (path == "art/ada.glb").then(|| Rig::dog().glb())))
        .start();
    assert!(play.agent("ada").pose.eyes.y < 1.3);
}

#[test]
fn a_games_score_term_is_weighed_and_shown() {
    let scene = r#"agents: [(name: "ada")], targets: [(name: "near", at: (0, 1.6, 2)), (name: "far", at: (1, 1.6, 6))]"#;
    let first_look = |fields: &str| {
        let mut play = Setup::scene(scene).keen(fields).start();
        let (far, mut project) = (play.id("far"), play.stage.project().clone());
        project.set_score_term(move |_, target| if target == far { 4.0 } else { f32::NAN });
        let mut options = lookalive_engine::Options::default();
        options.explain = true;
        play.stage = lookalive_engine::Stage::new(project, "test", options).unwrap();
        let look = play.run(0.5).look_from("ada", 0.0);
        (
            look.at.clone(),
            ["near", "far"].map(|it| look.candidate(it).terms().find(|term| term.0 == "game").unwrap().1),
        )
    };
    assert_eq!(first_look("interest: (game: 2)"), ("far".into(), [0.0, 8.0]));
    assert_eq!(first_look("interest: (game: 0)").0, "near");
}

#[test]
fn a_lent_job_system_changes_no_result() {
    struct Threads(usize, AtomicUsize);
    impl JobSystem for Threads {
        fn run(&self, job: &(dyn Fn() + Sync)) {
            self.1.fetch_add(1, Ordering::Relaxed);
            std::thread::scope(|scope| (0..self.0).for_each(|_| _ = scope.spawn(job)));
        }
    }
    let setup = Setup::scene(r#"crowds: [(name: "c", count: 400, size: (30, 30))]"#).hz(20);
    let alone = setup.clone().play(1.0).events;
    for count in [0, 3] {
        let (mut play, threads) = (setup.clone().start(), Arc::new(Threads(count, AtomicUsize::new(0))));
        play.simulation().set_job_system(threads.clone());
        play.step_from_a_save();
        assert!(play.run(0.95).events == alone && threads.1.load(Ordering::Relaxed) > 20);
    }
}

#[test]
fn an_action_is_made_from_a_name_and_arguments() {
    let mut play = Setup::ada("").extended(|project| project.add_task("drink").unwrap()).start();
    let vase = play.id("vase");
    let simulation = play.simulation();
    let action = simulation.action("look_at", &[Datum::Text("vase".into()), Datum::Integer(2)]).unwrap();
    assert_eq!(action, Action::LookAt(vase.into(), 2.0));
    assert_eq!(simulation.arguments(&action), [Datum::Thing(vase, "vase".into()), Datum::Number(2.0)]);
    assert_eq!(simulation.action("drink", &[]), Ok(Action::Host("drink".into(), Vec::new())));
    let refusal = |name, arguments: &[Datum]| simulation.action(name, arguments).unwrap_err().to_string();
    assert_has(&refusal("look_et", &[]), "`look_at`");
    assert_has(&refusal("idle", &[Datum::Integer(1), Datum::Integer(2)]), "`idle(seconds)`");
    assert_has(
        &refusal("play", &[Datum::Text("wave".into()), Datum::Text("long".into())]),
        "`play(clip, seconds)`",
    );
}

#[test]
fn agents_look_at_the_camera_notice_its_look_and_follow_it() {
    let scene = r#"agents: [(name: "ada", script: "test")], targets: [(name: "vase", at: (3, 1.6, 3), importance: 1),
        (name: "urn", at: (-2, 1.6, 3), importance: 10)]"#;
    let mut play = Setup::scene(scene)
        .script(r#"on("gaze.looked_at", |look| print(look.agent));"#)
        .personality(
            "social: (look_back: 1, look_away: 0, follow: 1), pick: Ranked(highest: 1, hold: 30), capture: 0",
        )
        .start();
    play.run(1.0);
    let player = play.stage.add_agent(Spec::named("player")).unwrap();
    let (eyes, mut frame) = (vec3(0.0, 1.8, 6.0), 0.0_f32);
    let mut aim_at = |play: &mut Play, point: Vec3, frames: u32| {
        for _ in 0..frames {
            // A hand on a mouse is never still.
            frame += 1.0;
            play.simulation().set_camera(player, eyes, point - eyes + Vec3::X * 0.1 * frame.sin()).unwrap();
            play.advance(0.02);
        }
        play.gaze("player").target
    };
    assert_eq!(aim_at(&mut play, vec3(0.0, 1.2, 0.0), 120), Some(play.id("ada")));
    assert_eq!((play.prints(), play.agent("ada").cue), (vec!["player"], Some(Cue::LookingBack)));
    assert!(play.gaze("ada").point.unwrap().abs_diff_eq(eyes, 1e-3));
    assert_eq!(play.looks("player").iter().filter(|look| look.at == "ada").count(), 1);

    // One looker is followed only now and then, so the player looks at many points in turn.
    let follows = (0..40).any(|turn| {
        assert_eq!(
            aim_at(
                &mut play,
                eyes + Angles { yaw: 37.0 * turn as f32 % 160.0 - 80.0, pitch: 30.0 }.direction() * 6.0,
                150
            ),
            None
        );
        play.agent("ada").cue == Some(Cue::Following)
    });
    assert!(follows);
    assert_eq!(
        play.simulation().set_camera(player, eyes, Vec3::ZERO).unwrap_err().kind(),
        ErrorKind::Unsuited
    );
}

#[test]
fn the_weights_fade_each_part_and_the_eyes_make_up_for_the_head() {
    let bone =
        |name, parent: usize, x, y, z| Bone::new(name, parent.checked_sub(1), vec3(x, y, z), Quat::IDENTITY);
    let bones = [
        bone("hips", 0, 0.0, 1.0, 0.0),
        bone("spine", 1, 0.0, 0.2, 0.0),
        bone("neck", 2, 0.0, 0.3, 0.0),
        bone("head", 3, 0.0, 0.1, 0.0),
        bone("eye_l", 4, 0.03, 0.05, 0.1),
        bone("eye_r", 4, -0.03, 0.05, 0.1),
    ];
    let skeleton = Skeleton::find(&bones, &[], Convention::default()).unwrap();
    assert!(skeleton.bones_of(BodyPart::LeftEye).eq([4]));
    let mut with_sword = [&bones[..], &[bone("sword", 1, 0.3, 0.0, 0.0)]].concat();
    with_sword[6].scale = vec3(-1.0, 0.0, 1.0);
    assert!(Skeleton::find(&with_sword, &[], Convention::default()).is_ok());
    with_sword[1].scale.x = -1.0;
    assert_has(&Skeleton::find(&with_sword, &[], Convention::default()).unwrap_err().to_string(), "`spine`");
    let (mut play, ada) = game(no_files().personality(STARING));
    play.simulation().set_gaze_override(ada, Some(vec3(80.0, 1.6, 60.0).into())).unwrap();
    let mut yaws = |eyes, head, torso| {
        play.simulation().set_gaze_weights(ada, GazeWeights { eyes, head, torso }, 0.0).unwrap();
        let mut pose = [Quat::IDENTITY; 6];
        skeleton.aim(&play.run(3.0).gaze("ada"), &mut pose).unwrap();
        let figure = play.simulation().figure(ada).unwrap();
        let own_head =
            Angles::of(figure.nodes().find(|node| node.0 == "head").unwrap().2.transform_vector3(Vec3::Z))
                .yaw;
        let yaws =
            [2, 4, 5].map(|count| Angles::of(pose[..count].iter().copied().product::<Quat>() * Vec3::Z).yaw);
        assert_near(own_head, yaws[1], 2.0);
        yaws
    };
    let [chest, head, eye] = yaws(1.0, 1.0, 1.0);
    assert!(chest > 1.0 && head > 30.0, "{chest} {head}");
    assert_near(eye, 53.1, 0.5);
    for (weights, expected) in [
        ((1.0, 1.0, 0.0), [0.0, head, eye]),
        ((1.0, 0.5, 0.0), [0.0, head / 2.0, eye]),
        ((0.0, 0.0, 1.0), [chest; 3]),
    ] {
        std::iter::zip(yaws(weights.0, weights.1, weights.2), expected)
            .for_each(|(got, expected)| assert_near(got, expected, 1.0));
    }

    play.simulation().set_gaze_weights(ada, GazeWeights::FULL, 1.0).unwrap();
    play.run(0.25).step_from_a_save();
    assert_near(play.run(0.25 - 1.0 / 60.0).gaze("ada").weights.head, 0.5, 0.01);
    assert_eq!(play.run(1.0).gaze("ada").weights, GazeWeights::FULL);
    assert!(
        play.simulation().set_gaze_weights(ada, GazeWeights { eyes: 2.0, ..GazeWeights::FULL }, 0.0).is_err()
    );
}
