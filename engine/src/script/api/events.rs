//! Strands, events and checkpoints.

use rhai::{Dynamic, Engine, FnPtr, NativeCallContext};

use super::spend_on_copy;
use crate::base::{Datum, Name};
use crate::components::{Audience, EngineSignal, Signal};
use crate::script::runtime::callback::{Callback, Entry};
use crate::script::runtime::context::{Context, Fallible, ScriptError, acting};
use crate::script::runtime::convert;
use crate::script::runtime::handle::Handle;
use crate::script::runtime::memory::Holding;

/// In operations, so that strands which start strands without a pause are soon stopped.
const STRAND_COST: u64 = 100;
const MAX_HANDLERS: usize = 10_000;
/// From all scripts in one tick. Handlers that each send two events get here.
const MAX_SIGNALS: usize = 100_000;

pub(crate) fn register(engine: &mut Engine) {
    engine
        .register_fn("start", |call: NativeCallContext<'_>, closure: FnPtr| {
            acting(|context| {
                context.spend(STRAND_COST);
                let callback = Callback::new(&call, closure, 0, context)?;
                context.script.unstarted.push_back(Entry::Call(callback, Datum::Nothing));
                Ok(())
            })
        })
        .register_fn("on", |call: NativeCallContext<'_>, event: Dynamic, closure: FnPtr| {
            acting(|context| {
                if context.script.handlers.len() >= MAX_HANDLERS {
                    return Err(ScriptError(format!(
                        "the script has {MAX_HANDLERS} handlers; call `on` once, not in a loop"
                    )));
                }
                let handler = (listen_for(context, &event)?, Callback::new(&call, closure, 1, context)?);
                context.script.handlers.push(handler);
                Ok(())
            })
        })
        .register_fn("emit", |event: Dynamic| send(None, &event, &Dynamic::TRUE))
        .register_fn("emit", |event: Dynamic, data: Dynamic| send(None, &event, &data))
        .register_fn("send", |to: Handle, event: Dynamic| send(Some(to), &event, &Dynamic::TRUE))
        .register_fn("send", |to: Handle, event: Dynamic, data: Dynamic| send(Some(to), &event, &data))
        .register_fn("checkpoint", |name: Dynamic| {
            acting(|context| {
                let value = convert::datum(&name)?;
                let before = context.script.checkpoint.take().map(|(_, holding)| holding).unwrap_or_default();
                let holding = context.hold([&name], before);
                context.script.checkpoint = context.overrun.is_none().then_some((value, holding));
                Ok(())
            })
        })
        .register_fn("last_checkpoint", || {
            acting(|context| {
                let checkpoint = context.script.checkpoint.as_ref();
                Ok(checkpoint.map_or(Dynamic::UNIT, |(value, _)| convert::dynamic(value.clone())))
            })
        });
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
    acting(|context| {
        let name = convert::name(event)?;
        if name.contains('.') {
            return Err(ScriptError(format!(
                "only the engine's events have a dot in their name; write `{}`",
                name.replace('.', "_")
            )));
        }
        if context.shared.signals_sent.len() >= MAX_SIGNALS {
            return Err(ScriptError(format!(
                "{MAX_SIGNALS} events were sent in one tick; look for handlers that set each other off"
            )));
        }
        let to = match to {
            Some(agent) => agent.agent(context).map(|_| Audience::Agent(agent.name))?,
            None => Audience::Everyone,
        };
        let holding = context.hold([data], Holding::default());
        context.shared.signals_sent.push(holding);
        context.simulation.signals.push(Signal { to, name, data: convert::datum(data)? });
        Ok(())
    })
}
