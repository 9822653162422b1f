//! Sensing keys, seeing and making sounds.

use rhai::{Dynamic, Engine};

use super::{Handle, convert};
use crate::base::Place;
use crate::components::COORDINATE;
use crate::script::runtime::context::{Context, ScriptError, acting, in_script};
use crate::sensors::Reading;
use crate::simulation::{Question, Simulation};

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

/// What a sensor's function has returned, as the answer to its question.
pub(crate) fn to_reading(
    simulation: &Simulation,
    question: Question,
    returned: &Dynamic,
) -> Result<Reading, ScriptError> {
    match question {
        Question::Nothing => Ok(Reading::Missing),
        Question::IsDue { .. } if returned.is_unit() => Ok(Reading::Value(0)),
        Question::IsDue { .. } => convert::flag(returned).map(|is_due| Reading::Value(is_due.into())),
        _ if returned.is_unit() => Ok(Reading::Missing),
        Question::Value => {
            (returned.as_int().or_else(|_| returned.as_bool().map(i64::from)).ok().map(Reading::Value))
                .or_else(|| Reading::of_number(returned.as_float().ok()?))
                .map_or_else(|| convert::expected("a number, `true`, `false` or `()`", returned), Ok)
        }
        Question::Target { .. } => match convert::place(simulation, returned)? {
            Place::Point(point) if !point.to_array().into_iter().all(|part| COORDINATE.contains(part)) => {
                Err(ScriptError(format!("a coordinate must be from {COORDINATE}")))
            }
            place => Ok(Reading::Target(place)),
        },
    }
}
