//! Tells the stage where the entities are, plays it, and reads back where they look.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use lookalive_engine::{Placement, Stage, glam};

use crate::math::{rotation_to_engine, to_bevy, to_engine, yaw_of};
use crate::resource::{Arrival, Things};
use crate::rig::Rig;
use crate::sight::LineOfSight;
use crate::tasks::move_body;
use crate::{Lookalive, LookaliveAgent, LookalivePlayer, LookaliveTarget, Looking};

/// The metres within which an entity counts as being where a saved game has its thing.
const SAME_PLACE: f32 = 0.1;

/// Puts each agent's entity where a loaded game has the agent.
pub fn take_saved_places(
    mut lookalive: ResMut<Lookalive>,
    agents: Query<(Entity, &Rig, Option<&ChildOf>), With<LookaliveAgent>>,
    mut transforms: ParamSet<(TransformHelper, Query<&mut Transform>)>,
) {
    for (entity, rig, parent) in &agents {
        let member =
            lookalive.things.by_entity.get(&entity).filter(|member| member.arrival == Arrival::IsSaved);
        let Some(saved) =
            member.map(|it| it.thing).and_then(|thing| lookalive.simulation().thing(thing).ok())
        else {
            continue;
        };
        let helper = transforms.p0();
        let Some((feet, rotation)) = stance(entity, rig, &helper) else { continue };
        let parent =
            parent.and_then(|parent| helper.compute_global_transform(parent.0).ok()).unwrap_or_default();
        if let Ok(mut transform) = transforms.p1().get_mut(entity) {
            move_body(
                &mut transform,
                parent,
                [feet, saved.position].map(to_bevy),
                saved.yaw - yaw_of(rotation),
            );
        }
    }
}

/// Returns the position of an agent's feet, and its body's rotation. With no model, the entity's +Z is its front.
pub fn stance(entity: Entity, rig: &Rig, transforms: &TransformHelper) -> Option<(glam::Vec3, glam::Quat)> {
    if rig.parts.is_some() {
        return rig.body_frame(transforms).map(|frame| (frame.position, frame.rotation));
    }
    let world = transforms.compute_global_transform(entity).ok()?;
    Some((to_engine(world.translation()), rotation_to_engine(world.rotation())))
}

/// `GlobalTransform` is still the last frame's here, so each is worked out anew. An entity that is out of the stage's range, or
/// has no size, stays where it was.
pub fn place(
    mut lookalive: ResMut<Lookalive>,
    mut agents: Query<&mut Rig, With<LookaliveAgent>>,
    targets: Query<&LookaliveTarget, Without<LookalivePlayer>>,
    transforms: TransformHelper,
) {
    let Lookalive { stage, things, .. } = &mut *lookalive;
    let simulation = stage.get().simulation_mut();
    for (&thing, &entity) in &things.by_id {
        let Some(member) = things.by_entity.get_mut(&entity) else { continue };
        let mut eyes = None;
        let placed = if let Ok(mut rig) = agents.get_mut(entity) {
            rig.frame = rig.body_frame(&transforms);
            let head =
                rig.parts.as_ref().and_then(|parts| transforms.compute_global_transform(parts.head).ok());
            eyes = rig.frame.zip(head).map(|(frame, head)| frame.eyes(to_engine(head.translation())));
            rig.frame
                .map(|frame| (frame.position, frame.rotation))
                .or_else(|| stance(entity, &rig, &transforms))
        } else {
            let world = targets.get(entity).ok().zip(transforms.compute_global_transform(entity).ok());
            world.map(|(target, world)| {
                (to_engine(world.transform_point(target.centre)), rotation_to_engine(world.rotation()))
            })
        };
        let Some((position, rotation)) = placed else { continue };
        let has_jumped = match std::mem::replace(&mut member.arrival, Arrival::Moves) {
            Arrival::IsSaved => {
                simulation.thing(thing).is_ok_and(|saved| saved.position.distance(position) > SAME_PLACE)
            }
            arrival => arrival == Arrival::Jumps,
        };
        if has_jumped {
            simulation.teleport(thing, position, yaw_of(rotation)).ok();
        }
        simulation.set_transforms(&[Placement { thing, position, rotation }]).ok();
        if let Some((agent, eyes)) = member.agent.zip(eyes) {
            simulation.set_eyes(agent, eyes).ok();
        }
    }
}

/// What a frame of the stage needs, apart from sight.
#[derive(SystemParam)]
pub struct Frame<'w, 's> {
    lookalive: ResMut<'w, Lookalive>,
    time: Res<'w, Time>,
    players: Query<'w, 's, Entity, (With<LookalivePlayer>, Without<LookaliveAgent>)>,
    cameras: Query<'w, 's, (&'static Camera, &'static GlobalTransform), With<Camera3d>>,
    lookers: Query<'w, 's, (Entity, &'static mut Looking)>,
    transforms: TransformHelper<'w, 's>,
}

pub fn advance(frame: Frame) {
    frame.play(None);
}

impl Frame<'_, '_> {
    pub fn play(mut self, sight: Option<&dyn LineOfSight>) {
        let lookalive = &mut *self.lookalive;
        // A scene starts once its characters are there, and a save that is about to replace it needs no time.
        let is_starting = lookalive.awaits_models && lookalive.stage.get().simulation().time() == 0.0;
        if !lookalive.has_files
            || lookalive.things.by_id.is_empty()
            || is_starting
            || lookalive.waiting_save.is_some()
        {
            return;
        }
        let radius = lookalive.full_detail_distance;
        let cameras = self.cameras.iter().filter(|(camera, _)| camera.is_active && radius.is_some());
        let viewpoints = Vec::from_iter(cameras.map(|(_, transform)| to_engine(transform.translation())));
        let views = Vec::from_iter(self.players.iter().filter_map(|entity| {
            let member = lookalive.things.by_entity.get_mut(&entity)?;
            let has_jumped = std::mem::replace(&mut member.arrival, Arrival::Moves) != Arrival::Moves;
            Some((member.agent?, self.transforms.compute_global_transform(entity).ok()?, has_jumped))
        }));
        let play = |stage: &mut Stage| {
            let simulation = stage.simulation_mut();
            simulation.set_viewpoints(&viewpoints, radius.unwrap_or(1.0)).ok();
            for (player, view, has_jumped) in views {
                let (eyes, direction) = (to_engine(view.translation()), to_engine(*view.forward()));
                if has_jumped {
                    simulation.cut_camera(player, eyes, direction).ok();
                }
                simulation.set_camera(player, eyes, direction).ok();
            }
            stage.advance(self.time.delta_secs()).inspect_err(|error| error_once!("{error}")).ok();
        };
        match sight {
            Some(sight) => lookalive.with_sight(sight, play),
            None => play(lookalive.stage()),
        }
        let Lookalive { stage, things: Things { by_entity, by_id }, .. } = lookalive;
        let simulation = stage.get().simulation();
        for (entity, mut looking) in &mut self.lookers {
            if let Some(gaze) = by_entity.get(&entity).and_then(|member| simulation.gaze(member.agent?).ok())
            {
                let target = gaze.target.and_then(|thing| by_id.get(&thing).copied());
                *looking = Looking { target, point: to_bevy(gaze.fixation), gaze };
            }
        }
    }
}
