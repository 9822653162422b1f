//! What a scene's navmeshes are baked from, before the scene is played.

use std::sync::OnceLock;

use super::navmesh::{BakeProgress, BodySize, Geometry, NavMesh, Solid, bake_mesh, is_quick};
use crate::base::Fingerprint;
use crate::spatial::Ground;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct NavMeshInput {
    pub(crate) ground: Ground,
    pub(crate) solids: Vec<Solid>,
    /// The sizes of body that each get a navmesh. The first is always that of a human.
    pub(crate) bodies: Vec<BodySize>,
}

/// One navmesh for each size of body, and the input that they were baked from.
#[derive(Clone)]
pub(crate) struct BakedMeshes {
    pub(super) input: NavMeshInput,
    pub(super) meshes: Vec<NavMesh>,
    fingerprint: OnceLock<Fingerprint>,
}

impl BakedMeshes {
    /// Returns a fingerprint of the ground and the navmeshes, which tells whether a save's caches still fit them.
    pub(crate) fn fingerprint(&self) -> Fingerprint {
        *self.fingerprint.get_or_init(|| {
            let ground = match &self.input.ground {
                Ground::Mesh(level) => Fingerprint::of(&(level.vertices(), level.triangles())),
                other => Fingerprint::of(&other.bounds()),
            };
            Fingerprint::of(&(ground, &self.input.solids, &self.meshes))
        })
    }

    /// Returns the navmesh for a size of body, or else the navmesh for a human.
    pub(crate) fn for_body(&self, body: BodySize) -> &NavMesh {
        self.meshes.iter().find(|mesh| mesh.body == body).unwrap_or(&self.meshes[0])
    }
}

impl NavMeshInput {
    /// Returns whether the bake takes no longer than a frame or two.
    pub(crate) fn is_quick(&self) -> bool {
        is_quick(&self.ground, self.solids.len())
    }

    /// The error says what is wrong with the level and how to mend it.
    pub(crate) fn bake(&self, progress: &BakeProgress) -> Result<BakedMeshes, String> {
        let geometry = Geometry::new(self.ground.clone(), (0..).zip(self.solids.iter().copied()));
        let meshes = self.bodies.iter().map(|&body| bake_mesh(&geometry, body, progress));
        let meshes = meshes.collect::<Result<Vec<_>, _>>()?;
        if let Ground::Mesh(_) = self.ground
            && cfg!(feature = "navmesh")
            && !meshes.iter().any(NavMesh::has_floor)
        {
            let size = self.ground.bounds().map(|(least, most)| most - least).unwrap_or_default();
            return Err(format!(
                "nothing in it can be walked on. It is {:.2} m by {:.2} m and {:.2} m high; \
                 if the file is not in metres, set `scale`, and if Z is up in it, export it with Y up",
                size.x, size.z, size.y
            ));
        }
        Ok(BakedMeshes { input: self.clone(), meshes, fingerprint: OnceLock::new() })
    }
}
