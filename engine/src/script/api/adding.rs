//! `add_target` and `add_agent`.

use rhai::{Dynamic, Engine};

use super::{Handle, convert};
use crate::base::Datum;
use crate::components::ThingKind;
use crate::script::runtime::context::{Context, ScriptError, acting};
use crate::simulation::Description;

/// In operations.
const ADDING_COST: u64 = 50;

pub(crate) fn register(engine: &mut Engine) {
    for (function, kind) in [("add_target", ThingKind::Target), ("add_agent", ThingKind::Agent)] {
        engine.register_fn(function, move |fields: Dynamic| acting(|context| add(context, kind, &fields)));
    }
}

fn add(context: &mut Context<'_>, kind: ThingKind, map: &Dynamic) -> Result<Handle, ScriptError> {
    context.spend(ADDING_COST);
    context.spend_on_copy(map);
    let mut fields = convert::data(map)?;
    let mut take = |field: &str| fields.remove(field).map(convert::dynamic);
    let name = convert::name(&take("name").ok_or_else(|| ScriptError("the map needs a `name`".into()))?)?;
    let agent_type = (kind == ThingKind::Agent).then(|| take("type")).flatten();
    let agent_type = agent_type.map(|name| convert::name(&name)).transpose()?;
    let at = take("at").map(|place| convert::point(context.simulation, &place)).transpose()?;
    // Data may hold things, which RON cannot.
    let data = take("data").map(|data| convert::data(&data)).transpose()?;
    fields.extend(at.map(|at| ("at".into(), Datum::Vector(at))));
    let spec = context.simulation.read_description(&Description { kind, agent_type, fields })?;
    if let Some(path) = context.simulation.model_library.lacks(&spec) {
        return Err(ScriptError(format!("{path} is not loaded; name it in the scene, or in an agent type")));
    }

    let id = context.simulation.add_newcomer(&name, &spec, context.shared.programs.keys())?;
    context.script.own_thing(id, context.simulation);
    let mut all_data = context.simulation.data(id)?;
    all_data.extend(data.unwrap_or_default());
    context.set_data(id, all_data, map)?;
    context.shared.spawned.extend(spec.agent.script.iter().map(|script| (name.clone(), script.name.clone())));
    Ok(Handle { id, name })
}
