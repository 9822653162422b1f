//! Rhai's errors as diagnostics in a designer's terms.

use std::sync::Arc;

use rhai::{EvalAltResult, LexError, ParseError, ParseErrorType, Position};

use super::context::{Context, MOST_OPERATIONS, Overrun};
use super::interpreter::MOST_CALL_LEVELS;
use super::usage;
use crate::config::{CURLY_QUOTES, Diagnostic, Location, Source};

pub(super) fn offset(source: &Source, position: Position) -> usize {
    source.offset(position.line().unwrap_or(1), position.position().unwrap_or(1))
}

/// Covers the word or the quoted text that starts at `position`.
pub(super) fn location(source: &Arc<Source>, position: Position) -> Location {
    let start = offset(source, position);
    let rest = &source.text()[start..];
    let length = match rest.strip_prefix('"') {
        Some(quoted) => quoted.find('"').map(|end| end + 2),
        None => rest.find(|c: char| !c.is_alphanumeric() && c != '_'),
    };
    source.at(start..source.text().ceil_char_boundary(start + length.unwrap_or(0).max(1)))
}

pub(super) fn of_parse_error(source: &Arc<Source>, error: &ParseError) -> Diagnostic {
    let at = location(source, error.position());
    let start = offset(source, error.position());
    let (before, rest) = source.text().split_at(start);
    let line = rest.lines().next().unwrap_or_default();
    let unclosed_text = matches!(error.err_type(), ParseErrorType::BadInput(LexError::UnterminatedString));
    if rest.starts_with(CURLY_QUOTES) || (unclosed_text && line.contains(CURLY_QUOTES)) {
        return at.problem("curly quotes are not allowed here").with_help("write straight quotes: \"");
    }
    if let Some((cause, help)) = habit_from_elsewhere(before, rest) {
        return at.problem(cause).with_help(help);
    }
    match error.err_type() {
        ParseErrorType::Reserved(word) => {
            at.problem(format!("`{word}` is a reserved word in Rhai")).with_help("choose another name")
        }
        ParseErrorType::ForbiddenVariable(_) => at
            .problem("`me` is the script's own agent, and cannot be defined again")
            .with_help("choose another name"),
        ParseErrorType::AssignmentToInvalidLHS(_) => at
            .problem("this cannot be assigned to")
            .with_help("name the thing first: `let it = ..;` and then `it.importance = 10;`"),
        ParseErrorType::MissingToken(token, _) if token == ";" && !before.trim_end().is_empty() => {
            // Rhai notices at the next statement, which may be lines below.
            let end = end_of_code(before);
            source.at(end..end).problem("a semicolon is missing").with_help("add `;` to end the statement")
        }
        other => at.problem(lower_first(&other.to_string())),
    }
}

/// Slips that come from RON and from other languages, told by the text before and after the error.
fn habit_from_elsewhere(before: &str, rest: &str) -> Option<(&'static str, &'static str)> {
    let word = rest.split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
    let in_bare_brackets = before
        .rsplit_once('(')
        .is_some_and(|(call, inside)| call.trim_end().ends_with(['(', ',', '=']) && !inside.contains(')'));
    Some(match word {
        "var" => ("Rhai has no `var`", "write `let`"),
        "and" | "or" => ("Rhai has no `and` or `or`", "write `&&` or `||`"),
        _ if rest.starts_with('\'') => ("text needs double quotes", "write \"text\""),
        _ if rest
            .strip_prefix('.')
            .is_some_and(|digits| digits.starts_with(|c: char| c.is_ascii_digit())) =>
        {
            ("a number starts with a digit", "write `0.5`, not `.5`")
        }
        _ if rest.starts_with(',') && in_bare_brackets => {
            ("round brackets make no vector in a script", "write `[x, y, z]`")
        }
        _ => return None,
    })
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

/// `error` is `None` if Rhai swallowed the stop that an overrun raised.
pub(super) fn of_failure(context: &Context<'_>, error: Option<&EvalAltResult>) -> Diagnostic {
    let (program, overrun) = (&context.script.program, context.overrun);
    let family = program.family();
    let (mut source, mut cause) = (&program.unit.source, error);
    let mut at = location(source, Position::START);
    while let Some(error) = cause {
        if !error.position().is_none() {
            at = location(source, error.position());
        }
        let (EvalAltResult::ErrorInFunctionCall(_, file, inner, _)
        | EvalAltResult::ErrorInModule(file, inner, _)) = error
        else {
            break;
        };
        source = family.get(file.as_str()).map_or(source, |member| &member.unit.source);
        cause = Some(inner);
    }
    match (overrun, cause) {
        (Some(Overrun::Stack), _) | (None, Some(EvalAltResult::ErrorStackOverflow(_))) => at
            .problem(format!("calls nest too deeply (the limit is {MOST_CALL_LEVELS})"))
            .with_help("look for a function that calls itself without end"),
        (Some(Overrun::Operations), _) | (None, None) => at
            .problem(format!("the script was stopped after {MOST_OPERATIONS} operations without a pause"))
            .with_help("a loop that runs for ever needs a `wait` inside it"),
        (None, Some(EvalAltResult::ErrorFunctionNotFound(signature, _)))
            if let Some((name, cause)) = &context.host_failure
                && signature.split(' ').next() == Some(name) =>
        {
            at.problem(cause)
        }
        (None, Some(cause)) => describe(cause, &at),
    }
}

fn describe(error: &EvalAltResult, at: &Location) -> Diagnostic {
    match error {
        EvalAltResult::ErrorRuntime(value, _) => at.problem(value.to_string()),
        EvalAltResult::ErrorVariableNotFound(name, _) => {
            at.problem(format!("there is no variable `{name}` here")).with_help(
                "a thing's name needs quotes, \
                 and a function sees only `me`, its own parameters and `global::CONSTANT`",
            )
        }
        EvalAltResult::ErrorFunctionNotFound(signature, _) => describe_misfit(signature, at),
        EvalAltResult::ErrorMismatchDataType(wanted, found, _) if wanted == "i64" && found == "f64" => {
            at.problem("this needs a whole number").with_help(TO_WHOLE)
        }
        EvalAltResult::ErrorUnboundThis(_) => at.problem("there is no `this` here").with_help(
            "a sensor hands it on with `this.helper()`; anything else keeps its values in `me.data`",
        ),
        EvalAltResult::ErrorDotExpr(cause, _) if cause.contains("type '()'") => {
            at.problem("the value before this property is `()`").with_help(
                "it has not been set, or is a missing key or target; \
                 an action's parameter is its target, and the agent is `me`",
            )
        }
        EvalAltResult::ErrorDataRace(..) => at
            .problem("another strand is paused inside a method call on this variable")
            .with_help("pause with a plain call there: `wait(it.walk_to(..))`, not `it.walk_to(..).wait()`"),
        other => {
            let text = other.to_string();
            let cause = text.strip_suffix(&format!(" ({})", other.position())).unwrap_or(&text);
            at.problem(lower_first(cause))
        }
    }
}

const TO_WHOLE: &str = "add `.to_int()`, as in `list[random(0, list.len()).to_int()]`";

fn describe_misfit(signature: &str, at: &Location) -> Diagnostic {
    let (function, arguments) = signature.split_once(" (").unwrap_or((signature, ""));
    if function.starts_with("anon$") {
        let help = "call `start`, `on` or `wait_until` inside the imported function that makes the closure";
        return at.problem("a closure cannot be used outside the imported file that made it").with_help(help);
    }
    let help = match usage::of(function) {
        Some(usage) => usage,
        None if arguments.contains("()") => {
            "a value here has not been set; give it a default, as in `(me.data.count ?? 0) + 1`".into()
        }
        None if function.starts_with("..") => TO_WHOLE.into(),
        None => "check its arguments; a function from an import is called as `alias::function()`".into(),
    };
    at.problem(format!("no function fits the call `{}`", plain_types(signature))).with_help(help)
}

fn plain_types(signature: &str) -> String {
    let spellings =
        [("&str | ImmutableString | String", "text"), ("i64", "number"), ("f64", "number"), (" (", "(")];
    spellings.iter().fold(signature.to_owned(), |text, (from, to)| text.replace(from, to))
}

fn lower_first(text: &str) -> String {
    let mut characters = text.chars();
    characters.next().into_iter().flat_map(char::to_lowercase).chain(characters).collect()
}
