//! What others' eyes and hands do to an agent's gaze: being looked at, and looking where they look.

use glam::Vec3;
use rand::RngExt;
use smallvec::SmallVec;

use super::conversation::Conversation;
use crate::attention::context::AttentionContext;
use crate::attention::perception::viewer::{VisibleTarget, is_within_reach};
use crate::attention::selection::look::Look;
use crate::attention::settings::personality::Personality;
use crate::base::{Clock, Place, Rng, ThingId, Tick, log_normal, push_frugally};
use crate::report::Cue;

/// Seconds between the reminders that an agent sends to whomever it looks at.
const STARE_INTERVAL: f32 = 1.0;
/// Seconds, on top of `reaction_time`, that it takes to read another's eyes.
const READING: f32 = 0.3;
const READING_LOG_DEVIATION: f32 = 0.5;
/// Seconds after weighing one stranger's look in which it returns no other.
const RESERVE: f32 = 8.0;
/// Seconds that a look must have lasted for anyone to wonder at it.
const STEADY: f32 = 1.0;
/// The lookers that draw half as many as a great crowd would, and that one pointing arm counts for.
const HALF_DRAW: f32 = 2.0;
const POINTING: f32 = 10.0;
/// What a stranger's look counts for with someone who is deep in conversation.
const WHILE_TALKING: f32 = 0.2;
/// Two looks go to the same place if those lie within 10 degrees of each other.
const SAME_WAY: f32 = 0.985;
/// Seconds for which it has made up its attention state about a place.
const SETTLED: f32 = 15.0;

#[derive(Clone, Copy)]
enum Impulse {
    LookBack(ThingId),
    LookAway(ThingId),
    Follow(Place),
}

/// A place that others look at.
struct GazeFollowCue {
    place: Place,
    /// In the short form.
    since: u32,
    /// The chance that is needed to draw the agent, drawn once: a group that grows may yet do so.
    resistance: f32,
}

pub(crate) struct SocialGaze {
    pub(crate) random: Rng,
    /// `None` while the agent has no partner.
    pub(crate) conversation: Option<Box<Conversation>>,
    /// Those whose reminder came in the last tick.
    pub(crate) starers: SmallVec<[ThingId; 2]>,
    reminded: Option<(ThingId, Tick)>,
    reserved_until: Tick,
    cues_to_follow: Vec<GazeFollowCue>,
    pending: Option<(Tick, Impulse)>,
}

impl SocialGaze {
    pub(crate) fn new(random: Rng) -> Self {
        Self {
            random,
            conversation: None,
            starers: SmallVec::new(),
            reminded: None,
            reserved_until: Tick::default(),
            cues_to_follow: Vec::new(),
            pending: None,
        }
    }

    /// Whether `watched` is to be told now that this agent looks at it.
    pub(crate) fn is_reminder_due(&mut self, watched: ThingId, clock: Clock) -> bool {
        let is_due =
            self.reminded.is_none_or(|(thing, at)| thing != watched || clock.has_passed(STARE_INTERVAL, at));
        if is_due {
            self.reminded = Some((watched, clock.now()));
        }
        is_due
    }

    pub(crate) fn next_due(&self) -> Option<Tick> {
        self.pending.map(|(due, _)| due)
    }

    /// For when something else has the head.
    pub(crate) fn drop_pending(&mut self) {
        self.pending = None;
    }

    /// The look that is due now, if it still makes sense.
    pub(crate) fn take_look(
        &mut self,
        look: &Look,
        personality: &Personality,
        context: &AttentionContext<'_>,
    ) -> Option<Look> {
        if !self.starers.is_empty() {
            self.weigh_stares(look, personality, context);
        }
        let (_, impulse) = self.pending.take_if(|(due, _)| *due <= context.inputs.clock.now())?;
        let me = Some(context.viewer.agent.into());
        let stares = |thing: ThingId| {
            context.world_view.observed_gaze(thing).is_some_and(|observed_gaze| observed_gaze.thing() == me)
        };
        match impulse {
            Impulse::LookBack(thing) if stares(thing) && look.thing() != Some(thing) => {
                Look::at_person(thing, Cue::LookingBack, personality, context)
            }
            Impulse::LookAway(thing) if stares(thing) && look.thing() == Some(thing) => {
                Look::away_from(thing, Cue::Avoiding, context, &mut self.random)
            }
            Impulse::Follow(place) => Look::following(place, personality, context),
            _ => None,
        }
    }

    fn weigh_stares(&mut self, look: &Look, personality: &Personality, context: &AttentionContext<'_>) {
        let (AttentionContext { viewer, world_view, .. }, clock) = (*context, context.inputs.clock);
        self.starers.sort_unstable();
        for &starer in self.starers.iter().filter(|starer| !context.partners.contains(starer)) {
            let (chance, impulse) = if self.pending.is_some() {
                break;
            } else if look.thing() == Some(starer) {
                (personality.social.look_away, Impulse::LookAway(starer))
            } else if clock.now() >= self.reserved_until
                && world_view.in_view(viewer, personality, starer).is_some()
            {
                self.reserved_until = clock.after(RESERVE);
                (personality.social.look_back, Impulse::LookBack(starer))
            } else {
                continue;
            };
            if self.random.random::<f32>() < chance {
                self.pending = Some((reaction(personality, clock, &mut self.random), impulse));
            }
        }
    }

    /// Weighs the place to which most of the people in a scan look or point.
    pub(crate) fn weigh_cues_to_follow(
        &mut self,
        visible: &[VisibleTarget],
        look: &Look,
        personality: &Personality,
        context: &AttentionContext<'_>,
    ) {
        let (AttentionContext { viewer, world_view, .. }, clock) = (*context, context.inputs.clock);
        if personality.social.follow <= 0.0 || matches!(self.pending, Some((_, Impulse::Follow(_)))) {
            return;
        }
        let way_to = |point: Vec3| (point - viewer.eyes).normalize_or_zero();
        let own_way = look.point(world_view).map_or(Vec3::ZERO, way_to);
        let people = visible.iter().filter(|seen| seen.proxy.is_agent).map(VisibleTarget::thing);
        let mut people: SmallVec<[ThingId; 32]> = people.collect();
        people.sort_unstable();
        let hints = people.into_iter().filter_map(|person| hint(person, context));
        let hints = hints.filter(|&(place, ..)| place.thing() != Some(viewer.agent.into()));
        let hints: SmallVec<[_; 16]> =
            hints.map(|(place, point, weight)| (place, point, way_to(point), weight)).collect();
        let support = |way: Vec3| {
            hints.iter().filter(|hint| hint.2.dot(way) > SAME_WAY).map(|hint| hint.3).sum::<f32>()
        };
        let events = hints
            .iter()
            .filter(|&&(_, point, way, _)| way.dot(own_way) <= SAME_WAY && is_within_reach(point, viewer));
        let best =
            events.map(|&(place, _, way, _)| (place, way, support(way))).max_by(|a, b| a.2.total_cmp(&b.2));
        let Some((place, way, lookers)) = best else { return };

        self.cues_to_follow
            .retain(|cue_to_follow| !clock.has_passed(SETTLED, clock.lengthen(cue_to_follow.since)));
        let is_same = |cue_to_follow: &GazeFollowCue| {
            world_view.place(cue_to_follow.place).is_some_and(|at| way_to(at).dot(way) > SAME_WAY)
        };
        let index = self.cues_to_follow.iter().position(is_same).unwrap_or_else(|| {
            let cue_to_follow =
                GazeFollowCue { place, since: clock.now().short(), resistance: self.random.random() };
            push_frugally(&mut self.cues_to_follow, cue_to_follow)
        });
        // Where everyone looks somewhere else, one more look means little.
        let chance =
            personality.social.follow * lookers / (lookers + HALF_DRAW * self.cues_to_follow.len() as f32);
        if chance > self.cues_to_follow[index].resistance {
            self.cues_to_follow[index].resistance = f32::MAX;
            self.pending = Some((reaction(personality, clock, &mut self.random), Impulse::Follow(place)));
        }
    }
}

/// It varies, or a crowd would turn its heads as one.
fn reaction(personality: &Personality, clock: Clock, random: &mut Rng) -> Tick {
    clock.after(personality.reaction_time + READING * log_normal(READING_LOG_DEVIATION, random))
}

/// Where someone points or steadily looks, and for how many lookers that counts.
fn hint(person: ThingId, context: &AttentionContext<'_>) -> Option<(Place, Vec3, f32)> {
    let observed_gaze = context.world_view.observed_gaze(person)?;
    if let Some(place) = observed_gaze.pointing {
        return Some((place, context.world_view.place(place)?, POINTING));
    }
    let place =
        observed_gaze.place.filter(|_| context.inputs.clock.has_passed(STEADY, observed_gaze.since))?;
    let weight =
        if context.partners.is_empty() || context.partners.contains(&person) { 1.0 } else { WHILE_TALKING };
    Some((place, context.world_view.place(place)?, weight))
}
