//! Binds `wait` and the other functions that pause (suspend) a script.

use rhai::{Dynamic, Engine, FnPtr, NativeCallContext};

use super::{events, host};
use crate::script::interpreter::{Pause, pause};
use crate::script::runtime::context::{Context, with_write_access};
use crate::script::runtime::convert;
use crate::script::script_error::{Fallible, ScriptError};
use crate::script::wait::Wait;

pub(crate) fn register(engine: &mut Engine) {
    engine
        .register_fn("at", at)
        .register_fn("wait", wait)
        .register_fn("wait_for", wait)
        .register_fn("wait_any", wait_any)
        .register_fn("wait_event", |call: NativeCallContext<'_>, event: Dynamic| {
            wait_event(&call, &event, None)
        })
        .register_fn("wait_event", |call: NativeCallContext<'_>, event: Dynamic, timeout: Dynamic| {
            wait_event(&call, &event, Some(convert::seconds(&timeout)?))
        })
        .register_fn("wait_until", |call: NativeCallContext<'_>, condition: Dynamic| {
            wait_until(&call, &condition, None)
        })
        .register_fn("wait_until", |call: NativeCallContext<'_>, condition: Dynamic, timeout: Dynamic| {
            wait_until(&call, &condition, Some(convert::seconds(&timeout)?))
        });
}

type Outcome = Result<Dynamic, ScriptError>;

fn pause_unless_over(context: &mut Context<'_>, call: &NativeCallContext<'_>, wait: Wait) -> Outcome {
    if wait.is_over(context.simulation.clock()) {
        Ok(wait.result(None))
    } else {
        pause(call, Pause::For(wait))
    }
}

fn at(call: NativeCallContext<'_>, mut time: Dynamic) -> Fallible<Dynamic> {
    if let Some(result) = host::call("at", &[&mut time])? {
        return Ok(result);
    }
    let time = convert::seconds(&time).and_then(|_| convert::number(&time))?;
    with_write_access(|context| match context.begin_beat(time) {
        Some(seconds) => {
            pause_unless_over(context, &call, Wait::Beat(context.simulation.clock().after(seconds)))
        }
        None => Ok(Dynamic::UNIT),
    })
}

/// Pauses for a time, less the part that lies in a past beat. Even `wait(0)` lets a tick pass.
fn wait_seconds(context: &mut Context<'_>, call: &NativeCallContext<'_>, seconds: f32) -> Outcome {
    match context.skip_seconds(seconds) {
        Some(left) => pause(call, Pause::For(Wait::Until(context.simulation.clock().after(left)))),
        None => Ok(Dynamic::TRUE),
    }
}

fn wait(call: NativeCallContext<'_>, awaited: Dynamic) -> Fallible<Dynamic> {
    if awaited.is_int() || awaited.is_float() {
        let seconds = convert::seconds(&awaited)?;
        return with_write_access(|context| wait_seconds(context, &call, seconds));
    }
    let tasks = convert::tasks(&awaited).or_else(|error| {
        if awaited.is_array() {
            Err(error)
        } else {
            convert::expected("seconds, a task or an array of tasks", &awaited)
        }
    })?;
    with_write_access(|context| match context.seconds_of_skipped(&tasks) {
        Some(seconds) => wait_seconds(context, &call, seconds),
        None => pause_unless_over(context, &call, Wait::All(tasks)),
    })
}

fn wait_any(call: NativeCallContext<'_>, awaited: Dynamic) -> Fallible<Dynamic> {
    let tasks = convert::tasks(&awaited)?;
    if tasks.is_empty() {
        return Err("`wait_any` of an empty array would wait for ever".into());
    }
    with_write_access(|context| pause_unless_over(context, &call, Wait::Any(tasks)))
}

fn wait_event(call: &NativeCallContext<'_>, event: &Dynamic, timeout: Option<f32>) -> Fallible<Dynamic> {
    with_write_access(|context| {
        let name = events::listen_for(context, event)?;
        let deadline = timeout.map(|seconds| context.simulation.clock().after(seconds));
        pause(call, Pause::For(Wait::Event(name, deadline)))
    })
}

fn wait_until(call: &NativeCallContext<'_>, condition: &Dynamic, timeout: Option<f32>) -> Fallible<Dynamic> {
    let condition = (condition.flatten_clone().try_cast::<FnPtr>())
        .map_or_else(|| convert::expected("a closure, as in `wait_until(|| time() > 3)`", condition), Ok)?;
    with_write_access(|context| {
        let deadline = timeout.map(|seconds| context.simulation.clock().after(seconds));
        pause(call, Pause::Until { condition, deadline })
    })
}
