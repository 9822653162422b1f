//! Pathfinding: A* from edge to edge of the navmesh, and then the funnel algorithm through those edges.
//!
//! A search can stop when its budget is spent, and go on in a later tick.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::DVec2;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::mesh::NavMesh;
use super::tile::{Across, NavPoint, PolygonId, Waypoint};
use crate::base::{Scratch, pooled};

/// The share of the body's radius by which a path keeps off the ends of an edge, so that it never grazes a corner.
const CORNER_CLEARANCE: f64 = 0.4;
/// The metres from the goal within which the search is exact, and the share by which it overestimates the way beyond.
/// An exact search across a town would visit most of the town, to save a walker a few steps in a hundred.
const EXACT_METRES: f64 = 40.0;
const OVERESTIMATE: f64 = 0.15;

/// An edge as it is seen on the way through.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Portal {
    left: DVec2,
    right: DVec2,
    into: PolygonId,
    /// Whether the right end, and the left end, is beside the corner of a wall.
    ends_at_wall: [bool; 2],
}

impl Portal {
    fn at(spot: NavPoint) -> Self {
        Self { left: spot.at, right: spot.at, into: spot.polygon, ends_at_wall: [true; 2] }
    }

    fn inset(self, metres: f64) -> Self {
        let inset = (self.left - self.right).clamp_length_max(3.0 * metres) / 3.0;
        Self { left: self.left - inset, right: self.right + inset, ..self }
    }

    /// Returns the point of the portal that makes the way from `from` to `to` shortest.
    fn crossing(self, from: DVec2, to: DVec2) -> DVec2 {
        let along = self.left - self.right;
        let [(from_share, from_off), (to_share, to_off)] = [from, to].map(|point| {
            (along.dot(point - self.right) / along.length_squared(), along.perp_dot(point - self.right).abs())
        });
        let share = from_share + (to_share - from_share) * from_off / (from_off + to_off);
        self.right + along * if share.is_finite() { share.clamp(0.0, 1.0) } else { 0.5 }
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct PathNode {
    portal: Portal,
    at: DVec2,
    cost: f64,
    parent: Option<u32>,
    /// The navmesh's revision when the node was made.
    revision: u32,
}

/// A point at which a path changes direction.
struct PathCorner {
    spot: NavPoint,
    is_at_wall: bool,
}

pooled!(PathCorner);
pooled!(Portal);

pub(in crate::navigation) enum SearchState {
    /// The budget is spent.
    Running,
    /// Holds the corners of the path, without its start and its end.
    Found(Scratch<Waypoint>),
    NoWay,
}

/// One path search. Starting another search reuses the memory.
#[derive(Default, Serialize, Deserialize)]
pub(in crate::navigation) struct Search {
    nodes: Vec<PathNode>,
    /// Each open node, with the bits of its estimate. The bits of a positive float sort as the float does.
    open: BinaryHeap<Reverse<(u64, u32)>>,
    best_by_portal: FxHashMap<(PolygonId, PolygonId), u32>,
    end: Waypoint,
    /// The spot at `end`, with the revision at which it was found.
    end_spot: Option<(NavPoint, u32)>,
    /// The places of agents that block a passage.
    blockers: Vec<DVec2>,
    start_revision: u32,
}

impl Search {
    pub(in crate::navigation) fn start(
        &mut self,
        mesh: &NavMesh,
        start: NavPoint,
        end: Waypoint,
        blockers: &[DVec2],
    ) {
        self.nodes.clear();
        self.open.clear();
        self.best_by_portal.clear();
        let revision = mesh.revision;
        self.nodes.push(PathNode {
            portal: Portal::at(start),
            at: start.at,
            cost: 0.0,
            parent: None,
            revision,
        });
        self.open.push(Reverse((0, 0)));
        self.end = end;
        self.end_spot = None;
        blockers.clone_into(&mut self.blockers);
        self.start_revision = revision;
    }

    /// Expands at most `budget` nodes, and takes the number that it has expanded off `budget`.
    pub(in crate::navigation) fn run(&mut self, mesh: &NavMesh, budget: &mut u32) -> SearchState {
        if self.end_spot.is_none_or(|(spot, revision)| !mesh.is_current(spot, revision)) {
            self.end_spot = mesh.point_at(self.end).map(|spot| (spot, mesh.revision));
        }
        let Some((end, _)) = self.end_spot else { return SearchState::NoWay };
        while *budget > 0 {
            let Some(Reverse((_, index))) = self.open.pop() else { return SearchState::NoWay };
            *budget -= 1;

            let PathNode { portal: Portal { into: polygon, .. }, at, parent, revision, .. } =
                self.nodes[index as usize];
            let came_from = parent.map(|parent| self.nodes[parent as usize].portal.into);
            let is_superseded = came_from.is_some_and(|from| self.best_by_portal[&(from, polygon)] != index);
            if is_superseded || !mesh.is_current(NavPoint { polygon, at }, revision) {
                continue;
            }
            if polygon == end.polygon {
                return SearchState::Found(self.corners(mesh, index, end));
            }
            for edge in mesh.edges(polygon) {
                let (left, right, ends_at_wall) = (edge.to, edge.from, edge.ends_at_wall);
                if let Across::Polygon(neighbour) = edge.across {
                    let into = PolygonId { index: neighbour, ..polygon };
                    self.visit(mesh, index, came_from, Portal { left, right, into, ends_at_wall });
                }
                for link in mesh.tile(polygon.tile).links_of(edge) {
                    let ends_at_wall =
                        [ends_at_wall[0] && link.from == right, ends_at_wall[1] && link.to == left];
                    self.visit(
                        mesh,
                        index,
                        came_from,
                        Portal { left: link.to, right: link.from, into: link.into, ends_at_wall },
                    );
                }
            }
        }
        SearchState::Running
    }

    fn visit(&mut self, mesh: &NavMesh, parent: u32, came_from: Option<PolygonId>, portal: Portal) {
        let radius = f64::from(mesh.body.radius);
        let is_blocked_by =
            |at: &DVec2| portal.left.distance(*at).max(portal.right.distance(*at)) < 2.5 * radius;
        if Some(portal.into) == came_from || self.blockers.iter().any(is_blocked_by) {
            return;
        }
        let from = self.nodes[parent as usize];
        let portal = portal.inset(CORNER_CLEARANCE * radius);
        let at = portal.crossing(from.at, self.end.at);
        let cost = from.cost + from.at.distance(at);
        let key = (from.portal.into, portal.into);
        if self.best_by_portal.get(&key).is_none_or(|&best| cost < self.nodes[best as usize].cost - 1e-3) {
            let index = self.nodes.len() as u32;
            self.best_by_portal.insert(key, index);
            let to_go = at.distance(self.end.at);
            let estimate = cost + to_go + OVERESTIMATE * (to_go - EXACT_METRES).max(0.0);
            self.open.push(Reverse((estimate.to_bits(), index)));
            self.nodes.push(PathNode { portal, at, cost, parent: Some(parent), revision: mesh.revision });
        }
    }

    /// Returns the corners of the path that ends with a node.
    fn corners(&self, mesh: &NavMesh, last: u32, end: NavPoint) -> Scratch<Waypoint> {
        let trail = std::iter::successors(Some(&self.nodes[last as usize]), |node| {
            Some(&self.nodes[node.parent? as usize])
        });
        let mut portals: Scratch<Portal> =
            [Portal::at(end)].into_iter().chain(trail.map(|node| node.portal)).collect();
        portals.pop();
        portals.reverse();
        let start = NavPoint { polygon: self.nodes[0].portal.into, at: self.nodes[0].at };
        let mut turns = funnel(start.at, &portals);
        turns.retain(|turn| turn.spot.at != end.at);
        // A tile that has been rebuilt during the search has other polygons now, so its corners are found again.
        let current = |spot: NavPoint| {
            let is_current = mesh.is_current(spot, self.start_revision);
            if is_current {
                Some(spot)
            } else {
                mesh.nearest_points(spot.at, 1.0).first().map(|&(spot, _)| spot)
            }
        };
        // The search may pass a vertex in the open on its far side, which bends the path round nothing.
        let mut kept = Scratch::<Waypoint>::default();
        let mut before = current(start).unwrap_or(end);
        for (index, turn) in turns.iter().enumerate() {
            let after = turns.get(index + 1).and_then(|next| current(next.spot)).unwrap_or(end);
            if let Some(spot) = current(turn.spot)
                && (turn.is_at_wall
                    || !self.blockers.is_empty()
                    || !mesh.is_straight(before, mesh.waypoint(after)))
            {
                kept.push(mesh.waypoint(spot));
                before = spot;
            }
        }
        kept
    }
}

/// Runs the funnel algorithm, which narrows a funnel from portal to portal. The path turns where the funnel's sides
/// cross.
fn funnel(mut apex: DVec2, portals: &[Portal]) -> Scratch<PathCorner> {
    let mut turns = Scratch::default();
    let mut first = 0;
    while first < portals.len() {
        let (mut left, mut right) = (first, first);
        let is_left_of = |a: DVec2, b: DVec2| (b - apex).perp_dot(a - apex) > 0.0;
        let turn = portals.iter().enumerate().skip(first + 1).find_map(|(index, portal)| {
            if is_left_of(portal.right, portals[left].left) {
                return Some((left, portals[left].left, portals[left].ends_at_wall[1]));
            }
            if is_left_of(portals[right].right, portal.left) {
                return Some((right, portals[right].right, portals[right].ends_at_wall[0]));
            }
            if !is_left_of(portal.left, portals[left].left) {
                left = index;
            }
            if !is_left_of(portals[right].right, portal.right) {
                right = index;
            }
            None
        });
        let Some((index, at, is_at_wall)) = turn else { break };
        turns.push(PathCorner { spot: NavPoint { polygon: portals[index].into, at }, is_at_wall });
        apex = at;
        first = index + 1;
    }
    turns
}

#[cfg(test)]
mod tests {
    use glam::dvec2;

    use super::*;

    /// Returns the corners of the path from the origin, along +Y, through doors given as (y, least x, greatest x).
    fn corners(doors: &[(f64, f64, f64)]) -> Vec<[f64; 2]> {
        let portal = |&(y, low, high): &(f64, f64, f64)| Portal {
            left: dvec2(low, y),
            right: dvec2(high, y),
            into: PolygonId { tile: 0, index: 0 },
            ends_at_wall: [true; 2],
        };
        let portals: Vec<Portal> = doors.iter().map(portal).collect();
        funnel(DVec2::ZERO, &portals).iter().map(|corner| corner.spot.at.to_array()).collect()
    }

    #[test]
    fn a_goal_in_plain_view_needs_no_corner() {
        assert_eq!(corners(&[(1.0, -1.0, 1.0), (2.0, -0.5, 3.0), (4.0, 1.0, 1.0)]), [[0.0; 2]; 0]);
    }

    #[test]
    fn a_slalom_turns_at_the_inner_post_of_each_door() {
        let doors = [(1.0, 1.0, 2.0), (2.0, -2.0, -1.0), (3.0, 1.0, 2.0), (4.0, 0.0, 0.0)];
        assert_eq!(corners(&doors), [[1.0, 1.0], [-1.0, 2.0], [1.0, 3.0]]);
    }

    #[test]
    fn a_post_that_a_later_post_hides_is_no_corner() {
        assert_eq!(
            corners(&[(1.0, 0.5, 5.0), (2.0, 2.0, 5.0), (3.0, -9.0, 9.0), (4.0, 0.0, 0.0)]),
            [[2.0, 2.0]]
        );
    }
}
