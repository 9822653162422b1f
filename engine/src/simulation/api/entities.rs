//! Adds things during play, for a script or a game.

use crate::base::{Name, Reference, ThingId};
use crate::components::ThingKind;
use crate::scene::ThingSpec;
use crate::simulation::error::{refused, unknown};
use crate::simulation::{Error, Simulation};

/// Things of all kinds, in a scene's file and in play.
pub(crate) const MAX_THINGS: usize = 300_000;

impl Simulation {
    /// The defaults of a kind of thing, or the fields of an agent type.
    pub(crate) fn base_spec(&self, kind: ThingKind, agent_type: Option<&Name>) -> Result<ThingSpec, Error> {
        match agent_type {
            Some(_) if kind != ThingKind::Agent => Err(refused("only an agent has a type")),
            Some(name) => (self.agent_types.get(name).cloned()).ok_or_else(|| {
                unknown("working agent type", name, self.agent_types.keys().map(Name::as_str))
            }),
            None => Ok(ThingSpec::new(kind)),
        }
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
        check("working sensors file", &agent.sensors, self.sensing.files.all.keys())?;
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
