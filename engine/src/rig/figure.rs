//! A model in its pose of one tick.

use std::sync::Arc;

use glam::{Mat4, Vec3};

use super::character::Character;
use super::mixer::Mixer;
use super::names::BodySide;
use super::posing::PoseTargets;
use crate::base::{Angles, Name};
use crate::components::{Joint, Transform};
use crate::gltf::{LocalPose, Model, Surface, Trs};

/// The distance from the wrist to the middle of a hand without fingers, as a share of the forearm's length.
const PALM: f32 = 0.25;

/// What a face does, whatever morphs or joints show it.
#[derive(Clone, Default)]
pub(super) struct FaceState {
    /// The direction of the eyes, relative to the head.
    pub(super) eye: Angles,
    pub(super) lid: f32,
    pub(super) mouth: f32,
    pub(super) expressions: Vec<(Name, f32)>,
}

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
    /// The character that is posed, unless the model is a prop.
    pub(super) character: Option<Arc<Character>>,
    pub(super) face: FaceState,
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
            character: None,
            face: FaceState::default(),
        }
    }

    pub(crate) fn of_character(mixer: &Mixer, targets: &PoseTargets<'_>, transform: Transform) -> Self {
        let &PoseTargets { eye, lid, mouth, expressions, .. } = targets;
        Self {
            character: Some(Arc::clone(&mixer.character)),
            face: FaceState { eye, lid, mouth, expressions: expressions.into() },
            ..Self::new(mixer.character.model.clone(), mixer.pose(targets), mixer.fit, transform)
        }
    }

    /// Returns the middle of a hand, or an ankle, in world space. Returns `None` if the character has no such limb.
    pub(crate) fn end_of_limb(&self, joint: Joint) -> Option<Vec3> {
        let Character { anatomy, humanoid, .. } = &**self.character.as_ref()?;
        let at = |node: usize| self.matrices[node].w_axis.truncate();
        let (arm, side) = match joint {
            Joint::Head => return None,
            Joint::LeftFoot => return Some(at(anatomy.legs.first()?.tip())),
            Joint::RightFoot => return Some(at(anatomy.legs.last()?.tip())),
            Joint::LeftHand => (anatomy.arms.first()?, BodySide::Left),
            Joint::RightHand => (anatomy.arms.last()?, BodySide::Right),
        };
        let wrist = at(arm.tip());
        Some(humanoid.knuckle(side).map_or(wrist + (wrist - at(arm.lower)) * PALM, at))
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

    /// Returns the matrix that takes a skinned surface's vertices to world space, for one of the joints that
    /// [influence](Surface::influences_by_vertex) them. A shader can skin the surface with these matrices.
    pub fn skin_matrix(&self, surface: usize, joint: u16) -> Option<Mat4> {
        let skin = &self.model.0.skins[self.model.surfaces().get(surface)?.skin?];
        skin.0.get(usize::from(joint)).map(|&(node, inverse_bind)| self.matrices[node] * inverse_bind)
    }

    /// Returns a surface's positions and normals in world space, skinned and morphed.
    pub fn vertices(&self, surface: usize) -> (Vec<Vec3>, Vec<Vec3>) {
        let surface = self.model.surfaces().get(surface);
        surface
            .map(|it| self.model.0.deform(it, |node| self.matrices[node], &self.pose.weights[it.node]))
            .unwrap_or_default()
    }
}
