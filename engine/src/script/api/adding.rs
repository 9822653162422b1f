//! Binds `add_target` and `add_agent`.

use rhai::{Dynamic, Engine};

use crate::base::{Data, Datum};
use crate::components::ThingKind;
use crate::config::{Document, Source};
use crate::scene::ThingSpec;
use crate::script::runtime::context::{Context, with_write_access};
use crate::script::runtime::convert;
use crate::script::runtime::handle::Handle;
use crate::script::script_error::ScriptError;

/// The cost of adding a thing, in Rhai operations.
const ADDING_COST: u64 = 50;

pub(crate) fn register(engine: &mut Engine) {
    for (function, kind) in [("add_target", ThingKind::Target), ("add_agent", ThingKind::Agent)] {
        engine.register_fn(function, move |fields: Dynamic| {
            with_write_access(|context| add(context, kind, &fields))
        });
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
    // `data` is taken out because it may hold things, which RON cannot express.
    let data = take("data").map(|data| convert::data(&data)).transpose()?;
    if let Some(at) = at {
        fields.insert("at".into(), Datum::Vector(at));
    }
    let mut spec = overwritten(context.simulation.base_spec(&name, kind, agent_type.as_ref())?, &fields)?;
    spec.set_on(context.simulation.ground());
    if let Some(path) = context.simulation.model_library.lacks(&spec) {
        return Err(ScriptError(format!("{path} is not loaded; name it in the scene, or in an agent type")));
    }

    let id = context.simulation.add_newcomer(&name, &spec, context.shared.programs.keys())?;
    context.script.effects.track_thing(id, context.simulation);
    let mut all_data = context.simulation.data(id)?;
    all_data.extend(data.unwrap_or_default());
    context.set_data(id, all_data, map)?;
    if let Some(script) = &spec.agent.script {
        context.shared.spawned.push((name.clone(), script.name.clone()));
    }
    Ok(Handle { id, name })
}

/// Writes a script's map out as RON and reads that as a scene's entry, so that both have the same fields and
/// ranges. A script gives `shape`, `driver` and a door's `side` as strings that hold RON.
fn overwritten(base: ThingSpec, fields: &Data) -> Result<ThingSpec, ScriptError> {
    let read = Document::read(&Source::new("", &as_struct(fields)), "", |fields| base.overwritten_by(fields));
    read.map_err(|problems| {
        ScriptError(problems.iter().map(|problem| problem.message()).collect::<Vec<_>>().join(". "))
    })
}

fn as_struct(fields: &Data) -> String {
    let fields = fields.iter().map(|(field, value)| match (field.as_str(), value) {
        ("shape" | "driver" | "side", Datum::Text(ron)) => format!("{field}: {ron},"),
        _ => format!("{field}: {},", as_ron(value)),
    });
    format!("({})", fields.collect::<String>())
}

fn as_ron(value: &Datum) -> String {
    match value {
        Datum::Nothing => "()".into(),
        Datum::Flag(flag) => flag.to_string(),
        Datum::Integer(integer) => integer.to_string(),
        Datum::Number(number) => format!("{number:?}"),
        Datum::Text(text) => format!("{text:?}"),
        Datum::Thing(_, name) => format!("{name:?}"),
        Datum::Vector(vector) => format!("{:?}", vector.to_array()),
        Datum::List(items) => format!("[{}]", items.iter().map(as_ron).collect::<Vec<_>>().join(", ")),
        Datum::Map(fields) => as_struct(fields),
    }
}
