//! Labels the islands of a navmesh, so that a goal that cannot be reached fails without a search.
//!
//! Two points with different labels are never connected. After a rebuild the labels are mended by a bounded flood
//! fill, so a large island that is cut in two keeps one label, and there the path search finds that there is no way.

use rustc_hash::FxHashSet;

use super::mesh::NavMesh;
use super::tile::{Island, NavPoint, PolygonId};

/// The most components that one flood fill visits after a rebuild.
const MAX_VISITED: usize = 128;
/// The area, as a multiple of the body's radius squared, below which an island is the top of a piece of furniture.
const MIN_AREA: f32 = 7.0;

/// A tile's id, and the index of a component in that tile.
type ComponentId = (u32, u32);

impl NavMesh {
    pub(super) fn island_of(&self, polygon: PolygonId) -> Island {
        let tile = self.tile(polygon.tile);
        self.root(
            tile.components[tile.component_of[polygon.index as usize] as usize].island.unwrap_or_default(),
        )
    }

    pub(in crate::navigation) fn are_connected(&self, a: NavPoint, b: NavPoint) -> bool {
        self.island_of(a.polygon) == self.island_of(b.polygon)
    }

    /// Returns whether a polygon is on an island that is too small to walk on.
    pub(super) fn is_on_furniture(&self, polygon: PolygonId) -> bool {
        let least = MIN_AREA * self.body.radius.powi(2);
        let area_of = |(tile, component): ComponentId| self.tile(tile).components[component as usize].area;
        let seed = (polygon.tile, self.tile(polygon.tile).component_of[polygon.index as usize]);
        let mut area = 0.0;
        area_of(seed) < least
            && self
                .flood_fill(seed, |component| {
                    area += area_of(component);
                    area < least
                })
                .1
    }

    /// Labels the components of some tiles again. `is_whole` says that these are all the tiles.
    pub(super) fn relabel(&mut self, tiles: &[u32], is_whole: bool) {
        let components = |&tile: &u32| (0..self.tile(tile).components.len() as u32).map(move |it| (tile, it));
        let seeds: Vec<ComponentId> = tiles.iter().flat_map(components).collect();
        let mut unlabelled: FxHashSet<ComponentId> = seeds.iter().copied().collect();
        let mut has_open_island = false;
        for seed in seeds {
            if !unlabelled.contains(&seed) {
                continue;
            }
            let mut count = 0;
            let (visited, is_closed) = self.flood_fill(seed, |component| {
                unlabelled.remove(&component);
                count += 1;
                // Once all the seeds have been reached from the first, the rebuild has cut nothing off.
                is_whole || (count < MAX_VISITED && (has_open_island || !unlabelled.is_empty()))
            });
            has_open_island |= !is_closed;
            let labels =
                visited.iter().filter_map(|&(tile, it)| self.tile(tile).components[it as usize].island);
            let labels: Vec<Island> = labels.filter(|_| !is_closed).map(|label| self.root(label)).collect();
            let island = labels.iter().copied().min().unwrap_or_else(|| {
                self.island_count += 1;
                Island(self.island_count)
            });
            self.joined
                .extend(labels.into_iter().filter(|&label| label != island).map(|label| (label, island)));
            for (tile, component) in visited {
                self.nodes[tile as usize].tile.components[component as usize].island = Some(island);
            }
        }
    }

    fn root(&self, mut island: Island) -> Island {
        while let Some(&other) = self.joined.get(&island) {
            island = other;
        }
        island
    }

    /// Visits components breadth first, for as long as `visit` returns true. Returns the visited components, and
    /// whether they are the whole island.
    fn flood_fill(
        &self,
        seed: ComponentId,
        mut visit: impl FnMut(ComponentId) -> bool,
    ) -> (Vec<ComponentId>, bool) {
        let mut found = vec![seed];
        let mut known: FxHashSet<ComponentId> = [seed].into_iter().collect();
        let mut next = 0;
        while let Some(&(id, component)) = found.get(next) {
            next += 1;
            let tile = self.tile(id);
            for link in tile.links.iter().filter(|link| tile.component_of[link.owner as usize] == component) {
                let other =
                    (link.into.tile, self.tile(link.into.tile).component_of[link.into.index as usize]);
                if known.insert(other) {
                    found.push(other);
                }
            }
            if !visit((id, component)) {
                return (found, false);
            }
        }
        (found, true)
    }
}
