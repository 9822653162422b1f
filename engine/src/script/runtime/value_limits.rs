//! How large and how deep a script's values are.
//!
//! Rhai counts sorting or copying a whole array as one operation, checks no depth, and misses some ways to grow.

use rhai::{Array, Blob, Dynamic, FnPtr, Map};
use rustc_hash::FxHashSet;

use super::context::{Context, Overrun};
use crate::script::limits::{DEEPEST_VALUE, MAX_ITEMS, MAX_TEXT_BYTES};

/// For each use of a variable, which Rhai may copy or go through.
const ITEMS_AN_OPERATION: u64 = 128;
/// For handing a value to the engine or back, which builds it anew.
const COPIED_ITEMS_AN_OPERATION: u64 = 2;
const BYTES_AN_ITEM: usize = 8;
/// What an entry of a map, and an item that lies on the heap, take beyond the item itself.
const BYTES_AN_ENTRY: usize = 64;
const BYTES_A_BOX: usize = 48;
/// Weighing a large value at every use would slow an index down to a copy.
const MAX_USES_UNWEIGHED: u64 = 16;

/// Which uses of variables are weighed. The gaps vary, so that no loop keeps in step with them.
#[derive(Clone, Copy, Default)]
pub(crate) struct Sampling {
    weighed: u64,
    skipped: u64,
}

#[derive(Default)]
pub(crate) struct Weight {
    items: usize,
    /// Those of the items that are in maps, which take longer to copy.
    entries: usize,
    /// Those of the items that lie on the heap: all but numbers and flags.
    boxes: usize,
    bytes: usize,
    /// The addresses of captured variables. A closure may capture itself.
    captured: FxHashSet<usize>,
}

impl Weight {
    pub(crate) fn of(value: &Dynamic) -> Result<Self, Overrun> {
        let mut weight = Self::default();
        weight.add(value, 0).map(|()| weight)
    }

    /// The work of copying the value, in items.
    fn work(&self) -> u64 {
        (self.items + 3 * self.entries + self.bytes / BYTES_AN_ITEM) as u64
    }

    /// An estimate.
    pub(crate) fn bytes_in_memory(&self) -> usize {
        self.items * size_of::<Dynamic>()
            + self.entries * BYTES_AN_ENTRY
            + self.boxes * BYTES_A_BOX
            + self.bytes
    }

    fn add(&mut self, value: &Dynamic, depth: usize) -> Result<(), Overrun> {
        if value.is_shared() {
            // It is locked while a method is being called on it.
            let Some(inner) = value.read_lock::<Dynamic>() else { return Ok(()) };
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
        if depth >= DEEPEST_VALUE {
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

impl Context<'_> {
    /// A value that is over a limit stops the script.
    pub(crate) fn weigh(&mut self, value: &Dynamic) -> Weight {
        let mut weight = Weight::default();
        self.overrun = self.overrun.or(weight.add(value, 0).err());
        weight
    }

    pub(crate) fn spend_on_use(&mut self, value: &Dynamic) {
        let Sampling { weighed, skipped } = self.script.sampling;
        let gap = weighed % (MAX_USES_UNWEIGHED + 1);
        if skipped < gap {
            self.script.sampling.skipped += 1;
        } else {
            // It stands for the uses that were skipped as well.
            let operations = self.weigh(value).work() * (gap + 1) / ITEMS_AN_OPERATION;
            self.script.sampling = Sampling { weighed: weighed + 1, skipped: 0 };
            self.spend(operations);
        }
    }

    /// For the `this` of a sensors file, after each call.
    pub(crate) fn check_kept(&mut self, value: &Dynamic) {
        self.shared.sensor_calls += 1;
        // The golden ratio keeps in step with no number of sensors.
        if (self.shared.sensor_calls as f64 * std::f64::consts::GOLDEN_RATIO).fract()
            * (MAX_USES_UNWEIGHED as f64)
            < 1.0
        {
            self.weigh(value);
        }
    }

    pub(crate) fn spend_on_copy(&mut self, value: &Dynamic) {
        let operations =
            if may_grow(value) { self.weigh(value).work() / COPIED_ITEMS_AN_OPERATION } else { 0 };
        self.spend(operations);
    }
}
