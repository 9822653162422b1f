use std::collections::BTreeMap;

use bevy::animation::{AnimatedBy, AnimationTargetId, animated_field};
use bevy::prelude::*;
use lookalive_bevy::engine::{Action, glam};
use lookalive_bevy::*;

use crate::game::{Game, STARE, scripted};

/// A character's entity, with its model spawned and a clip playing.
struct Character {
    entity: Entity,
    player: Entity,
    clips: BTreeMap<String, AnimationNodeIndex>,
    /// Each node's entity, and its transform in the model's space at rest.
    nodes: BTreeMap<String, (Entity, GlobalTransform)>,
}

impl Character {
    /// A file without the clip gets one that swings every bone from `head` down.
    fn spawn(game: &mut Game, head: &str, clip: &str) -> Self {
        let handle: Handle<Gltf> = game.app.world().load_asset("model.glb");
        game.until(|game| game.app.world().resource::<Assets<Gltf>>().contains(&handle));
        let gltf = game.app.world().resource::<Assets<Gltf>>().get(&handle).unwrap();
        let mut graph = AnimationGraph::new();
        let named = gltf.named_animations.iter();
        let mut clips = BTreeMap::from_iter(
            named.map(|(name, it)| (name.to_string(), graph.add_clip(it.clone(), 1.0, graph.root))),
        );
        let scene = WorldAssetRoot(gltf.scenes[0].clone());
        let entity = game.spawn("ada", [0.0; 3], scene);
        game.until(|game| game.app.world().get::<Children>(entity).is_some());
        let world = game.app.world_mut();
        let mut all = world.query::<(Entity, &Name, &GlobalTransform)>();
        let nodes =
            BTreeMap::from_iter(all.iter(world).map(|(node, name, &rest)| (name.to_string(), (node, rest))));
        let player =
            world.query_filtered::<Entity, With<AnimationPlayer>>().iter(world).next().unwrap_or(entity);
        if !clips.contains_key(clip) {
            let mut swing = AnimationClip::default();
            let chain = std::iter::successors(Some(nodes[head].0), |&it| Some(world.get::<ChildOf>(it)?.0));
            for bone in Vec::from_iter(chain.take(5)) {
                let (rest, id) = (
                    world.get::<Transform>(bone).unwrap().rotation,
                    AnimationTargetId::from_name(&bone.to_string().into()),
                );
                let keys = [(0.0, 0.0), (0.5, 0.1), (1.0, 0.0)]
                    .map(|(time, turn)| (time, rest * Quat::from_scaled_axis(Vec3::splat(turn))));
                swing.add_curve_to_target(
                    id,
                    AnimatableCurve::new(
                        animated_field!(Transform::rotation),
                        AnimatableKeyframeCurve::new(keys).unwrap(),
                    ),
                );
                world.entity_mut(bone).insert((id, AnimatedBy(player)));
            }
            clips.insert(clip.into(), graph.add_clip(world.add_asset(swing), 1.0, graph.root));
        }
        let mut playing = AnimationPlayer::default();
        playing.play(clips[clip]).repeat();
        let graph = AnimationGraphHandle(world.add_asset(graph));
        world.entity_mut(player).insert((playing, graph));
        Self { entity, player, clips, nodes }
    }

    /// Returns where a bone's front points in the world. `ahead` is the model's front.
    fn direction(&self, game: &Game, bone: &str, ahead: Vec3) -> Vec3 {
        let (node, rest) = self.nodes[bone];
        (game.get::<GlobalTransform>(node).affine() * rest.affine().inverse())
            .transform_vector3(ahead)
            .normalize()
    }
}

fn degrees(shown: Vec3, said: glam::Vec3) -> f32 {
    let said = Vec3::from_array(said.to_array());
    shown.cross(said).length().atan2(shown.dot(said)).to_degrees()
}

#[test]
fn faces_and_eyes_point_where_the_engine_says_during_a_walk() {
    let turned =
        Transform::from_xyz(40.0, 3.0, -7.0).with_rotation(Quat::from_euler(EulerRot::YXZ, 2.1, 0.3, -0.2));
    for (file, head, eyes, clip) in [
        ("valid_casual.glb", "Head", &["LeftEye", "RightEye"][..], "walk"),
        ("mannequiny.glb", "head", &[], "run_root.001"),
        ("kaykit_rogue.glb", "head", &[], "Walking_A"),
        ("godot_robot.glb", "head", &[], "walk"),
        ("cool_banana.vrm", "mixamorig:Head", &[], "walk"),
    ] {
        let mut game = Game::with_character(file, &[STARE]);
        let ada = Character::spawn(&mut game, head, clip);
        let ahead = if file.ends_with(".vrm") { Vec3::NEG_Z } else { Vec3::Z };
        // The agent comes after the clip has moved the bones from their rest.
        (0..20).for_each(|_| game.app.update());
        let parent = game.spawn("parent", [0.0; 3], ());
        game.app.world_mut().entity_mut(ada.entity).insert((LookaliveAgent::default(), ChildOf(parent)));
        let mut worst = 0.0_f32;
        for transform in [
            Transform::IDENTITY,
            turned.with_scale(Vec3::splat(2.5)),
            turned.with_scale(Vec3::new(0.8, 1.4, 1.1)),
        ] {
            *game.edit(parent) = transform;
            game.lookalive().notify_teleported(ada.entity);
            let id = game.run(0.1).agent(ada.entity);
            let way = transform.compute_affine().transform_vector3(ahead * 4.0 + Vec3::new(3.0, 1.0, 0.0));
            let spot =
                game.simulation().agent(id).unwrap().pose.eyes + glam::Vec3::from_array(way.to_array());
            game.simulation().set_gaze_override(id, Some(spot.into())).unwrap();
            let heads = game.run(2.0).history(0.5, |game| {
                let (body, gaze) =
                    (game.simulation().thing(id).unwrap().rotation(), game.get::<Looking>(ada.entity).gaze);
                let (face, to_spot) =
                    (ada.direction(game, head, ahead), spot - game.simulation().agent(id).unwrap().pose.eyes);
                worst = worst.max(degrees(face, body * gaze.head * glam::Vec3::Z));
                assert!(degrees(face, to_spot) < 20.0, "{file}");
                for (bone, eye) in eyes.iter().zip(gaze.eyes) {
                    worst = worst.max(degrees(
                        ada.direction(game, bone, ahead),
                        body * gaze.head * eye * glam::Vec3::Z,
                    ));
                    assert!(degrees(ada.direction(game, bone, ahead), to_spot) < 2.0, "{file}");
                }
                game.get::<GlobalTransform>(ada.nodes[head].0).translation()
            });
            assert!(heads.len() > 20, "{file} does not move");
            // A transform that is a frame old would show in a sudden turn.
            game.edit::<Transform>(parent).rotate_local_y(0.5);
            game.app.update();
            let said = game.simulation().agent(id).unwrap().pose.head.direction();
            worst = worst.max(degrees(ada.direction(&game, head, ahead), said));
        }
        println!("{file}: {worst:.3}° at worst");
        assert!(worst < 1.0, "{file}: {worst}°");
        game.assert_errors(&[]);
    }
}

#[test]
fn a_character_with_no_clip_blinks_and_gets_its_pose_back() {
    let mut game = Game::with_character("valid_casual.glb", &[STARE]);
    let ada = Character::spawn(&mut game, "Head", "walk");
    game.edit::<AnimationPlayer>(ada.player).stop_all();
    game.app.world_mut().entity_mut(ada.entity).insert(LookaliveAgent::default());
    let id = game.run(0.1).agent(ada.entity);
    game.simulation().set_gaze_override(id, Some(glam::vec3(9.0, 1.6, 1.0).into())).unwrap();
    game.simulation().queue(id, Action::Blink).unwrap();
    let most_raised = |game: &mut Game| {
        let world = game.app.world_mut();
        world
            .query::<&MorphWeights>()
            .iter(world)
            .flat_map(MorphWeights::weights)
            .fold(0.0_f32, |most, it| most.max(*it))
    };
    assert!(game.history(0.5, most_raised).into_iter().any(|weight| weight > 0.9));
    assert!(ada.direction(game.run(5.0), "Head", Vec3::Z).x > 0.7);
    game.edit::<GazeInfluence>(ada.entity).overall = 0.0;
    assert_eq!(most_raised(game.run(0.1)), 0.0);
    for (name, (node, rest)) in &ada.nodes {
        assert!(game.get::<GlobalTransform>(*node).affine().abs_diff_eq(rest.affine(), 1e-3), "{name}");
    }
}

const VISIT: (&str, &str) = (
    "scripts/visit.rhai",
    r#"me.say("Off I go", 0.1);
    let walk = me.walk_to("door");
    wait(me.play("wave").wait_for(walk));
    wait(me.play("nod"));
    me.say("Here", 1);"#,
);

fn visitor(game: &mut Game) -> Character {
    let ada = Character::spawn(game, "head", "Idle");
    let names = ada.clips.iter().map(|(name, &node)| (if name == "Cheer" { "wave" } else { name }, node));
    game.app.world_mut().entity_mut(ada.entity).insert((scripted("visit"), LookaliveClips::from_iter(names)));
    game.spawn("door", [6.0, 1.0, 0.0], LookaliveTarget::default());
    ada
}

#[test]
fn a_script_walks_and_waves() {
    let mut game = Game::with_character("kaykit_rogue.glb", &[VISIT]);
    let ada = visitor(&mut game);
    let strongest = |game: &mut Game| {
        let player = game.get::<AnimationPlayer>(ada.player);
        let (node, _) =
            player.playing_animations().max_by(|a, b| a.1.weight().total_cmp(&b.1.weight())).unwrap();
        ada.clips.iter().find(|(_, it)| *it == node).unwrap().0.as_str()
    };
    assert_eq!(game.history(10.0, strongest), ["Idle", "Walking_A", "Cheer", "Idle"]);
    assert_eq!(game.get::<AnimationPlayer>(ada.player).playing_animations().count(), 1);
    assert!(game.get::<Transform>(ada.entity).translation.distance(Vec3::X * 5.3) < 0.05);
    assert_eq!(game.lines().last().unwrap().0, "Here");
    game.assert_errors(&[]);
}

#[test]
fn a_saved_game_resumes_in_another_app() {
    let mut first = Game::with_character("kaykit_rogue.glb", &[VISIT]);
    let ada = visitor(&mut first).entity;
    first.spawn("vase", [0.0, 1.0, 3.0], LookaliveTarget::default());
    let save = first.run(2.0).lookalive().save_game();
    let (place, time) = (first.get::<Transform>(ada), first.simulation().time());
    let arrival = first.run(8.0).lines()[1].1;

    let mut second = Game::with_character("kaykit_rogue.glb", &[VISIT]);
    let ada = visitor(&mut second).entity;
    second.lookalive().load_game(save);
    second.until(|game| game.simulation().time() > 0.0);
    let resumed = second.get::<Transform>(ada);
    assert!((second.simulation().time() - time).abs() < 0.02 && second.simulation().find("vase").is_none());
    assert!(
        resumed.translation.distance(place.translation) < 0.03
            && resumed.rotation.angle_between(place.rotation) < 0.01
    );
    // A walk sets off from a standstill again.
    assert!(
        matches!(second.run(8.0).lines(), [(line, time)] if line == "Here" && (time - arrival).abs() < 0.3)
    );

    second.lookalive().load_game(vec![1, 2]);
    assert!(second.run(0.1).simulation().time() > time + 8.0);
    second.assert_errors(&["the game cannot be loaded"]);
}

#[test]
fn an_agent_that_is_spawned_with_its_scene_waits_for_the_model() {
    let mut game =
        Game::with_character("godot_robot.glb", &[STARE, ("scripts/look.rhai", "me.look_at([5, 1, 1], 9);")]);
    let scene = WorldAssetRoot(game.app.world().load_asset(GltfAssetLabel::Scene(0).from_asset("model.glb")));
    // Bevy's entities face -Z, so a game often turns the model round under its own entity.
    let model = (scene, Transform::from_rotation(Quat::from_rotation_y(std::f32::consts::PI)));
    let ada = game.spawn("ada", [0.0; 3], (scripted("look"), children![model]));
    let id = game.run(0.1).agent(ada);
    assert!((game.simulation().thing(id).unwrap().yaw.abs() - 180.0).abs() < 0.1);
    let head = |game: &mut Game| {
        let world = game.app.world_mut();
        *world
            .query::<(&Name, &GlobalTransform)>()
            .iter(world)
            .find(|(name, _)| name.as_str() == "head")
            .unwrap()
            .1
    };
    let before = head(&mut game).rotation();
    assert!(head(game.run(2.0)).rotation().angle_between(before).to_degrees() > 45.0);
    game.assert_errors(&[]);
}
