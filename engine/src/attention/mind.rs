//! One agent's attention from tick to tick.

use std::sync::Arc;

use super::Inputs;
use super::awareness::Sound;
use super::controls::Holder;
use super::intention::Intention;
use super::interest::{Intent, rank, score};
use super::look::{GLANCE_INTERVAL, Look, REACHABLE, is_pickable, is_within_reach};
use super::memory::Memory;
use super::news::News;
use super::perceive::{Sighting, Surroundings, Viewer};
use super::personality::Personality;
use super::reactions::{ChangeKind, Reactions, Stimulus};
use super::schedule::Schedule;
use crate::world::{Candidate, Clock, Focus, Place, Purpose, Reason, Stream, Target, ThingId, Tick, stream};

/// All that one agent's attention reads in one tick.
#[derive(Clone, Copy)]
pub(super) struct Moment<'a> {
    pub(super) viewer: Viewer,
    pub(super) surroundings: &'a Surroundings<'a>,
    pub(super) subjects: &'a [ThingId],
    pub(super) inputs: &'a Inputs<'a>,
}

struct Attending {
    thing: ThingId,
    bonus: f32,
    until: Tick,
}

/// Visible targets, best first.
type Ranking<'a> = Vec<(Candidate, Sighting<'a>)>;

pub(crate) struct Mind {
    /// Its own, or its mood's.
    pub(crate) personality: Arc<Personality>,
    pub(crate) look: Look,
    pub(crate) scans: u64,
    holder: Option<Holder>,
    pub(super) memory: Memory,

    intention: Option<Intention>,
    schedule: Schedule,
    reactions: Reactions,
    attending: Vec<Attending>,
    next_lookout: Tick,
    picks: Stream,
    pub(super) news: News,
    /// Set when `look` is new, until it has been reported.
    decided_among: Option<Vec<Candidate>>,
}

impl Mind {
    pub(crate) fn new(agent: &str, personality: Arc<Personality>, seed: u64, clock: Clock) -> Self {
        Self {
            personality,
            look: Look::new(Reason::Idle, None, None, clock),
            scans: 0,
            holder: None,
            memory: Memory::default(),

            intention: None,
            schedule: Schedule::new(stream(seed, agent, Purpose::ScanTiming), clock),
            reactions: Reactions::new(stream(seed, agent, Purpose::Capture)),
            attending: Vec::new(),
            next_lookout: clock.now(),
            picks: stream(seed, agent, Purpose::Pick),
            decided_among: None,
            news: News::default(),
        }
    }

    pub(crate) fn reseed(&mut self, agent: &str, seed: u64) {
        self.schedule.random = stream(seed, agent, Purpose::ScanTiming);
        self.reactions.random = stream(seed, agent, Purpose::Capture);
        self.picks = stream(seed, agent, Purpose::Pick);
    }

    /// Replaces any earlier bonus for the same thing.
    pub(crate) fn attend(&mut self, thing: ThingId, bonus: f32, until: Tick) {
        self.attending.retain(|attending| attending.thing != thing);
        self.attending.push(Attending { thing, bonus, until });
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

    pub(super) fn take_decision(&mut self) -> Option<(&Look, Vec<Candidate>)> {
        Some((&self.look, self.decided_among.take()?))
    }

    pub(super) fn think(&mut self, holder: Holder, moment: &Moment<'_>) -> Focus {
        let before = self.holder.replace(holder);
        if holder == Holder::Automatic {
            self.gaze(before.is_some_and(|before| before != holder), moment);
        } else if before != Some(holder) {
            self.hand_over(holder, moment);
        }

        let point = self.look.point(moment.surroundings);
        let really_seen = point.is_some_and(|point| REACHABLE.contains(moment.viewer.angles_to(point)));
        let watched = self.look.place.and_then(Place::thing).filter(|_| really_seen);
        let watched = watched.and_then(|thing| Some((thing, moment.surroundings.importance(thing)?)));
        self.memory.watch(watched, self.personality.novelty, moment.inputs.clock);
        match holder {
            Holder::Animation => Focus::Yielded,
            _ => point.map_or(Focus::Ahead, Focus::Point),
        }
    }

    fn hand_over(&mut self, holder: Holder, moment: &Moment<'_>) {
        let (why, place) = match holder {
            Holder::Directed(place) => (Reason::Override, Some(place)),
            Holder::Animation => (Reason::Animation, None),
            Holder::Nobody | Holder::Automatic => (Reason::GazeOff, None),
        };
        let name = place.and_then(Place::thing).and_then(|thing| moment.surroundings.locate(thing));
        self.look = Look::new(why, place, name.map(|(name, _)| name.clone()), moment.inputs.clock);
        self.decided_among = Some(Vec::new());
        self.reactions.drop_pending();
        self.memory.lose_sight();
    }

    fn gaze(&mut self, just_handed_back: bool, moment: &Moment<'_>) {
        let (viewer, clock) = (moment.viewer, moment.inputs.clock);
        self.notice_changes(moment);
        let holding = self.schedule.is_holding(&self.personality, clock);
        let startled = holding && self.look.why == Reason::Capture;
        let drawn = self
            .capturing(moment)
            .or_else(|| self.intention.as_mut().filter(|_| !startled)?.take_look(&self.personality, moment));
        if let Some(look) = drawn {
            let ranking = self.scan(moment);
            return self.decide(look, ranking, moment);
        }
        let must_pick = just_handed_back || !self.follow(holding, moment);
        if must_pick || self.schedule.is_scan_due(&self.personality, viewer.walking, clock) {
            let ranking = self.scan(moment);
            if must_pick || !holding {
                self.pick(ranking, moment);
            }
        }
    }

    /// Gives whether the look can go on.
    fn follow(&mut self, holding: bool, moment: &Moment<'_>) -> bool {
        let (Moment { viewer, surroundings, .. }, clock) = (*moment, moment.inputs.clock);
        // Until the hold is over, a walker does turn its head for something sudden or for its goal.
        let is_drawn = holding && matches!(self.look.why, Reason::Capture | Reason::Intent);
        if is_drawn && matches!(self.look.place, Some(Place::Point(_))) {
            return true;
        }
        let follower = Viewer { walking: viewer.walking && !is_drawn, ..viewer };
        let goes_on = self.look.follow(follower, &self.personality, surroundings, clock);
        let confirmed =
            self.look.place.and_then(Place::thing).filter(|_| goes_on && self.look.is_confirmed(clock));
        if let Some(seen) =
            confirmed.and_then(|thing| surroundings.lookable(viewer, &self.personality, thing))
        {
            self.memory.glimpse(&seen, self.personality.novelty, clock);
        }
        goes_on
    }

    fn notice_changes(&mut self, moment: &Moment<'_>) {
        let Moment { viewer, surroundings, inputs: &Inputs { changes, clock, .. }, .. } = *moment;
        let personality = &*self.personality;
        for &change in changes {
            let Some(seen) = surroundings.in_view(viewer, personality, change.thing) else { continue };
            if change.kind == ChangeKind::Appearance {
                self.memory.see_appear(&seen, personality.novelty, clock);
            }
            self.reactions.notice(change, personality, clock);
        }
        if !personality.always_notice.is_empty() && clock.now() >= self.next_lookout {
            self.next_lookout = clock.after(GLANCE_INTERVAL);
            let tagged =
                |target: &Target| target.tags.iter().any(|tag| personality.always_notice.contains(tag));
            let in_view = surroundings.visible(viewer, personality, tagged);
            self.reactions.notice_arrivals(
                in_view.iter().map(|seen| seen.thing).collect(),
                personality,
                clock,
            );
        }
    }

    fn capturing(&mut self, moment: &Moment<'_>) -> Option<Look> {
        let (Moment { viewer, surroundings, .. }, clock) = (*moment, moment.inputs.clock);
        let stimulus = self.reactions.next_capture(clock)?;
        let at_thing = |thing| {
            let mut seen = surroundings.lookable(viewer, &self.personality, thing)?;
            seen.offset = surroundings.clear_offset(viewer, &self.personality, &seen)?;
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

    fn scan<'a>(&mut self, moment: &Moment<'a>) -> Ranking<'a> {
        let (personality, clock) = (&*self.personality, moment.inputs.clock);
        self.scans += 1;
        self.schedule.note_scan(clock);
        self.attending.retain(|attending| attending.until > clock.now());
        let visible = moment.surroundings.visible(moment.viewer, personality, |_| true);
        if moment.inputs.has_listeners {
            self.news.note_scan(visible.iter().map(|seen| seen.name));
        }
        let is_visible = |thing| visible.binary_search_by_key(&thing, |seen| seen.thing).is_ok();
        self.memory.forget(personality.forget_after, clock, is_visible);
        let intended = self.intention.as_ref().and_then(|intention| intention.place.thing());
        let scored = visible.into_iter().map(|seen| {
            let past = self.memory.see(&seen, personality.novelty, clock);
            let attending = self.attending.iter().find(|attending| attending.thing == seen.thing);
            let intent = Intent {
                is_task_subject: moment.subjects.contains(&seen.thing) || intended == Some(seen.thing),
                attend_bonus: attending.map_or(0.0, |attending| attending.bonus),
            };
            (score(personality, &seen, past, intent), seen)
        });
        let mut ranking: Ranking<'_> = scored.collect();
        ranking.sort_unstable_by(|a, b| rank(&a.0, &b.0));
        ranking
    }

    fn pick(&mut self, mut ranking: Ranking<'_>, moment: &Moment<'_>) {
        let clock = moment.inputs.clock;
        ranking.retain(|(_, seen)| is_pickable(seen, moment.viewer, &self.personality));
        let look = match self.personality.pick.draw(ranking.len(), &mut self.picks) {
            (why, Some(index)) => Look::at(&ranking[index].1, why, clock),
            (why, None) => Look::new(why, None, None, clock),
        };
        self.decide(look, ranking, moment);
    }

    fn decide(&mut self, look: Look, ranking: Ranking<'_>, moment: &Moment<'_>) {
        self.look = look;
        self.schedule.begin_hold(moment.inputs.clock);
        let candidates = ranking.into_iter().map(|(candidate, _)| candidate);
        self.decided_among = Some(if moment.inputs.explain { candidates.collect() } else { Vec::new() });
    }
}
