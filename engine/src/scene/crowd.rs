//! A crowd: many agents that come from one entry in a scene.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::entity_desc::ThingSpec;
use crate::base::Name;
use crate::config::{Count, FieldVisitor, Location, Number, Settings};
use crate::navigation::BodySize;
use crate::spatial::Extent;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Crowd {
    pub(super) count: u64,
    pub(crate) size: Vec2,
}

impl Default for Crowd {
    fn default() -> Self {
        Self { count: 10, size: Vec2::splat(10.0) }
    }
}

impl Settings for Crowd {
    fn describe(&mut self, visitor: &mut impl FieldVisitor) {
        visitor.field("count", &mut self.count, Count(0..=200_000), "The number of agents.");
        visitor.field(
            "size",
            &mut self.size,
            Extent(Number::between(0.0, 10_000.0)),
            "The size of the area over which the agents are scattered, in metres along X and Z, centred on `at`.",
        );
    }
}

/// One entry in a scene's `crowds`.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct CrowdEntry {
    pub(crate) name: Name,
    #[serde(skip, default = "Location::nowhere")]
    pub(crate) written_at: Location,
    pub(crate) crowd: Crowd,
    pub(crate) centre: Vec3,
    pub(crate) body: BodySize,
    /// Whether the entry gives a yaw. Without a yaw, each member faces a random way.
    pub(crate) has_yaw: bool,
}

impl CrowdEntry {
    pub(crate) fn has_member(&self, name: &str) -> bool {
        let number = name.strip_prefix(self.name.as_str()).and_then(|rest| rest.strip_prefix('_'));
        number.is_some_and(|number| {
            number.parse().is_ok_and(|index: u64| index < self.crowd.count && index.to_string() == number)
        })
    }

    pub(crate) fn member_names(&self) -> impl Iterator<Item = Name> {
        (0..self.crowd.count).map(|index| format!("{}_{index}", self.name).as_str().into())
    }
}

impl ThingSpec {
    /// Returns the spec of a crowd's member, as it is before the crowd is scattered.
    pub(crate) fn as_member(&self) -> Self {
        Self { is_of_a_crowd: true, ..self.clone() }
    }
}
