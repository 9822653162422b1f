//! Whether a point could be hidden from any of many pairs of eyes.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::ray_cull::{Footprints, RayCull};
use crate::base::Name;
use crate::spatial::SightBackend;
use crate::spatial::index::query_rect::QueryRect;
use crate::spatial::index::space::distance_to;

/// What could hide one point from eyes anywhere above ground near it.
pub(crate) struct NearbyOccluders<'a> {
    point: Vec3,
    /// Whether the ground or a host's physics could, wherever the eyes are.
    are_unknown: bool,
    footprints: Footprints<'a>,
}

impl<'a> NearbyOccluders<'a> {
    #[inline]
    pub(crate) fn round(point: Vec3, radius: f32, layers: &[Name], backend: SightBackend<'a>) -> Self {
        let mut screens =
            Self { point, are_unknown: !backend.is_open_above(point.y), footprints: Footprints::default() };
        if !screens.are_unknown {
            backend.space.for_each_in(
                Some(layers),
                QueryRect::round(point.xz(), Vec2::splat(radius)),
                |thing| {
                    if distance_to(thing, point) <= radius {
                        screens.footprints.push(thing);
                    }
                },
            );
        }
        screens
    }

    pub(crate) fn may_hide_from_anyone(&self) -> bool {
        self.are_unknown || !self.footprints.is_empty()
    }

    pub(crate) fn may_hide_from(&self, eyes: Vec3) -> bool {
        let mut may_hide = self.are_unknown;
        self.footprints.for_each_met(RayCull::between(eyes, self.point, 0.0), |_| may_hide = true);
        may_hide
    }
}
