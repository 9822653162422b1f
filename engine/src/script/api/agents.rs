//! Binds the properties and functions by which scripts read and set an agent's gaze and state.

use rhai::{Dynamic, Engine};

use super::{Getter, property};
use crate::base::{Name, Place};
use crate::script::runtime::context::{Context, in_script, with_write_access};
use crate::script::runtime::convert::{self, single};
use crate::script::runtime::handle::Handle;
use crate::script::script_error::ScriptError;
use crate::simulation::AgentState;

fn state(context: &Context<'_>, thing: &Handle) -> Result<AgentState, ScriptError> {
    Ok(context.simulation.agent(thing.agent(context.simulation)?)?)
}

fn text(name: Option<Name>) -> Dynamic {
    name.map_or(Dynamic::UNIT, |name| name.as_str().into())
}

/// The properties of agents that can only be read.
pub(crate) const READ_ONLY_PROPERTIES: [(&str, Getter); 9] = [
    ("is_open", |context, thing| {
        Ok(context.simulation.thing(thing.id)?.door.is_some_and(|door| door.openness > 0.0).into())
    }),
    ("looking_at", |context, thing| Ok(text(state(context, thing)?.looking_at))),
    ("mood", |context, thing| Ok(text(state(context, thing)?.mood))),
    ("goal", |context, thing| Ok(text(state(context, thing)?.goal))),
    ("action", |context, thing| Ok(text(state(context, thing)?.action))),
    ("talking_with", |context, thing| {
        let partners = context.simulation.talking_with(thing.agent(context.simulation)?).into_iter();
        let named = partners.filter_map(|partner| context.simulation.thing(partner).ok());
        Ok(named.map(|partner| Dynamic::from(Handle { id: partner.id, name: partner.name })).collect())
    }),
    ("crouched", |context, thing| Ok(state(context, thing)?.is_crouched.into())),
    ("seated", |context, thing| Ok(state(context, thing)?.seat.is_some().into())),
    ("holding", |context, thing| {
        let held = context.simulation.held_by(thing.agent(context.simulation)?);
        Ok(held.into_iter().map(|item| Dynamic::from(Handle { id: item.id, name: item.name })).collect())
    }),
];

pub(crate) fn register(engine: &mut Engine) {
    for (name, get) in READ_ONLY_PROPERTIES {
        engine.register_get(name, move |thing: &mut Handle| in_script(|context| get(context, thing)));
    }
    property(
        engine,
        "personality",
        |context, thing| Ok(state(context, thing)?.personality.as_str().into()),
        |context, thing, value| {
            Ok(context
                .simulation
                .set_personality(thing.agent(context.simulation)?, &convert::name(&value)?)?)
        },
    );
    property(
        engine,
        "gaze_active",
        |context, thing| Ok(state(context, thing)?.gaze_active.into()),
        |context, thing, value| {
            context.script.effects.gaze_switched.insert(thing.id);
            Ok(context
                .simulation
                .set_gaze_active(thing.agent(context.simulation)?, convert::flag(&value)?)?)
        },
    );
    property(
        engine,
        "gaze_override",
        |context, thing| match state(context, thing)?.gaze_override {
            None => Ok(Dynamic::UNIT),
            Some(Place::Point(point)) => Ok(Dynamic::from(point)),
            Some(Place::Thing(id)) => {
                Ok(Dynamic::from(Handle { id, name: context.simulation.thing(id)?.name }))
            }
        },
        |context, thing, value| {
            let agent = thing.agent(context.simulation)?;
            let place = (!value.is_unit()).then(|| convert::place(context.simulation, &value)).transpose()?;
            context.simulation.set_gaze_override(agent, place)?;
            context.script.effects.overrides.insert(agent, place);
            Ok(())
        },
    );
    property(
        engine,
        "speaking",
        |context, thing| Ok(state(context, thing)?.is_speaking.into()),
        |context, thing, value| {
            let agent = thing.agent(context.simulation)?;
            let is_speaking = convert::flag(&value)?;
            context.script.effects.speakers.insert(agent);
            Ok(context.simulation.set_speaking(agent, is_speaking)?)
        },
    );
    engine.register_fn("talk_with", |thing: Handle, partner: Dynamic| {
        with_write_access(|context| {
            let agent = thing.agent(context.simulation)?;
            let partner = convert::thing(context.simulation, &partner)?;
            context.simulation.talk_with(agent, partner.agent(context.simulation)?)?;
            context.script.effects.talkers.insert(agent);
            Ok(())
        })
    });
    engine.register_fn("end_talk", |thing: Handle| {
        with_write_access(|context| {
            context.simulation.end_talk(thing.agent(context.simulation)?);
            context.script.effects.talkers.remove(&thing.agent(context.simulation)?);
            Ok(())
        })
    });
    engine.register_fn("attend", |thing: Handle, target: Dynamic, bonus: Dynamic, seconds: Dynamic| {
        with_write_access(|context| {
            let agent = thing.agent(context.simulation)?;
            let target = convert::thing(context.simulation, &target)?;
            Ok(context.simulation.attend(agent, target.id, single(&bonus)?, single(&seconds)?)?)
        })
    });
}
