//! A loaded model, and the skinning and morphing of its surfaces.

use std::sync::Arc;

use glam::{Mat4, Vec3};

use super::clip::AnimationClip;
use super::file::{Bytes, GltfFile};
use super::schema::RetainedJson;
use super::surface::{Skin, Surface};
use super::tree::Tree;

/// The meshes of a glTF file. A model is cheap to clone, and is equal only to its clones.
#[derive(Clone)]
pub struct Model(pub(crate) Arc<ModelData>);

pub(crate) struct ModelData {
    pub(crate) tree: Tree,
    pub(crate) surfaces: Vec<Surface>,
    pub(crate) skins: Vec<Skin>,
    pub(crate) clips: Vec<AnimationClip>,
    /// The JSON that a baked file copies, and the root's extensions.
    pub(crate) retained: RetainedJson,
    pub(crate) images: Vec<Bytes>,
}

impl Model {
    /// Reads a glTF, GLB or VRM file. `fetch` returns an external file, given its relative URI. An error says what
    /// is wrong and how to fix it.
    pub(crate) fn read(
        bytes: &[u8],
        mut fetch: impl FnMut(&str) -> Result<Bytes, String>,
    ) -> Result<Self, String> {
        let file = GltfFile::read(bytes, &mut fetch)?;
        let tree = Tree::read(&file.json)?;
        let images = file.images(&mut fetch)?;
        let skins = Skin::read_all(&file, &tree)?;
        let surfaces = Surface::read_all(&file, &tree, &skins, &images)?;
        let clips = AnimationClip::read_all(&file, &tree)?;
        Ok(Self(Arc::new(ModelData { tree, surfaces, skins, clips, retained: file.retained, images })))
    }

    /// Reads only the triangles, transformed by their nodes. The file's textures need not exist.
    pub(crate) fn read_geometry(
        bytes: &[u8],
        mut fetch: impl FnMut(&str) -> Result<Bytes, String>,
    ) -> Result<Vec<Surface>, String> {
        let file = GltfFile::read(bytes, &mut fetch)?;
        let tree = Tree::read(&file.json)?;
        let mut surfaces = Surface::read_all(&file, &tree, &Skin::read_all(&file, &tree)?, &[])?;
        for Surface { positions, node, .. } in &mut surfaces {
            for position in positions {
                *position = tree.nodes[*node].rest_matrix.transform_point3(*position);
            }
        }
        Ok(surfaces)
    }

    /// Returns the model's surfaces. Each surface is drawn with one material.
    pub fn surfaces(&self) -> &[Surface] {
        &self.0.surfaces
    }
}

impl ModelData {
    /// Returns a surface's morphed and skinned positions and normals, given each node's matrix and the morph
    /// weights of the surface's node.
    pub(crate) fn deform(
        &self,
        surface: &Surface,
        matrices: &[Mat4],
        weights: &[f32],
    ) -> (Vec<Vec3>, Vec<Vec3>) {
        let mut positions = surface.positions.clone();
        let mut normals = surface.normals.clone();
        for (morph, &weight) in surface.morphs.iter().zip(weights).filter(|(_, weight)| **weight != 0.0) {
            for &(vertex, position, normal) in &morph.0 {
                positions[vertex as usize] += position * weight;
                normals[vertex as usize] += normal * weight;
            }
        }
        let skin = surface.skin.iter().flat_map(|&skin| &self.skins[skin].0);
        let palette: Vec<Mat4> = skin.map(|&(node, inverse_bind)| matrices[node] * inverse_bind).collect();
        for (vertex, (position, normal)) in positions.iter_mut().zip(&mut normals).enumerate() {
            let matrix = surface.influences.get(vertex).map_or(matrices[surface.node], |influences| {
                let used = influences.iter().filter(|(_, weight)| *weight > 0.0);
                used.map(|&(joint, weight)| palette[usize::from(joint)] * weight).sum()
            });
            *position = matrix.transform_point3(*position);
            *normal = matrix.transform_vector3(*normal).normalize_or(Vec3::Y);
        }
        (positions, normals)
    }

    /// Returns a surface's positions in the file's rest pose.
    pub(crate) fn at_rest(&self, surface: &Surface) -> Vec<Vec3> {
        let matrices: Vec<Mat4> = self.tree.nodes.iter().map(|node| node.rest_matrix).collect();
        self.deform(surface, &matrices, &self.tree.nodes[surface.node].weights).0
    }
}

impl PartialEq for Model {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl std::fmt::Debug for Model {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Model({} surfaces)", self.surfaces().len())
    }
}
