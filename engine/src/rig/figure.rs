//! A model in its pose of one tick.

use glam::{Mat4, Vec3};

use crate::components::Transform;
use crate::gltf::{LocalPose, Model, Surface, Trs};

/// An agent's character in its current pose, for drawing it or for driving a game's own copy of its skeleton.
#[derive(Clone)]
pub struct Figure {
    model: Model,
    pub(super) pose: LocalPose,
    /// The transform from the file's space to the agent's space.
    pub(super) fit: Trs,
    /// The transform from the agent's space to world space.
    pub(super) placement: Trs,
    /// Each node's matrix in world space.
    matrices: Vec<Mat4>,
}

impl Figure {
    pub(crate) fn new(model: Model, pose: LocalPose, fit: Trs, transform: Transform) -> Self {
        let placement =
            Trs { translation: transform.position, rotation: transform.rotation(), scale: Vec3::ONE };
        Self {
            matrices: pose.matrices(&model.0.tree, placement.matrix() * fit.matrix()),
            model,
            pose,
            fit,
            placement,
        }
    }

    /// Returns the model that is posed. Saving the model's file again gives a different model.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// Returns each node's name, its matrix relative to its parent, and its matrix in world space, in the file's
    /// order.
    pub fn nodes(&self) -> impl Iterator<Item = (&str, Mat4, Mat4)> {
        let nodes = self.model.0.tree.nodes.iter().zip(&self.pose.locals).zip(&self.matrices);
        nodes.map(|((node, local), &in_world)| (node.name.as_str(), local.matrix(), in_world))
    }

    /// Returns each morph's name and weight, mesh by mesh.
    pub fn morphs(&self) -> impl Iterator<Item = (&str, f32)> {
        let nodes = self.model.0.tree.nodes.iter().zip(&self.pose.weights);
        nodes.flat_map(|(node, weights)| node.morphs.iter().map(String::as_str).zip(weights.iter().copied()))
    }

    /// Returns a surface's matrix in world space, or `None` if the surface is skinned or currently morphed.
    /// `surface` is an index into [`Model::surfaces`].
    pub fn placement(&self, surface: usize) -> Option<Mat4> {
        let is_morphed = |it: &Surface| {
            !it.morphs.is_empty() && self.pose.weights[it.node].iter().any(|&weight| weight != 0.0)
        };
        let rigid = self.model.surfaces().get(surface).filter(|it| it.skin.is_none() && !is_morphed(it));
        rigid.map(|surface| self.matrices[surface.node])
    }

    /// Returns a surface's positions and normals in world space, skinned and morphed.
    pub fn vertices(&self, surface: usize) -> (Vec<Vec3>, Vec<Vec3>) {
        let surface = self.model.surfaces().get(surface);
        surface
            .map(|it| self.model.0.deform(it, &self.matrices, &self.pose.weights[it.node]))
            .unwrap_or_default()
    }
}
