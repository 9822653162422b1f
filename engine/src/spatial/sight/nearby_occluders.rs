//! Tests cheaply whether one point could be occluded for any of many viewers.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::ray_cull::{Footprints, RayCull};
use crate::base::Name;
use crate::spatial::SightBackend;
use crate::spatial::index::query_rect::QueryRect;
use crate::spatial::index::space::distance_to;

/// The occluders that could hide one point from eyes that are near the point and above the ground.
pub(crate) struct NearbyOccluders<'a> {
    point: Vec3,
    /// Whether the ground or the game's physics could hide the point, wherever the eyes are.
    has_unknown_occluders: bool,
    footprints: Footprints<'a>,
}

impl<'a> NearbyOccluders<'a> {
    #[inline]
    pub(crate) fn round(point: Vec3, radius: f32, layers: &[Name], backend: SightBackend<'a>) -> Self {
        let mut occluders = Self {
            point,
            has_unknown_occluders: !backend.is_open_above(point.y),
            footprints: Footprints::default(),
        };
        if !occluders.has_unknown_occluders {
            backend.space.for_each_in(
                Some(layers),
                QueryRect::around(point.xz(), Vec2::splat(radius)),
                |proxy| {
                    if distance_to(proxy, point) <= radius {
                        occluders.footprints.push(proxy);
                    }
                },
            );
        }
        occluders
    }

    pub(crate) fn may_hide_from_anyone(&self) -> bool {
        self.has_unknown_occluders || !self.footprints.is_empty()
    }

    pub(crate) fn may_hide_from(&self, eyes: Vec3) -> bool {
        let mut may_hide = self.has_unknown_occluders;
        self.footprints.for_each_overlapping(RayCull::between(eyes, self.point, 0.0), |_| may_hide = true);
        may_hide
    }
}
