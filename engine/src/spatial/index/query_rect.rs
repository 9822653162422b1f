//! The ground that a query covers, and the little of each thing that it is first tried against.

use glam::{Vec2, Vec2Swizzles, Vec3Swizzles};

use crate::base::Heading;
use crate::spatial::SightProxy;

/// Metres that every patch is wider, so that rounding drops nothing that only touches it.
const HAIR: f32 = 0.02;

/// The circle round a thing, as seen from above.
#[derive(Clone, Copy)]
pub(crate) struct GridEntry {
    pub(crate) at: Vec2,
    pub(crate) heading: Heading,
    pub(crate) radius: f32,
    /// The thing's entity index.
    pub(crate) leaf: u32,
}

impl GridEntry {
    #[inline(always)]
    pub(crate) fn of(proxy: &SightProxy) -> Self {
        let (at, radius) = (proxy.centre.xz(), proxy.level_radius());
        Self { at, heading: proxy.heading, radius, leaf: proxy.thing.0.id() }
    }

    /// Every comparison with it fails from then on.
    pub(crate) fn strike_out(&mut self) {
        self.at = Vec2::NAN;
    }

    pub(crate) fn is_struck_out(&self) -> bool {
        self.at.is_nan()
    }
}

/// A rectangle on the ground.
#[derive(Clone, Copy)]
pub(crate) struct QueryRect {
    pub(crate) centre: Vec2,
    /// A unit vector.
    pub(crate) along: Vec2,
    /// Half its size along that, and across it.
    pub(crate) half: Vec2,
}

impl QueryRect {
    #[inline]
    pub(crate) fn round(centre: Vec2, half: Vec2) -> Self {
        Self { centre, along: Vec2::X, half }
    }

    #[inline(always)]
    pub(crate) fn corners(self) -> (Vec2, Vec2) {
        let reach = self.along.abs() * self.half.x + self.along.abs().yx() * self.half.y + HAIR;
        (self.centre - reach, self.centre + reach)
    }

    /// It errs towards yes.
    #[inline(always)]
    pub(crate) fn meets(self, entry: &GridEntry) -> bool {
        let (way, half) = (entry.at - self.centre, self.half + HAIR);
        (way.dot(self.along).abs() <= half.x + entry.radius)
            & (way.perp_dot(self.along).abs() <= half.y + entry.radius)
    }
}
