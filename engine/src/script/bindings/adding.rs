//! `add_target` and `add_agent`.
//!
//! The map is written out as RON and read as a scene's entry is, so both have the same fields and ranges.

use rhai::{Dynamic, Engine};

use super::{Handle, convert};
use crate::config::{Document, Source};
use crate::script::context::{Context, Mistake, acting};
use crate::simulation::ThingSpec;
use crate::world::{Data, Datum, Name, ThingKind};

/// In operations.
const ADDING_COST: u64 = 50;

pub(super) fn register(engine: &mut Engine) {
    for (function, kind) in [("add_target", ThingKind::Target), ("add_agent", ThingKind::Agent)] {
        engine.register_fn(function, move |fields: Dynamic| acting(|context| add(context, kind, &fields)));
    }
}

fn add(context: &mut Context<'_>, kind: ThingKind, map: &Dynamic) -> Result<Handle, Mistake> {
    context.spend(ADDING_COST);
    let mut fields = convert::data(map)?;
    let mut take = |field: &str| fields.remove(field).map(convert::dynamic);
    let name = convert::name(&take("name").ok_or_else(|| Mistake("the map needs a `name`".into()))?)?;
    if name.trim().is_empty() || context.simulation.find(&name).is_some() {
        return Err(Mistake(format!("the name `{name}` is empty or taken")));
    }
    let types = &context.simulation.agent_types;
    let base = match (kind == ThingKind::Agent)
        .then(|| take("type"))
        .flatten()
        .map(|name| convert::name(&name))
        .transpose()?
    {
        Some(name) => types
            .get(&name)
            .cloned()
            .ok_or_else(|| convert::unknown("working agent type", &name, types.keys().map(Name::as_str)))?,
        None => ThingSpec::new(kind),
    };
    let at = take("at").map(|place| convert::point(context.simulation, &place)).transpose()?;
    // Data may hold things, which RON cannot.
    let data = take("data").map(|data| convert::data(&data)).transpose()?;
    fields.extend(at.map(|at| ("at".into(), Datum::Vector(at))));
    let mut spec =
        Document::read(&Source::new("", &as_struct(&fields)), "", |fields| base.overwritten_by(fields))
            .map_err(|problems| {
                Mistake(problems.iter().map(|problem| problem.message()).collect::<Vec<_>>().join(". "))
            })?;
    check_names(context, &spec)?;
    spec.set_on(context.simulation.ground());

    let id = context.simulation.add(&name, &spec);
    context.script.own_thing(id, context.simulation);
    let mut all_data = context.simulation.data(id)?;
    all_data.extend(data.unwrap_or_default());
    context.simulation.set_data(id, all_data)?;
    if let Ok(agent) = context.simulation.as_agent(id) {
        context.simulation.restore_gaze_override(agent);
        context.shared.hired.extend(spec.agent.script.map(|script| (name.clone(), script.name)));
    }
    Ok(Handle { id, name })
}

fn check_names(context: &Context<'_>, spec: &ThingSpec) -> Result<(), Mistake> {
    let (agent, simulation) = (&spec.agent, &*context.simulation);
    let named = [
        (
            "working personality",
            agent.personality.as_slice(),
            simulation.personality_names().collect::<Vec<_>>(),
        ),
        ("working sequence", agent.sequence.as_slice(), simulation.sequence_names().collect()),
        (
            "working script",
            agent.script.as_slice(),
            context.shared.programs.keys().map(Name::as_str).collect(),
        ),
        ("working sensors file", &agent.sensors, simulation.sensors_names().collect()),
        ("working plan", agent.plan.as_slice(), simulation.planning.plans.keys().map(Name::as_str).collect()),
    ];
    for (what, references, known) in named {
        if let Some(reference) = references.iter().find(|reference| !known.contains(&reference.name.as_str()))
        {
            return Err(convert::unknown(what, &reference.name, known));
        }
    }
    let wardrobe = &simulation.wardrobe;
    let unloaded =
        (agent.character.iter().filter(|casting| wardrobe.character(casting).is_none()).map(|it| &it.path))
            .chain(spec.model.iter().filter(|path| !wardrobe.props.contains_key(&path.name)))
            .next();
    if let Some(path) = unloaded {
        return Err(Mistake(format!(
            "{} is not loaded; name it in the scene, or in an agent type",
            path.name
        )));
    }
    agent
        .gaze_override
        .iter()
        .try_for_each(|thing| convert::thing(simulation, &thing.name.as_str().into()).map(drop))
}

fn as_struct(fields: &Data) -> String {
    let fields = fields.iter().map(|(field, value)| match (field.as_str(), value) {
        ("shape" | "driver", Datum::Text(ron)) => format!("{field}: {ron},"),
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
