//! Stores the project's personalities, sensors, plans and sequences, and assigns them to agents.

use std::collections::BTreeMap;
use std::sync::Arc;

use hecs::Entity;
use serde::{Deserialize, Serialize};

use super::Simulation;
use crate::attention::{Memory, MemoryUser};
use crate::base::{AgentId, Name, Reference, ThingId};
use crate::components::{EyeOffset, Target, Transform};
use crate::planner::{self, PlanState};
use crate::report::EventKind;
use crate::scene::{DEFAULT_PERSONALITY, ThingSpec};
use crate::sensors::{self, ActivePersonality, Origin, Personalities, Sense, SensorList, Sensors};
use crate::spatial::Tagged;
use crate::tasks::{Action, Outcome, Sequence, Task, Uses};

/// The task that plays the sequence that the scene gives an agent.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct OwnSequence(Option<Task>);

impl Simulation {
    /// Takes the newest version of every sequence. If an agent's own sequence has ended and was edited, the sequence
    /// starts again.
    pub(crate) fn set_sequences(&mut self, sequences: BTreeMap<Name, Arc<Sequence>>) {
        let before = self.tasks.set_sequences(sequences);
        let is_edited = |name: &Name| {
            before.get(name).map(|it| it.fingerprint)
                != self.tasks.sequences.get(name).map(|it| it.fingerprint)
        };
        let ended = self.world.query_mut::<&OwnSequence>().into_iter().filter_map(|OwnSequence(task)| {
            let task = task.as_ref()?;
            match task.action() {
                Action::RunSequence(name) if task.is_done() && is_edited(name) => {
                    Some((task.performer(), name.clone()))
                }
                _ => None,
            }
        });
        for (agent, name) in ended.collect::<Vec<_>>() {
            self.give_sequence(agent, Some(name));
        }
    }

    pub(crate) fn give_sequence(&mut self, agent: ThingId, name: Option<Name>) {
        let Ok(OwnSequence(before)) = self.world.query_one_mut::<&mut OwnSequence>(agent.0) else { return };
        if let Some(task) = before.take() {
            self.cancel(&task, "the scene gave the agent another sequence");
        }
        let task = name.and_then(|name| self.queue(agent, Action::RunSequence(name)).ok());
        self.put(agent, Some(OwnSequence(task)));
    }

    /// Takes the newest version of every personality. Agents keep their memory and their look.
    pub(crate) fn set_personalities(&mut self, personalities: Personalities) {
        let agents = self.world.query_mut::<(Entity, &ActivePersonality)>().into_iter();
        let named: Vec<_> = agents.map(|(entity, own)| (AgentId(entity), own.name.clone())).collect();
        self.personalities = personalities;
        for (agent, name) in named {
            if let Some(profile) = self.personalities.get(&name).cloned() {
                self.change_personality(agent, |own| own.adopt(name, profile));
            }
        }
    }

    pub(super) fn personality_for(&self, spec: &ThingSpec) -> ActivePersonality {
        let named = spec.agent.personality.as_ref();
        let name = named.map_or_else(|| DEFAULT_PERSONALITY.into(), |named| named.name.clone());
        let profile = self.personalities.get(&name).cloned().unwrap_or_default();
        ActivePersonality::new(name, profile)
    }

    /// Changes an agent's personality or mood, and tells gaze, the event log and the agent's plan.
    pub(super) fn change_personality(&mut self, agent: AgentId, change: impl FnOnce(&mut ActivePersonality)) {
        let Ok((name, own, plan_state)) =
            self.world.query_one_mut::<(&Name, &mut ActivePersonality, Option<&mut PlanState>)>(agent.0)
        else {
            return;
        };
        let before = own.mood().cloned();
        change(own);
        if own.mood() != before.as_ref() {
            self.events.push_about(
                self.clock,
                [Some(agent.into()), None],
                EventKind::Mood { agent: name.clone(), mood: own.mood().cloned() },
            );
            if let Some(plan_state) = plan_state {
                plan_state.resolve_soon();
            }
        }
        sensors::apply_personality(&mut self.world, agent, &self.personalities);
    }

    /// Takes the newest version of every sensors file. Returns whether a file in use has changed.
    pub(crate) fn set_sensors(&mut self, all: BTreeMap<Name, Arc<Sensors>>) -> bool {
        let reloaded = self.sensing.files.reload(all);
        for file in &reloaded {
            self.faults.forget(|origin| *origin == Origin::Sensors(file.name.clone()));
            planner::note_reloaded_sensors(&mut self.plan_context(), file);
        }
        self.index_searched_tags();
        if !reloaded.is_empty() {
            for (list, memory) in self.world.query_mut::<(&SensorList, &mut Memory)>() {
                memory.set_user(MemoryUser::Sensor, self.sensing.files.use_memory(list));
            }
        }
        !reloaded.is_empty()
    }

    pub(super) fn give_sensors(&mut self, agent: ThingId, names: &[Reference]) {
        if self.sensing.files.assign(&mut self.world, agent, names) {
            self.index_searched_tags();
        }
        if let Ok((list, memory)) = self.world.query_one_mut::<(&SensorList, &mut Memory)>(agent.0) {
            memory.set_user(MemoryUser::Sensor, self.sensing.files.use_memory(list));
        }
    }

    /// Makes an agent remember all that it sees from now on, because a script may ask.
    pub(crate) fn keep_memory_for_scripts(&mut self, agent: ThingId) {
        if let Ok(memory) = self.world.query_one_mut::<&mut Memory>(agent.0) {
            memory.set_user(MemoryUser::Script, true);
        }
    }

    pub(crate) fn uses_sensors(&self, name: &str) -> bool {
        self.sensing.files.is_used(&self.world, name)
    }

    pub(super) fn give_plan(&mut self, agent: AgentId, name: Option<&Reference>) {
        let replaced = Outcome::Cancelled("the scene gave the agent another plan".into());
        planner::end_action(&mut self.plan_context(), agent, replaced);
        self.put(
            agent.into(),
            name.and_then(|named| self.planning.plans.get(&named.name)).map(PlanState::new),
        );
    }

    pub(crate) fn uses_plan(&self, name: &str) -> bool {
        self.world.query::<&PlanState>().iter().any(|state| state.plan.name.as_str() == name)
    }

    /// Updates a thing's entries in the tag indexes. Call it after changing the thing's tags, or after `Space::put`.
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
        let keys = self.sensing.files.keys();
        let mut has_new_tag = false;
        for (tag, sense) in keys.filter_map(|key| Some((key.sense.tag_of_things()?, &key.sense))) {
            has_new_tag |=
                self.space.tags.start_index(tag, matches!(sense, Sense::Closest { seen: false, .. }));
        }
        if has_new_tag {
            let things: Vec<ThingId> = self.by_name.values().copied().collect();
            for thing in things {
                self.index_tags(thing);
            }
        }
    }
}
