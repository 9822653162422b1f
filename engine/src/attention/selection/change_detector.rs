//! Which of the changes near an agent it notices.

use glam::Vec3Swizzles;
use smallvec::SmallVec;

use super::capture::Reactions;
use crate::attention::context::AttentionContext;
use crate::attention::memory::Memory;
use crate::attention::perception::stimulus_queue::{JUST_SEEN, RUSHING};
use crate::attention::perception::viewer::{VisibleTarget, is_near_box};
use crate::attention::settings::personality::{BOX_MARGIN, Personality};
use crate::base::{ThingId, Tick, prefetch};
use crate::components::{Change, ChangeKind};
use crate::spatial::Hidden;

/// Seconds unseen after which coming out from cover is an appearance. Passing a pillar takes less.
const LONG_UNSEEN: f32 = 4.0;
const MAX_HIDDEN_MOVERS: usize = 8;
/// The most seconds between looks for a mover that is deep behind cover, and how much faster it may have become.
const LONGEST_WAIT: f32 = 0.6;
const SPEEDING_UP: f32 = 1.25;

/// A thing that moves behind cover.
struct OccludedMover {
    thing: ThingId,
    /// From when on coming out would be an appearance.
    is_appearance_from: Tick,
    next_check: Tick,
}

#[derive(Default)]
pub(crate) struct ChangeDetector {
    /// Things whose start or change is too slight to see so far.
    faint: SmallVec<[ThingId; 2]>,
    occluded_movers: Vec<OccludedMover>,
}

/// The parts of an attention state that noticing reads and writes.
pub(crate) struct DetectContext<'a> {
    pub(crate) personality: &'a Personality,
    pub(crate) memory: &'a mut Memory,
    pub(crate) reactions: &'a mut Reactions,
    pub(crate) context: &'a AttentionContext<'a>,
    /// When what it notices happened.
    pub(crate) sent: Tick,
}

impl ChangeDetector {
    pub(crate) fn prefetch(&self) {
        prefetch(self.occluded_movers.as_slice());
    }

    /// The hidden movers that the agent will look for in its next slow update.
    pub(crate) fn due(&self, now: Tick) -> impl Iterator<Item = ThingId> {
        self.occluded_movers
            .iter()
            .filter(move |occluded_mover| occluded_mover.next_check <= now)
            .map(|occluded_mover| occluded_mover.thing)
    }

    pub(crate) fn notice(&mut self, mut detect: DetectContext<'_>) {
        let (personality, context, clock) = (detect.personality, detect.context, detect.context.inputs.clock);
        if context.is_slow_update {
            detect.sent = clock.now();
            self.faint.retain(|&mut thing| detect.is_onset_faint(thing));
            detect.notice_tagged();
            self.occluded_movers.retain_mut(|occluded_mover| {
                occluded_mover.next_check > clock.now() || detect.stays_hidden(occluded_mover)
            });
        }
        for stimulus in context.inputs.stimuli.stimuli_for(context.viewer.agent, context.is_slow_update) {
            let Change { thing, kind } = stimulus.change;
            detect.sent = clock.lengthen(stimulus.sent);
            match kind {
                ChangeKind::MotionOnset if !self.faint.contains(&thing) => {
                    self.faint.extend(detect.is_onset_faint(thing).then_some(thing));
                }
                ChangeKind::Moving
                    if self.occluded_movers.len() < MAX_HIDDEN_MOVERS
                        && self.occluded_movers.iter().all(|it| it.thing != thing) =>
                {
                    self.occluded_movers.extend(detect.occluded_mover(thing));
                }
                ChangeKind::MotionOnset | ChangeKind::Moving => {}
                ChangeKind::Uncovering => detect.notice_uncovered(thing),
                ChangeKind::Appearance | ChangeKind::ImportanceRise => {
                    if let Some(seen) = context.world_view.in_view(context.viewer, personality, thing) {
                        detect.react(&seen, kind);
                    }
                }
            }
        }
    }
}

impl DetectContext<'_> {
    fn react(&mut self, seen: &VisibleTarget, kind: ChangeKind) {
        let clock = self.context.inputs.clock;
        if kind == ChangeKind::Appearance {
            self.memory.see_appear(seen, self.personality, clock);
        }
        self.reactions.notice(Change { thing: seen.thing(), kind }, self.sent, self.personality, clock);
    }

    /// Reacts to a start or a change that can be seen. Gives whether it is worth asking again.
    fn is_onset_faint(&mut self, thing: ThingId) -> bool {
        let AttentionContext { viewer, world_view, inputs, .. } = *self.context;
        let Some(seen) = self.near_box(thing) else { return false };
        let Some(view) = world_view.view(&seen, viewer, inputs.clock) else { return false };
        if !view.is_striking(|point| world_view.is_point_hidden(viewer, self.personality, point, Some(thing)))
        {
            return view.has_fresh_onset();
        }
        if let Some(seen) = world_view.in_view(viewer, self.personality, thing) {
            self.react(&seen, ChangeKind::MotionOnset);
        }
        false
    }

    /// A mover, if it is behind cover. Reacts if it has rushed in instead.
    fn occluded_mover(&mut self, thing: ThingId) -> Option<OccludedMover> {
        let (AttentionContext { viewer, world_view, .. }, clock) = (*self.context, self.context.inputs.clock);
        let unseen =
            self.memory.last_seen(thing, clock).map_or(LONG_UNSEEN, |(_, tick)| clock.seconds_since(tick));
        let seen = (unseen >= JUST_SEEN).then(|| self.near_box(thing))??;
        let speed = world_view.motion(&seen)?.speed();
        if let Err(hidden) = world_view.clear_offset(viewer, self.personality, &seen) {
            let is_appearance_from = clock.after((LONG_UNSEEN - unseen).max(0.0));
            return Some(OccludedMover {
                thing,
                is_appearance_from,
                next_check: self.next_check(hidden, speed),
            });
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
    fn stays_hidden(&mut self, occluded_mover: &mut OccludedMover) -> bool {
        let AttentionContext { viewer, world_view, inputs, .. } = *self.context;
        let Some(seen) = self.near_box(occluded_mover.thing) else { return false };
        let Some(motion) = world_view.motion(&seen).filter(|motion| motion.is_under_way()) else {
            return false;
        };
        if let Err(hidden) = world_view.clear_offset(viewer, self.personality, &seen) {
            occluded_mover.next_check = self.next_check(hidden, motion.speed());
            return true;
        }
        if inputs.clock.now() >= occluded_mover.is_appearance_from && seen.is_in_box(viewer, self.personality)
        {
            self.react(&seen, ChangeKind::Appearance);
        }
        false
    }

    /// All that a door has just opened on has appeared, and the most important of it may take the look.
    fn notice_uncovered(&mut self, occluder: ThingId) {
        let (AttentionContext { viewer, world_view, inputs, .. }, clock) =
            (*self.context, self.context.inputs.clock);
        let Some(before) = inputs.backend.space.vacated.get(&occluder) else { return };
        let mut uncovered = world_view.uncovered_by(viewer, self.personality, before);
        uncovered.retain(|seen| {
            let last_seen = self.memory.last_seen(seen.thing(), clock);
            last_seen.is_none_or(|(_, tick)| clock.has_passed(LONG_UNSEEN, tick))
        });
        uncovered.sort_unstable_by(|a, b| {
            (b.proxy.importance.total_cmp(&a.proxy.importance))
                .then(a.distance.total_cmp(&b.distance))
                .then_with(|| world_view.by_name(a, b))
        });
        let Some((first, others)) = uncovered.split_first() else { return };
        self.react(first, ChangeKind::Appearance);
        for seen in others {
            self.memory.see_appear(seen, self.personality, clock);
        }
    }

    /// There is no use in looking for it before it can have come out.
    fn next_check(&self, Hidden { depth }: Hidden, speed: f32) -> Tick {
        let seconds = depth / (SPEEDING_UP * speed.max(self.context.viewer.pace.0).max(0.1));
        self.context.inputs.clock.after(seconds.min(LONGEST_WAIT))
    }

    fn notice_tagged(&mut self) {
        let (AttentionContext { viewer, world_view, inputs, .. }, personality) =
            (*self.context, self.personality);
        if !personality.always_notice.is_empty() {
            let tagged =
                |thing| world_view.tags(thing).iter().any(|tag| personality.always_notice.contains(tag));
            let in_view = world_view.visible(viewer, personality, tagged);
            let mut in_view: SmallVec<[ThingId; 16]> = in_view.iter().map(VisibleTarget::thing).collect();
            let before = self.reactions.in_view().iter().copied();
            in_view.extend(before.filter(|&thing| world_view.lingers_at_edge(viewer, personality, thing)));
            in_view.sort_unstable();
            self.reactions.notice_arrivals(&in_view, personality, inputs.clock);
        }
    }

    fn near_box(&self, thing: ThingId) -> Option<VisibleTarget> {
        let AttentionContext { viewer, world_view, .. } = *self.context;
        let seen = world_view.lookable(viewer, self.personality, thing)?;
        let (way, reach) = (seen.proxy.centre - viewer.eyes, BOX_MARGIN + seen.proxy.half.length());
        let half_size = self.personality.detection_radius;
        (is_near_box(way.xz(), viewer.heading, half_size, reach) & (way.y.abs() <= half_size + reach))
            .then_some(seen)
    }
}
