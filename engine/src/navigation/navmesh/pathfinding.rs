//! Pathfinding: A* from edge to edge of the navmesh, and then the funnel algorithm through those edges.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::DVec2;
use rustc_hash::FxHashMap;

use super::{Edge, NavMesh, NavPoint};
use crate::base::{Scratch, pooled};

/// The metres by which a path keeps off the ends of an edge, so that the path never grazes a corner.
const CORNER_CLEARANCE: f64 = 0.12;

/// An edge that a path crosses, with its left and right ends as the walker sees them.
#[derive(Clone, Copy)]
struct Portal {
    left: DVec2,
    right: DVec2,
    into: u32,
    /// For the right end and for the left end, whether that end is beside the corner of a wall.
    ends_at_wall: [bool; 2],
}

impl Portal {
    fn through(edge: &Edge, into: u32) -> Self {
        let inset = (edge.to - edge.from).clamp_length_max(3.0 * CORNER_CLEARANCE) / 3.0;
        Self { left: edge.to - inset, right: edge.from + inset, into, ends_at_wall: edge.ends_at_wall }
    }

    /// Returns the point on the portal that makes the way from `from` to `to` shortest.
    fn crossing(self, from: DVec2, to: DVec2) -> DVec2 {
        let along = self.left - self.right;
        let [(from_share, from_off), (to_share, to_off)] = [from, to].map(|point| {
            (along.dot(point - self.right) / along.length_squared(), along.perp_dot(point - self.right).abs())
        });
        let share = from_share + (to_share - from_share) * from_off / (from_off + to_off);
        self.right + along * if share.is_finite() { share.clamp(0.0, 1.0) } else { 0.5 }
    }
}

struct PathNode {
    portal: Portal,
    at: DVec2,
    cost: f64,
    parent: Option<usize>,
}

/// A point at which a path changes direction.
struct PathCorner {
    nav_point: NavPoint,
    is_at_wall: bool,
}

pooled!(PathCorner);
pooled!(Portal);
pooled!(PathNode);

#[derive(Default)]
struct Frontier {
    /// The open list, which holds each node's estimated total cost and its index. The bits of a positive float sort as
    /// the float does.
    open: BinaryHeap<Reverse<(u64, usize)>>,
    best_by_portal: FxHashMap<(u32, u32), usize>,
}

thread_local!(static FRONTIER: RefCell<Frontier> = RefCell::default());

impl NavMesh {
    /// Finds a path, and returns its corners without its two ends.
    pub(in crate::navigation) fn turns_between(
        &self,
        start: NavPoint,
        end: NavPoint,
    ) -> Option<Scratch<NavPoint>> {
        if self.is_straight(start, end) {
            return Some(Scratch::default());
        }
        let portals = FRONTIER.with_borrow_mut(|frontier| self.portals_between(start, end, frontier))?;
        let mut turns = funnel(start.at, &portals);
        turns.retain(|turn| turn.nav_point.at != end.at);
        // The search may pass a vertex in the open on its far side, which bends the path round nothing.
        let mut kept = Scratch::<NavPoint>::default();
        for (index, turn) in turns.iter().enumerate() {
            let (before, after) = (
                kept.last().map_or(start, |&nav_point| nav_point),
                turns.get(index + 1).map_or(end, |next| next.nav_point),
            );
            if turn.is_at_wall || !self.is_straight(before, after) {
                kept.push(turn.nav_point);
            }
        }
        Some(kept)
    }

    /// Runs A*, and returns the portals that the path crosses. The last portal is the goal itself.
    fn portals_between(
        &self,
        start: NavPoint,
        end: NavPoint,
        frontier: &mut Frontier,
    ) -> Option<Scratch<Portal>> {
        let point = |nav_point: NavPoint| Portal {
            left: nav_point.at,
            right: nav_point.at,
            into: nav_point.polygon,
            ends_at_wall: [true; 2],
        };
        let mut nodes: Scratch<PathNode> =
            [PathNode { portal: point(start), at: start.at, cost: 0.0, parent: None }].into_iter().collect();
        let Frontier { open, best_by_portal } = frontier;
        open.clear();
        best_by_portal.clear();
        open.push(Reverse((0, 0)));
        while let Some(Reverse((_, index))) = open.pop() {
            let PathNode { portal: Portal { into: polygon, .. }, at, cost, parent } = nodes[index];
            let came_from = parent.map(|parent| nodes[parent].portal.into);
            if came_from.is_some_and(|from| best_by_portal[&(from, polygon)] != index) {
                continue;
            }
            if polygon == end.polygon {
                let trail = std::iter::successors(Some(&nodes[index]), |node| Some(&nodes[node.parent?]));
                let mut portals: Scratch<Portal> =
                    [point(end)].into_iter().chain(trail.map(|node| node.portal)).collect();
                portals.pop();
                portals.reverse();
                return Some(portals);
            }
            for edge in self.edges(polygon) {
                let Some(into) = edge.neighbour.filter(|&into| Some(into) != came_from) else { continue };
                let portal = Portal::through(edge, into);
                let crossing = portal.crossing(at, end.at);
                let cost = cost + at.distance(crossing);
                if best_by_portal.get(&(polygon, into)).is_none_or(|&best| cost < nodes[best].cost - 1e-3) {
                    best_by_portal.insert((polygon, into), nodes.len());
                    open.push(Reverse(((cost + crossing.distance(end.at)).to_bits(), nodes.len())));
                    nodes.push(PathNode { portal, at: crossing, cost, parent: Some(index) });
                }
            }
        }
        None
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
        turns.push(PathCorner { nav_point: NavPoint { polygon: portals[index].into, at }, is_at_wall });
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
            into: 0,
            ends_at_wall: [true; 2],
        };
        let portals: Vec<Portal> = doors.iter().map(portal).collect();
        funnel(DVec2::ZERO, &portals).iter().map(|corner| corner.nav_point.at.to_array()).collect()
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
