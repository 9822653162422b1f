//! Finds the things that lie on or beside a ray, seen from above. Only those few things need an exact raycast.

use glam::{Vec2, Vec3, Vec3Swizzles};
use smallvec::SmallVec;
use wide::f32x4;

use crate::spatial::SightProxy;
use crate::spatial::index::query_rect::QueryRect;

/// The metres by which every strip is widened, so that rounding drops no thing that a ray only grazes.
const TOLERANCE: f32 = 0.02;

/// The strip of ground that lies within `margin` metres of a ray.
#[derive(Clone, Copy)]
pub(crate) struct RayCull {
    middle: Vec2,
    /// The vector from the middle of the ray to its end.
    half: Vec2,
    margin: f32,
}

/// Computes the gap between a thing's footprint and a ray's strip on each of three separating axes. It is a macro so
/// that the same code serves one thing and four SIMD lanes.
macro_rules! gaps {
    ($ray_cull:expr, $centre:expr, $heading:expr, $half:expr) => {{
        let RayCull { middle, half: way, margin } = $ray_cull;
        let (x, z) = $centre;
        let (sin, cos) = $heading;
        let (half_x, half_z) = $half;
        let x = x - middle.x;
        let z = z - middle.y;
        let half_x = half_x + margin;
        let half_z = half_z + margin;
        let (way_x, way_z) = ((cos * way.x - sin * way.y).abs(), (cos * way.y + sin * way.x).abs());
        [
            (x * way.y - z * way.x).abs() - (half_x * way_z + half_z * way_x),
            (x * cos - z * sin).abs() - (half_x + way_x),
            (z * cos + x * sin).abs() - (half_z + way_z),
        ]
    }};
}

impl RayCull {
    #[inline]
    pub(crate) fn between(from: Vec3, to: Vec3, margin: f32) -> Self {
        let half = (to - from).xz() / 2.0;
        Self { middle: from.xz() + half, half, margin: margin + TOLERANCE }
    }

    #[inline]
    pub(crate) fn rect(self) -> QueryRect {
        let length = self.half.length();
        let along = if length > 1e-6 { self.half / length } else { Vec2::X };
        QueryRect { centre: self.middle, along, half: Vec2::new(length + self.margin, self.margin) }
    }

    /// Returns whether a thing's footprint may overlap the strip. The test has false positives, but no false negatives.
    #[inline(always)]
    pub(crate) fn may_overlap(self, &SightProxy { centre, heading, half, .. }: &SightProxy) -> bool {
        let [a, b, c] = gaps!(self, (centre.x, centre.z), (heading.0.x, heading.0.y), (half.x, half.z));
        (a <= 0.0) & (b <= 0.0) & (c <= 0.0)
    }
}

/// The bounding rectangles of four things, as columns of x, z, sine, cosine, half width and half depth.
type FootprintBatch = [[f32; 4]; 6];

/// The footprints of things that many rays are tested against, four footprints at a time.
#[derive(Default)]
pub(crate) struct Footprints<'a> {
    things: SmallVec<[&'a SightProxy; 32]>,
    batches: SmallVec<[FootprintBatch; 8]>,
}

impl<'a> Footprints<'a> {
    pub(crate) fn push(&mut self, thing: &'a SightProxy) {
        let batch = self.things.len() / 4;
        let lane = self.things.len() % 4;
        if lane == 0 {
            // Empty lanes hold NaN, so that every comparison with them fails.
            self.batches.push([[f32::NAN; 4]; 6]);
        }
        let SightProxy { centre, heading, half, .. } = *thing;
        for (column, value) in
            self.batches[batch].iter_mut().zip([centre.x, centre.z, heading.0.x, heading.0.y, half.x, half.z])
        {
            column[lane] = value;
        }
        self.things.push(thing);
    }

    /// Calls `found` for each thing for which [`RayCull::may_overlap`] is true.
    #[inline(always)]
    pub(crate) fn for_each_overlapping(&self, ray_cull: RayCull, mut found: impl FnMut(&'a SightProxy)) {
        for (index, batch) in self.batches.iter().enumerate() {
            let column = |which: usize| f32x4::from_array(batch[which]);
            let [a, b, c] =
                gaps!(ray_cull, (column(0), column(1)), (column(2), column(3)), (column(4), column(5)));
            let mut lanes =
                (a.simd_le(f32x4::ZERO) & b.simd_le(f32x4::ZERO) & c.simd_le(f32x4::ZERO)).to_bitmask();
            while lanes != 0 {
                found(self.things[4 * index + lanes.trailing_zeros() as usize]);
                lanes &= lanes - 1;
            }
        }
    }
}
