//! The project's sensors files, and which agent uses which.

use std::collections::BTreeMap;
use std::sync::Arc;

use hecs::Entity;

use super::{Origin, Simulation};
use crate::base::{AgentId, Name, Reference, ThingId, Tick};
use crate::components::{EyeOffset, Target, Transform};
use crate::planner::PlanState;
use crate::sensors::{Records, Sensors};
use crate::spatial::Tagged;
use crate::tasks::{Outcome, Uses};

/// A file that an agent has, or has had.
pub(crate) struct InUse {
    pub(crate) records: Records,
    /// Whether `created` succeeded, once it has been called.
    pub(crate) created: Option<bool>,
    /// The same for the latest `update`.
    pub(crate) updated: Option<(Tick, bool)>,
}

/// An agent's files in the scene's order, as indices of those in use. Agents share equal lists.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct SensorList(pub(crate) Arc<[usize]>);

#[derive(Default)]
pub(crate) struct SensorFiles {
    pub(crate) all: BTreeMap<Name, Arc<Sensors>>,
    pub(crate) in_use: Vec<InUse>,
    lists: Vec<SensorList>,
}

impl SensorFiles {
    fn index_of(&self, name: &str) -> Option<usize> {
        self.in_use.iter().position(|used| used.records.file.name.as_str() == name)
    }

    fn take_up(&mut self, name: &str) -> Option<usize> {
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
        let list = SensorList(names.iter().filter_map(|named| self.take_up(&named.name)).collect());
        self.lists.iter().find(|known| **known == list).cloned().unwrap_or_else(|| {
            self.lists.push(list.clone());
            list
        })
    }
}

impl Simulation {
    /// Gives whether a file in use has changed.
    pub(crate) fn set_sensors(&mut self, all: BTreeMap<Name, Arc<Sensors>>) -> bool {
        let (mut has_changed, mut misdirected) = (false, Vec::new());
        for (index, used) in self.sensors.in_use.iter_mut().enumerate() {
            let before = &used.records.file;
            let Some(file) = all.get(&before.name).filter(|file| !Arc::ptr_eq(file, before)) else {
                continue;
            };
            if file.script_edition != before.script_edition {
                (used.created, used.updated) = (None, None);
            }
            let edited = used.records.adopt(file);
            has_changed = true;
            self.faults.forget(|origin| *origin == Origin::Sensors(file.name.clone()));
            let planners = self.world.query_mut::<(Entity, &SensorList, &mut PlanState)>().into_iter();
            for (entity, _, plan_state) in planners.filter(|(_, list, _)| list.0.contains(&index)) {
                plan_state.must_resolve = true;
                misdirected.extend(
                    plan_state.target_key().filter(|key| edited.contains(key)).map(|_| AgentId(entity)),
                );
            }
        }
        for agent in misdirected {
            self.end_action(agent, Outcome::Cancelled("its target's sensor was reloaded".into()));
        }
        self.sensors.all = all;
        self.index_searched_tags();
        has_changed
    }

    /// What it has sensed from a file that it had before stays.
    pub(crate) fn give_sensors(&mut self, agent: ThingId, names: &[Reference]) {
        let Ok(own) = self.world.query_one_mut::<&mut SensorList>(agent.0) else { return };
        let (known, list) = (self.sensors.in_use.len(), self.sensors.list(names));
        for &index in list.0.iter().filter(|index| !own.0.contains(index)) {
            self.sensors.in_use[index].records.forget(AgentId(agent.0));
        }
        *own = list;
        if self.sensors.in_use.len() > known {
            self.index_searched_tags();
        }
    }

    pub(crate) fn uses_sensors(&self, name: &str) -> bool {
        self.sensors
            .index_of(name)
            .is_some_and(|index| self.world.query::<&SensorList>().iter().any(|list| list.0.contains(&index)))
    }

    /// Call after changing a thing's tags, or putting it into space again.
    pub(crate) fn index_tags(&mut self, thing: ThingId) {
        if let Ok((target, transform, eye_offset, uses)) =
            self.world.query_one_mut::<(&Target, &Transform, &EyeOffset, &Uses)>(thing.0)
        {
            self.space.tags.put(
                Tagged { thing, position: transform.position, is_item: uses.item },
                eye_offset.height,
                &target.tags,
            );
        }
    }

    fn index_searched_tags(&mut self) {
        let keys = self.sensors.in_use.iter().flat_map(|used| &used.records.file.keys);
        let mut has_new_tag = false;
        for tag in keys.filter_map(|key| key.sense.tag_of_things()) {
            has_new_tag |= self.space.tags.start_index(tag);
        }
        if has_new_tag {
            let things: Vec<ThingId> = self.by_name.values().copied().collect();
            things.into_iter().for_each(|thing| self.index_tags(thing));
        }
    }
}
