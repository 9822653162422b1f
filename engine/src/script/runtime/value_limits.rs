//! Measures how large and how deep a script's values are.
//!
//! Rhai counts sorting or copying a whole array as one operation, checks no depth, and misses some ways to grow.

use rhai::{Array, Blob, Dynamic, FnPtr, Map};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::script::limits::{MAX_ITEMS, MAX_TEXT_BYTES, MAX_VALUE_DEPTH, Overrun};

/// The bytes of a string that take as long to copy as one item.
const BYTES_PER_ITEM: usize = 8;
/// The bytes that an entry of a map takes, beyond the item itself.
const BYTES_PER_ENTRY: usize = 64;
/// The bytes that an item on the heap takes, beyond the item itself.
const BYTES_PER_BOX: usize = 48;

/// Chooses which uses of variables are measured. The gaps vary, so that no loop keeps in step with them.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Sampling {
    pub(crate) measured: u64,
    pub(crate) skipped: u64,
}

#[derive(Default)]
pub(crate) struct ValueSize {
    items: usize,
    /// The number of items that are in maps, and so take longer to copy.
    entries: usize,
    /// The number of items that lie on the heap, which is all but numbers and booleans.
    boxes: usize,
    bytes: usize,
    /// The addresses of the captured variables that have been counted. A closure may capture itself.
    captured: FxHashSet<usize>,
    /// Whether captured variables are left out.
    pub(crate) skips_captured: bool,
    /// Whether a captured variable was in use by a method call, and so could not be measured.
    pub(crate) has_met_lock: bool,
}

impl ValueSize {
    pub(crate) fn new(skips_captured: bool) -> Self {
        Self { skips_captured, ..Self::default() }
    }

    /// Returns the cost of copying the value, in items.
    pub(crate) fn copy_cost(&self) -> u64 {
        (self.items + 3 * self.entries + self.bytes / BYTES_PER_ITEM) as u64
    }

    /// Returns an estimate of the value's memory, in bytes.
    pub(crate) fn bytes_in_memory(&self) -> usize {
        self.items * size_of::<Dynamic>()
            + self.entries * BYTES_PER_ENTRY
            + self.boxes * BYTES_PER_BOX
            + self.bytes
    }

    /// Adds the size of a value that is nested `depth` deep. Fails as soon as a limit is exceeded.
    pub(crate) fn add(&mut self, value: &Dynamic, depth: usize) -> Result<(), Overrun> {
        if value.is_shared() {
            if depth > 0 && (self.skips_captured || self.has_met_lock) {
                return Ok(());
            }
            let Some(inner) = value.read_lock::<Dynamic>() else {
                self.has_met_lock = true;
                return Ok(());
            };
            let is_new = self.captured.insert(std::ptr::from_ref::<Dynamic>(&inner).addr());
            return if is_new { self.add(&inner, depth) } else { Ok(()) };
        } else if let Ok(text) = value.as_immutable_string_ref() {
            self.bytes += text.len();
        } else if let Some(items) = value.read_lock::<Array>() {
            self.add_all(items.iter(), depth)?;
        } else if let Some(map) = value.read_lock::<Map>() {
            self.entries += map.len();
            self.bytes += map.keys().map(|key| key.len().saturating_sub(size_of_val(key))).sum::<usize>();
            self.add_all(map.values(), depth)?;
        } else if let Some(closure) = value.read_lock::<FnPtr>() {
            self.add_all(closure.curry().iter(), depth)?;
        } else if let Some(blob) = value.read_lock::<Blob>() {
            self.bytes += blob.len();
        }
        if self.items > MAX_ITEMS || self.bytes > MAX_TEXT_BYTES { Err(Overrun::Size) } else { Ok(()) }
    }

    fn add_all<'a>(
        &mut self,
        values: impl ExactSizeIterator<Item = &'a Dynamic>,
        depth: usize,
    ) -> Result<(), Overrun> {
        if depth >= MAX_VALUE_DEPTH {
            return Err(Overrun::Depth);
        }
        self.items += values.len();
        for value in values.filter(|value| !is_plain(value)) {
            self.boxes += 1;
            if may_grow(value) {
                self.add(value, depth + 1)?;
            }
        }
        Ok(())
    }
}

fn is_plain(value: &Dynamic) -> bool {
    !value.is_shared() && (value.is_int() || value.is_float() || value.is_bool() || value.is_unit())
}

pub(crate) fn may_grow(value: &Dynamic) -> bool {
    value.is_shared() || !(is_plain(value) || value.is_variant())
}
