//! Records the scores and draws behind each look, for the tools that explain it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::attention::Look;
use crate::attention::context::AttentionContext;
use crate::attention::scoring::ranking::Ranking;
use crate::attention::settings::personality::Personality;
use crate::base::Clock;
use crate::report::{Decision, Evidence};

/// The record of one decision. The trace is empty, and costs nothing, unless explanations are switched on.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct DecisionTrace(pub(crate) Option<Arc<Decision>>);

impl DecisionTrace {
    /// Starts a trace of the ranked candidates. Any earlier choice between path and surroundings is kept.
    pub(crate) fn with_ranking(
        mut self,
        ranking: &Ranking,
        personality: &Personality,
        context: &AttentionContext<'_>,
    ) -> Self {
        if context.inputs.explain {
            let candidates = ranking.iter().filter_map(|scored| {
                Some(scored.explained(context.world_view.name(scored.seen.thing())?.clone(), personality))
            });
            let path = self.0.take().and_then(|earlier| Arc::unwrap_or_clone(earlier).path);
            let time = context.inputs.clock.seconds();
            let candidates = candidates.collect();
            self.0 = Some(Arc::new(Decision { time, candidates, path, ..Decision::default() }));
        }
        self
    }

    /// Completes the trace with the look that was decided on.
    pub(crate) fn of_look(self, look: &Look, clock: Clock) -> Self {
        self.amended(|decision| {
            decision.time = clock.seconds();
            decision.why = Some(look.why);
            decision.at = look.name.clone();
        })
    }

    pub(crate) fn amended(mut self, change: impl FnOnce(&mut Decision)) -> Self {
        if let Some(decision) = &mut self.0 {
            change(Arc::make_mut(decision));
        }
        self
    }
}

/// Returns an empty record for `traces` evidence traces that began `late` seconds ago. Returns `None` unless
/// explanations are switched on.
pub(crate) fn evidence(traces: usize, late: f32, context: &AttentionContext<'_>) -> Option<Evidence> {
    context.inputs.explain.then(|| Evidence::new(context.inputs.clock.seconds() - f64::from(late), traces))
}
