//! Applies a scene file to the world, changing only what was edited.

use hecs::Component;
use serde::{Deserialize, Serialize};

use super::Simulation;
use super::cohorts::TILE;
use crate::attention::{Attention, FarAttention, GazeControls};
use crate::base::{AgentId, Data, Name, Place, Purpose, Reference, ThingId, TickOffset, stream};
use crate::body::{Body, with_animator};
use crate::components::{EyeOffset, MarkerArea, MarkerFacing, Muffle, Target, ThingKind, Transform};
use crate::hierarchy;
use crate::navigation::{Door, Driver, HostMovement, OnRoute, Seating, Walker};
use crate::physics::Dynamic;
use crate::scene::{AgentSpec, Scene, ThingSpec};
use crate::spatial::{Zone, tile_order};
use crate::tasks::{Roaming, Uses};

/// The edge of the tiles by which a crowd's members are sorted before they are spawned, in metres.
const CROWD_TILE: f32 = 48.0;

/// The gaze controls that the scene gives an agent, kept so that they can be restored.
#[derive(Serialize, Deserialize)]
pub(crate) struct SceneGaze {
    active: bool,
    gaze_override: Option<Name>,
}

impl SceneGaze {
    pub(crate) fn of(spec: &ThingSpec) -> Self {
        Self { active: spec.agent.gaze_active, gaze_override: name_of(&spec.agent.gaze_override) }
    }
}

impl Simulation {
    /// Applies the differences between two versions of a scene. `before` is the version in effect, which at the start
    /// is an empty scene.
    pub(crate) fn apply_scene(&mut self, before: &Scene, scene: &Scene) {
        self.space.has_new_layout |= self.space.ground != scene.built_ground;
        self.space.ground = scene.built_ground.clone();
        self.reseed(self.options.seed.unwrap_or(scene.seed));
        // The edit may have mended the cause of a fault. A fault that is not mended is reported again.
        self.faults.forget(|_| true);
        for (name, old) in &before.things {
            let stays = scene.things.get(name).is_some_and(|new| new.kind == old.kind);
            if let Some(thing) = self.find(name).filter(|_| !stays) {
                self.remove(thing);
            }
        }
        let mut added = Vec::new();
        let mut to_place = Vec::new();
        let mut moved = Vec::new();
        for (name, new) in &scene.things {
            match (before.things.get(name), self.find(name)) {
                // An unedited thing is left alone, so a thing that a script has removed stays removed.
                (Some(old), _) if old == new => {}
                (Some(old), Some(thing)) => {
                    self.edit(thing, old, new);
                    to_place.extend(is_placed_anew(old, new).then_some(name));
                    moved.extend(
                        (old.transform() != new.transform() || old.shape != new.shape).then_some(thing),
                    );
                }
                (_, from_a_script) => {
                    if let Some(thing) = from_a_script {
                        self.remove(thing);
                    }
                    added.push(name);
                }
            }
        }

        let is_new = |name: &Name| added.binary_search(&name).is_ok();
        let has_new_parent =
            |spec: &ThingSpec| spec.parent.as_ref().is_some_and(|parent| is_new(&parent.name));
        to_place.extend(
            scene
                .things
                .iter()
                .filter(|&(name, spec)| has_new_parent(spec) && !is_new(name))
                .map(|(name, _)| name),
        );
        self.reserve_for(added.iter().map(|&name| &scene.things[name]));
        let mut in_order: Vec<_> =
            added.iter().chain(&to_place).map(|&name| (name, &scene.things[name])).collect();
        // A parent is in its place before its children are put in theirs.
        in_order.sort_by_cached_key(|&(name, spec)| (scene.ancestors(spec).count(), spawn_order(name, spec)));
        for (name, spec) in in_order {
            if is_new(name) {
                self.add(name, spec);
            } else if let Some(thing) = self.find(name) {
                self.place_as_written(thing, spec);
            }
        }
        for (name, new) in &scene.things {
            let wanted = &new.agent.gaze_override;
            let edited = before.things.get(name).is_none_or(|old| old.agent.gaze_override != *wanted);
            let renewed = is_new(name) || wanted.as_ref().is_some_and(|wanted| is_new(&wanted.name));
            if let Some(agent) = self.find_agent(name).filter(|_| edited || renewed) {
                self.restore_gaze_override(agent);
            }
            let old = before.things.get(name).filter(|_| !is_new(name)).map(|old| &*old.agent);
            if let Some(agent) = self.find_agent(name).filter(|_| old != Some(&new.agent)) {
                self.start_as_written(agent, old, &new.agent);
            }
        }
        self.bring_along(&moved);
        self.space.zones.update(&self.world);
    }

    /// Restores the gaze override that the scene gives an agent.
    pub(crate) fn restore_gaze_override(&mut self, agent: AgentId) {
        if let Ok((scene, controls)) = self.world.query_one_mut::<(&SceneGaze, &mut GazeControls)>(agent.0) {
            let thing = scene.gaze_override.as_ref().and_then(|name| self.by_name.get(name));
            controls.set_override(thing.copied().map(Place::Thing));
        }
    }

    #[cfg_attr(not(feature = "script"), expect(dead_code, reason = "only scripts are withdrawn"))]
    pub(crate) fn restore_gaze_switch(&mut self, agent: ThingId) {
        if let Ok((scene, controls)) = self.world.query_one_mut::<(&SceneGaze, &mut GazeControls)>(agent.0) {
            controls.set_active(scene.active);
        }
    }

    fn reseed(&mut self, seed: u64) {
        if std::mem::replace(&mut self.seed, seed) != seed {
            for (name, roaming) in self.world.query_mut::<(&Name, &mut Roaming)>() {
                roaming.random = stream(seed, name, Purpose::Wander);
            }
            for (name, mut attention, body) in self.world.query_mut::<(&Name, Attention<'_>, &mut Body)>() {
                attention.reseed(name, seed);
                body.reseed(name, seed);
            }
            for (name, attention) in self.world.query_mut::<(&Name, &mut FarAttention)>() {
                attention.reseed(stream(seed, name, Purpose::Pick));
            }
        }
    }

    /// Spawns a thing. No other thing may have the name.
    pub(crate) fn add(&mut self, name: &Name, spec: &ThingSpec) -> ThingId {
        let parent = self.written_parent(spec);
        let thing = ThingId(self.spawn(name, spec, spec.start_transform(parent.map(|(_, frame)| frame))));
        self.by_name.insert(name.clone(), thing);
        self.put(thing, spec.door.map(|settings| Door::new(settings, self.clock)));
        self.put(
            thing,
            (spec.kind == ThingKind::Zone).then_some(Zone { shape: spec.shape, light: spec.light }),
        );
        self.set_collider(thing, spec);
        self.assign_model(thing, spec);
        if let Some((parent, _)) = parent {
            self.hierarchy.attach(&self.world, &self.space, thing, parent, spec.joint, self.clock);
        }
        self.start_route(thing, spec);
        self.put(thing, spec.is_dynamic.then(Dynamic::default));
        if self.clock.has_started() {
            self.changed_targets.insert(thing, (spec.target.importance, false));
        }
        self.give_sequence(thing, name_of(&spec.agent.sequence));
        self.give_sensors(thing, &spec.agent.sensors);
        self.give_plan(AgentId(thing.0), spec.agent.plan.as_ref());
        thing
    }

    /// Applies an edit of an agent type to an agent that was added during play.
    pub(crate) fn retype(&mut self, thing: ThingId, old: &ThingSpec, new: &ThingSpec) {
        self.edit(thing, old, new);
        if is_placed_anew(old, new) {
            self.place_as_written(thing, new);
        }
        if old.agent.gaze_override != new.agent.gaze_override {
            self.restore_gaze_override(AgentId(thing.0));
        }
    }

    /// Returns the parent that a spec names and that parent's transform, unless a script has removed the parent.
    fn written_parent(&self, spec: &ThingSpec) -> Option<(ThingId, Transform)> {
        let parent = self.find(&spec.parent.as_ref()?.name)?;
        Some((parent, hierarchy::frame_of(&self.world, parent, spec.joint, self.clock)?))
    }

    /// Gives a thing the parent that its spec names, and puts the thing at the spec's place on that parent.
    fn place_as_written(&mut self, thing: ThingId, spec: &ThingSpec) {
        let parent = self.written_parent(spec);
        self.hierarchy.detach(&self.world, thing, self.clock);
        if parent.is_none() && spec.parent.is_some() {
            return;
        }
        if let Ok((transform, door)) =
            self.world.query_one_mut::<(&mut Transform, Option<&mut Door>)>(thing.0)
        {
            *transform = spec.start_transform(parent.map(|(_, frame)| frame));
            if let Some((door, settings)) = door.zip(spec.door) {
                *door = Door::new(settings, self.clock);
            }
        }
        self.note_moved(thing);
        // A script may have made the parent ride on this thing, and a ring must not come of that.
        if let Some((parent, _)) = parent.filter(|&(parent, _)| {
            self.hierarchy.frame_for(&self.world, thing, parent, spec.joint, self.clock).is_ok()
        }) {
            self.hierarchy.attach(&self.world, &self.space, thing, parent, spec.joint, self.clock);
        }
    }

    /// Applies the edits of a thing's transform and of its door. A door keeps its state unless that was edited.
    fn edit_transform(&mut self, thing: ThingId, old: &ThingSpec, new: &ThingSpec) {
        let door = self.world.remove_one::<Door>(thing.0).ok();
        let Ok(transform) = self.world.query_one_mut::<&mut Transform>(thing.0) else { return };
        let mut closed = door.as_ref().map_or(*transform, |door| door.closed(old.shape, *transform));
        if old.parent.is_none() && new.parent.is_none() {
            apply_edit(&mut closed.position, &old.at, &new.at);
            apply_edit(&mut closed.yaw, &old.transform().yaw, &new.transform().yaw);
            apply_edit(&mut closed.tilt, &old.tilt, &new.tilt);
        }
        let door =
            new.door.map(|settings| door.unwrap_or_else(|| Door::new(settings, self.clock)).edited(settings));
        *transform = door
            .as_ref()
            .map_or(closed, |door| closed.to_world(door.settings.offset(new.shape, door.openness)));
        self.put(thing, door);
    }

    fn edit(&mut self, thing: ThingId, old: &ThingSpec, new: &ThingSpec) {
        self.note_target(thing);
        self.edit_transform(thing, old, new);
        if old.transform() != new.transform() {
            // What only lies on top of the thing stays where the file has it.
            self.space.put(thing, &self.world);
            self.space.displaced.remove(&thing);
        }
        if let Ok(zone) = self.world.query_one_mut::<&mut Zone>(thing.0) {
            zone.shape = new.shape;
            apply_edit(&mut zone.light, &old.light, &new.light);
        }
        if let Ok((target, data, uses)) =
            self.world.query_one_mut::<(&mut Target, &mut Data, &mut Uses)>(thing.0)
        {
            *uses = new.uses;
            apply_edit(&mut target.importance, &old.target.importance, &new.target.importance);
            apply_edit(&mut target.lookable, &old.target.lookable, &new.target.lookable);
            apply_edit(&mut target.tags, &old.target.tags, &new.target.tags);
            data.retain(|key, _| new.data.contains_key(key) || !old.data.contains_key(key));
            let edited = new.data.iter().filter(|&(key, value)| old.data.get(key) != Some(value));
            data.extend(edited.map(|(key, value)| (key.clone(), value.clone())));
        }
        if old.agent.personality != new.agent.personality {
            let edited = self.personality_for(new);
            self.change_personality(AgentId(thing.0), |active_personality| *active_personality = edited);
        }
        if let Ok((controls, scene_gaze, seating, roaming)) =
            self.world
                .query_one_mut::<(&mut GazeControls, &mut SceneGaze, &mut Seating, &mut Roaming)>(thing.0)
        {
            *scene_gaze = SceneGaze::of(new);
            seating.eye_height = new.agent.eye_height;
            if new.parent.is_none() {
                roaming.home = new.at;
            }

            if old.agent.gaze_active != new.agent.gaze_active {
                controls.set_active(new.agent.gaze_active);
            }
        }
        if new.kind == ThingKind::Agent {
            self.set_driver(thing, &new.agent);
        }
        if old.at != new.at {
            self.note_moved(thing);
        }
        if old.agent.sequence != new.agent.sequence {
            self.give_sequence(thing, name_of(&new.agent.sequence));
        }
        if old.agent.sensors != new.agent.sensors {
            self.give_sensors(thing, &new.agent.sensors);
        }
        if old.agent.plan != new.agent.plan {
            self.give_plan(AgentId(thing.0), new.agent.plan.as_ref());
        }
        self.put(thing, Some(new.color));
        self.put(thing, Some(eye_offset(new)));
        self.set_collider(thing, new);
        self.assign_model(thing, new);
        if old.is_dynamic != new.is_dynamic {
            self.put(thing, new.is_dynamic.then(Dynamic::default));
        }
        match (&new.route, self.world.query_one_mut::<&mut OnRoute>(thing.0)) {
            (Some(route), Ok(on_route)) if old.at == new.at => on_route.edit(route.clone()),
            _ if old.at != new.at || old.route != new.route => self.start_route(thing, new),
            _ => {}
        }
    }

    /// Gives an agent a `Walker` or a `HostMovement`, whichever its driver needs.
    fn set_driver(&mut self, agent: ThingId, spec: &AgentSpec) {
        let is_player = spec.driver == Driver::Player;
        match (
            spec.driver,
            self.world.query_one_mut::<(Option<&mut Walker>, Option<&mut HostMovement>)>(agent.0),
        ) {
            (Driver::Host, Ok((_, Some(host)))) => host.walk_speed = spec.walk_speed,
            (Driver::Engine | Driver::Player, Ok((Some(walker), _))) => {
                walker.set_is_player(is_player);
                walker.walk_speed = spec.walk_speed;
                walker.reset_avoidance();
            }
            (driver, _) => {
                self.put(agent, (driver == Driver::Host).then(|| HostMovement::new(spec.walk_speed)));
                let turn_speed =
                    with_animator(&self.world, agent, |animator| animator.settings.stance.turn_speed);
                let walker = turn_speed.map(|turn_speed| Walker::new(spec.walk_speed, turn_speed, is_player));
                self.put(agent, walker.filter(|_| driver != Driver::Host));
                self.hierarchy.update_support(&self.world, agent);
                self.tasks.wake(&self.world, agent);
            }
        }
    }

    fn set_collider(&mut self, thing: ThingId, spec: &ThingSpec) {
        let Some(collider) = spec.collider() else {
            let is_zone = spec.kind == ThingKind::Zone;
            self.put(thing, spec.yaw.filter(|_| !is_zone).map(|_| MarkerFacing));
            self.put(thing, spec.area.map(MarkerArea));
            return;
        };
        self.put(thing, Some(collider));
        self.put(thing, (spec.muffle > 0.0).then_some(Muffle(spec.muffle)));
        self.put(thing, spec.impact_sound.clone());
        if spec.uses.item || spec.is_dynamic || spec.route.is_some() || spec.door.is_some() {
            self.mark_movable(thing);
        }
        if spec.agent.script.is_some() || spec.agent.plan.is_some() {
            self.keep_memory_for_scripts(thing);
        }
        self.space.put(thing, &self.world);
        self.index_tags(thing);
    }

    fn start_route(&mut self, thing: ThingId, spec: &ThingSpec) {
        self.put(thing, spec.route.clone().map(|route| OnRoute::new(route, spec.at, self.clock)));
    }

    /// Inserts a component, or removes it if `component` is `None`. Nothing happens if the thing has been removed, or
    /// lacks the component to remove.
    pub(crate) fn put<C: Component>(&mut self, thing: ThingId, component: Option<C>) {
        match component {
            Some(component) => drop(self.world.insert_one(thing.0, component)),
            None => drop(self.world.remove_one::<C>(thing.0)),
        }
    }
}

/// Returns the key by which things are sorted before they are spawned. A large crowd is fast only if agents are
/// neighbours in memory when they are neighbours on the ground, and when their slow updates fall in the same tick. Ties
/// stay in the order of names.
fn spawn_order(name: &Name, spec: &ThingSpec) -> (bool, u64, u16) {
    if spec.is_of_a_crowd {
        (true, tile_order(spec.at, CROWD_TILE), TickOffset::of(name).0)
    } else {
        (false, tile_order(spec.at, TILE), 0)
    }
}

/// Returns whether an edit changes a thing's parent, or its place on a parent.
fn is_placed_anew(old: &ThingSpec, new: &ThingSpec) -> bool {
    old.parent != new.parent
        || old.joint != new.joint
        || (new.parent.is_some() && old.transform() != new.transform())
}

fn name_of(reference: &Option<Reference>) -> Option<Name> {
    reference.as_ref().map(|reference| reference.name.clone())
}

pub(crate) fn eye_offset(spec: &ThingSpec) -> EyeOffset {
    EyeOffset::upright(if spec.kind == ThingKind::Agent { spec.agent.eye_height } else { 0.0 })
}

/// Overwrites `live` only if the file's value was edited, so that a change made during play survives a reload.
fn apply_edit<T: PartialEq + Clone>(live: &mut T, old: &T, new: &T) {
    if old != new {
        live.clone_from(new);
    }
}
