//! The sounds that things make and muffle.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::base::{AnyName, Name, ThingId};
use crate::config::{FieldVisitor, Number, Settings};

/// The share of its range, from 0 to 1, that a sound loses in going through a solid thing.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Muffle(pub(crate) f32);

/// A dynamic target's collision. Written by `physics`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hit {
    pub(crate) thing: ThingId,
    /// The thing that was hit, or `None` for the ground.
    pub(crate) other: Option<ThingId>,
    pub(crate) position: Vec3,
    /// The metres a second at which the target met the surface.
    pub(crate) speed: f32,
}

/// The sound that a dynamic target makes when it hits something.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ImpactSound {
    pub(crate) tag: Name,
    /// The metres that the sound of a hard hit carries.
    pub(crate) radius: f32,
}

impl Default for ImpactSound {
    fn default() -> Self {
        Self { tag: "impact".into(), radius: 10.0 }
    }
}

impl Settings for ImpactSound {
    fn describe(&mut self, visitor: &mut impl FieldVisitor) {
        visitor.field("tag", &mut self.tag, AnyName, "The sound's tag.");
        let help = "The metres that the sound of a hard hit carries.";
        visitor.field("radius", &mut self.radius, Number::between(0.0, 10_000.0), help);
    }
}
