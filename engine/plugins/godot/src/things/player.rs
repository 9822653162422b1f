//! Keeps an agent for the active camera.

use godot::classes::{Camera3D, CharacterBody3D};
use godot::prelude::*;
use lookalive_engine::Simulation;

use super::{Role, THINGS, Thing, with};
use crate::math::to_vec3;
use crate::scene_tree::ancestors;
use crate::singleton::Lookalive;
use crate::stage;

/// Returns the active camera of the viewport that the things are in.
pub fn camera() -> Option<Gd<Camera3D>> {
    with(|all| all.any_present()?.node.get_viewport()?.get_camera_3d())
}

/// Adds, moves or removes the player's agent, as the active camera and the setting change.
pub(super) fn follow_camera() {
    let camera =
        Lookalive::singleton().bind().camera_is_player.then(camera).flatten().map(Gd::upcast::<Node3D>);
    let known = with(|all| {
        all.player.and_then(|id| Some((id, all.by_id.get(&id.into())?.node.instance_id_unchecked())))
    });
    if camera.as_ref().map(Gd::instance_id) == known.map(|(_, node)| node) {
        return;
    }
    let thing = camera.map(|camera| {
        let body = ancestors(&camera).find_map(|node| node.try_cast::<CharacterBody3D>().ok());
        Thing::new(camera.clone(), body.map_or(camera, Gd::upcast), Role::Player)
    });
    let followed = stage::with_stage(|stage| {
        THINGS.with_borrow_mut(|all| {
            let Some((id, node)) = known else { return thing.map_or(Ok(()), |thing| all.add(stage, thing)) };
            all.by_node.remove(&node);
            if let Some(thing) = thing {
                all.by_node.insert(thing.node.instance_id(), id.into());
                all.by_id.insert(id.into(), thing);
            } else {
                all.by_id.remove(&id.into());
                all.player = None;
                stage.simulation_mut().remove(id);
            }
            Ok(())
        })
    });
    stage::reported("The player's camera", followed);
}

pub fn place_player(simulation: &mut Simulation) {
    let shown = THINGS.with_borrow_mut(|all| {
        let id = all.player?;
        let thing = all.by_id.get_mut(&id.into())?;
        Some((id, thing.node.get_global_transform_interpolated(), std::mem::take(&mut thing.has_jumped)))
    });
    let Some((id, view, has_jumped)) = shown else { return };
    let (eyes, direction) = (to_vec3(view.origin), -to_vec3(view.basis.col_c()));
    if has_jumped {
        simulation.cut_camera(id, eyes, direction).ok();
    }
    simulation.set_camera(id, eyes, direction).ok();
}
