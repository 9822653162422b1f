//! Finds the nodes of the character that an agent belongs to.

use godot::classes::{AnimationMixer, AnimationTree, CharacterBody3D, MeshInstance3D};
use godot::prelude::*;

use crate::scene_tree::{ancestors, below, is_level, is_within};

/// Returns the node that is the whole character, and that a walk moves.
///
/// That node is the nearest CharacterBody3D, or else the root of the largest scene that has no other meshes than the
/// character's.
pub fn body(agent: &Gd<Node3D>) -> Gd<Node3D> {
    let above = || ancestors(agent).filter_map(|node| node.try_cast::<Node3D>().ok());
    let within_level = || above().take_while(|node| !is_level(&node.clone().upcast()));
    // A character's own scene may be the level, in the editor.
    let walker = above().find(|node| node.clone().try_cast::<CharacterBody3D>().is_ok());
    let model = || {
        let armature = within_level().take(2).last()?;
        let is_alone = |root: &Gd<Node3D>| {
            below::<MeshInstance3D>(root.clone().upcast())
                .all(|mesh| is_within(&mesh.upcast(), &armature.clone().upcast()))
        };
        let scenes = within_level().filter(|node| !node.get_scene_file_path().is_empty());
        Some(scenes.take_while(is_alone).last().unwrap_or(armature))
    };
    let navigator = || within_level().find(|node| navigation_agent(node).is_some());
    walker.or_else(navigator).or_else(model).unwrap_or_else(|| agent.clone())
}

/// The class is experimental in Godot, so its methods are called by name.
pub fn navigation_agent(body: &Gd<Node3D>) -> Option<Gd<Node>> {
    body.get_children().iter_shared().find(|child| child.is_class("NavigationAgent3D"))
}

/// Returns the active AnimationTree that animates the agent's skeleton, or else the nearest such AnimationPlayer.
pub fn animation_mixer(agent: &Gd<Node3D>, body: &Gd<Node3D>) -> Option<Gd<AnimationMixer>> {
    let beside = body
        .get_parent()
        .into_iter()
        .flat_map(|parent| parent.get_children().iter_shared().collect::<Vec<_>>());
    let mixers =
        below::<AnimationMixer>(body.clone().upcast()).chain(beside.filter_map(|it| it.try_cast().ok()));
    let ranked = mixers.filter(|mixer| mixer.is_active()).filter_map(|mixer| {
        let root = mixer.get_node_or_null(&mixer.get_root_node())?;
        let distance = ancestors(agent).position(|node| node == root)?;
        Some(((mixer.clone().try_cast::<AnimationTree>().is_err(), distance), mixer))
    });
    ranked.min_by_key(|(rank, _)| *rank).map(|(_, mixer)| mixer)
}
