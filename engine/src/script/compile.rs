//! From a script's text to a program.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::Arc;

use rhai::{AST, Engine, ParseError, ParseErrorType};

use super::bindings::Finder;
use super::{Program, Unit, interpreter, lint, messages};
use crate::config::{Diagnostic, Source, closest};
use crate::world::Name;

/// Functions that Rhai handles itself, and so does not list.
const KEYWORD_FUNCTIONS: [&str; 9] =
    ["print", "debug", "type_of", "Fn", "call", "curry", "is_shared", "is_def_var", "is_def_fn"];

pub(crate) struct Compiler {
    pub(super) engine: Rc<Engine>,
    functions: BTreeSet<String>,
}

impl Compiler {
    pub(crate) fn new() -> Self {
        let engine = interpreter::new();
        let registered =
            engine.collect_fn_metadata(None, |function| Some(function.metadata.name.to_string()), true);
        let functions = registered.into_iter().chain(KEYWORD_FUNCTIONS.map(String::from)).collect();
        Self { engine: Rc::new(engine), functions }
    }

    pub(crate) fn compile(&self, source: &Arc<Source>) -> Result<Unit, Vec<Diagnostic>> {
        let mut ast = self.parse(source).map_err(|error| vec![messages::of_parse_error(source, &error)])?;
        ast.set_source(source.path());
        lint::survey(source, ast, &self.functions)
    }

    /// Joins a file to its imports, and refuses calls to functions that none of them has.
    pub(crate) fn link(
        &self,
        unit: Unit,
        imports: BTreeMap<Name, Rc<Program>>,
    ) -> Result<Program, Vec<Diagnostic>> {
        let program = Program { unit, imports };
        let family = program.family();
        let known = || family.values().flat_map(|member| &member.unit.callable).chain(&self.functions);
        let calls = program.unit.foreign_calls.iter();
        let problems: Vec<_> = calls
            .filter(|call| known().all(|name| *name != *call.name))
            .map(|call| {
                let help = closest(&call.name, known().map(String::as_str))
                    .map(|name| format!("did you mean `{name}`?"));
                call.at.problem(format!("there is no function `{}`", call.name)).with_optional_help(help)
            })
            .collect();
        if problems.is_empty() { Ok(program) } else { Err(problems) }
    }

    /// Rhai cannot assign through a call, as in `target("statue").importance = 10`, but can through
    /// an index. So each such call is respelt as one, in as many characters, to keep every position.
    fn parse(&self, source: &Source) -> Result<AST, ParseError> {
        let mut text = source.text().to_owned();
        loop {
            let error = match self.engine.compile(&text) {
                Ok(ast) => return Ok(ast),
                Err(error) => error,
            };
            let assigns_to_call = matches!(error.err_type(), ParseErrorType::AssignmentToInvalidLHS(_));
            let start = messages::offset(source, error.position());
            if !assigns_to_call || respell_as_index(&mut text, start).is_none() {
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
