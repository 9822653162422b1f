//! Replaces those of Rhai's own functions that panic, hang, exhaust memory or read the real clock.
//!
//! A panic would end a game that is built with `panic = "abort"`.

use std::cmp::Ordering;

use rhai::{
    Array, Dynamic, Engine, EvalAltResult, FLOAT, FnPtr, FuncRegistration, INT, ImmutableString,
    NativeCallContext, Position,
};

use crate::script::limits::MAX_TEXT_BYTES;
use crate::script::runtime::context::in_script;
use crate::script::runtime::convert;
use crate::script::script_error::Fallible;

pub(crate) const NO_SLEEP: &str = "`sleep` would stop the whole scene; write `wait(seconds)`";
pub(crate) const NO_CLOCK: &str = "scripts have no real clock; write `time()`";

pub(crate) fn register(engine: &mut Engine) {
    let no_sleep = || -> Fallible<()> { Err(NO_SLEEP.into()) };
    // A closure's own name is a hash, which may differ from run to run.
    let describe = |function: &mut FnPtr| {
        if function.is_anonymous() { "a closure" } else { function.fn_name() }.to_owned()
    };
    engine
        .register_fn("sleep", move |_: INT| no_sleep())
        .register_fn("sleep", move |_: FLOAT| no_sleep())
        .register_fn("timestamp", || -> Fallible<()> { Err(NO_CLOCK.into()) })
        .register_fn("to_string", describe)
        .register_fn("to_debug", describe);
    mutating_method("pad").register_into_engine(engine, pad);
    mutating_method("replace").register_into_engine(engine, replace);
    mutating_method("replace")
        .register_into_engine(engine, |text: &mut ImmutableString, old: char, new: &str| {
            replace(text, &old.to_string(), new)
        });
    for name in ["sort", "sort_by"] {
        mutating_method(name).register_into_engine(
            engine,
            |call: NativeCallContext<'_>, items: &mut Array, comparer: FnPtr| {
                sorted_by(&call, items, &comparer).map(|sorted| *items = sorted)
            },
        );
    }
    for name in ["order", "order_by"] {
        engine.register_fn(name, |call: NativeCallContext<'_>, items: Array, comparer: FnPtr| {
            sorted_by(&call, &items, &comparer)
        });
    }
    for (sort, order, wrong) in
        [("sort", "order", Ordering::Greater), ("sort_desc", "order_desc", Ordering::Less)]
    {
        mutating_method(sort).register_into_engine(engine, move |items: &mut Array| {
            sorted_plainly(items, wrong).map(|sorted| *items = sorted)
        });
        engine.register_fn(order, move |items: Array| sorted_plainly(&items, wrong));
    }
}

/// Starts to register a method that mutates its receiver, and so is refused for a constant.
fn mutating_method(name: &str) -> FuncRegistration {
    FuncRegistration::new(name).with_purity(false)
}

fn check_text_size(bytes: usize) -> Fallible<()> {
    if bytes <= MAX_TEXT_BYTES {
        Ok(())
    } else {
        Err(EvalAltResult::ErrorDataTooLarge("text".into(), Position::NONE).into())
    }
}

fn pad(text: &mut ImmutableString, length: INT, padding: &str) -> Fallible<()> {
    let lacking = usize::try_from(length).unwrap_or(0).saturating_sub(text.chars().count());
    check_text_size(lacking)?;
    text.make_mut().extend(padding.chars().cycle().take(lacking));
    Ok(())
}

fn replace(text: &mut ImmutableString, old: &str, new: &str) -> Fallible<()> {
    check_text_size(text.matches(old).count().saturating_mul(new.len()))?;
    *text = text.replace(old, new).into();
    Ok(())
}

fn sorted_by(call: &NativeCallContext<'_>, items: &[Dynamic], comparer: &FnPtr) -> Fallible<Array> {
    sorted(items, &|a, b| {
        let order: Dynamic = comparer.call_within_context(call, (a.clone(), b.clone()))?;
        // As in Rhai, `true` says that the two items are in order.
        Ok(order.as_bool().or_else(|_| convert::number(&order).map(|order| order <= 0.0))?)
    })
}

/// Sorts numbers or strings without a comparer. Two items that compare as `wrong` change places.
fn sorted_plainly(items: &[Dynamic], wrong: Ordering) -> Fallible<Array> {
    in_script(|context| {
        context.spend(items.len() as u64 * u64::from(items.len().max(1).ilog2()) / 2);
        Ok(())
    })?;
    sorted(items, &|a, b| {
        let order = match (a.as_int(), b.as_int()) {
            (Ok(a), Ok(b)) => a.cmp(&b),
            _ if (a.is_int() || a.is_float()) && (b.is_int() || b.is_float()) => {
                convert::number(a)?.total_cmp(&convert::number(b)?)
            }
            _ if a.type_id() == b.type_id() && (a.is_string() || a.is_char() || a.is_bool()) => {
                a.to_string().cmp(&b.to_string())
            }
            _ => return Err("only numbers or texts sort by themselves; write `sort(|a, b| ..)`".into()),
        };
        Ok(order != wrong)
    })
}

/// Sorts by merge sort, which keeps every item even if the comparer's answers are inconsistent.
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
