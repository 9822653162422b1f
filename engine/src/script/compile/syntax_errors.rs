//! Turns an error from Rhai's parser into a diagnostic that names the real cause.

use std::sync::Arc;

use rhai::{LexError, ParseError, ParseErrorType};

use crate::config::{
    CURLY_QUOTES, Location, Source, SyntaxError, innermost_open_bracket, is_in_word, without_comments,
};
use crate::script::foreign_syntax_hints;
use crate::script::limits::{MAX_NAMES, MAX_NESTING};
use crate::script::positions::{location, offset};
use crate::script::runtime::errors::lower_first;

pub(crate) fn explain(source: &Arc<Source>, error: &ParseError) -> SyntaxError {
    let start = offset(source, error.position());
    let (before, rest) = source.text().split_at(start);
    let at = location(source, error.position());
    let failure = ParseFailure {
        source,
        error: error.err_type(),
        at,
        before: &before[..end_of_code(before)],
        start,
        rest,
    };
    (failure.wrong_quotes())
        .or_else(|| failure.foreign_word())
        .or_else(|| failure.foreign_form())
        .or_else(|| failure.open_bracket())
        .unwrap_or_else(|| failure.explain_by_kind())
}

/// A parse error, with the text around the position at which the parser stopped.
struct ParseFailure<'a> {
    source: &'a Arc<Source>,
    error: &'a ParseErrorType,
    at: Location,
    /// The text up to the end of the last code before `start`.
    before: &'a str,
    start: usize,
    rest: &'a str,
}

impl ParseFailure<'_> {
    fn wrong_quotes(&self) -> Option<SyntaxError> {
        let line = self.rest.lines().next().unwrap_or_default();
        let is_unclosed = matches!(self.error, ParseErrorType::BadInput(LexError::UnterminatedString));
        if line.starts_with(CURLY_QUOTES) || (is_unclosed && line.contains(CURLY_QUOTES)) {
            let meant = line.replace(CURLY_QUOTES, "\"");
            return Some(self.error(
                "curly quotes are not allowed here",
                "write straight quotes: \"",
                line,
                &meant,
            ));
        }
        line.starts_with('\'').then(|| {
            self.error("text needs double quotes", "write \"text\"", line, &line.replace('\'', "\""))
        })
    }

    /// Explains a keyword or an operator from another language. Rhai takes most such words for a variable, and so
    /// fails only at the next word.
    fn foreign_word(&self) -> Option<SyntaxError> {
        let is_on_same_line = !self.source.text()[self.before.len()..self.start].contains('\n');
        let last = &self.before[self.before.trim_end_matches(is_in_word).len()..];
        let next = foreign_syntax_hints::leading_sign(self.rest)
            .or_else(|| self.rest.split(|c| !is_in_word(c)).next())?;
        // A missing semicolon is noticed at the next line, whatever that line starts with.
        let (start, word) = match foreign_syntax_hints::help_for(last) {
            Some(_) if is_on_same_line || self.before.lines().next_back().map(str::trim) == Some("end") => {
                (self.before.len() - last.len(), last)
            }
            _ if self.is_missing_token(";") && !is_on_same_line => return None,
            _ => (self.start, next),
        };
        let span = start..start + word.len();
        let problem = self.source.at(span.clone()).problem(format!("Rhai has no `{word}`"));
        let problem = problem.with_help(foreign_syntax_hints::help_for(word)?);
        Some(match foreign_syntax_hints::replacement(word) {
            Some(meant) => problem.repaired_by(span, meant),
            None => problem.into(),
        })
    }

    fn foreign_form(&self) -> Option<SyntaxError> {
        let Self { before, rest, .. } = *self;
        let before_word = before.trim_end_matches(|c| is_in_word(c) || c == '"').trim_end();
        let in_bare_brackets = before.rsplit_once('(').is_some_and(|(call, inside)| {
            call.trim_end().ends_with(['(', ',', '=']) && !inside.contains(')')
        });
        let is_digit = |c: char| c.is_ascii_digit();
        let mut next = rest.chars();
        let (cause, help) = match (next.next()?, next.next()) {
            ('.', Some('0'..='9')) => {
                return Some(self.error("a number starts with a digit", "write `0.5`, not `.5`", ".", "0."));
            }
            (',', _) if in_bare_brackets => {
                ("round brackets make no vector in a script", "write `[x, y, z]`")
            }
            (':', _) if before_word.ends_with('{') => {
                ("a map starts with `#{`", "write `#{name: \"value\"}`")
            }
            (':', None | Some('\r' | '\n')) => {
                ("a block does not start with `:`", "put it in braces: `{ .. }`")
            }
            (':', Some(first)) if first.is_alphabetic() && self.is_missing_token(";") => {
                return Some(self.error("a method is called with a dot", "write `me.walk_to(..)`", ":", "."));
            }
            (first, _)
                if first.is_alphabetic() && before.len() == self.start && before.ends_with(is_digit) =>
            {
                ("a number takes no unit", "values are in metres, seconds and degrees")
            }
            _ if before.strip_suffix('(').is_some_and(|it| it.trim_end().ends_with("for")) => {
                ("Rhai counts in another way", "write `for i in 0..10 { .. }`")
            }
            _ => return None,
        };
        Some(self.at.problem(cause).with_help(help).into())
    }

    fn open_bracket(&self) -> Option<SyntaxError> {
        let code = without_comments(self.before);
        let (opened, _, closer) = innermost_open_bracket(&code)?;
        let ends_statement = closer != '}' && self.rest.starts_with(';');
        if !ends_statement && !without_comments(self.rest).trim().is_empty() {
            return None;
        }
        let problem = self.source.at(opened..opened + 1).problem("this bracket is never closed");
        Some(match closer {
            '}' => problem.with_help("add `}` where it ends, or where a block inside it does").into(),
            _ => (problem.with_help(format!("add `{closer}` where it ends")))
                .repaired_by(self.before.len()..self.before.len(), closer),
        })
    }

    fn explain_by_kind(&self) -> SyntaxError {
        let (cause, help) = match self.error {
            ParseErrorType::Reserved(word) => {
                (format!("`{word}` is a reserved word in Rhai"), "choose another name")
            }
            ParseErrorType::ForbiddenVariable(name) if name == "me" => {
                ("`me` is the script's own agent, and cannot be defined again".into(), "choose another name")
            }
            ParseErrorType::ForbiddenVariable(_) | ParseErrorType::TooManyFunctions => (
                format!("there are more than {MAX_NAMES} variables or functions"),
                "keep values in an array, and functions in several files",
            ),
            ParseErrorType::AssignmentToInvalidLHS(_) => (
                "this cannot be assigned to".into(),
                "name the thing first: `let it = ..;` and then `it.importance = 10;`",
            ),
            ParseErrorType::BadInput(LexError::MalformedEscapeSequence(_)) => (
                "a backslash in this text starts no escape".into(),
                "write `/` between the parts of a path, or `\\\\` for a backslash itself",
            ),
            ParseErrorType::ExprTooDeep => (
                format!("this nests more than {MAX_NESTING} deep"),
                "take parts of it out into variables or functions",
            ),
            // Rhai notices a missing semicolon at the next statement, which may be lines below.
            _ if self.is_missing_token(";") => {
                let end = self.before.len();
                let problem = self.source.at(end..end).problem("a semicolon is missing");
                return problem.with_help("add `;` to end the statement").repaired_by(end..end, ";");
            }
            other => return self.at.problem(lower_first(&other.to_string())).into(),
        };
        self.at.problem(cause).with_help(help).into()
    }

    fn is_missing_token(&self, wanted: &str) -> bool {
        !self.before.is_empty()
            && matches!(self.error, ParseErrorType::MissingToken(token, _) if token == wanted)
    }

    fn error(&self, cause: &str, help: &str, written: &str, meant: &str) -> SyntaxError {
        self.at.problem(cause).with_help(help).repaired_by(self.start..self.start + written.len(), meant)
    }
}

/// Returns the byte offset just past the last character in `text` that is not space or part of a line comment.
fn end_of_code(text: &str) -> usize {
    let mut text = text.trim_end();
    loop {
        let line_start = text.rfind('\n').map_or(0, |index| index + 1);
        let mut slashes = text[line_start..].match_indices("//").map(|(index, _)| line_start + index);
        match slashes.find(|&index| text[line_start..index].matches('"').count().is_multiple_of(2)) {
            Some(comment) => text = text[..comment].trim_end(),
            None => return text.len(),
        }
    }
}
