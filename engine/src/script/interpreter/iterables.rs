//! Steps through the values that `for` accepts, with a count in place of Rhai's iterators, which cannot be saved.

use std::ops::{Range, RangeInclusive};
use std::sync::LazyLock;

use rhai::packages::{BasicIteratorPackage, Package};
use rhai::{Array, Dynamic, Engine, EvalAltResult, FLOAT, GlobalRuntimeState, INT, Position};
use serde::{Deserialize, Serialize};

use crate::script::script_error::Fallible;

/// The value of `range(from, to, step)`. Rhai's own type for it is private.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct StepRange<T> {
    pub(crate) from: T,
    pub(crate) to: T,
    pub(crate) step: T,
}

pub(crate) trait Number: Copy + Default + PartialOrd + Into<Dynamic> + Send + Sync + 'static {
    fn plus(self, step: Self) -> Option<Self>;
}

impl Number for INT {
    fn plus(self, step: Self) -> Option<Self> {
        self.checked_add(step)
    }
}

impl Number for FLOAT {
    fn plus(self, step: Self) -> Option<Self> {
        Some(self + step)
    }
}

impl<T: Number> StepRange<T> {
    fn new(from: T, to: T, step: T) -> Fallible<Self> {
        if from.plus(step) == Some(from) {
            return Err(
                EvalAltResult::ErrorArithmetic("step value cannot be zero".into(), Position::NONE).into()
            );
        }
        Ok(Self { from, to, step })
    }
}

impl<T: Number> Iterator for StepRange<T> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        let has_more = if self.step > T::default() { self.from < self.to } else { self.from > self.to };
        let next = self.from.plus(self.step).filter(|_| has_more)?;
        Some(std::mem::replace(&mut self.from, next))
    }
}

pub(crate) fn register(engine: &mut Engine) {
    engine
        .register_type_with_name::<StepRange<INT>>("range")
        .register_type_with_name::<StepRange<FLOAT>>("range")
        .register_iterator::<StepRange<INT>>()
        .register_iterator::<StepRange<FLOAT>>()
        .register_fn("range", StepRange::<INT>::new)
        .register_fn("range", StepRange::<FLOAT>::new)
        .register_fn("range", |range: Range<INT>, step: INT| StepRange::new(range.start, range.end, step));
}

/// Returns a value that [`item`] can step through, or `None` if `for` does not accept the value.
pub(crate) fn prepared(iterable: Dynamic) -> Option<Dynamic> {
    let is_ready = iterable.is_array()
        || iterable.is::<Range<INT>>()
        || iterable.is::<RangeInclusive<INT>>()
        || iterable.is::<StepRange<INT>>()
        || iterable.is::<StepRange<FLOAT>>();
    if is_ready { Some(iterable) } else { collected(iterable).map(Dynamic::from_array) }
}

/// Returns the items of a string, a blob, or one of Rhai's iterators over characters and bits.
pub(crate) fn collected(iterable: Dynamic) -> Option<Array> {
    // Rhai gives out its iterators only through the state of a script that has imported them.
    static ITERATORS: LazyLock<GlobalRuntimeState> = LazyLock::new(|| {
        let mut global = Engine::new_raw().new_global_runtime_state();
        global.push_import("", BasicIteratorPackage::new().as_shared_module());
        global
    });
    ITERATORS.get_iter(iterable.type_id())?(iterable).collect::<Result<_, _>>().ok()
}

/// Takes the next item of a [`prepared`] value, from which `taken` items have been taken before.
pub(crate) fn item(iterable: &mut Dynamic, taken: INT) -> Option<Dynamic> {
    if let Some(mut items) = iterable.write_lock::<Array>() {
        let item = items.get_mut(usize::try_from(taken).ok()?)?.take();
        // The items of a constant are constant too, and their copies are not.
        return Some(if item.is_read_only() { item.clone() } else { item });
    }
    next_of::<Range<INT>>(iterable)
        .or_else(|| next_of::<RangeInclusive<INT>>(iterable))
        .or_else(|| next_of::<StepRange<INT>>(iterable))
        .or_else(|| next_of::<StepRange<FLOAT>>(iterable))
}

fn next_of<T: Iterator<Item: Into<Dynamic>> + Clone + 'static>(iterable: &mut Dynamic) -> Option<Dynamic> {
    iterable.write_lock::<T>()?.next().map(Into::into)
}
