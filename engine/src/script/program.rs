//! Compiled scripts.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::Arc;

use rhai::AST;

use crate::config::Source;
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
