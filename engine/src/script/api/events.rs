//! Binds the functions for strands (coroutines), events and checkpoints.

use std::sync::Arc;

use rhai::{Dynamic, Engine, FnPtr, NativeCallContext};

use super::spend_on_copy;
use crate::base::{Datum, Name};
use crate::components::{Audience, EngineSignal, Signal};
use crate::script::interpreter::current_environment;
use crate::script::runtime::callback::{Callback, Entry};
use crate::script::runtime::context::{Context, unless_past, with_write_access};
use crate::script::runtime::convert;
use crate::script::runtime::handle::Handle;
use crate::script::runtime::memory::Reservations;
use crate::script::runtime::strand_handle::StrandHandle;
use crate::script::script_error::{Fallible, ScriptError};

/// The cost of starting a strand, in Rhai operations. The cost soon stops strands that start strands without a
/// pause.
const STRAND_COST: u64 = 100;
const MAX_HANDLERS: usize = 10_000;
/// The most events that all scripts together may send in one tick. Handlers that each send two events reach this
/// limit.
const MAX_SIGNALS: usize = 100_000;

pub(crate) fn register(engine: &mut Engine) {
    engine
        .register_fn("start", |call: NativeCallContext<'_>, closure: FnPtr| {
            with_write_access(|context| {
                context.spend(STRAND_COST);
                let callback = callback(&call, closure, 0, context)?;
                let handle = StrandHandle::default();
                context.script.unstarted.push_back(Entry::Call(
                    callback,
                    Datum::Nothing,
                    Some(handle.clone()),
                ));
                Ok(handle)
            })
        })
        .register_type_with_name::<StrandHandle>("strand")
        .register_get("done", |strand: &mut StrandHandle| strand.is_done())
        .register_fn("cancel", |strand: StrandHandle| {
            with_write_access(|context| {
                strand.cancel(context.simulation);
                Ok(())
            })
        })
        .register_fn("on", |call: NativeCallContext<'_>, event: Dynamic, closure: FnPtr| {
            with_write_access(|context| {
                if context.script.handlers.len() >= MAX_HANDLERS {
                    return Err(ScriptError(format!(
                        "the script has {MAX_HANDLERS} handlers; call `on` once, not in a loop"
                    )));
                }
                let handler = (listen_for(context, &event)?, callback(&call, closure, 1, context)?);
                context.script.handlers.push(handler);
                Ok(())
            })
        })
        .register_fn("emit", |event: Dynamic| send(None, &event, &Dynamic::TRUE))
        .register_fn("emit", |event: Dynamic, data: Dynamic| send(None, &event, &data))
        .register_fn("send", |to: Handle, event: Dynamic| send(Some(to), &event, &Dynamic::TRUE))
        .register_fn("send", |to: Handle, event: Dynamic, data: Dynamic| send(Some(to), &event, &data))
        .register_fn("checkpoint", |name: Dynamic| {
            with_write_access(|context| {
                let value = convert::datum(&name)?;
                let before = context.script.checkpoint.take().map(|(_, memory)| memory).unwrap_or_default();
                let memory = context.reserve_memory([&name], before);
                context.script.checkpoint = context.run.overrun.is_none().then_some((value, memory));
                Ok(())
            })
        })
        .register_fn("last_checkpoint", || {
            with_write_access(|context| {
                let checkpoint = context.script.checkpoint.as_ref();
                Ok(checkpoint.map_or(Dynamic::UNIT, |(value, _)| convert::dynamic(value.clone())))
            })
        });
}

/// Wraps a closure that a script has passed to `start` or `on`, and checks the number of its parameters.
fn callback(
    call: &NativeCallContext<'_>,
    function: FnPtr,
    max_parameters: usize,
    context: &mut Context<'_>,
) -> Result<Arc<Callback>, ScriptError> {
    let captured = context.reserve_memory(function.curry(), Reservations::default());
    let programs = context.script.program.with_all_imports();
    let mut definitions = programs.values().flat_map(|member| member.unit.ast.iter_functions());
    let definition = definitions.find(|definition| definition.name == function.fn_name());
    let parameters =
        definition.map_or(0, |definition| definition.params.len().saturating_sub(function.curry().len()));
    if parameters > max_parameters {
        let forms = if max_parameters == 0 { "`|| { .. }`" } else { "`|| { .. }` or `|data| { .. }`" };
        return Err(ScriptError(format!("this closure has too many parameters; write {forms}")));
    }
    Ok(Arc::new(Callback {
        function,
        environment: current_environment(),
        passed_at: call.call_position(),
        takes_data: parameters == 1,
        captured,
    }))
}

pub(crate) fn listen_for(context: &mut Context<'_>, event: &Dynamic) -> Result<Name, ScriptError> {
    let name = convert::name(event)?;
    if name.contains('.') {
        let signal = convert::one_of("engine event", event, &EngineSignal::ALL, EngineSignal::name)?;
        context.script.subscribed.insert(signal);
    }
    Ok(name)
}

fn send(to: Option<Handle>, event: &Dynamic, data: &Dynamic) -> Fallible<()> {
    spend_on_copy(data)?;
    unless_past(|context| {
        let name = convert::name(event)?;
        if name.contains('.') {
            return Err(ScriptError(format!(
                "only the engine's events have a dot in their name; write `{}`",
                name.replace('.', "_")
            )));
        }
        if context.shared.signal_memory.len() >= MAX_SIGNALS {
            return Err(ScriptError(format!(
                "{MAX_SIGNALS} events were sent in one tick; look for handlers that set each other off"
            )));
        }
        let to = match to {
            Some(agent) => agent.agent(context.simulation).map(|_| Audience::Agent(agent.name))?,
            None => Audience::Everyone,
        };
        let memory = context.reserve_memory([data], Reservations::default());
        context.shared.signal_memory.push(memory);
        context.simulation.signals.push(Signal { to, name, data: convert::datum(data)? });
        Ok(())
    })
}
