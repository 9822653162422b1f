//! Decides which of the nearby changes an agent notices.

use glam::Vec3Swizzles;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::capture::Reactions;
use crate::attention::context::AttentionContext;
use crate::attention::memory::Memory;
use crate::attention::perception::stimulus_queue::{FAST_MOVER_SPEED, JUST_SEEN_SECONDS};
use crate::attention::perception::viewer::{VisibleTarget, is_near_box};
use crate::attention::settings::personality::{BOX_MARGIN, Personality};
use crate::base::{LazyBox, SharedDefault, ThingId, Tick, prefetch};
use crate::components::{Change, ChangeKind};
use crate::spatial::Hidden;

/// The seconds that a mover must be unseen for its coming out from occlusion to count as an appearance. Passing behind
/// a pillar takes less.
const LONG_UNSEEN_SECONDS: f32 = 4.0;
const MAX_OCCLUDED_MOVERS: usize = 8;
/// The most seconds for which a change waits for the game to cast a ray.
const MAX_ANSWER_SECONDS: f32 = 0.5;
/// The most seconds between the raycasts to a mover that is far behind an occluder.
const MAX_CHECK_INTERVAL: f32 = 0.6;
/// The factor by which an occluded mover is assumed to speed up, at most, between two raycasts.
const SPEED_MARGIN: f32 = 1.25;

/// A thing that moves behind an occluder.
#[derive(Serialize, Deserialize)]
struct OccludedMover {
    thing: ThingId,
    /// The first tick at which the mover's coming into view would count as an appearance.
    is_appearance_from: Tick,
    next_check: Tick,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct ChangeDetector {
    occluded_movers: Vec<OccludedMover>,
    retests: LazyBox<Retests>,
}

/// The changes that are tested again in the next slow update.
#[derive(Default, Serialize, Deserialize)]
struct Retests {
    /// The things whose start or change of course is so far too slight to see.
    faint: SmallVec<[ThingId; 2]>,
    /// The changes that wait for the game to cast a ray, each with the tick at which it happened.
    unanswered: Vec<(Change, Tick)>,
}

impl SharedDefault for Retests {
    const DEFAULT: &'static Self = &Self { faint: SmallVec::new_const(), unanswered: Vec::new() };
}

/// The attention components that change detection reads and writes.
pub(crate) struct DetectContext<'a> {
    pub(crate) personality: &'a Personality,
    pub(crate) memory: &'a mut Memory,
    pub(crate) reactions: &'a mut Reactions,
    pub(crate) context: &'a AttentionContext<'a>,
    /// The tick at which the change that is being handled happened.
    pub(crate) sent: Tick,
}

impl ChangeDetector {
    pub(crate) fn prefetch(&self) {
        prefetch(self.occluded_movers.as_slice());
    }

    /// Returns the occluded movers that the agent will test in its next slow update.
    pub(crate) fn due(&self, now: Tick) -> impl Iterator<Item = ThingId> {
        self.occluded_movers
            .iter()
            .filter(move |occluded_mover| occluded_mover.next_check <= now)
            .map(|occluded_mover| occluded_mover.thing)
    }

    pub(crate) fn notice(&mut self, mut detect: DetectContext<'_>) {
        let context = detect.context;
        let clock = detect.context.inputs.clock;
        if context.is_slow_update {
            detect.sent = clock.now();
            let mut unanswered = Vec::new();
            if let Some(retests) = self.retests.if_allocated() {
                retests.faint.retain(|&mut thing| detect.is_onset_faint(thing));
                unanswered = std::mem::take(&mut retests.unanswered);
            }
            detect.notice_tagged();
            self.occluded_movers.retain_mut(|occluded_mover| {
                occluded_mover.next_check > clock.now() || detect.stays_hidden(occluded_mover)
            });
            for (change, sent) in unanswered {
                if !clock.has_passed(MAX_ANSWER_SECONDS, sent) {
                    self.handle(change, sent, &mut detect);
                }
            }
        }
        for stimulus in context.stimuli {
            self.handle(stimulus.change, stimulus.sent, &mut detect);
        }
    }

    #[inline]
    fn handle(&mut self, change: Change, sent: Tick, detect: &mut DetectContext<'_>) {
        let (Change { thing, kind }, personality, context) = (change, detect.personality, detect.context);
        detect.sent = sent;
        if kind != ChangeKind::Uncovering && context.inputs.backend.awaits_ray(context.viewer.agent, thing) {
            if let Some(seen) = detect.near_box(thing) {
                // The query asks the game for the ray.
                _ = context.world_view.clear_offset(context.viewer, personality, &seen);
                self.retests.unanswered.push((change, sent));
            }
            return;
        }
        match kind {
            ChangeKind::MotionOnset if !self.retests.faint.contains(&thing) => {
                if detect.is_onset_faint(thing) {
                    self.retests.faint.push(thing);
                }
            }
            ChangeKind::Moving
                if self.occluded_movers.len() < MAX_OCCLUDED_MOVERS
                    && self.occluded_movers.iter().all(|mover| mover.thing != thing) =>
            {
                if let Some(mover) = detect.occluded_mover(thing) {
                    self.occluded_movers.push(mover);
                }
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

impl DetectContext<'_> {
    fn react(&mut self, seen: &VisibleTarget, kind: ChangeKind) {
        let clock = self.context.inputs.clock;
        if kind == ChangeKind::Appearance {
            self.memory.see_appear(seen, self.personality, clock);
        }
        self.reactions.notice(Change { thing: seen.thing(), kind }, self.sent, self.personality, clock);
    }

    /// Reacts to a start or a change of course that can be seen. Returns whether the onset is still too faint, and
    /// should be tested again.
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

    /// Returns an entry to track if the mover is occluded. If the mover has instead entered the view box at speed,
    /// reacts to it.
    fn occluded_mover(&mut self, thing: ThingId) -> Option<OccludedMover> {
        let AttentionContext { viewer, world_view, .. } = *self.context;
        let clock = self.context.inputs.clock;
        let unseen = self
            .memory
            .last_seen(thing, clock)
            .map_or(LONG_UNSEEN_SECONDS, |(_, tick)| clock.seconds_since(tick));
        let seen = (unseen >= JUST_SEEN_SECONDS).then(|| self.near_box(thing))??;
        let speed = world_view.motion(&seen, viewer)?.speed();
        if let Err(hidden) = world_view.clear_offset(viewer, self.personality, &seen) {
            let is_appearance_from = clock.after((LONG_UNSEEN_SECONDS - unseen).max(0.0));
            return Some(OccludedMover {
                thing,
                is_appearance_from,
                next_check: self.next_check(hidden, speed),
            });
        }
        if seen.is_in_box(viewer, self.personality) {
            self.memory.see(&seen, self.personality, clock);
            if speed > FAST_MOVER_SPEED && unseen >= LONG_UNSEEN_SECONDS {
                self.react(&seen, ChangeKind::Appearance);
            }
        }
        None
    }

    /// Reacts if the mover has come out from occlusion. Returns whether the mover is still occluded, and should be
    /// tested again.
    fn stays_hidden(&mut self, occluded_mover: &mut OccludedMover) -> bool {
        let AttentionContext { viewer, world_view, inputs, .. } = *self.context;
        let Some(seen) = self.near_box(occluded_mover.thing) else { return false };
        let Some(motion) = world_view.motion(&seen, viewer).filter(|motion| motion.is_under_way()) else {
            return false;
        };
        if let Err(hidden) = world_view.retest(viewer, self.personality, &seen) {
            occluded_mover.next_check = self.next_check(hidden, motion.speed());
            return true;
        }
        if inputs.clock.now() >= occluded_mover.is_appearance_from && seen.is_in_box(viewer, self.personality)
        {
            self.react(&seen, ChangeKind::Appearance);
        }
        false
    }

    /// Records an appearance for each long-unseen target that a moved occluder, such as a door, has uncovered. Only the
    /// most important target may capture the look.
    fn notice_uncovered(&mut self, occluder: ThingId) {
        let AttentionContext { viewer, world_view, inputs, .. } = *self.context;
        let clock = self.context.inputs.clock;
        let Some(before) =
            inputs.backend.space.vacated.get(&occluder).filter(|_| !world_view.rides_with(occluder, viewer))
        else {
            return;
        };
        let mut uncovered = world_view.uncovered_by(viewer, self.personality, before);
        uncovered.retain(|seen| {
            let last_seen = self.memory.last_seen(seen.thing(), clock);
            last_seen.is_none_or(|(_, tick)| clock.has_passed(LONG_UNSEEN_SECONDS, tick))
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

    /// Returns the tick of the next raycast to an occluded mover. An earlier raycast would be wasted, because the mover
    /// cannot have come out yet.
    fn next_check(&self, Hidden { depth }: Hidden, speed: f32) -> Tick {
        let seconds = depth / (SPEED_MARGIN * speed.max(self.context.viewer.speed.0).max(0.1));
        self.context.inputs.clock.after(seconds.min(MAX_CHECK_INTERVAL))
    }

    fn notice_tagged(&mut self) {
        let AttentionContext { viewer, world_view, inputs, .. } = *self.context;
        let personality = self.personality;
        if !personality.always_notice.is_empty() {
            let tagged = |thing| world_view.must_notice(personality, thing);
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
        let offset = seen.proxy.centre - viewer.eyes;
        let reach = BOX_MARGIN + seen.proxy.half.length();
        let half_size = self.personality.detection_radius;
        (is_near_box(offset.xz(), viewer.heading, half_size, reach) & (offset.y.abs() <= half_size + reach))
            .then_some(seen)
    }
}
