//! A model's nodes.

use glam::{Mat4, Quat, Vec3};
use serde_json::Value;

use super::document::{damaged, list, number, numbers, text, whole};
use crate::config::composed;

/// Translation, rotation and scale, from a node's parent.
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

    fn read(node: &Value) -> Self {
        let (scale, rotation, translation) = match numbers(&node["matrix"]) {
            Some(matrix) => Mat4::from_cols_array(&matrix).to_scale_rotation_translation(),
            None => (
                numbers(&node["scale"]).map_or(Vec3::ONE, Vec3::from),
                numbers(&node["rotation"]).map_or(Quat::IDENTITY, Quat::from_array),
                numbers(&node["translation"]).map_or(Vec3::ZERO, Vec3::from),
            ),
        };
        Self { translation, rotation: unit(rotation), scale }
    }
}

/// A quaternion of no length counts as no rotation.
pub(super) fn unit(rotation: Quat) -> Quat {
    Some(rotation.normalize()).filter(|unit| unit.is_finite()).unwrap_or(Quat::IDENTITY)
}

pub(crate) struct Node {
    pub(crate) name: String,
    pub(crate) parent: Option<usize>,
    pub(crate) children: Vec<usize>,
    pub(crate) rest: Trs,
    /// From the file's origin.
    pub(crate) rest_matrix: Mat4,
    /// The names and the resting weights of its mesh's morphs.
    pub(crate) morphs: Vec<String>,
    pub(crate) weights: Vec<f32>,
}

impl Node {
    pub(crate) fn new(name: &str, parent: Option<usize>, rest: Trs) -> Self {
        let (children, morphs, weights) = Default::default();
        Self { name: name.into(), parent, children, rest, rest_matrix: Mat4::IDENTITY, morphs, weights }
    }
}

pub(crate) struct Tree {
    pub(crate) nodes: Vec<Node>,
    /// Those of the scene that is shown, each after its parent.
    pub(crate) order: Vec<usize>,
}

impl Tree {
    /// The nodes' parents must make no ring.
    pub(crate) fn new(mut nodes: Vec<Node>, is_shown: impl Fn(usize) -> bool) -> Self {
        for index in 0..nodes.len() {
            nodes[index].parent.into_iter().for_each(|parent| nodes[parent].children.push(index));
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

    pub(super) fn read(json: &Value) -> Result<Self, String> {
        let written = list(&json["nodes"]);
        let mut nodes: Vec<Node> =
            written.iter().enumerate().map(|(index, node)| read_node(index, node, json)).collect();
        for (index, node) in written.iter().enumerate() {
            for child in list(&node["children"]) {
                let child = whole(child).and_then(|child| nodes.get_mut(child));
                child.ok_or_else(|| damaged("a node's child does not exist"))?.parent.get_or_insert(index);
            }
        }
        let rings = (0..nodes.len()).any(|start| {
            std::iter::successors(Some(start), |&node| nodes[node].parent).nth(MAX_DEPTH).is_some()
        });
        if rings {
            return Err(damaged("a node is its own ancestor"));
        }
        // Some exporters leave a skin's joints out of the scene.
        let scene = &json["scenes"][whole(&json["scene"]).unwrap_or(0)];
        let joints = list(&json["skins"]).iter().flat_map(|skin| list(&skin["joints"]));
        let mut is_shown = vec![scene.is_null(); nodes.len()];
        for node in
            list(&scene["nodes"]).iter().chain(joints).filter_map(whole).filter(|&node| node < nodes.len())
        {
            std::iter::successors(Some(node), |&node| nodes[node].parent)
                .for_each(|above| is_shown[above] = true);
        }
        Ok(Self::new(nodes, |root| is_shown[root]))
    }

    /// The node itself, its parent, and so on.
    pub(crate) fn ancestry(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&node| self.nodes[node].parent)
    }

    /// Whether `node` is `top` or hangs from it.
    pub(crate) fn is_under(&self, node: usize, top: usize) -> bool {
        self.ancestry(node).any(|above| above == top)
    }

    /// From the file's origin, at rest.
    pub(crate) fn position(&self, node: usize) -> Vec3 {
        self.nodes[node].rest_matrix.w_axis.truncate()
    }
}

/// No skeleton is deeper than this, and a ring is endlessly so.
const MAX_DEPTH: usize = 1000;

fn read_node(index: usize, written: &Value, json: &Value) -> Node {
    let name = Some(text(&written["name"])).filter(|name| !name.is_empty());
    let mut node = Node::new(
        &name.map_or_else(|| format!("node_{index}"), |name| composed(name).into()),
        None,
        Trs::read(written),
    );
    let Some(mesh) = whole(&written["mesh"]).map(|mesh| &json["meshes"][mesh]) else { return node };
    let first = &mesh["primitives"][0];
    for morph in 0..list(&first["targets"]).len() {
        let name = [mesh, first].into_iter().find_map(|owner| owner["extras"]["targetNames"][morph].as_str());
        node.morphs.push(name.map_or_else(|| format!("morph_{morph}"), |name| composed(name).into()));
        node.weights.push(
            [written, mesh].into_iter().find_map(|owner| number(&owner["weights"][morph])).unwrap_or(0.0),
        );
    }
    node
}
