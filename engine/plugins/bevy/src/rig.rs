//! Finds the bones and the morphs of an agent's model, and writes a gaze to them.

use std::collections::BTreeSet;
use std::error::Error;

use bevy::animation::AnimationTargetId;
use bevy::ecs::system::SystemParam;
use bevy::mesh::skinning::SkinnedMesh;
use bevy::prelude::*;
use bevy::world_serialization::WorldInstanceReady;
use lookalive_engine::{BodyFrame, BodyPart, Bone, Convention, GazeWeights, Skeleton};

use crate::math::{rotation_to_bevy, rotation_to_engine, to_engine, transform_to_engine};
use crate::{GazeInfluence, Lookalive, LookaliveAgent, Looking};

/// A node's transform before any animation, since an agent may be added to a model that already plays a clip.
#[derive(Component)]
pub struct RestPose(Transform);

#[derive(Component, Default)]
pub struct Rig {
    pub parts: Option<Parts>,
    /// The fields of the agent that the last search used, or `None` if a search is due.
    searched: Option<(Option<String>, Option<f32>, f32)>,
    /// Whether the parts were found in this frame.
    pub is_new: bool,
    pub awaits_model: bool,
    /// Where the character stood when the stage was last told.
    pub frame: Option<BodyFrame>,
    pub animation_player: Option<Entity>,
    /// Each bone that gaze has turned, with its rotation before and after.
    turned: Vec<(Entity, [Quat; 2])>,
    /// Each morph that gaze has raised, with its weight before and after.
    raised: Vec<(Morph, [f32; 2])>,
}

pub struct Parts {
    skeleton: Skeleton,
    /// The entity in whose space the skeleton's root bones lie.
    space: Entity,
    pub head: Entity,
    bones: Vec<Entity>,
    morphs: Vec<(Morph, String)>,
}

/// The entity with the `MorphWeights`, and an index into those.
type Morph = (Entity, usize);

impl Rig {
    pub fn body_frame(&self, transforms: &TransformHelper) -> Option<BodyFrame> {
        let Parts { skeleton, space, .. } = self.parts.as_ref()?;
        skeleton.body_frame(transform_to_engine(transforms.compute_global_transform(*space).ok()?))
    }
}

type IsNewlyAnimated = (With<AnimationTargetId>, Without<RestPose>);

pub fn record_rest_poses(nodes: Query<(Entity, &Transform), IsNewlyAnimated>, mut commands: Commands) {
    commands
        .try_insert_batch(Vec::from_iter(nodes.iter().map(|(node, &transform)| (node, RestPose(transform)))));
}

/// Has an agent search again when a scene has been spawned at or below its entity, as after a hot reload of the model.
pub fn note_new_model(ready: On<WorldInstanceReady>, parents: Query<&ChildOf>, mut rigs: Query<&mut Rig>) {
    for entity in [ready.entity].into_iter().chain(parents.iter_ancestors(ready.entity)) {
        if let Ok(mut rig) = rigs.get_mut(entity) {
            rig.searched = None;
        }
    }
}

#[derive(SystemParam)]
pub struct Models<'w, 's> {
    children: Query<'w, 's, &'static Children>,
    parents: Query<'w, 's, &'static ChildOf>,
    scenes: Query<'w, 's, &'static WorldAssetRoot>,
    instances: Query<'w, 's, &'static bevy::world_serialization::WorldInstance>,
    nodes: Query<'w, 's, (Option<&'static Name>, &'static Transform, Option<&'static RestPose>)>,
    skins: Query<'w, 's, &'static SkinnedMesh>,
    faces: Query<'w, 's, &'static MorphWeights>,
    players: Query<'w, 's, (), With<AnimationPlayer>>,
    meshes: Option<Res<'w, Assets<Mesh>>>,
    spawner: Option<Res<'w, WorldInstanceSpawner>>,
    server: Res<'w, AssetServer>,
}

pub fn find(
    mut agents: Query<(Entity, &LookaliveAgent, &mut Rig)>,
    models: Models,
    mut lookalive: ResMut<Lookalive>,
) {
    lookalive.awaits_models = false;
    for (entity, agent, mut rig) in &mut agents {
        rig.is_new = false;
        let is_current = |(head, height, gain): &(Option<String>, _, _)| {
            (head, *height, *gain) == (&agent.head_bone, agent.eye_height, agent.eye_gain)
        };
        if rig.searched.as_ref().is_some_and(is_current) {
            continue;
        }
        let nodes = Vec::from_iter([entity].into_iter().chain(models.children.iter_descendants(entity)));
        rig.awaits_model = nodes.iter().any(|&node| models.is_loading(node));
        lookalive.awaits_models |= rig.awaits_model;
        if rig.awaits_model {
            continue;
        }
        rig.searched = Some((agent.head_bone.clone(), agent.eye_height, agent.eye_gain));
        rig.animation_player = nodes.iter().copied().find(|&node| models.players.contains(node));
        let name = models.nodes.get(entity).ok().and_then(|(name, ..)| name).map_or("an agent", Name::as_str);
        let parts = models.parts(agent, &nodes).inspect_err(|error| error!("{name} ({entity}): {error}"));
        (rig.parts, rig.is_new) = (parts.ok().flatten(), true);
    }
}

impl Models<'_, '_> {
    fn is_loading(&self, node: Entity) -> bool {
        let is_spawned = |spawner: &WorldInstanceSpawner| {
            self.instances.get(node).is_ok_and(|it| spawner.instance_is_ready(**it))
        };
        self.scenes.get(node).is_ok_and(|scene| {
            !self.server.load_state(&scene.0).is_failed() && !self.spawner.as_deref().is_none_or(is_spawned)
        })
    }

    /// `nodes` are the agent's entity and all below it, parents first. An agent with no model has no parts, which is no mistake.
    fn parts(&self, agent: &LookaliveAgent, nodes: &[Entity]) -> Result<Option<Parts>, Box<dyn Error>> {
        let skin = nodes.iter().find_map(|&node| self.skins.get(node).ok()?.joints.first().copied());
        let in_scene =
            |node: &Entity| self.parents.get(*node).is_ok_and(|parent| self.scenes.contains(parent.0));
        let scene_of_skin = skin.and_then(|joint| self.parents.iter_ancestors(joint).find(in_scene));
        let space = scene_of_skin
            .filter(|it| nodes.contains(it))
            .or(nodes[1..].iter().copied().find(in_scene))
            .unwrap_or(nodes[0]);
        let model = Vec::from_iter(self.children.iter_descendants(space));
        let joints = model.iter().filter_map(|&node| self.skins.get(node).ok()).flat_map(|skin| &skin.joints);
        let carried: BTreeSet<Entity> =
            joints.flat_map(|&it| [it].into_iter().chain(self.parents.iter_ancestors(it))).collect();
        // A character of rigid parts has no skin, and all its nodes are its skeleton.
        let bones =
            Vec::from_iter(model.iter().copied().filter(|node| carried.is_empty() || carried.contains(node)));
        if bones.is_empty() || space == nodes[0] && skin.is_none() && agent.head_bone.is_none() {
            return Ok(None);
        }
        let described = Vec::from_iter(bones.iter().map(|&node| {
            let (name, now, rest) = self.nodes.get(node).unwrap_or((None, &Transform::IDENTITY, None));
            let (name, rest) = (name.map_or("", Name::as_str), rest.map_or(now, |rest| &rest.0));
            let parent =
                self.parents.get(node).ok().and_then(|parent| bones.iter().position(|&it| it == parent.0));
            let mut bone =
                Bone::new(name, parent, to_engine(rest.translation), rotation_to_engine(rest.rotation));
            bone.scale = to_engine(rest.scale);
            bone.part = (agent.head_bone.as_deref() == Some(name)).then_some(BodyPart::Head);
            bone
        }));
        if let Some(head) =
            agent.head_bone.as_ref().filter(|_| described.iter().all(|bone| bone.part.is_none()))
        {
            return Err(format!("the model has no bone named `{head}`; choose another `head_bone`").into());
        }
        let morphs = Vec::from_iter(model.iter().flat_map(|&node| {
            let names = self.morph_names(node).unwrap_or_default();
            names.iter().enumerate().map(move |(index, name)| ((node, index), name.clone()))
        }));
        let names = Vec::from_iter(morphs.iter().map(|(_, name)| name.as_str()));
        let skeleton =
            Skeleton::find(&described, &names, Convention::default())?.with_eye_gain(agent.eye_gain)?;
        let skeleton = agent.eye_height.into_iter().fold(skeleton, Skeleton::with_eye_height);
        let head = bones[skeleton.bones_of(BodyPart::Head).next().unwrap_or_default()];
        Ok(Some(Parts { skeleton, space, head, bones, morphs }))
    }

    fn morph_names(&self, node: Entity) -> Option<&[String]> {
        self.meshes.as_ref()?.get(self.faces.get(node).ok()?.first_mesh()?)?.try_morph_target_names().ok()?
    }
}

/// Undoes the last frame's gaze, which would otherwise add up in a bone or a morph that no clip writes.
pub fn restore(
    mut rigs: Query<&mut Rig>,
    mut bones: Query<&mut Transform>,
    mut faces: Query<&mut MorphWeights>,
) {
    for mut rig in &mut rigs {
        for (bone, [before, after]) in rig.turned.drain(..) {
            if let Some(mut bone) = bones.get_mut(bone).ok().filter(|bone| bone.rotation == after) {
                bone.rotation = before;
            }
        }
        for ((face, index), [before, after]) in rig.raised.drain(..).rev() {
            if let Some(mut face) =
                faces.get_mut(face).ok().filter(|face| face.weights().get(index) == Some(&after))
            {
                face.weights_mut()[index] = before;
            }
        }
    }
}

type IsAgent = With<LookaliveAgent>;

pub fn aim(
    mut lookalive: ResMut<Lookalive>,
    mut agents: Query<(Entity, &mut Rig, &Looking, &GazeInfluence), IsAgent>,
    mut bones: Query<&mut Transform>,
    mut faces: Query<&mut MorphWeights>,
) {
    for (entity, rig, looking, influence) in &mut agents {
        let Rig { parts: Some(parts), frame: Some(frame), turned, raised, .. } = rig.into_inner() else {
            continue;
        };
        let Some(agent) = lookalive.agent(entity) else { continue };
        let [overall, eyes, head, torso] =
            [influence.overall, influence.eyes, influence.head, influence.torso].map(|it| it.clamp(0.0, 1.0));
        let mut gaze = frame.compensated(looking.gaze);
        let own = gaze.weights;
        gaze.weight *= overall;
        gaze.weights = GazeWeights { eyes: own.eyes * eyes, head: own.head * head, torso: own.torso * torso };
        let animated = |bone: usize| {
            rotation_to_engine(bones.get(parts.bones[bone]).map_or(Quat::IDENTITY, |it| it.rotation))
        };
        let Ok(aimed) = parts.skeleton.aimed(&gaze, animated) else { continue };
        for &(bone, rotation) in aimed.bones() {
            if let Ok(mut transform) = bones.get_mut(parts.bones[bone]) {
                let before = std::mem::replace(&mut transform.rotation, rotation_to_bevy(rotation));
                turned.push((parts.bones[bone], [before, transform.rotation]));
            }
        }
        let expressions = lookalive.simulation().expressions(agent).unwrap_or_default();
        let expressed = expressions.iter().flat_map(|(name, weight)| {
            parts
                .morphs
                .iter()
                .filter(|(_, own)| own.eq_ignore_ascii_case(name))
                .map(|(morph, _)| (*morph, *weight))
        });
        for (morph, weight) in
            aimed.morphs().iter().map(|&(morph, weight)| (parts.morphs[morph].0, weight)).chain(expressed)
        {
            let mut face = faces.get_mut(morph.0).ok();
            if let Some(own) = face.as_mut().and_then(|face| face.weights_mut().get_mut(morph.1)) {
                raised.push((morph, [*own, own.max(weight * overall)]));
                *own = own.max(weight * overall);
            }
        }
    }
}
