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

use super::runtime::context::{Access, Context, Fallible, ScriptError, in_script, only_observes};
use super::runtime::handle::Handle;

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

/// Before a value is handed to the engine. If it is too large, what follows is never done.
fn spend_on_copy(value: &Dynamic) -> Fallible<()> {
    in_script(|context| {
        context.spend_on_copy(value);
        Ok(())
    })
}

/// A property of things.
fn property(engine: &mut Engine, name: &'static str, get: Getter, set: Setter) {
    engine.register_get(name, move |thing: &mut Handle| {
        in_script(|context| {
            get(context, thing.present(context)?).inspect(|value| context.spend_on_copy(value))
        })
    });
    // A setter changes the world, not the handle. Saying so lets it work on `me`, which is constant.
    FuncRegistration::new_setter(name).with_purity(true).register_into_engine(
        engine,
        move |thing: &mut Handle, value: Dynamic| -> Fallible<()> {
            spend_on_copy(&value)?;
            in_script(|context| match context.script.role {
                Access::ReadWrite => set(context, thing.present(context)?, value),
                // After a method such as `me.tags.len()`, Rhai writes back the value that it read.
                Access::ReadOnly if get(context, thing)?.to_string() == value.to_string() => Ok(()),
                Access::ReadOnly => Err(only_observes()),
            })
        },
    );
}
