//! A model's hierarchy of nodes.

use std::collections::BTreeSet;

use glam::{Mat4, Quat, Vec3};

use super::file::{GltfFile, damaged};
use super::json::{JsonInteger, float_array};
use super::schema::{GltfJson, NodeJson};
use crate::config::composed;

/// The most ancestors that a node may have. No skeleton is deeper, so a longer chain of parents is a cycle.
pub(crate) const MAX_DEPTH: usize = 1000;

/// The property of a node that an animation channel drives.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum AnimatedProperty {
    Translation,
    Rotation,
    Scale,
    Weights,
}

/// A node's translation, rotation and scale, relative to its parent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Trs {
    pub(crate) translation: Vec3,
    pub(crate) rotation: Quat,
    pub(crate) scale: Vec3,
}

impl Trs {
    pub(crate) const IDENTITY: Self =
        Self { translation: Vec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::ONE };

    pub(crate) fn matrix(self) -> Mat4 {
        Mat4::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }

    /// Returns the transform that applies `inner` and then this transform, whose scale must be uniform.
    pub(crate) fn after(self, inner: Self) -> Self {
        Self {
            translation: self.matrix().transform_point3(inner.translation),
            rotation: self.rotation * inner.rotation,
            scale: self.scale * inner.scale,
        }
    }

    /// Returns the numbers of one property, or the `weights` for [`AnimatedProperty::Weights`].
    pub(crate) fn numbers(self, property: AnimatedProperty, weights: &[f32]) -> Vec<f32> {
        match property {
            AnimatedProperty::Translation => self.translation.to_array().into(),
            AnimatedProperty::Rotation => normalize_or_identity(self.rotation).to_array().into(),
            AnimatedProperty::Scale => self.scale.to_array().into(),
            AnimatedProperty::Weights => weights.into(),
        }
    }

    fn read(node: &NodeJson) -> Self {
        let (scale, rotation, translation) = match float_array(&node.matrix) {
            Some(matrix) => Mat4::from_cols_array(&matrix).to_scale_rotation_translation(),
            None => (
                float_array(&node.scale).map_or(Vec3::ONE, Vec3::from),
                float_array(&node.rotation).map_or(Quat::IDENTITY, Quat::from_array),
                float_array(&node.translation).map_or(Vec3::ZERO, Vec3::from),
            ),
        };
        Self { translation, rotation: normalize_or_identity(rotation), scale }
    }
}

/// Normalises a quaternion. A quaternion of zero length becomes the identity.
pub(crate) fn normalize_or_identity(rotation: Quat) -> Quat {
    Some(rotation.normalize()).filter(|normalized| normalized.is_finite()).unwrap_or(Quat::IDENTITY)
}

#[derive(Clone)]
pub(crate) struct SceneNode {
    pub(crate) name: String,
    pub(crate) parent: Option<usize>,
    pub(crate) children: Vec<usize>,
    pub(crate) rest: Trs,
    /// The node's matrix in the file's space, in the rest pose.
    pub(crate) rest_matrix: Mat4,
    /// The names of the morphs of the node's mesh.
    pub(crate) morphs: Vec<String>,
    /// The weight of each morph in the rest pose.
    pub(crate) weights: Vec<f32>,
    /// The index of the node's mesh in the file.
    pub(crate) mesh: Option<usize>,
}

impl SceneNode {
    pub(crate) fn new(name: &str, parent: Option<usize>, rest: Trs) -> Self {
        Self {
            name: name.into(),
            parent,
            children: Vec::new(),
            rest,
            rest_matrix: Mat4::IDENTITY,
            morphs: Vec::new(),
            weights: Vec::new(),
            mesh: None,
        }
    }
}

#[derive(Clone, Default)]
pub(crate) struct Tree {
    pub(crate) nodes: Vec<SceneNode>,
    /// The indices of the nodes in the displayed scene, each after its parent.
    pub(crate) order: Vec<usize>,
}

impl Tree {
    /// Links each node to its children and computes the rest matrices. The nodes' parents must not form a cycle.
    pub(crate) fn new(mut nodes: Vec<SceneNode>, is_shown: impl Fn(usize) -> bool) -> Self {
        for index in 0..nodes.len() {
            if let Some(parent) = nodes[index].parent {
                nodes[parent].children.push(index);
            }
        }
        let mut order: Vec<usize> =
            (0..nodes.len()).filter(|&root| nodes[root].parent.is_none() && is_shown(root)).collect();
        let mut next = 0;
        while let Some(&index) = order.get(next) {
            let above = nodes[index].parent.map_or(Mat4::IDENTITY, |parent| nodes[parent].rest_matrix);
            nodes[index].rest_matrix = above * nodes[index].rest.matrix();
            order.extend(&nodes[index].children);
            next += 1;
        }
        Self { nodes, order }
    }

    pub(super) fn read(GltfFile { json, budget, .. }: &GltfFile) -> Result<Self, String> {
        // Each node that uses a mesh gets the names of the mesh's morphs.
        for mesh in json.nodes.iter().filter_map(|node| node.mesh.item_of(&json.meshes)) {
            budget.spend::<[String; 4]>(mesh.primitives.first().map_or(0, |it| it.targets.len()))?;
        }
        let mut nodes: Vec<SceneNode> =
            json.nodes.iter().enumerate().map(|(index, node)| read_node(index, node, json)).collect();
        for (index, node) in json.nodes.iter().enumerate() {
            for child in &node.children {
                let child = child.get().and_then(|child| nodes.get_mut(child));
                child.ok_or_else(|| damaged("a node's child does not exist"))?.parent.get_or_insert(index);
            }
        }
        let has_cycle = (0..nodes.len()).any(|start| {
            std::iter::successors(Some(start), |&node| nodes[node].parent).nth(MAX_DEPTH).is_some()
        });
        if has_cycle {
            return Err(damaged(&format!("a node is its own ancestor, or has over {MAX_DEPTH} ancestors")));
        }
        let scene = json.scenes.get(json.scene.get().unwrap_or(0)).and_then(Option::as_ref);
        let root_of = |node: &JsonInteger| {
            std::iter::successors(node.get().filter(|&it| it < nodes.len()), |&it| nodes[it].parent).last()
        };
        let mut shown: BTreeSet<usize> = scene.iter().flat_map(|it| &it.nodes).filter_map(root_of).collect();
        // Some exporters leave a skin's joints out of the scene.
        let in_scene = (0..nodes.len())
            .filter(|&it| root_of(&JsonInteger::Valid(it)).is_some_and(|it| shown.contains(&it)));
        let skins: BTreeSet<usize> = in_scene.filter_map(|node| json.nodes[node].skin.get()).collect();
        shown.extend(
            skins
                .into_iter()
                .filter_map(|skin| json.skins.get(skin))
                .flat_map(|it| &it.joints)
                .filter_map(root_of),
        );
        Ok(Self::new(nodes, |root| scene.is_none() || shown.contains(&root)))
    }

    /// Returns `node`, its parent, and so on up to the root.
    pub(crate) fn ancestry(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&node| self.nodes[node].parent)
    }

    /// Returns whether `node` is `top` or a descendant of `top`.
    pub(crate) fn is_under(&self, node: usize, top: usize) -> bool {
        self.ancestry(node).any(|above| above == top)
    }

    /// Returns a node's position in the file's space, in the rest pose.
    pub(crate) fn position(&self, node: usize) -> Vec3 {
        self.nodes[node].rest_matrix.w_axis.truncate()
    }
}

fn read_node(index: usize, node_json: &NodeJson, json: &GltfJson) -> SceneNode {
    let name = Some(node_json.name.as_str()).filter(|name| !name.is_empty());
    let mut node = SceneNode::new(
        &name.map_or_else(|| format!("node_{index}"), |name| composed(name).into()),
        None,
        Trs::read(node_json),
    );
    node.mesh = node_json.mesh.get();
    let Some(mesh) = node_json.mesh.item_of(&json.meshes) else { return node };
    let Some(primitive) = mesh.primitives.first() else { return node };
    for morph in 0..primitive.targets.len() {
        let name = [&mesh.extras, &primitive.extras]
            .into_iter()
            .find_map(|extras| extras.target_names.get(morph)?.as_str());
        // FBX2glTF puts a morph's name on its accessor.
        let accessor = primitive.targets[morph].position().item_of(&json.accessors);
        let name = name.or(accessor.map(|it| it.name.as_str()).filter(|name| !name.is_empty()));
        node.morphs.push(name.map_or_else(|| format!("morph_{morph}"), |name| composed(name).into()));
        let weight =
            [&node_json.weights, &mesh.weights].into_iter().find_map(|weights| weights.get(morph)?.get());
        node.weights.push(weight.unwrap_or(0.0));
    }
    node
}
