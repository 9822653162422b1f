//! Stands in for `bake` in a build without the feature `navmesh`: there is nothing to walk on.

use super::{BakeProgress, NavMesh, NavMeshInput};

impl NavMeshInput {
    pub(crate) fn is_quick(&self) -> bool {
        true
    }

    pub(crate) fn bake(&self, _: &BakeProgress) -> Result<NavMesh, String> {
        Ok(NavMesh::default())
    }
}
