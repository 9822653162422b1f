//! Recovers from syntax errors, so that one error does not hide all that follows it.

use std::ops::Range;

use super::Diagnostic;

/// The most syntax errors that are reported for one file. Each error costs another parse, so a large file gets
/// fewer.
const MAX_SYNTAX_ERRORS: usize = 50;
const MAX_BYTES_PARSED: usize = 32 << 20;

pub(crate) struct SyntaxError {
    problem: Diagnostic,
    /// A byte range in the text, and the replacement that the author surely meant.
    repair: Option<(Range<usize>, String)>,
}

impl From<Diagnostic> for SyntaxError {
    fn from(problem: Diagnostic) -> Self {
        Self { problem, repair: None }
    }
}

impl Diagnostic {
    pub(crate) fn repaired_by(self, span: Range<usize>, meant: impl Into<String>) -> SyntaxError {
        SyntaxError { problem: self, repair: Some((span, meant.into())) }
    }
}

/// Parses a copy of the text, repairing each syntax error and parsing again. A second error on a line is left out,
/// since the first error may have caused it.
pub(crate) fn read_past_errors<T>(
    text: &str,
    mut parse: impl FnMut(&str) -> Result<T, SyntaxError>,
) -> (Option<T>, Vec<Diagnostic>) {
    let mut text = text.to_owned();
    let mut problems = Vec::<Diagnostic>::new();
    for _ in 0..(MAX_BYTES_PARSED / text.len().max(1)).clamp(1, MAX_SYNTAX_ERRORS) {
        let SyntaxError { problem, repair } = match parse(&text) {
            Ok(parsed) => return (Some(parsed), problems),
            Err(error) => error,
        };
        if problems.last().is_none_or(|last| last.line() < problem.line()) {
            problems.push(problem);
        }
        let Some((span, meant)) = repair.filter(|(span, _)| text.get(span.clone()).is_some()) else { break };
        text.replace_range(span, &meant);
    }
    (None, problems)
}
