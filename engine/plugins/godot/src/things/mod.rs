//! The table of the nodes that are in play, each with its thing in the stage.
//!
//! A node only queues its changes, and the table takes them in when it is next needed. So a node that is re-parented, and
//! leaves the tree for a moment, keeps its thing.

mod joining;
mod placing;
mod player;

use std::cell::RefCell;
use std::collections::BTreeMap;

use godot::classes::World3D;
use godot::classes::node::InternalMode;
use godot::prelude::*;
pub use joining::{Change, flush, flush_for_frame, note, rejoin_all};
use lookalive_engine::glam::Vec3;
use lookalive_engine::{AgentId, BodyFrame, Gaze, GazeWeights, Name, Reason, ThingId};
pub use placing::{note_jumps, place_all, read_gazes};
pub use player::{camera, place_player};

use crate::nodes::{LookaliveAgent, LookaliveTarget};
use crate::rig::Rig;
use crate::stage::Outcome;

pub struct Thing {
    /// The LookaliveAgent, the LookaliveTarget or the camera.
    pub node: Gd<Node3D>,
    /// The node that the thing stands for, whose colliders do not hide the thing.
    pub body: Gd<Node3D>,
    /// Whether the thing is all of `body`, and not a spot on it.
    pub is_whole_body: bool,
    pub world: Option<Gd<World3D>>,
    pub sight_mask: u32,
    pub role: Role,
    /// Whether the thing's next position is to be taken without any motion.
    has_jumped: bool,
    is_in_tree: bool,
}

pub enum Role {
    Agent(Box<Character>),
    Target {
        /// The target's box, in its node's space.
        bounds: Aabb,
        /// The scale that the stage's shape has.
        scale: Vec3,
        last: Option<Transform3D>,
    },
    Player,
}

pub struct Character {
    pub id: Option<AgentId>,
    pub rig: Option<Rig>,
    /// Why there is no rig, as it was last reported.
    rig_problem: Option<String>,
    frame: Option<BodyFrame>,
    /// The gaze and the expressions that the skeleton is to show in this frame.
    pub gaze: Option<Gaze>,
    pub expressions: Vec<(Name, f32)>,
    pub weights: GazeWeights,
    /// The eyes' last place on the body, relative to the feet.
    eyes: Option<Vec3>,
    pub last_look: Option<(Option<ThingId>, Reason)>,
}

#[derive(Default)]
pub struct Things {
    by_id: BTreeMap<ThingId, Thing>,
    by_node: BTreeMap<InstanceId, ThingId>,
    player: Option<AgentId>,
}

thread_local!(static THINGS: RefCell<Things> = RefCell::default());

/// Reads the table. `work` must run no GDScript, which could change the table.
pub fn with<T>(work: impl FnOnce(&Things) -> T) -> T {
    THINGS.with_borrow(work)
}

/// Changes an agent's character. `work` must run no GDScript and cast no ray.
pub fn with_character<T>(thing: ThingId, work: impl FnOnce(&mut Character) -> Option<T>) -> Option<T> {
    THINGS.with_borrow_mut(|all| match &mut all.by_id.get_mut(&thing)?.role {
        Role::Agent(character) => work(character),
        Role::Target { .. } | Role::Player => None,
    })
}

pub fn clear() {
    THINGS.take();
}

impl Things {
    /// Returns a thing whose node is in the tree.
    pub fn present(&self, thing: ThingId) -> Option<&Thing> {
        self.by_id.get(&thing).filter(|thing| thing.is_present())
    }

    /// Returns a thing whose node was in the tree when the table was last brought up to date. This is quicker than
    /// [`present`](Self::present), but the thing's nodes may have been freed since.
    pub fn get(&self, thing: ThingId) -> Option<&Thing> {
        self.by_id.get(&thing).filter(|thing| thing.is_in_tree)
    }

    pub fn any_present(&self) -> Option<&Thing> {
        self.by_id.values().find(|thing| thing.is_present() && !matches!(thing.role, Role::Player))
    }

    pub fn player(&self) -> Option<ThingId> {
        self.player.map(ThingId::from)
    }

    pub fn id_of(&self, node: InstanceId) -> Option<ThingId> {
        self.by_node.get(&node).copied()
    }

    pub fn characters(&self) -> impl Iterator<Item = (&Thing, &Character)> {
        self.by_id.values().filter(|thing| thing.is_present()).filter_map(|thing| match &thing.role {
            Role::Agent(character) => Some((thing, &**character)),
            Role::Target { .. } | Role::Player => None,
        })
    }
}

impl Thing {
    fn is_present(&self) -> bool {
        self.node.is_instance_valid() && self.body.is_instance_valid() && self.node.is_inside_tree()
    }
}

/// Returns the node by which GDScript knows a thing.
pub fn node_of(thing: ThingId) -> Option<Gd<Node3D>> {
    let node = with(|all| Some(all.present(thing)?.node.clone()))?;
    let is_tracker = node.clone().try_cast::<LookaliveTarget>().is_ok_and(|target| target.bind().is_tracker);
    if is_tracker { node.get_parent_node_3d() } else { Some(node) }
}

/// Returns the thing that a node is or stands for. Any other node is tracked from now on, and nobody looks there unasked.
pub fn thing_for(node: &Gd<Node3D>) -> Outcome<ThingId> {
    if !node.is_inside_tree() || godot::init::is_editor_hint() {
        return Err(format!("`{}` is not in a running scene", node.get_name()).into());
    }
    let find = || {
        flush();
        with(|all| {
            let standing_for = all.by_id.iter().filter(|(_, it)| it.is_whole_body && it.body == *node);
            all.id_of(node.instance_id()).or_else(|| standing_for.map(|(&id, _)| id).next())
        })
    };
    let is_marker = node.clone().try_cast::<LookaliveAgent>().is_ok()
        || node.clone().try_cast::<LookaliveTarget>().is_ok();
    let tracked = || {
        let children = node.get_children_ex().include_internal(true).done();
        let mut markers = children.iter_shared().filter_map(|child| child.try_cast::<LookaliveTarget>().ok());
        let marker = markers.find(|marker| marker.bind().is_tracker).unwrap_or_else(|| {
            let tracker = LookaliveTarget::tracker();
            node.clone().add_child_ex(&tracker).internal(InternalMode::BACK).done();
            tracker
        });
        flush();
        with(|all| all.id_of(marker.instance_id()))
    };
    let found = find().or_else(|| (!is_marker).then(tracked).flatten());
    found.ok_or_else(|| format!("`{}` is not in play yet", node.get_name()).into())
}
