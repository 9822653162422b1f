//! Things that a script or a game adds during play.
//!
//! Their fields are written out as RON and read as a scene's entry is, so both have the same ranges.

use crate::base::{Data, Datum, Name, Reference, ThingId};
use crate::components::ThingKind;
use crate::config::{Document, Source};
use crate::scene::ThingSpec;
use crate::simulation::error::{refused, unknown};
use crate::simulation::{Error, Simulation};

/// Of all kinds, in a scene's file and in play.
pub(crate) const MAX_THINGS: usize = 300_000;

/// A scene's entry, as values. `shape` and `driver` are text that holds RON.
#[derive(Clone, Debug)]
pub(crate) struct Description {
    pub(crate) kind: ThingKind,
    pub(crate) agent_type: Option<Name>,
    pub(crate) fields: Data,
}

impl Description {
    pub(crate) fn personality(&self) -> Option<&str> {
        if let Datum::Text(name) = self.fields.get("personality")? { Some(name) } else { None }
    }
}

impl Simulation {
    pub(crate) fn read_description(&self, description: &Description) -> Result<ThingSpec, Error> {
        let Description { kind, agent_type, fields } = description;
        let base = match agent_type {
            Some(_) if *kind != ThingKind::Agent => return Err(refused("only an agent has a type")),
            Some(name) => (self.agent_types.get(name).cloned()).ok_or_else(|| {
                unknown("working agent type", name, self.agent_types.keys().map(Name::as_str))
            })?,
            None => ThingSpec::new(*kind),
        };
        let read =
            Document::read(&Source::new("", &as_struct(fields)), "", |fields| base.overwritten_by(fields));
        let mut spec = read.map_err(|problems| {
            refused(problems.iter().map(|problem| problem.message()).collect::<Vec<_>>().join(". "))
        })?;
        spec.set_on(self.ground());
        Ok(spec)
    }

    /// `scripts` are the names of those that work. It is for the caller to start the agent's.
    pub(crate) fn add_newcomer<'a>(
        &mut self,
        name: &Name,
        spec: &ThingSpec,
        scripts: impl Iterator<Item = &'a Name>,
    ) -> Result<ThingId, Error> {
        if name.trim().is_empty() || self.find(name).is_some() {
            return Err(refused(format!("the name `{name}` is empty or taken")));
        }
        if self.by_name.len() >= MAX_THINGS {
            return Err(refused(format!("the scene already has {MAX_THINGS} things; remove some first")));
        }
        let agent = &spec.agent;
        check("working personality", &agent.personality, self.personalities.keys())?;
        check("working sequence", &agent.sequence, self.tasks.sequences.keys())?;
        check("working script", &agent.script, scripts)?;
        check("working sensors file", &agent.sensors, self.sensors.all.keys())?;
        check("working plan", &agent.plan, self.planning.plans.keys())?;
        check("thing", &agent.gaze_override, self.by_name.keys())?;
        let thing = self.add(name, spec);
        self.as_agent(thing).into_iter().for_each(|agent| self.restore_gaze_override(agent));
        Ok(thing)
    }
}

fn check<'a, 'b>(
    what: &str,
    named: impl IntoIterator<Item = &'a Reference>,
    known: impl Iterator<Item = &'b Name>,
) -> Result<(), Error> {
    let mut named = named.into_iter().peekable();
    let known: Vec<&str> = named.peek().map(|_| known.map(Name::as_str).collect()).unwrap_or_default();
    let missing = named.find(|reference| !known.contains(&reference.name.as_str()));
    missing.map_or(Ok(()), |reference| Err(unknown(what, &reference.name, known.iter().copied())))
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
