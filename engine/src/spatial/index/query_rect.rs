//! The broad phase of a query: the rectangle of ground that the query covers, and the grid entries that are tested
//! against it.

use glam::{Vec2, Vec2Swizzles, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::spatial::SightProxy;

/// The metres by which every query rectangle is widened, so that rounding drops no thing that only touches the
/// rectangle.
const TOLERANCE: f32 = 0.02;

/// A thing's bounding circle, seen from above.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct GridEntry {
    pub(crate) at: Vec2,

    pub(crate) radius: f32,
    /// The thing's entity index.
    pub(crate) leaf: u32,
}

impl GridEntry {
    #[inline(always)]
    pub(crate) fn of(proxy: &SightProxy, margin: f32) -> Self {
        Self { at: proxy.centre.xz(), radius: proxy.level_radius() + margin, leaf: proxy.thing.0.id() }
    }

    /// Marks the entry as removed. Its position becomes NaN, so every later comparison with the entry fails.
    pub(crate) fn mark_removed(&mut self) {
        self.at = Vec2::NAN;
    }

    pub(crate) fn is_removed(&self) -> bool {
        self.at.is_nan()
    }
}

/// A rectangle on the ground.
#[derive(Clone, Copy)]
pub(crate) struct QueryRect {
    pub(crate) centre: Vec2,
    /// The rectangle's first axis, as a unit vector.
    pub(crate) along: Vec2,
    /// Half the rectangle's size in metres, along the first axis and across it.
    pub(crate) half: Vec2,
}

impl QueryRect {
    #[inline]
    pub(crate) fn around(centre: Vec2, half: Vec2) -> Self {
        Self { centre, along: Vec2::X, half }
    }

    #[inline(always)]
    pub(crate) fn corners(self) -> (Vec2, Vec2) {
        let reach = self.along.abs() * self.half.x + self.along.abs().yx() * self.half.y + TOLERANCE;
        (self.centre - reach, self.centre + reach)
    }

    /// Returns whether an entry's circle may overlap the rectangle. The test has false positives, but no false
    /// negatives.
    #[inline(always)]
    pub(crate) fn may_overlap(self, entry: &GridEntry) -> bool {
        let offset = entry.at - self.centre;
        let half = self.half + TOLERANCE;
        (offset.dot(self.along).abs() <= half.x + entry.radius)
            & (offset.perp_dot(self.along).abs() <= half.y + entry.radius)
    }
}
