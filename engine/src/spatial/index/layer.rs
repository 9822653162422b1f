//! One layer's things, in four indexes: for what stays put, what moves, far agents, and what is large.

use glam::{Vec2, Vec3Swizzles};
use parry3d::bounding_volume::Aabb;
use parry3d::partitioning::Bvh;

use super::query_rect::GridEntry;
use crate::base::Name;
use crate::spatial::{CellGrid, Collider, GROUND_LAYER, SightProxy};

/// The layer of a target that names none.
pub(crate) const TARGET_LAYER: &str = "targets";
/// Metres along a cell's edge, unless the things on a grid are wider.
const MIN_CELL: f32 = 4.0;
/// A thing that reaches further than these metres would widen every search of its grid.
pub(crate) const LARGE: f32 = 6.0;

/// One cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Line(pub(crate) Option<SightProxy>);

#[derive(Default)]
pub(crate) struct LayerGrid {
    grid: CellGrid<GridEntry>,
    /// The greatest radius among them.
    reach: f32,
    /// Those for the next filling.
    pub(crate) coming: Vec<GridEntry>,
}

impl LayerGrid {
    pub(crate) fn len(&self) -> usize {
        self.grid.len()
    }

    pub(crate) fn leaves(&self) -> impl Iterator<Item = u32> {
        self.grid.items().iter().filter(|entry| !entry.is_struck_out()).map(|entry| entry.leaf)
    }

    /// With those that are coming, and these.
    pub(crate) fn fill(&mut self, leaves: &[u32], proxies: &[Line]) {
        self.coming
            .extend(leaves.iter().filter_map(|&leaf| proxies[leaf as usize].0.as_ref()).map(GridEntry::of));
        // The bits of a positive float sort as the float does, and are quicker to compare.
        self.reach = f32::from_bits(self.coming.iter().map(|entry| entry.radius.to_bits()).fold(0, u32::max));
        self.grid.fill(MIN_CELL.max(2.0 * self.reach), &self.coming, |entry| entry.at);
        self.coming.clear();
    }

    pub(crate) fn strike_out(&mut self, proxy: &SightProxy) {
        let entries = self.grid.at_mut(proxy.centre.xz()).iter_mut();
        entries.filter(|entry| entry.leaf == proxy.thing.0.id()).for_each(GridEntry::strike_out);
    }

    #[inline(always)]
    pub(crate) fn query<'a>(
        &self,
        (least, most): (Vec2, Vec2),
        proxies: &'a [Line],
        passes: impl Fn(&GridEntry) -> bool,
        found: &mut impl FnMut(&'a SightProxy),
    ) {
        if self.len() > 0 {
            self.grid.query(
                (least - self.reach, most + self.reach),
                passes,
                #[inline(always)]
                |entry| {
                    if let Some(proxy) = &proxies[entry.leaf as usize].0 {
                        found(proxy);
                    }
                },
            );
        }
    }
}

pub(crate) struct Layer {
    pub(crate) name: Name,
    /// Whether it is the part of the targets' layer that is solid, and so blocks sight as obstacles do.
    is_solid_targets: bool,
    pub(crate) still: LayerGrid,
    pub(crate) loose: LayerGrid,
    /// Those that `loose` is filled with, by entity index.
    pub(crate) loose_leaves: Vec<u32>,
    /// Far agents, who are drawn again only now and then.
    pub(crate) far: LayerGrid,

    pub(crate) is_stale: bool,
    pub(crate) has_lost_some: bool,
    pub(crate) large: Bvh,
}

impl Layer {
    /// An empty layer for things such as this one.
    pub(crate) fn of(collider: &Collider) -> Self {
        Self {
            name: collider.layer.clone(),
            is_solid_targets: is_solid_target(collider),
            still: LayerGrid::default(),
            loose: LayerGrid::default(),
            loose_leaves: Vec::new(),
            far: LayerGrid::default(),
            is_stale: false,
            has_lost_some: false,
            large: Bvh::default(),
        }
    }

    pub(crate) fn holds(&self, collider: &Collider) -> bool {
        self.name == collider.layer && self.is_solid_targets == is_solid_target(collider)
    }

    #[inline]
    pub(crate) fn is_among(&self, layers: &[Name]) -> bool {
        layers.contains(&self.name)
            || (self.is_solid_targets && layers.iter().any(|it| it.as_str() == GROUND_LAYER))
    }

    pub(crate) fn for_each_large_in<'a>(
        &self,
        (least, most): (Vec2, Vec2),
        proxies: &'a [Line],
        found: &mut dyn FnMut(&'a SightProxy),
    ) {
        let leaves = self
            .large
            .leaves(|node| node.mins().xz().cmple(most).all() && node.maxs().xz().cmpge(least).all());
        leaves.filter_map(|leaf| proxies[leaf as usize].0.as_ref()).for_each(found);
    }
}

fn is_solid_target(collider: &Collider) -> bool {
    collider.is_solid && collider.layer.as_str() == TARGET_LAYER
}

pub(crate) fn bounds(proxy: &SightProxy) -> Aabb {
    Aabb::from_half_extents(proxy.centre, proxy.half_bounds())
}
