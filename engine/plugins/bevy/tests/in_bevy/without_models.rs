use avian3d::prelude::*;
use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use lookalive_bevy::engine::{Datum, Reason};
use lookalive_bevy::*;

use crate::avian::AvianSight;
use crate::game::{Game, KEEN, scripted};

#[derive(Resource, Default)]
struct Heard(Vec<String>);

fn heard(game: &Game) -> &[String] {
    &game.app.world().resource::<Heard>().0
}

#[test]
fn a_wall_hides_a_target_and_own_colliders_do_not() {
    let mut game = Game::with(&[KEEN]);
    let body = (RigidBody::Kinematic, children![(Collider::sphere(0.5), Transform::from_xyz(0.0, 1.6, 0.0))]);
    let ada = game.spawn("ada", [0.0; 3], (LookaliveAgent::default(), body));
    let lamp = game.spawn(
        "lamp",
        [1.0, 1.5, 5.0],
        (LookaliveTarget::default(), RigidBody::Static, Collider::sphere(0.5)),
    );
    let wall = game.spawn("wall", [0.0, 1.5, 3.0], (RigidBody::Static, Collider::cuboid(6.0, 3.0, 0.1)));
    game.app.init_resource::<Heard>().add_observer(move |look: On<Looked>, mut heard: ResMut<Heard>| {
        heard.0.extend(((look.entity, look.target) == (ada, Some(lamp))).then(|| look.why.name().into()));
    });
    let sees = move |mut lookalive: ResMut<Lookalive>, sight: AvianSight| {
        let (ada, lamp) = (lookalive.agent(ada).unwrap(), lookalive.thing(lamp).unwrap());
        lookalive.with_sight(&sight, |stage| stage.simulation_mut().sees(ada, lamp.into())).unwrap()
    };
    assert_eq!(game.targets(ada, 3.0), [None]);
    assert!(!game.app.world_mut().run_system_once(sees).unwrap() && heard(&game).is_empty());

    game.app.world_mut().despawn(wall);
    assert_eq!(game.targets(ada, 3.0), [None, Some(lamp)]);
    assert!(game.app.world_mut().run_system_once(sees).unwrap());
    assert_eq!(heard(&game).last().unwrap(), Reason::Highest.name());
    game.assert_errors(&[]);
}

#[test]
fn a_saved_personality_takes_effect_and_a_broken_one_does_not() {
    const FAN: &str = "configs/personalities/fan.ron";
    let liking =
        |tag| format!(r#"(pick: Ranked(highest: 1), detection_interval_idle: 0.2, likes: {{"{tag}": 50}})"#);
    let mut game = Game::with(&[(FAN, &liking("red"))]);
    let ada = game.spawn("ada", [0.0; 3], LookaliveAgent { personality: Some("fan".into()), ..default() });
    let [red, blue] = [("red", 2.0), ("blue", -2.0)].map(|(tag, x)| {
        game.spawn(tag, [x, 1.5, 4.0], LookaliveTarget { tags: vec![tag.into()], ..default() })
    });
    assert_eq!(game.run(3.0).targets(ada, 3.0), [Some(red)]);

    game.write(FAN, "\u{feff}(\r\n likes: {},\r\n captur: 1)");
    game.until(|game| !game.lookalive().stage().problems().is_empty());
    assert_eq!(game.targets(ada, 3.0), [Some(red)]);
    game.assert_errors(&["lookalive/configs/personalities/fan.ron:3: unknown field `captur`"]);

    game.write(FAN, &liking("blue"));
    game.until(|game| game.lookalive().stage().problems().is_empty());
    assert_eq!(game.run(3.0).targets(ada, 3.0), [Some(blue)]);
    game.assert_errors(&[]);
}

#[test]
fn a_missing_file_is_one_message_until_it_is_written() {
    let mut game = Game::with(&[]);
    let calm = || LookaliveAgent { personality: Some("calm".into()), ..scripted("Zoë #1") };
    let [ada, _] = [0.0, 20.0].map(|x| game.spawn("guard", [x, 0.0, 0.0], calm()));
    let lamp = game.spawn("lamp", [0.0, 1.5, 3.0], LookaliveTarget::default());
    game.spawn("sun", [0.0; 3], LookaliveTarget { importance: 11.0, ..default() });
    assert!(game.targets(ada, 10.0).contains(&Some(lamp)));
    game.assert_errors(&["sun (", "no personality named `calm`", "no script named `Zoë #1`"]);

    game.write("configs/personalities/calm.ron", "()");
    game.write("scripts/Zoë #1.rhai", "me.say(`${me.name} is ${me.personality}`, 1);");
    game.until(|game| game.lines().len() == 2 && game.lookalive().stage().problems().is_empty());
    assert!(game.lines()[1].0.starts_with("guard 2 is "));
    let id = game.agent(ada);
    assert_eq!(game.simulation().agent(id).unwrap().personality.as_str(), "calm");
}

#[test]
fn a_skeleton_without_a_head_is_one_message() {
    let mut game = Game::with(&[]);
    let hinge = game.spawn("hinge", [0.0; 3], ());
    let skin = bevy::mesh::skinning::SkinnedMesh { joints: vec![hinge], ..default() };
    let mesh = game.spawn("mesh", [0.0; 3], skin);
    let door = game.spawn("door", [0.0; 3], LookaliveAgent::default());
    game.app.world_mut().entity_mut(door).add_children(&[hinge, mesh]);
    game.run(2.0).assert_errors(&["no head was found"]);
    game.edit::<LookaliveAgent>(door).head_bone = Some("Head".into());
    game.run(2.0).assert_errors(&["no bone named `Head`"]);
}

#[test]
fn a_walk_under_a_turned_and_scaled_parent_arrives() {
    let mut game = Game::with(&[("scripts/go.rhai", r#"me.say("Here", 1).wait_for(me.walk_to("door"));"#)]);
    let cart = Transform::from_xyz(3.0, 0.0, 1.0)
        .with_rotation(Quat::from_rotation_y(2.0))
        .with_scale(Vec3::splat(2.0));
    let cart = game.app.world_mut().spawn(cart).id();
    let ada = game.spawn("ada", [1.0, 0.0, 0.0], (scripted("go"), ChildOf(cart)));
    game.spawn("door", [-3.0, 1.0, 4.0], LookaliveTarget::default());
    assert_eq!(game.run(9.0).lines().len(), 1);
    let world = game.get::<GlobalTransform>(ada);
    let way = Vec3::new(-3.0, 0.0, 4.0) - world.translation();
    assert!((way.length() - 0.7).abs() < 0.04 && world.back().angle_between(way).to_degrees() < 1.0, "{way}");
}

#[test]
fn the_game_carries_out_tasks_and_adds_functions() {
    let script = r#"let drink = me.drink(brew()); me.walk_to([0, 0, 9]).timeout(0.5); wait(drink); me.say(drink.reason, 1);"#;
    let mut game = Game::with(&[("scripts/pub.rhai", script)]);
    let ada = game.spawn("ada", [0.0; 3], scripted("pub"));
    ["drink", "walk_to"].into_iter().for_each(|name| game.lookalive().add_task(name).unwrap());
    game.lookalive()
        .stage()
        .extend(|project| project.add_query("brew", |_, _| Ok(Datum::Text("ink".into()))));
    let start = |task: On<TaskStarted>, mut lookalive: ResMut<Lookalive>, mut heard: ResMut<Heard>| {
        heard.0.push(format!("start {}", task.assignment.name()));
        if let [Datum::Text(drink)] = &lookalive.simulation().arguments(&task.assignment.action)[..] {
            lookalive.simulation().finish(&task.assignment.task, Err(format!("no {drink}")));
        }
    };
    let stop = |task: On<TaskStopped>, mut heard: ResMut<Heard>| {
        heard.0.push(format!("stop {}", task.task.state().name()))
    };
    game.app.init_resource::<Heard>().add_observer(start).add_observer(stop);
    assert_eq!(game.run(2.0).lines()[0].0, "no ink");
    assert_eq!(heard(&game), ["start drink", "stop failed", "start walk_to", "stop failed"]);
    assert_eq!(game.get::<Transform>(ada).translation, Vec3::ZERO);
    game.assert_errors(&[]);
}

#[test]
fn the_camera_is_the_player_and_time_follows_the_game() {
    let mut game = Game::with(&[KEEN]);
    let ada = game.spawn("ada", [0.0; 3], LookaliveAgent::default());
    let camera = game.spawn("player", [0.2, 1.6, 3.0], (Camera3d::default(), LookalivePlayer));
    assert!(game.targets(ada, 3.0).contains(&Some(camera)));
    assert_eq!(game.get::<Looking>(camera).target, Some(ada));

    let began = game.simulation().time();
    game.app.world_mut().resource_mut::<Time<Virtual>>().set_relative_speed(0.25);
    game.run(4.0).app.world_mut().resource_mut::<Time<Virtual>>().pause();
    assert!((game.run(4.0).simulation().time() - began - 1.0).abs() < 0.03);

    game.app.world_mut().despawn(ada);
    game.app.update();
    assert_eq!((game.simulation().time(), game.simulation().find("ada")), (0.0, None));
}

#[test]
fn gizmos_draw_the_line_of_sight_and_the_box() {
    let mut game = Game::with(&[KEEN]);
    game.spawn("ada", [0.0; 3], LookaliveAgent::default());
    game.spawn("lamp", [2.0, 1.0, 4.0], LookaliveTarget::default());
    let points = |game: &mut Game| {
        let gizmos = game.run(3.0).app.world().resource::<Assets<GizmoAsset>>();
        Vec::from_iter(gizmos.iter().flat_map(|(_, gizmo)| gizmo.buffer().list_positions.clone()))
    };
    let line = points(&mut game);
    assert!(line.len() == 2 && line[1].distance(Vec3::new(2.0, 1.0, 4.0)) < 0.3, "{line:?}");
    game.app.world_mut().resource_mut::<GizmoConfigStore>().config_mut::<LookaliveGizmos>().1.view_box = true;
    assert_eq!(points(&mut game).len(), 2 + 24);
}
