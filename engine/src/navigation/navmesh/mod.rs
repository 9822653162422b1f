//! The navmesh: the surface on which the middle of a body can be, as triangles in square tiles.
//!
//! Tiles are the leaves of a quadtree. Open ground has large tiles, and a change rebuilds only the tiles that it touches.

#![cfg_attr(not(feature = "navmesh"), expect(dead_code, reason = "no tile is ever built"))]

#[cfg_attr(not(feature = "navmesh"), path = "without_baking.rs")]
mod bake;
mod body_size;
#[cfg(feature = "navmesh")]
mod contours;
#[cfg(feature = "navmesh")]
mod direct;
#[cfg(feature = "navmesh")]
mod floors;
mod geometry;
#[cfg(feature = "navmesh")]
mod ground_kind;
mod islands;
mod linking;
mod mesh;
mod pathfinding;
mod queries;
#[cfg(feature = "navmesh")]
mod regions;
mod tile;
#[cfg(feature = "navmesh")]
mod triangulate;
#[cfg(feature = "navmesh")]
mod voxel;

pub(crate) use bake::{BakeProgress, is_quick};
pub(super) use bake::{Rebuilder, bake_deck, bake_mesh, changed_bounds};
pub(crate) use body_size::BodySize;
pub(super) use geometry::Geometry;
pub(crate) use geometry::Solid;
pub(super) use mesh::MeshChanges;
pub(crate) use mesh::NavMesh;
pub(super) use pathfinding::{Search, SearchState};
pub(crate) use tile::Island;
pub(super) use tile::{NavPoint, Waypoint};
