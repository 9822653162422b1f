//! Binds `wait` and the other functions that pause (suspend) a script.

use rhai::{Dynamic, Engine, FnPtr, NativeCallContext};

use crate::base::Clock;
use crate::report::TaskState;
use crate::script::runtime::context::{pause_strand, with_context, with_write_access};
use crate::script::runtime::convert;
use crate::script::runtime::script_error::{Fallible, ScriptError};
use crate::script::runtime::wait::{PausePoint, Wait};
use crate::tasks::Task;

use super::host;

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

/// Returns the simulation's clock. This fails in a script that is being stopped, which is how a pause ends early.
fn clock() -> Fallible<Clock> {
    with_write_access(|context| Ok(context.simulation.clock()))
}

/// Pauses the running strand until `wait` is over, and records the call for the inspector.
fn pause(call: &NativeCallContext<'_>, wait: Wait) -> Fallible<()> {
    with_context(|context| {
        context.end_skipping();
        context.pause = PausePoint::at(call, &context.script.program);
    });
    pause_strand(wait);
    clock().map(drop)
}

fn pause_unless_over(call: &NativeCallContext<'_>, wait: Wait) -> Fallible<()> {
    if wait.is_over(clock()?) { Ok(()) } else { pause(call, wait) }
}

fn at(call: NativeCallContext<'_>, mut time: Dynamic) -> Fallible<Dynamic> {
    if let Some(result) = host::call("at", &[&mut time])? {
        return Ok(result);
    }
    let time = convert::seconds(&time).and_then(|_| convert::number(&time))?;
    if let Some(seconds) = with_write_access(|context| Ok(context.begin_beat(time)))? {
        pause_unless_over(&call, Wait::Until(clock()?.after(seconds)))?;
    }
    Ok(Dynamic::UNIT)
}

/// Pauses for a time, less the part that lies in a past beat. Even `wait(0)` lets a tick pass.
fn wait_seconds(call: &NativeCallContext<'_>, seconds: f32) -> Fallible<()> {
    match with_write_access(|context| Ok(context.skip_seconds(seconds)))? {
        Some(left) => pause(call, Wait::Until(clock()?.after(left))),
        None => Ok(()),
    }
}

fn wait(call: NativeCallContext<'_>, awaited: Dynamic) -> Fallible<bool> {
    if awaited.is_int() || awaited.is_float() {
        return wait_seconds(&call, convert::seconds(&awaited)?).map(|()| true);
    }
    let tasks = convert::tasks(&awaited).or_else(|error| {
        if awaited.is_array() {
            Err(error)
        } else {
            convert::expected("seconds, a task or an array of tasks", &awaited)
        }
    })?;
    if let Some(seconds) = with_write_access(|context| Ok(context.seconds_of_skipped(&tasks)))? {
        return wait_seconds(&call, seconds).map(|()| true);
    }
    pause_unless_over(&call, Wait::All(tasks.clone()))?;
    Ok(tasks.iter().all(|task| task.state() == TaskState::Succeeded))
}

fn wait_any(call: NativeCallContext<'_>, awaited: Dynamic) -> Fallible<Task> {
    let tasks = convert::tasks(&awaited)?;
    if !tasks.is_empty() {
        pause_unless_over(&call, Wait::Any(tasks.clone()))?;
    }
    let first = tasks.into_iter().find(Task::is_done);
    Ok(first.ok_or_else(|| ScriptError("`wait_any` of an empty array would wait for ever".into()))?)
}

fn wait_event(call: &NativeCallContext<'_>, event: &Dynamic, timeout: Option<f32>) -> Fallible<Dynamic> {
    let name = with_write_access(|context| crate::script::api::events::listen_for(context, event))?;
    let start = clock()?;
    pause(call, Wait::Event(name, timeout.map(|seconds| start.after(seconds))))?;
    with_write_access(|context| Ok(context.event_data.take().map_or(Dynamic::UNIT, convert::dynamic)))
}

fn wait_until(call: &NativeCallContext<'_>, condition: &Dynamic, timeout: Option<f32>) -> Fallible<bool> {
    let condition = (condition.flatten_clone().try_cast::<FnPtr>())
        .map_or_else(|| convert::expected("a closure, as in `wait_until(|| time() > 3)`", condition), Ok)?;
    let start = clock()?;
    let deadline = timeout.map(|seconds| start.after(seconds));
    loop {
        if convert::flag(&condition.call_within_context::<Dynamic>(call, ())?)? {
            return Ok(true);
        }
        let now = clock()?.now();
        if deadline.is_some_and(|deadline| now >= deadline) {
            return Ok(false);
        }
        pause(call, Wait::NextTick)?;
    }
}
