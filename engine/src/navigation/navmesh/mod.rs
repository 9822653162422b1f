//! The surface that an agent's middle can be on, as triangles.

#[cfg_attr(not(feature = "navmesh"), path = "without_baking.rs")]
mod bake;
#[cfg(feature = "navmesh")]
mod contours;
#[cfg(feature = "navmesh")]
mod flat;
mod input;
#[cfg(feature = "navmesh")]
mod linking;
mod pathfinding;
#[cfg(feature = "navmesh")]
mod regions;
#[cfg(feature = "navmesh")]
mod triangulate;
#[cfg(feature = "navmesh")]
mod voxel;

use std::ops::RangeInclusive;

use glam::{DVec2, Vec2, Vec3, Vec3Swizzles};
use parry3d::bounding_volume::Aabb;
use parry3d::partitioning::Bvh;

pub(crate) use input::{BakeProgress, NavMeshInput};

use crate::base::{Scratch, pooled};

/// A point on the navmesh as (x, z). The polygon tells the floors of a building apart.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct NavPoint {
    polygon: u32,
    pub(super) at: DVec2,
}

impl NavPoint {
    /// The step must not leave its polygon.
    pub(super) fn moved_by(self, step: DVec2) -> Self {
        Self { at: self.at + step, ..self }
    }
}

pooled!(NavPoint);
pooled!((NavPoint, f32));

/// With the polygon on the side that `perp` points to.
#[derive(Clone, Copy)]
struct Edge {
    from: DVec2,
    to: DVec2,
    height: f32,
    /// `None` at a wall.
    neighbour: Option<u32>,
    /// Whether `from`, and `to`, is the corner of a wall rather than a vertex in the open.
    ends_at_wall: [bool; 2],
}

/// A part of a navmesh within which every point can be walked to from every other.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Island(u32);

#[derive(Default)]
pub(crate) struct NavMesh {
    polygons: Vec<[Edge; 3]>,
    /// A label for each polygon. Two polygons can reach each other if and only if they have the same.
    islands: Vec<u32>,
    tree: Bvh,
    /// Whether the floor is at y = 0 wherever it can be walked on.
    pub(super) is_level: bool,
}

impl NavMesh {
    fn edges(&self, polygon: u32) -> &[Edge; 3] {
        &self.polygons[polygon as usize]
    }

    /// Each edge once, with whether it is at a wall.
    pub(super) fn drawing(&self) -> impl Iterator<Item = ([Vec3; 2], bool)> {
        (0..self.polygons.len() as u32).flat_map(move |polygon| {
            let (edges, start) =
                (self.edges(polygon), |edge: &Edge| flat_point(edge.from).with_y(edge.height));
            let sides = edges.iter().zip(edges.iter().cycle().skip(1));
            let own = sides.filter(move |(edge, _)| edge.neighbour.is_none_or(|other| other > polygon));
            own.map(move |(edge, next)| ([start(edge), start(next)], edge.neighbour.is_none()))
        })
    }

    /// Metres that can be gone from a spot, in any direction, without leaving its polygon.
    pub(super) fn room_at(&self, spot: NavPoint) -> f32 {
        let inside =
            |edge: &Edge| (edge.to - edge.from).perp_dot(spot.at - edge.from) / edge.from.distance(edge.to);
        self.edges(spot.polygon).iter().map(inside).fold(f64::MAX, f64::min) as f32
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.polygons.is_empty()
    }

    /// The island of the highest floor at a point, of the floors between two heights.
    pub(crate) fn highest_island_at(&self, point: Vec2, heights: RangeInclusive<f32>) -> Option<Island> {
        let spots = self.nearest_spots(point.into(), 1e-3);
        let floors = spots.iter().map(|&(spot, _)| (self.rough_position(spot).y, spot.polygon));
        let (_, polygon) = floors.filter(|(y, _)| heights.contains(y)).max_by(|a, b| a.0.total_cmp(&b.0))?;
        Some(Island(self.islands[polygon as usize]))
    }

    pub(super) fn are_connected(&self, a: NavPoint, b: NavPoint) -> bool {
        self.islands[a.polygon as usize] == self.islands[b.polygon as usize]
    }

    /// The nearest spot of each polygon within `radius`, on every floor, nearest first.
    pub(super) fn nearest_spots(&self, point: DVec2, radius: f64) -> Scratch<(NavPoint, f32)> {
        let bounds = Aabb::new(flat_point(point - radius), flat_point(point + radius));
        let spots = self.tree.intersect_aabb(&bounds).filter_map(|polygon| {
            let edges = self.edges(polygon);
            let is_inside = edges.iter().all(|edge| (edge.to - edge.from).perp_dot(point - edge.from) > 0.0);
            let on_edges = edges.iter().map(|edge| {
                let along = edge.to - edge.from;
                edge.from
                    + along
                        * ((point - edge.from).dot(along) / along.length_squared().max(1e-18)).clamp(0.0, 1.0)
            });
            let at = if is_inside {
                point
            } else {
                on_edges.min_by(|a, b| a.distance(point).total_cmp(&b.distance(point)))?
            };
            (at.distance(point) <= radius).then(|| (NavPoint { polygon, at }, at.distance(point) as f32))
        });
        let mut spots: Scratch<_> = spots.collect();
        spots.sort_unstable_by(|a, b| a.1.total_cmp(&b.1).then(a.0.polygon.cmp(&b.0.polygon)));
        spots
    }

    /// The height is only a blend of the polygon's corners.
    pub(super) fn rough_position(&self, spot: NavPoint) -> Vec3 {
        let edges = self.edges(spot.polygon);
        // The weight of a corner is the area between the spot and the opposite edge.
        let weights = [1, 2, 0].map(|opposite| {
            let Edge { from, to, .. } = edges[opposite];
            (to - from).perp_dot(spot.at - from).max(1e-12)
        });
        let sum: f64 = edges.iter().zip(weights).map(|(edge, weight)| weight * f64::from(edge.height)).sum();
        flat_point(spot.at).with_y((sum / weights.iter().sum::<f64>()) as f32)
    }

    /// Goes straight towards `to`. Gives where it ends, and the direction of the wall that it met.
    pub(super) fn cast(&self, from: NavPoint, to: DVec2) -> (NavPoint, Option<DVec2>) {
        let (way, mut polygon) = (to - from.at, from.polygon);
        let outwards = |edge: &Edge| way.perp_dot(edge.to - edge.from);
        let grazing = 1e-18 * way.length_squared();
        // Below 0 for the edge whose ends lie on either side of the line.
        let miss = |edge: &Edge| way.perp_dot(edge.from - from.at).max(-way.perp_dot(edge.to - from.at));
        for _ in 0..=self.polygons.len() {
            let facing = self.edges(polygon).iter().filter(|edge| {
                outwards(edge) * outwards(edge).abs() > grazing * edge.from.distance_squared(edge.to)
            });
            let Some(exit) = facing.min_by(|a, b| miss(a).total_cmp(&miss(b))) else { break };
            let along = exit.to - exit.from;
            let share = along.perp_dot(from.at - exit.from) / outwards(exit);
            match exit.neighbour {
                _ if share >= 1.0 - 1e-9 => break,
                Some(neighbour) => polygon = neighbour,
                None => {
                    return (NavPoint { polygon, at: from.at + way * share.max(0.0) }, along.try_normalize());
                }
            }
        }
        (NavPoint { polygon, at: to }, None)
    }

    /// Takes a step, sliding along the walls that it meets.
    pub(super) fn slide(&self, mut from: NavPoint, mut step: DVec2) -> NavPoint {
        /// A hair away from the wall, so that rounding cannot put the next step through it.
        const CLEARANCE: f64 = 1e-3;
        for _ in 0..3 {
            let (reached, wall) = self.cast(from, from.at + step);
            let Some(wall) = wall else { return reached };
            let along = (from.at + step - reached.at).dot(wall);
            (from, step) = (reached, wall * along + wall.perp() * (along.abs() * CLEARANCE));
        }
        from
    }

    pub(super) fn is_straight(&self, from: NavPoint, to: NavPoint) -> bool {
        let (reached, wall) = self.cast(from, to.at);
        // A spot on an edge belongs to the polygons on both sides.
        let is_beside = || self.edges(reached.polygon).iter().any(|edge| edge.neighbour == Some(to.polygon));
        wall.is_none() && (reached.polygon == to.polygon || is_beside())
    }
}

fn flat_point(point: DVec2) -> Vec3 {
    point.as_vec2().extend(0.0).xzy()
}
