//! Looks up where a thing or a place is now.

use glam::Vec3;
use hecs::World;

use super::entity::Target;
use super::transform::Transform;
use crate::base::{Place, ThingId};

impl ThingId {
    /// Returns the thing's position, or `None` if the thing has been removed.
    pub(crate) fn position_in(self, world: &World) -> Option<Vec3> {
        world.get::<&Transform>(self.0).ok().map(|transform| transform.position)
    }

    /// Returns the agent that carries the thing.
    pub(crate) fn holder_in(self, world: &World) -> Option<ThingId> {
        world.get::<&Target>(self.0).ok()?.holder
    }
}

impl Place {
    /// Returns the place's position, or `None` if the place is a thing that has been removed.
    pub(crate) fn position_in(self, world: &World) -> Option<Vec3> {
        match self {
            Self::Thing(thing) => thing.position_in(world),
            Self::Point(point) => Some(point),
        }
    }
}
