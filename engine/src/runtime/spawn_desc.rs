//! What a game says of a thing that it adds.

use glam::Vec3;

use crate::base::{Data, Datum, Name};
use crate::components::ThingKind;
use crate::simulation::Description;
use crate::spatial::Shape;

/// A thing to be added to a [`Stage`](crate::Stage), with a scene's fields, defaults and ranges.
///
/// Nothing is checked until it is added. A field that its kind lacks is refused then.
#[derive(Clone, Debug)]
#[must_use]
pub struct Spec {
    pub(crate) name: Name,
    agent_type: Option<Name>,
    fields: Data,
}

impl Spec {
    /// The name must be free. Scripts find the thing by it, and it seeds an agent's random draws.
    pub fn named(name: &str) -> Self {
        Self { name: name.into(), agent_type: None, fields: Data::new() }
    }

    /// An agent's feet, or any other thing's centre.
    pub fn at(self, position: Vec3) -> Self {
        self.with("at", Datum::Vector(position))
    }

    /// Its heading, in degrees.
    pub fn yaw(self, degrees: f32) -> Self {
        self.with("yaw", Datum::Number(f64::from(degrees % 360.0)))
    }

    /// Starts an agent from a file in `configs/agent_types/`, where a designer gives it a personality, a
    /// script, sensors and all else. Saving that file changes the agent.
    pub fn agent_type(self, name: &str) -> Self {
        Self { agent_type: Some(name.into()), ..self }
    }

    /// One of the files in `configs/personalities/`, for an agent.
    pub fn personality(self, name: &str) -> Self {
        self.with("personality", Datum::Text(name.into()))
    }

    /// Metres above an agent's feet.
    pub fn eye_height(self, metres: f32) -> Self {
        self.with("eye_height", Datum::Number(metres.into()))
    }

    /// Has the engine walk an agent, over the scene's ground. Otherwise the game moves it.
    pub fn walked_by_engine(self) -> Self {
        self.with("driver", Datum::Text("Engine".into()))
    }

    /// For a target or an obstacle.
    pub fn shape(self, shape: Shape) -> Self {
        let written = match shape {
            Shape::Box { size } => format!("Box(size: {:?})", size.to_array()),
            Shape::Ball { radius } => format!("Ball(radius: {radius:?})"),
            Shape::Cylinder { radius, height } => format!("Cylinder(radius: {radius:?}, height: {height:?})"),
            Shape::Capsule { radius, height } => format!("Capsule(radius: {radius:?}, height: {height:?})"),
        };
        self.with("shape", Datum::Text(written))
    }

    /// Matched against personalities' `see_layers` and `occlusion_layers`.
    pub fn layer(self, name: &str) -> Self {
        self.with("layer", Datum::Text(name.into()))
    }

    /// From 1 to 10.
    pub fn importance(self, importance: f32) -> Self {
        self.with("importance", Datum::Number(importance.into()))
    }

    /// For `likes`, `always_notice`, sensors and scripts.
    pub fn tags(self, tags: &[&str]) -> Self {
        self.with("tags", Datum::List(tags.iter().map(|&tag| Datum::Text(tag.into())).collect()))
    }

    /// Lets agents pick a target up.
    pub fn item(self) -> Self {
        self.with("item", Datum::Flag(true))
    }

    /// Makes a target fall and bounce, so that it can be [launched](crate::Simulation::launch).
    pub fn dynamic(self) -> Self {
        self.with("dynamic", Datum::Flag(true))
    }

    fn with(mut self, field: &str, value: Datum) -> Self {
        self.fields.insert(field.into(), value);
        self
    }

    pub(crate) fn describing(mut self, kind: ThingKind) -> Description {
        if kind == ThingKind::Agent {
            self.fields.entry("driver".into()).or_insert(Datum::Text("Host".into()));
        }
        Description { kind, agent_type: self.agent_type, fields: self.fields }
    }
}
