//! Which of the changes near an agent it notices.

use glam::Vec3Swizzles;
use smallvec::SmallVec;

use super::memory::Memory;
use super::mind::Moment;
use super::personality::Personality;
use super::reactions::Reactions;
use super::sighting::{Sighting, is_near_box};
use crate::space::Hidden;
use crate::world::{Change, ChangeKind, ThingId, Tick, prefetch};

/// Metres round the box within which a hidden mover is watched for: it may come out inside.
pub(super) const BOX_MARGIN: f32 = 2.0;
/// Seconds for which a mover that was seen is taken to be in view still.
pub(super) const JUST_SEEN: f32 = 1.0;
/// Seconds unseen after which coming out from cover is an appearance. Passing a pillar takes less.
const LONG_UNSEEN: f32 = 4.0;
/// Metres a second above which coming into the box is an appearance too. Strollers come and go unremarked.
pub(super) const RUSHING: f32 = 3.0;
const MOST_HIDDEN_MOVERS: usize = 8;
/// The most seconds between looks for a mover that is deep behind cover, and how much faster it may have become.
const LONGEST_WAIT: f32 = 0.6;
const SPEEDING_UP: f32 = 1.25;

/// A thing that moves behind cover.
struct Lurker {
    thing: ThingId,
    /// From when on coming out would be an appearance.
    is_news_from: Tick,
    next_check: Tick,
}

#[derive(Default)]
pub(super) struct Lookout {
    /// Things whose start or change is too slight to see so far.
    faint: SmallVec<[ThingId; 2]>,
    lurkers: Vec<Lurker>,
}

/// The parts of a mind that noticing reads and writes.
pub(super) struct Noticer<'a> {
    pub(super) personality: &'a Personality,
    pub(super) memory: &'a mut Memory,
    pub(super) reactions: &'a mut Reactions,
    pub(super) moment: &'a Moment<'a>,
    /// When what it notices happened.
    pub(super) sent: Tick,
}

impl Lookout {
    pub(super) fn prefetch(&self) {
        prefetch(self.lurkers.as_slice());
    }

    /// Those that it will look for when it takes stock.
    pub(super) fn due(&self, now: Tick) -> impl Iterator<Item = ThingId> {
        self.lurkers.iter().filter(move |lurker| lurker.next_check <= now).map(|lurker| lurker.thing)
    }

    pub(super) fn notice(&mut self, mut noticer: Noticer<'_>) {
        let (personality, moment, clock) = (noticer.personality, noticer.moment, noticer.moment.inputs.clock);
        if moment.takes_stock {
            noticer.sent = clock.now();
            self.faint.retain(|&mut thing| noticer.is_jolt_faint(thing));
            noticer.notice_tagged();
            self.lurkers.retain_mut(|lurker| lurker.next_check > clock.now() || noticer.stays_hidden(lurker));
        }
        for letter in moment.inputs.post.letters_for(moment.viewer.agent, moment.takes_stock) {
            let Change { thing, kind } = letter.change;
            noticer.sent = clock.lengthen(letter.sent);
            match kind {
                ChangeKind::Jolt if !self.faint.contains(&thing) => {
                    self.faint.extend(noticer.is_jolt_faint(thing).then_some(thing));
                }
                ChangeKind::UnderWay
                    if self.lurkers.len() < MOST_HIDDEN_MOVERS
                        && self.lurkers.iter().all(|it| it.thing != thing) =>
                {
                    self.lurkers.extend(noticer.lurker(thing));
                }
                ChangeKind::Jolt | ChangeKind::UnderWay => {}
                ChangeKind::Uncovering => noticer.notice_uncovered(thing),
                ChangeKind::Appearance | ChangeKind::ImportanceRise => {
                    if let Some(seen) = moment.surroundings.in_view(moment.viewer, personality, thing) {
                        noticer.react(&seen, kind);
                    }
                }
            }
        }
    }
}

impl Noticer<'_> {
    fn react(&mut self, seen: &Sighting, kind: ChangeKind) {
        let clock = self.moment.inputs.clock;
        if kind == ChangeKind::Appearance {
            self.memory.see_appear(seen, self.personality, clock);
        }
        self.reactions.notice(Change { thing: seen.thing(), kind }, self.sent, self.personality, clock);
    }

    /// Reacts to a start or a change that can be seen. Gives whether it is worth asking again.
    fn is_jolt_faint(&mut self, thing: ThingId) -> bool {
        let Moment { viewer, surroundings, inputs, .. } = *self.moment;
        let Some(seen) = self.near_box(thing) else { return false };
        let Some(view) = surroundings.view(&seen, viewer, inputs.clock) else { return false };
        if !view
            .is_striking(|point| surroundings.is_point_hidden(viewer, self.personality, point, Some(thing)))
        {
            return view.has_fresh_jolt();
        }
        if let Some(seen) = surroundings.in_view(viewer, self.personality, thing) {
            self.react(&seen, ChangeKind::Jolt);
        }
        false
    }

    /// A mover, if it is behind cover. Reacts if it has rushed in instead.
    fn lurker(&mut self, thing: ThingId) -> Option<Lurker> {
        let (Moment { viewer, surroundings, .. }, clock) = (*self.moment, self.moment.inputs.clock);
        let unseen =
            self.memory.last_seen(thing, clock).map_or(LONG_UNSEEN, |(_, tick)| clock.seconds_since(tick));
        let seen = (unseen >= JUST_SEEN).then(|| self.near_box(thing))??;
        let speed = surroundings.motion(&seen)?.speed();
        if let Err(hidden) = surroundings.clear_offset(viewer, self.personality, &seen) {
            let is_news_from = clock.after((LONG_UNSEEN - unseen).max(0.0));
            return Some(Lurker { thing, is_news_from, next_check: self.next_check(hidden, speed) });
        }
        if seen.is_in_box(viewer, self.personality) {
            self.memory.see(&seen, self.personality, clock);
            if speed > RUSHING && unseen >= LONG_UNSEEN {
                self.react(&seen, ChangeKind::Appearance);
            }
        }
        None
    }

    /// Reacts if it has come out. Gives whether it is worth asking again.
    fn stays_hidden(&mut self, lurker: &mut Lurker) -> bool {
        let Moment { viewer, surroundings, inputs, .. } = *self.moment;
        let Some(seen) = self.near_box(lurker.thing) else { return false };
        let Some(motion) = surroundings.motion(&seen).filter(|motion| motion.is_under_way()) else {
            return false;
        };
        if let Err(hidden) = surroundings.clear_offset(viewer, self.personality, &seen) {
            lurker.next_check = self.next_check(hidden, motion.speed());
            return true;
        }
        if inputs.clock.now() >= lurker.is_news_from && seen.is_in_box(viewer, self.personality) {
            self.react(&seen, ChangeKind::Appearance);
        }
        false
    }

    /// All that a door has just opened on has appeared, and the most important of it may take the look.
    fn notice_uncovered(&mut self, occluder: ThingId) {
        let (Moment { viewer, surroundings, inputs, .. }, clock) = (*self.moment, self.moment.inputs.clock);
        let Some(before) = inputs.outlook.space.vacated.get(&occluder) else { return };
        let mut uncovered = surroundings.uncovered_by(viewer, self.personality, before);
        uncovered.retain(|seen| {
            let last_seen = self.memory.last_seen(seen.thing(), clock);
            last_seen.is_none_or(|(_, tick)| clock.has_passed(LONG_UNSEEN, tick))
        });
        uncovered.sort_unstable_by(|a, b| {
            (b.outline.importance.total_cmp(&a.outline.importance))
                .then(a.distance.total_cmp(&b.distance))
                .then_with(|| surroundings.by_name(a, b))
        });
        let Some((first, others)) = uncovered.split_first() else { return };
        self.react(first, ChangeKind::Appearance);
        for seen in others {
            self.memory.see_appear(seen, self.personality, clock);
        }
    }

    /// There is no use in looking for it before it can have come out.
    fn next_check(&self, Hidden { depth }: Hidden, speed: f32) -> Tick {
        let seconds = depth / (SPEEDING_UP * speed.max(self.moment.viewer.pace.0).max(0.1));
        self.moment.inputs.clock.after(seconds.min(LONGEST_WAIT))
    }

    fn notice_tagged(&mut self) {
        let (Moment { viewer, surroundings, inputs, .. }, personality) = (*self.moment, self.personality);
        if !personality.always_notice.is_empty() {
            let tagged =
                |thing| surroundings.tags(thing).iter().any(|tag| personality.always_notice.contains(tag));
            let in_view = surroundings.visible(viewer, personality, tagged);
            let mut in_view: SmallVec<[ThingId; 16]> = in_view.iter().map(Sighting::thing).collect();
            let before = self.reactions.in_view().iter().copied();
            in_view.extend(before.filter(|&thing| surroundings.lingers_at_edge(viewer, personality, thing)));
            in_view.sort_unstable();
            self.reactions.notice_arrivals(&in_view, personality, inputs.clock);
        }
    }

    fn near_box(&self, thing: ThingId) -> Option<Sighting> {
        let Moment { viewer, surroundings, .. } = *self.moment;
        let seen = surroundings.lookable(viewer, self.personality, thing)?;
        let (way, reach) = (seen.outline.centre - viewer.eyes, BOX_MARGIN + seen.outline.half.length());
        let half_size = self.personality.detection_radius;
        (is_near_box(way.xz(), viewer.heading, half_size, reach) & (way.y.abs() <= half_size + reach))
            .then_some(seen)
    }
}
