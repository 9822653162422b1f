//! Calls the game's functions, and notes that one is running.

use std::cell::Cell;
use std::ffi::c_void;

use crate::enums::LaStatus;
use crate::status::{Fallible, fail};

thread_local!(static IS_IN_CALLBACK: Cell<bool> = const { Cell::new(false) });

/// The pointer that the game wants passed to its callback.
#[derive(Clone, Copy)]
pub(crate) struct User(pub(crate) *mut c_void);

// SAFETY: The library only hands the pointer back, and the header says on which threads.
unsafe impl Send for User {}
// SAFETY: As for `Send`.
unsafe impl Sync for User {}

impl User {
    pub(crate) fn call<R>(self, callback: impl FnOnce(*mut c_void) -> R) -> R {
        let was_in_callback = IS_IN_CALLBACK.replace(true);
        let result = callback(self.0);
        IS_IN_CALLBACK.set(was_in_callback);
        result
    }
}

/// A callback runs while its stage is locked and half way through a change, so a call from there would deadlock.
pub(crate) fn refuse_in_callback() -> Fallible {
    if IS_IN_CALLBACK.get() {
        fail(LaStatus::InCallback, "a callback cannot call Lookalive; note what to do, and do it afterwards")
    } else {
        Ok(())
    }
}

pub(crate) fn required<F>(callback: Option<F>) -> Fallible<F> {
    callback.map_or_else(|| fail(LaStatus::BadPointer, "the callback is null"), Ok)
}
