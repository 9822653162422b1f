//! The description that a game gives of a thing that it adds.

use crate::project::FileKind;
use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::base::{Name, Reference, TURN};
use crate::components::{IMPORTANCE, ThingKind};
use crate::config::Source;
use crate::navigation::Driver;
use crate::scene::{BODY_RADIUS, EYE_HEIGHT, ThingSpec};
use crate::simulation::{Error, Simulation, checked, checked_point, refused};
use crate::spatial::Shape;

/// A thing to be added to a [`Stage`](crate::Stage), with a scene's fields, defaults and ranges.
///
/// Nothing is checked until the thing is added. A field that the thing's kind lacks is refused then.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[must_use]
pub struct Spec {
    pub(crate) name: Name,
    pub(crate) is_unnamed: bool,
    pub(crate) agent_type: Option<Name>,
    at: Option<Vec3>,
    yaw: Option<f32>,
    pub(crate) personality: Option<Name>,
    pub(crate) script: Option<Name>,
    eye_height: Option<f32>,
    radius: Option<f32>,
    is_walked_by_engine: bool,
    shape: Option<Shape>,
    layer: Option<Name>,
    importance: Option<f32>,
    tags: Option<Vec<Name>>,
    is_lookable: Option<bool>,
    is_item: bool,
    is_dynamic: bool,
    has_own_character: bool,
    pub(crate) has_fallback: bool,
}

impl Spec {
    /// Starts a description. No other thing may have the name. Scripts find the thing by its name, and the name
    /// seeds an agent's random numbers.
    pub fn named(name: &str) -> Self {
        Self {
            name: name.into(),
            is_unnamed: false,
            agent_type: None,
            at: None,
            yaw: None,
            personality: None,
            script: None,
            eye_height: None,
            radius: None,
            is_walked_by_engine: false,
            shape: None,
            layer: None,
            importance: None,
            tags: None,
            is_lookable: None,
            is_item: false,
            is_dynamic: false,
            has_own_character: false,
            has_fallback: false,
        }
    }

    /// Starts the description of a thing that needs no name of its own. The stage gives the thing a name that it has not
    /// given before, such as `agent#7`.
    pub fn unnamed() -> Self {
        Self { is_unnamed: true, ..Self::named("") }
    }

    /// Sets the position, in metres, of an agent's feet or of any other thing's centre.
    pub fn at(self, position: Vec3) -> Self {
        Self { at: Some(position), ..self }
    }

    /// Sets the thing's yaw, in degrees.
    pub fn yaw(self, degrees: f32) -> Self {
        Self { yaw: Some(degrees % 360.0), ..self }
    }

    /// Starts an agent from a file in `configs/agent_types/`, where a designer gives it a personality, a
    /// script, sensors and all else. Saving that file changes the agent.
    pub fn agent_type(self, name: &str) -> Self {
        Self { agent_type: Some(name.into()), ..self }
    }

    /// Sets an agent's personality, which is one of the files in `configs/personalities/`.
    pub fn personality(self, name: &str) -> Self {
        Self { personality: Some(name.replace('\\', "/").as_str().into()), ..self }
    }

    /// Sets an agent's script, which is one of the files in `scripts/`.
    pub fn script(self, name: &str) -> Self {
        Self { script: Some(name.replace('\\', "/").as_str().into()), ..self }
    }

    /// Lets an agent be added even if its type, its personality or its script is missing or broken. The stage then lists the
    /// [problem](crate::Stage::problems), and the agent plays without that file until the file works.
    pub fn with_fallback(self) -> Self {
        Self { has_fallback: true, ..self }
    }

    /// Says that the game draws an agent, so the `character` that the agent's type names is not read.
    pub fn own_character(self) -> Self {
        Self { has_own_character: true, ..self }
    }

    /// Sets the height of an agent's eyes, in metres above its feet.
    pub fn eye_height(self, metres: f32) -> Self {
        Self { eye_height: Some(metres), ..self }
    }

    /// Sets the metres that an agent keeps from walls and from others when the engine walks it.
    pub fn radius(self, metres: f32) -> Self {
        Self { radius: Some(metres), ..self }
    }

    /// Has the engine walk an agent over the scene's ground. Otherwise the game moves the agent.
    pub fn walked_by_engine(self) -> Self {
        Self { is_walked_by_engine: true, ..self }
    }

    /// Sets the shape of a target or an obstacle.
    pub fn shape(self, shape: Shape) -> Self {
        Self { shape: Some(shape), ..self }
    }

    /// Sets the layer, which is matched against personalities' `see_layers` and `occlusion_layers`.
    pub fn layer(self, name: &str) -> Self {
        Self { layer: Some(name.into()), ..self }
    }

    /// Sets the thing's importance, from 1 to 10.
    pub fn importance(self, importance: f32) -> Self {
        Self { importance: Some(importance), ..self }
    }

    /// Sets the tags, which `likes`, `always_notice`, sensors and scripts use.
    pub fn tags(self, tags: &[&str]) -> Self {
        Self { tags: Some(tags.iter().map(|&tag| tag.into()).collect()), ..self }
    }

    /// Sets whether agents notice the thing.
    pub fn lookable(self, is_lookable: bool) -> Self {
        Self { is_lookable: Some(is_lookable), ..self }
    }

    /// Lets agents pick a target up.
    pub fn item(self) -> Self {
        Self { is_item: true, ..self }
    }

    /// Makes a target fall and bounce, so that it can be [launched](crate::Simulation::launch).
    pub fn dynamic(self) -> Self {
        Self { is_dynamic: true, ..self }
    }

    /// Returns this description with the name and the place of another.
    pub(crate) fn in_place_of(self, other: &Self) -> Self {
        Self { name: other.name.clone(), at: other.at, yaw: other.yaw, ..self }
    }

    /// Returns an agent's full description, with no type if the agent's type has never worked.
    pub(crate) fn resolve_any_type(&self, simulation: &Simulation) -> Result<ThingSpec, Error> {
        let agent_type = self.agent_type.clone().filter(|name| simulation.agent_types.contains_key(name));
        Self { agent_type, ..self.clone() }.resolve(ThingKind::Agent, simulation)
    }

    /// Returns the thing's full description: the defaults of its kind or of its agent type, overwritten by this
    /// spec.
    pub(crate) fn resolve(&self, kind: ThingKind, simulation: &Simulation) -> Result<ThingSpec, Error> {
        self.check_fields(kind)?;
        let mut thing = simulation.base_spec(&self.name, kind, self.agent_type.as_ref())?;
        thing.at = checked_point(self.at.unwrap_or(thing.at))?;
        if let Some(yaw) = self.yaw {
            thing.yaw = Some(checked("yaw", TURN, yaw)?);
        }
        if let Some(shape) = self.shape {
            thing.shape = shape.checked().map_err(refused)?;
        }
        if let Some(layer) = &self.layer {
            thing.layer = layer.clone();
        }
        if let Some(importance) = self.importance {
            thing.target.importance = checked("importance", IMPORTANCE, importance)?;
        }
        if let Some(tags) = &self.tags {
            thing.target.tags.clone_from(tags);
        }
        thing.target.lookable = self.is_lookable.unwrap_or(thing.target.lookable);
        thing.uses.item = self.is_item;
        thing.is_dynamic = self.is_dynamic;
        if kind == ThingKind::Agent {
            let agent = Arc::make_mut(&mut thing.agent);
            agent.driver = if self.is_walked_by_engine { Driver::Engine } else { Driver::Host };
            if let Some(metres) = self.eye_height {
                agent.eye_height = checked("eye_height", EYE_HEIGHT, metres)?;
                agent.has_eye_height = true;
            }
            if let Some(metres) = self.radius {
                agent.radius = Some(checked("radius", BODY_RADIUS, metres)?);
            }
            if let Some(name) = &self.personality {
                agent.personality = Some(reference_to(FileKind::Personality, name));
            }
            if let Some(name) = &self.script {
                agent.script = Some(reference_to(FileKind::Script, name));
            }
            agent.character.take_if(|_| self.has_own_character);
        }
        Ok(thing)
    }

    /// Refuses a field that a thing of this kind lacks, an empty name, and a dynamic target in a build without
    /// physics.
    fn check_fields(&self, kind: ThingKind) -> Result<(), Error> {
        use ThingKind::{Agent, Obstacle, Target};
        let fields: [(&str, bool, &[ThingKind]); 11] = [
            ("script", self.script.is_some(), &[Agent]),
            ("lookable", self.is_lookable.is_some(), &[Agent, Target]),
            ("radius", self.radius.is_some(), &[Agent]),
            ("personality", self.personality.is_some(), &[Agent]),
            ("eye_height", self.eye_height.is_some(), &[Agent]),
            ("driver", self.is_walked_by_engine, &[Agent]),
            ("shape", self.shape.is_some(), &[Target, Obstacle]),
            ("importance", self.importance.is_some(), &[Agent, Target]),
            ("tags", self.tags.is_some(), &[Agent, Target]),
            ("item", self.is_item, &[Target]),
            ("dynamic", self.is_dynamic, &[Target]),
        ];
        if let Some((field, ..)) = fields.iter().find(|(_, is_set, kinds)| *is_set && !kinds.contains(&kind))
        {
            return Err(refused(format!("unknown field `{field}` for {kind}")));
        }
        if self
            .tags
            .iter()
            .flatten()
            .chain(&self.layer)
            .chain(&self.personality)
            .chain(&self.script)
            .any(|name| name.trim().is_empty())
        {
            return Err(refused("a name cannot be empty"));
        }
        if self.is_dynamic && cfg!(not(feature = "physics")) {
            return Err(refused("this build of the engine has no physics"));
        }
        Ok(())
    }
}

/// A name that the game gives is written in no file, so a problem with the name is shown at the file that it names.
pub(super) fn reference_to(kind: FileKind, name: &Name) -> Reference {
    Reference { name: name.clone(), at: Source::new(&kind.path(name), name).at(0..name.len()) }
}
