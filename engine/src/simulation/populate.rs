//! Brings the world in line with a scene file, touching only what was edited.

use std::collections::BTreeMap;
use std::sync::Arc;

use hecs::{Component, EntityBuilder};

use super::{DEFAULT_PERSONALITY, Scene, Simulation, ThingSpec};
use crate::attention::{GazeControls, Mind, Personality};
use crate::body::Body;
use crate::locomotion::{OnRoute, Walker};
use crate::space::{Collider, Shape};
use crate::tasks::Agenda;
use crate::world::{
    AgentId, Data, Focus, MarkerFacing, Name, Pace, Place, Stature, Target, TaskCues, ThingId, ThingKind,
    Transform, wrap_degrees,
};

/// An agent's capsule, as multiples of its eye height.
const AGENT_HEIGHT: f32 = 1.1;
const AGENT_RADIUS: f32 = 0.15;

/// The `gaze_override` that the scene gives an agent.
struct SceneOverride(Option<Name>);

impl Simulation {
    /// Agents keep their memory and their look.
    pub(crate) fn set_personalities(&mut self, personalities: BTreeMap<Name, Arc<Personality>>) {
        for mind in self.world.query_mut::<&mut Mind>() {
            if let Some(personality) = personalities.get(&mind.personality_name) {
                mind.personality = Arc::clone(personality);
            }
        }
        self.personalities = personalities;
    }

    /// `before` is the version in effect: an empty scene at the start.
    pub(crate) fn apply_scene(&mut self, before: &Scene, scene: &Scene) {
        self.space.ground = scene.ground;
        self.reseed(self.options.seed.unwrap_or(scene.seed));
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
                _ => {
                    self.add(name, new);
                    added.push(name);
                }
            }
        }
        for (name, new) in &scene.things {
            let wanted = &new.agent.gaze_override;
            let edited = before.things.get(name).is_none_or(|old| old.agent.gaze_override != *wanted);
            let is_new = |name| added.binary_search(&name).is_ok();
            let renewed = is_new(name) || wanted.as_ref().is_some_and(|wanted| is_new(&wanted.name));
            if let Some(agent) = self.find_agent(name).filter(|_| edited || renewed) {
                self.put(
                    agent.into(),
                    Some(SceneOverride(wanted.as_ref().map(|wanted| wanted.name.clone()))),
                );
                self.restore_gaze_override(agent);
            }
        }
    }

    /// Goes back to what the scene says.
    pub(crate) fn restore_gaze_override(&mut self, agent: AgentId) {
        if let Ok((wanted, controls)) =
            self.world.query_one_mut::<(&SceneOverride, &mut GazeControls)>(agent.0)
        {
            controls.gaze_override =
                wanted.0.as_ref().and_then(|name| self.by_name.get(name)).copied().map(Place::Thing);
        }
    }

    fn reseed(&mut self, seed: u64) {
        if std::mem::replace(&mut self.seed, seed) != seed {
            for (name, mind, body) in self.world.query_mut::<(&Name, &mut Mind, &mut Body)>() {
                mind.reseed(name, seed);
                body.reseed(name, seed);
            }
        }
    }

    fn add(&mut self, name: &Name, spec: &ThingSpec) {
        let transform = Transform { position: spec.at, yaw: heading(spec) };
        let mut parts = EntityBuilder::new();
        parts.add_bundle((name.clone(), spec.kind, transform, stature(spec), spec.color));
        if spec.is_target() {
            parts.add_bundle((spec.target.clone(), spec.data.clone()));
        }
        if spec.kind == ThingKind::Agent {
            let mut walker = Walker::default();
            (walker.driver, walker.walk_speed) = (spec.agent.driver, spec.agent.walk_speed);
            parts.add_bundle((
                Mind::new(name, self.personality_of(spec), self.seed, self.clock),
                Body::new(name, transform.yaw, self.seed, self.clock),
                GazeControls { active: spec.agent.gaze_active, ..GazeControls::default() },
                SceneOverride(None),
                walker,
                Agenda::default(),
                TaskCues::default(),
                Focus::default(),
                Pace::default(),
            ));
        }
        let thing = ThingId(self.world.spawn(parts.build()));
        self.by_name.insert(name.clone(), thing);
        self.fit_shape(thing, spec);
        self.start_route(thing, spec);
        if self.clock.has_started() {
            self.touched.insert(thing, (spec.target.importance, false));
        }
    }

    fn edit(&mut self, thing: ThingId, old: &ThingSpec, new: &ThingSpec) {
        self.note_target(thing);
        if let Ok(transform) = self.world.query_one_mut::<&mut Transform>(thing.0) {
            apply_edit(&mut transform.position, &old.at, &new.at);
            apply_edit(&mut transform.yaw, &heading(old), &heading(new));
        }
        if let Ok((target, data)) = self.world.query_one_mut::<(&mut Target, &mut Data)>(thing.0) {
            apply_edit(&mut target.importance, &old.target.importance, &new.target.importance);
            apply_edit(&mut target.lookable, &old.target.lookable, &new.target.lookable);
            apply_edit(&mut target.tags, &old.target.tags, &new.target.tags);
            data.retain(|key, _| new.data.contains_key(key) || !old.data.contains_key(key));
            let edited = new.data.iter().filter(|&(key, value)| old.data.get(key) != Some(value));
            data.extend(edited.map(|(key, value)| (key.clone(), value.clone())));
        }
        let personality = self.personality_of(new);
        if let Ok((mind, walker, controls)) =
            self.world.query_one_mut::<(&mut Mind, &mut Walker, &mut GazeControls)>(thing.0)
        {
            if old.agent.personality != new.agent.personality {
                (mind.personality_name, mind.personality) = personality;
            }
            (walker.driver, walker.walk_speed) = (new.agent.driver, new.agent.walk_speed);
            apply_edit(&mut controls.active, &old.agent.gaze_active, &new.agent.gaze_active);
        }
        self.put(thing, Some(new.color));
        self.put(thing, Some(stature(new)));
        self.fit_shape(thing, new);
        match (&new.route, self.world.query_one_mut::<&mut OnRoute>(thing.0)) {
            (Some(route), Ok(on_route)) if old.at == new.at => on_route.edit(route.clone()),
            _ if old.at != new.at || old.route != new.route => self.start_route(thing, new),
            _ => {}
        }
    }

    fn fit_shape(&mut self, thing: ThingId, spec: &ThingSpec) {
        let (shape, lift) = match spec.kind {
            ThingKind::Marker => return self.put(thing, spec.yaw.map(|_| MarkerFacing)),
            ThingKind::Agent => {
                let [radius, height] =
                    [AGENT_RADIUS, AGENT_HEIGHT].map(|share| share * spec.agent.eye_height);
                (Shape::Capsule { radius, height }, height / 2.0)
            }
            _ => (spec.shape, 0.0),
        };
        let collider = Collider { shape, layer: spec.layer.clone(), lift };
        if let Ok(transform) = self.world.query_one_mut::<&Transform>(thing.0) {
            self.space.insert(thing, &collider, *transform);
        }
        self.put(thing, Some(collider));
    }

    fn start_route(&mut self, thing: ThingId, spec: &ThingSpec) {
        self.put(thing, spec.route.clone().map(|route| OnRoute::new(route, spec.at, self.clock)));
    }

    fn personality_of(&self, spec: &ThingSpec) -> (Name, Arc<Personality>) {
        let name = spec
            .agent
            .personality
            .as_ref()
            .map_or_else(|| DEFAULT_PERSONALITY.into(), |named| named.name.clone());
        let personality = self.personalities.get(&name).cloned().unwrap_or_default();
        (name, personality)
    }

    /// Sets a component or takes it away. Either is nothing to a thing that has gone or lacks it.
    pub(super) fn put<C: Component>(&mut self, thing: ThingId, component: Option<C>) {
        match component {
            Some(component) => drop(self.world.insert_one(thing.0, component)),
            None => drop(self.world.remove_one::<C>(thing.0)),
        }
    }
}

fn heading(spec: &ThingSpec) -> f32 {
    wrap_degrees(spec.yaw.unwrap_or(0.0))
}

fn stature(spec: &ThingSpec) -> Stature {
    Stature(if spec.kind == ThingKind::Agent { spec.agent.eye_height } else { 0.0 })
}

/// What play has made of a value stays, unless the file's value was edited.
fn apply_edit<T: PartialEq + Clone>(live: &mut T, old: &T, new: &T) {
    if old != new {
        live.clone_from(new);
    }
}
