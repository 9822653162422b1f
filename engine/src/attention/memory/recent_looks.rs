//! All that a far agent remembers, unless a script or a sensor uses its memory.

use serde::{Deserialize, Serialize};

use super::history::{LookHistory, MemoryTerms};
use crate::attention::Personality;
use crate::base::{Clock, ThingId};
use crate::motion::Movement;

/// The histories of the last targets that were looked at, the latest first. A far agent picks so seldom that the
/// target of any earlier look is nearly as interesting as before.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(in crate::attention) struct RecentLooks(pub(super) [Option<LookHistory>; 3]);

impl RecentLooks {
    fn find(&self, target: ThingId, personality: &Personality, clock: Clock) -> Option<&LookHistory> {
        let history = self.0.iter().flatten().find(|history| history.target == target);
        history.filter(|history| {
            clock.seconds_since(clock.lengthen(history.updated)) <= personality.forget_after
        })
    }

    /// `watched` is the target that the agent looks at now.
    pub(in crate::attention) fn recall(
        &self,
        target: ThingId,
        watched: Option<ThingId>,
        movement: Movement,
        personality: &Personality,
        clock: Clock,
    ) -> MemoryTerms {
        LookHistory::terms(self.find(target, personality, clock), watched, movement, personality, clock)
    }

    /// Records that the agent's look moves from one target to another.
    pub(in crate::attention) fn shift(
        &mut self,
        from: Option<ThingId>,
        to: Option<ThingId>,
        personality: &Personality,
        clock: Clock,
    ) {
        if from == to {
            return;
        }
        if let Some(left) = self.0.iter_mut().flatten().find(|history| Some(history.target) == from) {
            left.store_current_values(true, personality, clock);
        }
        if let Some(target) = to {
            let known = self.find(target, personality, clock).copied();
            let mut history = known.unwrap_or_else(|| LookHistory::new(target, personality, clock));
            history.begin_look(personality, clock);
            let replaced = self.0.iter().position(|other| other.is_some_and(|other| other.target == target));
            let last = replaced.unwrap_or(self.0.len() - 1);
            self.0[..=last].rotate_right(1);
            self.0[0] = Some(history);
        }
    }
}
