//! Finds the variables and imports that a script uses and never defines.
//!
//! Rhai's strict mode finds them, but stops at the first, and takes an import or a function further down for
//! missing.

use rhai::{Engine, ParseErrorType, Position, Scope};

use crate::config::{Diagnostic, closest, did_you_mean, is_in_word};
use crate::script::api::Finder;
use crate::script::runtime::errors;
use crate::script::{Unit, positions, rhai_engine};

/// The most undefined names that are reported for one file. Each costs another parse.
const MAX_LISTED: usize = 20;

/// Returns a problem for each undefined variable or import. `text` is the unit's text, as it was parsed.
pub(crate) fn undefined(unit: &Unit, text: &str) -> Vec<Diagnostic> {
    let mut engine = Engine::new_raw();
    let mut given = Scope::new();
    let mut problems = Vec::new();
    rhai_engine::set_syntax(&mut engine).set_strict_variables(true);
    let functions = unit.ast.iter_functions().map(|function| function.name);
    for name in ["me"].into_iter().chain(Finder::variables()).chain(functions) {
        given.push(name, ());
    }
    let import = |alias: &str| format!("import \"\" as {alias};");
    let mut imports: String = unit.aliases.iter().map(|(alias, _)| import(alias)).collect();
    while problems.len() < MAX_LISTED
        && let Err(error) = engine.compile_with_scope(&given, format!("{imports}\n{text}"))
    {
        let line = error.position().line().unwrap_or(0);
        let column = error.position().position().unwrap_or(1);
        let at = positions::location(&unit.source, Position::new(line.max(2) as u16 - 1, column as u16));
        problems.push(match error.err_type() {
            ParseErrorType::VariableUndefined(name) if !given.contains(name) => {
                given.push(name, ());
                let problem = errors::unknown_variable(name, &at);
                match similar(name, text) {
                    Some(meant) => problem.with_help(did_you_mean(meant)),
                    None => problem,
                }
            }
            ParseErrorType::ModuleUndefined(alias) => {
                imports += &import(alias);
                let problem = at.problem(format!("nothing is imported as `{alias}`"));
                problem.with_help(format!("write `import \"file\" as {alias};` at the top"))
            }
            _ => break,
        });
    }
    problems
}

fn similar<'a>(name: &str, text: &'a str) -> Option<&'a str> {
    let words = text.split(|c| !is_in_word(c));
    let pairs = words.clone().zip(words.skip(1));
    closest(
        name,
        pairs
            .filter(|(keyword, word)| ["let", "const", "for"].contains(keyword) && *word != name)
            .map(|pair| pair.1),
    )
}
