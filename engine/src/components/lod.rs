//! The level of detail (LOD) at which an agent is simulated.

use crate::base::{AgentTurn, TickOffset, TickPeriod};

/// The seconds between an agent's slow updates. A far agent moves its legs and its head only in these updates.
pub(crate) const SLOW_UPDATE_SECONDS: f32 = 0.1;
/// The seconds between the updates of a far agent's attention, and of its entry in the spatial index.
pub(crate) const FAR_UPDATE_SECONDS: f32 = 0.3;

/// An agent's level of detail. See [`Simulation::set_viewpoints`](crate::Simulation::set_viewpoints).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Detail {
    /// The agent is simulated in full, in every tick.
    #[default]
    Full,
    /// The agent walks, does its tasks and turns its head to the targets that it picks, in ten steps a second. The
    /// agent scans an eighth as often, only sounds startle it, its own moves startle nobody, and its eyes and lids
    /// rest.
    Far,
}

impl Detail {
    /// Returns when an agent at this level of detail does work that a far agent does only once in each `far` period.
    #[inline]
    pub(crate) fn turn(self, offset: TickOffset, far: TickPeriod) -> AgentTurn {
        match self {
            Self::Full => AgentTurn::Now,
            Self::Far if far.is_due(offset) => AgentTurn::Soon,
            Self::Far => AgentTurn::NotInThisTick,
        }
    }
}
