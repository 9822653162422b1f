//! Which of the changes near an agent it notices.

use super::look::GLANCE_INTERVAL;
use super::memory::Memory;
use super::mind::Moment;
use super::personality::Personality;
use super::reactions::Reactions;
use super::sighting::Sighting;
use crate::world::{Change, ChangeKind, Clock, Target, ThingId, Tick};

/// Metres round the box within which a hidden mover is watched for: it may come out inside.
pub(super) const BOX_MARGIN: f32 = 2.0;
/// Seconds for which a mover that was seen is taken to be in view still.
const JUST_SEEN: f32 = 1.0;
/// Seconds unseen after which coming out from cover is an appearance. Passing a pillar takes less.
const LONG_UNSEEN: f32 = 4.0;
/// Metres a second above which coming into the box is an appearance too. Strollers come and go unremarked.
pub(super) const RUSHING: f32 = 3.0;
/// Each costs ten rays a second.
const MOST_HIDDEN_MOVERS: usize = 8;

#[derive(Default)]
pub(super) struct Lookout {
    /// This tick's changes nearby.
    pub(super) inbox: Vec<Change>,
    /// Things whose start or change is too slight to see so far.
    faint: Vec<ThingId>,
    /// Things that move behind cover, and when each was last seen.
    hidden: Vec<(ThingId, Option<Tick>)>,
    next_check: Tick,
}

/// The parts of a mind that noticing reads and writes.
pub(super) struct Noticer<'a> {
    pub(super) personality: &'a Personality,
    pub(super) memory: &'a mut Memory,
    pub(super) reactions: &'a mut Reactions,
    pub(super) moment: &'a Moment<'a>,
}

impl Lookout {
    pub(super) fn notice(&mut self, mut noticer: Noticer<'_>) {
        let (personality, clock) = (noticer.personality, noticer.moment.inputs.clock);
        if clock.now() >= self.next_check {
            self.next_check = clock.after(GLANCE_INTERVAL);
            self.faint.retain(|&thing| noticer.is_jolt_faint(thing));
            self.hidden.retain(|&(thing, last_seen)| noticer.stays_hidden(thing, last_seen));
            noticer.notice_tagged();
        }
        for Change { thing, kind } in self.inbox.drain(..) {
            match kind {
                ChangeKind::Jolt if !self.faint.contains(&thing) => {
                    self.faint.extend(noticer.is_jolt_faint(thing).then_some(thing));
                }
                ChangeKind::Jolt => {}
                ChangeKind::UnderWay => {
                    let last_seen = noticer.memory.last_seen(thing);
                    let is_worth_a_ray = self.hidden.len() < MOST_HIDDEN_MOVERS
                        && last_seen.is_none_or(|tick| clock.has_passed(JUST_SEEN, tick))
                        && self.hidden.iter().all(|known| known.0 != thing);
                    if is_worth_a_ray && noticer.moves_behind_cover(thing, last_seen) {
                        self.hidden.push((thing, last_seen));
                    }
                }
                ChangeKind::Appearance | ChangeKind::ImportanceRise => {
                    let Moment { viewer, surroundings, .. } = *noticer.moment;
                    if let Some(seen) = surroundings.in_view(viewer, personality, thing) {
                        noticer.react(&seen, kind);
                    }
                }
            }
        }
    }
}

impl<'a> Noticer<'a> {
    fn react(&mut self, seen: &Sighting<'_>, kind: ChangeKind) {
        let clock = self.moment.inputs.clock;
        if kind == ChangeKind::Appearance {
            self.memory.see_appear(seen, self.personality, clock);
        }
        self.reactions.notice(Change { thing: seen.thing, kind }, self.personality, clock);
    }

    /// Reacts to a start or a change that can be seen. Gives whether it is worth asking again.
    fn is_jolt_faint(&mut self, thing: ThingId) -> bool {
        let Moment { viewer, surroundings, .. } = *self.moment;
        let Some(seen) = self.near_box(thing) else { return false };
        let view = seen.view(viewer, self.moment.inputs.clock);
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

    /// Reacts if it has rushed in instead.
    fn moves_behind_cover(&mut self, thing: ThingId, last_seen: Option<Tick>) -> bool {
        let Moment { viewer, surroundings, inputs, .. } = *self.moment;
        let Some(seen) = self.near_box(thing) else { return false };
        let is_hidden = surroundings.clear_offset(viewer, self.personality, &seen).is_none();
        if !is_hidden && seen.is_in_box(viewer, self.personality) {
            self.memory.see(&seen, self.personality, inputs.clock);
            if seen.motion.speed() > RUSHING && is_long_ago(last_seen, inputs.clock) {
                self.react(&seen, ChangeKind::Appearance);
            }
        }
        is_hidden
    }

    /// Reacts if it has come out. Gives whether it is worth asking again.
    fn stays_hidden(&mut self, thing: ThingId, last_seen: Option<Tick>) -> bool {
        let Moment { viewer, surroundings, inputs, .. } = *self.moment;
        let Some(seen) = self.near_box(thing).filter(Sighting::is_under_way) else { return false };
        if surroundings.clear_offset(viewer, self.personality, &seen).is_none() {
            return true;
        }
        if is_long_ago(last_seen, inputs.clock) && seen.is_in_box(viewer, self.personality) {
            self.react(&seen, ChangeKind::Appearance);
        }
        false
    }

    fn notice_tagged(&mut self) {
        let (Moment { viewer, surroundings, inputs, .. }, personality) = (*self.moment, self.personality);
        if !personality.always_notice.is_empty() {
            let tagged =
                |target: &Target| target.tags.iter().any(|tag| personality.always_notice.contains(tag));
            let in_view = surroundings.visible(viewer, personality, tagged);
            self.reactions.notice_arrivals(
                in_view.iter().map(|seen| seen.thing).collect(),
                personality,
                inputs.clock,
            );
        }
    }

    fn near_box(&self, thing: ThingId) -> Option<Sighting<'a>> {
        let Moment { viewer, surroundings, .. } = *self.moment;
        let seen = surroundings.lookable(viewer, self.personality, thing)?;
        seen.is_near_box(viewer, self.personality, BOX_MARGIN).then_some(seen)
    }
}

fn is_long_ago(last_seen: Option<Tick>, clock: Clock) -> bool {
    last_seen.is_none_or(|tick| clock.has_passed(LONG_UNSEEN, tick))
}
