//! Occlusion: tests which targets are hidden from one pair of eyes.

use glam::{Vec3, Vec3Swizzles};
use smallvec::SmallVec;
use wide::f32x4;

use super::ray_cull::{Footprints, RayCull};
use crate::base::{AgentId, Name, ThingId};
use crate::spatial::index::query_rect::QueryRect;
use crate::spatial::{GROUND_LAYER, SightBackend, SightLine, SightProxy};

/// A target that is wider or taller than this many metres may show round an occluder that hides its centre.
const LARGE_TARGET: f32 = 1.0;

/// The metres of movement between two tests of a mover that a game's physics hides. A game's ray costs a hundred times one of
/// the engine's own, and does not say how far behind its occluder the mover is.
const HOST_DEPTH: f32 = 0.4;

type Occluders<'a> = SmallVec<[&'a SightProxy; 8]>;

#[derive(Clone, Copy)]
pub(crate) struct OcclusionQuery<'a> {
    pub(crate) backend: SightBackend<'a>,
    pub(crate) viewer: AgentId,
    pub(crate) eyes: Vec3,
    pub(crate) layers: &'a [Name],
}

/// The result of an occlusion test in which no part of the target is visible.
#[derive(Clone, Copy)]
pub(crate) struct Hidden {
    /// Roughly the metres that the target or the viewer must move before the target can be visible, or 0 if that is not
    /// known. For a game's walls it is [`HOST_DEPTH`].
    pub(crate) depth: f32,
}

impl<'a> OcclusionQuery<'a> {
    /// Returns whether the ray from the eyes to `to` is blocked. `target` itself does not block the ray.
    pub(crate) fn is_blocked(&self, to: Vec3, target: ThingId) -> bool {
        let mut near = Occluders::new();
        self.gather_occluders(RayCull::between(self.eyes, to, 0.0), target, &mut near);
        near.iter().any(|occluder| self.backend.space.entered_at(occluder, self.eyes, to).is_some())
            || self.is_blocked_by_ground_or_host(to, target)
    }

    /// Returns the offset from a target's focal point to a visible part of the target.
    pub(crate) fn clear_offset(&self, target: &SightProxy) -> Result<Vec3, Hidden> {
        let mut near = Occluders::new();
        self.gather_occluders(self.ray_cull_to(target), target.thing, &mut near);
        self.clear_offset_past(&near, target)
    }

    /// Tests again a mover that was hidden. A game's physics gets only the ray to the focal point, which soon follows the mover's
    /// edge into view.
    pub(crate) fn retest(&self, target: &SightProxy) -> Result<(), Hidden> {
        if self.backend.host.is_none() {
            return self.clear_offset(target).map(drop);
        }
        let surface = self.backend.space.entered_at(target, self.eyes, target.focal).unwrap_or(1.0);
        let is_blocked =
            self.is_blocked_by_ground_or_host(self.eyes.lerp(target.focal, surface), target.thing);
        if is_blocked { Err(Hidden { depth: HOST_DEPTH }) } else { Ok(()) }
    }

    /// Keeps the items whose proxy is visible, and calls `on_visible` with each such item and its
    /// [`clear_offset`](Self::clear_offset). The few occluders that could hide any item are gathered only once.
    #[inline]
    pub(crate) fn retain_unhidden<T>(
        &self,
        items: &mut Vec<T>,
        proxy_of: impl Fn(&T) -> &SightProxy,
        on_visible: impl Fn(&mut T, Vec3),
    ) {
        let mut footprints = Footprints::default();
        let mut near = Occluders::new();
        if self.backend.host.is_none() && !items.is_empty() {
            let (min, max) =
                items.iter().map(&proxy_of).fold((self.eyes.xz(), self.eyes.xz()), |(min, max), it| {
                    (min.min(it.focal.xz() - width_of(it)), max.max(it.focal.xz() + width_of(it)))
                });
            let rect = QueryRect::around(min.midpoint(max), (max - min) / 2.0);
            self.backend.space.for_each_in(Some(self.layers), rect, |occluder| {
                if occluder.thing != self.viewer.into() {
                    footprints.push(occluder);
                }
            });
        }
        items.retain_mut(|item| {
            let target = proxy_of(item);
            near.clear();
            footprints.for_each_overlapping(self.ray_cull_to(target), |occluder| {
                if occluder.thing != target.thing {
                    near.push(occluder);
                }
            });
            let Ok(offset) = self.clear_offset_past(&near, target) else { return false };
            on_visible(item, offset);
            true
        });
    }

    /// Returns the thing that the ray to a hidden target hits first, and the point of the hit. The thing is `None` if
    /// the ray hits the ground or the game's physics first.
    pub(crate) fn first_met(&self, target: &SightProxy) -> (Option<ThingId>, Vec3) {
        let eyes = self.eyes;
        let to = target.focal;
        let mut near = Occluders::new();
        self.gather_occluders(RayCull::between(eyes, to, 0.0), target.thing, &mut near);
        let hits = near.iter().filter_map(|occluder| {
            Some((Some(occluder.thing), self.backend.space.entered_at(occluder, eyes, to)?))
        });
        let (direction, length) = (to - eyes).normalize_and_length();
        let ground = self.is_blocked_by_ground_or_host(to, target.thing).then(|| {
            let distance = self.backend.space.ground.distance_along(eyes, direction, length);
            (None, distance.map_or(1.0, |distance| distance / length))
        });
        let (hit, share) = hits.chain(ground).min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((None, 1.0));
        (hit, eyes.lerp(to, share))
    }

    /// Returns a strip that contains the rays to every part of the target.
    #[inline]
    fn ray_cull_to(&self, target: &SightProxy) -> RayCull {
        RayCull::between(self.eyes, target.focal, width_of(target))
    }

    fn gather_occluders(&self, ray_cull: RayCull, target: ThingId, near: &mut Occluders<'a>) {
        if self.backend.host.is_none() {
            self.backend.space.for_each_in(
                Some(self.layers),
                ray_cull.rect(),
                #[inline(always)]
                |occluder| {
                    if ray_cull.may_overlap(occluder)
                        && occluder.thing != target
                        && occluder.thing != self.viewer.into()
                    {
                        near.push(occluder);
                    }
                },
            );
        }
    }

    #[inline(always)]
    fn clear_offset_past(&self, near: &[&SightProxy], target: &SightProxy) -> Result<Vec3, Hidden> {
        let is_open =
            [self.eyes.y, target.focal.y, target.centre.y].into_iter().all(|y| self.backend.is_open_above(y));
        if is_open && near.is_empty() { Ok(Vec3::ZERO) } else { self.try_each_part(near, target, is_open) }
    }

    /// Casts rays to the target's focal point and, if the target is large, to its top and sides. `is_open` says that
    /// only the occluders in `near` can block a ray.
    fn try_each_part(
        &self,
        near: &[&SightProxy],
        target: &SightProxy,
        is_open: bool,
    ) -> Result<Vec3, Hidden> {
        let eyes = self.eyes;
        let focal = target.focal;
        let width = width_of(target);
        let across = (focal - eyes).xz().perp();
        let length = (focal - eyes).xz().length();
        let is_large = 2.0 * target.half.max_element() > LARGE_TARGET;
        let [top, left, right] = if is_large { target.top_and_sides(eyes) } else { [focal; 3] };
        let points = [focal, top, left, right];
        let mut blocked_at = f32x4::INFINITY;
        let mut depth = if self.backend.host.is_some() { HOST_DEPTH } else { 0.0 };
        for occluder in near {
            let shares = if occluder.is_tilted() {
                f32x4::from_array(
                    points
                        .map(|to| self.backend.space.entered_at(occluder, eyes, to).unwrap_or(f32::INFINITY)),
                )
            } else {
                occluder.each_entered_at(eyes, &points)
            };
            blocked_at = blocked_at.fast_min(shares);
            if shares.as_array()[0] <= 1.0 && !occluder.is_restless && !occluder.is_tilted() {
                let overlap =
                    occluder.extent_along(across, length) - across.dot((occluder.centre - eyes).xz()).abs();
                let above = occluder.centre.y + occluder.half.y - eyes.y.max(target.centre.y + target.half.y);
                depth = depth.max(above.min(overlap / length - width));
            }
        }
        let well_short = 2.0 * width + target.level_radius();
        for (&point, share) in points.iter().zip(blocked_at.to_array()).take(if is_large { 4 } else { 1 }) {
            // The ray stops at the target's surface, so that a picture sunk into a wall, or a ball sunk into the
            // ground, stays visible.
            let surface = || self.backend.space.entered_at(target, eyes, point).unwrap_or(1.0);
            let is_blocked = share <= 1.0 && ((1.0 - share) * length > well_short || share <= surface());
            if !is_blocked
                && (is_open || !self.is_blocked_by_ground_or_host(eyes.lerp(point, surface()), target.thing))
            {
                return Ok(point - focal);
            }
        }
        Err(Hidden { depth })
    }

    fn is_blocked_by_ground_or_host(&self, to: Vec3, target: ThingId) -> bool {
        let Self { backend, viewer, eyes: from, layers } = *self;
        match backend.host {
            Some(host) => host.is_blocked(&SightLine { from, to, viewer, target, layers }),
            None => {
                layers.iter().any(|layer| layer.as_str() == GROUND_LAYER)
                    && backend.space.ground_blocks(from, to)
            }
        }
    }
}

/// Returns how far a target extends horizontally from its focal point, in metres.
#[inline]
fn width_of(target: &SightProxy) -> f32 {
    target.level_radius() + (target.focal - target.centre).xz().abs().element_sum()
}
