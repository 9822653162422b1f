//! The ground that a query covers, and the little of each thing that it is first tried against.

use glam::{Vec2, Vec2Swizzles, Vec3Swizzles};

use super::Outline;
use crate::world::Heading;

/// Metres that every patch is wider, so that rounding drops nothing that only touches it.
const HAIR: f32 = 0.02;

/// The circle round a thing, as seen from above.
#[derive(Clone, Copy)]
pub(crate) struct Pin {
    pub(crate) at: Vec2,
    pub(crate) heading: Heading,
    pub(super) radius: f32,
    /// The thing's entity index.
    pub(super) leaf: u32,
}

impl Pin {
    #[inline(always)]
    pub(super) fn of(outline: &Outline) -> Self {
        let (at, radius) = (outline.centre.xz(), outline.level_radius());
        Self { at, heading: outline.heading, radius, leaf: outline.thing.0.id() }
    }

    /// Every comparison with it fails from then on.
    pub(super) fn strike_out(&mut self) {
        self.at = Vec2::NAN;
    }

    pub(super) fn is_struck_out(&self) -> bool {
        self.at.is_nan()
    }
}

/// A rectangle on the ground.
#[derive(Clone, Copy)]
pub(super) struct Patch {
    pub(super) centre: Vec2,
    /// A unit vector.
    pub(super) along: Vec2,
    /// Half its size along that, and across it.
    pub(super) half: Vec2,
}

impl Patch {
    #[inline]
    pub(super) fn round(centre: Vec2, half: Vec2) -> Self {
        Self { centre, along: Vec2::X, half }
    }

    #[inline(always)]
    pub(super) fn corners(self) -> (Vec2, Vec2) {
        let reach = self.along.abs() * self.half.x + self.along.abs().yx() * self.half.y + HAIR;
        (self.centre - reach, self.centre + reach)
    }

    /// It errs towards yes.
    #[inline(always)]
    pub(super) fn meets(self, pin: &Pin) -> bool {
        let (way, half) = (pin.at - self.centre, self.half + HAIR);
        (way.dot(self.along).abs() <= half.x + pin.radius)
            & (way.perp_dot(self.along).abs() <= half.y + pin.radius)
    }
}
