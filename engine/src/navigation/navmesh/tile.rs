//! One tile of a navmesh, and the handles that point into tiles.

use glam::{DVec2, IVec2, Vec2, Vec3, Vec3Swizzles};
use parry3d::bounding_volume::Aabb;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use crate::base::pooled;

/// Voxel cells along the edge of the smallest tile.
pub(super) const TILE_CELLS: i32 = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct PolygonId {
    pub(super) tile: u32,
    pub(super) index: u32,
}

/// A point on the navmesh as (x, z). The polygon tells storeys apart, and is valid until its tile is rebuilt.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::navigation) struct NavPoint {
    pub(super) polygon: PolygonId,
    pub(in crate::navigation) at: DVec2,
}

impl NavPoint {
    /// Moves the point by a step that must not leave the point's polygon.
    pub(in crate::navigation) fn moved_by(self, step: DVec2) -> Self {
        Self { at: self.at + step, ..self }
    }
}

/// A point of a path as (x, z). The rough height tells storeys apart, so a waypoint outlives a rebuild.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(in crate::navigation) struct Waypoint {
    pub(in crate::navigation) at: DVec2,
    pub(in crate::navigation) height: f32,
}

pooled!(Waypoint);
pooled!((NavPoint, f32));

/// A part of a navmesh within which every point can be walked to from every other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Island(pub(super) u32);

/// A rectangle on the ground, as its least and its greatest (x, z).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Rect {
    pub(super) min: DVec2,
    pub(super) max: DVec2,
}

impl Rect {
    pub(super) fn of(bounds: Aabb) -> Self {
        Self { min: bounds.mins.xz().into(), max: bounds.maxs.xz().into() }
    }

    pub(super) fn grown(self, metres: f64) -> Self {
        Self { min: self.min - metres, max: self.max + metres }
    }

    pub(super) fn meets(self, other: Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }

    pub(super) fn clipped(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    /// Returns the box over the rectangle, at every height.
    pub(super) fn column(self) -> Aabb {
        Aabb::new(flat_point(self.min).with_y(-1e9), flat_point(self.max).with_y(1e9))
    }

    /// Returns the corners, anticlockwise.
    pub(super) fn corners(self) -> [DVec2; 4] {
        [self.min, self.min.with_x(self.max.x), self.max, self.max.with_x(self.min.x)]
    }

    /// Returns whether a segment lies along one of the rectangle's sides.
    pub(super) fn has_on_side(self, from: DVec2, to: DVec2) -> bool {
        (0..2).any(|axis| from[axis] == to[axis] && [self.min[axis], self.max[axis]].contains(&from[axis]))
    }

    /// Clips a convex polygon to the rectangle. A point that the clip makes lies exactly on a side.
    pub(super) fn clip(self, mut polygon: Vec<DVec2>) -> Vec<DVec2> {
        for (axis, limit, sign) in
            [(0, self.min.x, 1.0), (0, self.max.x, -1.0), (1, self.min.y, 1.0), (1, self.max.y, -1.0)]
        {
            let depth = |point: DVec2| sign * (point[axis] - limit);
            if polygon.iter().all(|&point| depth(point) >= 0.0) {
                continue;
            }
            let mut kept = Vec::with_capacity(polygon.len() + 1);
            for (from, to) in ring_edges(&polygon) {
                if depth(from) >= 0.0 {
                    kept.push(from);
                }
                if depth(from) * depth(to) < 0.0 {
                    let mut crossing = from + (to - from) * (depth(from) / (depth(from) - depth(to)));
                    crossing[axis] = limit;
                    kept.push(crossing);
                }
            }
            polygon = kept;
        }
        polygon
    }
}

/// Returns each edge of a closed ring of points.
pub(super) fn ring_edges<T: Copy>(ring: &[T]) -> impl Iterator<Item = (T, T)> {
    ring.iter().copied().zip(ring.iter().copied().cycle().skip(1))
}

pub(super) fn flat_point(point: DVec2) -> Vec3 {
    point.as_vec2().extend(0.0).xzy()
}

/// A square of the quadtree, counted in smallest tiles from the navmesh's origin.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Square {
    pub(super) min: IVec2,
    pub(super) size: i32,
}

impl Square {
    pub(super) fn quarters(self) -> [Self; 4] {
        let size = self.size / 2;
        [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE]
            .map(|corner| Self { min: self.min + corner * size, size })
    }
}

/// What lies on the other side of an edge.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum Across {
    Wall,
    /// The polygon with this index in the same tile.
    Polygon(u32),
    /// The tile's border. The edge has `count` links, from index `first`, and is a wall where it has no link.
    Border {
        first: u32,
        count: u16,
    },
}

/// An edge, whose polygon is on the side that `perp` points to.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Edge {
    pub(super) from: DVec2,
    pub(super) to: DVec2,
    /// The rough y of `from`.
    pub(super) height: f32,
    pub(super) across: Across,
    /// Whether `from`, and `to`, is the corner of a wall rather than a vertex in the open.
    pub(super) ends_at_wall: [bool; 2],
}

/// A stretch of a border edge that leads into another tile. The stretch runs the same way as the edge.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Link {
    pub(super) from: DVec2,
    pub(super) to: DVec2,
    /// The index of the polygon that has the edge.
    pub(super) owner: u32,
    pub(super) into: PolygonId,
}

/// Where the heights of a tile's polygons come from.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(super) enum Surface {
    /// The floor is at y = 0 everywhere, and has no storey above it.
    #[default]
    Level,
    /// The first so many polygons lie on the ground, however the ground rolls between their corners.
    /// The other polygons have the heights of their corners.
    OnGround(u32),
}

/// The polygons of one tile that can be walked between without leaving the tile.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Component {
    /// Square metres.
    pub(super) area: f32,
    /// `None` until the new tile has been labelled.
    pub(super) island: Option<Island>,
}

/// A corner of a triangle, with the edge that starts there.
#[derive(Clone, Copy)]
pub(super) struct Corner {
    pub(super) at: DVec2,
    pub(super) height: f32,
    /// The region in which a neighbour may have the same edge. `None` at a wall.
    pub(super) across: Option<RegionId>,
}

/// Regions tell apart the triangles of one tile that lie above each other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct RegionId(pub(super) u32);

pub(super) struct Triangle {
    pub(super) region: RegionId,
    /// Anticlockwise, as (x, z).
    pub(super) corners: [Corner; 3],
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Tile {
    pub(super) polygons: Vec<[Edge; 3]>,
    /// The least and the greatest (x, z) of each polygon, from the tile's least corner.
    pub(super) bounds: Vec<[Vec2; 2]>,
    /// The index of each polygon's component.
    pub(super) component_of: Vec<u32>,
    pub(super) components: Vec<Component>,
    /// The polygon and the side of each edge that lies on the border.
    pub(super) border: Vec<(u32, u8)>,
    pub(super) links: Vec<Link>,
    pub(super) surface: Surface,
    /// The navmesh's revision after this tile was put in.
    pub(super) revision: u32,
}

impl Tile {
    /// Joins loose triangles that lie within `rect`.
    pub(super) fn new(triangles: &[Triangle], rect: Rect, surface: Surface) -> Self {
        let exact = |point: DVec2| point.to_array().map(f64::to_bits);
        let sides = |triangle: &Triangle| -> [(Corner, DVec2); 3] {
            std::array::from_fn(|side| (triangle.corners[side], triangle.corners[(side + 1) % 3].at))
        };
        let mut owners = FxHashMap::default();
        owners.reserve(3 * triangles.len());
        for (triangle, index) in triangles.iter().zip(0..) {
            for (from, to) in sides(triangle) {
                owners.insert((triangle.region, exact(from.at), exact(to)), index);
            }
        }
        let edge = |(from, to): (Corner, DVec2)| {
            let across = match from.across {
                Some(_) if rect.has_on_side(from.at, to) => Across::Border { first: 0, count: 0 },
                Some(region) if let Some(&owner) = owners.get(&(region, exact(to), exact(from.at))) => {
                    Across::Polygon(owner)
                }
                _ => Across::Wall,
            };
            Edge { from: from.at, to, height: from.height, across, ends_at_wall: [false; 2] }
        };
        let mut tile = Self {
            polygons: triangles.iter().map(|it| sides(it).map(edge)).collect(),
            surface,
            ..Self::default()
        };
        let walls = tile.polygons.iter().flatten().filter(|edge| edge.across == Across::Wall);
        let wall_vertices: FxHashSet<_> = walls.flat_map(|edge| [exact(edge.from), exact(edge.to)]).collect();
        for (edges, index) in tile.polygons.iter_mut().zip(0..) {
            let [a, b, c] = edges.map(|edge| (edge.from - rect.min).as_vec2());
            tile.bounds.push([a.min(b).min(c), a.max(b).max(c)]);
            for (edge, side) in edges.iter_mut().zip(0..) {
                edge.ends_at_wall = [edge.from, edge.to].map(|end| wall_vertices.contains(&exact(end)));
                if let Across::Border { .. } = edge.across {
                    tile.border.push((index, side));
                }
            }
        }
        tile.find_components();
        tile
    }

    fn find_components(&mut self) {
        self.component_of = vec![u32::MAX; self.polygons.len()];
        let mut open = Vec::new();
        for seed in 0..self.polygons.len() {
            if self.component_of[seed] != u32::MAX {
                continue;
            }
            let mut area = 0.0;
            open.push(seed);
            while let Some(index) = open.pop() {
                if self.component_of[index] != u32::MAX {
                    continue;
                }
                self.component_of[index] = self.components.len() as u32;
                let [a, b, c] = self.polygons[index].map(|edge| edge.from);
                area += (b - a).perp_dot(c - a) as f32 / 2.0;
                for edge in &self.polygons[index] {
                    if let Across::Polygon(neighbour) = edge.across {
                        open.push(neighbour as usize);
                    }
                }
            }
            self.components.push(Component { area, island: None });
        }
    }

    pub(super) fn links_of(&self, edge: &Edge) -> &[Link] {
        match edge.across {
            Across::Border { first, count } => &self.links[first as usize..][..usize::from(count)],
            Across::Wall | Across::Polygon(_) => &[],
        }
    }
}
