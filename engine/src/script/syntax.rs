//! Turns Rhai's complaint about a file into the slip that caused it.

use std::sync::Arc;

use rhai::{LexError, ParseError, ParseErrorType};

use super::interpreter::{MOST_NAMES, MOST_NESTING};
use super::messages::{location, lower_first, offset};
use crate::config::{CURLY_QUOTES, Slip, Source};

pub(super) fn explain(source: &Arc<Source>, error: &ParseError) -> Slip {
    let (at, start) = (location(source, error.position()), offset(source, error.position()));
    let (before, rest) = source.text().split_at(start);
    let line = rest.lines().next().unwrap_or_default();
    let problem = |cause: &str, help: &str| at.problem(cause).with_help(help);
    let slip = |cause: &str, help: &str, written: &str, meant: &str| {
        problem(cause, help).repaired_by(start..start + written.len(), meant)
    };
    let unclosed_text = matches!(error.err_type(), ParseErrorType::BadInput(LexError::UnterminatedString));
    let in_bare_brackets = before
        .rsplit_once('(')
        .is_some_and(|(call, inside)| call.trim_end().ends_with(['(', ',', '=']) && !inside.contains(')'));
    let word = rest.split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
    // Rhai notices at the next statement, which may be lines below.
    let end = end_of_code(before);
    let lacks_semicolon =
        end > 0 && matches!(error.err_type(), ParseErrorType::MissingToken(token, _) if token == ";");
    let semicolon = || {
        let problem = source.at(end..end).problem("a semicolon is missing");
        problem.with_help("add `;` to end the statement").repaired_by(end..end, ";")
    };
    match (word, error.err_type()) {
        _ if rest.starts_with(CURLY_QUOTES) || (unclosed_text && line.contains(CURLY_QUOTES)) => slip(
            "curly quotes are not allowed here",
            "write straight quotes: \"",
            line,
            &line.replace(CURLY_QUOTES, "\""),
        ),
        // Habits from RON and from other languages.
        ("var", _) if lacks_semicolon => semicolon(),
        ("var", _) => slip("Rhai has no `var`", "write `let`", word, "let"),
        ("and" | "or", _) => slip("Rhai has no `and` or `or`", "write `&&` or `||`", word, "&&"),
        _ if rest.starts_with('\'') => {
            slip("text needs double quotes", "write \"text\"", line, &line.replace('\'', "\""))
        }
        _ if rest
            .strip_prefix('.')
            .is_some_and(|digits| digits.starts_with(|c: char| c.is_ascii_digit())) =>
        {
            slip("a number starts with a digit", "write `0.5`, not `.5`", ".", "0.")
        }
        _ if rest.starts_with(',') && in_bare_brackets => {
            problem("round brackets make no vector in a script", "write `[x, y, z]`").into()
        }
        (_, ParseErrorType::Reserved(word)) => {
            problem(&format!("`{word}` is a reserved word in Rhai"), "choose another name").into()
        }
        (_, ParseErrorType::ForbiddenVariable(name)) if name == "me" => {
            problem("`me` is the script's own agent, and cannot be defined again", "choose another name")
                .into()
        }
        (_, ParseErrorType::ForbiddenVariable(_) | ParseErrorType::TooManyFunctions) => problem(
            &format!("there are more than {MOST_NAMES} variables or functions"),
            "keep values in an array, and functions in several files",
        )
        .into(),
        (_, ParseErrorType::AssignmentToInvalidLHS(_)) => problem(
            "this cannot be assigned to",
            "name the thing first: `let it = ..;` and then `it.importance = 10;`",
        )
        .into(),
        (_, ParseErrorType::ExprTooDeep) => problem(
            &format!("this nests more than {MOST_NESTING} deep"),
            "take parts of it out into variables or functions",
        )
        .into(),
        _ if lacks_semicolon => semicolon(),
        (_, other) => at.problem(lower_first(&other.to_string())).into(),
    }
}

/// The offset just past the last thing in `text` that is not space or a line comment.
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
