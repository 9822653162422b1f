//! The one budget of memory that all the scripts of a scene share.
//!
//! Rhai has no allocator of its own to ask, so the variables of each call are measured between its statements.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Weak};

use rustc_hash::FxHashMap;

use crate::script::limits::MAX_MEGABYTES;

/// A part of the budget, which is released when the reservation is dropped.
pub(crate) struct Reservation {
    pub(crate) bytes: usize,
    /// The bytes that all scripts have reserved.
    total: Arc<AtomicUsize>,
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.total.fetch_sub(self.bytes, Ordering::Relaxed);
    }
}

/// The memory that is reserved for some values, for as long as the values are kept.
#[derive(Default)]
pub(crate) struct Reservations(pub(crate) Vec<Arc<Reservation>>);

impl Reservations {
    pub(crate) fn bytes(&self) -> usize {
        self.0.iter().map(|reservation| reservation.bytes).sum()
    }
}

#[derive(Default)]
pub(crate) struct MemoryBudget {
    total: Arc<AtomicUsize>,
    /// The reservations of captured variables and strings, by address and size in bytes. Such a value exists once,
    /// however many strands have it.
    shared: FxHashMap<(usize, usize), Weak<Reservation>>,
}

impl MemoryBudget {
    /// Reserves memory and adds the reservation to `holder`. `address` is given for a value that may be shared, so
    /// that the value is counted only once.
    pub(crate) fn reserve(&mut self, holder: &mut Reservations, bytes: usize, address: Option<usize>) {
        if let Some(known) = address.and_then(|address| self.shared.get(&(address, bytes))?.upgrade()) {
            holder.0.push(known);
            return;
        }
        let reservation = self.reservation(bytes);
        if let Some(address) = address {
            if self.shared.len() == self.shared.capacity() {
                self.shared.retain(|_, other| other.strong_count() > 0);
            }
            self.shared.insert((address, bytes), Arc::downgrade(&reservation));
        }
        holder.0.push(reservation);
    }

    pub(crate) fn reservation(&self, bytes: usize) -> Arc<Reservation> {
        self.total.fetch_add(bytes, Ordering::Relaxed);
        Arc::new(Reservation { bytes, total: Arc::clone(&self.total) })
    }

    pub(crate) fn is_exceeded(&self) -> bool {
        self.total.load(Ordering::Relaxed) > MAX_MEGABYTES << 20
    }
}

/// The memory of the variables of one function call.
#[derive(Default)]
pub(crate) struct CallFrame {
    pub(crate) memory: Reservations,
    /// The number of variables in scope.
    pub(crate) variables: usize,
    /// Whether a variable may have grown since the variables were last measured.
    pub(crate) is_stale: bool,
    pub(crate) is_growing: bool,
}

/// The memory of each function call in one strand, outermost first.
#[derive(Default)]
pub(crate) struct CallStack {
    pub(crate) calls: Vec<CallFrame>,
    pub(crate) unmeasured_statements: usize,
}

impl CallStack {
    /// Notes that a call has used an array, a map, a string or a closure, any of which may have grown.
    pub(crate) fn note_use(&mut self, call_level: usize) {
        if let Some(frame) = self.calls.get_mut(call_level) {
            frame.is_stale = true;
        }
    }
}
