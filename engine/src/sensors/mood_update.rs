//! Switches agents between their personalities and their moods.

use std::collections::BTreeMap;
use std::sync::Arc;

use hecs::{Entity, Satisfies, World};

use super::context::SensorHost;
use super::mood::{ActivePersonality, Profile};
use super::sensing::sense_for_mood;
use crate::attention::{self, GazeSettings};
use crate::base::{AgentId, Name, TickOffset};
use crate::body::with_animator;
use crate::components::{Near, SLOW_UPDATE_SECONDS, far_period, for_each_updated_agent};
use crate::navigation::Walker;

/// A far agent's moods sense a `Sees` key in one of this many turns.
const FAR_TURNS_FOR_SIGHT: usize = 3;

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
    let slow = context.clock.period(SLOW_UPDATE_SECONDS);
    let far = far_period(context.clock);
    let far_turn = context.clock.now().short() as usize / far.turns();
    let mut changeable = Vec::new();
    type Moody<'a> = (Entity, &'a ActivePersonality, &'a TickOffset, Satisfies<&'a Near>);
    for_each_updated_agent::<Moody<'_>>(context.world, context.clock, |(entity, own, &offset, is_near)| {
        if own.may_change(context.clock) {
            let is_due = if is_near {
                slow.is_due(offset)
            } else {
                (far_turn + usize::from(offset.0)).is_multiple_of(FAR_TURNS_FOR_SIGHT)
            };
            let max_age = if is_due {
                0.0
            } else if is_near {
                slow.seconds
            } else {
                FAR_TURNS_FOR_SIGHT as f32 * far.seconds
            };
            changeable.push((AgentId(entity), Arc::clone(&own.profile), own.mood_index(), max_age));
        }
    });
    for (agent, profile, before, max_age) in changeable {
        let mood = profile.moods.iter().position(|mood| {
            mood.when
                .iter()
                .all(|condition| condition.holds(sense_for_mood(host, agent, &condition.key.name, max_age)))
                && host.personalities().contains_key(&mood.personality.name)
        });
        if mood != before {
            host.enter_mood(agent, mood);
        }
    }
}

/// Copies the settings of an agent's personality, or of its mood, to the components that use them.
pub(crate) fn apply_personality(world: &mut World, agent: AgentId, personalities: &Personalities) {
    attention::wake(world, agent.into());
    let Ok((own, settings, walker)) =
        world.query_one_mut::<(&ActivePersonality, &mut GazeSettings, Option<&mut Walker>)>(agent.0)
    else {
        return;
    };
    let profile = own.mood().and_then(|mood| personalities.get(mood)).unwrap_or(&own.profile);
    let body = Arc::clone(&profile.body);
    if let Some(walker) = walker {
        walker.top_turn_speed = profile.body.stance.turn_speed;
    }

    settings.0 = Arc::clone(&profile.gaze);
    with_animator(world, agent.into(), |animator| animator.settings = body);
}
