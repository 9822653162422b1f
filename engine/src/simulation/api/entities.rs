//! Adds things during play, for a script or a game.

use super::parents::too_deep;
use crate::base::{Name, Reference, ThingId, variant_of};
use crate::components::ThingKind;
use crate::hierarchy::MAX_DEPTH;
use crate::scene::ThingSpec;
use crate::simulation::error::{refused, unknown};
use crate::simulation::{Error, ErrorKind, Simulation, refused_as};

/// The most things of all kinds that a scene may have, both in its file and in play.
pub(crate) const MAX_THINGS: usize = 300_000;

impl Simulation {
    /// Returns the defaults for a kind of thing, or the variant of an agent type that a thing of this name has.
    pub(crate) fn base_spec(
        &self,
        thing: &str,
        kind: ThingKind,
        agent_type: Option<&Name>,
    ) -> Result<ThingSpec, Error> {
        match agent_type {
            Some(_) if kind != ThingKind::Agent => Err(refused("only an agent has a type")),
            Some(name) => (self
                .agent_types
                .get(name)
                .map(|all| all[variant_of(self.seed, thing, all.len())].clone()))
            .ok_or_else(|| unknown("working agent type", name, self.agent_types.keys().map(Name::as_str))),
            None => Ok(ThingSpec::new(kind)),
        }
    }

    /// Returns a free name for a thing that the game has not named, such as `agent#7`, with the name's number.
    pub(crate) fn spare_name(&self, kind: ThingKind) -> (Name, u64) {
        let word = match kind {
            ThingKind::Agent => "agent",
            ThingKind::Obstacle => "obstacle",
            _ => "target",
        };
        let mut number = self.last_spare_number;
        loop {
            number += 1;
            let name = Name::from(format!("{word}#{number}").as_str());
            if !self.by_name.contains_key(&name) {
                return (name, number);
            }
        }
    }

    /// Checks a new thing's name and references, and adds the thing. `scripts` are the names of the scripts that work.
    /// The caller must start an agent's script.
    pub(crate) fn add_newcomer<'a>(
        &mut self,
        name: &Name,
        spec: &ThingSpec,
        scripts: impl Iterator<Item = &'a Name>,
    ) -> Result<ThingId, Error> {
        if name.trim().is_empty() || self.find(name).is_some() {
            let kind = if name.trim().is_empty() { ErrorKind::Unsuited } else { ErrorKind::NameTaken };
            return Err(refused_as(kind, format!("the name `{name}` is empty or taken")));
        }
        if self.by_name.len() >= MAX_THINGS {
            return Err(refused_as(
                ErrorKind::LimitReached,
                format!("the scene already has {MAX_THINGS} things; remove some first"),
            ));
        }
        let agent = &spec.agent;
        check_references("working personality", &agent.personality, self.personalities.keys())?;
        check_references("working sequence", &agent.sequence, self.tasks.sequences.keys())?;
        check_references("working script", &agent.script, scripts)?;
        check_references("working sensors file", &agent.sensors, self.sensing.files.all.keys())?;
        check_references("working plan", &agent.plan, self.planning.plans.keys())?;
        check_references("thing", &agent.gaze_override, self.by_name.keys())?;
        check_references("thing", &spec.parent, self.by_name.keys())?;
        self.check_start(agent)?;
        if let Some(parent) = spec.parent.as_ref().and_then(|parent| self.find(&parent.name)) {
            if spec.joint.is_some() {
                self.as_agent(parent)?;
            }
            if self.hierarchy.chain(parent).count() > MAX_DEPTH {
                return Err(too_deep());
            }
        }
        let thing = self.add(name, spec);
        if let Ok(agent) = self.as_agent(thing) {
            self.restore_gaze_override(agent);
            self.start_as_written(agent, None, &spec.agent);
        }
        Ok(thing)
    }
}

fn check_references<'a, 'b>(
    what: &str,
    named: impl IntoIterator<Item = &'a Reference>,
    known: impl Iterator<Item = &'b Name>,
) -> Result<(), Error> {
    let mut named = named.into_iter().peekable();
    let known: Vec<&str> = named.peek().map(|_| known.map(Name::as_str).collect()).unwrap_or_default();
    let missing = named.find(|reference| !known.contains(&reference.name.as_str()));
    missing.map_or(Ok(()), |reference| Err(unknown(what, &reference.name, known.iter().copied())))
}
