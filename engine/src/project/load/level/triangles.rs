//! Collects a level's triangles from several meshes.

use glam::Vec3;

const MAX_TRIANGLES: usize = 5_000_000;

#[derive(Default)]
pub(super) struct Triangles {
    pub(super) vertices: Vec<Vec3>,
    pub(super) corners: Vec<[u32; 3]>,
}

impl Triangles {
    /// Appends a mesh, whose `corners` are indices into its own `vertices`.
    pub(super) fn add(
        &mut self,
        vertices: impl Iterator<Item = Vec3>,
        corners: impl Iterator<Item = [u32; 3]>,
    ) -> Result<(), String> {
        let first = self.vertices.len() as u32;
        self.vertices.extend(vertices);
        for triangle in corners {
            if triangle.iter().any(|&corner| corner as usize >= self.vertices.len() - first as usize) {
                return Err("a face names a vertex that does not exist; export it again".into());
            }
            self.corners.push(triangle.map(|corner| first + corner));
        }
        if self.corners.len().max(self.vertices.len() / 3) > MAX_TRIANGLES {
            return Err(format!(
                "it has more than {MAX_TRIANGLES} triangles; export a simpler version for walking on"
            ));
        }
        Ok(())
    }
}
