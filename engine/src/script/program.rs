//! Compiled scripts.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use rhai::AST;

use crate::base::{Mentions, Name, Reference};
use crate::config::{Diagnostic, Location, Source, closest, did_you_mean, is_in_word};

/// Agents of one script that may each use up a whole tick's operations before the rest are stopped early.
const FULL_RUNAWAYS: u32 = 3;

pub(crate) struct Call {
    pub(crate) function: Reference,
    /// Those in the brackets.
    pub(crate) arguments: usize,
    pub(crate) style: Style,
}

#[derive(PartialEq)]
pub(crate) enum Style {
    Plain,
    Method,
    /// As in `alias::function()`.
    Qualified(Name),
}

/// One compiled file, and the names in it that must exist elsewhere.
pub(crate) struct Unit {
    pub(crate) source: Arc<Source>,
    pub(crate) ast: AST,
    pub(crate) mentions: Mentions,
    /// The file that each alias stands for.
    pub(crate) aliases: Vec<(Name, Name)>,
    pub(crate) calls: Vec<Call>,
    /// What is wrong with it on its own. It is kept all the same, so that the rest can be checked.
    pub(crate) problems: Vec<Diagnostic>,
}

/// A file with the versions of its imports that it was loaded with.
pub(crate) struct Program {
    pub(crate) unit: Rc<Unit>,
    pub(crate) imports: BTreeMap<Name, Rc<Program>>,
    /// Where it first ran out of operations, and how often it has.
    pub(crate) runaway: RefCell<Option<(Diagnostic, u32)>>,
}

impl Unit {
    pub(crate) fn is_made_of(&self, source: &Source) -> bool {
        self.source.text() == source.text()
    }
}

impl Program {
    /// Whether it was made from these very parts.
    pub(crate) fn is_made_of(&self, unit: &Rc<Unit>, imports: &BTreeMap<Name, Rc<Self>>) -> bool {
        Rc::ptr_eq(&self.unit, unit)
            && self.imports.values().map(Rc::as_ptr).eq(imports.values().map(Rc::as_ptr))
    }

    /// A crowd in one endless loop would otherwise stop play for a minute.
    pub(crate) fn is_known_runaway(&self) -> bool {
        self.runaway.borrow().as_ref().is_some_and(|&(_, count)| count >= FULL_RUNAWAYS)
    }

    /// Gives the first such problem: each agent is stopped on another line of the same loop.
    pub(crate) fn note_runaway(&self, problem: Diagnostic) -> Diagnostic {
        let mut runaway = self.runaway.borrow_mut();
        let (first, count) = runaway.get_or_insert((problem, 0));
        *count += 1;
        first.clone()
    }

    /// How many of `offered` arguments the function takes. `None` if there is no such function, or it needs more.
    pub(crate) fn parameters_of(&self, function: &str, offered: usize) -> Option<usize> {
        let forms = self.unit.ast.iter_fn_def().filter(|form| form.name == function);
        forms.map(|form| form.params.len()).filter(|&parameters| parameters <= offered).max()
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

    /// Of the name in a function's definition.
    pub(crate) fn location_of(&self, function: &str) -> Location {
        definition_of(function, &self.unit.source)
    }

    /// Itself and all that it imports, however indirectly, by path.
    pub(crate) fn family(&self) -> BTreeMap<&str, &Self> {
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

/// Where the name stands in a function's definition.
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
