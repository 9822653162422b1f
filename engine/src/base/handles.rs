//! Typed handles to the things in a scene.

use glam::Vec3;
use hecs::{Entity, World};
use serde::{Deserialize, Serialize};

use super::name::Name;

/// A handle to an agent, target, obstacle or marker. Once the thing is removed, its handle never names another thing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ThingId(pub(crate) Entity);

impl ThingId {
    /// Returns the handle as a number, for the game's own save. The handle names the same thing after
    /// [`Stage::load`](crate::Stage::load). The number is never 0.
    pub fn to_bits(self) -> u64 {
        self.0.to_bits().get()
    }

    /// Returns the handle that [`to_bits`](Self::to_bits) gave this number for, or `None` if no handle has the number.
    pub fn from_bits(bits: u64) -> Option<Self> {
        Entity::from_bits(bits).map(Self)
    }

    pub(crate) fn name_in(self, world: &World) -> Option<Name> {
        world.get::<&Name>(self.0).ok().map(|name| Name::clone(&name))
    }
}

/// A handle to an agent. The handle converts into the [`ThingId`] of the same agent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct AgentId(pub(crate) Entity);

impl AgentId {
    /// Returns the same number as [`ThingId::to_bits`]. [`Simulation::as_agent`](crate::Simulation::as_agent) leads back
    /// from the thing's handle to the agent's.
    pub fn to_bits(self) -> u64 {
        ThingId::from(self).to_bits()
    }
}

impl From<AgentId> for ThingId {
    fn from(agent: AgentId) -> Self {
        Self(agent.0)
    }
}

/// Somewhere to go or to look.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Place {
    /// A thing. The place follows the thing as it moves.
    Thing(ThingId),
    /// A fixed point in world space.
    Point(Vec3),
}

impl From<ThingId> for Place {
    fn from(thing: ThingId) -> Self {
        Self::Thing(thing)
    }
}

impl From<AgentId> for Place {
    fn from(agent: AgentId) -> Self {
        Self::Thing(agent.into())
    }
}

impl From<Vec3> for Place {
    fn from(point: Vec3) -> Self {
        Self::Point(point)
    }
}

impl Place {
    pub(crate) fn thing(self) -> Option<ThingId> {
        match self {
            Self::Thing(thing) => Some(thing),
            Self::Point(_) => None,
        }
    }
}
