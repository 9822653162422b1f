//! The functions and properties that scripts can use.

mod adding;
mod agents;
mod events;
mod host;
mod pausing;
pub(crate) mod replacements;
mod scene;
mod senses;
mod tasks;
mod things;
mod vectors;

use rhai::{Dynamic, Engine, FuncRegistration};
pub(crate) use scene::Finder;

use super::runtime::context::{Context, in_script, read_only_error};
use super::runtime::handle::Handle;
use super::runtime::script_state::Access;
use super::script_error::{Fallible, ScriptError};

pub(crate) fn register(engine: &mut Engine) {
    vectors::register(engine);
    things::register(engine);
    agents::register(engine);
    tasks::register(engine);
    pausing::register(engine);
    scene::register(engine);
    events::register(engine);
    adding::register(engine);
    senses::register(engine);
    host::register(engine);
}

type Getter = fn(&Context<'_>, &Handle) -> Result<Dynamic, ScriptError>;
type Setter = fn(&mut Context<'_>, &Handle, Dynamic) -> Result<(), ScriptError>;

/// Charges the script for copying a value to the engine. If the value is too large, the script is stopped and the
/// binding's next step never runs.
fn spend_on_copy(value: &Dynamic) -> Fallible<()> {
    in_script(|context| {
        context.spend_on_copy(value);
        Ok(())
    })
}

/// Registers a property of things that can be read and set.
fn property(engine: &mut Engine, name: &'static str, get: Getter, set: Setter) {
    engine.register_get(name, move |thing: &mut Handle| {
        in_script(|context| {
            get(context, thing.existing(context.simulation)?).inspect(|value| context.spend_on_copy(value))
        })
    });
    // A setter changes the world, not the handle. Marking the setter as pure lets it work on `me`, which is
    // constant.
    FuncRegistration::new_setter(name).with_purity(true).register_into_engine(
        engine,
        move |thing: &mut Handle, value: Dynamic| -> Fallible<()> {
            spend_on_copy(&value)?;
            in_script(|context| match context.script.access {
                Access::ReadWrite => set(context, thing.existing(context.simulation)?, value),
                // After a method such as `me.tags.len()`, Rhai writes back the value that it read.
                Access::ReadOnly if get(context, thing)?.to_string() == value.to_string() => Ok(()),
                Access::ReadOnly => Err(read_only_error()),
            })
        },
    );
}
