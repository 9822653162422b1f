//! Which things stand on or beside a line, as seen from above. Only those few need an exact test.

use glam::{Vec2, Vec3, Vec3Swizzles};
use smallvec::SmallVec;
use wide::f32x4;

use crate::spatial::SightProxy;
use crate::spatial::index::query_rect::QueryRect;

/// Metres that every beam is wider, so that rounding drops nothing that a line only grazes.
const HAIR: f32 = 0.02;

/// A line on the ground, and what lies within `margin` of it.
#[derive(Clone, Copy)]
pub(crate) struct RayCull {
    middle: Vec2,
    /// From there to one end.
    half: Vec2,
    margin: f32,
}

/// By how much the rectangle round a thing misses a beam along three axes. It is written once for one thing and for four.
macro_rules! gaps {
    ($ray_cull:expr, $centre:expr, $heading:expr, $half:expr) => {{
        let (RayCull { middle, half: way, margin }, (x, z), (sin, cos), (half_x, half_z)) =
            ($ray_cull, $centre, $heading, $half);
        let (x, z, half_x, half_z) = (x - middle.x, z - middle.y, half_x + margin, half_z + margin);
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
        Self { middle: from.xz() + half, half, margin: margin + HAIR }
    }

    #[inline]
    pub(crate) fn rect(self) -> QueryRect {
        let length = self.half.length();
        let along = if length > 1e-6 { self.half / length } else { Vec2::X };
        QueryRect { centre: self.middle, along, half: Vec2::new(length + self.margin, self.margin) }
    }

    /// It errs towards yes.
    #[inline(always)]
    pub(crate) fn meets(self, &SightProxy { centre, heading, half, .. }: &SightProxy) -> bool {
        let [a, b, c] = gaps!(self, (centre.x, centre.z), (heading.0.x, heading.0.y), (half.x, half.z));
        (a <= 0.0) & (b <= 0.0) & (c <= 0.0)
    }
}

/// The rectangles round four things, as columns of x, z, sine, cosine, half width and half depth.
type Four = [[f32; 4]; 6];

/// Things that many beams are tried against, four at a time.
#[derive(Default)]
pub(crate) struct Footprints<'a> {
    things: SmallVec<[&'a SightProxy; 32]>,
    fours: SmallVec<[Four; 8]>,
}

impl<'a> Footprints<'a> {
    pub(crate) fn is_empty(&self) -> bool {
        self.things.is_empty()
    }

    pub(crate) fn push(&mut self, thing: &'a SightProxy) {
        let (four, lane) = (self.things.len() / 4, self.things.len() % 4);
        if lane == 0 {
            // Every comparison with an empty lane fails.
            self.fours.push([[f32::NAN; 4]; 6]);
        }
        let SightProxy { centre, heading, half, .. } = *thing;
        for (column, value) in
            self.fours[four].iter_mut().zip([centre.x, centre.z, heading.0.x, heading.0.y, half.x, half.z])
        {
            column[lane] = value;
        }
        self.things.push(thing);
    }

    /// Those that [`RayCull::meets`].
    #[inline(always)]
    pub(crate) fn for_each_met(&self, ray_cull: RayCull, mut met: impl FnMut(&'a SightProxy)) {
        for (index, four) in self.fours.iter().enumerate() {
            let column = |which: usize| f32x4::from_array(four[which]);
            let [a, b, c] =
                gaps!(ray_cull, (column(0), column(1)), (column(2), column(3)), (column(4), column(5)));
            let mut lanes =
                (a.simd_le(f32x4::ZERO) & b.simd_le(f32x4::ZERO) & c.simd_le(f32x4::ZERO)).to_bitmask();
            while lanes != 0 {
                met(self.things[4 * index + lanes.trailing_zeros() as usize]);
                lanes &= lanes - 1;
            }
        }
    }
}
