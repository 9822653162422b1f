//! Whether a point could be hidden from any of many pairs of eyes.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::Outlook;
use super::beam::{Beam, Footprints};
use super::index::distance_to;
use super::patch::Patch;
use crate::world::Name;

/// What could hide one point from eyes anywhere above ground near it.
pub(crate) struct Screens<'a> {
    point: Vec3,
    /// Whether the ground or a host's physics could, wherever the eyes are.
    are_unknown: bool,
    footprints: Footprints<'a>,
}

impl<'a> Screens<'a> {
    #[inline]
    pub(crate) fn round(point: Vec3, radius: f32, layers: &[Name], outlook: Outlook<'a>) -> Self {
        let mut screens =
            Self { point, are_unknown: !outlook.is_open_above(point.y), footprints: Footprints::default() };
        if !screens.are_unknown {
            outlook.space.for_each_in(Some(layers), Patch::round(point.xz(), Vec2::splat(radius)), |thing| {
                if distance_to(thing, point) <= radius {
                    screens.footprints.push(thing);
                }
            });
        }
        screens
    }

    pub(crate) fn may_hide_from_anyone(&self) -> bool {
        self.are_unknown || !self.footprints.is_empty()
    }

    pub(crate) fn may_hide_from(&self, eyes: Vec3) -> bool {
        let mut may_hide = self.are_unknown;
        self.footprints.for_each_met(Beam::between(eyes, self.point, 0.0), |_| may_hide = true);
        may_hide
    }
}
