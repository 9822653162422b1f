//! How much of an agent is worked out.

use crate::base::{AgentTurn, TickOffset, TickPeriod};

/// Seconds between an agent's slow updates. A far agent moves its legs and its head at no other time.
pub(crate) const SLOW_UPDATE_SECONDS: f32 = 0.1;
/// Seconds between the updates of a far agent's attention, and of its place in the spatial index.
pub(crate) const FAR_UPDATE_SECONDS: f32 = 0.3;

/// An agent's level of detail. See [`Simulation::set_viewpoints`](crate::Simulation::set_viewpoints).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Detail {
    /// Everything, in every tick.
    #[default]
    Full,
    /// It walks, does its tasks and turns its head to what it picks, in ten steps a second. It scans an eighth
    /// as often, only sounds startle it, its own moves startle nobody, and its eyes and lids rest.
    Far,
}

impl Detail {
    /// When an agent at this level of detail does the work that a far agent does only once in each `far` period.
    #[inline]
    pub(crate) fn turn(self, offset: TickOffset, far: TickPeriod) -> AgentTurn {
        match self {
            Self::Full => AgentTurn::Now,
            Self::Far if far.is_due(offset) => AgentTurn::Soon,
            Self::Far => AgentTurn::NotInThisTick,
        }
    }
}
