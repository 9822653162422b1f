//! The record of the things that the game adds. These things outlast reloads, and agents follow the saves of their agent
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

const AGENTS: &str = "host agents";
const OTHERS: &str = "host things";

#[derive(Serialize, Deserialize)]
struct HostAgent {
    id: ThingId,
    /// The description that the game gave for the agent.
    description: Spec,
    spec: ThingSpec,
}

/// The things that the game has added.
#[derive(Default)]
pub(crate) struct HostThings {
    agents: BTreeMap<Name, Box<HostAgent>>,
    /// Targets and obstacles name no files, so their descriptions say everything.
    others: BTreeMap<ThingId, Spec>,
    /// The number of things that were left when removed things were last dropped.
    count_after_pruning: usize,
    /// Each agent type, personality and script with which an agent has been added, with the latest such agent's fields.
    /// Agents with equal fields share them.
    kinds: BTreeMap<[Option<Name>; 3], Arc<AgentSpec>>,
}

impl HostThings {
    pub(crate) fn save(&self, sections: &mut Sections<'_>) {
        sections.put(AGENTS, &self.agents.values().collect::<Vec<_>>());
        sections.put(OTHERS, &self.others);
    }

    /// Reads the records of a save, less what they say of files that the library no longer has.
    pub(crate) fn load(sections: &Sections<'_>, library: &Library) -> Result<Self, Damage> {
        let mut loaded = Self { others: sections.get(OTHERS)?, ..Self::default() };
        for HostAgent { id, mut description, mut spec } in sections.get::<Vec<_>>(AGENTS)? {
            if !description.has_fallback {
                description.personality.take_if(|name| !library.has(FileKind::Personality, name));
                description.script.take_if(|name| !library.has(FileKind::Script, name));
            }
            replace_unusable_files(&mut spec, None, library);
            loaded.insert_agent(id, description, spec);
        }
        Ok(loaded)
    }

    /// Returns the handles of all the things, which may have been removed.
    pub(crate) fn ids(&self) -> impl Iterator<Item = ThingId> {
        self.agents.values().map(|agent| agent.id).chain(self.others.keys().copied())
    }

    /// Returns the game's description of a thing and, for an agent, the fields that are in effect.
    pub(crate) fn get(&self, id: ThingId, name: &Name) -> Option<(&Spec, Option<&ThingSpec>)> {
        let agent = self.agents.get(name).filter(|agent| agent.id == id);
        agent
            .map(|agent| (&agent.description, Some(&agent.spec)))
            .or(self.others.get(&id).map(|it| (it, None)))
    }

    /// Returns the name and the fields of each agent.
    pub(crate) fn specs(&self) -> impl Iterator<Item = (&Name, &ThingSpec)> {
        self.agents.iter().map(|(name, agent)| (name, &agent.spec))
    }

    /// Returns the description and the fields of each agent that plays on without a file that does not work.
    pub(crate) fn with_fallback(&self) -> impl Iterator<Item = (&Spec, &ThingSpec)> {
        let all = self.agents.values().map(|agent| (&agent.description, &agent.spec));
        all.filter(|(description, _)| description.has_fallback)
    }

    pub(crate) fn use_agent_type(&self, path: &str) -> bool {
        let name = FileKind::AgentType.name_in(path);
        self.agents.values().any(|agent| agent.description.agent_type.as_deref() == name)
    }

    /// Returns the new description of each agent without a fallback that an edit of its agent type has changed.
    pub(crate) fn edited(&mut self, simulation: &Simulation) -> Vec<(Name, ThingSpec)> {
        self.drop_removed(simulation);
        let is_typed = |description: &Spec| description.agent_type.is_some() && !description.has_fallback;
        let typed = self.agents.iter().filter(|(_, agent)| is_typed(&agent.description));
        let edited = typed.filter_map(|(name, agent)| {
            let spec = agent.description.resolve(ThingKind::Agent, simulation).ok()?;
            (spec != agent.spec).then(|| (name.clone(), spec))
        });
        edited.collect()
    }

    pub(crate) fn apply(&mut self, edited: Vec<(Name, ThingSpec)>, simulation: &mut Simulation) {
        // The scene may just have taken an agent's name, which removes that agent.
        self.drop_removed(simulation);
        for (name, spec) in edited {
            if let Some(agent) = self.agents.get_mut(&name) {
                simulation.retype(agent.id, &agent.spec, &spec);
                agent.spec = spec;
            }
        }
    }

    /// Records an agent. Returns whether it is the first with its agent type, personality and script.
    pub(crate) fn insert_agent(&mut self, id: ThingId, description: Spec, mut spec: ThingSpec) -> bool {
        let in_effect = spec.agent.personality.as_ref().map(|it| it.name.clone());
        let kind = [
            description.agent_type.clone(),
            description.personality.clone().or(in_effect),
            description.script.clone(),
        ];
        if let Some(same) = self.kinds.get(&kind).filter(|latest| **latest == spec.agent) {
            spec.agent = Arc::clone(same);
        }
        let is_first = self.kinds.insert(kind, Arc::clone(&spec.agent)).is_none();
        self.agents.insert(description.name.clone(), Box::new(HostAgent { id, description, spec }));
        is_first
    }

    pub(crate) fn insert_other(&mut self, id: ThingId, description: Spec) {
        self.others.insert(id, description);
    }

    /// Drops the records of removed things each time that the number of records has doubled.
    pub(crate) fn prune(&mut self, simulation: &Simulation) {
        if self.agents.len() + self.others.len() > 2 * self.count_after_pruning {
            self.drop_removed(simulation);
        }
    }

    fn drop_removed(&mut self, simulation: &Simulation) {
        self.agents.retain(|_, agent| simulation.exists(Place::Thing(agent.id)));
        self.others.retain(|&id, _| simulation.exists(Place::Thing(id)));
        self.count_after_pruning = self.agents.len() + self.others.len();
    }
}

/// Replaces each file of an agent that has no good version with the file that the agent had `before`, or with none.
pub(super) fn replace_unusable_files(spec: &mut ThingSpec, before: Option<&AgentSpec>, library: &Library) {
    let agent = Arc::make_mut(&mut spec.agent);
    agent.sensors.retain(|file| library.has(FileKind::Sensors, &file.name));
    for (kind, file, earlier) in [
        (FileKind::Personality, &mut agent.personality, before.map(|it| &it.personality)),
        (FileKind::Script, &mut agent.script, before.map(|it| &it.script)),
        (FileKind::Sequence, &mut agent.sequence, before.map(|it| &it.sequence)),
        (FileKind::Plan, &mut agent.plan, before.map(|it| &it.plan)),
    ] {
        if file.as_ref().is_some_and(|file| !library.has(kind, &file.name)) {
            *file = earlier.cloned().flatten();
        }
    }
}
