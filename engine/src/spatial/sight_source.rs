//! Records whether the engine or the game answers a space's sight queries.

use std::sync::atomic::{AtomicU64, Ordering};

use serde::{Deserialize, Serialize};

/// An id that tells one space from all other spaces in the process.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct BorrowerId(u64);

impl Default for BorrowerId {
    fn default() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// Records whether the game is to answer a space's sight queries.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct SightSource {
    #[serde(skip)]
    pub(crate) id: BorrowerId,
    /// Whether the game's `Sight` is lent now, though perhaps on another thread.
    #[serde(skip)]
    pub(crate) is_lent: bool,
    pub(crate) was_lent_for_last_tick: bool,
    /// Whether the game casts rays in batches.
    #[serde(skip)]
    pub(crate) is_batched: bool,
}
