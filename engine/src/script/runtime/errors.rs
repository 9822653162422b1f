//! Turns Rhai's run-time errors into diagnostics that are worded for a designer.

use rhai::{EvalAltResult, Position};

use super::context::Context;
use crate::config::{Diagnostic, Location, is_in_word};
use crate::script::limits::{
    MAX_CALL_LEVELS, MAX_ITEMS, MAX_MEGABYTES, MAX_OPERATIONS, MAX_VALUE_DEPTH, Overrun,
};
use crate::script::positions::location;
use crate::script::prelude::RENAMED;
use crate::script::{Program, catalog, foreign_syntax_hints};

/// Returns the diagnostic for a script that has failed. `error` is `None` if Rhai swallowed the error that an
/// overrun raised.
pub(crate) fn of_failure(context: &Context<'_>, error: Option<&EvalAltResult>) -> Diagnostic {
    let program = &context.script.program;
    let (at, cause, calls) = unwrap_calls(program, error);
    let problem = match (context.run.overrun, cause) {
        (Some(Overrun::Stack), _) | (None, Some(EvalAltResult::ErrorStackOverflow(_))) => at
            .problem(format!("calls nest too deeply (the limit is {MAX_CALL_LEVELS})"))
            .with_help("look for a function that calls itself without end"),
        (Some(Overrun::Depth), _) => at
            .problem(format!(
                "arrays, maps or closures are inside each other more than {MAX_VALUE_DEPTH} deep"
            ))
            .with_help("look for a loop that puts a value into itself"),
        (Some(Overrun::Size), _) | (None, Some(EvalAltResult::ErrorDataTooLarge(..))) => at
            .problem(format!("a value is too large: over {MAX_ITEMS} items, or a megabyte of text"))
            .with_help("look for a loop that adds to it without end"),
        (Some(Overrun::Memory), _) => at
            .problem(format!(
                "this script has taken the memory of all scripts together past {MAX_MEGABYTES} MB"
            ))
            .with_help(
                "each agent has its own copy of each variable, and `let b = a` copies an array; keep less",
            ),
        (Some(Overrun::Operations), _) | (None, None) => {
            let problem = at
                .problem(format!("the script was stopped after {MAX_OPERATIONS} operations without a pause"))
                .with_help("a loop that runs for ever needs a `wait` inside it");
            return program.note_runaway(problem.within(calls));
        }
        (None, Some(EvalAltResult::ErrorFunctionNotFound(signature, _)))
            if let Some((name, cause)) = &context.run.host_failure
                && signature.split(' ').next() == Some(name) =>
        {
            at.problem(cause)
        }
        (None, Some(cause)) => describe(cause, &at),
    };
    problem.within(calls)
}

/// Unwraps a nested error. Returns the location of the failure, its cause, and the calls that led there, innermost
/// first.
fn unwrap_calls<'e>(
    program: &Program,
    mut cause: Option<&'e EvalAltResult>,
) -> (Location, Option<&'e EvalAltResult>, Vec<String>) {
    let programs = program.with_all_imports();
    let mut source = &program.unit.source;
    let mut calls = Vec::new();
    let mut at = location(source, Position::START);
    while let Some(error) = cause {
        let has_place = !error.position().is_none();
        if has_place {
            at = location(source, error.position());
        }
        let (callee, file, inner) = match error {
            EvalAltResult::ErrorInFunctionCall(name, file, inner, _) if name.contains('$') => {
                ("a closure".into(), file, inner)
            }
            EvalAltResult::ErrorInFunctionCall(name, file, inner, _) => {
                (format!("`{}`", name.trim_start_matches(RENAMED)), file, inner)
            }
            EvalAltResult::ErrorInModule(file, inner, _) => ("an import".into(), file, inner),
            _ => break,
        };
        let from = has_place.then(|| format!(", from {}:{}", at.file(), at.line_number()));
        calls.push(format!("in {callee}{}", from.unwrap_or_default()));
        source = programs.get(file.as_str()).map_or(source, |member| &member.unit.source);
        cause = Some(inner);
    }
    let calls = calls.chunk_by(PartialEq::eq).rev().map(|same| match same {
        [call] => call.clone(),
        _ => format!("{}, {} times", same[0], same.len()),
    });
    (at, cause, calls.collect())
}

pub(crate) fn unknown_variable(name: &str, at: &Location) -> Diagnostic {
    let after = at.what_follows().trim_start();
    let help = match foreign_syntax_hints::help_for(name) {
        Some(help) => help.to_owned(),
        None if after.starts_with('=') && !after.starts_with("==") => {
            format!("define it with `let {name} = ..;`")
        }
        None if let Some(usage) = catalog::usage_of(name) => usage,
        None if after.starts_with('.') => {
            format!("get a thing with `agent(\"{name}\")` or `target(\"{name}\")`; {SCOPE}")
        }
        None => format!("a thing's name needs quotes, and {SCOPE}"),
    };
    at.problem(format!("there is no variable `{name}` here")).with_help(help)
}

fn describe(error: &EvalAltResult, at: &Location) -> Diagnostic {
    match error {
        EvalAltResult::ErrorRuntime(value, _) if value.is_variant() => {
            at.problem(plain_types(&value.to_string()))
        }
        EvalAltResult::ErrorRuntime(value, _) => at.problem(value.to_string()),
        EvalAltResult::ErrorVariableNotFound(name, _) => unknown_variable(name, at),
        EvalAltResult::ErrorFunctionNotFound(signature, _) => describe_mismatch(signature, at),
        EvalAltResult::ErrorMismatchDataType(wanted, found, _) if wanted == "i64" && found == "f64" => {
            at.problem("this needs a whole number").with_help(TO_WHOLE)
        }
        EvalAltResult::ErrorMismatchDataType(wanted, found, _) if wanted == "bool" => {
            let problem = at.problem(format!("this needs `true` or `false`, not `{}`", plain_types(found)));
            problem.with_help(if found == "i64" { KEYS_ARE_NUMBERS } else { "compare it, as in `it != ()`" })
        }
        EvalAltResult::ErrorMismatchDataType(wanted, found, _)
        | EvalAltResult::ErrorMismatchOutputType(wanted, found, _)
            if !wanted.is_empty() =>
        {
            at.problem(format!("expected `{}` here, found `{}`", plain_types(wanted), plain_types(found)))
        }
        EvalAltResult::ErrorDotExpr(cause, _) if cause.contains("'length'") => {
            at.problem("there is no property `length`").with_help("write `.len()`")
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
            .problem("this variable is in use: a method was called on it, and that method's closure has captured it")
            .with_help("write `this` inside the closure, or use a `for` loop"),
        other => {
            let text = other.to_string();
            let cause = text.strip_suffix(&format!(" ({})", other.position())).unwrap_or(&text);
            at.problem(lower_first(&plain_types(cause)))
        }
    }
}

const SCOPE: &str = "a function sees only `me`, its own parameters and `global::CONSTANT`";
pub(crate) const KEYS_ARE_NUMBERS: &str = "compare it, as in `me.sense(\"key\") > 0`";
pub(crate) const TO_WHOLE: &str = "add `.to_int()`, as in `list[random(0, list.len()).to_int()]`";

fn describe_mismatch(signature: &str, at: &Location) -> Diagnostic {
    let (function, arguments) = signature.split_once(" (").unwrap_or((signature, ""));
    if function.starts_with("anon$") {
        let help = "call `start`, `on` or `wait_until` inside the imported function that makes the closure";
        return at.problem("a closure cannot be used outside the imported file that made it").with_help(help);
    }
    let help = match catalog::usage_of(function) {
        Some(usage) if arguments.starts_with("&str") && usage.contains("`me.") && arguments.contains(',') => {
            format!("{usage}; for another agent, write `agent(\"name\")` before the dot")
        }
        Some(usage) => usage,
        None if function == ".." && arguments.contains("&str") => "join texts with `+`".into(),
        None if arguments.contains("()") => {
            "a value here has not been set; give it a default, as in `(me.data.count ?? 0) + 1`".into()
        }
        None if function.starts_with("..") => TO_WHOLE.into(),
        None => "check its arguments; a function from an import is called as `alias::function()`".into(),
    };
    at.problem(format!("no function fits the call `{}`", plain_types(signature).replacen(" (", "(", 1)))
        .with_help(help)
}

/// Returns the message with Rust's type names replaced by the names that the manual uses.
pub(crate) fn plain_types(message: &str) -> String {
    let message = message.replace("&str | ImmutableString | String", "string");
    let is_in_type = |character: char| is_in_word(character) || ":<>&".contains(character);
    let words = message.split_inclusive(|character| !is_in_type(character)).map(|piece| {
        let word = piece.trim_end_matches(|character| !is_in_type(character)).trim_end_matches(':');
        let plain = match word.split('<').next().and_then(|path| path.rsplit("::").next()).unwrap_or(word) {
            "i64" | "f64" | "i32" | "f32" | "u8" | "u64" | "usize" => "number",
            "string" | "String" | "&str" | "ImmutableString" | "char" => "text",
            "bool" => "true or false",
            "Fn" | "FnPtr" => "closure",
            "Dynamic" => "value",
            "Vec" => "array",
            "BTreeMap" => "map",
            "Vec3" => "vec3",
            "Handle" | "Finder" => "thing",
            "Task" => "task",
            "Range" | "RangeInclusive" | "StepRange" | "BitRange" | "CharsStream" => "range",
            _ => word,
        };
        format!("{plain}{}", &piece[word.len()..])
    });
    words.collect()
}

pub(crate) fn lower_first(text: &str) -> String {
    let mut characters = text.chars();
    characters.next().into_iter().flat_map(char::to_lowercase).chain(characters).collect()
}
