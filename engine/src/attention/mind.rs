//! One agent's attention from tick to tick.

use std::sync::Arc;

use glam::Vec3;

use super::Inputs;
use super::awareness::Sound;
use super::choice::Deliberation;
use super::company::Company;
use super::controls::Holder;
use super::conversation::{Conversation, Turn};
use super::grounds::Grounds;
use super::intention::Intention;
use super::look::{Look, REACHABLE, is_within_reach};
use super::lookout::{Lookout, Noticer};
use super::memory::Memory;
use super::news::News;
use super::personality::Personality;
use super::reactions::{Reactions, Stimulus};
use super::scanning::Attending;
use super::schedule::Schedule;
use super::sighting::Viewer;
use super::surroundings::Surroundings;
use crate::locomotion::Walker;
use crate::world::{
    Clock, Cue, Decision, Detail, Focus, Place, Purpose, Reason, Regard, Stream, ThingId, Tick, stream,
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
    pub(super) detail: Detail,
    /// Whether it is the agent's turn to see if what it watches is still in view, and to read its letters.
    pub(super) takes_stock: bool,
    /// Since it last thought.
    pub(super) seconds: f32,
    pub(super) inputs: &'a Inputs<'a>,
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
    /// The things that `sees` found when it last tested each, sorted. They stay in sight a little further out.
    pub(super) in_sight: Vec<ThingId>,
    /// What the latest scan found, each with the way from its centre to a part that showed.
    /// It is kept only for a race or a path, which choose between scans.
    pub(super) visible: Option<Vec<(ThingId, Vec3)>>,
    pub(super) intention: Option<Box<Intention>>,
    pub(super) schedule: Schedule,
    pub(super) deliberation: Option<Deliberation>,
    /// While it walks: when its last look at the path began, or else when it set off.
    pub(super) path_seen: Option<Tick>,
    pub(super) lookout: Lookout,
    reactions: Reactions,
    pub(super) company: Company,
    pub(super) conversation: Option<Box<Conversation>>,
    /// What others will make of it in the next tick.
    pub(super) regard: Regard,
    /// Whom it is to remind that it looks at them.
    pub(super) stares_at: Option<ThingId>,
    pub(super) attending: Vec<Attending>,
    pub(super) picks: Stream,
    pub(super) news: Option<Box<News>>,
    /// Set when `look` is new, until it has been reported.
    decision: Option<Grounds>,
    /// Of the last look for which targets were scored.
    last_grounds: Grounds,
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
            in_sight: Vec::new(),
            visible: None,
            intention: None,
            schedule: Schedule::new(stream(seed, agent, Purpose::ScanTiming), clock),
            reactions: Reactions::new(stream(seed, agent, Purpose::Capture)),
            company: Company::new(stream(seed, agent, Purpose::Social)),
            conversation: None,
            regard: Regard::default(),
            stares_at: None,
            attending: Vec::new(),
            deliberation: None,
            path_seen: None,
            lookout: Lookout::default(),
            picks: stream(seed, agent, Purpose::Pick),
            decision: None,
            last_grounds: Grounds::default(),
            news: None,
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
        self.intention = place.map(Intention::new).map(Box::new);
    }

    pub(crate) fn hear(&mut self, sound: &Sound, clock: Clock) {
        // Of a burst of sounds, the first takes the look.
        if self.holder.is_none_or(|holder| holder == Holder::Automatic) && !self.reactions.awaits_sound() {
            let stimulus = Stimulus::Sound { from: sound.from, source: sound.source };
            self.reactions.startle(stimulus, &self.personality, clock);
        }
    }

    pub(crate) fn latest_decision(&self) -> Option<Arc<Decision>> {
        self.deliberation.as_ref().map_or(&self.last_grounds, |open| &open.grounds).0.clone()
    }

    pub(super) fn take_decision(&mut self) -> Option<(&Look, Grounds)> {
        Some((&self.look, self.decision.take()?))
    }

    /// Gives where to look, and whether others or the log are to be told of anything.
    pub(super) fn think(&mut self, holder: Holder, moment: &Moment<'_>) -> (Focus, bool) {
        let before = self.holder.replace(holder);
        let has_sway = !matches!(holder, Holder::Nobody | Holder::Animation { is_hosts: true });
        let fading = if before.is_some() { moment.seconds / HANDING_OVER } else { 1.0 };
        self.sway = (self.sway + if has_sway { fading } else { -fading }).clamp(0.0, 1.0);
        self.path_seen = moment.viewer.walking.then(|| self.path_seen.unwrap_or(moment.inputs.clock.now()));
        if holder == Holder::Automatic {
            self.gaze(before.is_some_and(|before| before != holder), moment);
        } else if before != Some(holder) {
            self.hand_over(holder, moment);
        }
        self.company.starers.clear();

        let mark = self.look.mark(moment.surroundings);
        let really_looks = mark.is_some_and(|mark| REACHABLE.contains(mark.point, moment.viewer));
        let watched = self.look.thing().filter(|_| really_looks);
        if watched != self.memory.watched() {
            let watched = watched.and_then(|thing| Some((thing, moment.surroundings.importance(thing)?)));
            self.memory.watch(watched, &self.personality, moment.inputs.clock);
        }
        let has_news = self.show(really_looks, moment) | self.decision.is_some();
        let focus = match holder {
            Holder::Animation { is_hosts } => {
                let kept = self.before_animation.as_ref().filter(|_| !is_hosts);
                Focus::Yielded(kept.and_then(|look| look.mark(moment.surroundings)))
            }
            _ => mark.map_or_else(
                || Focus::Idle { ahead: moment.legs.turn_ahead(moment.feet, moment.viewer.yaw) },
                Focus::On,
            ),
        };
        (focus, has_news || self.news.as_ref().is_some_and(|news| news.has_any()))
    }

    /// The first tick in which a timer runs out.
    pub(super) fn next_due(&self, moment: &Moment<'_>) -> Tick {
        let (clock, deliberation) = (moment.inputs.clock, self.deliberation.as_ref().map(|it| it.due));
        // A look that the last tick ended may have left the next choice to this one.
        let hold =
            self.schedule.end_of_hold(self.hold(), clock).or(self.decision.as_ref().map(|_| clock.now()));
        let timers = [hold, deliberation, self.reactions.next_due(), self.company.next_due()];
        let scan = self.schedule.next_scan(&self.personality, moment.viewer.walking, moment.detail, clock);
        timers.into_iter().flatten().fold(scan, Tick::min)
    }

    /// Gives whether others must be told.
    fn show(&mut self, really_looks: bool, moment: &Moment<'_>) -> bool {
        let (Look { why, cue, place, .. }, clock) = (&self.look, moment.inputs.clock);
        let is_averted = matches!(cue, Some(Cue::Pause | Cue::Avoiding)) && self.look.thing().is_none();
        let place = place.filter(|_| really_looks && *why != Reason::Path && !is_averted);
        let since = if place == self.regard.place { self.regard.since } else { clock.now() };
        let regard = Regard { place, since, pointing: moment.pointing, is_speaking: moment.is_speaking };
        self.stares_at = regard.thing().filter(|&it| self.company.is_reminder_due(it, clock));
        (std::mem::replace(&mut self.regard, regard) != regard) | self.stares_at.is_some()
    }

    fn hand_over(&mut self, holder: Holder, moment: &Moment<'_>) {
        let (why, place) = match holder {
            Holder::Directed(place) => (Reason::Override, Some(place)),
            Holder::Animation { .. } => (Reason::Animation, None),
            Holder::Nobody | Holder::Automatic => (Reason::GazeOff, None),
        };
        let name = place.and_then(Place::thing).and_then(|thing| moment.surroundings.name(thing));
        let look = Look::new(why, place, name.cloned(), moment.inputs.clock);
        let before = std::mem::replace(&mut self.look, look);
        self.before_animation =
            (why == Reason::Animation && before.why != Reason::Path).then(|| Box::new(before));
        (self.decision, self.deliberation) = (Some(Grounds::default()), None);
        self.look.size_up(moment);
        self.reactions.drop_pending();
        self.company.drop_pending();
        self.lookout = Lookout::default();
        self.memory.lose_sight();
    }

    fn gaze(&mut self, just_handed_back: bool, moment: &Moment<'_>) {
        let (viewer, clock) = (moment.viewer, moment.inputs.clock);
        let Self { personality, memory, reactions, .. } = self;
        if moment.detail == Detail::Full {
            self.lookout.notice(Noticer { personality, memory, reactions, moment, sent: clock.now() });
        }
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
            let ranking = self.scan_and_rank(moment);
            let grounds = Grounds::default().with_ranking(&ranking, &self.personality, moment);
            return self.decide(look, grounds, moment);
        }
        let is_talk = self.look.is_talk();
        let prompted = self.company.take_look(&self.look, &self.personality, moment);
        let prompted = prompted.filter(|look| look.thing().is_none_or(|thing| !self.avoids(thing, moment)));
        let turn = if moment.partners.is_empty() {
            self.conversation = None;
            Turn::Free
        } else {
            let conversation = self.conversation.get_or_insert_default();
            conversation.turn(&self.look, &self.personality, moment, &mut self.company.random)
        };
        let is_interrupted = holding && !is_talk && self.look.is_prompted();
        let is_scan_due =
            clock.now() >= self.schedule.next_scan(&self.personality, viewer.walking, moment.detail, clock);
        let stays = match (prompted, turn) {
            (Some(look), _) => return self.decide(look, Grounds::default(), moment),
            (_, Turn::Go(look)) if !is_interrupted => return self.decide(look, Grounds::default(), moment),
            (_, Turn::Pause(partner)) if !is_interrupted => {
                let is_pausing = self.look.cue == Some(Cue::Pause) && self.follow(true, moment);
                if !is_pausing || (is_scan_due && !holding) {
                    let ranking = self.scan_and_rank(moment);
                    self.choose_for_pause(ranking, partner, moment);
                }
                return;
            }
            (_, Turn::Stay) => true,
            _ => holding && !is_talk,
        };
        // A social look does not linger until the next scan.
        let is_over = (self.look.why == Reason::Social || is_talk) && !stays;
        if just_handed_back || is_over || !self.follow(stays, moment) {
            return self.choose_at_once(moment);
        }
        if is_scan_due && stays && self.conversation.is_some() {
            // Ranking tells the conversation how strongly other things draw the eyes.
            self.scan_and_rank(moment);
            return;
        }
        let scanned = is_scan_due.then(|| self.scan(moment));
        if !stays {
            self.choose_in_time(scanned, moment);
        }
    }

    /// The median seconds of a look like the present one.
    pub(super) fn hold(&self) -> f32 {
        match self.look.why {
            Reason::Path => self.personality.path_gaze.hold,
            // Looking aside in a pause stands for an idle pick, and gives way as soon as one would.
            Reason::Social if self.look.cue != Some(Cue::Pause) => self.personality.social.glance / 2.0,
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
        if let Stimulus::Sight(thing) = stimulus
            && self.avoids(thing, moment)
            && !surroundings.tags(thing).iter().any(|tag| self.personality.always_notice.contains(tag))
        {
            return None;
        }
        let at_thing = |thing| {
            let seen = surroundings.unhidden(viewer, &self.personality, thing)?;
            is_within_reach(seen.point(), viewer).then(|| Look::at(&seen, Reason::Capture, moment))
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

    pub(super) fn decide(&mut self, look: Look, grounds: Grounds, moment: &Moment<'_>) {
        let clock = moment.inputs.clock;
        if look.why == Reason::Path {
            self.path_seen = Some(clock.now());
        }
        let grounds = grounds.amended(|made| {
            (made.time, made.why, made.at) = (clock.seconds(), Some(look.why), look.name.clone())
        });
        if grounds.0.is_some() {
            self.last_grounds = grounds.clone();
        }
        self.look = look;
        self.look.size_up(moment);
        self.look.find_limb(&self.personality, moment);
        self.schedule.begin_hold(clock);
        (self.decision, self.deliberation) = (Some(grounds), None);
    }
}
