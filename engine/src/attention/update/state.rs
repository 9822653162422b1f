//! One agent's attention from tick to tick.

use std::sync::Arc;

use glam::Vec3;

use super::choice::PendingChoice;
use super::scan::Attending;
use crate::attention::context::AttentionContext;
use crate::attention::controls::HeadOwner;
use crate::attention::debug::script_events::GazeEvents;
use crate::attention::debug::trace::DecisionTrace;
use crate::attention::memory::Memory;
use crate::attention::perception::hearing::Sound;
use crate::attention::perception::viewer::Viewer;
use crate::attention::selection::capture::{CaptureCause, Reactions};
use crate::attention::selection::change_detector::{ChangeDetector, DetectContext};
use crate::attention::selection::intention::Intention;
use crate::attention::selection::look::{Look, REACHABLE, is_within_reach};
use crate::attention::selection::schedule::Schedule;
use crate::attention::settings::personality::Personality;
use crate::attention::social::conversation::{Conversation, ConversationMove};
use crate::attention::social::social_gaze::SocialGaze;
use crate::base::{Clock, Place, Purpose, Rng, ThingId, Tick, stream};
use crate::components::{Detail, Focus, ObservedGaze};
use crate::report::{Cue, Decision, Reason, ScoreTerm};

/// Seconds in which gaze and a game's own animation fade into each other.
const HANDING_OVER: f32 = 0.25;

pub(crate) struct AttentionState {
    /// Its own, or its mood's.
    pub(crate) personality: Arc<Personality>,
    pub(crate) look: Look,
    pub(crate) scans: u64,
    /// From 0, while the game's own animation has the head, to 1.
    pub(crate) blend_weight: f32,
    holder: Option<HeadOwner>,
    before_animation: Option<Box<Look>>,
    /// The place that it last began to point at.
    pointed: Option<Place>,
    pub(crate) memory: Memory,
    /// The things that `sees` found when it last tested each, sorted. They stay in sight a little further out.
    pub(crate) in_sight: Vec<ThingId>,
    /// What the latest scan found, each with the way from its centre to a part that showed.
    /// It is kept only for a race or a path, which choose between scans.
    pub(crate) visible: Option<Vec<(ThingId, Vec3)>>,
    pub(crate) intention: Option<Box<Intention>>,
    pub(crate) schedule: Schedule,
    pub(crate) pending_choice: Option<PendingChoice>,
    /// While it walks: when its last look at the path began, or else when it set off.
    pub(crate) path_seen: Option<Tick>,
    pub(crate) change_detector: ChangeDetector,
    reactions: Reactions,
    pub(crate) social_gaze: SocialGaze,
    pub(crate) conversation: Option<Box<Conversation>>,
    /// What others will make of it in the next tick.
    pub(crate) observed_gaze: ObservedGaze,
    /// Whom it is to remind that it looks at them.
    pub(crate) stares_at: Option<ThingId>,
    pub(crate) attending: Vec<Attending>,
    pub(crate) picks: Rng,
    pub(crate) events: Option<Box<GazeEvents>>,
    /// Set when `look` is new, until it has been reported.
    decision: Option<DecisionTrace>,
    /// Of the last look for which targets were scored.
    last_trace: DecisionTrace,
}

impl AttentionState {
    pub(crate) fn new(agent: &str, personality: Arc<Personality>, seed: u64, clock: Clock) -> Self {
        Self {
            personality,
            look: Look::new(Reason::Idle, None, None, clock),
            scans: 0,
            blend_weight: 1.0,
            holder: None,
            before_animation: None,
            pointed: None,
            memory: Memory::default(),
            in_sight: Vec::new(),
            visible: None,
            intention: None,
            schedule: Schedule::new(stream(seed, agent, Purpose::ScanTiming), clock),
            reactions: Reactions::new(stream(seed, agent, Purpose::Capture)),
            social_gaze: SocialGaze::new(stream(seed, agent, Purpose::Social)),
            conversation: None,
            observed_gaze: ObservedGaze::default(),
            stares_at: None,
            attending: Vec::new(),
            pending_choice: None,
            path_seen: None,
            change_detector: ChangeDetector::default(),
            picks: stream(seed, agent, Purpose::Pick),
            decision: None,
            last_trace: DecisionTrace::default(),
            events: None,
        }
    }

    pub(crate) fn reseed(&mut self, agent: &str, seed: u64) {
        self.schedule.random = stream(seed, agent, Purpose::ScanTiming);
        self.reactions.random = stream(seed, agent, Purpose::Capture);
        self.social_gaze.random = stream(seed, agent, Purpose::Social);
        self.picks = stream(seed, agent, Purpose::Pick);
    }

    /// For an agent that has been put somewhere else.
    pub(crate) fn note_teleport(&mut self, clock: Clock) {
        self.look.is_displaced = true;
        self.pending_choice = None;
        self.schedule.scan_now(clock);
    }

    /// Says what the agent's action is about, if anything.
    pub(crate) fn intend(&mut self, place: Option<Place>) {
        self.intention = place.map(Intention::new).map(Box::new);
    }

    pub(crate) fn hear(&mut self, sound: &Sound, clock: Clock) {
        // Of a burst of sounds, the first takes the look.
        if self.holder.is_none_or(|holder| holder == HeadOwner::Automatic) && !self.reactions.awaits_sound() {
            let stimulus = CaptureCause::Sound { from: sound.from, source: sound.source };
            self.reactions.startle(stimulus, &self.personality, clock);
        }
    }

    pub(crate) fn latest_decision(&self) -> Option<Arc<Decision>> {
        self.pending_choice.as_ref().map_or(&self.last_trace, |open| &open.trace).0.clone()
    }

    pub(crate) fn take_decision(&mut self) -> Option<(&Look, DecisionTrace)> {
        Some((&self.look, self.decision.take()?))
    }

    /// Gives where to look, and whether others or the log are to be told of anything.
    pub(crate) fn update(&mut self, holder: HeadOwner, context: &AttentionContext<'_>) -> (Focus, bool) {
        let before = self.holder.replace(holder);
        let has_blend_weight = !matches!(holder, HeadOwner::Nobody | HeadOwner::Animation { is_hosts: true });
        let fading = if before.is_some() { context.seconds / HANDING_OVER } else { 1.0 };
        self.blend_weight =
            (self.blend_weight + if has_blend_weight { fading } else { -fading }).clamp(0.0, 1.0);
        self.path_seen = context.viewer.walking.then(|| self.path_seen.unwrap_or(context.inputs.clock.now()));
        if holder == HeadOwner::Automatic {
            self.gaze(before.is_some_and(|before| before != holder), context);
        } else if before != Some(holder) {
            self.hand_over(holder, context);
        }
        self.social_gaze.starers.clear();

        let mark = self.look.mark(context.world_view);
        let really_looks = mark.is_some_and(|mark| REACHABLE.contains(mark.point, context.viewer));
        let watched = self.look.thing().filter(|_| really_looks);
        if watched != self.memory.watched() {
            let watched = watched.and_then(|thing| Some((thing, context.world_view.importance(thing)?)));
            self.memory.watch(watched, &self.personality, context.inputs.clock);
        }
        let has_events = self.show(really_looks, context) | self.decision.is_some();
        let focus = match holder {
            HeadOwner::Animation { is_hosts } => {
                let kept = self.before_animation.as_ref().filter(|_| !is_hosts);
                Focus::Yielded(kept.and_then(|look| look.mark(context.world_view)))
            }
            _ => mark.map_or_else(
                || Focus::Idle { ahead: context.legs.turn_ahead(context.feet, context.viewer.yaw) },
                Focus::On,
            ),
        };
        (focus, has_events || self.events.as_ref().is_some_and(|events| events.has_any()))
    }

    /// The first tick in which a timer runs out.
    pub(crate) fn next_due(&self, context: &AttentionContext<'_>) -> Tick {
        let (clock, pending_choice) = (context.inputs.clock, self.pending_choice.as_ref().map(|it| it.due));
        // A look that the last tick ended may have left the next choice to this one.
        let hold =
            self.schedule.end_of_hold(self.hold(), clock).or(self.decision.as_ref().map(|_| clock.now()));
        let timers = [hold, pending_choice, self.reactions.next_due(), self.social_gaze.next_due()];
        let scan = self.schedule.next_scan(&self.personality, context.viewer.walking, context.detail, clock);
        timers.into_iter().flatten().fold(scan, Tick::min)
    }

    /// Gives whether others must be told.
    fn show(&mut self, really_looks: bool, context: &AttentionContext<'_>) -> bool {
        let (Look { why, cue, place, .. }, clock) = (&self.look, context.inputs.clock);
        let is_averted = matches!(cue, Some(Cue::Pause | Cue::Avoiding)) && self.look.thing().is_none();
        let place = place.filter(|_| really_looks && *why != Reason::Path && !is_averted);
        let since = if place == self.observed_gaze.place { self.observed_gaze.since } else { clock.now() };
        let observed_gaze =
            ObservedGaze { place, since, pointing: context.pointing, is_speaking: context.is_speaking };
        self.stares_at = observed_gaze.thing().filter(|&it| self.social_gaze.is_reminder_due(it, clock));
        (std::mem::replace(&mut self.observed_gaze, observed_gaze) != observed_gaze)
            | self.stares_at.is_some()
    }

    fn hand_over(&mut self, holder: HeadOwner, context: &AttentionContext<'_>) {
        let (why, place) = match holder {
            HeadOwner::Directed(place) => (Reason::Override, Some(place)),
            HeadOwner::Animation { .. } => (Reason::Animation, None),
            HeadOwner::Nobody | HeadOwner::Automatic => (Reason::GazeOff, None),
        };
        let name = place.and_then(Place::thing).and_then(|thing| context.world_view.name(thing));
        let look = Look::new(why, place, name.cloned(), context.inputs.clock);
        let before = std::mem::replace(&mut self.look, look);
        self.before_animation =
            (why == Reason::Animation && before.why != Reason::Path).then(|| Box::new(before));
        (self.decision, self.pending_choice) = (Some(DecisionTrace::default()), None);
        self.look.size_up(context);
        self.reactions.drop_pending();
        self.social_gaze.drop_pending();
        self.change_detector = ChangeDetector::default();
        self.memory.lose_sight();
    }

    fn gaze(&mut self, just_handed_back: bool, context: &AttentionContext<'_>) {
        let (viewer, clock) = (context.viewer, context.inputs.clock);
        let Self { personality, memory, reactions, .. } = self;
        if context.detail == Detail::Full {
            self.change_detector.notice(DetectContext {
                personality,
                memory,
                reactions,
                context,
                sent: clock.now(),
            });
        }
        let holding = self.schedule.is_holding(self.hold(), clock);
        let startled = holding && self.look.why == Reason::Capture;
        let begins_to_point = std::mem::replace(&mut self.pointed, context.pointing) != context.pointing;
        let pointed_at = context
            .pointing
            .filter(|_| begins_to_point && self.personality.interest[ScoreTerm::TaskRelevance] > 0.0);
        let drawn = self
            .capturing(context)
            .or_else(|| Look::along_arm(pointed_at?, &self.personality, context))
            .or_else(|| self.intention.as_mut().filter(|_| !startled)?.take_look(&self.personality, context));
        if let Some(look) = drawn {
            let ranking = self.scan_and_rank(context);
            let trace = DecisionTrace::default().with_ranking(&ranking, &self.personality, context);
            return self.decide(look, trace, context);
        }
        let is_talk = self.look.is_talk();
        let prompted = self.social_gaze.take_look(&self.look, &self.personality, context);
        let prompted = prompted.filter(|look| look.thing().is_none_or(|thing| !self.avoids(thing, context)));
        let turn = if context.partners.is_empty() {
            self.conversation = None;
            ConversationMove::Free
        } else {
            let conversation = self.conversation.get_or_insert_default();
            conversation.turn(&self.look, &self.personality, context, &mut self.social_gaze.random)
        };
        let is_interrupted = holding && !is_talk && self.look.is_prompted();
        let is_scan_due =
            clock.now() >= self.schedule.next_scan(&self.personality, viewer.walking, context.detail, clock);
        let stays = match (prompted, turn) {
            (Some(look), _) => return self.decide(look, DecisionTrace::default(), context),
            (_, ConversationMove::Go(look)) if !is_interrupted => {
                return self.decide(look, DecisionTrace::default(), context);
            }
            (_, ConversationMove::Pause(partner)) if !is_interrupted => {
                let is_pausing = self.look.cue == Some(Cue::Pause) && self.follow(true, context);
                if !is_pausing || (is_scan_due && !holding) {
                    let ranking = self.scan_and_rank(context);
                    self.choose_for_pause(ranking, partner, context);
                }
                return;
            }
            (_, ConversationMove::Stay) => true,
            _ => holding && !is_talk,
        };
        // A social look does not linger until the next scan.
        let is_over = (self.look.why == Reason::Social || is_talk) && !stays;
        if just_handed_back || is_over || !self.follow(stays, context) {
            return self.choose_at_once(context);
        }
        if is_scan_due && stays && self.conversation.is_some() {
            // Ranking tells the conversation how strongly other things draw the eyes.
            self.scan_and_rank(context);
            return;
        }
        let scanned = is_scan_due.then(|| self.scan(context));
        if !stays {
            self.choose_in_time(scanned, context);
        }
    }

    /// The median seconds of a look like the present one.
    pub(crate) fn hold(&self) -> f32 {
        match self.look.why {
            Reason::Path => self.personality.path_gaze.hold,
            // Looking aside in a pause stands for an idle pick, and gives way as soon as one would.
            Reason::Social if self.look.cue != Some(Cue::Pause) => self.personality.social.glance / 2.0,
            _ => self.personality.pick.hold(),
        }
    }

    /// Gives whether the look can go on.
    fn follow(&mut self, holding: bool, context: &AttentionContext<'_>) -> bool {
        let (AttentionContext { viewer, world_view, .. }, clock) = (*context, context.inputs.clock);
        // Until the hold is over, a walker does turn its head for something sudden, its goal or other people.
        let is_drawn = holding && self.look.is_prompted();
        if self.look.is_left_behind(&self.personality, context) {
            return false;
        }
        if is_drawn
            && matches!(self.look.place, Some(Place::Point(_)))
            && self.look.cue != Some(Cue::Following)
        {
            return true;
        }
        let follower = Viewer { walking: viewer.walking && !is_drawn, ..viewer };
        let goes_on = self.look.follow(follower, &self.personality, context);
        let confirmed = self.look.thing().filter(|_| goes_on && self.look.is_confirmed(clock));
        if let Some(seen) = confirmed.and_then(|thing| world_view.lookable(viewer, &self.personality, thing))
        {
            self.memory.see(&seen, &self.personality, clock);
        }
        goes_on
    }

    fn capturing(&mut self, context: &AttentionContext<'_>) -> Option<Look> {
        let (AttentionContext { viewer, world_view, .. }, clock) = (*context, context.inputs.clock);
        let stimulus = self.reactions.next_capture(clock)?;
        if let CaptureCause::Sight(thing) = stimulus
            && self.avoids(thing, context)
            && !world_view.tags(thing).iter().any(|tag| self.personality.always_notice.contains(tag))
        {
            return None;
        }
        let at_thing = |thing| {
            let seen = world_view.unhidden(viewer, &self.personality, thing)?;
            is_within_reach(seen.point(), viewer).then(|| Look::at(&seen, Reason::Capture, context))
        };
        match stimulus {
            CaptureCause::Sight(thing) => at_thing(thing),
            CaptureCause::Sound { from, source } => source.and_then(at_thing).or(Some(Look::new(
                Reason::Capture,
                Some(Place::Point(from)),
                None,
                clock,
            ))),
        }
    }

    pub(crate) fn decide(&mut self, look: Look, trace: DecisionTrace, context: &AttentionContext<'_>) {
        let clock = context.inputs.clock;
        if look.why == Reason::Path {
            self.path_seen = Some(clock.now());
        }
        let trace = trace.amended(|made| {
            (made.time, made.why, made.at) = (clock.seconds(), Some(look.why), look.name.clone())
        });
        if trace.0.is_some() {
            self.last_trace = trace.clone();
        }
        self.look = look;
        self.look.size_up(context);
        self.look.find_limb(&self.personality, context);
        self.schedule.begin_hold(clock);
        (self.decision, self.pending_choice) = (Some(trace), None);
    }
}
