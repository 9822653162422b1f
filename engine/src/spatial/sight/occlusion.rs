//! Occlusion: tests which targets are hidden from one pair of eyes.

use glam::{Vec3, Vec3Swizzles};
use smallvec::SmallVec;
use wide::f32x4;

use super::ray_cull::{Footprints, RayCull};
use crate::base::{AgentId, Name, ThingId};
use crate::spatial::index::query_rect::QueryRect;
use crate::spatial::{GROUND_LAYER, SightBackend, SightLine, SightProxy};

/// A target wider or taller than this many metres may show round what hides its centre.
const LARGE_TARGET: f32 = 1.0;

type Blockers<'a> = SmallVec<[&'a SightProxy; 8]>;

#[derive(Clone, Copy)]
pub(crate) struct OcclusionQuery<'a> {
    pub(crate) backend: SightBackend<'a>,
    pub(crate) viewer: AgentId,
    pub(crate) eyes: Vec3,
    pub(crate) layers: &'a [Name],
}

/// Of a target of which no part shows.
#[derive(Clone, Copy)]
pub(crate) struct Hidden {
    /// About the metres that it, or the viewer, must go before it can. 0 if that is not known.
    pub(crate) depth: f32,
}

impl<'a> OcclusionQuery<'a> {
    /// `target` does not block it.
    pub(crate) fn is_blocked(&self, to: Vec3, target: ThingId) -> bool {
        let mut near = Blockers::new();
        self.gather(RayCull::between(self.eyes, to, 0.0), target, &mut near);
        near.iter().any(|thing| thing.entered_at(self.eyes, to).is_some())
            || self.is_blocked_by_ground_or_host(to, target)
    }

    /// The way from where a target is looked at to a part of it that shows.
    pub(crate) fn clear_offset(&self, target: &SightProxy) -> Result<Vec3, Hidden> {
        let mut near = Blockers::new();
        self.gather(self.ray_cull_to(target), target.thing, &mut near);
        self.clear_offset_past(&near, target)
    }

    /// Keeps the items whose proxy shows, and tells each its [`clear_offset`](Self::clear_offset). The few things that
    /// could hide any of them are gathered once.
    #[inline]
    pub(crate) fn retain_unhidden<T>(
        &self,
        items: &mut Vec<T>,
        proxy_of: impl Fn(&T) -> &SightProxy,
        shows: impl Fn(&mut T, Vec3),
    ) {
        let (mut footprints, mut near) = (Footprints::default(), Blockers::new());
        if self.backend.host.is_none() && !items.is_empty() {
            let (least, most) =
                items.iter().map(&proxy_of).fold((self.eyes.xz(), self.eyes.xz()), |(least, most), it| {
                    (least.min(it.focal.xz() - width_of(it)), most.max(it.focal.xz() + width_of(it)))
                });
            let rect = QueryRect::round(least.midpoint(most), (most - least) / 2.0);
            self.backend.space.for_each_in(Some(self.layers), rect, |thing| {
                if thing.thing != self.viewer.into() {
                    footprints.push(thing);
                }
            });
        }
        items.retain_mut(|item| {
            let target = proxy_of(item);
            near.clear();
            footprints.for_each_met(self.ray_cull_to(target), |thing| {
                if thing.thing != target.thing {
                    near.push(thing);
                }
            });
            self.clear_offset_past(&near, target).map(|offset| shows(item, offset)).is_ok()
        });
    }

    /// What the line to a hidden target meets first, unless that is no thing, and where.
    pub(crate) fn first_met(&self, target: &SightProxy) -> (Option<ThingId>, Vec3) {
        let (eyes, to, mut near) = (self.eyes, target.focal, Blockers::new());
        self.gather(RayCull::between(eyes, to, 0.0), target.thing, &mut near);
        let things = near.iter().filter_map(|thing| Some((Some(thing.thing), thing.entered_at(eyes, to)?)));
        let (direction, length) = (to - eyes).normalize_and_length();
        let ground = self.is_blocked_by_ground_or_host(to, target.thing).then(|| {
            let distance = self.backend.space.ground.distance_along(eyes, direction, length);
            (None, distance.map_or(1.0, |distance| distance / length))
        });
        let (thing, share) = things.chain(ground).min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((None, 1.0));
        (thing, eyes.lerp(to, share))
    }

    /// It holds the lines to every part of the target.
    #[inline]
    fn ray_cull_to(&self, target: &SightProxy) -> RayCull {
        RayCull::between(self.eyes, target.focal, width_of(target))
    }

    fn gather(&self, ray_cull: RayCull, target: ThingId, near: &mut Blockers<'a>) {
        if self.backend.host.is_none() {
            self.backend.space.for_each_in(
                Some(self.layers),
                ray_cull.rect(),
                #[inline(always)]
                |thing| {
                    if ray_cull.meets(thing) && thing.thing != target && thing.thing != self.viewer.into() {
                        near.push(thing);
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

    /// `is_open` says that only the things that are `near` can be in the way.
    fn try_each_part(
        &self,
        near: &[&SightProxy],
        target: &SightProxy,
        is_open: bool,
    ) -> Result<Vec3, Hidden> {
        let (eyes, focal, width) = (self.eyes, target.focal, width_of(target));
        let (across, length) = ((focal - eyes).xz().perp(), (focal - eyes).xz().length());
        let is_large = 2.0 * target.half.max_element() > LARGE_TARGET;
        let [top, left, right] = if is_large { target.top_and_sides(eyes) } else { [focal; 3] };
        let (points, mut blocked_at, mut depth) = ([focal, top, left, right], f32x4::INFINITY, 0.0_f32);
        for thing in near {
            let shares = thing.each_entered_at(eyes, &points);
            blocked_at = blocked_at.fast_min(shares);
            if shares.as_array()[0] <= 1.0 && !thing.is_restless {
                let overlap =
                    thing.extent_along(across, length) - across.dot((thing.centre - eyes).xz()).abs();
                let above = thing.centre.y + thing.half.y - eyes.y.max(target.centre.y + target.half.y);
                depth = depth.max(above.min(overlap / length - width));
            }
        }
        let well_short = 2.0 * width + target.level_radius();
        for (&point, share) in points.iter().zip(blocked_at.to_array()).take(if is_large { 4 } else { 1 }) {
            // Stopping at the surface keeps a picture sunk into a wall, or a ball into the ground, in view.
            let surface = || target.entered_at(eyes, point).unwrap_or(1.0);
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

/// How far a target reaches, on the level, from where it is looked at.
#[inline]
fn width_of(target: &SightProxy) -> f32 {
    target.level_radius() + (target.focal - target.centre).xz().abs().element_sum()
}
