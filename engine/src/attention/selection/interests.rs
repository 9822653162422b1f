//! What an agent's scripts, tasks and plan add to its interest in targets.

use serde::{Deserialize, Serialize};

use super::intention::Intention;
use super::look::Look;
use crate::attention::context::AttentionContext;
use crate::attention::perception::viewer::VisibleTarget;
use crate::attention::perception::world_view::WorldView;
use crate::attention::scoring::ranking::{Intent, aversion};
use crate::attention::settings::personality::{BONUS, Personality};
use crate::base::{Clock, LazyBox, Place, SharedDefault, ThingId, Tick};

/// A bonus from `attend`.
#[derive(Serialize, Deserialize)]
struct Attending {
    thing: ThingId,
    bonus: f32,
    until: Tick,
}

pub(crate) type Interests = LazyBox<Bonuses>;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Bonuses {
    attending: Vec<Attending>,
    /// The target of the action that the agent's plan has chosen.
    pub(in crate::attention) intention: Option<Box<Intention>>,
    /// The place at which the agent last began to point.
    pub(in crate::attention) pointed: Option<Place>,
}

impl SharedDefault for Bonuses {
    const DEFAULT: &'static Self = &Self { attending: Vec::new(), intention: None, pointed: None };
}

impl Interests {
    /// Adds a bonus for a thing, in place of any earlier bonus for the same thing.
    pub(crate) fn attend(&mut self, thing: ThingId, bonus: f32, until: Tick) {
        self.attending.retain(|attending| attending.thing != thing);
        self.attending.push(Attending { thing, bonus, until });
    }

    /// Sets the target of the agent's action. `None` clears the target.
    pub(crate) fn intend(&mut self, place: Option<Place>) {
        self.intention = place.map(Intention::new).map(Box::new);
    }

    pub(in crate::attention) fn drop_expired(&mut self, clock: Clock) {
        if let Some(bonuses) = self.if_allocated() {
            bonuses.attending.retain(|attending| attending.until > clock.now());
        }
    }

    /// Returns the look at the target of the agent's action, if such a look is due.
    pub(in crate::attention) fn take_intended_look(
        &mut self,
        personality: &Personality,
        context: &AttentionContext<'_>,
    ) -> Option<Look> {
        self.if_allocated()?.intention.as_mut()?.take_look(personality, context)
    }

    /// Returns what the agent's likes, tasks and hearing add to a target's score.
    pub(in crate::attention) fn intent_for(
        &self,
        seen: &VisibleTarget,
        personality: &Personality,
        context: &AttentionContext<'_>,
    ) -> Intent {
        let (thing, world_view) = (seen.thing(), context.world_view);
        let bonus = self.bonus_for(thing, personality, world_view, context.inputs.clock);
        let intended = self.intention.as_ref().and_then(|intention| intention.place.thing());
        Intent {
            is_task_subject: context.subjects.contains(&thing) || intended == Some(thing),
            bonus,
            game: context.inputs.game_score.map_or(0.0, |score| {
                let points = score(context.viewer.agent, thing);
                if points.is_nan() { 0.0 } else { BONUS.clamp(points) }
            }),
            is_heard: seen.proxy.is_agent && context.inputs.speakers.contains(&thing),
            must_be_noticed: bonus < 0.0 && world_view.must_notice(personality, thing),
        }
    }

    /// Returns the interest that `likes` and `attend` add to a target.
    fn bonus_for(
        &self,
        thing: ThingId,
        Personality { likes, .. }: &Personality,
        world_view: &WorldView<'_>,
        clock: Clock,
    ) -> f32 {
        let attending = self.attending.iter().find(|entry| entry.thing == thing && entry.until > clock.now());
        let tags = if likes.is_empty() { &[] } else { world_view.tags(thing) };
        let liked = tags.iter().filter_map(|tag| likes.get(tag.as_str()));
        liked.fold(attending.map_or(0.0, |attending| attending.bonus), |sum, bonus| sum + bonus)
    }

    /// Returns the chance, from 0 to 1, that the agent skips a target because it dislikes the target.
    pub(in crate::attention) fn aversion_to(
        &self,
        thing: ThingId,
        personality: &Personality,
        world_view: &WorldView<'_>,
        clock: Clock,
    ) -> f32 {
        let bonus = self.bonus_for(thing, personality, world_view, clock);
        if bonus < 0.0 && world_view.must_notice(personality, thing) {
            return 0.0;
        }
        aversion(bonus, world_view.importance(thing).unwrap_or(0.0))
    }
}
