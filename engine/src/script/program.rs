//! Compiled scripts.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::Arc;

use rhai::AST;

use crate::config::{Diagnostic, Location, Source, closest};
use crate::world::{Name, Reference};

pub(super) struct Call {
    pub(super) function: Reference,
    /// A method's first is what stands before the dot.
    pub(super) arguments: usize,
    /// As in `alias::function()`.
    pub(super) is_qualified: bool,
}

/// One compiled file, and the names in it that must exist elsewhere.
pub(crate) struct Unit {
    pub(super) source: Arc<Source>,
    pub(super) ast: AST,
    pub(crate) imports: Vec<Reference>,
    pub(crate) personalities: Vec<Reference>,
    pub(crate) sequences: Vec<Reference>,
    /// The keys that it senses by a plain name.
    pub(super) keys: Vec<Reference>,
    /// Calls to functions that this file does not define.
    pub(super) foreign_calls: Vec<Call>,
    /// Its functions and map keys: what a file that imports it may call.
    pub(super) callable: BTreeSet<String>,
}

/// A file with the versions of its imports that it was loaded with.
pub(crate) struct Program {
    pub(super) unit: Unit,
    pub(super) imports: BTreeMap<Name, Rc<Program>>,
}

impl Program {
    /// Whether it was made from this text and these very imports.
    pub(crate) fn is_made_of(&self, source: &Source, imports: &BTreeMap<Name, Rc<Self>>) -> bool {
        self.unit.source.text() == source.text()
            && self.imports.values().map(Rc::as_ptr).eq(imports.values().map(Rc::as_ptr))
    }

    /// How many of `offered` arguments the function takes. `None` if there is no such function, or it needs more.
    pub(super) fn parameters_of(&self, function: &str, offered: usize) -> Option<usize> {
        let forms = self.unit.ast.iter_fn_def().filter(|form| form.name == function);
        forms.map(|form| form.params.len()).filter(|&parameters| parameters <= offered).max()
    }

    pub(crate) fn keys(&self) -> &[Reference] {
        &self.unit.keys
    }

    /// What is wrong, if a function that another file names cannot be called with `offered`.
    pub(crate) fn lacks(&self, function: &Reference, offered: &[&str]) -> Option<Diagnostic> {
        let (Reference { name, at }, file) = (function, self.unit.source.path());
        let signature = format!("`fn {name}({})`", offered.join(", "));
        if self.parameters_of(name, offered.len()).is_some() {
            None
        } else if self.has_function(name) {
            Some(
                self.location_of(name)
                    .problem(format!("`{name}` has too many parameters"))
                    .with_help(format!("write {signature}")),
            )
        } else if name.contains(|c: char| !c.is_alphanumeric() && c != '_') {
            Some(
                at.problem(format!("`{name}` cannot be the name of a function"))
                    .with_help("use only letters, digits and `_`"),
            )
        } else {
            let similar = closest(name, self.unit.ast.iter_functions().map(|function| function.name));
            let help = similar
                .map_or_else(|| format!("add {signature} to it"), |name| format!("did you mean `{name}`?"));
            Some(at.problem(format!("{file} has no function `{name}`")).with_help(help))
        }
    }

    pub(crate) fn has_function(&self, function: &str) -> bool {
        self.parameters_of(function, usize::MAX).is_some()
    }

    /// Of the name in a function's definition.
    pub(super) fn location_of(&self, function: &str) -> Location {
        let text = self.unit.source.text();
        let is_defined_at = |&start: &usize| {
            let before = &text[text[..start].rfind('\n').map_or(0, |end| end + 1)..start];
            before.trim_end().ends_with("fn")
                && !before.trim_start().starts_with("//")
                && text[start + function.len()..].trim_start().starts_with('(')
        };
        let start = text.match_indices(function).map(|(start, _)| start).find(is_defined_at);
        self.unit.source.at(start.map_or(0..0, |start| start..start + function.len()))
    }

    /// Itself and all that it imports, however indirectly, by path.
    pub(super) fn family(&self) -> BTreeMap<&str, &Self> {
        let mut found = BTreeMap::new();
        let mut next = vec![self];
        while let Some(program) = next.pop() {
            if found.insert(program.unit.source.path(), program).is_none() {
                next.extend(program.imports.values().map(Rc::as_ref));
            }
        }
        found
    }
}
