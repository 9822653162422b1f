//! Compiled scripts.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use rhai::AST;

use super::interpreter::Code;
use super::prelude::prelude;
use crate::base::{Fingerprint, Mentions, Name, Reference};
use crate::config::{Diagnostic, Location, Source, closest, did_you_mean, is_in_word};

/// The number of agents that may each use up a whole tick's operations in one script. Further agents that run the
/// script are stopped early.
const FULL_RUNAWAYS: u32 = 3;

pub(crate) struct Call {
    pub(crate) function: Reference,
    /// The number of arguments in the brackets.
    pub(crate) arguments: usize,
    pub(crate) style: Style,
}

#[derive(PartialEq)]
pub(crate) enum Style {
    Plain,
    Method,
    /// A call into an import, as in `alias::function()`.
    Qualified(Name),
}

/// One compiled file, and the names in it that must exist elsewhere.
pub(crate) struct Unit {
    pub(crate) source: Arc<Source>,
    pub(crate) ast: AST,
    pub(crate) mentions: Mentions,
    /// Pairs of an import's alias and the file that the alias stands for.
    pub(crate) aliases: Vec<(Name, Name)>,
    pub(crate) calls: Vec<Call>,
    /// The problems in this file alone. A unit with problems is still kept, so that the rest of the file can be
    /// checked.
    pub(crate) problems: Vec<Diagnostic>,
}

/// A compiled file, with the versions of its imports that it was loaded with.
pub(crate) struct Program {
    pub(crate) unit: Arc<Unit>,
    pub(crate) imports: BTreeMap<Name, Arc<Program>>,
    /// The fingerprint of the text of the file and of all its imports.
    pub(crate) fingerprint: Fingerprint,
    /// The problem from the first time that the program ran out of operations, and the number of times that it has
    /// done so.
    runaway: Mutex<Option<(Diagnostic, u32)>>,
    /// The lowered code for each [`Role`], made when the program first runs in that role.
    code: [OnceLock<Code>; 2],
}

/// How the engine uses a script.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    /// The script runs from its top, for an agent or for the scene.
    Script,
    /// The engine calls the script's functions, for a sensors file or a plan.
    Functions,
}

impl Unit {
    pub(crate) fn is_built_from(&self, source: &Source) -> bool {
        self.source.text() == source.text()
    }
}

impl Program {
    pub(crate) fn new(unit: Arc<Unit>, imports: BTreeMap<Name, Arc<Self>>) -> Self {
        let of_imports: Vec<_> = imports.values().map(|import| import.fingerprint).collect();
        let fingerprint = Fingerprint::of(&(Fingerprint::of_text(unit.source.text()), of_imports));
        Self { unit, imports, fingerprint, runaway: Mutex::default(), code: Default::default() }
    }

    pub(crate) fn code(&self, role: Role) -> &Code {
        self.code[role as usize].get_or_init(|| {
            let imports = self.with_all_imports().into_values().flat_map(|member| &member.imports);
            let imports =
                imports.map(|(name, import)| (name.clone(), (&import.unit.source, &import.unit.ast)));
            let prelude = (role == Role::Functions).then(|| prelude(&self.unit.ast));
            Code::new((&self.unit.source, prelude.as_ref().unwrap_or(&self.unit.ast)), imports.collect())
        })
    }

    pub(crate) fn runaway(&self) -> MutexGuard<'_, Option<(Diagnostic, u32)>> {
        self.runaway.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Returns whether the program was linked from these very instances of the unit and its imports.
    pub(crate) fn is_built_from(&self, unit: &Arc<Unit>, imports: &BTreeMap<Name, Arc<Self>>) -> bool {
        Arc::ptr_eq(&self.unit, unit)
            && self.imports.values().map(Arc::as_ptr).eq(imports.values().map(Arc::as_ptr))
    }

    /// Returns whether the program has run out of operations often enough to get a lower limit. A crowd in one
    /// endless loop would otherwise stop play for a minute.
    pub(crate) fn is_known_runaway(&self) -> bool {
        self.runaway().as_ref().is_some_and(|&(_, count)| count >= FULL_RUNAWAYS)
    }

    /// Records that the program ran out of operations. Returns the first such problem, since each agent is stopped
    /// on a different line of the same loop.
    pub(crate) fn note_runaway(&self, problem: Diagnostic) -> Diagnostic {
        let mut runaway = self.runaway();
        let (first, count) = runaway.get_or_insert((problem, 0));
        *count += 1;
        first.clone()
    }

    /// Returns how many of `offered` arguments the function takes. Returns `None` if there is no such function, or
    /// the function needs more arguments.
    pub(crate) fn parameters_of(&self, function: &str, offered: usize) -> Option<usize> {
        let forms = self.unit.ast.iter_fn_def().filter(|form| form.name == function);
        forms.map(|form| form.params.len()).filter(|&parameters| parameters <= offered).max()
    }

    /// Returns a problem if a function that another file names cannot be called with the `offered` arguments.
    pub(crate) fn check_function(&self, function: &Reference, offered: &[&str]) -> Option<Diagnostic> {
        let Reference { name, at } = function;
        let file = self.unit.source.path();
        let signature = format!("`fn {name}({})`", offered.join(", "));
        if self.parameters_of(name, offered.len()).is_some() {
            None
        } else if self.has_function(name) {
            Some(
                self.location_of(name)
                    .problem(format!("`{name}` has too many parameters"))
                    .with_help(format!("write {signature}")),
            )
        } else if name.contains(|c| !is_in_word(c)) {
            Some(
                at.problem(format!("`{name}` cannot be the name of a function"))
                    .with_help("use only letters, digits and `_`"),
            )
        } else {
            let similar = closest(name, self.unit.ast.iter_functions().map(|function| function.name));
            let help = similar.map_or_else(|| format!("add {signature} to it"), did_you_mean);
            Some(at.problem(format!("{file} has no function `{name}`")).with_help(help))
        }
    }

    pub(crate) fn has_function(&self, function: &str) -> bool {
        self.parameters_of(function, usize::MAX).is_some()
    }

    /// Returns the location of the name in a function's definition.
    pub(crate) fn location_of(&self, function: &str) -> Location {
        definition_of(function, &self.unit.source)
    }

    /// Returns this program and all the programs that it imports, however indirectly, by path.
    pub(crate) fn with_all_imports(&self) -> BTreeMap<&str, &Self> {
        let mut found = BTreeMap::new();
        let mut next = vec![self];
        while let Some(program) = next.pop() {
            if found.insert(program.unit.source.path(), program).is_none() {
                next.extend(program.imports.values().map(Arc::as_ref));
            }
        }
        found
    }
}

/// Searches the source for a function's definition, and returns the location of the function's name.
pub(crate) fn definition_of(function: &str, source: &Arc<Source>) -> Location {
    let text = source.text();
    let is_defined_at = |&start: &usize| {
        let before = &text[text[..start].rfind('\n').map_or(0, |end| end + 1)..start];
        before.trim_end().ends_with("fn")
            && !before.trim_start().starts_with("//")
            && text[start + function.len()..].trim_start().starts_with('(')
    };
    let start = text.match_indices(function).map(|(start, _)| start).find(is_defined_at);
    source.at(start.map_or(0..0, |start| start..start + function.len()))
}
