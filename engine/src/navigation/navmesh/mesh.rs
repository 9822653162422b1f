//! The quadtree of tiles that makes up one navmesh.

use glam::{DVec2, IVec2, Vec2};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::body_size::BodySize;
use super::tile::{
    Edge, Island, NavPoint, PolygonId, Rect, Square, Surface, TILE_CELLS, Tile, Waypoint, flat_point,
};
use crate::base::prefetch;
use crate::spatial::Ground;

/// Metres along a voxel's edge, for a body of human size or less.
const CELL: f64 = 0.1;
/// The most cells in a body's radius. A larger body gets larger cells, and so larger tiles.
const MAX_RADIUS_CELLS: f64 = 6.0;

/// What the ground is like under a square of the quadtree. The ground never changes under a navmesh.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(super) enum GroundKind {
    #[default]
    Unknown,
    None,
    /// One unbroken surface with no slope that is too steep.
    Open,
    /// A landscape with steep slopes but no walls, in a level so large that it gets coarse voxels.
    Coarse,
    /// Walls, stairs, holes or storeys, which need fine voxels.
    Detailed,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct QuadNode {
    /// Empty unless the node is a leaf.
    pub(super) tile: Tile,
    pub(super) square: Square,
    /// The index of the first of four children.
    pub(super) children: Option<u32>,
    pub(super) ground: GroundKind,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct NavMesh {
    pub(in crate::navigation) body: BodySize,
    /// Counts the tiles that have been replaced.
    pub(in crate::navigation) revision: u32,
    #[serde(skip, default = "no_ground")]
    pub(super) ground: Ground,
    /// The root is first. A node's index is its tile's id.
    pub(super) nodes: Vec<QuadNode>,
    origin: DVec2,
    /// Metres along a fine voxel's edge.
    pub(super) cell: f64,
    pub(super) polygon_count: usize,
    /// For each island that has been joined to another, that other island.
    pub(super) joined: FxHashMap<Island, Island>,
    pub(super) island_count: u32,
}

fn no_ground() -> Ground {
    Ground::Host
}

/// The differences between a navmesh and the bake that it began as.
#[derive(Serialize, Deserialize)]
pub(in crate::navigation) struct MeshChanges {
    /// The navmesh without its nodes.
    shell: NavMesh,
    changed_nodes: Vec<(usize, QuadNode)>,
}

impl MeshChanges {
    pub(in crate::navigation) fn between(baked: &[NavMesh], mesh: &NavMesh) -> Self {
        let base = baked.iter().find(|base| base.body == mesh.body).map_or(&[][..], |base| &base.nodes);
        let changed = mesh.nodes.iter().enumerate().filter(|&(index, node)| base.get(index) != Some(node));
        Self {
            shell: NavMesh { ground: no_ground(), nodes: Vec::new(), joined: mesh.joined.clone(), ..*mesh },
            changed_nodes: changed.map(|(index, node)| (index, node.clone())).collect(),
        }
    }

    pub(in crate::navigation) fn applied_to(self, baked: &[NavMesh], ground: &Ground) -> Option<NavMesh> {
        let base = baked.iter().find(|base| base.body == self.shell.body);
        let mut nodes = base.map(|base| base.nodes.clone()).unwrap_or_default();
        for (index, node) in self.changed_nodes {
            nodes.extend((index == nodes.len()).then(QuadNode::default));
            *nodes.get_mut(index)? = node;
        }
        Some(NavMesh { ground: ground.clone(), nodes, ..self.shell })
    }
}

impl NavMesh {
    /// Returns a navmesh with one empty tile that covers a rectangle.
    pub(super) fn covering(extent: Rect, ground: Ground, body: BodySize) -> Self {
        let cell = CELL * (f64::from(body.radius) / CELL / MAX_RADIUS_CELLS).log2().ceil().max(0.0).exp2();
        let Rect { min: origin, max } = extent.grown(1.0);
        let tiles = ((max - origin).max_element() / (cell * f64::from(TILE_CELLS))).ceil() as u32;
        let square = Square { min: IVec2::ZERO, size: tiles.next_power_of_two() as i32 };
        Self {
            body,
            ground,
            nodes: vec![QuadNode { square, ..QuadNode::default() }],
            origin,
            cell,
            ..Self::default()
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.polygon_count == 0
    }

    /// Returns the (x, z) of a corner of the grid of fine voxels. Every tile gets the very same numbers for a border.
    pub(super) fn grid_point(&self, cells: IVec2) -> DVec2 {
        self.origin + cells.as_dvec2() * self.cell
    }

    pub(super) fn rect(&self, tile: u32) -> Rect {
        let Square { min, size } = self.nodes[tile as usize].square;
        Rect { min: self.grid_point(min * TILE_CELLS), max: self.grid_point((min + size) * TILE_CELLS) }
    }

    #[inline]
    pub(super) fn tile(&self, tile: u32) -> &Tile {
        &self.nodes[tile as usize].tile
    }

    #[inline]
    pub(super) fn edges(&self, polygon: PolygonId) -> &[Edge; 3] {
        &self.tile(polygon.tile).polygons[polygon.index as usize]
    }

    /// Prefetches the tile of a point in stage 0, and then its polygon. The point may be out of date.
    #[inline]
    pub(in crate::navigation) fn prefetch(
        &self,
        NavPoint { polygon, .. }: NavPoint,
        stage: usize,
    ) -> Option<()> {
        let tile = &self.nodes.get(polygon.tile as usize)?.tile;
        match stage {
            0 => prefetch(tile),
            _ => prefetch(tile.polygons.get(polygon.index as usize)?),
        }
        Some(())
    }

    /// Calls `found` for each tile that touches a rectangle.
    pub(super) fn for_each_tile_in(&self, rect: Rect, mut found: impl FnMut(u32)) {
        let mut open = smallvec::SmallVec::<[u32; 32]>::new();
        open.extend((!self.nodes.is_empty()).then_some(0));
        while let Some(node) = open.pop() {
            match self.nodes[node as usize].children {
                _ if !self.rect(node).meets(rect) => {}
                Some(first) => open.extend((first..first + 4).rev()),
                None => found(node),
            }
        }
    }

    /// Gives a leaf four empty children, and returns their ids.
    pub(super) fn split(&mut self, tile: u32) -> std::ops::Range<u32> {
        let first = self.nodes.len() as u32;
        let node = &mut self.nodes[tile as usize];
        node.children = Some(first);
        let ground = if matches!(node.ground, GroundKind::Open | GroundKind::None) {
            node.ground
        } else {
            GroundKind::Unknown
        };
        let quarters = node.square.quarters();
        self.nodes.extend(quarters.map(|square| QuadNode { square, ground, ..QuadNode::default() }));
        first..first + 4
    }

    /// Puts a tile in place of another, and links it to nothing yet.
    pub(super) fn put(&mut self, id: u32, tile: Tile) {
        self.revision += 1;
        self.polygon_count += tile.polygons.len();
        let old =
            std::mem::replace(&mut self.nodes[id as usize].tile, Tile { revision: self.revision, ..tile });
        self.polygon_count -= old.polygons.len();
    }

    /// Returns whether a point that was found at this revision of the navmesh is still valid.
    #[inline]
    pub(in crate::navigation) fn is_current(&self, spot: NavPoint, revision: u32) -> bool {
        revision == self.revision || self.tile(spot.polygon.tile).revision <= revision
    }

    /// Returns whether the floor of a point's whole tile is at y = 0.
    #[inline]
    pub(in crate::navigation) fn is_level(&self, spot: NavPoint) -> bool {
        self.tile(spot.polygon.tile).surface == Surface::Level
    }

    /// Returns whether a point's polygon lies on the ground itself, with no solid to stand on.
    #[inline]
    pub(in crate::navigation) fn is_on_ground(&self, spot: NavPoint) -> bool {
        matches!(self.tile(spot.polygon.tile).surface, Surface::OnGround(count) if spot.polygon.index < count)
    }

    /// Returns the y of the floor at a point, closely enough to tell the storey.
    pub(in crate::navigation) fn rough_height(&self, spot: NavPoint) -> f32 {
        match self.tile(spot.polygon.tile).surface {
            Surface::Level => return 0.0,
            Surface::OnGround(count) if spot.polygon.index < count => {
                return self.ground.height_at(flat_point(spot.at));
            }
            Surface::OnGround(_) => {}
        }
        let edges = self.edges(spot.polygon);
        // The weight of a corner is the area between the spot and the opposite edge.
        let weights = [1, 2, 0].map(|opposite| {
            let Edge { from, to, .. } = edges[opposite];
            (to - from).perp_dot(spot.at - from).max(1e-12)
        });
        let sum: f64 = edges.iter().zip(weights).map(|(edge, weight)| weight * f64::from(edge.height)).sum();
        (sum / weights.iter().sum::<f64>()) as f32
    }

    pub(in crate::navigation) fn waypoint(&self, spot: NavPoint) -> Waypoint {
        Waypoint { at: spot.at, height: self.rough_height(spot) }
    }

    /// Moves and turns a navmesh of one tile to where its platform is. `local` is the navmesh in the platform's space.
    pub(in crate::navigation) fn place(
        &mut self,
        local: &Self,
        to_world: impl Fn(DVec2) -> DVec2,
        height: f32,
    ) {
        self.origin = local.origin + to_world(DVec2::ZERO);
        let tile = &mut self.nodes[0].tile;
        for ((edges, bounds), own) in
            tile.polygons.iter_mut().zip(&mut tile.bounds).zip(&local.tile(0).polygons)
        {
            *edges =
                own.map(|edge| Edge { from: to_world(edge.from), to: to_world(edge.to), height, ..edge });
            let [a, b, c]: [Vec2; 3] = edges.map(|edge| (edge.from - self.origin).as_vec2());
            *bounds = [a.min(b).min(c), a.max(b).max(c)];
        }
    }
}
