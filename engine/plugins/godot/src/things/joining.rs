//! Adds, updates and removes the things of the nodes that have changed.

use std::cell::RefCell;
use std::collections::BTreeSet;

use godot::prelude::*;
use lookalive_engine::{Spec, Stage, ThingId, ThingKind};

use super::placing::placement;
use super::{Character, Role, THINGS, Thing, Things, player};
use crate::math::{to_affine, to_vec3, yaw_of};
use crate::nodes::{LookaliveAgent, LookaliveTarget};
use crate::stage::{self, Outcome};
use crate::{log, runner, tasks};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Change {
    /// The node has entered or left the tree, or what it finds there has changed.
    Tree,
    Properties,
    /// The node has been put elsewhere at once.
    Jump,
}

thread_local!(static CHANGES: RefCell<Vec<(InstanceId, Change)>> = RefCell::default());

pub fn note(node: InstanceId, change: Change) {
    if !godot::init::is_editor_hint() {
        CHANGES.with_borrow_mut(|changes| changes.push((node, change)));
        runner::ensure();
    }
}

/// Takes in the nodes' changes. A node that is out of the tree keeps its thing until the frame ends.
pub fn flush() {
    if CHANGES.with_borrow(Vec::is_empty) || stage::is_busy() {
        return;
    }
    let mut changes = Vec::new();
    for (id, change) in CHANGES.take() {
        let node = Gd::<Node3D>::try_from_instance_id(id).ok();
        THINGS.with_borrow_mut(|all| {
            if let Some(thing) = all.id_of(id).and_then(|thing| all.by_id.get_mut(&thing)) {
                thing.is_in_tree = node.as_ref().is_some_and(|node| node.is_inside_tree());
            }
        });
        changes.extend(node.filter(|node| node.is_inside_tree()).map(|node| (node, change)));
    }
    remove_if(|thing| !thing.is_in_tree && !thing.node.is_instance_valid());
    // An agent's type may name a target.
    changes.sort_by_cached_key(|(node, change)| {
        (*change != Change::Tree, node.clone().try_cast::<LookaliveAgent>().is_ok())
    });
    let mut seen = BTreeSet::new();
    for (node, change) in changes {
        if seen.insert((node.instance_id(), change as u8)) {
            let taken =
                stage::with_stage(|stage| THINGS.with_borrow_mut(|all| all.take_in(stage, &node, change)));
            taken.unwrap_or_else(|error| log::error(&node.get_path().to_string(), error));
        }
    }
    player::follow_camera();
}

pub fn flush_for_frame() {
    flush();
    remove_if(|thing| !thing.is_in_tree);
    player::follow_camera();
}

/// Removes things. When the last node has gone the scene is over, and the next scene's time starts at 0.
fn remove_if(is_gone: impl Fn(&Thing) -> bool) {
    let is_node = |thing: &Thing| !matches!(thing.role, Role::Player);
    let (gone, is_over) = THINGS.with_borrow_mut(|all| {
        let gone = Vec::from_iter(all.by_id.extract_if(.., |_, thing| is_node(thing) && is_gone(thing)));
        if !gone.is_empty() {
            all.by_node.retain(|_, thing| all.by_id.contains_key(thing));
        }
        (gone, !all.by_id.values().any(is_node))
    });
    if gone.is_empty() {
        return;
    }
    for (id, mut thing) in gone {
        thing.release();
        stage::change(|simulation| simulation.remove(id)).ok();
    }
    if is_over {
        super::clear();
        stage::close();
        tasks::end_all();
    }
}

/// Finds each node's thing again in a stage that has loaded a save or started anew, and removes the things that have no node.
pub fn rejoin_all(stage: &mut Stage) {
    let mut unclaimed = BTreeSet::from_iter(stage.added_things());
    let before = THINGS.take().by_id.into_values().filter(Thing::is_present);
    let mut nodes = Vec::from_iter(before.map(|thing| (thing.names(), thing)));
    // A name that is a path is one node's alone, so those names are given out first.
    for which in [1, 0] {
        for (names, thing) in std::mem::take(&mut nodes) {
            let simulation = stage.simulation();
            let is_agent = !matches!(thing.role, Role::Target { .. });
            let fits = |id: &ThingId| {
                simulation.thing(*id).is_ok_and(|it| (it.kind == ThingKind::Agent) == is_agent)
            };
            match simulation.find(&names[which]).filter(|id| fits(id) && unclaimed.remove(id)) {
                Some(id) => {
                    THINGS.with_borrow_mut(|all| all.insert(stage, id, Thing { has_jumped: false, ..thing }))
                }
                None => nodes.push((names, thing)),
            }
        }
    }
    for thing in unclaimed {
        stage.simulation_mut().remove(thing);
    }
    for (_, mut thing) in nodes.into_iter().filter(|(_, thing)| !matches!(thing.role, Role::Player)) {
        thing.release();
        note(thing.node.instance_id(), Change::Tree);
    }
}

impl Things {
    fn take_in(&mut self, stage: &mut Stage, node: &Gd<Node3D>, change: Change) -> Outcome<()> {
        let Some((id, thing)) =
            self.id_of(node.instance_id()).and_then(|id| Some((id, self.by_id.get_mut(&id)?)))
        else {
            return if change == Change::Tree { self.add(stage, Thing::of(node, None)?) } else { Ok(()) };
        };
        match change {
            Change::Jump => {
                thing.has_jumped = true;
                return Ok(());
            }
            Change::Tree => {
                thing.release();
                *thing = Thing { has_jumped: thing.has_jumped, ..Thing::of(node, Some(thing))? };
            }
            Change::Properties => {}
        }
        let spec = thing.spec(Spec::unnamed());
        Ok(stage.redefine(id, spec)?)
    }

    pub(super) fn add(&mut self, stage: &mut Stage, mut thing: Thing) -> Outcome<()> {
        let [name, path] = thing.names();
        // A node that has left the tree gives up its name, as the old scene's nodes must for the new scene's.
        let is_leaving = |id: &ThingId| self.by_id.get(id).is_some_and(|it| !it.is_in_tree);
        if let Some(leaving) = stage.simulation().find(&name).filter(is_leaving) {
            stage.simulation_mut().remove(leaving);
            self.by_id.remove(&leaving).into_iter().for_each(|mut thing| thing.release());
            self.by_node.retain(|_, thing| *thing != leaving);
        }
        let free = [&name, &path].into_iter().find(|name| stage.simulation().find(name).is_none());
        let mut spec = thing.spec(free.map_or_else(Spec::unnamed, |name| Spec::named(name)));
        if let Some((position, rotation)) = placement(&thing) {
            spec = spec.at(position).yaw(yaw_of(rotation));
        }
        let id = match thing.role {
            Role::Target { .. } => stage.add_target(spec)?,
            Role::Agent(_) | Role::Player => stage.add_agent(spec)?.into(),
        };
        self.insert(stage, id, thing);
        Ok(())
    }

    fn insert(&mut self, stage: &Stage, id: ThingId, mut thing: Thing) {
        let agent = stage.simulation().as_agent(id).ok();
        match &mut thing.role {
            Role::Agent(character) => (character.id, character.eyes) = (agent, None),
            Role::Target { last, .. } => *last = None,
            Role::Player => self.player = agent,
        }
        self.by_node.insert(thing.node.instance_id(), id);
        self.by_id.insert(id, thing);
    }
}

impl Thing {
    pub(super) fn new(node: Gd<Node3D>, body: Gd<Node3D>, role: Role) -> Self {
        let world = node.get_world_3d();
        Self {
            node,
            body,
            is_whole_body: true,
            world,
            sight_mask: 1,
            role,
            has_jumped: true,
            is_in_tree: true,
        }
    }

    /// Reads a node's surroundings. `before` is what the node was, if it has been in play.
    fn of(node: &Gd<Node3D>, before: Option<&Self>) -> Outcome<Self> {
        if let Ok(target) = node.clone().try_cast::<LookaliveTarget>() {
            let (bounds, is_whole_body) = target.bind().bounds();
            let body = node.get_parent_node_3d().unwrap_or_else(|| node.clone());
            let role = Role::Target { bounds, scale: Default::default(), last: None };
            return Ok(Self { is_whole_body, ..Self::new(node.clone(), body, role) });
        }
        let agent = node.clone().try_cast::<LookaliveAgent>().map_err(|_| "this is no Lookalive node")?;
        let earlier =
            before.and_then(|thing| if let Role::Agent(it) = &thing.role { Some(it) } else { None });
        let rig = agent.bind().rig();
        let rig_problem = rig.as_ref().err().map(ToString::to_string);
        if let Some(problem) =
            rig_problem.as_ref().filter(|_| earlier.is_none_or(|it| it.rig_problem != rig_problem))
        {
            log::error(&node.get_path().to_string(), problem);
        }
        let (id, last_look) = earlier.map_or((None, None), |it| (it.id, it.last_look));
        let character = Character {
            id,
            rig: rig.ok(),
            rig_problem,
            frame: None,
            gaze: None,
            expressions: Vec::new(),
            weights: agent.bind().weights(),
            eyes: None,
            last_look,
        };
        let body = agent.bind().get_character_body();
        Ok(Self::new(node.clone(), body, Role::Agent(Box::new(character))))
    }

    /// Returns the name that the thing wants, and the name that it takes if another thing has the first.
    fn names(&self) -> [String; 2] {
        let wanted = match self.role {
            Role::Agent(_) => self.node.clone().cast::<LookaliveAgent>().bind().wanted_name(&self.body),
            Role::Target { .. } => self.node.clone().cast::<LookaliveTarget>().bind().wanted_name(),
            Role::Player => return ["player", "camera"].map(String::from),
        };
        [wanted, self.node.get_path().to_string()]
    }

    /// Adds the node's properties to a description.
    fn spec(&mut self, named: Spec) -> Spec {
        match &mut self.role {
            Role::Agent(character) => {
                let agent = self.node.clone().cast::<LookaliveAgent>();
                self.sight_mask = agent.bind().sight_mask;
                let frame = character.rig.as_ref().and_then(|rig| rig.body_frame());
                agent.bind().spec(named, frame.map(|frame| frame.eye_height))
            }
            Role::Target { bounds, scale, .. } => {
                *scale = super::placing::scale_of(to_affine(self.node.get_global_transform()));
                self.node.clone().cast::<LookaliveTarget>().bind().spec(named, to_vec3(bounds.size) * *scale)
            }
            Role::Player => named.tags(&["player"]),
        }
    }

    /// Gives the blend shapes back to the game's animation.
    fn release(&mut self) {
        if let Role::Agent(character) = &mut self.role {
            character.rig.iter_mut().for_each(|rig| rig.raise(&[]));
        }
    }
}
