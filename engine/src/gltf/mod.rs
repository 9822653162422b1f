//! Reading and writing glTF: nodes, meshes, skins and clips. Knows nothing of what any joint is for.

mod accessor;
mod clip;
#[cfg_attr(not(feature = "gltf"), path = "without_container.rs")]
mod container;
mod document;
#[cfg(feature = "gltf")]
mod meshopt;
mod surface;
mod tree;
mod write;

use std::sync::Arc;

use glam::{Mat4, Vec3};

pub(crate) use clip::{Clip, Posing};
pub(crate) use document::{Bytes, Document, list, number, text, whole};
pub use surface::{Material, Surface};
pub(crate) use surface::{Morph, Skin};
pub(crate) use tree::{Node, Tree, Trs};
pub(crate) use write::{Curve, Property, write_glb};

/// The meshes of a glTF file. Cheap to clone, and equal only to its clones.
#[derive(Clone)]
pub struct Model(pub(crate) Arc<Contents>);

pub(crate) struct Contents {
    pub(crate) tree: Tree,
    pub(crate) surfaces: Vec<Surface>,
    pub(crate) skins: Vec<Skin>,
    pub(crate) clips: Vec<Clip>,
    /// For what is passed on unread, and for extensions.
    pub(crate) json: serde_json::Value,
    pub(crate) images: Vec<Bytes>,
}

impl Model {
    /// `fetch` gives a file that lies beside this one. An error says what is wrong, and what to do.
    pub(crate) fn read(
        bytes: &[u8],
        mut fetch: impl FnMut(&str) -> Result<Bytes, String>,
    ) -> Result<Self, String> {
        let document = Document::read(bytes, &mut fetch)?;
        let tree = Tree::read(&document.json)?;
        let images = document.images(&mut fetch)?;
        let skins = Skin::read_all(&document, &tree)?;
        let surfaces = Surface::read_all(&document, &tree, &skins, &images)?;
        let clips = Clip::read_all(&document, &tree)?;
        Ok(Self(Arc::new(Contents { tree, surfaces, skins, clips, json: document.json, images })))
    }

    /// Only the triangles, where the nodes put them: no texture need be there.
    pub(crate) fn read_geometry(
        bytes: &[u8],
        mut fetch: impl FnMut(&str) -> Result<Bytes, String>,
    ) -> Result<Vec<Surface>, String> {
        let document = Document::read(bytes, &mut fetch)?;
        let tree = Tree::read(&document.json)?;
        let mut surfaces = Surface::read_all(&document, &tree, &Skin::read_all(&document, &tree)?, &[])?;
        for Surface { positions, node, .. } in &mut surfaces {
            positions.iter_mut().for_each(|at| *at = tree.nodes[*node].rest_matrix.transform_point3(*at));
        }
        Ok(surfaces)
    }

    /// Each is drawn with one material.
    pub fn surfaces(&self) -> &[Surface] {
        &self.0.surfaces
    }
}

impl Contents {
    /// A surface's vertices and normals, given each node's matrix and the weights of its node's morphs.
    pub(crate) fn deform(
        &self,
        surface: &Surface,
        matrices: &[Mat4],
        weights: &[f32],
    ) -> (Vec<Vec3>, Vec<Vec3>) {
        let (mut positions, mut normals) = (surface.positions.clone(), surface.normals.clone());
        for (morph, &weight) in surface.morphs.iter().zip(weights).filter(|(_, weight)| **weight != 0.0) {
            for &(vertex, position, normal) in &morph.0 {
                positions[vertex as usize] += position * weight;
                normals[vertex as usize] += normal * weight;
            }
        }
        let skin = surface.skin.iter().flat_map(|&skin| &self.skins[skin].0);
        let palette: Vec<Mat4> = skin.map(|&(node, unbind)| matrices[node] * unbind).collect();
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

    /// A surface's vertices as the file poses them.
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
