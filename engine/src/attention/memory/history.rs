//! What an agent remembers of its looks at one target.

use serde::{Deserialize, Serialize};

use crate::attention::Personality;
use crate::base::{Clock, ThingId};
use crate::motion::{Movement, fading};

/// The limit that `time_looked_at` approaches. Without a limit, that term would swamp importance within minutes.
const MAX_TIME_LOOKED_AT: f32 = 10.0;
/// The time constant, in seconds, with which `time_looked_at` rises during a look.
const TIRING_SECONDS: f32 = 4.0;
/// The time constant, in seconds, with which `time_looked_at` decays after a look.
const RECOVERY_SECONDS: f32 = 10.0;

/// What the agent also remembers of a target that it has looked at, or that has appeared or gained importance.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct LookHistory {
    pub(super) target: ThingId,
    pub(super) novelty: f32,
    /// `time_looked_at` and `inhibition` hold their values at the tick `updated`. The current values are computed on
    /// demand, so memory costs nothing per tick.
    pub(super) time_looked_at: f32,
    pub(super) inhibition: f32,
    pub(super) updated: u32,
    pub(super) appeared: Option<u32>,
}

impl LookHistory {
    pub(super) fn new(target: ThingId, personality: &Personality, clock: Clock) -> Self {
        Self {
            target,
            novelty: personality.novelty.first_sight,
            time_looked_at: 0.0,
            inhibition: 0.0,
            updated: clock.now().short(),
            appeared: None,
        }
    }

    pub(super) fn begin_look(&mut self, personality: &Personality, clock: Clock) {
        self.store_current_values(false, personality, clock);
        self.novelty = (self.novelty - personality.novelty.per_look).max(0.0);
    }

    /// Returns the memory terms of a target that has this history, if any, and moves in this way.
    pub(super) fn terms(
        history: Option<&Self>,
        watched: Option<ThingId>,
        mut movement: Movement,
        personality: &Personality,
        clock: Clock,
    ) -> MemoryTerms {
        let Some(history) = history else {
            return MemoryTerms {
                novelty: personality.novelty.first_sight,
                movement,
                ..MemoryTerms::default()
            };
        };
        movement.score = movement.score.max(history.appearance(clock).unwrap_or(0.0));
        let (time_looked_at, inhibition) =
            history.current_values(watched == Some(history.target), personality, clock);
        MemoryTerms { novelty: history.novelty, time_looked_at, inhibition, movement }
    }

    /// Returns the current `time_looked_at` and inhibition.
    pub(super) fn current_values(
        &self,
        watched: bool,
        personality: &Personality,
        clock: Clock,
    ) -> (f32, f32) {
        let age = clock.seconds_since(clock.lengthen(self.updated));
        let towards =
            |from: f32, goal: f32, time_constant: f32| goal + (from - goal) * (-age / time_constant).exp();
        let time = self.time_looked_at;
        let inhibition = self.inhibition;
        if watched {
            (
                towards(time, MAX_TIME_LOOKED_AT, TIRING_SECONDS),
                towards(inhibition, 1.0, personality.inhibition.rise),
            )
        } else {
            (towards(time, 0.0, RECOVERY_SECONDS), towards(inhibition, 0.0, personality.inhibition.decay))
        }
    }

    /// Returns the motion score that the target's appearance earns, while the appearance is recent.
    pub(super) fn appearance(&self, clock: Clock) -> Option<f32> {
        fading(clock.seconds_since(clock.lengthen(self.appeared?)))
    }

    pub(super) fn store_current_values(&mut self, watched: bool, personality: &Personality, clock: Clock) {
        (self.time_looked_at, self.inhibition) = self.current_values(watched, personality, clock);
        self.updated = clock.now().short();
    }
}

/// The terms of interest and salience that depend on the past.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct MemoryTerms {
    pub(crate) novelty: f32,
    pub(crate) time_looked_at: f32,
    /// The inhibition of return I, from 0 to 1.
    pub(crate) inhibition: f32,
    pub(crate) movement: Movement,
}
