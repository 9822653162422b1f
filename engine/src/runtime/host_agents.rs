//! Things that the game adds. They outlast reloads, and agents follow the saves of their type.

use std::collections::{BTreeMap, BTreeSet};

use super::{Spec, Stage};
use crate::base::{AgentId, Name, Place, ThingId};
use crate::components::ThingKind;
use crate::project::FileKind;
use crate::scene::ThingSpec;
use crate::simulation::{Error, Simulation, refused};

struct HostAgent {
    id: ThingId,
    /// What the game has said of the agent.
    description: Spec,
    spec: ThingSpec,
}

/// The agents that the game has added. Other things name no files, and so need no record.
#[derive(Default)]
pub(crate) struct HostAgents {
    by_name: BTreeMap<Name, HostAgent>,
    /// How many there were when those that had been removed were last dropped.
    counted: usize,
    /// Each pair of a type and a personality that has been added.
    kinds: BTreeSet<(Option<Name>, Option<Name>)>,
}

impl HostAgents {
    pub(crate) fn specs(&self) -> impl Iterator<Item = (&Name, &ThingSpec)> {
        self.by_name.iter().map(|(name, host_agent)| (name, &host_agent.spec))
    }

    pub(crate) fn rest_on(&self, path: &str) -> bool {
        let name = FileKind::AgentType.name_in(path);
        self.by_name.values().any(|host_agent| host_agent.description.agent_type.as_deref() == name)
    }

    /// Those whose type now makes something else of them.
    pub(crate) fn edited(&mut self, simulation: &Simulation) -> Vec<(Name, ThingSpec)> {
        self.drop_removed(simulation);
        let typed = self.by_name.iter().filter(|(_, host_agent)| host_agent.description.agent_type.is_some());
        let edited = typed.filter_map(|(name, host_agent)| {
            let spec = host_agent.description.resolve(ThingKind::Agent, simulation).ok()?;
            (spec != host_agent.spec).then(|| (name.clone(), spec))
        });
        edited.collect()
    }

    pub(crate) fn apply(&mut self, edited: Vec<(Name, ThingSpec)>, simulation: &mut Simulation) {
        // The scene may just have taken one's name.
        self.drop_removed(simulation);
        for (name, spec) in edited {
            if let Some(host_agent) = self.by_name.get_mut(&name) {
                simulation.retype(host_agent.id, &host_agent.spec, &spec);
                host_agent.spec = spec;
            }
        }
    }

    fn drop_removed(&mut self, simulation: &Simulation) {
        self.by_name.retain(|_, host_agent| simulation.exists(Place::Thing(host_agent.id)));
        self.counted = self.by_name.len();
    }
}

impl Stage {
    /// Adds an agent, which the game moves unless the spec says otherwise. Others see it appear.
    ///
    /// It stays until [`Simulation::remove`], or until the scene is saved with a thing of the same name.
    pub fn add_agent(&mut self, spec: Spec) -> Result<AgentId, Error> {
        self.add(spec, ThingKind::Agent).map(|thing| AgentId(thing.0))
    }

    /// Adds something to look at. The target stays as long as an [added agent](Self::add_agent) would.
    pub fn add_target(&mut self, spec: Spec) -> Result<ThingId, Error> {
        self.add(spec, ThingKind::Target)
    }

    /// Adds something that blocks sight, for a game that lends no [`Sight`](crate::Sight).
    pub fn add_obstacle(&mut self, spec: Spec) -> Result<ThingId, Error> {
        self.add(spec, ThingKind::Obstacle)
    }

    fn add(&mut self, description: Spec, kind: ThingKind) -> Result<ThingId, Error> {
        let name = description.name.clone();
        let added = description.resolve(kind, &self.simulation).and_then(|spec| {
            Ok((self.simulation.add_newcomer(&name, &spec, self.library.programs.keys())?, spec))
        });
        let (id, spec) = added.map_err(|error| self.with_cause(error, &description))?;
        if kind != ThingKind::Agent {
            return Ok(id);
        }
        if self.host_agents.by_name.len() > 2 * self.host_agents.counted {
            self.host_agents.drop_removed(&self.simulation);
        }
        if let Some(script) = &spec.agent.script {
            self.scripts.start_host_agent(&mut self.simulation, name.clone(), script.name.clone());
        }
        // The first agent to use a file loads its model, and brings its problems to light.
        let is_first = self.host_agents.kinds.insert((
            description.agent_type.clone(),
            spec.agent.personality.as_ref().map(|it| it.name.clone()),
        ));
        let must_load = is_first || self.simulation.model_library.lacks(&spec).is_some();
        self.host_agents.by_name.insert(name, HostAgent { id, description, spec });
        if must_load {
            self.load(&BTreeSet::new());
        }
        Ok(id)
    }

    /// A file that has never worked is not among the stage's problems, so the error says what is wrong in it.
    fn with_cause(&self, error: Error, description: &Spec) -> Error {
        let personality = description.personality.as_ref().map(|name| FileKind::Personality.path(name));
        let files =
            description.agent_type.iter().map(|name| FileKind::AgentType.path(name)).chain(personality);
        let mut problems =
            files.filter(|path| self.project.has(path)).flat_map(|path| self.project.check_file(&path));
        problems.next().map_or(error.clone(), |problem| refused(format!("{error}\n{problem}")))
    }
}
