//! The ticks in which an attention state has nothing to decide, and the eyes need only be kept on their mark.
//!
//! That is most ticks, so what it takes is kept apart from the attention state, which is large.

use glam::{Vec3, Vec3Swizzles};

use super::perception::viewer::Viewer;
use super::selection::look::{REACHABLE, WALKING_SLACK};
use super::state::{AttentionContext, AttentionState};
use crate::base::{Heading, Tick};
use crate::components::Focus;
use crate::spatial::Space;

/// Metres in a tick. A target that goes further may have been teleported out of reach.
const LEAP: f32 = 1.0;

/// Whoever changes an attention state from outside puts the default in its place.
#[derive(Clone, Copy, Default)]
pub(crate) struct AttentionSleep {
    /// When something is next due.
    until: Tick,
    /// From the target's middle to the mark.
    offset: Vec3,
    /// Of the furthest to the side that it follows.
    least_cosine: f32,
    is_walking: bool,
}

impl AttentionSleep {
    /// For an attention state that has just thought, with automatic gaze and nobody to talk to.
    pub(crate) fn of(attention: &AttentionState, focus: Focus, context: &AttentionContext<'_>) -> Self {
        let (viewer, personality) = (context.viewer, &attention.personality);
        let is_reached = focus.point().is_none_or(|point| REACHABLE.contains(point, viewer));
        let Some(offset) =
            attention.look.plain_offset().filter(|_| is_reached && attention.blend_weight == 1.0)
        else {
            return Self::default();
        };
        let widest =
            if viewer.walking { (personality.walking_angle + WALKING_SLACK).min(180.0) } else { 180.0 };
        let least_cosine = if focus.point().is_some() { Heading::of(widest).0.y } else { -1.0 };
        Self { until: attention.next_due(context), offset, least_cosine, is_walking: viewer.walking }
    }

    /// Moves the mark along with its target. False if the attention state must think.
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
