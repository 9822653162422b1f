//! One layer's things, in four indexes: for what stays put, what moves, far agents, and what is large.

use glam::{Vec2, Vec3Swizzles};
use parry3d::bounding_volume::Aabb;
use parry3d::partitioning::Bvh;

use super::{Outline, Sheet};
use crate::world::Name;

/// Metres along a cell's edge, unless the things on a sheet are wider.
const LEAST_CELL: f32 = 4.0;
/// A thing that reaches further than these metres would widen every search of its sheet.
pub(super) const LARGE: f32 = 6.0;

/// One cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Line(pub(super) Option<Outline>);

/// Copies of outlines, with a gap for each that has changed since.
#[derive(Default)]
pub(super) struct Copies {
    sheet: Sheet<Option<Outline>>,
    /// The greatest level radius among them.
    reach: f32,
}

impl Copies {
    pub(super) fn len(&self) -> usize {
        self.sheet.len()
    }

    pub(super) fn leaves(&self) -> impl Iterator<Item = u32> {
        self.sheet.items().iter().flatten().map(|outline| outline.thing.0.id())
    }

    pub(super) fn fill(&mut self, leaves: &[u32], outlines: &[Line]) {
        let own = || leaves.iter().map(|&leaf| &outlines[leaf as usize].0);
        // The last filling's reach is good enough to choose the cells by, and saves a pass.
        if self.sheet.len() != leaves.len() {
            self.reach = own().flatten().map(Outline::level_radius).fold(0.0, f32::max);
        }
        let cell = LEAST_CELL.max(2.0 * std::mem::take(&mut self.reach));
        let places = own().map(|outline| {
            let (radius, place) =
                outline.as_ref().map(|it| (it.level_radius(), it.centre.xz())).unwrap_or_default();
            self.reach = if radius > self.reach { radius } else { self.reach };
            place
        });
        self.sheet.fill(cell, places, own().copied());
    }

    pub(super) fn strike_out(&mut self, outline: &Outline) {
        for copy in self.sheet.at_mut(outline.centre.xz()) {
            copy.take_if(|copy| copy.thing == outline.thing);
        }
    }

    #[inline(always)]
    pub(super) fn for_each_in<'a>(&'a self, least: Vec2, most: Vec2, mut found: impl FnMut(&'a Outline)) {
        self.sheet.for_each_in(
            least - self.reach,
            most + self.reach,
            #[inline(always)]
            |copy| {
                if let Some(outline) = copy {
                    found(outline);
                }
            },
        );
    }
}

pub(super) struct Layer {
    pub(super) name: Name,
    pub(super) still: Copies,
    pub(super) loose: Copies,
    /// Those that `loose` is filled with, by entity index.
    pub(super) loose_leaves: Vec<u32>,
    /// Far agents, who are drawn again only now and then.
    pub(super) far: Copies,
    pub(super) far_leaves: Vec<u32>,
    pub(super) is_stale: bool,
    pub(super) has_lost_some: bool,
    pub(super) large: Bvh,
}

impl Layer {
    pub(super) fn named(name: Name) -> Self {
        let (still, loose, loose_leaves, far, far_leaves, is_stale, has_lost_some, large) =
            Default::default();
        Self { name, still, loose, loose_leaves, far, far_leaves, is_stale, has_lost_some, large }
    }

    pub(super) fn for_each_large_in<'a>(
        &self,
        (least, most): (Vec2, Vec2),
        outlines: &'a [Line],
        found: &mut dyn FnMut(&'a Outline),
    ) {
        let leaves = self
            .large
            .leaves(|node| node.mins().xz().cmple(most).all() && node.maxs().xz().cmpge(least).all());
        leaves.filter_map(|leaf| outlines[leaf as usize].0.as_ref()).for_each(found);
    }
}

pub(super) fn bounds(outline: &Outline) -> Aabb {
    Aabb::from_half_extents(outline.centre, outline.half_bounds())
}
