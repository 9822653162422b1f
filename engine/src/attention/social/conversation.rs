//! Looking at a partner, away and back, in the measure that speaking and listening call for.

use rand::RngExt;
use smallvec::SmallVec;

use crate::attention::context::AttentionContext;
use crate::attention::scoring::ranking::Ranking;
use crate::attention::selection::look::{GLANCE_INTERVAL, Look, is_pickable};
use crate::attention::settings::personality::Personality;
use crate::base::{Rng, ThingId, Tick, log_normal};
use crate::report::Cue;

/// The share of its eye contact that is left while it walks.
const WALKING: f32 = 0.4;
const SHORTEST_PHASE: f32 = 0.4;
const LOG_DEVIATION: f32 = 0.4;
/// Seconds of contact, lost to an interruption, that are made up afterwards.
const MAX_OWED: f32 = 2.0;
/// The interest above which another target takes from the partner's share. A thing needs a bonus or motion to reach it.
const ORDINARY_INTEREST: f32 = 15.0;
/// The further interest at which half of all that can be taken is taken.
const HALF_DISTRACTED: f32 = 20.0;
/// The part of the partner's share that no interest takes.
const COURTESY: f32 = 0.25;

pub(crate) enum ConversationMove {
    /// Ordinary gaze decides.
    Free,
    Stay,
    Go(Look),
    /// It looks away from this partner for a while.
    Pause(ThingId),
}

#[derive(Default)]
pub(crate) struct Conversation {
    /// Whom it would look at. `None` while no partner can be seen.
    partner: Option<ThingId>,
    next_check: Tick,
    /// `None` until it has begun.
    phase: Option<ContactPhase>,
    /// Seconds of contact beyond its share, in listening and in speaking. Looking away when this is high
    /// and back when it is low keeps both shares true, however short the turns.
    surplus: [f32; 2],
    was_speaking: bool,
    /// The part of the partner's share that the most interesting other target takes.
    distraction: f32,
}

#[derive(Clone, Copy)]
struct ContactPhase {
    is_contact: bool,
    since: Tick,
    /// Its length, as a multiple of the usual.
    stretch: f32,
}

impl Conversation {
    pub(crate) fn turn(
        &mut self,
        look: &Look,
        personality: &Personality,
        context: &AttentionContext<'_>,
        random: &mut Rng,
    ) -> ConversationMove {
        let clock = context.inputs.clock;
        if clock.now() >= self.next_check {
            self.next_check = clock.after(GLANCE_INTERVAL);
            self.choose_partner(personality, context, random);
        }
        let Some(partner) = self.partner else { return ConversationMove::Free };
        let is_contact = self.wants_contact(look, personality, context, random);
        match look.cue {
            Some(Cue::Partner) if is_contact && look.thing() == Some(partner) => ConversationMove::Stay,
            _ if is_contact => Look::at_person(partner, Cue::Partner, personality, context)
                .map_or(ConversationMove::Free, ConversationMove::Go),
            // A walker has a way to watch.
            _ if context.viewer.walking => ConversationMove::Free,
            Some(Cue::Pause) => ConversationMove::Pause(partner),
            _ => {
                // It may come back to someone else.
                self.partner = None;
                self.choose_partner(personality, context, random);
                ConversationMove::Pause(partner)
            }
        }
    }

    /// The ranking has the most interesting target first.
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
        self.distraction = (1.0 - COURTESY) * excess / (excess + HALF_DISTRACTED);
    }

    /// One of those who speak, or else of all: the same as before if it can be.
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
        personality: &Personality,
        context: &AttentionContext<'_>,
        random: &mut Rng,
    ) -> bool {
        let (social, clock, is_speaking) = (personality.social, context.inputs.clock, context.is_speaking);
        let share = if is_speaking { social.speaking } else { social.listening }
            * if context.viewer.walking { WALKING } else { 1.0 }
            * (1.0 - self.distraction);
        // A look at the partner takes the surplus from minus this to plus this.
        let swing = social.glance * (1.0 - share) / 2.0;
        let stretched = swing * self.phase.map_or(1.0, |phase| phase.stretch);
        let has_contact = look.thing().is_some_and(|thing| context.partners.contains(&thing));
        let surplus = &mut self.surplus[usize::from(is_speaking)];
        *surplus += (f32::from(u8::from(has_contact)) - share) * context.seconds;
        *surplus = surplus.clamp(-stretched - MAX_OWED, stretched + MAX_OWED);

        let takes_the_floor = is_speaking && !self.was_speaking;
        self.was_speaking = is_speaking;
        let is_contact = match self.phase {
            _ if share <= 0.0 || share >= 1.0 => share > 0.0,
            None => true,
            // After an interruption, a pause that is nearly over would be a mere twitch.
            Some(_) if !look.is_talk() && !context.viewer.walking => *surplus <= 0.0,
            Some(phase) if !clock.has_passed(SHORTEST_PHASE, phase.since) => phase.is_contact,
            // People look away as they begin to speak.
            Some(_) if takes_the_floor && *surplus > -swing / 2.0 => false,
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
