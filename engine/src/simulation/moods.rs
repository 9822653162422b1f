//! Personalities, and the moods that stand in for them.

use std::collections::BTreeMap;
use std::sync::Arc;

use hecs::Entity;

use super::error::unknown;
use super::{Error, SensorScripts, Simulation};
use crate::attention::AttentionState;
use crate::base::{AgentId, Name};
use crate::body::Body;
use crate::planner::PlanState;
use crate::report::EventKind;
use crate::scene::{DEFAULT_PERSONALITY, ThingSpec};
use crate::sensors::{ActivePersonality, Condition, Profile, Reading};

impl Simulation {
    /// Gives an agent another of the project's personalities, with its moods. Its memory and its look stay.
    pub fn set_personality(&mut self, agent: AgentId, name: &str) -> Result<(), Error> {
        let known = || self.personalities.keys().map(Name::as_str);
        let found = self.personalities.get_key_value(&Name::from(name));
        let (name, profile) = found.ok_or_else(|| unknown("working personality", name, known()))?;
        let (name, profile) = (name.clone(), Arc::clone(profile));
        self.as_agent(agent.into())?;
        self.change_active_personality(agent, |active_personality| active_personality.adopt(name, profile));
        Ok(())
    }

    /// Agents keep their memory and their look.
    pub(crate) fn set_personalities(&mut self, personalities: BTreeMap<Name, Arc<Profile>>) {
        let active_personalities = self.world.query_mut::<(Entity, &ActivePersonality)>().into_iter();
        let named: Vec<_> = active_personalities
            .map(|(entity, active_personality)| (AgentId(entity), active_personality.name.clone()))
            .collect();
        self.personalities = personalities;
        for (agent, name) in named {
            if let Some(profile) = self.personalities.get(&name).cloned() {
                self.change_active_personality(agent, |active_personality| {
                    active_personality.adopt(name, profile)
                });
            }
        }
    }

    pub(crate) fn active_personality_of(&self, spec: &ThingSpec) -> ActivePersonality {
        let name = spec
            .agent
            .personality
            .as_ref()
            .map_or_else(|| DEFAULT_PERSONALITY.into(), |named| named.name.clone());
        let profile = self.personalities.get(&name).cloned().unwrap_or_default();
        ActivePersonality::new(name, profile)
    }

    pub(crate) fn update_moods(&mut self, scripts: &mut dyn SensorScripts) {
        if self.personalities.values().all(|profile| profile.moods.is_empty()) {
            return;
        }
        let clock = self.clock;
        let active_personalities = self.world.query_mut::<(Entity, &ActivePersonality)>().into_iter();
        let changeable =
            active_personalities.filter(|(_, active_personality)| active_personality.may_change(clock));
        let changeable: Vec<_> = changeable
            .map(|(entity, own)| (AgentId(entity), Arc::clone(&own.profile), own.mood_index()))
            .collect();
        for (agent, profile, before) in changeable {
            let mood = profile.moods.iter().position(|mood| {
                self.first_unmet(agent, &mood.when, scripts).is_none()
                    && self.personalities.contains_key(&mood.personality.name)
            });
            if mood != before {
                self.change_active_personality(agent, |active_personality| {
                    active_personality.enter(mood, clock)
                });
            }
        }
    }

    /// Keys after the first that fails are not sensed.
    pub(crate) fn first_unmet<'a>(
        &mut self,
        agent: AgentId,
        conditions: impl IntoIterator<Item = &'a Condition>,
        scripts: &mut dyn SensorScripts,
    ) -> Option<&'a Condition> {
        conditions.into_iter().find(|condition| {
            !condition.holds(self.sense(Some(agent), &condition.key.name, scripts).and_then(Reading::value))
        })
    }

    /// Brings gaze, the log and the plan in line with the change.
    pub(crate) fn change_active_personality(
        &mut self,
        agent: AgentId,
        change: impl FnOnce(&mut ActivePersonality),
    ) {
        type Parts<'a> = (
            &'a Name,
            &'a mut ActivePersonality,
            &'a mut AttentionState,
            &'a mut Body,
            Option<&'a mut PlanState>,
        );
        self.wake_attention(agent);
        let Ok((name, active_personality, attention, body, plan_state)) =
            self.world.query_one_mut::<Parts<'_>>(agent.0)
        else {
            return;
        };
        let before = active_personality.mood().cloned();
        change(active_personality);
        let of_mood = active_personality.mood().and_then(|mood| self.personalities.get(mood));
        let profile = of_mood.unwrap_or(&active_personality.profile);
        (active_personality.in_effect, body.body_settings) =
            (Arc::clone(&profile.gaze), profile.body.clone());
        self.stimuli.knows_everyone &= Arc::ptr_eq(&attention.personality, &active_personality.in_effect);
        attention.personality = Arc::clone(&active_personality.in_effect);
        if active_personality.mood() != before.as_ref() {
            self.events.push(
                self.clock,
                EventKind::Mood { agent: name.clone(), mood: active_personality.mood().cloned() },
            );
            plan_state.into_iter().for_each(PlanState::resolve_soon);
        }
    }
}
