//! Binds the game's own tasks and functions. They are looked up as they are called, since a save may add stand-ins.

use rhai::{Dynamic, Engine, EvalAltResult};

use super::tasks;
use crate::base::Datum;
use crate::script::runtime::context::in_script;
use crate::script::runtime::convert;
use crate::script::runtime::handle::Handle;
use crate::script::runtime::script_state::Access;
use crate::script::script_error::{Fallible, ScriptError};
use crate::simulation::{Function, catching_panic};
use crate::tasks::Action;

#[expect(deprecated, reason = "Rhai marks this hook as deprecated only to say that it may change")]
pub(crate) fn register(engine: &mut Engine) {
    engine.on_missing_function(|name, arguments, _, _| {
        // An error returned from here would have no position. Rhai's own "function not found" error has a position,
        // and gets this error's message later.
        call(name, arguments).or_else(|error| {
            let EvalAltResult::ErrorRuntime(cause, _) = *error else { return Err(error) };
            in_script(|context| {
                context.run.host_failure = Some((name.into(), cause.to_string()));
                Ok(None)
            })
        })
    });
}

/// Calls one of the game's tasks or functions. Returns `None` if the game has neither by this name.
pub(super) fn call(name: &str, arguments: &[&mut Dynamic]) -> Fallible<Option<Dynamic>> {
    let found = in_script(|context| {
        let extensions = &context.simulation.extensions;
        Ok((extensions.tasks.own_names().any(|own| own == name), extensions.functions.get(name).cloned()))
    });
    let data = |values: &[&mut Dynamic]| -> Result<Vec<Datum>, ScriptError> {
        values.iter().map(|value| convert::datum(value)).collect()
    };
    match found.unwrap_or_default() {
        (true, _) => {
            let performer = arguments.first().and_then(|first| Some(first.read_lock::<Handle>()?.clone()));
            let performer =
                performer.ok_or_else(|| ScriptError(format!("`{name}` is a task; write `me.{name}(..)`")))?;
            let task = tasks::queue(&performer, |_| Ok(Action::Host(name.into(), data(&arguments[1..])?)))?;
            Ok(Some(Dynamic::from(task)))
        }
        (_, Some(function)) => in_script(|context| {
            let arguments = data(arguments)?;
            let result = match function {
                Function::Query(query) => catching_panic(|| query(context.simulation, &arguments)),
                Function::Command(command) if context.script.access == Access::ReadWrite => {
                    catching_panic(|| command(context.simulation, &arguments))
                }
                Function::Command(_) => {
                    return Err(ScriptError(format!(
                        "a sensor cannot call `{name}`, which may change the world; \
                         if it only reads, the game can add it with `add_query`"
                    )));
                }
            };
            result
                .map(|value| Some(convert::dynamic(value)))
                .map_err(|cause| ScriptError(format!("`{name}` failed: {cause}")))
        }),
        _ => Ok(None),
    }
}
