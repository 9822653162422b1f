//! Joins a file to its imports, and finds the calls that no function fits.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use crate::base::{Name, Reference};
use crate::config::{Diagnostic, closest, did_you_mean};
use crate::script::program::{Call, Style};
use crate::script::{Compiler, Program, Unit, catalog};
use crate::simulation::Extensions;

/// The numbers of arguments that each function takes.
pub(crate) type Signatures = BTreeMap<String, BTreeSet<usize>>;

/// Of one file. Each costs a search for a similar name.
const MAX_MISFITS: usize = 500;

impl Compiler {
    /// Calls into an import that is not among `imports`, because it is broken, are not judged.
    pub(crate) fn link(
        &self,
        unit: Rc<Unit>,
        imports: BTreeMap<Name, Rc<Program>>,
        host: &Extensions,
    ) -> Result<Program, Vec<Diagnostic>> {
        let program = Program { unit, imports, runaway: Default::default() };
        let imported = program.unit.aliases.iter().map(|(alias, file)| {
            (alias.as_str(), program.imports.get(file).map(|import| signatures(&import.unit)))
        });
        let family = program.family();
        let map_keys = family.values().flat_map(|member| &member.unit.mentions.map_keys).map(String::as_str);
        let callees = Callees {
            built_in: &self.functions,
            own: signatures(&program.unit),
            imported: imported.collect(),
            host: host.callable().collect(),
            map_keys: map_keys.collect(),
            text: program.unit.source.text(),
        };
        let misfits = program.unit.calls.iter().filter_map(|call| callees.misfit(call)).take(MAX_MISFITS);
        let problems: Vec<Diagnostic> = misfits.chain(program.unit.problems.iter().cloned()).collect();
        if problems.is_empty() { Ok(program) } else { Err(problems) }
    }
}

fn signatures(unit: &Unit) -> Signatures {
    let mut all = Signatures::new();
    for function in unit.ast.iter_functions().filter(|function| !function.name.contains('$')) {
        all.entry(function.name.to_owned()).or_default().insert(function.params.len());
    }
    all
}

struct Callees<'a> {
    /// A method's first argument is what stands before the dot. Rhai's keywords have no numbers.
    built_in: &'a Signatures,
    own: Signatures,
    /// By alias.
    imported: Vec<(&'a str, Option<Signatures>)>,
    host: BTreeSet<&'a str>,
    /// A closure that is kept in a map is called like a method.
    map_keys: BTreeSet<&'a str>,
    text: &'a str,
}

impl Callees<'_> {
    fn misfit(&self, call: &Call) -> Option<Diagnostic> {
        let Call { function: Reference { name, at }, arguments, style } = call;
        let (name, is_method) = (name.as_str(), *style == Style::Method);
        if let Style::Qualified(alias) = style {
            return self.misfit_in_import(call, alias);
        }
        let (own, built_in) = (self.own.get(name), self.built_in.get(name));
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
                        .with_optional_help(self.advice(name)),
                );
            }
        };
        Some(at.problem(format!("`{name}` is not called like this")).with_help(help))
    }

    fn misfit_in_import(&self, call: &Call, alias: &str) -> Option<Diagnostic> {
        let Call { function: Reference { name, at }, arguments, .. } = call;
        let mut files = self.imported.iter().filter(|import| import.0 == alias);
        // An alias may stand for one file here and another there.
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

    fn advice(&self, name: &str) -> Option<String> {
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
