//! The node that marks something to look at.

use godot::classes::notify::Node3DNotification;
use godot::classes::{INode3D, Node3D};
use godot::prelude::*;
use lookalive_engine::glam::Vec3;
use lookalive_engine::{Shape, Spec};

use super::{edited, set_in_play, with_tags};
use crate::scene_tree::{is_level, mesh_bounds};
use crate::things::Change;

/// The size, in metres, of a target that is a spot.
const SPOT: f32 = 0.2;
/// The least size of a target along any axis, in metres.
const THINNEST: f32 = 0.02;

/// Marks its parent, or a spot, as something that characters look at.
///
/// A target at its parent's origin takes the size of the parent's meshes. Move the target, or give it a `size`, to mark one
/// spot instead. Nobody looks at a target that is hidden.
#[derive(GodotClass)]
#[class(init, tool, base = Node3D)]
pub struct LookaliveTarget {
    /// How much the target matters to every agent, from 1 to 10. A rise may capture the gaze of those who see the target.
    #[export(range = (1.0, 10.0, 0.1))]
    #[var(set)]
    #[init(val = 3.0)]
    importance: f32,
    /// The tags by which personalities like the target, and sensors and scripts find it.
    #[export]
    #[var(set)]
    tags: PackedStringArray,
    /// If `false`, agents do not notice the target. Scripts can still walk to it and look at it.
    #[export]
    #[var(set)]
    #[init(val = true)]
    lookable: bool,
    /// The size of the target's box. If zero, the size is that of the parent's meshes.
    #[export]
    #[var(set)]
    size: Vector3,
    /// The name by which scripts and saved games know the target. If empty, the name is that of this node if it has been
    /// renamed, and otherwise that of its parent. The name is fixed when the node enters the tree.
    #[export]
    thing_name: GString,
    /// Whether the add-on has added this node itself, to follow a node that is no target.
    pub is_tracker: bool,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for LookaliveTarget {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_TREE | Node3DNotification::EXIT_TREE => self.edited(Change::Tree),
            Node3DNotification::VISIBILITY_CHANGED => self.edited(Change::Properties),
            Node3DNotification::RESET_PHYSICS_INTERPOLATION => self.edited(Change::Jump),
            // Only the editor sends this, and a move there decides whether the target is a spot.
            Node3DNotification::TRANSFORM_CHANGED if godot::init::is_editor_hint() => {
                self.edited(Change::Tree)
            }
            _ => {}
        }
    }
}

#[godot_api]
impl LookaliveTarget {
    /// Emitted when an agent begins to look at this target.
    #[signal]
    fn looked_at(by: Gd<Node3D>);

    /// Says that the target has been put elsewhere at once, so that nobody takes the jump for motion.
    #[func]
    fn notify_teleported(&self) {
        self.edited(Change::Jump);
    }

    #[func]
    fn set_importance(&mut self, importance: f32) {
        self.importance = importance;
        set_in_play(self.base().instance_id(), |simulation, thing| {
            simulation.set_importance(thing, importance)
        });
        self.edited(Change::Properties);
    }

    #[func]
    fn set_tags(&mut self, tags: PackedStringArray) {
        self.tags = tags;
        self.edited(Change::Properties);
    }

    #[func]
    fn set_lookable(&mut self, lookable: bool) {
        self.lookable = lookable;
        set_in_play(self.base().instance_id(), |simulation, thing| {
            simulation.set_lookable(thing, self.is_noticed())
        });
        self.edited(Change::Properties);
    }

    #[func]
    fn set_size(&mut self, size: Vector3) {
        self.size = size;
        self.edited(Change::Tree);
    }
}

impl LookaliveTarget {
    pub fn tracker() -> Gd<Self> {
        let mut tracker = Self::new_alloc();
        let mut fields = tracker.bind_mut();
        (fields.is_tracker, fields.lookable) = (true, false);
        drop(fields);
        tracker.set_name("LookaliveTarget");
        tracker
    }

    fn edited(&self, change: Change) {
        edited(self.base().clone(), change);
    }

    fn is_noticed(&self) -> bool {
        self.lookable && self.base().is_visible_in_tree()
    }

    /// Returns the target's box in this node's space, and whether the target stands for all of its parent.
    pub fn bounds(&self) -> (Aabb, bool) {
        let transform = self.base().get_transform();
        let parent = self.base().get_parent().filter(|it| transform.origin.is_zero_approx() && !is_level(it));
        let is_fitted = self.size == Vector3::ZERO && transform.basis.determinant() != 0.0;
        let fitted = parent.as_ref().filter(|_| is_fitted).and_then(mesh_bounds);
        let size = if self.size == Vector3::ZERO { Vector3::splat(SPOT) } else { self.size.abs() };
        (
            fitted.map_or(Aabb::new(-size / 2.0, size), |bounds| transform.affine_inverse() * bounds),
            parent.is_some(),
        )
    }

    pub fn wanted_name(&self) -> String {
        let own = self.base().get_name().to_string();
        let is_renamed = !own.trim_start_matches('@').starts_with("LookaliveTarget");
        match self.base().get_parent() {
            _ if !self.thing_name.is_empty() => self.thing_name.to_string(),
            Some(parent) if !is_renamed => parent.get_name().to_string(),
            _ => own,
        }
    }

    /// Adds the node's properties to a description. `size` is in metres.
    pub fn spec(&self, named: Spec, size: Vec3) -> Spec {
        let shape = Shape::Box { size: size.max(Vec3::splat(THINNEST)) };
        with_tags(named, &self.tags).shape(shape).importance(self.importance).lookable(self.is_noticed())
    }
}
