//! Scores as stacked bars. Gains pile up from 0 and losses pile down, on one scale for all bars.

use lookalive_engine::{Candidate, Decision};

pub struct Part {
    /// The term's index among all terms, so that the term keeps its colour.
    pub index: usize,
    pub term: &'static str,
    pub value: f32,
    /// The lesser end of the part, on the scale of scores.
    pub from: f32,
    /// The greater end of the part, on the scale of scores.
    pub to: f32,
}

pub struct Stack {
    pub parts: Vec<Part>,
    pub sum: f32,
}

pub struct Stacks {
    pub each: Vec<Stack>,
    /// Every term that a bar may have, each with its index.
    pub terms: Vec<(usize, &'static str)>,
    pub decimals: usize,
    least: f32,
    most: f32,
}

impl Stack {
    fn of(terms: impl Iterator<Item = (usize, (&'static str, f32))>) -> Self {
        let mut losses = 0.0;
        let mut gains = 0.0;
        let parts = terms.filter(|(_, (_, value))| value.abs() > 1e-3).map(|(index, (term, value))| {
            let end = if value < 0.0 { &mut losses } else { &mut gains };
            let before: f32 = std::mem::replace(end, *end + value);
            Part { index, term, value, from: before.min(*end), to: before.max(*end) }
        });
        Self { parts: parts.collect(), sum: gains + losses }
    }
}

impl Stacks {
    /// Stacks the terms of interest or, if `is_by_pull`, the salience and inhibition that a race and the path go by.
    pub fn of(candidates: &[&Candidate], is_by_pull: bool) -> Self {
        let terms_of = |it: &&Candidate| match is_by_pull {
            true => vec![(0, ("salience", it.salience)), (2, ("inhibition", it.inhibition))],
            false => it.terms().enumerate().collect(),
        };
        let each: Vec<Stack> = candidates.iter().map(|it| Stack::of(terms_of(it).into_iter())).collect();
        // Only a game's own code can add the term `game`, so the window never has it.
        let terms = candidates.iter().take(1).flat_map(terms_of).map(|(index, (term, _))| (index, term));
        let terms = terms.filter(|&(_, term)| term != "game").collect();
        let parts = each.iter().flat_map(|stack| &stack.parts);
        let (least, most) =
            parts.fold((0.0_f32, 1e-3_f32), |(least, most), part| (least.min(part.from), most.max(part.to)));
        Self { each, terms, decimals: if is_by_pull { 2 } else { 1 }, least, most }
    }

    /// Returns a value's place along the scale, from 0 at the left of the longest loss to 1 at the right of the longest
    /// gain.
    pub fn share_along(&self, value: f32) -> f32 {
        (value - self.least) / (self.most - self.least)
    }
}

/// Returns the `most` best candidates. The chosen candidate replaces the last of them, if it is not among them.
pub fn leaders(decision: &Decision, most: usize) -> Vec<&Candidate> {
    let (best, rest) = decision.candidates.split_at(most.min(decision.candidates.len()));
    let chosen = rest.iter().find(|candidate| Some(&candidate.name) == decision.at.as_ref());
    best.iter().take(most - usize::from(chosen.is_some())).chain(chosen).collect()
}
