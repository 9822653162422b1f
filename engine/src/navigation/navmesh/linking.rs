//! Links the edges on a tile's border to the polygons of the tiles beside it.

use glam::DVec2;

use super::mesh::NavMesh;
use super::tile::{Across, Edge, Link, NavPoint, PolygonId};

/// Metres that two edges must share to be linked.
const MIN_OVERLAP: f64 = 1e-6;
/// Metres by which two polygons' rough heights may differ beyond a step, where the polygons meet.
const HEIGHT_TOLERANCE: f32 = 0.3;

impl NavMesh {
    /// Returns the tiles that touch a node's square, and the tiles in the square.
    pub(super) fn tiles_around(&self, node: u32) -> Vec<u32> {
        let mut tiles = Vec::new();
        self.for_each_tile_in(self.rect(node), |tile| tiles.push(tile));
        tiles
    }

    /// Makes a tile's links to the tiles in `changed` again, and keeps its links to other tiles.
    pub(super) fn relink(&mut self, id: u32, changed: &[u32]) {
        let mut links = Vec::new();
        let mut ranges = Vec::new();
        let tile = self.tile(id);
        for &(index, side) in &tile.border {
            let edge = &tile.polygons[index as usize][usize::from(side)];
            let first = links.len();
            let is_kept = |link: &&Link| {
                !changed.contains(&link.into.tile) && self.nodes[link.into.tile as usize].children.is_none()
            };
            links.extend(tile.links_of(edge).iter().filter(is_kept));
            for &other in changed.iter().filter(|&&other| other != id) {
                self.add_links(PolygonId { tile: id, index }, edge, other, &mut links);
            }
            ranges.push(Across::Border { first: first as u32, count: (links.len() - first) as u16 });
        }
        let tile = &mut self.nodes[id as usize].tile;
        for (&(index, side), across) in tile.border.iter().zip(ranges) {
            tile.polygons[index as usize][usize::from(side)].across = across;
        }
        tile.links = links;
    }

    fn add_links(&self, owner: PolygonId, edge: &Edge, other: u32, links: &mut Vec<Link>) {
        let along = usize::from(edge.from.x == edge.to.x);
        let across = 1 - along;
        let tile = self.tile(other);
        for &(index, side) in &tile.border {
            let theirs = &tile.polygons[index as usize][usize::from(side)];
            if theirs.from[across] != edge.from[across] || theirs.to[across] != edge.from[across] {
                continue;
            }
            let low = edge.from[along].min(edge.to[along]).max(theirs.from[along].min(theirs.to[along]));
            let high = edge.from[along].max(edge.to[along]).min(theirs.from[along].max(theirs.to[along]));
            if high - low < MIN_OVERLAP {
                continue;
            }
            let point = |coordinate: f64| {
                let mut point: DVec2 = edge.from;
                point[along] = coordinate;
                point
            };
            let into = PolygonId { tile: other, index };
            let [own, their] = [owner, into]
                .map(|polygon| self.rough_height(NavPoint { polygon, at: point(low.midpoint(high)) }));
            if (own - their).abs() <= self.body.climb + HEIGHT_TOLERANCE {
                let (from, to) = if edge.from[along] < edge.to[along] { (low, high) } else { (high, low) };
                links.push(Link { from: point(from), to: point(to), owner: owner.index, into });
            }
        }
    }
}
