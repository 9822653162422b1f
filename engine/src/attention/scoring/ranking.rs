//! How interesting a visible target is, and how salient.

use crate::attention::memory::MemoryTerms;
use crate::attention::perception::viewer::VisibleTarget;
use crate::attention::settings::personality::Personality;
use crate::base::{Name, Scratch, pooled};
use crate::report::{Candidate, PerTerm, ScoreTerm};

/// The points by which a dislike must outweigh a target's importance for the agent never to look at the target.
const FULL_AVERSION: f32 = 10.0;

/// Returns the chance, from 0 to 1, that a target with this bonus is skipped.
pub(crate) fn aversion(bonus: f32, importance: f32) -> f32 {
    ((-bonus - importance) / FULL_AVERSION).clamp(0.0, 1.0)
}

/// The visible targets with their scores, best first.
pub(crate) type Ranking = Scratch<Scored>;

/// What the agent's own likes, tasks and hearing add to a target's score.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Intent {
    pub(crate) is_task_subject: bool,
    pub(crate) bonus: f32,
    /// The value of the game's own score term.
    pub(crate) game: f32,
    pub(crate) is_heard: bool,
    /// Whether the target has a tag that the agent must `always_notice`.
    pub(crate) must_be_noticed: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Scored {
    pub(crate) seen: VisibleTarget,
    pub(crate) interest: f32,
    /// The salience less inhibition. This is 0 until `compute_net_salience` is called, because a ranked draw does not
    /// need it.
    pub(crate) net_salience: f32,
    past: MemoryTerms,
    intent: Intent,
    momentum: f32,
}

pooled!(Scored);

impl Scored {
    pub(crate) fn new(
        personality: &Personality,
        seen: VisibleTarget,
        past: MemoryTerms,
        intent: Intent,
        momentum: f32,
    ) -> Self {
        let mut scored = Self { seen, interest: 0.0, net_salience: 0.0, past, intent, momentum };
        scored.interest = scored.weighted(personality).into_iter().sum();
        scored
    }

    /// Returns a term's value for this target, before the term's weight and sign are applied.
    #[inline]
    fn value(&self, term: ScoreTerm) -> f32 {
        match term {
            ScoreTerm::Importance => self.seen.proxy.importance,
            ScoreTerm::Distance => self.seen.distance,
            ScoreTerm::TimeLookedAt => self.past.time_looked_at,
            ScoreTerm::Novelty => self.past.novelty,
            ScoreTerm::Motion => self.past.movement.score,
            ScoreTerm::TaskRelevance => f32::from(self.intent.is_task_subject),
            ScoreTerm::Bonus => self.intent.bonus,
            ScoreTerm::Momentum => self.momentum,
            ScoreTerm::Speech => f32::from(self.intent.is_heard),
            ScoreTerm::Game => self.intent.game,
        }
    }

    /// Returns what each term adds to the interest.
    #[inline]
    fn weighted(&self, personality: &Personality) -> PerTerm {
        ScoreTerm::ALL.map(|term| term.def().sign * personality.interest[term] * self.value(term))
    }

    /// Returns the salience S, and the inhibition ω that earlier looks at the target add to S. ω is never positive.
    fn salience(&self, personality: &Personality) -> (f32, f32) {
        let Self { seen, past, intent, .. } = self;
        let weighted = |term| personality.interest[term] * self.value(term);
        let bonus = intent.bonus
            + weighted(ScoreTerm::TaskRelevance)
            + weighted(ScoreTerm::Speech)
            + weighted(ScoreTerm::Game);
        let degrees = 2.0 * seen.radius().atan2(seen.distance).to_degrees();
        let salience = personality.salience.of(seen.proxy.importance, degrees, past.movement.score, bonus);
        (salience, 0.0 - personality.inhibition.strength * past.inhibition * salience)
    }

    pub(crate) fn aversion(&self) -> f32 {
        if self.intent.must_be_noticed {
            0.0
        } else {
            aversion(self.intent.bonus, self.seen.proxy.importance)
        }
    }

    pub(crate) fn compute_net_salience(&mut self, personality: &Personality) {
        let (salience, inhibition) = self.salience(personality);
        self.net_salience = salience + inhibition;
    }

    pub(crate) fn explained(&self, name: Name, personality: &Personality) -> Candidate {
        let Self { seen, past, intent, .. } = self;
        let (salience, inhibition) = self.salience(personality);
        Candidate {
            name,
            interest: self.interest,
            importance: seen.proxy.importance,
            distance: seen.distance,
            time_looked_at: past.time_looked_at,
            novelty: past.novelty,
            motion: past.movement.score,
            task_relevance: f32::from(intent.is_task_subject),
            bonus: intent.bonus,
            joint: past.movement.joint,
            salience,
            inhibition,
            values: ScoreTerm::ALL.map(|term| self.value(term)),
            weighted: self.weighted(personality),
        }
    }
}
