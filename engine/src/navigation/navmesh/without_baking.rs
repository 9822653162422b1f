//! Takes the place of `bake` in a build without the feature `navmesh`, in which there is nothing to walk on.

use parry3d::bounding_volume::Aabb;
use serde::{Deserialize, Serialize};

use super::body_size::BodySize;
use super::geometry::{Geometry, Solid};
use super::mesh::NavMesh;
use crate::spatial::{Ground, PlacedShape};

#[derive(Debug, Default)]
pub(crate) struct BakeProgress {}

impl BakeProgress {
    pub(crate) fn share(&self) -> f32 {
        1.0
    }
}

pub(crate) fn is_quick(_: &Ground, _: usize) -> bool {
    true
}

pub(in crate::navigation) fn bake_mesh(
    _: &Geometry,
    _: BodySize,
    _: &BakeProgress,
) -> Result<NavMesh, String> {
    Ok(NavMesh::default())
}

pub(in crate::navigation) fn bake_deck(_: PlacedShape, _: &[PlacedShape], _: BodySize) -> NavMesh {
    NavMesh::default()
}

pub(in crate::navigation) fn changed_bounds(_: Solid, _: &Geometry, _: BodySize) -> Vec<Aabb> {
    Vec::new()
}

#[derive(Default, Serialize, Deserialize)]
pub(in crate::navigation) struct Rebuilder {}

impl Rebuilder {
    pub(in crate::navigation) fn from_scratch(_: &Geometry, _: BodySize) -> (NavMesh, Self) {
        (NavMesh::default(), Self {})
    }

    pub(in crate::navigation) fn backlog(&self) -> usize {
        0
    }

    pub(in crate::navigation) fn mark_dirty(&mut self, _: &NavMesh, _: Aabb) {}

    pub(in crate::navigation) fn step(&mut self, _: &mut NavMesh, _: &Geometry) -> Option<f32> {
        None
    }
}
