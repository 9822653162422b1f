//! A model as it is posed in one tick.

use glam::{Mat4, Quat, Vec3};

use crate::components::Transform;
use crate::gltf::{Model, Posing, Surface, Trs};

/// An agent's character as it is posed now, for drawing it or for driving a game's own copy of its skeleton.
#[derive(Clone)]
pub struct Figure {
    model: Model,
    pub(super) pose: Posing,
    /// From the file's space to the agent's, and from there to the world.
    pub(super) fit: Trs,
    pub(super) placement: Trs,
    /// By node, in world space.
    matrices: Vec<Mat4>,
}

impl Figure {
    pub(crate) fn new(model: Model, pose: Posing, fit: Trs, Transform { position, yaw }: Transform) -> Self {
        let placement = Trs {
            translation: position,
            rotation: Quat::from_rotation_y(yaw.to_radians()),
            scale: Vec3::ONE,
        };
        Self {
            matrices: pose.matrices(&model.0.tree, placement.matrix() * fit.matrix()),
            model,
            pose,
            fit,
            placement,
        }
    }

    /// Another one after the file has been saved again.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// Each of the file's nodes, in the file's order: its name, its matrix from its parent, and that in world space.
    pub fn nodes(&self) -> impl Iterator<Item = (&str, Mat4, Mat4)> {
        let nodes = self.model.0.tree.nodes.iter().zip(&self.pose.locals).zip(&self.matrices);
        nodes.map(|((node, local), &in_world)| (node.name.as_str(), local.matrix(), in_world))
    }

    /// Each morph's name and weight, mesh by mesh.
    pub fn morphs(&self) -> impl Iterator<Item = (&str, f32)> {
        let nodes = self.model.0.tree.nodes.iter().zip(&self.pose.weights);
        nodes.flat_map(|(node, weights)| node.morphs.iter().map(String::as_str).zip(weights.iter().copied()))
    }

    /// Where a surface is in the world, unless it is skinned, or morphed just now. It is an index into
    /// [`Model::surfaces`].
    pub fn placement(&self, surface: usize) -> Option<Mat4> {
        let is_morphed = |it: &Surface| {
            !it.morphs.is_empty() && self.pose.weights[it.node].iter().any(|&weight| weight != 0.0)
        };
        let rigid = self.model.surfaces().get(surface).filter(|it| it.skin.is_none() && !is_morphed(it));
        rigid.map(|surface| self.matrices[surface.node])
    }

    /// A surface's positions and normals in world space, skinned and morphed.
    pub fn vertices(&self, surface: usize) -> (Vec<Vec3>, Vec<Vec3>) {
        let surface = self.model.surfaces().get(surface);
        surface
            .map(|it| self.model.0.deform(it, &self.matrices, &self.pose.weights[it.node]))
            .unwrap_or_default()
    }
}
