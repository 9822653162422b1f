//! A loaded model, and the skinning and morphing of its surfaces.

use std::sync::Arc;

use glam::{Mat4, Vec3};

use super::clip::AnimationClip;
use super::file::{Bytes, Fetch, GltfFile};
use super::schema::RetainedJson;
use super::surface::{Skin, Surface};
use super::tree::{SceneNode, Tree, Trs};

/// The meshes of a glTF, FBX or OBJ file. A model is cheap to clone, and is equal only to its clones.
#[derive(Clone)]
pub struct Model(pub(crate) Arc<ModelData>);

#[derive(Clone, Default)]
pub(crate) struct ModelData {
    pub(crate) format: &'static str,
    pub(crate) tree: Tree,
    pub(crate) surfaces: Vec<Surface>,
    pub(crate) skins: Vec<Skin>,
    pub(crate) clips: Vec<Arc<AnimationClip>>,
    /// The JSON that a baked file copies, and the root's extensions.
    pub(crate) retained: RetainedJson,
    /// The bytes of each of a glTF file's images, or `None` for an image that is missing.
    pub(crate) images: Vec<Option<Bytes>>,
    /// Why each missing texture could not be read.
    pub(crate) warnings: Vec<String>,
}

impl From<ModelData> for Model {
    fn from(mut data: ModelData) -> Self {
        data.warnings.sort();
        data.warnings.dedup();
        Self(Arc::new(data))
    }
}

impl Model {
    /// Reads a glTF, GLB or VRM file. An error says what is wrong and how to fix it.
    pub(crate) fn read_gltf(bytes: &[u8], fetch: Fetch<'_>) -> Result<Self, String> {
        let file = GltfFile::read(bytes, fetch)?;
        let tree = Tree::read(&file)?;
        let images = file.images(fetch);
        let skins = Skin::read_all(&file, &tree)?;
        let mut warnings = Vec::new();
        let surfaces = Surface::read_all(&file, &tree, &skins, &images, &mut warnings)?;
        let clips = AnimationClip::read_all(&file, &tree)?.into_iter().map(Arc::new).collect();
        let images = images.into_iter().map(Result::ok).collect();
        let retained = file.retained;
        Ok(ModelData { format: "glTF 2.0", tree, surfaces, skins, clips, retained, images, warnings }.into())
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
        matrices: impl Fn(usize) -> Mat4,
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
        let palette: Vec<Mat4> = skin.map(|&(node, inverse_bind)| matrices(node) * inverse_bind).collect();
        let rigid = matrices(surface.node);
        let mut influences = surface.influences_by_vertex();
        for (position, normal) in positions.iter_mut().zip(&mut normals) {
            let matrix = influences.next().map_or(rigid, |influences| {
                let used = influences.iter().filter(|(_, weight)| *weight > 0.0);
                used.map(|&(joint, weight)| palette[usize::from(joint)] * weight).sum()
            });
            *position = matrix.transform_point3(*position);
            *normal = matrix.transform_vector3(*normal).normalize_or(Vec3::Y);
        }
        (positions, normals)
    }

    /// Returns a surface's positions and normals in the file's rest pose.
    pub(crate) fn at_rest(&self, surface: &Surface) -> (Vec<Vec3>, Vec<Vec3>) {
        self.deform(surface, |node| self.tree.nodes[node].rest_matrix, &self.tree.nodes[surface.node].weights)
    }

    /// Returns every vertex in the file's rest pose.
    pub(crate) fn rest_vertices(&self) -> impl Iterator<Item = Vec3> {
        self.surfaces.iter().flat_map(|surface| self.at_rest(surface).0)
    }

    /// Returns a model of one node with these surfaces.
    pub(crate) fn rigid(name: &str, surfaces: Vec<Surface>) -> Self {
        Self {
            tree: Tree::new(vec![SceneNode::new(name, None, Trs::IDENTITY)], |_| true),
            surfaces,
            ..Self::default()
        }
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
