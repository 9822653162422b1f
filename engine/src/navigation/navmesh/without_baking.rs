//! Replaces `bake` in a build without the feature `navmesh`. Every navmesh is then empty.

use super::{BakeProgress, NavMesh, NavMeshInput};

impl NavMeshInput {
    pub(crate) fn is_quick(&self) -> bool {
        true
    }

    pub(crate) fn bake(&self, _: &BakeProgress) -> Result<NavMesh, String> {
        Ok(NavMesh::default())
    }
}
