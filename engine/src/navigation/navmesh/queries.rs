//! Finds points on a navmesh, and casts and slides along it.

use std::ops::RangeInclusive;

use glam::{DVec2, Vec2, Vec3};

use super::mesh::NavMesh;
use super::tile::{
    Across, Edge, Island, NavPoint, PolygonId, Rect, Surface, Waypoint, flat_point, ring_edges,
};
use crate::base::Scratch;

/// The longest piece, in metres, of an edge that is drawn over rolling ground.
const DRAWN_PIECE: f64 = 2.0;

impl NavMesh {
    /// Returns whether a body can walk anywhere on the navmesh.
    pub(crate) fn has_floor(&self) -> bool {
        self.debug_edges().next().is_some()
    }

    /// Returns whether a body has a floor within `radius` metres of its feet, on their storey.
    pub(crate) fn has_floor_near(&self, feet: Vec3, radius: f32) -> bool {
        let near = self.nearest_points(DVec2::new(feet.x.into(), feet.z.into()), radius.into());
        near.iter().any(|&(spot, distance)| (self.rough_height(spot) - feet.y).abs() < 1.0 + distance)
    }

    /// Returns each edge, with whether the edge is at a wall.
    pub(in crate::navigation) fn debug_edges(&self) -> impl Iterator<Item = ([Vec3; 2], bool)> {
        let polygons = (0..self.nodes.len() as u32).flat_map(|tile| {
            (0..self.tile(tile).polygons.len() as u32).map(move |index| PolygonId { tile, index })
        });
        polygons.filter(|&polygon| !self.is_on_furniture(polygon)).flat_map(move |polygon| {
            let tile = self.tile(polygon.tile);
            let is_draped = matches!(tile.surface, Surface::OnGround(count) if polygon.index < count);
            let own = ring_edges(self.edges(polygon)).filter(
                move |(edge, _)| !matches!(edge.across, Across::Polygon(other) if other < polygon.index),
            );
            own.flat_map(move |(edge, _)| {
                let is_wall = !matches!(edge.across, Across::Polygon(_)) && tile.links_of(&edge).is_empty();
                let pieces = if is_draped {
                    (edge.from.distance(edge.to) / DRAWN_PIECE).clamp(1.0, 16.0) as u32
                } else {
                    1
                };
                let point = move |piece: u32| {
                    let at = edge.from.lerp(edge.to, f64::from(piece) / f64::from(pieces));
                    flat_point(at).with_y(self.rough_height(NavPoint { polygon, at }))
                };
                (0..pieces).map(move |piece| ([point(piece), point(piece + 1)], is_wall))
            })
        })
    }

    /// Returns the metres that can be gone from a spot, in any direction, without leaving its polygon.
    pub(in crate::navigation) fn clearance_at(&self, spot: NavPoint) -> f32 {
        let inside =
            |edge: &Edge| (edge.to - edge.from).perp_dot(spot.at - edge.from) / edge.from.distance(edge.to);
        self.edges(spot.polygon).iter().map(inside).fold(f64::MAX, f64::min) as f32
    }

    /// Returns the island of the highest floor at a point, of the floors between two heights.
    pub(crate) fn highest_island_at(&self, point: Vec2, heights: RangeInclusive<f32>) -> Option<Island> {
        let spots = self.nearest_points(point.into(), 1e-3);
        let floors = spots.iter().map(|&(spot, _)| (self.rough_height(spot), spot.polygon));
        let (_, polygon) = floors.filter(|(y, _)| heights.contains(y)).max_by(|a, b| a.0.total_cmp(&b.0))?;
        Some(self.island_of(polygon))
    }

    /// Returns the nearest spot of each polygon within `radius`, on every floor, with its distance, nearest first.
    pub(in crate::navigation) fn nearest_points(
        &self,
        point: DVec2,
        radius: f64,
    ) -> Scratch<(NavPoint, f32)> {
        let mut spots = Scratch::<(NavPoint, f32)>::default();
        let rect = Rect { min: point, max: point }.grown(radius);
        self.for_each_tile_in(rect, |tile| {
            let local = (point - self.rect(tile).min).as_vec2();
            // The bounds are in `f32`, which is coarse in a tile that is kilometres wide.
            let reach = radius as f32 + 1e-3 + 1e-6 * local.abs().max_element();
            for (&[least, most], index) in self.tile(tile).bounds.iter().zip(0..) {
                if (local + reach).cmplt(least).any() || (local - reach).cmpgt(most).any() {
                    continue;
                }
                let polygon = PolygonId { tile, index };
                let at = nearest_in(self.edges(polygon), point);
                if at.distance(point) <= radius && !self.is_on_furniture(polygon) {
                    spots.push((NavPoint { polygon, at }, at.distance(point) as f32));
                }
            }
        });
        spots.sort_unstable_by(|a, b| a.1.total_cmp(&b.1).then(a.0.polygon.cmp(&b.0.polygon)));
        spots
    }

    /// Finds the spot for a waypoint. Returns `None` if a rebuild has taken the floor there away.
    pub(in crate::navigation) fn point_at(&self, waypoint: Waypoint) -> Option<NavPoint> {
        let spots = self.nearest_points(waypoint.at, 1e-3);
        spots.iter().map(|&(spot, _)| spot).find(|&spot| self.is_on_storey(spot, waypoint.height))
    }

    fn is_on_storey(&self, spot: NavPoint, height: f32) -> bool {
        (self.rough_height(spot) - height).abs() < 0.4 + 0.4 * self.body.height
    }

    /// Goes straight towards `to`. Returns where the way ends, and the direction of the wall that ended it.
    pub(in crate::navigation) fn raycast(&self, from: NavPoint, to: DVec2) -> (NavPoint, Option<DVec2>) {
        let way = to - from.at;
        let mut polygon = from.polygon;
        let outwards = |edge: &Edge| way.perp_dot(edge.to - edge.from);
        let grazing = 1e-18 * way.length_squared();
        // This is below 0 for the edge whose ends lie on either side of the line.
        let miss = |edge: &Edge| way.perp_dot(edge.from - from.at).max(-way.perp_dot(edge.to - from.at));
        for _ in 0..=self.polygon_count {
            let facing = self.edges(polygon).iter().filter(|edge| {
                outwards(edge) * outwards(edge).abs() > grazing * edge.from.distance_squared(edge.to)
            });
            let Some(exit) = facing.min_by(|a, b| miss(a).total_cmp(&miss(b))) else { break };
            let along = exit.to - exit.from;
            let share = along.perp_dot(from.at - exit.from) / outwards(exit);
            if share >= 1.0 - 1e-9 {
                break;
            }
            if let Across::Polygon(index) = exit.across {
                polygon.index = index;
                continue;
            }
            let at = from.at + way * share.max(0.0);
            let mut links = self.tile(polygon.tile).links_of(exit).iter();
            match links.find(|link| (at - link.from).dot(at - link.to) <= 1e-9) {
                Some(link) => polygon = link.into,
                None => return (NavPoint { polygon, at }, along.try_normalize()),
            }
        }
        (NavPoint { polygon, at: to }, None)
    }

    /// Takes a step, sliding along the walls that the step meets.
    pub(in crate::navigation) fn slide(&self, mut from: NavPoint, mut step: DVec2) -> NavPoint {
        /// A slide leaves the wall by this share of its length, so that rounding cannot put the next step through the wall.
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

    /// Returns whether a waypoint can be walked to in a straight line.
    pub(in crate::navigation) fn is_straight(&self, from: NavPoint, to: Waypoint) -> bool {
        let (reached, wall) = self.raycast(from, to.at);
        (wall.is_none() || reached.at.distance(to.at) < 1e-6) && self.is_on_storey(reached, to.height)
    }

    /// Returns the metres that can be gone from a spot in a unit direction, up to `most`.
    pub(in crate::navigation) fn clearance_towards(&self, from: NavPoint, direction: Vec2, most: f32) -> f32 {
        self.raycast(from, from.at + DVec2::from(direction * most)).0.at.distance(from.at) as f32
    }
}

fn nearest_in(edges: &[Edge; 3], point: DVec2) -> DVec2 {
    if edges.iter().all(|edge| (edge.to - edge.from).perp_dot(point - edge.from) > 0.0) {
        return point;
    }
    let on_edges = edges.iter().map(|edge| {
        let along = edge.to - edge.from;
        edge.from
            + along * ((point - edge.from).dot(along) / along.length_squared().max(1e-18)).clamp(0.0, 1.0)
    });
    on_edges.min_by(|a, b| a.distance_squared(point).total_cmp(&b.distance_squared(point))).unwrap_or(point)
}
