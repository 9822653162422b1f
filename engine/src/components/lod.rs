//! The level of detail (LOD) at which an agent is simulated, and the cohorts in which far agents take their turns.

use hecs::{Query, QueryBorrow, With, Without, World};
use serde::{Deserialize, Serialize};

use crate::base::{Clock, TickOffset, TickPeriod};

/// The seconds between the slow updates of an agent in full detail.
pub(crate) const SLOW_UPDATE_SECONDS: f32 = 0.1;
/// The seconds between a far agent's turns. No system visits a far agent between its turns.
pub(crate) const FAR_UPDATE_SECONDS: f32 = 0.4;
/// The number of cohorts. At 60 Hz, one cohort has its turn in each tick.
pub(crate) const COHORTS: usize = 24;

/// An agent's level of detail. See [`Simulation::set_viewpoints`](crate::Simulation::set_viewpoints).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Detail {
    /// The agent is simulated in full, in every tick.
    #[default]
    Full,
    /// The agent walks, does its tasks and turns its head to the targets that it picks, in one step every 0.4 s. The agent
    /// scans only to pick a look, its moves startle no agent in full detail, and its eyes and lids rest.
    Far,
}

/// Tags an agent in full detail.
#[derive(Serialize, Deserialize)]
pub(crate) struct Near;

/// A query for far agents. The agents of each cohort are stored in archetypes of their own.
pub(crate) type Far<Q> = Without<(&'static TickOffset, Q), &'static Near>;

impl TickOffset {
    pub(crate) fn cohort(self) -> usize {
        (usize::from(self.0) * COHORTS) >> u16::BITS
    }

    /// Returns the offset that all the agents of this offset's cohort have in the period of far turns.
    pub(crate) fn of_cohort(self) -> Self {
        Self((self.cohort() << u16::BITS).div_ceil(COHORTS) as u16)
    }
}

pub(crate) fn far_period(clock: Clock) -> TickPeriod {
    clock.period(FAR_UPDATE_SECONDS)
}

/// Returns the far agents whose turn is in this tick. Only one agent is read from each archetype that is not due.
pub(crate) fn due_agents<'q, Q: Query>(
    query: &'q mut QueryBorrow<'_, Far<Q>>,
    clock: Clock,
) -> impl Iterator<Item = Q::Item<'q>> {
    const WHOLE_ARCHETYPE: u32 = 1 << 30;
    let period = far_period(clock);
    let cohorts = query.iter_batched(WHOLE_ARCHETYPE).filter_map(move |mut agents| {
        let first = agents.next().filter(|(offset, _)| period.is_due(offset.of_cohort()))?;
        Some([first].into_iter().chain(agents))
    });
    cohorts.flatten().map(|(_, agent)| agent)
}

/// Calls `visit` for each agent in full detail, and then for each far agent whose turn is in this tick.
pub(crate) fn for_each_updated_agent<Q: Query>(
    world: &World,
    clock: Clock,
    mut visit: impl FnMut(Q::Item<'_>),
) {
    world.query::<With<Q, &Near>>().iter().for_each(&mut visit);
    due_agents(&mut world.query::<Far<Q>>(), clock).for_each(visit);
}
