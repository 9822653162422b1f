//! Binds the properties and functions that every thing has.

use rhai::{Dynamic, Engine, FuncRegistration};

use super::agents::READ_ONLY_PROPERTIES;
use super::property;
use crate::base::Datum;
use crate::components::Joint;
use crate::script::catalog;
use crate::script::runtime::context::{in_script, unless_past, with_write_access};
use crate::script::runtime::convert::{self, widen};
use crate::script::runtime::handle::Handle;
use crate::script::script_error::{Fallible, ScriptError};

pub(crate) fn register(engine: &mut Engine) {
    let name = |thing: &mut Handle| thing.name.to_string();
    engine
        .register_type_with_name::<Handle>("thing")
        .register_get("name", name)
        .register_fn("to_string", name)
        .register_fn("to_debug", name)
        .register_get("exists", |thing: &mut Handle| {
            in_script(|context| Ok(thing.existing(context.simulation).is_ok()))
        })
        .register_fn("launch", |thing: Handle, velocity: Dynamic| {
            unless_past(|context| {
                let velocity = convert::vector("a velocity: `vec3(x, y, z)` or `[x, y, z]`", &velocity)?;
                Ok(context.simulation.launch(thing.existing(context.simulation)?.id, velocity)?)
            })
        })
        .register_fn("attach_to", |thing: Handle, agent: Dynamic, joint: Dynamic| {
            with_write_access(|context| {
                let agent = context.simulation.as_agent(convert::thing(context.simulation, &agent)?.id)?;
                let joint = convert::one_of("joint", &joint, &Joint::ALL, Joint::name)?;
                Ok(context.simulation.set_parent_joint(
                    thing.existing(context.simulation)?.id,
                    agent,
                    joint,
                )?)
            })
        })
        .register_fn("remove", |thing: Handle| {
            with_write_access(|context| {
                context.simulation.remove(thing.id);
                Ok(())
            })
        });
    // `looking_at` is a name, and designers compare it with handles, so a handle equals its name.
    for (operator, equal) in [("==", true), ("!=", false)] {
        engine
            .register_fn(operator, move |a: Handle, b: Handle| (a.id == b.id) == equal)
            .register_fn(operator, move |thing: Handle, name: &str| (thing.name.as_str() == name) == equal)
            .register_fn(operator, move |name: &str, thing: Handle| (thing.name.as_str() == name) == equal);
    }
    register_properties(engine);
    explain_unknown_properties(engine);
}

fn register_properties(engine: &mut Engine) {
    property(
        engine,
        "position",
        |context, thing| Ok(Dynamic::from(context.simulation.thing(thing.id)?.position)),
        |context, thing, value| {
            let point = convert::point(context.simulation, &value)?;
            Ok(context.simulation.put_at(thing.id, point)?)
        },
    );
    property(
        engine,
        "yaw",
        |context, thing| Ok(widen(context.simulation.thing(thing.id)?.yaw).into()),
        |context, thing, value| Ok(context.simulation.turn_at_once(thing.id, convert::single(&value)?)?),
    );
    property(
        engine,
        "pitch",
        |context, thing| Ok(widen(context.simulation.thing(thing.id)?.pitch).into()),
        |context, thing, value| {
            let roll = context.simulation.thing(thing.id)?.roll;
            Ok(context.simulation.tilt_at_once(thing.id, convert::single(&value)?, roll)?)
        },
    );
    property(
        engine,
        "roll",
        |context, thing| Ok(widen(context.simulation.thing(thing.id)?.roll).into()),
        |context, thing, value| {
            let pitch = context.simulation.thing(thing.id)?.pitch;
            Ok(context.simulation.tilt_at_once(thing.id, pitch, convert::single(&value)?)?)
        },
    );
    property(
        engine,
        "parent",
        |context, thing| {
            let parent = context.simulation.thing(thing.id)?.parent;
            let handle = parent.and_then(|id| Some(Handle { id, name: context.simulation.name_of(id)? }));
            Ok(handle.map_or(Dynamic::UNIT, Dynamic::from))
        },
        |context, thing, value| {
            let parent =
                (!value.is_unit()).then(|| convert::thing(context.simulation, &value)).transpose()?;
            Ok(context.simulation.set_parent(thing.id, parent.map(|parent| parent.id))?)
        },
    );
    property(
        engine,
        "locked",
        |context, thing| {
            Ok(context.simulation.thing(thing.id)?.door.is_some_and(|door| door.is_locked).into())
        },
        |context, thing, value| Ok(context.simulation.set_locked(thing.id, convert::flag(&value)?)?),
    );
    property(
        engine,
        "importance",
        |context, thing| {
            Ok(context.simulation.thing(thing.id)?.importance.map_or(Dynamic::UNIT, |it| widen(it).into()))
        },
        |context, thing, value| Ok(context.simulation.set_importance(thing.id, convert::single(&value)?)?),
    );
    property(
        engine,
        "light",
        |context, thing| {
            Ok(context.simulation.thing(thing.id)?.light.map_or(Dynamic::UNIT, |it| widen(it).into()))
        },
        |context, thing, value| Ok(context.simulation.set_light(thing.id, convert::single(&value)?)?),
    );
    property(
        engine,
        "lookable",
        |context, thing| Ok(context.simulation.thing(thing.id)?.lookable.into()),
        |context, thing, value| Ok(context.simulation.set_lookable(thing.id, convert::flag(&value)?)?),
    );
    property(
        engine,
        "tags",
        |context, thing| Ok(context.simulation.tags(thing.id)?.iter().map(ToString::to_string).collect()),
        |context, thing, value| {
            let items = value.as_array_ref().or_else(|_| convert::expected("an array of tags", &value))?;
            Ok(context
                .simulation
                .set_tags(thing.id, items.iter().map(convert::name).collect::<Result<_, _>>()?)?)
        },
    );
    property(
        engine,
        "data",
        |context, thing| Ok(convert::dynamic(Datum::Map(context.simulation.data(thing.id)?))),
        |context, thing, value| context.set_data(thing.id, convert::data(&value)?, &value),
    );
}

/// Registers an indexer that explains unknown properties. Rhai falls back on an indexer for a property that it
/// cannot find.
fn explain_unknown_properties(engine: &mut Engine) {
    fn unknown(name: &str) -> ScriptError {
        ScriptError(catalog::lacks_property(name).unwrap_or_else(|| format!("write `.{name}`")))
    }
    engine.register_indexer_get(|_: &mut Handle, name: &str| -> Fallible<()> { Err(unknown(name).into()) });
    FuncRegistration::new_index_setter().with_purity(true).register_into_engine(
        engine,
        |thing: &mut Handle, name: &str, value: Dynamic| {
            in_script(|context| {
                // After a method such as `me.name.len()`, Rhai writes back the value that it read.
                let current = match name {
                    "name" => thing.name.to_string(),
                    "exists" => thing.existing(context.simulation).is_ok().to_string(),
                    _ => READ_ONLY_PROPERTIES
                        .iter()
                        .find(|reading| reading.0 == name)
                        .ok_or_else(|| unknown(name))?
                        .1(context, thing)?
                    .to_string(),
                };
                if current == value.to_string() {
                    Ok(())
                } else {
                    Err(ScriptError(format!("`{name}` can only be read")))
                }
            })
        },
    );
}
