//! Personalities, and the moods that stand in for them.

use std::collections::BTreeMap;
use std::sync::Arc;

use hecs::Entity;

use super::error::unknown;
use super::{DEFAULT_PERSONALITY, Error, SensorScripts, Simulation, ThingSpec};
use crate::attention::Mind;
use crate::body::Body;
use crate::planner::Pursuit;
use crate::senses::{Condition, Profile, Reading, Temperament};
use crate::world::{AgentId, EventKind, Name};

impl Simulation {
    /// Gives an agent another of the project's personalities, with its moods. Its memory and its look stay.
    pub fn set_personality(&mut self, agent: AgentId, name: &str) -> Result<(), Error> {
        let known = || self.personalities.keys().map(Name::as_str);
        let found = self.personalities.get_key_value(&Name::from(name));
        let (name, profile) = found.ok_or_else(|| unknown("working personality", name, known()))?;
        let (name, profile) = (name.clone(), Arc::clone(profile));
        self.as_agent(agent.into())?;
        self.change_temperament(agent, |temperament| temperament.adopt(name, profile));
        Ok(())
    }

    /// Agents keep their memory and their look.
    pub(crate) fn set_personalities(&mut self, personalities: BTreeMap<Name, Arc<Profile>>) {
        let temperaments = self.world.query_mut::<(Entity, &Temperament)>().into_iter();
        let named: Vec<_> =
            temperaments.map(|(entity, temperament)| (AgentId(entity), temperament.name.clone())).collect();
        self.personalities = personalities;
        for (agent, name) in named {
            if let Some(profile) = self.personalities.get(&name).cloned() {
                self.change_temperament(agent, |temperament| temperament.adopt(name, profile));
            }
        }
    }

    pub(super) fn temperament_of(&self, spec: &ThingSpec) -> Temperament {
        let name = spec
            .agent
            .personality
            .as_ref()
            .map_or_else(|| DEFAULT_PERSONALITY.into(), |named| named.name.clone());
        let profile = self.personalities.get(&name).cloned().unwrap_or_default();
        Temperament::new(name, profile)
    }

    pub(crate) fn update_moods(&mut self, scripts: &mut dyn SensorScripts) {
        if self.personalities.values().all(|profile| profile.moods.is_empty()) {
            return;
        }
        let clock = self.clock;
        let temperaments = self.world.query_mut::<(Entity, &Temperament)>().into_iter();
        let changeable = temperaments.filter(|(_, temperament)| temperament.may_change(clock));
        let changeable: Vec<_> = changeable
            .map(|(entity, own)| (AgentId(entity), Arc::clone(&own.profile), own.mood_index()))
            .collect();
        for (agent, profile, before) in changeable {
            let mood = profile.moods.iter().position(|mood| {
                self.first_unmet(agent, &mood.when, scripts).is_none()
                    && self.personalities.contains_key(&mood.personality.name)
            });
            if mood != before {
                self.change_temperament(agent, |temperament| temperament.enter(mood, clock));
            }
        }
    }

    /// Keys after the first that fails are not sensed.
    pub(super) fn first_unmet<'a>(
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
    pub(super) fn change_temperament(&mut self, agent: AgentId, change: impl FnOnce(&mut Temperament)) {
        type Parts<'a> = (&'a Name, &'a mut Temperament, &'a mut Mind, &'a mut Body, Option<&'a mut Pursuit>);
        self.rouse(agent);
        let Ok((name, temperament, mind, body, pursuit)) = self.world.query_one_mut::<Parts<'_>>(agent.0)
        else {
            return;
        };
        let before = temperament.mood().cloned();
        change(temperament);
        let of_mood = temperament.mood().and_then(|mood| self.personalities.get(mood));
        let profile = of_mood.unwrap_or(&temperament.profile);
        (temperament.in_effect, body.demeanour) = (Arc::clone(&profile.gaze), profile.body.clone());
        self.post.knows_everyone &= Arc::ptr_eq(&mind.personality, &temperament.in_effect);
        mind.personality = Arc::clone(&temperament.in_effect);
        if temperament.mood() != before.as_ref() {
            self.events
                .push(self.clock, EventKind::Mood { agent: name.clone(), mood: temperament.mood().cloned() });
            pursuit.into_iter().for_each(Pursuit::resolve_soon);
        }
    }
}
