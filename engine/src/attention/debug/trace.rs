//! What a look is chosen on, gathered for those who ask why.

use std::sync::Arc;

use crate::attention::context::AttentionContext;
use crate::attention::scoring::ranking::Ranking;
use crate::attention::settings::personality::Personality;
use crate::report::{Decision, Evidence};

/// Empty, and free, unless explanations are asked for.
#[derive(Clone, Default)]
pub(crate) struct DecisionTrace(pub(crate) Option<Arc<Decision>>);

impl DecisionTrace {
    /// Keeps the weighing of the path, if that came first.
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
            let (time, candidates) = (context.inputs.clock.seconds(), candidates.collect());
            self.0 = Some(Arc::new(Decision { time, candidates, path, ..Decision::default() }));
        }
        self
    }

    pub(crate) fn amended(mut self, change: impl FnOnce(&mut Decision)) -> Self {
        if let Some(decision) = &mut self.0 {
            change(Arc::make_mut(decision));
        }
        self
    }
}

/// Room for so many traces, which began `late` seconds ago.
pub(crate) fn evidence(traces: usize, late: f32, context: &AttentionContext<'_>) -> Option<Evidence> {
    context.inputs.explain.then(|| Evidence::new(context.inputs.clock.seconds() - f64::from(late), traces))
}
