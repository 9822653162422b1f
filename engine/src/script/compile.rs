//! From a script's text to a program.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::Arc;

use rhai::{AST, Engine, ParseError, ParseErrorType};

use super::bindings::Finder;
use super::program::Call;
use super::{Program, Unit, interpreter, lint, messages, usage};
use crate::config::{Diagnostic, Source, closest};
use crate::simulation::Extensions;
use crate::world::{Name, Reference};

/// Functions that Rhai handles itself, and so does not list.
const KEYWORD_FUNCTIONS: [&str; 9] =
    ["print", "debug", "type_of", "Fn", "call", "curry", "is_shared", "is_def_var", "is_def_fn"];

pub(crate) struct Compiler {
    pub(super) engine: Rc<Engine>,
    /// The numbers of arguments that each built-in function takes.
    functions: BTreeMap<String, BTreeSet<usize>>,
}

impl Compiler {
    pub(crate) fn new() -> Self {
        let engine = interpreter::new();
        let registered = engine.collect_fn_metadata(
            None,
            |function| Some((function.metadata.name.to_string(), function.metadata.num_params)),
            true,
        );
        let mut functions: BTreeMap<String, BTreeSet<usize>> =
            KEYWORD_FUNCTIONS.map(|name| (name.into(), BTreeSet::new())).into();
        for (name, arguments) in registered {
            functions.entry(name).or_default().insert(arguments);
        }
        Self { engine: Rc::new(engine), functions }
    }

    pub(crate) fn compile(&self, source: &Arc<Source>) -> Result<Unit, Vec<Diagnostic>> {
        let mut ast = self.parse(source).map_err(|error| vec![messages::of_parse_error(source, &error)])?;
        ast.set_source(source.path());
        lint::survey(source, ast)
    }

    /// Joins a file to its imports, and refuses calls that no function fits.
    pub(crate) fn link(
        &self,
        unit: Unit,
        imports: BTreeMap<Name, Rc<Program>>,
        host: &Extensions,
    ) -> Result<Program, Vec<Diagnostic>> {
        let program = Program { unit, imports };
        let family = program.family();
        let own = || {
            family
                .values()
                .flat_map(|member| &member.unit.callable)
                .map(String::as_str)
                .chain(host.callable())
        };
        let calls = program
            .unit
            .foreign_calls
            .iter()
            .filter(|call| own().all(|name| name != call.function.name.as_str()));
        let problems =
            calls.filter_map(|Call { function: Reference { name, at }, arguments, is_qualified }| match self
                .functions
                .get(name.as_str())
                .filter(|_| !is_qualified)
            {
                Some(counts) if counts.contains(arguments) => None,
                Some(_) => usage::of(name)
                    .map(|usage| at.problem(format!("`{name}` is not called like this")).with_help(usage)),
                None => {
                    let built_in = self.functions.keys().filter(|_| !is_qualified).map(String::as_str);
                    let help =
                        closest(name, own().chain(built_in)).map(|name| format!("did you mean `{name}`?"));
                    Some(at.problem(format!("there is no function `{name}`")).with_optional_help(help))
                }
            });
        let problems: Vec<Diagnostic> = problems.collect();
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
