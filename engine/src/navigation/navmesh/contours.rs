//! Traces the outline and the holes of each region, and simplifies them so that no two edges ever cross.

use glam::IVec2;
use rerecast::CompactHeightfield;
use rustc_hash::FxHashMap;

use super::regions::{DIRECTIONS, Regions};
use super::tile::RegionId;

/// How far, in cells, a simplified wall may lie from the traced wall.
const MAX_ERROR: f32 = 1.1;
/// The corner of a cell at which its side in each direction starts, so that the cell lies to the left of the side.
const SIDE_STARTS: [IVec2; 4] = [IVec2::Y, IVec2::ONE, IVec2::X, IVec2::ZERO];

/// A vertex of a contour, with the edge that starts there.
#[derive(Clone, Copy)]
pub(super) struct Vertex {
    /// The vertex's (x, z), in cells.
    pub(super) at: IVec2,
    /// The vertex's y, in cell heights.
    pub(super) height: u16,
    /// The region on the other side of the edge, or `None` at a wall.
    pub(super) across: Option<RegionId>,
}

/// A closed ring of vertices that has its region to the left.
pub(super) type Contour = Vec<Vertex>;

/// One side of one cell on the border of a region.
struct CellSide {
    start: Vertex,
    end: IVec2,
}

/// Returns the contours of each region, in the order of the regions.
pub(super) fn trace(regions: &Regions, field: &CompactHeightfield) -> Vec<Vec<Contour>> {
    let mut borders: Vec<Vec<CellSide>> = regions.sizes.iter().map(|_| Vec::new()).collect();
    for span in regions.spans(field) {
        let Some(region) = regions.of_span[span.index] else { continue };
        for (direction, outwards) in DIRECTIONS.into_iter().enumerate() {
            let across = span.neighbour(direction, field).and_then(|other| regions.of_span[other.index]);
            if across != Some(region) {
                let at = span.column + SIDE_STARTS[direction];
                let height = field.spans[span.index].y;
                let side = CellSide { start: Vertex { at, height, across }, end: at + outwards.perp() };
                borders[region.0 as usize].push(side);
            }
        }
    }
    borders.into_iter().map(|sides| simplified(join(&sides))).collect()
}

/// Joins sides end to end. Only the vertices at which the border turns, or meets another region, are kept.
fn join(sides: &[CellSide]) -> Vec<Contour> {
    let mut unused: FxHashMap<IVec2, Vec<&CellSide>> = FxHashMap::default();
    for side in sides {
        unused.entry(side.start.at).or_default().push(side);
    }
    let mut contours = Vec::new();
    for first in sides {
        let mut ring = Vec::new();
        let mut at = first.start.at;
        while let Some(side) = unused.get_mut(&at).and_then(Vec::pop) {
            ring.push(side);
            at = side.end;
        }
        let Some(last) = ring.last() else { continue };
        let course = |side: &CellSide| (side.end - side.start.at, side.start.across);
        let pairs = [last].into_iter().chain(&ring).zip(&ring);
        contours.push(
            pairs
                .filter(|(before, side)| course(before) != course(side))
                .map(|(_, side)| side.start)
                .collect(),
        );
    }
    contours
}

/// A corner of a contour that is being simplified.
struct RingCorner {
    vertex: Vertex,
    /// The traced points that the edge from this corner stands for.
    replaced: Vec<IVec2>,
    /// How far, in cells, the wall would lie from its traced points without this corner. The error is infinite if the
    /// corner must stay.
    error: f32,
}

/// Removes the corners of walls one at a time, the least needed first.
///
/// An edge that two regions share is never changed, so both regions have the very same edge.
fn simplified(contours: Vec<Contour>) -> Vec<Contour> {
    let corner = |vertex: Vertex| RingCorner { vertex, replaced: Vec::new(), error: 0.0 };
    let mut rings: Vec<Vec<RingCorner>> =
        contours.into_iter().map(|contour| contour.into_iter().map(corner).collect()).collect();
    for ring in &mut rings {
        for index in 0..ring.len() {
            ring[index].error = error_without(index, ring);
        }
    }
    while let Some((number, index)) = least_needed(&rings) {
        if !can_remove(index, &rings[number], &rings) {
            rings[number][index].error = f32::INFINITY;
            continue;
        }
        let ring = &mut rings[number];
        let RingCorner { vertex, replaced, .. } = ring.remove(index);
        let (before, after) = ((index + ring.len() - 1) % ring.len(), index % ring.len());
        ring[before].replaced.extend(replaced.into_iter().chain([vertex.at]));
        for neighbour in [before, after] {
            ring[neighbour].error = error_without(neighbour, ring);
        }
    }
    rings.into_iter().map(|ring| ring.into_iter().map(|corner| corner.vertex).collect()).collect()
}

/// Returns the removable corner that has the least error, as the index of its ring and its index in that ring.
fn least_needed(rings: &[Vec<RingCorner>]) -> Option<(usize, usize)> {
    let corners = rings.iter().enumerate().flat_map(|(number, ring)| {
        ring.iter().enumerate().map(move |(index, corner)| (corner.error, (number, index)))
    });
    corners
        .filter(|&(error, _)| error <= MAX_ERROR)
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, place)| place)
}

fn with_neighbours(index: usize, ring: &[RingCorner]) -> [&RingCorner; 3] {
    [ring.len() - 1, 0, 1].map(|offset| &ring[(index + offset) % ring.len()])
}

fn error_without(index: usize, ring: &[RingCorner]) -> f32 {
    let [before, corner, after] = with_neighbours(index, ring);
    if before.vertex.across.or(corner.vertex.across).is_some() || before.vertex.at == after.vertex.at {
        return f32::INFINITY;
    }
    let from = before.vertex.at.as_vec2();
    let shortcut = (after.vertex.at - before.vertex.at).as_vec2();
    let distance = |point: &IVec2| {
        let offset = point.as_vec2() - from;
        offset.distance(shortcut * (offset.dot(shortcut) / shortcut.length_squared()).clamp(0.0, 1.0))
    };
    before.replaced.iter().chain(&corner.replaced).map(distance).fold(distance(&corner.vertex.at), f32::max)
}

/// Returns whether the shortcut past a corner touches no other edge. That is so if the triangle that the shortcut cuts
/// off holds no other vertex, and the shortcut is not an edge already.
fn can_remove(index: usize, ring: &[RingCorner], rings: &[Vec<RingCorner>]) -> bool {
    let [a, b, c] = with_neighbours(index, ring).map(|corner| corner.vertex.at);
    let is_in_triangle = |point: IVec2| {
        let sides = [(a, b), (b, c), (c, a)].map(|(from, to)| (to - from).perp_dot(point - from));
        let is_in_bounds = point.cmpge(a.min(b).min(c)).all() && point.cmple(a.max(b).max(c)).all();
        is_in_bounds && (sides.iter().all(|&side| side >= 0) || sides.iter().all(|&side| side <= 0))
    };
    let mut edges = rings.iter().flat_map(|ring| ring.iter().zip(ring.iter().cycle().skip(1)));
    edges.all(|(start, end)| {
        let (from, to) = (start.vertex.at, end.vertex.at);
        let is_own = std::ptr::eq(start, &ring[index]) || from == a || from == c;
        (is_own || !is_in_triangle(from)) && (from, to) != (a, c) && (from, to) != (c, a)
    })
}
