//! Writes values, and all that strands can share, to the heap of a save.

use std::any::Any;
use std::ops::{Range, RangeInclusive};
use std::sync::{Arc, PoisonError};

use rhai::{Array, Blob, Dynamic, FnPtr, INT, Map, Position};
use rustc_hash::FxHashMap;

use super::format::{
    Heap, SavedCallback, SavedEnvironment, SavedFunction, SavedMemory, SavedModule, SavedPosition, Token,
    Value,
};
use crate::script::interpreter::code::FunctionId;
use crate::script::interpreter::environment::{Constants, Import, Module};
use crate::script::interpreter::{Code, Environment, iterables};
use crate::script::runtime::callback::Callback;
use crate::script::runtime::memory::Reservations;
use crate::script::runtime::strand_handle::StrandHandle;

#[derive(Default)]
pub(super) struct HeapWriter {
    pub(super) heap: Heap,
    /// The index of each shared thing in its table, by the thing's address.
    index_of: FxHashMap<usize, usize>,
}

pub(super) fn position(position: Position) -> SavedPosition {
    (position.line().unwrap_or(0) as u16, position.position().unwrap_or(0) as u16)
}

pub(super) fn function(code: &Code, id: FunctionId) -> SavedFunction {
    SavedFunction { file: id.file, label: code.function(id).label.clone() }
}

impl HeapWriter {
    /// Returns the index of a shared thing, which is written the first time that it is met.
    fn shared<T, S>(
        &mut self,
        thing: &Arc<T>,
        table: fn(&mut Heap) -> &mut Vec<S>,
        write: impl FnOnce(&mut Self) -> S,
    ) -> usize {
        let address = Arc::as_ptr(thing).addr();
        if let Some(&index) = self.index_of.get(&address) {
            return index;
        }
        let saved = write(self);
        let table = table(&mut self.heap);
        table.push(saved);
        self.index_of.insert(address, table.len() - 1);
        table.len() - 1
    }

    pub(super) fn value(&mut self, code: &Code, value: &Dynamic) -> Value {
        let mut tokens = Vec::new();
        self.push(code, value, &mut tokens);
        tokens
    }

    pub(super) fn pointer(&mut self, code: &Code, pointer: &FnPtr) -> Value {
        self.value(code, &pointer.clone().into())
    }

    fn push(&mut self, code: &Code, value: &Dynamic, tokens: &mut Value) {
        if value.is_shared() {
            return tokens.push(self.cell(code, value).map_or(Token::Unit, Token::Cell));
        }
        #[allow(clippy::useless_conversion, reason = "a tag has 16 bits on a 32-bit target")]
        tokens.extend((value.tag() != 0).then(|| Token::Tagged(value.tag().into())));
        if let Some(items) = value.read_lock::<Array>() {
            tokens.push(Token::Array(items.len()));
            items.iter().for_each(|item| self.push(code, item, tokens));
        } else if let Some(map) = value.read_lock::<Map>() {
            tokens.push(Token::Map(map.keys().map(ToString::to_string).collect()));
            map.values().for_each(|item| self.push(code, item, tokens));
        } else if let Some(pointer) = value.read_lock::<FnPtr>() {
            let count = pointer.curry().len();
            tokens.push(match code.closure_named(pointer.fn_name()) {
                Some(closure) => Token::Closure(function(code, closure), count),
                None => Token::Function(pointer.fn_name().into(), count),
            });
            pointer.iter_curry().for_each(|captured| self.push(code, captured, tokens));
        } else if let Some(token) = self.simple(value) {
            tokens.push(token);
        } else {
            // All that remains is Rhai's iterators over characters and bits, which only `for` can read.
            self.push(code, &iterables::collected(value.clone()).unwrap_or_default().into(), tokens);
        }
    }

    fn simple(&mut self, value: &Dynamic) -> Option<Token> {
        fn of<T: Any + Clone>(value: &Dynamic, token: impl FnOnce(T) -> Token) -> Option<Token> {
            value.read_lock::<T>().map(|it| token(it.clone()))
        }
        (value.is_unit().then_some(Token::Unit))
            .or_else(|| of(value, Token::Int))
            .or_else(|| of(value, Token::Float))
            .or_else(|| of(value, Token::Bool))
            .or_else(|| value.as_immutable_string_ref().ok().map(|text| Token::Text(text.to_string())))
            .or_else(|| of(value, Token::Thing))
            .or_else(|| of(value, Token::Task))
            .or_else(|| of(value, Token::Vector))
            .or_else(|| of(value, Token::Char))
            .or_else(|| of::<Blob>(value, Token::Blob))
            .or_else(|| of(value, |range: Range<INT>| Token::Range(range.start, range.end)))
            .or_else(|| {
                of(value, |range: RangeInclusive<INT>| {
                    Token::InclusiveRange(
                        *range.start(),
                        *range.end(),
                        range.is_empty() && range.start() <= range.end(),
                    )
                })
            })
            .or_else(|| of(value, Token::IntSteps))
            .or_else(|| of(value, Token::FloatSteps))
            .or_else(|| of(value, Token::Finder))
            .or_else(|| of(value, |handle| Token::Strand(self.strand_handle(&handle))))
    }

    fn cell(&mut self, code: &Code, shared: &Dynamic) -> Option<usize> {
        let inner = shared.read_lock::<Dynamic>()?;
        let address = std::ptr::from_ref::<Dynamic>(&inner).addr();
        if let Some(&index) = self.index_of.get(&address) {
            return Some(index);
        }
        // The index is taken first, because a closure may have captured the variable that holds it.
        let index = self.heap.cells.len();
        self.index_of.insert(address, index);
        self.heap.cells.push((Vec::new(), inner.is_read_only()));
        self.heap.cells[index].0 = self.value(code, &inner);
        Some(index)
    }

    fn named<'v>(
        &mut self,
        code: &Code,
        values: impl Iterator<Item = (&'v str, &'v Dynamic)>,
    ) -> Vec<(String, Value)> {
        values.map(|(name, value)| (name.to_owned(), self.value(code, value))).collect()
    }

    fn constants(&mut self, code: &Code, constants: &Constants) -> usize {
        self.shared(
            constants,
            |heap| &mut heap.constants,
            |this| {
                let constants = constants.read().unwrap_or_else(PoisonError::into_inner);
                this.named(code, constants.iter().map(|(name, value)| (name.as_str(), value)))
            },
        )
    }

    fn imports(&mut self, code: &Code, imports: &[Import]) -> Vec<(String, usize)> {
        imports.iter().map(|(alias, module)| (alias.to_string(), self.module(code, module))).collect()
    }

    fn module(&mut self, code: &Code, module: &Arc<Module>) -> usize {
        self.shared(
            module,
            |heap| &mut heap.modules,
            |this| SavedModule {
                file: module.file,
                imports: this.imports(code, &module.imports),
                constants: this.constants(code, &module.constants),
                exports: this.named(code, module.for_rhai.iter_var()),
            },
        )
    }

    pub(super) fn environment(&mut self, code: &Code, environment: &Arc<Environment>) -> usize {
        self.shared(
            environment,
            |heap| &mut heap.environments,
            |this| SavedEnvironment {
                files: environment.files.to_vec(),
                imports: this.imports(code, &environment.imports),
                constants: this.constants(code, &environment.constants),
            },
        )
    }

    pub(super) fn callback(&mut self, code: &Code, callback: &Arc<Callback>) -> usize {
        self.shared(
            callback,
            |heap| &mut heap.callbacks,
            |this| SavedCallback {
                function: this.pointer(code, &callback.function),
                environment: this.environment(code, &callback.environment),
                passed_at: position(callback.passed_at),
                takes_data: callback.takes_data,
                captured: this.memory(&callback.captured),
            },
        )
    }

    pub(super) fn strand_handle(&mut self, handle: &StrandHandle) -> usize {
        self.shared(&handle.0, |heap| &mut heap.strand_handles, |_| handle.state().clone())
    }

    pub(super) fn memory(&mut self, memory: &Reservations) -> SavedMemory {
        memory.0.iter().map(|it| self.shared(it, |heap| &mut heap.reservations, |_| it.bytes)).collect()
    }
}
