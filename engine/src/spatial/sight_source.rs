//! Records whether the engine or the game answers a space's sight queries.

use std::sync::atomic::{AtomicU64, Ordering};

/// Tells one space from all others in the process.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct BorrowerId(u64);

impl Default for BorrowerId {
    fn default() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// Whether a space's queries are for a host to answer.
#[derive(Default)]
pub(crate) struct SightSource {
    pub(crate) id: BorrowerId,
    /// Whether a loan is under way, though perhaps on another thread.
    pub(crate) is_lent: bool,
    pub(crate) was_lent_for_last_tick: bool,
}
