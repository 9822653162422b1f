//! Sensing keys, seeing and making sounds.

use rhai::{Dynamic, Engine};

use crate::script::runtime::context::{Context, ScriptError, acting, in_script};
use crate::script::runtime::convert;
use crate::script::runtime::handle::Handle;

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
                let (agent, place) = (agent.agent(context)?, convert::place(context.simulation, &place)?);
                Ok(context.simulation.sees(agent, place)?)
            })
        })
        .register_fn("last_seen", |agent: Handle, target: Dynamic| {
            in_script(|context| {
                let (agent, target) = (agent.agent(context)?, convert::thing(context.simulation, &target)?);
                Ok(context.simulation.last_seen(agent, target.id)?.map_or(Dynamic::UNIT, Dynamic::from))
            })
        })
        .register_fn("sound", |place: Dynamic, radius: Dynamic, tag: Dynamic| {
            acting(|context| {
                context.spend(SOUND_COST);
                let place = convert::place(context.simulation, &place)?;
                Ok(context.simulation.sound(place, convert::single(&radius)?, &convert::name(&tag)?)?)
            })
        });
}

/// In operations, so that a loop that makes sounds and never waits is soon stopped.
const SOUND_COST: u64 = 500;

fn sense(context: &mut Context<'_>, agent: Option<Handle>, key: &Dynamic) -> Result<Dynamic, ScriptError> {
    let (agent, key) = (agent.map(|agent| agent.agent(context)).transpose()?, convert::name(key)?);
    let simulation = &mut *context.simulation;
    let reading = simulation.sense(agent, &key, context.shared).ok_or_else(|| {
        let known = simulation.key_names(agent);
        match agent {
            Some(_) if known.is_empty() => {
                ScriptError(format!("there is no key named `{key}`; give the agent `sensors` in the scene"))
            }
            _ => convert::unknown(if agent.is_some() { "key" } else { "global key" }, &key, known),
        }
    })?;
    Ok(convert::dynamic(simulation.datum_of(reading)))
}
