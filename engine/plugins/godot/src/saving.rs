//! Loads a saved game, and brings the nodes and the stage together again.

use godot::prelude::*;
use lookalive_engine::Stage;

use crate::math::{to_vector3, yaw_of};
use crate::stage::{self, Outcome};
use crate::{tasks, things};

pub fn load(save: &[u8], moves_characters: bool) -> Outcome<()> {
    things::flush();
    let moves = stage::with_stage(|stage| {
        stage.load(save)?;
        things::rejoin_all(stage);
        Ok(if moves_characters { moves_to_saved_places(stage) } else { Vec::new() })
    })?;
    tasks::end_all();
    for (mut body, transform) in moves {
        body.set_global_transform(transform);
        body.reset_physics_interpolation();
    }
    things::flush();
    stage::change(|simulation| things::note_jumps(simulation))
}

/// Starts the stage anew, with the nodes that are in the tree.
pub fn restart() -> Outcome<()> {
    things::flush();
    stage::with_stage(|_| Ok(()))?;
    stage::close();
    stage::with_stage(|stage| {
        things::rejoin_all(stage);
        Ok(())
    })?;
    tasks::end_all();
    Ok(())
}

/// Returns each character's body, with the transform that puts its feet and its yaw as the stage has them.
fn moves_to_saved_places(stage: &Stage) -> Vec<(Gd<Node3D>, Transform3D)> {
    things::with(|all| {
        let moves = all.characters().filter_map(|(thing, character)| {
            let now = character.rig.as_ref()?.body_frame()?;
            let saved = stage.simulation().thing(character.id?).ok()?;
            let about_feet = thing.body.get_global_transform().translated(-to_vector3(now.position));
            let turned = about_feet.rotated(Vector3::UP, (saved.yaw - yaw_of(now.rotation)).to_radians());
            Some((thing.body.clone(), turned.translated(to_vector3(saved.position))))
        });
        moves.collect()
    })
}
