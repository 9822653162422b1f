//! The hidden node that plays the stage. It runs after the game's own nodes have moved, and before skeletons are posed.

use std::cell::Cell;

use godot::classes::node::{InternalMode, ProcessMode};
use godot::classes::{CanvasLayer, Engine, INode};
use godot::prelude::*;
use lookalive_engine::glam::Vec3;

use crate::math::to_vec3;
use crate::overlay::LookaliveOverlay;
use crate::singleton::Lookalive;
use crate::{events, sight, stage, tasks, things};

/// The canvas layer of the overlay, which lies over a game's usual layers.
const OVERLAY_LAYER: i32 = 120;

thread_local!(static IS_ADDED: Cell<bool> = const { Cell::new(false) });

/// Adds the runner to the tree, unless that has been done.
pub fn ensure() {
    if IS_ADDED.get() {
        return;
    }
    let tree =
        Engine::singleton().get_main_loop().and_then(|main_loop| main_loop.try_cast::<SceneTree>().ok());
    let Some(root) = tree.and_then(|tree| tree.get_root()) else { return };
    IS_ADDED.set(true);
    // The root cannot take a child while a scene enters the tree.
    root.upcast::<Node>().run_deferred_gd(|mut root| {
        root.add_child_ex(&LookaliveRunner::new_alloc()).internal(InternalMode::BACK).done();
    });
}

#[derive(GodotClass)]
#[class(init, internal, base = Node)]
struct LookaliveRunner {
    /// Whether physics has had a step since the scene began. Before that step, rays may miss the scene's walls.
    has_colliders: bool,
    base: Base<Node>,
}

#[godot_api]
impl INode for LookaliveRunner {
    fn ready(&mut self) {
        let mut layer = CanvasLayer::new_alloc();
        layer.set_layer(OVERLAY_LAYER);
        layer.add_child(&LookaliveOverlay::new_alloc());
        let mut node = self.base_mut();
        node.add_child(&layer);
        node.set_process_mode(ProcessMode::ALWAYS);
        node.set_process_priority(i32::MAX);
        node.set_physics_process_priority(i32::MAX);
    }

    fn physics_process(&mut self, seconds: f32) {
        things::flush();
        if things::with(|all| all.any_present().is_some()) && !self.is_paused() {
            self.has_colliders = true;
            stage::change(sight::answer_rays).ok();
            // GDScript may run from here, and may do anything to the tree.
            let _reentrant = self.base_mut();
            tasks::carry_out(seconds);
        }
    }

    fn process(&mut self, seconds: f32) {
        things::flush_for_frame();
        let is_playing = things::with(|all| all.any_present().is_some());
        let has_begun =
            is_playing && stage::read(|simulation| Ok(simulation.time() > 0.0)).unwrap_or_default();
        let may_play = std::mem::take(&mut self.has_colliders) || has_begun;
        let seconds = if may_play && !self.is_paused() { seconds } else { 0.0 };
        let _reentrant = self.base_mut();
        if is_playing {
            stage::reported("A frame", play(seconds));
            events::dispatch();
        }
        tasks::announce_ends();
    }
}

impl LookaliveRunner {
    fn is_paused(&self) -> bool {
        self.base().get_tree().is_paused() && !Lookalive::singleton().bind().play_while_paused
    }
}

fn play(seconds: f32) -> stage::Outcome<()> {
    let radius = Lookalive::singleton().bind().full_detail_distance;
    let viewpoint: Option<Vec3> =
        things::camera().filter(|_| radius > 0.0).map(|it| to_vec3(it.get_global_position()));
    stage::with_stage(|stage| {
        let simulation = stage.simulation_mut();
        things::place_all(simulation);
        things::place_player(simulation);
        simulation.set_viewpoints(viewpoint.as_slice(), radius.max(1.0)).ok();
        stage.advance(seconds)?;
        things::read_gazes(stage.simulation());
        Ok(())
    })
}
