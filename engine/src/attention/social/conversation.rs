//! Gaze in conversation: the agent looks at a partner and away, for the shares of time set for speaking and listening.

use rand::RngExt;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::attention::context::AttentionContext;
use crate::attention::scoring::ranking::Ranking;
use crate::attention::selection::look::{Look, is_pickable};
use crate::attention::settings::personality::Personality;
use crate::attention::settings::social::Manners;
use crate::base::{Rng, ThingId, Tick, log_normal};
use crate::components::SLOW_UPDATE_SECONDS;
use crate::report::Cue;

/// The share of an agent's usual eye contact that is left while the agent walks.
const WALKING_SHARE: f32 = 0.4;
/// The minimum seconds of a phase of eye contact or of looking away.
const SHORTEST_PHASE: f32 = 0.4;
const LOG_DEVIATION: f32 = 0.4;
/// The most seconds of eye contact, lost to an interruption, that the agent makes up afterwards.
const MAX_DEFICIT: f32 = 2.0;
/// The interest above which another target reduces the partner's share of gaze. A target needs a bonus or motion to
/// reach this interest.
const ORDINARY_INTEREST: f32 = 15.0;
/// The interest above `ORDINARY_INTEREST` at which distraction reaches half of its maximum.
const HALF_DISTRACTED: f32 = 20.0;
/// The part of the partner's share of gaze that no distraction can take.
const MIN_PARTNER_SHARE: f32 = 0.25;

pub(crate) enum ConversationMove {
    /// The conversation asks for nothing, so ordinary gaze decides.
    Free,
    Stay,
    Go(Look),
    /// The agent looks away from this partner for a while.
    Pause(ThingId),
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Conversation {
    /// The partner that the agent would look at. `None` while no partner can be seen.
    partner: Option<ThingId>,
    next_check: Tick,
    /// The current phase of eye contact or of looking away. `None` until the first phase has begun.
    phase: Option<ContactPhase>,
    /// The seconds of eye contact beyond the wanted share, while listening and while speaking. The agent looks away
    /// when the surplus is high and back when it is low, which keeps both shares true, however short the speaking
    /// turns.
    surplus: [f32; 2],
    was_speaking: bool,
    /// The part of the partner's share of gaze that the most interesting other target takes.
    distraction: f32,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct ContactPhase {
    is_contact: bool,
    since: Tick,
    /// The phase's length, as a multiple of the usual length.
    stretch: f32,
}

impl Conversation {
    pub(crate) fn next_move(
        &mut self,
        look: &Look,
        personality: &Personality,
        context: &AttentionContext<'_>,
        random: &mut Rng,
    ) -> ConversationMove {
        let clock = context.inputs.clock;
        if clock.now() >= self.next_check {
            self.next_check = clock.after(SLOW_UPDATE_SECONDS);
            self.choose_partner(personality, context, random);
        }
        let Some(partner) = self.partner else { return ConversationMove::Free };
        let is_contact =
            self.wants_contact(look, context.world_view.manners(personality, partner), context, random);
        match look.cue {
            Some(Cue::Partner) if is_contact && look.thing() == Some(partner) => ConversationMove::Stay,
            _ if is_contact => Look::at_person(partner, Cue::Partner, personality, context)
                .map_or(ConversationMove::Free, ConversationMove::Go),
            // A walking agent has its path to watch, so it needs no look aside.
            _ if context.viewer.walking => ConversationMove::Free,
            Some(Cue::Pause) => ConversationMove::Pause(partner),
            _ => {
                // The partner is chosen afresh, so that the eyes may come back to someone else.
                self.partner = None;
                self.choose_partner(personality, context, random);
                ConversationMove::Pause(partner)
            }
        }
    }

    /// Updates the distraction from a ranking, which must have the most interesting target first.
    pub(crate) fn note_ranking(
        &mut self,
        ranking: &Ranking,
        personality: &Personality,
        context: &AttentionContext<'_>,
    ) {
        let rival = ranking.iter().find(|scored| {
            !context.partners.contains(&scored.seen.thing())
                && is_pickable(&scored.seen, context.viewer, personality)
        });
        let excess = rival.map_or(0.0, |rival| (rival.interest - ORDINARY_INTEREST).max(0.0));
        self.distraction = (1.0 - MIN_PARTNER_SHARE) * excess / (excess + HALF_DISTRACTED);
    }

    /// Chooses a visible partner that is speaking, or else any visible partner. The current partner is kept if it
    /// qualifies.
    fn choose_partner(
        &mut self,
        personality: &Personality,
        context: &AttentionContext<'_>,
        random: &mut Rng,
    ) {
        let is_seen = |&thing: &ThingId| Look::at_person(thing, Cue::Partner, personality, context).is_some();
        let speaks = |thing: &ThingId| {
            context.world_view.observed_gaze(*thing).is_some_and(|observed_gaze| observed_gaze.is_speaking)
        };
        let mut seen: SmallVec<[ThingId; 16]> = context.partners.iter().copied().filter(is_seen).collect();
        if seen.iter().any(speaks) {
            seen.retain(|thing| speaks(thing));
        }
        let anyone = || (!seen.is_empty()).then(|| seen[random.random_range(0..seen.len() as u32) as usize]);
        self.partner = self.partner.filter(|partner| seen.contains(partner)).or_else(anyone);
    }

    fn wants_contact(
        &mut self,
        look: &Look,
        social: Manners,
        context: &AttentionContext<'_>,
        random: &mut Rng,
    ) -> bool {
        let clock = context.inputs.clock;
        let is_speaking = context.is_speaking;
        let share = if is_speaking { social.speaking } else { social.listening }
            * if context.viewer.walking { WALKING_SHARE } else { 1.0 }
            * (1.0 - self.distraction);
        // One look at the partner takes the surplus from `-swing` to `swing`.
        let swing = social.glance * (1.0 - share) / 2.0;
        let stretched = swing * self.phase.map_or(1.0, |phase| phase.stretch);
        let has_contact = look.thing().is_some_and(|thing| context.partners.contains(&thing));
        let surplus = &mut self.surplus[usize::from(is_speaking)];
        *surplus += (f32::from(u8::from(has_contact)) - share) * context.inputs.clock.seconds_per_tick();
        *surplus = surplus.clamp(-stretched - MAX_DEFICIT, stretched + MAX_DEFICIT);

        let begins_to_speak = is_speaking && !self.was_speaking;
        self.was_speaking = is_speaking;
        let is_contact = match self.phase {
            _ if share <= 0.0 || share >= 1.0 => share > 0.0,
            None => true,
            // After an interruption, a pause that is nearly over would be a mere twitch.
            Some(_) if !look.is_conversational() && !context.viewer.walking => *surplus <= 0.0,
            Some(phase) if !clock.has_passed(SHORTEST_PHASE, phase.since) => phase.is_contact,
            // People look away as they begin to speak.
            Some(_) if begins_to_speak && *surplus > -swing / 2.0 => false,
            Some(phase) => *surplus < if phase.is_contact { stretched } else { -stretched },
        };
        if self.phase.is_none_or(|phase| phase.is_contact != is_contact) {
            self.phase = Some(ContactPhase {
                is_contact,
                since: clock.now(),
                stretch: log_normal(LOG_DEVIATION, random),
            });
        }
        is_contact
    }
}
