//! Switches agents between their personalities and their moods.

use std::collections::BTreeMap;
use std::sync::Arc;

use hecs::{Entity, World};

use super::context::SensorHost;
use super::mood::{ActivePersonality, Profile};
use super::sensing::first_unmet;
use crate::attention::{self, GazeSettings, StimulusQueue};
use crate::base::{AgentId, Name};
use crate::body::Body;
use crate::navigation::Walker;

/// The project's personalities that have loaded, by name.
pub(crate) type Personalities = BTreeMap<Name, Arc<Profile>>;

/// The interface through which moods use the simulation.
pub(crate) trait MoodHost: SensorHost {
    fn personalities(&self) -> &Personalities;

    /// Puts an agent in the mood with this index in its personality. `None` ends the agent's mood.
    fn enter_mood(&mut self, agent: AgentId, mood: Option<usize>);
}

/// Puts each agent in the first of its moods whose conditions hold.
pub(crate) fn update_moods(host: &mut impl MoodHost) {
    if host.personalities().values().all(|profile| profile.moods.is_empty()) {
        return;
    }
    let context = host.sensing();
    let changeable: Vec<_> = (context.world.query::<(Entity, &ActivePersonality)>().iter())
        .filter(|(_, own)| own.may_change(context.clock))
        .map(|(entity, own)| (AgentId(entity), Arc::clone(&own.profile), own.mood_index()))
        .collect();
    for (agent, profile, before) in changeable {
        let mood = profile.moods.iter().position(|mood| {
            first_unmet(host, agent, &mood.when).is_none()
                && host.personalities().contains_key(&mood.personality.name)
        });
        if mood != before {
            host.enter_mood(agent, mood);
        }
    }
}

/// Copies the settings of an agent's personality, or of its mood, to the components that use them.
pub(crate) fn apply_personality(
    world: &mut World,
    agent: AgentId,
    personalities: &Personalities,
    stimuli: &mut StimulusQueue,
) {
    attention::wake(world, agent.into());
    let Ok((own, settings, body, walker)) =
        world.query_one_mut::<(&ActivePersonality, &mut GazeSettings, &mut Body, Option<&mut Walker>)>(
            agent.0,
        )
    else {
        return;
    };
    let profile = own.mood().and_then(|mood| personalities.get(mood)).unwrap_or(&own.profile);
    body.body_settings = profile.body.clone();
    if let Some(walker) = walker {
        walker.top_turn_speed = profile.body.stance.turn_speed;
    }
    stimuli.knows_everyone &= Arc::ptr_eq(&settings.0, &profile.gaze);
    settings.0 = Arc::clone(&profile.gaze);
}
