//! From a script's text to its syntax tree.

use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;

use rhai::{AST, Engine, ParseError, ParseErrorType};

use super::link::Signatures;
use super::{lint, syntax_errors, variables};
use crate::config::{Diagnostic, Source, read_past_errors, with_plain_spaces};
use crate::script::api::Finder;
use crate::script::runtime::errors;
use crate::script::{Unit, interpreter};

const MAX_BYTES: usize = 1 << 20;
/// For one file. Each respelling costs another parse.
const MAX_BYTES_PARSED: usize = 32 << 20;

/// Functions that Rhai handles itself, and so does not list.
const KEYWORD_FUNCTIONS: [&str; 9] =
    ["print", "debug", "type_of", "Fn", "call", "curry", "is_shared", "is_def_var", "is_def_fn"];

pub(crate) struct Compiler {
    pub(crate) engine: Rc<Engine>,
    pub(crate) functions: Signatures,
}

impl Compiler {
    pub(crate) fn new() -> Self {
        let engine = interpreter::new();
        let registered = engine.collect_fn_metadata(
            None,
            |function| Some((function.metadata.name.to_string(), function.metadata.num_params)),
            true,
        );
        let mut functions: Signatures = KEYWORD_FUNCTIONS.map(|name| (name.into(), BTreeSet::new())).into();
        for (name, arguments) in registered {
            functions.entry(name).or_default().insert(arguments);
        }
        Self { engine: Rc::new(engine), functions }
    }

    /// It fails only if the file cannot be parsed even with its errors repaired.
    pub(crate) fn compile(&self, source: &Arc<Source>) -> Result<Unit, Vec<Diagnostic>> {
        if source.text().len() > MAX_BYTES {
            let problem = Diagnostic::in_file(source.path(), "the script is larger than 1 MB");
            return Err(vec![problem.with_help("share it between several files, and import those")]);
        }
        let mut allowance = MAX_BYTES_PARSED;
        let (parsed, errors) = read_past_errors(&with_plain_spaces(source.text(), |_| 1), |text| {
            let repaired = Source::new(source.path(), text);
            self.parse(&repaired, &mut allowance).map_err(|error| syntax_errors::explain(&repaired, &error))
        });
        if !errors.is_empty()
            && let Some(conflict) = source.merge_conflict()
        {
            return Err(vec![conflict]);
        }
        let Some((mut ast, respelt)) = parsed else { return Err(errors) };
        ast.set_source(source.path());
        let mut unit = lint::survey(source, ast);
        unit.problems.extend(variables::undefined(&unit, &respelt));
        // A repair changes only its own line, on which anything else may come of it.
        let is_sound = |line: usize| errors.iter().all(|error| error.line() != line);
        unit.problems.retain(|other| is_sound(other.line()));
        unit.calls.retain(|call| is_sound(call.function.at.line_number()));
        unit.problems.extend(errors);
        Ok(unit)
    }

    /// Rhai cannot assign through a call, as in `target("statue").importance = 10`, but can through
    /// an index. So each such call is respelt as one, in as many characters, to keep every position.
    fn parse(&self, source: &Source, allowance: &mut usize) -> Result<(AST, String), ParseError> {
        let mut text = source.text().to_owned();
        loop {
            *allowance = allowance.saturating_sub(text.len());
            let error = match self.engine.compile(&text) {
                Ok(ast) => return Ok((ast, text)),
                Err(error) => error,
            };
            let assigns_to_call = matches!(error.err_type(), ParseErrorType::AssignmentToInvalidLHS(_));
            let start = errors::offset(source, error.position());
            if !assigns_to_call || *allowance == 0 || respell_as_index(&mut text, start).is_none() {
                return Err(error);
            }
        }
    }
}

fn respell_as_index(text: &mut String, start: usize) -> Option<()> {
    let open = start + text[start..].find('(')?;
    let variable = Finder::standing_in_for(text[start..open].trim_end())?;
    let (mut depth, mut quote, mut escaped) = (0, None, false);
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
