//! The spatial indexes of one layer: grids for static things, moving things and far agents, and a tree for large
//! things.

use glam::{Vec2, Vec3Swizzles};
use parry3d::bounding_volume::Aabb;
use parry3d::partitioning::Bvh;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::query_rect::GridEntry;
use crate::base::{Name, prefetch};
use crate::spatial::{CellGrid, Collider, GROUND_LAYER, SightProxy};

/// The layer of a target that names no layer.
pub(crate) const TARGET_LAYER: &str = "targets";
/// The edge of a grid cell in metres, unless the things in the grid are wider.
const MIN_CELL: f32 = 4.0;
/// A thing with a radius above this many metres goes in the tree, because it would widen every query of a grid.
pub(crate) const LARGE_RADIUS: f32 = 6.0;

pub(crate) type Leaves = SmallVec<[u32; 64]>;

/// A proxy that fills exactly one cache line.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[repr(align(64))]
pub(crate) struct AlignedProxy(pub(crate) Option<SightProxy>);

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct LayerGrid {
    grid: CellGrid<GridEntry>,
    /// The greatest radius of any entry in the grid, in metres.
    max_radius: f32,
    /// The metres that a thing may be from its entry.
    margin: f32,
}

impl LayerGrid {
    pub(crate) fn len(&self) -> usize {
        self.grid.len()
    }

    pub(crate) fn leaves(&self) -> impl Iterator<Item = u32> {
        self.grid.items().iter().filter(|entry| !entry.is_removed()).map(|entry| entry.leaf)
    }

    /// Rebuilds the grid from the proxies of `leaves`. Each thing may afterwards move by up to `margin` metres.
    pub(crate) fn fill(&mut self, leaves: &[u32], proxies: &[AlignedProxy], margin: f32) {
        let mut entries = Vec::with_capacity(leaves.len());
        let things = leaves.iter().filter_map(|&leaf| proxies[leaf as usize].0.as_ref());
        entries.extend(things.map(|proxy| GridEntry::of(proxy, margin)));
        self.margin = margin;
        // The bits of a positive float sort as the float does, and are quicker to compare.
        self.max_radius =
            f32::from_bits(entries.iter().map(|entry| entry.radius.to_bits()).fold(0, u32::max));
        self.grid.fill(MIN_CELL.max(2.0 * self.max_radius), &entries, |entry| entry.at);
    }

    pub(crate) fn remove(&mut self, proxy: &SightProxy) {
        // A cell is wider than twice the margin, so the corners of the margin's square reach every cell that it touches.
        let corners = [Vec2::ONE, Vec2::NEG_ONE, Vec2::new(1.0, -1.0), Vec2::new(-1.0, 1.0)];
        for corner in corners {
            let cell = self.grid.at_mut(proxy.centre.xz() + corner * self.margin);
            if let Some(entry) =
                cell.iter_mut().find(|entry| entry.leaf == proxy.thing.0.id() && !entry.is_removed())
            {
                return entry.mark_removed();
            }
        }
    }

    /// Adds the leaves that lie between two corners and pass to a list, and prefetches their proxies.
    #[inline(always)]
    pub(crate) fn gather(
        &self,
        (min, max): (Vec2, Vec2),
        proxies: &[AlignedProxy],
        passes: impl Fn(&GridEntry) -> bool,
        leaves: &mut Leaves,
    ) {
        if self.len() > 0 {
            self.grid.query((min - self.max_radius, max + self.max_radius), passes, |entry| {
                prefetch(&proxies[entry.leaf as usize]);
                leaves.push(entry.leaf);
            });
        }
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Layer {
    pub(crate) name: Name,
    /// Whether this layer holds the solid things of the targets' layer, which block sight as obstacles do.
    is_solid_targets: bool,
    /// Whether any target has been on the layer.
    pub(crate) has_targets: bool,
    pub(crate) static_grid: LayerGrid,
    pub(crate) dynamic_grid: LayerGrid,
    /// The entity indices of the things that `dynamic_grid` is built from.
    pub(crate) dynamic_leaves: Vec<u32>,
    /// The far agents that have been put in the dynamic grid since the far grid was rebuilt.
    pub(crate) far_in_dynamic_grid: Vec<u32>,
    /// The agents at the far LOD. The grid is rebuilt once in `FAR_UPDATE_SECONDS`.
    pub(crate) far_grid: LayerGrid,
    /// Whether `dynamic_grid` must be rebuilt.
    pub(crate) is_stale: bool,
    /// Whether `dynamic_leaves` lists things that have left the dynamic grid.
    pub(crate) has_stale_leaves: bool,
    pub(crate) large_tree: Bvh,
}

impl Layer {
    /// Returns an empty layer for things that have a collider such as this one.
    pub(crate) fn of(collider: &Collider) -> Self {
        Self {
            name: collider.layer.clone(),
            is_solid_targets: is_solid_target(collider),
            has_targets: false,
            static_grid: LayerGrid::default(),
            dynamic_grid: LayerGrid::default(),
            dynamic_leaves: Vec::new(),
            far_in_dynamic_grid: Vec::new(),
            far_grid: LayerGrid::default(),
            is_stale: false,
            has_stale_leaves: false,
            large_tree: Bvh::default(),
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
        (min, max): (Vec2, Vec2),
        proxies: &'a [AlignedProxy],
        found: &mut dyn FnMut(&'a SightProxy),
    ) {
        let leaves = self
            .large_tree
            .leaves(|node| node.mins().xz().cmple(max).all() && node.maxs().xz().cmpge(min).all());
        leaves.filter_map(|leaf| proxies[leaf as usize].0.as_ref()).for_each(found);
    }
}

fn is_solid_target(collider: &Collider) -> bool {
    collider.is_solid && collider.layer.as_str() == TARGET_LAYER
}

pub(crate) fn bounds(proxy: &SightProxy) -> Aabb {
    Aabb::from_half_extents(proxy.centre, proxy.half_bounds())
}
