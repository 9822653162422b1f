//! Parses a script's text into a syntax tree.

use rhai::{AST, Engine, ParseError, ParseErrorType};

use crate::config::Source;
use crate::script::api::Finder;
use crate::script::positions::offset;

/// Parses a script, and returns the syntax tree and the text that was parsed. `budget` is the number of bytes
/// that may still be parsed.
///
/// Rhai cannot assign through a call, as in `target("statue").importance = 10`, but can through an index. So
/// each such call is rewritten as an index of the same length, which keeps every position.
pub(crate) fn parse(
    engine: &Engine,
    source: &Source,
    budget: &mut usize,
) -> Result<(AST, String), ParseError> {
    let mut text = source.text().to_owned();
    loop {
        *budget = budget.saturating_sub(text.len());
        let error = match engine.compile(&text) {
            Ok(ast) => return Ok((ast, text)),
            Err(error) => error,
        };
        let assigns_to_call = matches!(error.err_type(), ParseErrorType::AssignmentToInvalidLHS(_));
        let start = offset(source, error.position());
        if !assigns_to_call || *budget == 0 || rewrite_as_index(&mut text, start).is_none() {
            return Err(error);
        }
    }
}

fn rewrite_as_index(text: &mut String, start: usize) -> Option<()> {
    let open = start + text[start..].find('(')?;
    let variable = Finder::placeholder_for(text[start..open].trim_end())?;
    let mut depth = 0;
    let mut quote = None;
    let mut escaped = false;
    let length = text[open..].bytes().position(|byte| {
        match (quote, byte) {
            _ if escaped => escaped = false,
            (Some(b'"'), b'\\') => escaped = true,
            (Some(opener), _) if byte == opener => quote = None,
            (None, b'"' | b'`') => quote = Some(byte),
            (None, b'(') => depth += 1,
            (None, b')') => depth -= 1,
            _ => {}
        }
        depth == 0
    })?;
    text.replace_range(open + length..=open + length, "]");
    text.replace_range(open..=open, "[");
    text.replace_range(start..start + variable.len(), variable);
    Some(())
}
