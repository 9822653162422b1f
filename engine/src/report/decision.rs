//! All that went into one choice of a look.

use super::candidate::{Candidate, PathChoice, Reason};
use crate::base::Name;

/// A choice for which targets were scored. See [`Insight::decision`](crate::Insight::decision).
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Decision {
    /// The simulated seconds at which it was made, or else begun.
    pub time: f64,
    /// `None` while evidence is still being gathered.
    pub why: Option<Reason>,
    /// The thing that was chosen, if any.
    pub at: Option<Name>,
    /// Best first.
    pub candidates: Vec<Candidate>,
    /// If it came to a `Ranked` pick.
    pub draw: Option<Draw>,
    /// If it weighed its path first: the terms, and one trace, which ends at `bound` for the path
    /// or at `-bound` for the surroundings.
    pub path: Option<(PathChoice, Evidence)>,
    /// If it came to a `Race`: a trace for each candidate, and then one for idling.
    pub race: Option<Evidence>,
}

/// A weighted draw.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Draw {
    /// They add up to 1.
    pub chances: [(Reason, f32); 5],
    /// From 0 to 1: where it fell, with the chances laid end to end.
    pub roll: f32,
}

/// How evidence grew until it was enough.
///
/// It is worked out at once, so while a [`Decision`] is open the traces run on past the present.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Evidence {
    /// In simulated seconds.
    pub start: f64,
    /// Seconds from one value to the next.
    pub step: f32,
    /// The value that decides.
    pub bound: f32,
    /// Each begins with 0.
    pub traces: Vec<Vec<f32>>,
}

impl Evidence {
    pub(crate) fn new(start: f64, count: usize) -> Self {
        Self { start, step: 0.0, bound: 1.0, traces: vec![vec![0.0]; count] }
    }

    pub(crate) fn note(&mut self, step: f32, bound: f32, values: impl IntoIterator<Item = f32>) {
        (self.step, self.bound) = (step, bound);
        self.traces.iter_mut().zip(values).for_each(|(trace, value)| trace.push(value));
    }
}
