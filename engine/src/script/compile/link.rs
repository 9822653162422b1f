//! Links a script to its imports, and finds the calls that match no function.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::base::{Name, Reference};
use crate::config::{Diagnostic, closest, did_you_mean};
use crate::script::program::{Call, Style};
use crate::script::{Program, Unit, catalog};
use crate::simulation::Extensions;

/// The numbers of arguments that each function takes, by the function's name.
pub(crate) type Signatures = BTreeMap<String, BTreeSet<usize>>;

/// The most mismatched calls that are reported for one file. Each costs a search for a similar name.
const MAX_MISMATCHES: usize = 500;

/// Links a unit to its imports, and checks each call. Calls into an import that is not among `imports`, because
/// the import is broken, are not checked.
pub(crate) fn link(
    unit: Arc<Unit>,
    imports: BTreeMap<Name, Arc<Program>>,
    built_in: &Signatures,
    host: &Extensions,
) -> Result<Program, Vec<Diagnostic>> {
    let program = Program::new(unit, imports);
    let imported = program.unit.aliases.iter().map(|(alias, file)| {
        (alias.as_str(), program.imports.get(file).map(|import| signatures(&import.unit)))
    });
    let programs = program.with_all_imports();
    let map_keys = programs.values().flat_map(|member| &member.unit.mentions.map_keys).map(String::as_str);
    let callees = Callees {
        built_in,
        own: signatures(&program.unit),
        imported: imported.collect(),
        host: host.callable().collect(),
        map_keys: map_keys.collect(),
        text: program.unit.source.text(),
    };
    let mismatches = program.unit.calls.iter().filter_map(|call| callees.mismatch(call)).take(MAX_MISMATCHES);
    let problems: Vec<Diagnostic> = mismatches.chain(program.unit.problems.iter().cloned()).collect();
    if problems.is_empty() { Ok(program) } else { Err(problems) }
}

fn signatures(unit: &Unit) -> Signatures {
    let mut all = Signatures::new();
    for function in unit.ast.iter_functions().filter(|function| !function.name.contains('$')) {
        all.entry(function.name.to_owned()).or_default().insert(function.params.len());
    }
    all
}

struct Callees<'a> {
    /// The functions of Rhai and the engine. A method's receiver counts as its first argument. Rhai's keyword
    /// functions have an empty set of counts.
    built_in: &'a Signatures,
    own: Signatures,
    /// The functions of each import, by alias. The functions are `None` for a broken import.
    imported: Vec<(&'a str, Option<Signatures>)>,
    host: BTreeSet<&'a str>,
    /// The keys of the script's maps. A closure that is kept in a map is called like a method.
    map_keys: BTreeSet<&'a str>,
    text: &'a str,
}

impl Callees<'_> {
    fn mismatch(&self, call: &Call) -> Option<Diagnostic> {
        let Call { function: Reference { name, at }, arguments, style } = call;
        let name = name.as_str();
        let is_method = *style == Style::Method;
        if let Style::Qualified(alias) = style {
            return self.mismatch_in_import(call, alias);
        }
        let own = self.own.get(name);
        let built_in = self.built_in.get(name);
        let fits = own.is_some_and(|counts| counts.contains(arguments))
            || built_in.is_some_and(|counts| {
                counts.is_empty() || counts.contains(&(arguments + usize::from(is_method)))
            })
            || self.host.contains(name)
            || (is_method && self.map_keys.contains(name));
        if fits {
            return None;
        }
        let help = match (own, catalog::usage_of(name), built_in) {
            (Some(counts), ..) => takes(counts),
            (_, Some(usage), _) => usage,
            (.., Some(counts)) => format!("{}, counting what stands before a dot", takes(counts)),
            _ => {
                return Some(
                    at.problem(format!("there is no function `{name}`"))
                        .with_optional_help(self.help_for_unknown(name)),
                );
            }
        };
        Some(at.problem(format!("`{name}` is not called like this")).with_help(help))
    }

    fn mismatch_in_import(&self, call: &Call, alias: &str) -> Option<Diagnostic> {
        let Call { function: Reference { name, at }, arguments, .. } = call;
        let mut files = self.imported.iter().filter(|import| import.0 == alias);
        // An alias may stand for different files in different places, and then its calls are not checked.
        let functions = files.next()?.1.as_ref().filter(|_| files.next().is_none())?;
        match functions.get(name.as_str()) {
            Some(counts) if counts.contains(arguments) => None,
            Some(counts) => {
                Some(at.problem(format!("`{name}` is not called like this")).with_help(takes(counts)))
            }
            None => {
                let similar = closest(name, functions.keys().map(String::as_str));
                let help = similar.map(did_you_mean);
                Some(
                    at.problem(format!("there is no function `{name}` in `{alias}`"))
                        .with_optional_help(help),
                )
            }
        }
    }

    fn help_for_unknown(&self, name: &str) -> Option<String> {
        let import =
            self.imported.iter().find(|(_, all)| all.as_ref().is_some_and(|all| all.contains_key(name)));
        let known = self.own.keys().chain(self.built_in.keys()).map(String::as_str);
        let known = known.chain(self.host.iter().chain(&self.map_keys).copied());
        let known = known.filter(|name| name.starts_with(char::is_alphabetic));
        let is_closure = self.text.contains(&format!("let {name} = |"));
        (import.map(|(alias, _)| format!("write `{alias}::{name}(..)`")))
            .or_else(|| is_closure.then(|| format!("a closure is called as `{name}.call(..)`")))
            .or_else(|| closest(name, known).map(did_you_mean))
    }
}

fn takes(counts: &BTreeSet<usize>) -> String {
    let listed = counts.iter().map(usize::to_string).collect::<Vec<_>>().join(" or ");
    format!("it takes {listed} argument{}", if listed == "1" { "" } else { "s" })
}
