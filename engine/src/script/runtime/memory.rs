//! The one budget of memory that all the scripts of a scene share.
//!
//! Rhai has no allocator of its own to ask, so the variables of each call are measured between its statements.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Weak};

use rhai::{Dynamic, Scope};
use rustc_hash::FxHashMap;

use super::context::{Access, Context, Overrun};
use super::value_limits::{Weight, may_grow};
use crate::script::limits::MAX_MEGABYTES;

/// Fewer bytes than this are not counted, so that an ordinary script reserves nothing and is never the one refused.
const SMALL: usize = 4096;
/// Measuring takes time, so it is done less often the more a call holds: but at least once in this many statements.
const MAX_INTERVAL: usize = 16;
const BYTES_AN_OPERATION: usize = 16_384;

/// A part of the budget, which is given back when this is dropped.
struct Reservation {
    bytes: usize,
    /// Atomic only because a closure must be `Send` if a game switches on Rhai's feature `sync`.
    total: Arc<AtomicUsize>,
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.total.fetch_sub(self.bytes, Ordering::Relaxed);
    }
}

/// The memory that some values take, for as long as they are kept.
#[derive(Default)]
pub(crate) struct Holding(Vec<Arc<Reservation>>);

impl Holding {
    pub(crate) fn bytes(&self) -> usize {
        self.0.iter().map(|reservation| reservation.bytes).sum()
    }
}

#[derive(Default)]
pub(crate) struct MemoryBudget {
    total: Arc<AtomicUsize>,
    /// Captured variables and texts, which exist once however many strands have them, by address and size.
    shared: FxHashMap<(usize, usize), Weak<Reservation>>,
}

impl MemoryBudget {
    /// `address` is given for a value that others may have too.
    fn reserve(&mut self, bytes: usize, address: Option<usize>) -> Arc<Reservation> {
        if let Some(known) = address.and_then(|address| self.shared.get(&(address, bytes))?.upgrade()) {
            return known;
        }
        self.total.fetch_add(bytes, Ordering::Relaxed);
        let reservation = Arc::new(Reservation { bytes, total: Arc::clone(&self.total) });
        if let Some(address) = address {
            if self.shared.len() == self.shared.capacity() {
                self.shared.retain(|_, other| other.strong_count() > 0);
            }
            self.shared.insert((address, bytes), Arc::downgrade(&reservation));
        }
        reservation
    }

    fn is_exceeded(&self) -> bool {
        self.total.load(Ordering::Relaxed) > MAX_MEGABYTES << 20
    }
}

fn address_if_shared(value: &Dynamic) -> Option<usize> {
    match value.is_shared() {
        true => Some(std::ptr::from_ref::<Dynamic>(&*value.read_lock::<Dynamic>()?).addr()),
        false => Some(value.as_immutable_string_ref().ok()?.as_ptr().addr()),
    }
}

/// The variables of one call.
#[derive(Default)]
struct Frame {
    holding: Holding,
    variables: usize,
    /// Whether one of them may have grown since they were measured.
    is_stale: bool,
    is_growing: bool,
}

/// What the calls of one strand hold, outermost first.
#[derive(Default)]
pub(crate) struct Frames {
    calls: Vec<Frame>,
    unmeasured_statements: usize,
}

impl Frames {
    /// Notes that a call has used an array, a map, a text or a closure.
    pub(crate) fn note_use(&mut self, call_level: usize) {
        if let Some(frame) = self.calls.get_mut(call_level) {
            frame.is_stale = true;
        }
    }
}

/// Where a script stands when its variables may be measured.
pub(crate) struct ScriptPosition<'a> {
    pub(crate) scope: &'a Scope<'a>,
    pub(crate) this: Option<&'a Dynamic>,
    pub(crate) call_level: usize,
    /// Whether it is about to pause, and so to hold what it has for a long time.
    pub(crate) pauses: bool,
}

impl Context<'_> {
    /// Measures values that the script is going to keep. A value over a limit, or a budget that is used up, stops it.
    pub(crate) fn hold<'v>(
        &mut self,
        values: impl IntoIterator<Item = &'v Dynamic>,
        before: Holding,
    ) -> Holding {
        let bytes_before = before.bytes();
        let (mut holding, mut own_bytes) = (Holding::default(), 0);
        for value in values.into_iter().filter(|value| may_grow(value)) {
            let bytes = self.weigh(value).bytes_in_memory();
            match (bytes >= SMALL).then(|| address_if_shared(value)).flatten() {
                Some(address) => holding.0.push(self.shared.memory.reserve(bytes, Some(address))),
                None => own_bytes += bytes,
            }
        }
        if own_bytes >= SMALL {
            holding.0.push(self.shared.memory.reserve(own_bytes, None));
        }
        drop(before);
        if holding.bytes() > bytes_before && self.shared.memory.is_exceeded() {
            self.overrun.get_or_insert(Overrun::Memory);
        }
        holding
    }

    /// Call before each statement, and before each pause.
    pub(crate) fn measure_variables(
        &mut self,
        ScriptPosition { scope, this, call_level, pauses }: ScriptPosition<'_>,
    ) {
        self.frames.calls.resize_with(call_level + 1, Frame::default);
        let frame = &mut self.frames.calls[call_level];
        let variables_before = std::mem::replace(&mut frame.variables, scope.len());
        let new = (scope.len() > variables_before).then(|| scope.iter_raw().next()).flatten();
        let new = new.map(|(.., value)| value).filter(|value| may_grow(value));
        frame.is_stale |= new.is_some()
            || this.is_some_and(may_grow)
            || (scope.len() < variables_before && frame.holding.bytes() > 0);

        if !frame.is_stale {
            return;
        }
        self.frames.unmeasured_statements += 1;
        let interval = match self.script.role {
            // Most sensors are over before they are measured once.
            Access::ReadOnly => MAX_INTERVAL,
            Access::ReadWrite if pauses || frame.is_growing => 0,
            Access::ReadWrite => (frame.holding.bytes() / SMALL).min(MAX_INTERVAL),
        };
        let is_large = |value| Weight::of(value).is_ok_and(|weight| weight.bytes_in_memory() >= 4 * SMALL);
        if self.frames.unmeasured_statements < interval && !new.is_some_and(is_large) {
            return;
        }
        let before = std::mem::take(&mut frame.holding);
        let bytes_before = before.bytes();
        let holding = self.hold(scope.iter_raw().map(|(.., value)| value).chain(this), before);
        self.spend((holding.bytes() / BYTES_AN_OPERATION) as u64);
        let is_growing = holding.bytes() >= bytes_before + SMALL;
        self.frames.calls[call_level] =
            Frame { holding, variables: scope.len(), is_stale: false, is_growing };
        self.frames.unmeasured_statements = 0;
    }
}
