//! Fast path: skips an agent's attention update until a timer is due, and only moves the gaze point with its target.
//!
//! Most ticks take this path, so its data is kept apart from the larger attention components.

use glam::{Vec3, Vec3Swizzles};

use super::components::Attention;
use super::step::next_due;
use crate::attention::context::AttentionContext;
use crate::attention::perception::viewer::{REACHABLE, Viewer};
use crate::attention::selection::look::WALKING_SLACK;
use crate::base::{Heading, ThingId, Tick};
use crate::components::Focus;
use crate::spatial::Space;

/// Metres in a tick. A target that goes further may have been teleported out of reach.
const LEAP: f32 = 1.0;

/// Code that changes an attention component from outside the update must call [`wake`].
#[derive(Clone, Copy, Default)]
pub(crate) struct AttentionSleep {
    /// When something is next due.
    until: Tick,
    /// From the target's middle to the mark.
    offset: Vec3,
    /// The cosine of the widest angle to the side at which the agent still follows its target.
    least_cosine: f32,
    is_walking: bool,
}

impl AttentionSleep {
    /// The sleep that follows an update, for an agent with automatic gaze and nobody to talk to.
    pub(crate) fn of(attention: &Attention<'_>, focus: Focus, context: &AttentionContext<'_>) -> Self {
        let (viewer, personality) = (context.viewer, &attention.personality);
        let is_reached = focus.point().is_none_or(|point| REACHABLE.contains(point, viewer));
        let Some(offset) =
            attention.look.plain_offset().filter(|_| is_reached && attention.head.blend_weight == 1.0)
        else {
            return Self::default();
        };
        let widest =
            if viewer.walking { (personality.walking_angle + WALKING_SLACK).min(180.0) } else { 180.0 };
        let least_cosine = if focus.point().is_some() { Heading::of(widest).0.y } else { -1.0 };
        Self { until: next_due(attention, context), offset, least_cosine, is_walking: viewer.walking }
    }

    /// Moves the gaze point along with its target. Returns false if the agent needs a full update.
    #[inline]
    pub(crate) fn keeps(&self, focus: &mut Focus, viewer: Viewer, space: &Space, now: Tick) -> bool {
        if now >= self.until || viewer.walking != self.is_walking {
            return false;
        }
        let Focus::On(mark) = focus else { return true };
        if let Some(thing) = mark.subject.0 {
            let Some(target) = space.proxy(thing).filter(|target| target.is_lookable) else { return false };
            if std::mem::replace(&mut mark.point, target.focal + self.offset).distance_squared(mark.point)
                > LEAP * LEAP
            {
                return false;
            }
        }
        let way = (mark.point - viewer.eyes).xz();
        REACHABLE.contains(mark.point, viewer)
            && way.dot(viewer.heading.0) >= self.least_cosine * way.length()
    }
}

/// Gives an agent a full attention update in the next tick.
pub(crate) fn wake(world: &hecs::World, agent: ThingId) {
    if let Ok(mut sleep) = world.get::<&mut AttentionSleep>(agent.0) {
        *sleep = AttentionSleep::default();
    }
}
