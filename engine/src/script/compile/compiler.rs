//! The compiler's entry points, which parse, lint and link a script.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rhai::Engine;

use super::link::{Signatures, link};
use super::parse::parse;
use super::{lint, syntax_errors, variables};
use crate::base::Name;
use crate::config::{Diagnostic, Source, read_past_errors, with_plain_spaces};
use crate::script::{Program, Unit, rhai_engine};
use crate::simulation::Extensions;

const MAX_BYTES: usize = 1 << 20;
/// The most bytes that are parsed for one file. Each call that is rewritten as an index costs another parse.
const MAX_BYTES_PARSED: usize = 32 << 20;

/// The functions that Rhai handles itself, and so does not list.
const KEYWORD_FUNCTIONS: [&str; 9] =
    ["print", "debug", "type_of", "Fn", "call", "curry", "is_shared", "is_def_var", "is_def_fn"];

pub(crate) struct Compiler {
    pub(crate) engine: Arc<Engine>,
    functions: Signatures,
}

impl Compiler {
    pub(crate) fn new() -> Self {
        let engine = rhai_engine::new();
        let registered = engine.collect_fn_metadata(
            None,
            |function| Some((function.metadata.name.to_string(), function.metadata.num_params)),
            true,
        );
        let mut functions: Signatures = KEYWORD_FUNCTIONS.map(|name| (name.into(), BTreeSet::new())).into();
        for (name, arguments) in registered {
            functions.entry(name).or_default().insert(arguments);
        }
        Self { engine: Arc::new(engine), functions }
    }

    /// Parses and lints one file. This fails only if the file cannot be parsed even with its errors repaired. Other
    /// problems are kept in the unit.
    pub(crate) fn compile(&self, source: &Arc<Source>) -> Result<Unit, Vec<Diagnostic>> {
        if source.text().len() > MAX_BYTES {
            let problem = Diagnostic::in_file(source.path(), "the script is larger than 1 MB");
            return Err(vec![problem.with_help("share it between several files, and import those")]);
        }
        let mut budget = MAX_BYTES_PARSED;
        let (parsed, errors) = read_past_errors(&with_plain_spaces(source.text(), |_| 1), |text| {
            let repaired = Source::new(source.path(), text);
            parse(&self.engine, &repaired, &mut budget)
                .map_err(|error| syntax_errors::explain(&repaired, &error))
        });
        if !errors.is_empty()
            && let Some(conflict) = source.merge_conflict()
        {
            return Err(vec![conflict]);
        }
        let Some((mut ast, parsed_text)) = parsed else { return Err(errors) };
        ast.set_source(source.path());
        let mut unit = lint::lint(source, ast);
        unit.problems.extend(variables::undefined(&unit, &parsed_text));

        // A repair changes only its own line, and may have caused any other problem on that line.
        let is_unrepaired = |line: usize| errors.iter().all(|error| error.line() != line);
        unit.problems.retain(|other| is_unrepaired(other.line()));
        unit.calls.retain(|call| is_unrepaired(call.function.at.line_number()));
        unit.problems.extend(errors);
        Ok(unit)
    }

    /// Links a unit to its imports, and checks its calls.
    pub(crate) fn link(
        &self,
        unit: Arc<Unit>,
        imports: BTreeMap<Name, Arc<Program>>,
        host: &Extensions,
    ) -> Result<Program, Vec<Diagnostic>> {
        link(unit, imports, &self.functions, host)
    }
}
