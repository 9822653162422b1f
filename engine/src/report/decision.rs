//! All that went into one choice of a look.

use serde::{Deserialize, Serialize};

use super::candidate::{Candidate, PathChoice, Reason};
use crate::base::Name;

/// A choice for which targets were scored. See [`Insight::decision`](crate::Insight::decision).
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Decision {
    /// The simulated time, in seconds, at which the decision was made, or at which it began if it is still open.
    pub time: f64,
    /// The reason for the choice, or `None` while evidence is still being gathered.
    pub why: Option<Reason>,
    /// The thing that was chosen, if any.
    pub at: Option<Name>,
    /// The targets that were scored, best first.
    pub candidates: Vec<Candidate>,
    /// The weighted draw, if the decision came to a `Ranked` pick.
    pub draw: Option<Draw>,
    /// The terms and the evidence, if the agent weighed its path first. The evidence has one trace, which ends at
    /// `bound` for the path or at `-bound` for the surroundings.
    pub path: Option<(PathChoice, Evidence)>,
    /// The evidence, if the decision came to a `Race`. There is a trace for each candidate, and then a trace for
    /// idling.
    pub race: Option<Evidence>,
}

/// A weighted random draw.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Draw {
    /// The probability of each outcome. The probabilities add up to 1.
    pub chances: [(Reason, f32); 5],
    /// The random number that was drawn, from 0 to 1. With the chances laid end to end, it falls on the outcome.
    pub roll: f32,
}

/// How evidence grew until it reached the bound.
///
/// All the evidence is computed at once, so while a [`Decision`] is open the traces run on past the present.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Evidence {
    /// The simulated time, in seconds, at which the traces start.
    pub start: f64,
    /// The seconds from one value of a trace to the next.
    pub step: f32,
    /// The value that a trace must reach to end the decision.
    pub bound: f32,
    /// The evidence for each option, step by step. Each trace begins with 0.
    pub traces: Vec<Vec<f32>>,
}

impl Evidence {
    pub(crate) fn new(start: f64, count: usize) -> Self {
        Self { start, step: 0.0, bound: 1.0, traces: vec![vec![0.0]; count] }
    }

    pub(crate) fn note(&mut self, step: f32, bound: f32, values: impl IntoIterator<Item = f32>) {
        self.step = step;
        self.bound = bound;
        for (trace, value) in self.traces.iter_mut().zip(values) {
            trace.push(value);
        }
    }
}
