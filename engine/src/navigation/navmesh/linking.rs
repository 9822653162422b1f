//! Links separate triangles into a navmesh.

use glam::DVec2;
use parry3d::bounding_volume::Aabb;
use parry3d::partitioning::{Bvh, BvhBuildStrategy};
use rustc_hash::{FxHashMap, FxHashSet};

use super::regions::RegionId;
use super::{Edge, NavMesh, flat_point};
use crate::spatial::tile_order;

/// A corner of a triangle, with the edge that starts there.
#[derive(Clone, Copy)]
pub(super) struct Corner {
    pub(super) at: DVec2,
    pub(super) height: f32,
    /// The region in which a neighbouring triangle may have the same edge, or `None` at a wall.
    pub(super) across: Option<RegionId>,
}

pub(super) struct Triangle {
    /// The triangle's region, which tells apart triangles that lie above each other.
    pub(super) region: RegionId,
    /// The corners, which run anticlockwise in (x, z).
    pub(super) corners: [Corner; 3],
}

impl Triangle {
    /// Returns each corner, with the far end of the edge that starts there.
    fn edges(&self) -> [(Corner, DVec2); 3] {
        std::array::from_fn(|index| (self.corners[index], self.corners[(index + 1) % 3].at))
    }
}

fn exact(point: DVec2) -> [u64; 2] {
    point.to_array().map(f64::to_bits)
}

impl NavMesh {
    pub(super) fn new(mut triangles: Vec<Triangle>) -> Self {
        // Sorting makes triangles that are neighbours on the ground neighbours in memory.
        triangles.sort_by_cached_key(|triangle| tile_order(flat_point(triangle.corners[0].at), 8.0));
        let mut owners = FxHashMap::default();
        for (triangle, index) in triangles.iter().zip(0..) {
            for (from, to) in triangle.edges() {
                owners.insert((triangle.region, exact(from.at), exact(to)), index);
            }
        }
        let edge = |(from, to): (Corner, DVec2)| Edge {
            from: from.at,
            to,
            height: from.height,
            neighbour: from.across.and_then(|other| owners.get(&(other, exact(to), exact(from.at))).copied()),
            ends_at_wall: [false; 2],
        };
        let mut polygons: Vec<[Edge; 3]> =
            triangles.iter().map(|triangle| triangle.edges().map(edge)).collect();
        let walls = polygons.iter().flatten().filter(|edge| edge.neighbour.is_none());
        let wall_vertices: FxHashSet<_> = walls.map(|edge| exact(edge.from)).collect();
        for edge in polygons.iter_mut().flatten() {
            edge.ends_at_wall = [edge.from, edge.to].map(|end| wall_vertices.contains(&exact(end)));
        }
        let bounds = polygons.iter().map(|edges| Aabb::from_points(edges.map(|edge| flat_point(edge.from))));
        let tree = Bvh::from_iter(BvhBuildStrategy::Binned, bounds.enumerate());
        Self { islands: label_islands(&polygons), polygons, tree, is_level: false }
    }
}

/// Returns the island of each polygon. Without these labels, a search for an unreachable goal would visit a whole
/// island.
fn label_islands(polygons: &[[Edge; 3]]) -> Vec<u32> {
    let mut islands = vec![u32::MAX; polygons.len()];
    for island in 0..polygons.len() as u32 {
        let mut open = vec![island];
        while let Some(index) = open.pop() {
            if islands[index as usize] == u32::MAX {
                islands[index as usize] = island;
                open.extend(polygons[index as usize].iter().filter_map(|edge| edge.neighbour));
            }
        }
    }
    islands
}
