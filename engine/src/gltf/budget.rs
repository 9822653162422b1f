//! Limits the memory that reading one model may take.

use std::cell::Cell;

const BASE_BYTES: usize = 512 << 20;
/// No compression that is in use does better than this ratio.
const BYTES_PER_FILE_BYTE: usize = 100;
const MAX_BYTES: usize = 2000 << 20;

/// A small file can name the same array any number of times, so what is decoded is counted before it is allocated.
pub(crate) struct MemoryBudget {
    total: usize,
    spent: Cell<usize>,
}

impl MemoryBudget {
    pub(crate) fn for_file(bytes: usize) -> Self {
        let total = bytes.saturating_mul(BYTES_PER_FILE_BYTE).saturating_add(BASE_BYTES).min(MAX_BYTES);
        Self { total, spent: Cell::new(0) }
    }

    /// Returns the bytes that are left.
    #[cfg(any(feature = "draco", feature = "fbx"))]
    pub(crate) fn left(&self) -> usize {
        self.total.saturating_sub(self.spent.get())
    }

    /// Counts `count` values of the type `T`.
    pub(crate) fn spend<T>(&self, count: usize) -> Result<(), String> {
        self.spent.set(count.saturating_mul(size_of::<T>()).saturating_add(self.spent.get()));
        if self.spent.get() > self.total { Err(self.exceeded()) } else { Ok(()) }
    }

    /// Gives back bytes that were counted and have been freed.
    pub(super) fn release(&self, bytes: usize) {
        self.spent.set(self.spent.get().saturating_sub(bytes));
    }

    pub(crate) fn exceeded(&self) -> String {
        format!("it would take more than {} MB of memory; export a simpler version", self.total >> 20)
    }
}
