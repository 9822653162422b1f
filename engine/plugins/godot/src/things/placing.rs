//! Tells the stage where the nodes are, and reads back where they look.

use godot::classes::SkeletonModifier3D;
use lookalive_engine::glam::{Affine3A, Quat, Vec3};
use lookalive_engine::{Placement, Simulation};

use super::{Change, Role, THINGS, Thing, note};
use crate::math::{rotation_of, to_affine, to_vec3, yaw_of};

/// The metres by which the eyes must move on the body before the stage is told.
const EYE_TOLERANCE: f32 = 0.002;
/// The metres within which a node counts as being where a saved game has its thing.
const SAME_PLACE: f32 = 0.1;
/// The share by which a target's scale must change before the stage is told.
const SCALE_TOLERANCE: f32 = 0.05;

pub(super) fn scale_of(transform: Affine3A) -> Vec3 {
    Vec3::from_array(transform.matrix3.to_cols_array_2d().map(|axis| Vec3::from_array(axis).length()))
}

/// Returns the position of an agent's feet or a target's centre, and the thing's rotation, as of the last physics step.
pub(super) fn placement(thing: &Thing) -> Option<(Vec3, Quat)> {
    let world = to_affine(thing.node.get_global_transform());
    match &thing.role {
        Role::Agent(character) => match &character.rig {
            Some(rig) => rig.body_frame().map(|frame| (frame.position, frame.rotation)),
            None => Some((world.translation.into(), rotation_of(world))),
        },
        Role::Target { bounds, .. } => {
            Some((world.transform_point3(to_vec3(bounds.center())), rotation_of(world)))
        }
        Role::Player => None,
    }
}

/// Moves each thing to where its node is drawn in this frame. A node that is out of the stage's range, or has no size, stays
/// where it was.
pub fn place_all(simulation: &mut Simulation) {
    THINGS.with_borrow_mut(|all| {
        for (&id, thing) in all.by_id.iter_mut().filter(|(_, thing)| thing.is_in_tree) {
            let Some((position, rotation, eyes)) = thing.shown() else { continue };
            if std::mem::take(&mut thing.has_jumped) {
                simulation.teleport(id, position, yaw_of(rotation)).ok();
            }
            simulation.set_transforms(&[Placement { thing: id, position, rotation }]).ok();
            if let Role::Agent(character) = &mut thing.role
                && let Some((agent, eyes)) = character.id.zip(eyes)
            {
                let on_body = rotation.inverse() * (eyes - position);
                if character.eyes.is_none_or(|last| last.distance(on_body) > EYE_TOLERANCE) {
                    character.eyes = Some(on_body);
                    simulation.set_eyes(agent, eyes).ok();
                }
            }
        }
    });
}

impl Thing {
    /// Returns the thing's position and rotation and an agent's eyes, or `None` if there is nothing new to tell.
    fn shown(&mut self) -> Option<(Vec3, Quat, Option<Vec3>)> {
        match &mut self.role {
            Role::Agent(character) => {
                let Some(rig) = &mut character.rig else {
                    let world = to_affine(self.node.get_global_transform_interpolated());
                    return Some((world.translation.into(), rotation_of(world), None));
                };
                // Godot does not call a modifier that is switched off, which would leave the lids half shut.
                if rig.is_left_unposed() && !self.node.clone().cast::<SkeletonModifier3D>().is_active() {
                    rig.raise(&[]);
                }
                let shown = rig.shown_frame();
                character.frame = shown.map(|(frame, _)| frame);
                shown.map(|(frame, eyes)| (frame.position, frame.rotation, Some(eyes)))
            }
            Role::Target { bounds, scale, last } => {
                let transform = self.node.get_global_transform_interpolated();
                if last.replace(transform) == Some(transform) && !self.has_jumped {
                    return None;
                }
                let world = to_affine(transform);
                if !scale_of(world).abs_diff_eq(*scale, SCALE_TOLERANCE * scale.max_element()) {
                    note(self.node.instance_id(), Change::Properties);
                }
                Some((world.transform_point3(to_vec3(bounds.center())), rotation_of(world), None))
            }
            Role::Player => None,
        }
    }
}

/// Marks as having jumped just the things whose nodes are not where a loaded game has them. A jump would end the thing's look.
pub fn note_jumps(simulation: &Simulation) {
    THINGS.with_borrow_mut(|all| {
        for (&id, thing) in &mut all.by_id {
            let positions = placement(thing).zip(simulation.thing(id).ok());
            thing.has_jumped =
                positions.is_none_or(|((now, _), saved)| now.distance(saved.position) > SAME_PLACE);
        }
    });
}

/// Stores each character's gaze for its skeleton, which Godot poses later in the frame.
pub fn read_gazes(simulation: &Simulation) {
    THINGS.with_borrow_mut(|all| {
        let characters = all.by_id.values_mut().filter_map(|thing| match &mut thing.role {
            Role::Agent(character) => Some((character.id?, character.frame?, character)),
            Role::Target { .. } | Role::Player => None,
        });
        let mut characters = Vec::from_iter(characters);
        let gazes = simulation.gazes(Vec::from_iter(characters.iter().map(|(id, ..)| *id)));
        for ((id, frame, character), gaze) in characters.iter_mut().zip(gazes) {
            character.gaze = gaze.ok().map(|gaze| frame.compensated(gaze));
            character.expressions = simulation.expressions(*id).unwrap_or_default();
        }
    });
}
