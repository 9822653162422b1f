//! Brings the world in line with a scene file, touching only what was edited.

use hecs::Component;

use super::Simulation;
use crate::attention::{Attention, GazeControls};
use crate::base::{AgentId, Data, Name, Place, Purpose, Reference, ThingId, TickOffset, stream};
use crate::body::Body;
use crate::components::{EyeOffset, MarkerFacing, Target, ThingKind, Transform};
use crate::navigation::{Driver, HostMovement, OnRoute, Seating, Walker};
use crate::physics::Dynamic;
use crate::scene::{AgentSpec, Scene, ThingSpec};
use crate::spatial::tile_order;
use crate::tasks::{Roaming, Uses};

/// Metres.
const TILE: f32 = 24.0;
const CROWD_TILE: f32 = 48.0;

/// What the scene says of an agent's gaze, for going back to it.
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
    /// `before` is the version in effect: an empty scene at the start.
    pub(crate) fn apply_scene(&mut self, before: &Scene, scene: &Scene) {
        self.space.has_new_layout |= self.space.ground != scene.built_ground;
        self.space.ground = scene.built_ground.clone();
        self.reseed(self.options.seed.unwrap_or(scene.seed));
        // The cause may have lain in the scene. What is not mended is reported again.
        self.faults.forget(|_| true);
        for (name, old) in &before.things {
            let stays = scene.things.get(name).is_some_and(|new| new.kind == old.kind);
            if let Some(thing) = self.find(name).filter(|_| !stays) {
                self.remove(thing);
            }
        }
        let mut added = Vec::new();
        for (name, new) in &scene.things {
            match (before.things.get(name), self.find(name)) {
                // This also leaves out what a script has removed.
                (Some(old), _) if old == new => {}
                (Some(old), Some(thing)) => self.edit(thing, old, new),
                (_, from_a_script) => {
                    from_a_script.into_iter().for_each(|thing| self.remove(thing));
                    added.push(name);
                }
            }
        }

        let mut newcomers: Vec<_> = added.iter().map(|&name| (name, &scene.things[name])).collect();
        newcomers.sort_by_cached_key(|&(name, spec)| place_in_memory(name, spec));
        self.reserve_for(newcomers.iter().map(|&(_, spec)| spec));
        newcomers.into_iter().for_each(|(name, spec)| _ = self.add(name, spec));
        for (name, new) in &scene.things {
            let wanted = &new.agent.gaze_override;
            let edited = before.things.get(name).is_none_or(|old| old.agent.gaze_override != *wanted);
            let is_new = |name| added.binary_search(&name).is_ok();
            let renewed = is_new(name) || wanted.as_ref().is_some_and(|wanted| is_new(&wanted.name));
            if let Some(agent) = self.find_agent(name).filter(|_| edited || renewed) {
                self.restore_gaze_override(agent);
            }
        }
    }

    /// Goes back to what the scene says.
    pub(crate) fn restore_gaze_override(&mut self, agent: AgentId) {
        if let Ok((scene, controls)) = self.world.query_one_mut::<(&SceneGaze, &mut GazeControls)>(agent.0) {
            controls.gaze_override = scene
                .gaze_override
                .as_ref()
                .and_then(|name| self.by_name.get(name))
                .copied()
                .map(Place::Thing);
        }
    }

    #[cfg_attr(not(feature = "script"), expect(dead_code, reason = "only scripts are withdrawn"))]
    pub(crate) fn restore_gaze_switch(&mut self, agent: ThingId) {
        if let Ok((scene, controls)) = self.world.query_one_mut::<(&SceneGaze, &mut GazeControls)>(agent.0) {
            controls.active = scene.active;
        }
    }

    fn reseed(&mut self, seed: u64) {
        if std::mem::replace(&mut self.seed, seed) != seed {
            for (name, mut attention, body, roaming) in
                self.world.query_mut::<(&Name, Attention<'_>, &mut Body, &mut Roaming)>()
            {
                roaming.random = stream(seed, name, Purpose::Wander);
                attention.reseed(name, seed);
                body.reseed(name, seed);
            }
        }
    }

    /// The name must be free.
    pub(crate) fn add(&mut self, name: &Name, spec: &ThingSpec) -> ThingId {
        let thing = ThingId(self.spawn(name, spec));
        self.by_name.insert(name.clone(), thing);
        self.fit_shape(thing, spec);
        self.give_looks(thing, spec);
        self.start_route(thing, spec);
        self.put(thing, spec.is_dynamic.then(Dynamic::default));
        if self.clock.has_started() {
            self.touched.insert(thing, (spec.target.importance, false));
        }
        self.give_sequence(thing, name_of(&spec.agent.sequence));
        self.give_sensors(thing, &spec.agent.sensors);
        self.give_plan(AgentId(thing.0), spec.agent.plan.as_ref());
        thing
    }

    /// Applies an edit of its agent type to a thing that is not the scene's.
    pub(crate) fn retype(&mut self, thing: ThingId, old: &ThingSpec, new: &ThingSpec) {
        self.edit(thing, old, new);
        if old.agent.gaze_override != new.agent.gaze_override {
            self.restore_gaze_override(AgentId(thing.0));
        }
    }

    fn edit(&mut self, thing: ThingId, old: &ThingSpec, new: &ThingSpec) {
        self.note_target(thing);
        if let Ok(transform) = self.world.query_one_mut::<&mut Transform>(thing.0) {
            apply_edit(&mut transform.position, &old.at, &new.at);
            apply_edit(&mut transform.yaw, &old.transform().yaw, &new.transform().yaw);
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
            (*scene_gaze, seating.eye_height, roaming.home) =
                (SceneGaze::of(new), new.agent.eye_height, new.at);

            apply_edit(&mut controls.active, &old.agent.gaze_active, &new.agent.gaze_active);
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
        self.fit_shape(thing, new);
        self.give_looks(thing, new);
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
                walker.take_bearings();
            }
            (driver, _) => {
                self.put(agent, (driver == Driver::Host).then(|| HostMovement::new(spec.walk_speed)));
                self.put(agent, (driver != Driver::Host).then(|| Walker::new(spec.walk_speed, is_player)));
            }
        }
    }

    fn fit_shape(&mut self, thing: ThingId, spec: &ThingSpec) {
        let Some(collider) = spec.collider() else { return self.put(thing, spec.yaw.map(|_| MarkerFacing)) };
        self.put(thing, Some(collider));
        self.space.put(thing, &self.world);
        self.index_tags(thing);
    }

    fn start_route(&mut self, thing: ThingId, spec: &ThingSpec) {
        self.put(thing, spec.route.clone().map(|route| OnRoute::new(route, spec.at, self.clock)));
    }

    /// Sets a component or takes it away. Either is nothing to a thing that has gone or lacks it.
    pub(crate) fn put<C: Component>(&mut self, thing: ThingId, component: Option<C>) {
        match component {
            Some(component) => drop(self.world.insert_one(thing.0, component)),
            None => drop(self.world.remove_one::<C>(thing.0)),
        }
    }
}

/// A large crowd depends on neighbours on the ground being neighbours in memory, and likewise those whose turns
/// fall in the same tick. Ties are left in the order of names.
fn place_in_memory(name: &Name, spec: &ThingSpec) -> (bool, u64, u16) {
    match spec.is_of_a_crowd {
        true => (true, tile_order(spec.at, CROWD_TILE), TickOffset::of(name).0),
        false => (false, tile_order(spec.at, TILE), 0),
    }
}

fn name_of(reference: &Option<Reference>) -> Option<Name> {
    reference.as_ref().map(|reference| reference.name.clone())
}

pub(crate) fn eye_offset(spec: &ThingSpec) -> EyeOffset {
    EyeOffset::upright(if spec.kind == ThingKind::Agent { spec.agent.eye_height } else { 0.0 })
}

/// What play has made of a value stays, unless the file's value was edited.
fn apply_edit<T: PartialEq + Clone>(live: &mut T, old: &T, new: &T) {
    if old != new {
        live.clone_from(new);
    }
}
