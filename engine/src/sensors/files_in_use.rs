//! The project's sensors files, and which agent uses which file.

use std::collections::BTreeMap;
use std::sync::Arc;

use hecs::World;
use serde::{Deserialize, Serialize};

use super::file::{FileVersion, Key, Scope, Sensors};
use super::records::{Record, Records};
use super::sense::Sense;
use crate::base::{AgentId, Name, Reference, ThingId, Tick};

/// A sensors file that an agent uses, or has used.
#[derive(Serialize, Deserialize)]
pub(super) struct InUse {
    pub(super) records: Records,
    /// Whether the script's `created` succeeded. `None` until the function has been called.
    pub(super) created: Option<bool>,
    /// The tick of the script's latest `update`, and whether that call succeeded.
    pub(super) updated: Option<(Tick, bool)>,
}

/// An agent's files in the scene's order, as indices into the files in use. Agents share equal lists.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct SensorList(Arc<[usize]>);

impl SensorList {
    pub(crate) fn has(&self, file: &ReloadedFile) -> bool {
        self.0.contains(&file.index)
    }
}

/// One key of one file in use, for one agent or for all agents.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct KeyId {
    pub(super) agent: Option<AgentId>,
    pub(super) file: usize,
    pub(super) key: usize,
}

/// A file in use that a reload has changed.
pub(crate) struct ReloadedFile {
    index: usize,
    pub(crate) name: Name,
    /// The keys that the reload has edited or removed.
    pub(crate) edited_keys: Vec<Name>,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct SensorFiles {
    #[serde(skip)]
    pub(crate) all: BTreeMap<Name, Arc<Sensors>>,
    pub(super) in_use: Vec<InUse>,
    lists: Vec<SensorList>,
}

impl SensorFiles {
    /// Switches to the newest version of every file, and returns the files in use that have changed.
    pub(crate) fn reload(&mut self, all: BTreeMap<Name, Arc<Sensors>>) -> Vec<ReloadedFile> {
        let mut reloaded = Vec::new();
        for (index, used) in self.in_use.iter_mut().enumerate() {
            let before = Arc::clone(&used.records.file);
            // Only a saved game can name a file that is gone, because a reload keeps the last good version.
            let gone = || Sensors::stand_in(before.name.clone(), FileVersion::default());
            let file = all.get(&before.name).cloned().unwrap_or_else(gone);
            if Arc::ptr_eq(&file, &before) {
                continue;
            }
            if file.version.script != before.version.script {
                used.created = None;
                used.updated = None;
            }
            let edited_keys = used.records.adopt(&file);
            if file.version != before.version {
                reloaded.push(ReloadedFile { index, name: file.name.clone(), edited_keys });
            }
        }
        self.all = all;
        reloaded
    }

    /// Gives an agent the named files, and returns whether any of them was not in use before.
    ///
    /// The agent keeps its readings from any file that it already had.
    pub(crate) fn assign(&mut self, world: &mut World, agent: ThingId, names: &[Reference]) -> bool {
        let Ok(own) = world.query_one_mut::<&mut SensorList>(agent.0) else { return false };
        let known = self.in_use.len();
        let list = self.list(names);
        for &index in list.0.iter().filter(|index| !own.0.contains(index)) {
            self.in_use[index].records.forget(AgentId(agent.0));
        }
        *own = list;
        self.in_use.len() > known
    }

    /// Makes a list from a saved game share its memory with equal lists. Returns `None` for a list that this save cannot
    /// have had.
    pub(crate) fn relink(&self, list: &mut SensorList) -> Option<()> {
        if !list.0.is_empty() {
            list.clone_from(self.lists.iter().find(|known| *known == list)?);
        }
        list.0.iter().all(|&file| file < self.in_use.len()).then_some(())
    }

    /// Returns whether a key of these files may ask where the agent has seen a target.
    pub(crate) fn use_memory(&self, list: &SensorList) -> bool {
        let mut keys = list.0.iter().flat_map(|&file| &self.in_use[file].records.file.keys);
        keys.any(|key| {
            matches!(key.sense, Sense::LastSeen(_) | Sense::Closest { seen: true, .. })
                || key.sense.function().is_some()
                || key.sense.host_sensor().is_some()
        })
    }

    /// Returns whether any agent has the named file.
    pub(crate) fn is_used(&self, world: &World, name: &str) -> bool {
        self.index_of(name)
            .is_some_and(|index| world.query::<&SensorList>().iter().any(|list| list.0.contains(&index)))
    }

    /// Returns the keys of all files in use.
    pub(crate) fn keys(&self) -> impl Iterator<Item = &Key> {
        self.in_use.iter().flat_map(|used| &used.records.file.keys)
    }

    /// Returns each of an agent's keys, with what was last sensed for the key.
    pub(crate) fn records_of(&self, world: &World, agent: AgentId) -> Vec<(&Key, Option<Record>)> {
        let files = world.get::<&SensorList>(agent.0).map(|list| Arc::clone(&list.0)).unwrap_or_default();
        let keys = files.iter().flat_map(|&file| &self.in_use[file].records.file.keys);
        keys.map(|key| (key, self.last_record(world, agent, &key.key.name))).collect()
    }

    /// Returns each key of the files in an agent's list, as that agent's own.
    pub(super) fn key_ids(&self, list: &SensorList, agent: AgentId) -> impl Iterator<Item = KeyId> {
        list.0.iter().flat_map(move |&file| {
            (0..self.in_use[file].records.file.keys.len()).map(move |key| KeyId {
                agent: Some(agent),
                file,
                key,
            })
        })
    }

    pub(crate) fn last_record(&self, world: &World, agent: AgentId, key: &str) -> Option<Record> {
        self.record(self.find_for_agent(world, agent, key)?)
    }

    pub(super) fn find_for_agent(&self, world: &World, agent: AgentId, key: &str) -> Option<KeyId> {
        world
            .get::<&SensorList>(agent.0)
            .ok()?
            .0
            .iter()
            .find_map(|&file| self.find_in(file, Some(agent), key))
    }

    /// Finds a key in one file. With no agent, only global keys are found.
    pub(super) fn find_in(&self, file: usize, agent: Option<AgentId>, key: &str) -> Option<KeyId> {
        let sensors = &self.in_use[file].records.file;
        let key = sensors.position(key)?;
        let agent = if sensors.keys[key].scope == Scope::Local { Some(agent?) } else { None };
        Some(KeyId { agent, file, key })
    }

    pub(super) fn key(&self, id: KeyId) -> &Key {
        &self.in_use[id.file].records.file.keys[id.key]
    }

    pub(super) fn record(&self, id: KeyId) -> Option<Record> {
        self.in_use[id.file].records.get(id.key, id.agent)
    }

    fn index_of(&self, name: &str) -> Option<usize> {
        self.in_use.iter().position(|used| used.records.file.name.as_str() == name)
    }

    fn start_using(&mut self, name: &str) -> Option<usize> {
        self.index_of(name).or_else(|| {
            self.in_use.push(InUse {
                records: Records::new(self.all.get(name)?),
                created: None,
                updated: None,
            });
            Some(self.in_use.len() - 1)
        })
    }

    fn list(&mut self, names: &[Reference]) -> SensorList {
        let list = SensorList(names.iter().filter_map(|named| self.start_using(&named.name)).collect());
        self.lists.iter().find(|known| **known == list).cloned().unwrap_or_else(|| {
            self.lists.push(list.clone());
            list
        })
    }
}
