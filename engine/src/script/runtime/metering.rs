//! Charges a running script for the memory that its values take, and for the time that copying them takes.

use rhai::{Dynamic, Scope};

use super::context::Context;
use super::memory::{CallFrame, Reservations};
use super::script_state::Access;
use super::value_limits::{Sampling, ValueSize, may_grow};
use crate::base::{Data, ThingId};
use crate::script::interpreter::Coroutine;
use crate::script::limits::Overrun;
use crate::script::script_error::ScriptError;

/// Values of fewer bytes than this are not counted, so that an ordinary script reserves nothing and is never the
/// script that is stopped.
const MIN_COUNTED_BYTES: usize = 4096;
/// The most statements between two measurements. Measuring takes time, so the more memory a call holds, the less
/// often the call is measured.
const MAX_INTERVAL: usize = 16;
/// The number of measured bytes that cost one operation.
const BYTES_PER_OPERATION: usize = 16_384;
/// The number of items that cost one operation at each use of a variable, which Rhai may copy or iterate over.
const ITEMS_PER_OPERATION: u64 = 128;
/// The number of items that cost one operation when a value is passed to the engine or back, which rebuilds the
/// value.
const COPIED_ITEMS_PER_OPERATION: u64 = 2;
/// The most uses of variables between two measurements. Measuring a large value at every use would make indexing as
/// slow as copying.
const MAX_UNMEASURED_USES: u64 = 16;

/// A script's variables and call depth, at a point where the variables may be measured.
pub(crate) struct ScriptPosition<'a> {
    pub(crate) scope: &'a Scope<'a>,
    pub(crate) this: Option<&'a Dynamic>,
    pub(crate) call_level: usize,
}

impl Context<'_> {
    /// Measures values that the script is going to keep, and reserves memory for them in place of `before`. The
    /// script is stopped if a value is over a limit, or if the budget is used up.
    pub(crate) fn reserve_memory<'v>(
        &mut self,
        values: impl IntoIterator<Item = &'v Dynamic>,
        before: Reservations,
    ) -> Reservations {
        let bytes_before = before.bytes();
        let mut memory = Reservations::default();
        let mut own_bytes = 0;
        for value in values.into_iter().filter(|value| may_grow(value)) {
            let bytes = self.measure(value).bytes_in_memory();
            match (bytes >= MIN_COUNTED_BYTES).then(|| address_if_shared(value)).flatten() {
                Some(address) => self.shared.memory.reserve(&mut memory, bytes, Some(address)),
                None => own_bytes += bytes,
            }
        }
        if own_bytes >= MIN_COUNTED_BYTES {
            self.shared.memory.reserve(&mut memory, own_bytes, None);
        }
        drop(before);
        if memory.bytes() > bytes_before && self.shared.memory.is_exceeded() {
            self.run.overrun.get_or_insert(Overrun::Memory);
        }
        memory
    }

    /// Measures the current call's variables, if a measurement is due. Call this before each statement.
    pub(crate) fn measure_variables(
        &mut self,
        ScriptPosition { scope, this, call_level }: ScriptPosition<'_>,
    ) {
        self.run.call_stack.calls.resize_with(call_level + 1, CallFrame::default);
        let frame = &mut self.run.call_stack.calls[call_level];
        let variables_before = std::mem::replace(&mut frame.variables, scope.len());
        let new = (scope.len() > variables_before).then(|| scope.iter_raw().next()).flatten();
        let new = new.map(|(.., value)| value).filter(|value| may_grow(value));
        frame.is_stale |= new.is_some()
            || this.is_some_and(may_grow)
            || (scope.len() < variables_before && frame.memory.bytes() > 0);

        if !frame.is_stale {
            return;
        }
        self.run.call_stack.unmeasured_statements += 1;
        let interval = match self.script.access {
            // Most sensors end before their first measurement.
            Access::ReadOnly => MAX_INTERVAL,
            Access::ReadWrite if frame.is_growing => 0,
            Access::ReadWrite => (frame.memory.bytes() / MIN_COUNTED_BYTES).min(MAX_INTERVAL),
        };
        let is_large = |value| {
            let mut size = ValueSize::new(self.shared.has_met_lock);
            size.add(value, 0).is_ok() && size.bytes_in_memory() >= 4 * MIN_COUNTED_BYTES
        };
        if self.run.call_stack.unmeasured_statements < interval && !new.is_some_and(is_large) {
            return;
        }
        self.measure_call(call_level, scope.len(), scope.iter_raw().map(|(.., value)| value).chain(this));
    }

    /// Measures whatever may have grown in a strand that has paused, and so keeps its values for a long time.
    pub(crate) fn measure_paused(&mut self, coroutine: &Coroutine) {
        for (level, variables, values) in coroutine.calls() {
            let calls = &mut self.run.call_stack.calls;
            if calls.get(level).map_or(variables > 0, |call| call.is_stale || call.variables != variables) {
                calls.resize_with(calls.len().max(level + 1), CallFrame::default);
                self.measure_call(level, variables, values);
            }
        }
    }

    fn measure_call<'v>(
        &mut self,
        level: usize,
        variables: usize,
        values: impl Iterator<Item = &'v Dynamic>,
    ) {
        let before = std::mem::take(&mut self.run.call_stack.calls[level].memory);
        let bytes_before = before.bytes();
        let memory = self.reserve_memory(values, before);
        self.spend((memory.bytes() / BYTES_PER_OPERATION) as u64);
        let is_growing = memory.bytes() >= bytes_before + MIN_COUNTED_BYTES;
        self.run.call_stack.calls[level] = CallFrame { memory, variables, is_stale: false, is_growing };
        self.run.call_stack.unmeasured_statements = 0;
    }

    /// Sets a thing's `data`, which counts against the scripts' memory budget for as long as the thing has the
    /// data.
    pub(crate) fn set_data(
        &mut self,
        thing: ThingId,
        data: Data,
        written: &Dynamic,
    ) -> Result<(), ScriptError> {
        let before = self.shared.data_memory.remove(&thing).unwrap_or_default();
        let memory = self.reserve_memory([written], before);
        if self.run.overrun.is_none() {
            self.simulation.set_data(thing, data)?;
            if memory.bytes() > 0 {
                self.shared.data_memory.insert(thing, memory);
            }
        }
        Ok(())
    }

    /// Measures a value. A value that is over a limit stops the script.
    pub(crate) fn measure(&mut self, value: &Dynamic) -> ValueSize {
        let is_in_call = self.run.call_stack.calls.len() > 1;
        let mut size = ValueSize::new(self.shared.has_met_lock && is_in_call);
        self.run.overrun = self.run.overrun.or(size.add(value, 0).err());
        self.shared.has_met_lock |= size.has_met_lock;
        size
    }

    pub(crate) fn spend_on_use(&mut self, value: &Dynamic) {
        let Sampling { measured, skipped } = self.script.sampling;
        let gap = measured % (MAX_UNMEASURED_USES + 1);
        if skipped < gap {
            self.script.sampling.skipped += 1;
        } else {
            // This sample also stands for the uses that were skipped.
            let operations = self.measure(value).copy_cost() * (gap + 1) / ITEMS_PER_OPERATION;
            self.script.sampling = Sampling { measured: measured + 1, skipped: 0 };
            self.spend(operations);
        }
    }

    /// Now and then checks the size of a sensors file's `this`, which outlives each call. Call this after each call
    /// of a sensor.
    pub(crate) fn check_persistent(&mut self, value: &Dynamic) {
        self.shared.sensor_calls += 1;
        // Sampling by the golden ratio cannot keep in step with any number of sensors.
        if (self.shared.sensor_calls as f64 * std::f64::consts::GOLDEN_RATIO).fract()
            * (MAX_UNMEASURED_USES as f64)
            < 1.0
        {
            self.measure(value);
        }
    }

    pub(crate) fn spend_on_copy(&mut self, value: &Dynamic) {
        let operations =
            if may_grow(value) { self.measure(value).copy_cost() / COPIED_ITEMS_PER_OPERATION } else { 0 };
        self.spend(operations);
    }
}

fn address_if_shared(value: &Dynamic) -> Option<usize> {
    match value.is_shared() {
        true => Some(std::ptr::from_ref::<Dynamic>(&*value.read_lock::<Dynamic>()?).addr()),
        false => Some(value.as_immutable_string_ref().ok()?.as_ptr().addr()),
    }
}
