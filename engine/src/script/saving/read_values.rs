//! Reads values, and all that strands can share, from the heap of a save. Each function returns `None` if what was
//! saved does not fit today's code.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, RwLock};

use rhai::{Array, Dynamic, FnPtr, ImmutableString, Map, Position};

use super::format::{Heap, SavedFunction, SavedMemory, SavedPosition, Token, Value};
use crate::base::MAX_SAVED_DEPTH;
use crate::script::interpreter::code::FunctionId;
use crate::script::interpreter::environment::{Constants, Import, Module};
use crate::script::interpreter::{Code, Environment, Runner};
use crate::script::runtime::callback::Callback;
use crate::script::runtime::memory::{MemoryBudget, Reservation, Reservations};
use crate::script::runtime::strand_handle::StrandHandle;

/// Makes each shared thing when it is first needed, because a closure in it can be found only in its own script's code.
pub(super) struct HeapReader<'a> {
    heap: &'a Heap,
    cells: Vec<Option<Dynamic>>,
    constants: Vec<Option<Constants>>,
    modules: Vec<Option<Arc<Module>>>,
    environments: Vec<Option<Arc<Environment>>>,
    callbacks: Vec<Option<Arc<Callback>>>,
    strand_handles: Vec<StrandHandle>,
    reservations: Vec<Arc<Reservation>>,
    depth: usize,
}

pub(super) fn position((line, column): SavedPosition) -> Position {
    if line == 0 { Position::NONE } else { Position::new(line, column) }
}

pub(super) fn function(
    code: &Code,
    &SavedFunction { file, ref label }: &SavedFunction,
) -> Option<FunctionId> {
    let functions = code.files.get(file)?.functions.iter();
    Some(FunctionId { file, index: only_position(functions.map(|function| function.label == *label))? })
}

/// Returns the position of the one item that is `true`. Rhai's positions end at column 65,535, so two may be equal.
pub(super) fn only_position(matches: impl Iterator<Item = bool>) -> Option<usize> {
    let mut found = matches.enumerate().filter(|&(_, is_match)| is_match);
    found.next().map(|(index, _)| index).filter(|_| found.next().is_none())
}

impl<'a> HeapReader<'a> {
    pub(super) fn new(heap: &'a Heap, budget: &MemoryBudget) -> Self {
        Self {
            heap,
            cells: vec![None; heap.cells.len()],
            constants: vec![None; heap.constants.len()],
            modules: vec![None; heap.modules.len()],
            environments: vec![None; heap.environments.len()],
            callbacks: vec![None; heap.callbacks.len()],
            strand_handles: heap
                .strand_handles
                .iter()
                .map(|it| StrandHandle(Mutex::new(it.clone()).into()))
                .collect(),
            reservations: heap
                .reservations
                .iter()
                .map(|&bytes| budget.reservation(bytes.min(u32::MAX as usize)))
                .collect(),
            depth: 0,
        }
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.depth += 1;
        let value = (self.depth <= MAX_SAVED_DEPTH).then(|| read(self)).flatten();
        self.depth -= 1;
        value
    }

    fn shared<T: Clone>(
        &mut self,
        index: usize,
        table: fn(&mut Self) -> &mut Vec<Option<T>>,
        read: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<T> {
        if table(self).get(index)?.is_none() {
            table(self)[index] = self.nested(read);
        }
        table(self)[index].clone()
    }

    pub(super) fn value(&mut self, code: &Code, tokens: &Value) -> Option<Dynamic> {
        self.next(code, &mut tokens.iter())
    }

    pub(super) fn pointer(&mut self, code: &Code, tokens: &Value) -> Option<FnPtr> {
        self.value(code, tokens).filter(|value| !value.is_shared())?.try_cast()
    }

    fn parts(
        &mut self,
        code: &Code,
        tokens: &mut std::slice::Iter<'_, Token>,
        count: usize,
    ) -> Option<Array> {
        self.nested(|this| (0..count).map(|_| this.next(code, tokens)).collect())
    }

    /// Rhai relies on no captured variable being an item of an array or a map.
    fn items(
        &mut self,
        code: &Code,
        tokens: &mut std::slice::Iter<'_, Token>,
        count: usize,
    ) -> Option<Array> {
        self.parts(code, tokens, count).filter(|items| !items.iter().any(Dynamic::is_shared))
    }

    fn next(&mut self, code: &Code, tokens: &mut std::slice::Iter<'_, Token>) -> Option<Dynamic> {
        Some(match *tokens.next()? {
            Token::Unit => Dynamic::UNIT,
            Token::Bool(value) => value.into(),
            Token::Int(value) => value.into(),
            Token::Float(value) => value.into(),
            Token::Char(value) => value.into(),
            Token::Text(ref text) => text.as_str().into(),
            Token::Blob(ref bytes) => Dynamic::from_blob(bytes.clone()),
            Token::Array(count) => self.items(code, tokens, count)?.into(),
            Token::Map(ref keys) => {
                keys.iter().map(Into::into).zip(self.items(code, tokens, keys.len())?).collect::<Map>().into()
            }
            Token::Closure(ref closure, count) => {
                let mut pointer = FnPtr::from(code.function(function(code, closure)?).definition.clone()?);
                pointer.set_curry(self.parts(code, tokens, count)?);
                pointer.into()
            }
            Token::Function(ref name, count) => {
                let mut pointer = FnPtr::new(name).ok()?;
                pointer.set_curry(self.parts(code, tokens, count)?);
                pointer.into()
            }
            Token::Cell(index) => self.cell(code, index)?,
            Token::Tagged(tag) => {
                let mut value = self.items(code, tokens, 1)?.pop()?;
                value.set_tag(tag as _);
                value
            }
            Token::Range(start, end) => (start..end).into(),
            Token::InclusiveRange(start, end, is_used_up) => {
                let mut range = start..=end;
                is_used_up.then(|| range.next());
                range.into()
            }
            Token::IntSteps(range) => Dynamic::from(range),
            Token::FloatSteps(range) => Dynamic::from(range),
            Token::Vector(vector) => Dynamic::from(vector),
            Token::Thing(ref handle) => Dynamic::from(handle.clone()),
            Token::Finder(finder) => Dynamic::from(finder),
            Token::Task(ref task) => Dynamic::from(task.clone()),
            Token::Strand(index) => Dynamic::from(self.strand_handle(index)?),
        })
    }

    fn cell(&mut self, code: &Code, index: usize) -> Option<Dynamic> {
        if let Some(known) = self.cells.get(index)? {
            return Some(known.clone());
        }
        // The cell is made first, because a closure may have captured the variable that holds it.
        let mut cell = self.cells[index].insert(Dynamic::UNIT.into_shared()).clone();
        let (tokens, is_constant) = &self.heap.cells[index];
        let value = self.items(code, &mut tokens.iter(), 1)?.pop()?;
        *cell.write_lock::<Dynamic>()? = if *is_constant { value.into_read_only() } else { value };
        Some(cell)
    }

    fn named(
        &mut self,
        code: &Code,
        values: &[(String, Value)],
    ) -> Option<BTreeMap<ImmutableString, Dynamic>> {
        values.iter().map(|(name, value)| Some((name.into(), self.value(code, value)?))).collect()
    }

    fn constants(&mut self, code: &Code, index: usize) -> Option<Constants> {
        self.shared(
            index,
            |this| &mut this.constants,
            |this| Some(RwLock::new(this.named(code, &this.heap.constants[index])?).into()),
        )
    }

    fn imports(&mut self, runner: Runner<'_>, imports: &[(String, usize)]) -> Option<Vec<Import>> {
        imports.iter().map(|(alias, module)| Some((alias.into(), self.module(runner, *module)?))).collect()
    }

    fn module(&mut self, runner: Runner<'_>, index: usize) -> Option<Arc<Module>> {
        let module = self.shared(
            index,
            |this| &mut this.modules,
            |this| {
                let saved =
                    Some(&this.heap.modules[index]).filter(|saved| saved.file < runner.code.files.len())?;
                let (imports, constants) =
                    (this.imports(runner, &saved.imports)?, this.constants(runner.code, saved.constants)?);
                Module::new(runner, saved.file, imports, constants, this.named(runner.code, &saved.exports)?)
                    .ok()
                    .map(Arc::new)
            },
        );
        module.filter(|module| module.file < runner.code.files.len())
    }

    pub(super) fn environment(&mut self, runner: Runner<'_>, index: usize) -> Option<Arc<Environment>> {
        let environment = self.shared(
            index,
            |this| &mut this.environments,
            |this| {
                let saved = &this.heap.environments[index];
                Some(Arc::new(Environment {
                    files: saved.files.as_slice().into(),
                    imports: this.imports(runner, &saved.imports)?,
                    constants: this.constants(runner.code, saved.constants)?,
                }))
            },
        );
        environment.filter(|environment| environment.files.iter().all(|&file| file < runner.code.files.len()))
    }

    pub(super) fn callback(&mut self, runner: Runner<'_>, index: usize) -> Option<Arc<Callback>> {
        self.shared(
            index,
            |this| &mut this.callbacks,
            |this| {
                let saved = &this.heap.callbacks[index];
                Some(Arc::new(Callback {
                    function: this.pointer(runner.code, &saved.function)?,
                    environment: this.environment(runner, saved.environment)?,
                    passed_at: position(saved.passed_at),
                    takes_data: saved.takes_data,
                    captured: this.memory(&saved.captured),
                }))
            },
        )
    }

    pub(super) fn strand_handle(&self, index: usize) -> Option<StrandHandle> {
        self.strand_handles.get(index).cloned()
    }

    pub(super) fn memory(&self, saved: &SavedMemory) -> Reservations {
        Reservations(saved.iter().filter_map(|&index| self.reservations.get(index).cloned()).collect())
    }
}
