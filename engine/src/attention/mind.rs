//! One agent's attention from tick to tick.

use std::sync::Arc;

use glam::Vec3;
use hecs::ViewBorrow;

use super::Inputs;
use super::awareness::Sound;
use super::choice::Deliberation;
use super::company::Company;
use super::controls::Holder;
use super::conversation::{Conversation, Turn};
use super::intention::Intention;
use super::interest::Ranking;
use super::look::{Look, REACHABLE, is_within_reach};
use super::lookout::{Lookout, Noticer};
use super::memory::Memory;
use super::news::News;
use super::perceive::Surroundings;
use super::personality::Personality;
use super::reactions::{Reactions, Stimulus};
use super::scanning::Attending;
use super::schedule::Schedule;
use super::sighting::Viewer;
use crate::locomotion::Walker;
use crate::world::{
    Candidate, Clock, Cue, Focus, PathChoice, Place, Purpose, Reason, Regard, Stream, TaskCues, ThingId,
    Tick, stream,
};

/// Seconds in which gaze and a game's own animation fade into each other.
const HANDING_OVER: f32 = 0.25;

/// All that one agent's attention reads in one tick.
#[derive(Clone, Copy)]
pub(super) struct Moment<'a> {
    pub(super) viewer: Viewer,
    pub(super) feet: Vec3,
    pub(super) legs: &'a Walker,
    pub(super) surroundings: &'a Surroundings<'a>,
    pub(super) subjects: &'a [ThingId],
    pub(super) pointing: Option<Place>,
    pub(super) partners: &'a [ThingId],
    pub(super) is_speaking: bool,
    pub(super) people: &'a ViewBorrow<'a, (&'static Regard, &'static TaskCues)>,
    pub(super) inputs: &'a Inputs<'a>,
}

/// What a look was chosen on. Empty unless that is asked for.
#[derive(Default)]
pub(super) struct Decision {
    pub(super) candidates: Vec<Candidate>,
    pub(super) path: Option<PathChoice>,
}

impl Decision {
    pub(super) fn new(ranking: Ranking<'_>, path: Option<PathChoice>, moment: &Moment<'_>) -> Self {
        if !moment.inputs.explain {
            return Self::default();
        }
        Self { candidates: ranking.into_iter().map(|(candidate, _)| candidate).collect(), path }
    }
}

pub(crate) struct Mind {
    /// Its own, or its mood's.
    pub(crate) personality: Arc<Personality>,
    pub(crate) look: Look,
    pub(crate) scans: u64,
    /// From 0, while the game's own animation has the head, to 1.
    pub(crate) sway: f32,
    holder: Option<Holder>,
    before_animation: Option<Box<Look>>,
    /// The place that it last began to point at.
    pointed: Option<Place>,
    pub(super) memory: Memory,
    /// What the latest scan found, each with the way from its centre to a part that showed.
    pub(super) visible: Vec<(ThingId, Vec3)>,
    pub(super) intention: Option<Intention>,
    pub(super) schedule: Schedule,
    pub(super) deliberation: Option<Deliberation>,
    /// While it walks: when its last look at the path began, or else when it set off.
    pub(super) path_seen: Option<Tick>,
    pub(super) lookout: Lookout,
    reactions: Reactions,
    pub(super) company: Company,
    conversation: Conversation,
    /// Whether its eyes can reach what it looks at.
    pub(super) really_looks: bool,
    pub(super) attending: Vec<Attending>,
    pub(super) picks: Stream,
    pub(super) news: News,
    /// Set when `look` is new, until it has been reported.
    decision: Option<Decision>,
}

impl Mind {
    pub(crate) fn new(agent: &str, personality: Arc<Personality>, seed: u64, clock: Clock) -> Self {
        Self {
            personality,
            look: Look::new(Reason::Idle, None, None, clock),
            scans: 0,
            sway: 1.0,
            holder: None,
            before_animation: None,
            pointed: None,
            memory: Memory::default(),
            visible: Vec::new(),
            intention: None,
            schedule: Schedule::new(stream(seed, agent, Purpose::ScanTiming), clock),
            reactions: Reactions::new(stream(seed, agent, Purpose::Capture)),
            company: Company::new(stream(seed, agent, Purpose::Social)),
            conversation: Conversation::default(),
            really_looks: false,
            attending: Vec::new(),
            deliberation: None,
            path_seen: None,
            lookout: Lookout::default(),
            picks: stream(seed, agent, Purpose::Pick),
            decision: None,
            news: News::default(),
        }
    }

    pub(crate) fn reseed(&mut self, agent: &str, seed: u64) {
        self.schedule.random = stream(seed, agent, Purpose::ScanTiming);
        self.reactions.random = stream(seed, agent, Purpose::Capture);
        self.company.random = stream(seed, agent, Purpose::Social);
        self.picks = stream(seed, agent, Purpose::Pick);
    }

    /// For an agent that has been put somewhere else.
    pub(crate) fn note_teleport(&mut self, clock: Clock) {
        self.look.is_displaced = true;
        self.deliberation = None;
        self.schedule.scan_now(clock);
    }

    /// Says what the agent's action is about, if anything.
    pub(crate) fn intend(&mut self, place: Option<Place>) {
        self.intention = place.map(Intention::new);
    }

    pub(crate) fn hear(&mut self, sound: &Sound, clock: Clock) {
        // Of a burst of sounds, the first takes the look.
        if self.holder.is_none_or(|holder| holder == Holder::Automatic) && !self.reactions.awaits_sound() {
            let stimulus = Stimulus::Sound { from: sound.from, source: sound.source };
            self.reactions.startle(stimulus, &self.personality, clock);
        }
    }

    pub(super) fn take_decision(&mut self) -> Option<(&Look, Decision)> {
        Some((&self.look, self.decision.take()?))
    }

    pub(super) fn think(&mut self, holder: Holder, moment: &Moment<'_>) -> Focus {
        let before = self.holder.replace(holder);
        let has_sway = !matches!(holder, Holder::Nobody | Holder::Animation { is_hosts: true });
        let fading =
            if before.is_some() { moment.inputs.clock.seconds_per_tick() / HANDING_OVER } else { 1.0 };
        self.sway = (self.sway + if has_sway { fading } else { -fading }).clamp(0.0, 1.0);
        self.path_seen = moment.viewer.walking.then(|| self.path_seen.unwrap_or(moment.inputs.clock.now()));
        if holder == Holder::Automatic {
            self.gaze(before.is_some_and(|before| before != holder), moment);
        } else if before != Some(holder) {
            self.hand_over(holder, moment);
        }
        self.lookout.inbox.clear();
        self.company.starers.clear();

        let mark = self.look.mark(moment.surroundings);
        self.really_looks = mark.is_some_and(|mark| REACHABLE.contains(moment.viewer.angles_to(mark.point)));
        let watched = self.look.thing().filter(|_| self.really_looks);
        let watched = watched.and_then(|thing| Some((thing, moment.surroundings.importance(thing)?)));
        self.memory.watch(watched, &self.personality, moment.inputs.clock);
        match holder {
            Holder::Animation { is_hosts } => {
                let kept = self.before_animation.as_ref().filter(|_| !is_hosts);
                Focus::Yielded(kept.and_then(|look| look.mark(moment.surroundings)))
            }
            _ => mark.map_or_else(
                || Focus::Idle { ahead: moment.legs.turn_ahead(moment.feet, moment.viewer.yaw) },
                Focus::On,
            ),
        }
    }

    fn hand_over(&mut self, holder: Holder, moment: &Moment<'_>) {
        let (why, place) = match holder {
            Holder::Directed(place) => (Reason::Override, Some(place)),
            Holder::Animation { .. } => (Reason::Animation, None),
            Holder::Nobody | Holder::Automatic => (Reason::GazeOff, None),
        };
        let name = place.and_then(Place::thing).and_then(|thing| moment.surroundings.locate(thing));
        let look = Look::new(why, place, name.map(|(name, _)| name.clone()), moment.inputs.clock);
        let before = std::mem::replace(&mut self.look, look);
        self.before_animation =
            (why == Reason::Animation && before.why != Reason::Path).then(|| Box::new(before));
        (self.decision, self.deliberation) = (Some(Decision::default()), None);
        self.look.size_up(moment);
        self.reactions.drop_pending();
        self.company.drop_pending();
        self.lookout = Lookout::default();
        self.memory.lose_sight();
    }

    fn gaze(&mut self, just_handed_back: bool, moment: &Moment<'_>) {
        let (viewer, clock) = (moment.viewer, moment.inputs.clock);
        let Self { personality, memory, reactions, .. } = self;
        self.lookout.notice(Noticer { personality, memory, reactions, moment });
        let holding = self.schedule.is_holding(self.hold(), clock);
        let startled = holding && self.look.why == Reason::Capture;
        let begins_to_point = std::mem::replace(&mut self.pointed, moment.pointing) != moment.pointing;
        let pointed_at =
            moment.pointing.filter(|_| begins_to_point && self.personality.interest.task_relevance > 0.0);
        let drawn = self
            .capturing(moment)
            .or_else(|| Look::along_arm(pointed_at?, &self.personality, moment))
            .or_else(|| self.intention.as_mut().filter(|_| !startled)?.take_look(&self.personality, moment));
        if let Some(look) = drawn {
            let ranking = self.scan(moment);
            return self.decide(look, Decision::new(ranking, None, moment), moment);
        }
        let (is_talk, company) = (self.look.is_talk(), &mut self.company);
        let prompted = company.take_look(&self.look, &self.personality, moment);
        let turn = self.conversation.turn(&self.look, &self.personality, moment, &mut company.random);
        let is_interrupted = holding && !is_talk && self.look.is_prompted();
        let stays = match (prompted, turn) {
            (Some(look), _) => return self.decide(look, Decision::default(), moment),
            (_, Turn::Go(look)) if !is_interrupted => return self.decide(look, Decision::default(), moment),
            (_, Turn::Stay) => true,
            _ => holding && !is_talk,
        };
        // A social look does not linger until the next scan.
        let is_over = self.look.why == Reason::Social && !stays;
        if just_handed_back || is_over || !self.follow(stays, moment) {
            return self.choose_at_once(moment);
        }
        let is_scan_due = self.schedule.is_scan_due(&self.personality, viewer.walking, clock);
        let scanned = is_scan_due.then(|| self.scan(moment));
        if !stays {
            self.choose_in_time(scanned, moment);
        }
    }

    /// The median seconds of a look like the present one.
    pub(super) fn hold(&self) -> f32 {
        match self.look.why {
            Reason::Path => self.personality.path_gaze.hold,
            Reason::Social => self.personality.social.glance / 2.0,
            _ => self.personality.pick.hold(),
        }
    }

    /// Gives whether the look can go on.
    fn follow(&mut self, holding: bool, moment: &Moment<'_>) -> bool {
        let (Moment { viewer, surroundings, .. }, clock) = (*moment, moment.inputs.clock);
        // Until the hold is over, a walker does turn its head for something sudden, its goal or other people.
        let is_drawn = holding && self.look.is_prompted();
        if self.look.is_left_behind(&self.personality, moment) {
            return false;
        }
        if is_drawn
            && matches!(self.look.place, Some(Place::Point(_)))
            && self.look.cue != Some(Cue::Following)
        {
            return true;
        }
        let follower = Viewer { walking: viewer.walking && !is_drawn, ..viewer };
        let goes_on = self.look.follow(follower, &self.personality, moment);
        let confirmed = self.look.thing().filter(|_| goes_on && self.look.is_confirmed(clock));
        if let Some(seen) =
            confirmed.and_then(|thing| surroundings.lookable(viewer, &self.personality, thing))
        {
            self.memory.see(&seen, &self.personality, clock);
        }
        goes_on
    }

    fn capturing(&mut self, moment: &Moment<'_>) -> Option<Look> {
        let (Moment { viewer, surroundings, .. }, clock) = (*moment, moment.inputs.clock);
        let stimulus = self.reactions.next_capture(clock)?;
        let at_thing = |thing| {
            let seen = surroundings.unhidden(viewer, &self.personality, thing)?;
            is_within_reach(seen.centre + seen.offset, viewer)
                .then(|| Look::at(&seen, Reason::Capture, clock))
        };
        match stimulus {
            Stimulus::Sight(thing) => at_thing(thing),
            Stimulus::Sound { from, source } => source.and_then(at_thing).or(Some(Look::new(
                Reason::Capture,
                Some(Place::Point(from)),
                None,
                clock,
            ))),
        }
    }

    pub(super) fn decide(&mut self, look: Look, decision: Decision, moment: &Moment<'_>) {
        let clock = moment.inputs.clock;
        if look.why == Reason::Path {
            self.path_seen = Some(clock.now());
        }
        self.look = look;
        self.look.size_up(moment);
        self.look.find_limb(&self.personality, moment);
        self.schedule.begin_hold(clock);
        (self.decision, self.deliberation) = (Some(decision), None);
    }
}
