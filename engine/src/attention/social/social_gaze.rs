//! How an agent responds to other agents' gaze and pointing: returning or avoiding a look, and gaze following.

use glam::Vec3;
use rand::RngExt;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::conversation::Conversation;
use crate::attention::context::AttentionContext;
use crate::attention::perception::viewer::{VisibleTarget, is_within_reach};
use crate::attention::selection::look::Look;
use crate::attention::settings::personality::Personality;
use crate::base::{Clock, Place, Rng, ThingId, Tick, log_normal, push_frugally};
use crate::report::Cue;

/// The seconds between the reminders that an agent sends to the agent that it looks at.
const REMINDER_INTERVAL: f32 = 1.0;
/// The median seconds, on top of `reaction_time`, that an agent takes to read another agent's gaze.
const READING_SECONDS: f32 = 0.3;
const READING_LOG_DEVIATION: f32 = 0.5;
/// The seconds after considering one stranger's look in which the agent returns no other look.
const LOOK_BACK_COOLDOWN: f32 = 8.0;
/// The seconds that a look must have lasted before other agents may follow it.
const STEADY_SECONDS: f32 = 1.0;
/// The number of lookers whose gaze is followed half as often as a large crowd's.
const HALF_CHANCE_LOOKERS: f32 = 2.0;
/// The number of lookers that one pointing arm counts as.
const POINTING_WEIGHT: f32 = 10.0;
/// The number of lookers that a stranger counts as, for an agent that is in a conversation.
const STRANGER_WEIGHT: f32 = 0.2;
/// The cosine of 10 degrees. Two looks count as going to the same place if their directions are within that angle.
const SAME_DIRECTION_COSINE: f32 = 0.985;
/// The seconds for which an agent keeps its decision on whether to follow others' gaze to a place.
const CUE_SECONDS: f32 = 15.0;

#[derive(Clone, Copy, Serialize, Deserialize)]
enum Impulse {
    LookBack(ThingId),
    LookAway(ThingId),
    Follow(Place),
}

/// A place that other agents look at.
#[derive(Serialize, Deserialize)]
struct GazeFollowCue {
    place: Place,
    /// The tick at which the agent first noticed the cue, as `Tick::short` returns it.
    since: u32,
    /// The value that the chance of following must exceed. The value is drawn once, so a group that grows may still
    /// draw the agent's look.
    threshold: f32,
}

/// A place at which one visible agent looks or points.
struct GazeHint {
    place: Place,
    point: Vec3,
    /// The unit vector from the observer's eyes to `point`.
    direction: Vec3,
    /// The number of lookers that the hint counts as.
    weight: f32,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SocialGaze {
    pub(crate) random: Rng,
    /// The state of the agent's conversation. `None` while the agent has no partner.
    pub(crate) conversation: Option<Box<Conversation>>,
    /// The agents that look at this agent, and whose reminder has come since the last slow update.
    pub(crate) watchers: SmallVec<[ThingId; 2]>,
    reminded: Option<(ThingId, Tick)>,
    next_look_back: Tick,
    cues_to_follow: Vec<GazeFollowCue>,
    pending: Option<(Tick, Impulse)>,
}

impl SocialGaze {
    pub(crate) fn new(random: Rng) -> Self {
        Self {
            random,
            conversation: None,
            watchers: SmallVec::new(),
            reminded: None,
            next_look_back: Tick::default(),
            cues_to_follow: Vec::new(),
            pending: None,
        }
    }

    /// Returns whether `watched` is to be told now that this agent looks at it.
    pub(crate) fn is_reminder_due(&mut self, watched: ThingId, context: &AttentionContext<'_>) -> bool {
        let clock = context.inputs.clock;
        let is_due = self.reminded.is_none_or(|(thing, at)| {
            thing != watched || (context.is_slow_update && clock.has_passed(REMINDER_INTERVAL, at))
        });
        if is_due {
            self.reminded = Some((watched, clock.now()));
        }
        is_due
    }

    pub(crate) fn next_due(&self) -> Option<Tick> {
        self.pending.map(|(due, _)| due)
    }

    /// Drops the pending social look. Call this when something else takes control of the head.
    pub(crate) fn drop_pending(&mut self) {
        self.pending = None;
    }

    /// Returns the social look that is due now, if the reason for the look still holds.
    pub(crate) fn take_look(
        &mut self,
        look: &Look,
        personality: &Personality,
        context: &AttentionContext<'_>,
    ) -> Option<Look> {
        if context.is_slow_update && !self.watchers.is_empty() {
            self.weigh_watchers(look, personality, context);
        }
        let (_, impulse) = self.pending.take_if(|(due, _)| *due <= context.inputs.clock.now())?;
        let me = Some(context.viewer.agent.into());
        let looks_at_me = |thing: ThingId| {
            context.world_view.observed_gaze(thing).is_some_and(|observed_gaze| observed_gaze.thing() == me)
        };
        match impulse {
            Impulse::LookBack(thing) if looks_at_me(thing) && look.thing() != Some(thing) => {
                Look::at_person(thing, Cue::LookingBack, personality, context)
            }
            // A mood may have changed the manners during the reaction time.
            Impulse::LookAway(thing)
                if looks_at_me(thing)
                    && look.thing() == Some(thing)
                    && context.world_view.manners(personality, thing).look_away > 0.0 =>
            {
                Look::away_from(thing, Cue::Avoiding, context, &mut self.random)
            }
            Impulse::Follow(place) => Look::following(place, personality, context),
            _ => None,
        }
    }

    fn weigh_watchers(&mut self, look: &Look, personality: &Personality, context: &AttentionContext<'_>) {
        let AttentionContext { viewer, world_view, .. } = *context;
        let clock = context.inputs.clock;
        self.watchers.sort_unstable();
        for &watcher in self.watchers.iter().filter(|watcher| !context.partners.contains(watcher)) {
            if self.pending.is_some() {
                break;
            }
            let (chance, impulse) = if look.thing() == Some(watcher) {
                (world_view.manners(personality, watcher).look_away, Impulse::LookAway(watcher))
            } else if clock.now() >= self.next_look_back
                && world_view.in_view(viewer, personality, watcher).is_some()
            {
                self.next_look_back = clock.after(LOOK_BACK_COOLDOWN);
                (world_view.manners(personality, watcher).look_back, Impulse::LookBack(watcher))
            } else {
                continue;
            };
            if self.random.random::<f32>() < chance {
                self.pending = Some((reaction_tick(personality, clock, &mut self.random), impulse));
            }
        }
    }

    /// Decides whether to look at the place to which most of the agents in a scan look or point.
    pub(crate) fn weigh_cues_to_follow(
        &mut self,
        visible: &[VisibleTarget],
        look: &Look,
        personality: &Personality,
        context: &AttentionContext<'_>,
    ) {
        let AttentionContext { viewer, world_view, .. } = *context;
        let clock = context.inputs.clock;
        if personality.social.follow <= 0.0 || matches!(self.pending, Some((_, Impulse::Follow(_)))) {
            return;
        }
        let direction_to = |point: Vec3| (point - viewer.eyes).normalize_or_zero();
        let own_direction = look.point(world_view).map_or(Vec3::ZERO, direction_to);
        let people = visible.iter().filter(|seen| seen.proxy.is_agent).map(VisibleTarget::thing);
        let mut people: SmallVec<[ThingId; 32]> = people.collect();
        people.sort_unstable();
        let hints = people.into_iter().filter_map(|person| hint(person, context));
        let hints = hints.filter(|&(place, ..)| place.thing() != Some(viewer.agent.into()));
        let hints: SmallVec<[GazeHint; 16]> = hints
            .map(|(place, point, weight)| GazeHint { place, point, direction: direction_to(point), weight })
            .collect();
        let support = |direction: Vec3| {
            hints
                .iter()
                .filter(|hint| hint.direction.dot(direction) > SAME_DIRECTION_COSINE)
                .map(|hint| hint.weight)
                .sum::<f32>()
        };
        let candidates = hints.iter().filter(|hint| {
            hint.direction.dot(own_direction) <= SAME_DIRECTION_COSINE && is_within_reach(hint.point, viewer)
        });
        let best = candidates
            .map(|hint| (hint.place, hint.direction, support(hint.direction)))
            .max_by(|(.., a), (.., b)| a.total_cmp(b));
        let Some((place, direction, lookers)) = best else { return };

        self.cues_to_follow
            .retain(|cue_to_follow| !clock.has_passed(CUE_SECONDS, clock.lengthen(cue_to_follow.since)));
        let is_same = |cue_to_follow: &GazeFollowCue| {
            world_view
                .place(cue_to_follow.place)
                .is_some_and(|at| direction_to(at).dot(direction) > SAME_DIRECTION_COSINE)
        };
        let index = self.cues_to_follow.iter().position(is_same).unwrap_or_else(|| {
            let cue_to_follow =
                GazeFollowCue { place, since: clock.now().short(), threshold: self.random.random() };
            push_frugally(&mut self.cues_to_follow, cue_to_follow)
        });
        // Where people look at many different places, one more look means little, so each known cue lowers the chance.
        let chance = personality.social.follow * lookers
            / (lookers + HALF_CHANCE_LOOKERS * self.cues_to_follow.len() as f32);
        if chance > self.cues_to_follow[index].threshold {
            self.cues_to_follow[index].threshold = f32::MAX;
            self.pending =
                Some((reaction_tick(personality, clock, &mut self.random), Impulse::Follow(place)));
        }
    }
}

/// Returns the tick at which the agent reacts to another agent's gaze. The delay is random, or a crowd would turn its
/// heads all at once.
fn reaction_tick(personality: &Personality, clock: Clock, random: &mut Rng) -> Tick {
    clock.after(personality.reaction_time + READING_SECONDS * log_normal(READING_LOG_DEVIATION, random))
}

/// Returns the place at which a person points or steadily looks, the place's position, and the number of lookers that
/// the person counts as.
fn hint(person: ThingId, context: &AttentionContext<'_>) -> Option<(Place, Vec3, f32)> {
    let observed_gaze = context.world_view.observed_gaze(person)?;
    if let Some(place) = observed_gaze.pointing {
        return Some((place, context.world_view.place(place)?, POINTING_WEIGHT));
    }
    let place = observed_gaze
        .place
        .filter(|_| context.inputs.clock.has_passed(STEADY_SECONDS, observed_gaze.since))?;
    let weight =
        if context.partners.is_empty() || context.partners.contains(&person) { 1.0 } else { STRANGER_WEIGHT };
    Some((place, context.world_view.place(place)?, weight))
}
