//! The event queue of perception. Each change is stored once, in a grid, and each agent reads the changes round itself.

use glam::{Vec2, Vec3, Vec3Swizzles};
use hecs::World;
use serde::{Deserialize, Serialize};

use super::viewer::{Viewer, is_near_box};
use crate::attention::settings::personality::{BOX_MARGIN, MIN_REACTION_SHARE, Personality};
use crate::base::{Clock, Tick};
use crate::components::{Change, ChangeKind, SLOW_UPDATE_SECONDS};
use crate::motion::Motion;
use crate::spatial::{CellGrid, Space};

/// The seconds for which a mover that was seen is assumed to be still in view.
pub(crate) const JUST_SEEN_SECONDS: f32 = 1.0;
/// The speed, in metres per second, above which entering the view box counts as an appearance. Slower movers enter and
/// leave the box without capturing a look.
pub(crate) const FAST_MOVER_SPEED: f32 = 3.0;
/// The edge of a cell, in metres. Changes are sparse, so a query of a few large cells is quickest.
const CELL: f32 = 8.0;

/// A change, with when and where it happened.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Stimulus {
    pub(crate) change: Change,
    pub(crate) sent: Tick,
    centre: Vec3,
    /// The metres outside a view box from which the change may matter.
    margin: f32,
    layer: u16,
}

#[derive(Default, Serialize, Deserialize)]
struct StimulusGrid {
    all: Vec<Stimulus>,
    grid: CellGrid<Stimulus>,
    max_margin: f32,
}

impl StimulusGrid {
    fn rebuild(&mut self) {
        if self.all.len() + self.grid.len() > 0 {
            self.max_margin = self.all.iter().map(|stimulus| stimulus.margin).fold(0.0, f32::max);
            self.grid.fill(CELL, &self.all, |stimulus| stimulus.centre.xz());
        }
    }

    #[inline(always)]
    fn for_each_near(&self, viewer: Viewer, radius: f32, mut found: impl FnMut(&Stimulus)) {
        if self.all.is_empty() {
            return;
        }
        let centre = viewer.eyes.xz() + viewer.heading.0 * radius;
        let reach = Vec2::splat((radius + self.max_margin) * viewer.heading.0.abs().element_sum());
        let is_near = |stimulus: &Stimulus| {
            let offset = stimulus.centre - viewer.eyes;
            is_near_box(offset.xz(), viewer.heading, radius, stimulus.margin)
                & (offset.y.abs() <= radius + stimulus.margin)
        };
        self.grid.query((centre - reach, centre + reach), is_near, |stimulus| {
            if stimulus.change.thing != viewer.agent.into() {
                found(stimulus);
            }
        });
    }
}

/// The changes that agents have yet to read.
///
/// An agent reads the changes of slow movers, of which a crowd brings dozens a second, in its next 10 Hz update. That
/// update comes sooner than the agent can react, and the reaction time counts from when the change happened.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct StimulusQueue {
    /// This tick's changes that every agent reads at once.
    urgent: StimulusGrid,
    /// The changes of slow movers in the last period of slow updates.
    slow: StimulusGrid,
    now: Tick,
    period_seconds: f32,
}

impl StimulusQueue {
    /// Drops the changes that every agent has read, and adds this tick's. Call this once in every tick.
    pub(crate) fn update(&mut self, world: &World, space: &Space, changes: &[Change], clock: Clock) {
        let period = clock.period(SLOW_UPDATE_SECONDS);
        (self.now, self.period_seconds) = (clock.now(), period.seconds);
        self.urgent.all.clear();
        let read =
            self.slow.all.partition_point(|stimulus| stimulus.sent.plus(period.turns() as u32) <= self.now);
        self.slow.all.drain(..read);
        let motions = world.view::<&Motion>();
        for &change in changes {
            let proxy = match change.kind {
                ChangeKind::Uncovering => space.vacated.get(&change.thing),
                _ => space.proxy(change.thing),
            };
            let Some(proxy) = proxy else { continue };
            let is_slow = matches!(change.kind, ChangeKind::MotionOnset | ChangeKind::Moving)
                && motions.get(change.thing.0).is_none_or(|motion| motion.speed() <= FAST_MOVER_SPEED);
            let margin = BOX_MARGIN + proxy.half.length();
            let stimulus =
                Stimulus { change, sent: self.now, centre: proxy.centre, margin, layer: proxy.layer };
            if is_slow { &mut self.slow } else { &mut self.urgent }.all.push(stimulus);
        }
        self.urgent.rebuild();
        self.slow.rebuild();
    }

    /// Adds the changes that an agent is to read in this tick to `stimuli`, oldest first.
    #[inline]
    pub(crate) fn gather_for(
        &self,
        viewer: Viewer,
        personality: &Personality,
        is_slow_update: bool,
        space: &Space,
        stimuli: &mut Vec<Stimulus>,
    ) {
        let first = stimuli.len();
        let radius = personality.detection_radius;
        self.urgent.for_each_near(viewer, radius, |&stimulus| {
            if stimulus.change.kind != ChangeKind::Uncovering
                || space.is_on_any(stimulus.layer, &personality.occlusion_layers)
            {
                stimuli.push(stimulus);
            }
        });
        // An agent that may react before its next slow update reads every change at once.
        let is_quick = MIN_REACTION_SHARE * personality.reaction_time < self.period_seconds;
        if is_quick || is_slow_update {
            self.slow.for_each_near(viewer, radius, |&stimulus| {
                if !is_quick || stimulus.sent == self.now {
                    stimuli.push(stimulus);
                }
            });
        }
        // Without sorting, the order in which an agent meets two changes would depend on what else is in the scene.
        if stimuli.len() > first + 1 {
            stimuli[first..].sort_unstable_by_key(|stimulus| (stimulus.sent, stimulus.change));
        }
    }
}
