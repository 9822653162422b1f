//! Fast path: skips an agent's attention update until a timer is due, and only moves the gaze point with its target.
//!
//! Most ticks take this path, so its data is kept apart from the larger attention components.

use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::components::Attention;
use super::step::next_due;
use crate::attention::context::AttentionContext;
use crate::attention::perception::viewer::{REACHABLE, Viewer};
use crate::attention::selection::look::{Look, WALKING_SLACK};
use crate::base::{Heading, Place, ThingId, Tick};
use crate::components::Focus;
use crate::report::Cue;
use crate::spatial::Space;

/// The most metres that a target may move in one tick while attention sleeps. A target that moves further may have been
/// teleported out of reach.
const MAX_TARGET_STEP: f32 = 1.0;

/// The data with which an agent skips its attention update. Code that changes an attention component from outside the
/// update must call [`wake`].
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct AttentionSleep {
    /// The tick at which the next timer is due.
    until: Tick,
    /// The offset from the target's centre to the gaze point.
    offset: Vec3,
    /// The cosine of the widest angle to the side at which the agent still follows its target.
    min_cosine: f32,
    is_walking: bool,
}

impl AttentionSleep {
    /// Returns the sleep that follows an update, for an agent with automatic gaze and no conversation.
    pub(crate) fn of(attention: &Attention<'_>, focus: Focus, context: &AttentionContext<'_>) -> Self {
        let viewer = context.viewer;
        let personality = &attention.personality;
        let is_reached = focus.point().is_none_or(|point| REACHABLE.contains(point, viewer));
        let Some(offset) =
            attention.look.plain_offset().filter(|_| is_reached && attention.head.blend_weight == 1.0)
        else {
            return Self::default();
        };
        let widest =
            if viewer.walking { (personality.walking_angle + WALKING_SLACK).min(180.0) } else { 180.0 };
        let min_cosine = if focus.point().is_some() { Heading::of(widest).0.y } else { -1.0 };
        Self { until: next_due(attention, context), offset, min_cosine, is_walking: viewer.walking }
    }

    /// Moves the gaze point along with its target. Returns false if the agent needs a full update.
    #[inline]
    pub(crate) fn track_target(&self, focus: &mut Focus, viewer: Viewer, space: &Space, now: Tick) -> bool {
        if now >= self.until || viewer.walking != self.is_walking {
            return false;
        }
        let Focus::On(anchor) = focus else { return true };
        if let Some(thing) = anchor.subject.0 {
            let Some(target) = space.proxy(thing).filter(|target| target.is_lookable) else { return false };
            let before = anchor.point;
            anchor.point = target.focal + self.offset;
            if before.distance_squared(anchor.point) > MAX_TARGET_STEP * MAX_TARGET_STEP {
                return false;
            }
        }
        let to_target = viewer.offset_to(anchor.point).xz();
        REACHABLE.contains(anchor.point, viewer)
            && to_target.dot(viewer.heading.0) >= self.min_cosine * to_target.length()
    }
}

/// Gives an agent a full attention update in the next tick.
pub(crate) fn wake(world: &hecs::World, agent: ThingId) {
    if let Ok(mut sleep) = world.get::<&mut AttentionSleep>(agent.0) {
        *sleep = AttentionSleep::default();
    }
}

/// Moves a look at nothing in particular with whatever carries the agent, so that averted eyes do not slide backwards.
pub(crate) fn carry_look(world: &hecs::World, agent: ThingId, carried: impl Fn(Vec3) -> Vec3) {
    if let Ok((look, focus)) = world.query_one::<(&mut Look, Option<&mut Focus>)>(agent.0).get()
        && let (Some(Place::Point(point)), Some(Cue::Pause | Cue::Avoiding)) = (&mut look.place, look.cue)
    {
        *point = carried(*point);
        if let Some(focus) = focus {
            *focus = focus.mapped(carried);
        }
    }
}
