//! The record of the agents that the game adds. These agents outlast reloads, and follow the saves of their agent
//! type.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::spawn_desc::Spec;
use crate::base::{Damage, Name, Place, Sections, ThingId};
use crate::components::ThingKind;
use crate::project::{FileKind, Library};
use crate::scene::{AgentSpec, ThingSpec};
use crate::simulation::Simulation;

const SECTION: &str = "host agents";

#[derive(Serialize, Deserialize)]
struct HostAgent {
    id: ThingId,
    /// The description that the game gave for the agent.
    description: Spec,
    spec: ThingSpec,
}

/// The agents that the game has added. Other things name no files, and so need no record.
#[derive(Default)]
pub(crate) struct HostAgents {
    by_name: BTreeMap<Name, Box<HostAgent>>,
    /// The number of agents that were left when removed agents were last dropped.
    count_after_pruning: usize,
    /// Each pair of an agent type and a personality with which an agent has been added, with the latest such agent's
    /// fields. Agents with equal fields share them.
    kinds: BTreeMap<(Option<Name>, Option<Name>), Arc<AgentSpec>>,
}

impl HostAgents {
    pub(crate) fn save(&self, sections: &mut Sections<'_>) {
        sections.put(SECTION, &self.by_name.values().collect::<Vec<_>>());
    }

    /// Reads the records of a save, less what they say of files that the library no longer has.
    pub(crate) fn load(sections: &Sections<'_>, library: &Library) -> Result<Self, Damage> {
        let mut loaded = Self::default();
        for HostAgent { id, mut description, mut spec } in sections.get::<Vec<_>>(SECTION)? {
            let agent = Arc::make_mut(&mut spec.agent);
            description.personality.take_if(|name| !library.has(FileKind::Personality, name));
            agent.sensors.retain(|file| library.has(FileKind::Sensors, &file.name));
            for (kind, file) in [
                (FileKind::Personality, &mut agent.personality),
                (FileKind::Script, &mut agent.script),
                (FileKind::Sequence, &mut agent.sequence),
                (FileKind::Plan, &mut agent.plan),
            ] {
                file.take_if(|file| !library.has(kind, &file.name));
            }
            loaded.insert(id, description, spec);
        }
        Ok(loaded)
    }

    pub(crate) fn specs(&self) -> impl Iterator<Item = (&Name, &ThingSpec)> {
        self.by_name.iter().map(|(name, host_agent)| (name, &host_agent.spec))
    }

    pub(crate) fn use_agent_type(&self, path: &str) -> bool {
        let name = FileKind::AgentType.name_in(path);
        self.by_name.values().any(|host_agent| host_agent.description.agent_type.as_deref() == name)
    }

    /// Returns the new description of each agent that an edit of its agent type has changed.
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
        // The scene may just have taken an agent's name, which removes that agent.
        self.drop_removed(simulation);
        for (name, spec) in edited {
            if let Some(host_agent) = self.by_name.get_mut(&name) {
                simulation.retype(host_agent.id, &host_agent.spec, &spec);
                host_agent.spec = spec;
            }
        }
    }

    /// Records an added agent. Returns whether it is the first agent with its pair of agent type and personality.
    pub(crate) fn insert(&mut self, id: ThingId, description: Spec, mut spec: ThingSpec) -> bool {
        let personality = spec.agent.personality.as_ref().map(|it| it.name.clone());
        let kind = (description.agent_type.clone(), personality);
        if let Some(same) = self.kinds.get(&kind).filter(|latest| **latest == spec.agent) {
            spec.agent = Arc::clone(same);
        }
        let is_first = self.kinds.insert(kind, Arc::clone(&spec.agent)).is_none();
        self.by_name.insert(description.name.clone(), Box::new(HostAgent { id, description, spec }));
        is_first
    }

    /// Drops the records of removed agents each time that the number of records has doubled.
    pub(crate) fn prune(&mut self, simulation: &Simulation) {
        if self.by_name.len() > 2 * self.count_after_pruning {
            self.drop_removed(simulation);
        }
    }

    fn drop_removed(&mut self, simulation: &Simulation) {
        self.by_name.retain(|_, host_agent| simulation.exists(Place::Thing(host_agent.id)));
        self.count_after_pruning = self.by_name.len();
    }
}
