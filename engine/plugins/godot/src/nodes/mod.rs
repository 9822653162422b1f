//! The nodes that a designer puts in a scene.

mod agent;
mod agent_calls;
mod target;

pub use agent::{AgentFiles, LookaliveAgent};
use godot::prelude::*;
use lookalive_engine::{Error, Simulation, Spec, ThingId};
pub use target::LookaliveTarget;

use crate::stage;
use crate::things::{self, Change};

/// Has the stage, or else the editor, take in a node's new properties.
fn edited(mut node: Gd<Node3D>, change: Change) {
    // A node that is not in the tree may be on a loader's thread, and is read anyway when it enters.
    if !node.is_inside_tree() {
        return;
    }
    things::note(node.instance_id(), change);
    if godot::init::is_editor_hint() {
        node.call_deferred("update_gizmos", &[]);
        node.call_deferred("update_configuration_warnings", &[]);
    }
}

/// Sets a value that a Rhai script can set too. The script may have changed it since the node's property last had this very
/// value. A value that is refused is reported when the node's properties are taken in.
fn set_in_play(node: InstanceId, set: impl FnOnce(&mut Simulation, ThingId) -> Result<(), Error>) {
    if let Some(thing) = things::with(|all| all.id_of(node)) {
        stage::write(|simulation| Ok(set(simulation, thing)?)).ok();
    }
}

/// Adds tags to a description. The editor adds a blank tag before the designer types it.
fn with_tags(spec: Spec, tags: &PackedStringArray) -> Spec {
    let tags = Vec::from_iter(tags.as_slice().iter().map(GString::to_string));
    let tags = Vec::from_iter(tags.iter().map(|tag| tag.trim()).filter(|tag| !tag.is_empty()));
    if tags.is_empty() { spec } else { spec.tags(&tags) }
}
