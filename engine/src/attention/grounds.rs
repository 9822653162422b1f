//! What a look is chosen on, gathered for those who ask why.

use std::sync::Arc;

use super::interest::Ranking;
use super::mind::Moment;
use super::personality::Personality;
use crate::world::{Decision, Evidence};

/// Empty, and free, unless explanations are asked for.
#[derive(Clone, Default)]
pub(super) struct Grounds(pub(super) Option<Arc<Decision>>);

impl Grounds {
    /// Keeps the weighing of the path, if that came first.
    pub(super) fn with_ranking(
        mut self,
        ranking: &Ranking,
        personality: &Personality,
        moment: &Moment<'_>,
    ) -> Self {
        if moment.inputs.explain {
            let candidates = ranking.iter().filter_map(|scored| {
                Some(scored.explained(moment.surroundings.name(scored.seen.thing())?.clone(), personality))
            });
            let path = self.0.take().and_then(|earlier| Arc::unwrap_or_clone(earlier).path);
            let (time, candidates) = (moment.inputs.clock.seconds(), candidates.collect());
            self.0 = Some(Arc::new(Decision { time, candidates, path, ..Decision::default() }));
        }
        self
    }

    pub(super) fn amended(mut self, change: impl FnOnce(&mut Decision)) -> Self {
        if let Some(decision) = &mut self.0 {
            change(Arc::make_mut(decision));
        }
        self
    }
}

/// Room for so many traces, which began `late` seconds ago.
pub(super) fn evidence(traces: usize, late: f32, moment: &Moment<'_>) -> Option<Evidence> {
    moment.inputs.explain.then(|| Evidence::new(moment.inputs.clock.seconds() - f64::from(late), traces))
}
