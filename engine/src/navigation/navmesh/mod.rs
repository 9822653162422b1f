//! The navmesh: the triangles on which the middle of an agent can stand.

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
    /// Returns the point moved by `step`, which must not take the point out of its polygon.
    pub(super) fn moved_by(self, step: DVec2) -> Self {
        Self { at: self.at + step, ..self }
    }
}

pooled!(NavPoint);
pooled!((NavPoint, f32));

/// An edge of a polygon. The polygon lies on the side that `(to - from).perp()` points to.
#[derive(Clone, Copy)]
struct Edge {
    from: DVec2,
    to: DVec2,
    height: f32,
    /// The polygon on the other side of the edge, or `None` at a wall.
    neighbour: Option<u32>,
    /// For `from` and for `to`, whether that end is the corner of a wall rather than a vertex in the open.
    ends_at_wall: [bool; 2],
}

/// A part of a navmesh within which every point can be walked to from every other.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Island(u32);

#[derive(Default)]
pub(crate) struct NavMesh {
    polygons: Vec<[Edge; 3]>,
    /// The island of each polygon. A path joins two polygons if and only if they are on the same island.
    islands: Vec<u32>,
    tree: Bvh,
    /// Whether the floor is at y = 0 wherever it can be walked on.
    pub(super) is_level: bool,
}

impl NavMesh {
    fn edges(&self, polygon: u32) -> &[Edge; 3] {
        &self.polygons[polygon as usize]
    }

    /// Returns each edge once, with whether the edge is at a wall.
    pub(super) fn debug_edges(&self) -> impl Iterator<Item = ([Vec3; 2], bool)> {
        (0..self.polygons.len() as u32).flat_map(move |polygon| {
            let edges = self.edges(polygon);
            let start = |edge: &Edge| flat_point(edge.from).with_y(edge.height);
            let sides = edges.iter().zip(edges.iter().cycle().skip(1));
            let own = sides.filter(move |(edge, _)| edge.neighbour.is_none_or(|other| other > polygon));
            own.map(move |(edge, next)| ([start(edge), start(next)], edge.neighbour.is_none()))
        })
    }

    /// Returns the distance in metres from a point to the nearest edge of its polygon.
    pub(super) fn clearance_at(&self, nav_point: NavPoint) -> f32 {
        let inside = |edge: &Edge| {
            (edge.to - edge.from).perp_dot(nav_point.at - edge.from) / edge.from.distance(edge.to)
        };
        self.edges(nav_point.polygon).iter().map(inside).fold(f64::MAX, f64::min) as f32
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.polygons.is_empty()
    }

    /// Returns the island of the highest floor at `point` whose y is within `heights`.
    pub(crate) fn highest_island_at(&self, point: Vec2, heights: RangeInclusive<f32>) -> Option<Island> {
        let nav_points = self.nearest_points(point.into(), 1e-3);
        let floors =
            nav_points.iter().map(|&(nav_point, _)| (self.rough_position(nav_point).y, nav_point.polygon));
        let (_, polygon) = floors.filter(|(y, _)| heights.contains(y)).max_by(|a, b| a.0.total_cmp(&b.0))?;
        Some(Island(self.islands[polygon as usize]))
    }

    pub(super) fn are_connected(&self, a: NavPoint, b: NavPoint) -> bool {
        self.islands[a.polygon as usize] == self.islands[b.polygon as usize]
    }

    /// Returns the nearest point of each polygon within `radius` metres, on every floor, with its distance. The nearest
    /// comes first.
    pub(super) fn nearest_points(&self, point: DVec2, radius: f64) -> Scratch<(NavPoint, f32)> {
        let bounds = Aabb::new(flat_point(point - radius), flat_point(point + radius));
        let nav_points = self.tree.intersect_aabb(&bounds).filter_map(|polygon| {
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
        let mut nav_points: Scratch<_> = nav_points.collect();
        nav_points.sort_unstable_by(|a, b| a.1.total_cmp(&b.1).then(a.0.polygon.cmp(&b.0.polygon)));
        nav_points
    }

    /// Returns a point's position in world space. The y is rough, because it is only interpolated from the polygon's
    /// corners.
    pub(super) fn rough_position(&self, nav_point: NavPoint) -> Vec3 {
        let edges = self.edges(nav_point.polygon);
        // The barycentric weight of a corner is the area between the point and the opposite edge.
        let weights = [1, 2, 0].map(|opposite| {
            let Edge { from, to, .. } = edges[opposite];
            (to - from).perp_dot(nav_point.at - from).max(1e-12)
        });
        let sum: f64 = edges.iter().zip(weights).map(|(edge, weight)| weight * f64::from(edge.height)).sum();
        flat_point(nav_point.at).with_y((sum / weights.iter().sum::<f64>()) as f32)
    }

    /// Casts a ray along the navmesh towards `to`. Returns where the ray ends, and the direction of the wall that it
    /// hit, if any.
    pub(super) fn raycast(&self, from: NavPoint, to: DVec2) -> (NavPoint, Option<DVec2>) {
        let ray = to - from.at;
        let mut polygon = from.polygon;
        let outwards = |edge: &Edge| ray.perp_dot(edge.to - edge.from);
        let grazing = 1e-18 * ray.length_squared();
        // This is below 0 for the edge whose ends lie on either side of the ray.
        let miss = |edge: &Edge| ray.perp_dot(edge.from - from.at).max(-ray.perp_dot(edge.to - from.at));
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
                    return (NavPoint { polygon, at: from.at + ray * share.max(0.0) }, along.try_normalize());
                }
            }
        }
        (NavPoint { polygon, at: to }, None)
    }

    /// Returns where a step from `from` ends, sliding along any walls that the step hits.
    pub(super) fn slide(&self, mut from: NavPoint, mut step: DVec2) -> NavPoint {
        /// The slope at which a slide leads away from the wall, so that rounding cannot put the next step through the
        /// wall.
        const CLEARANCE: f64 = 1e-3;
        for _ in 0..3 {
            let (reached, wall) = self.raycast(from, from.at + step);
            let Some(wall) = wall else { return reached };
            let along = (from.at + step - reached.at).dot(wall);
            from = reached;
            step = wall * along + wall.perp() * (along.abs() * CLEARANCE);
        }
        from
    }

    pub(super) fn is_straight(&self, from: NavPoint, to: NavPoint) -> bool {
        let (reached, wall) = self.raycast(from, to.at);
        // A point on an edge belongs to the polygons on both sides.
        let is_beside = || self.edges(reached.polygon).iter().any(|edge| edge.neighbour == Some(to.polygon));
        wall.is_none() && (reached.polygon == to.polygon || is_beside())
    }
}

fn flat_point(point: DVec2) -> Vec3 {
    point.as_vec2().extend(0.0).xzy()
}
