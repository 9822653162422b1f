//! Binds the functions for sensing keys, seeing and making sounds.

use rhai::{Dynamic, Engine};

use super::host;
use crate::script::runtime::context::{Context, in_script, unless_past};
use crate::script::runtime::convert;
use crate::script::runtime::handle::Handle;
use crate::script::script_error::ScriptError;
use crate::sensors;

pub(crate) fn register(engine: &mut Engine) {
    engine
        .register_fn("sense", |agent: Handle, key: Dynamic| {
            in_script(|context| sense(context, Some(agent), &key))
        })
        .register_fn("sense", |key: Dynamic| {
            in_script(|context| sense(context, context.script.me.clone(), &key))
        })
        .register_fn("sees", |agent: Handle, place: Dynamic| {
            in_script(|context| {
                let agent = agent.agent(context.simulation)?;
                let place = convert::place(context.simulation, &place)?;
                Ok(context.simulation.sees(agent, place)?)
            })
        })
        .register_fn("visibility", |agent: Handle, mut place: Dynamic| {
            if let Some(result) = host::call("visibility", &[&mut Dynamic::from(agent.clone()), &mut place])?
            {
                return Ok(result);
            }
            in_script(|context| {
                let agent = agent.agent(context.simulation)?;
                let place = convert::place(context.simulation, &place)?;
                Ok(convert::widen(context.simulation.visibility(agent, place)?).into())
            })
        })
        .register_fn("last_seen", |agent: Handle, target: Dynamic| {
            in_script(|context| {
                let agent = agent.agent(context.simulation)?;
                let target = convert::thing(context.simulation, &target)?;
                context.simulation.keep_memory_for_scripts(agent.into());
                Ok(context.simulation.last_seen(agent, target.id)?.map_or(Dynamic::UNIT, Dynamic::from))
            })
        })
        .register_fn("sound", |place: Dynamic, radius: Dynamic, tag: Dynamic| {
            unless_past(|context| {
                context.spend(SOUND_COST);
                let place = convert::place(context.simulation, &place)?;
                Ok(context.simulation.sound(place, convert::single(&radius)?, &convert::name(&tag)?)?)
            })
        });
}

/// The cost of making a sound, in Rhai operations. The cost soon stops a loop that makes sounds and never waits.
const SOUND_COST: u64 = 500;

fn sense(context: &mut Context<'_>, agent: Option<Handle>, key: &Dynamic) -> Result<Dynamic, ScriptError> {
    let agent = agent.map(|agent| agent.agent(context.simulation)).transpose()?;
    let key = convert::name(key)?;
    let simulation = &mut *context.simulation;
    let reading =
        sensors::sense(&mut simulation.with_scripts(context.shared), agent, &key).ok_or_else(|| {
            let known = simulation.sensing.key_names(simulation.world(), agent);
            match agent {
                Some(_) if known.is_empty() => ScriptError(format!(
                    "there is no key named `{key}`; give the agent `sensors` in the scene"
                )),
                _ => convert::unknown(if agent.is_some() { "key" } else { "global key" }, &key, known),
            }
        })?;
    Ok(convert::dynamic(reading.to_datum(simulation.world())))
}
