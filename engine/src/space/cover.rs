//! What hides what from one pair of eyes.
//!
//! The few things that could block any line in an area are gathered once, and each line is tried against those.

use glam::{Vec2, Vec3, Vec3Swizzles};
use smallvec::SmallVec;

use super::{GROUND_LAYER, Outline, Outlook, SightLine};
use crate::world::{AgentId, Name, ThingId};

/// A target wider or taller than this many metres may show round what hides its centre.
const LARGE_TARGET: f32 = 1.0;

type Blockers<'a> = SmallVec<[&'a Outline; 32]>;

pub(crate) struct Cover<'a> {
    outlook: Outlook<'a>,
    viewer: AgentId,
    eyes: Vec3,
    layers: &'a [Name],
    blockers: Blockers<'a>,
}

/// Of a target of which no part shows.
#[derive(Clone, Copy)]
pub(crate) struct Hidden {
    /// About the metres that it, or the viewer, must go before it can. 0 if that is not known.
    pub(crate) depth: f32,
}

/// The level corners of what lies between some eyes and some things.
#[derive(Clone, Copy)]
pub(crate) struct Area(Vec2, Vec2);

impl Area {
    pub(crate) fn between(eyes: Vec3, point: Vec3) -> Self {
        Self(eyes.xz().min(point.xz()), eyes.xz().max(point.xz()))
    }

    pub(crate) fn with(self, thing: &Outline) -> Self {
        let (centre, reach, focal) = (thing.centre.xz(), thing.level_radius(), thing.focal.xz());
        Self(self.0.min(centre - reach).min(focal), self.1.max(centre + reach).max(focal))
    }
}

impl<'a> Cover<'a> {
    #[inline]
    pub(crate) fn in_area(
        outlook: Outlook<'a>,
        viewer: AgentId,
        eyes: Vec3,
        layers: &'a [Name],
        Area(least, most): Area,
    ) -> Self {
        let mut cover = Self { outlook, viewer, eyes, layers, blockers: Blockers::new() };
        if outlook.host.is_none() {
            let (middle, half) = (least.midpoint(most), (most - least) / 2.0);
            outlook.space.for_each_in(Some(layers), (least, most), |thing| {
                // A hair more, so that rounding drops nothing that a line only grazes.
                let reach = half + thing.half_bounds().xz() + 0.02;
                if (thing.centre.xz() - middle).abs().cmple(reach).all() && thing.thing != viewer.into() {
                    cover.blockers.push(thing);
                }
            });
        }
        cover
    }

    /// `target` does not block it.
    pub(crate) fn is_blocked(&self, to: Vec3, target: ThingId) -> bool {
        let blocks = |thing: &&Outline| thing.thing != target && thing.entered_at(self.eyes, to).is_some();
        self.blockers.iter().any(blocks) || self.is_blocked_by_ground_or_host(to, target)
    }

    /// The way from where a target is looked at to a part of it that shows.
    pub(crate) fn clear_offset(&self, target: &Outline) -> Result<Vec3, Hidden> {
        let (eyes, way) = (self.eyes, (target.focal - self.eyes).xz());
        let (across, length) = (way.perp(), way.length());
        let width = target.level_radius() + (target.focal - target.centre).xz().abs().element_sum();
        // How far a thing reaches over the line to the target, times the line's length.
        let overlap = |thing: &Outline| {
            thing.extent_along(across, length) - across.dot((thing.centre - eyes).xz()).abs()
        };
        let mut near = Blockers::new();
        for &thing in &self.blockers {
            if overlap(thing) >= -width * length && thing.thing != target.thing {
                near.push(thing);
            }
        }
        let lowest = eyes.y.min(target.focal.y).min(target.centre.y);
        let is_open = self.outlook.host.is_none() && self.outlook.space.ground.is_open_above(lowest);
        if is_open && near.is_empty() {
            return Ok(Vec3::ZERO);
        }

        let mut depth = 0.0_f32;
        let mut is_clear = |point: Vec3| {
            // Stopping at the surface keeps a picture sunk into a wall, or a ball into the ground, in view.
            let surface = || target.entered_at(eyes, point).unwrap_or(1.0);
            let mut is_blocked = false;
            for thing in &near {
                let Some(share) = thing.entered_at(eyes, point) else { continue };
                is_blocked |=
                    (1.0 - share) * length > 2.0 * width + target.level_radius() || share <= surface();
                if point == target.focal && !thing.is_restless {
                    let above = thing.centre.y + thing.half.y - eyes.y.max(target.centre.y + target.half.y);
                    depth = depth.max(above.min(overlap(thing) / length - width));
                }
            }
            !is_blocked
                && (is_open || !self.is_blocked_by_ground_or_host(eyes.lerp(point, surface()), target.thing))
        };
        if is_clear(target.focal) {
            return Ok(Vec3::ZERO);
        }
        let edges = (2.0 * target.half.max_element() > LARGE_TARGET).then(|| target.top_and_sides(eyes));
        let edge = edges.into_iter().flatten().find(|&edge| is_clear(edge));
        edge.map(|edge| edge - target.focal).ok_or(Hidden { depth })
    }

    /// What the line to a hidden target meets first, unless that is no thing, and where.
    pub(crate) fn first_met(&self, target: &Outline) -> (Option<ThingId>, Vec3) {
        let (eyes, to) = (self.eyes, target.focal);
        let things = self.blockers.iter().filter(|thing| thing.thing != target.thing);
        let things = things.filter_map(|thing| Some((Some(thing.thing), thing.entered_at(eyes, to)?)));
        let (direction, length) = (to - eyes).normalize_and_length();
        let ground = self.is_blocked_by_ground_or_host(to, target.thing).then(|| {
            let distance = self.outlook.space.ground.distance_along(eyes, direction, length);
            (None, distance.map_or(1.0, |distance| distance / length))
        });
        let (thing, share) = things.chain(ground).min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((None, 1.0));
        (thing, eyes.lerp(to, share))
    }

    fn is_blocked_by_ground_or_host(&self, to: Vec3, target: ThingId) -> bool {
        let Self { outlook, viewer, eyes: from, layers, .. } = *self;
        match outlook.host {
            Some(host) => host.is_blocked(&SightLine { from, to, viewer, target, layers }),
            None => {
                layers.iter().any(|layer| layer.as_str() == GROUND_LAYER)
                    && outlook.space.ground_blocks(from, to)
            }
        }
    }
}
