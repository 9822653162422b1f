//! Replaces Rhai's sorting by a closure, which panics if the closure contradicts itself. A game that is
//! built with `panic = "abort"` would end there.

use rhai::{Array, Dynamic, Engine, FnPtr, NativeCallContext};

use super::convert;
use crate::script::context::Fallible;

pub(super) fn register(engine: &mut Engine) {
    for name in ["sort", "sort_by"] {
        engine.register_fn(
            name,
            |call: NativeCallContext<'_>, items: &mut Array, comparer: FnPtr| -> Fallible<()> {
                *items = sorted(items, &|a, b| {
                    let order: Dynamic = comparer.call_within_context(&call, (a.clone(), b.clone()))?;
                    // As in Rhai, `true` says that the two are in order.
                    Ok(order.as_bool().or_else(|_| convert::number(&order).map(|order| order <= 0.0))?)
                })?;
                Ok(())
            },
        );
    }
}

/// A merge sort, which keeps every item whatever the answers are.
fn sorted(items: &[Dynamic], are_in_order: &dyn Fn(&Dynamic, &Dynamic) -> Fallible<bool>) -> Fallible<Array> {
    if items.len() < 2 {
        return Ok(items.to_vec());
    }
    let (first, second) = items.split_at(items.len() / 2);
    let mut first = sorted(first, are_in_order)?.into_iter().peekable();
    let mut second = sorted(second, are_in_order)?.into_iter().peekable();
    let mut merged = Vec::with_capacity(items.len());
    while let (Some(a), Some(b)) = (first.peek(), second.peek()) {
        merged.extend(if are_in_order(a, b)? { first.next() } else { second.next() });
    }
    merged.extend(first.chain(second));
    Ok(merged)
}
