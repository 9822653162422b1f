//! A model's nodes as a skeleton: which nodes deform the mesh, and which nodes mirror each other.

use glam::Vec3;

use super::names::{self, BodySide};
use crate::gltf::{ModelData, Tree};

/// How far a joint may be from its twin's mirror image, as a fraction of the skeleton's size.
const TOLERANCE: f32 = 0.02;
/// The minimum length of a limb, as a fraction of the skeleton's size.
const MIN_LIMB_LENGTH: f32 = 0.09;

pub(super) struct Bones<'a> {
    pub(super) tree: &'a Tree,
    /// The nodes that can be joints, each after its parent.
    pub(super) joints: Vec<usize>,
    /// For each node, the number of vertices that the node moves directly, counted by skin weight.
    pub(super) own_mass: Vec<f32>,
    /// For each node, the `own_mass` of the node and all its descendants.
    pub(super) mass: Vec<f32>,
    /// For each node, the length of the longest chain of its descendants, and the next joint of that chain.
    longest_chain: Vec<(f32, Option<usize>)>,
    names: Vec<(String, Option<BodySide>)>,
    pub(super) vertices: Vec<Vec3>,
    /// The diagonal of the joints' bounding box, in the file's units.
    pub(super) size: f32,
}

impl<'a> Bones<'a> {
    pub(super) fn of(model: &'a ModelData) -> Self {
        let tree = &model.tree;
        let mut own_mass = vec![0.0; tree.nodes.len()];
        let mut is_mesh = vec![false; tree.nodes.len()];
        for surface in &model.surfaces {
            let node = &tree.nodes[surface.node];
            match surface.skin {
                Some(skin) => {
                    is_mesh[surface.node] = node.children.is_empty();
                    for &(joint, weight) in surface.influences.as_flattened() {
                        own_mass[model.skins[skin].0[usize::from(joint)].0] += weight;
                    }
                }
                None => own_mass[surface.node] += surface.positions.len() as f32,
            }
        }
        let joints: Vec<usize> = tree.order.iter().copied().filter(|&node| !is_mesh[node]).collect();
        // In a skinned model, a sword in one hand must not make that arm the longer.
        let is_prop = |node: usize| {
            let is_joint = || model.skins.iter().any(|skin| skin.0.iter().any(|joint| joint.0 == node));
            own_mass[node] > 0.0
                && tree.nodes[node].children.is_empty()
                && !model.skins.is_empty()
                && !is_joint()
        };
        let mut mass = own_mass.clone();
        let mut longest_chain = vec![(0.0_f32, None); tree.nodes.len()];
        for (&node, parent) in joints.iter().rev().filter_map(|node| Some((node, tree.nodes[*node].parent?)))
        {
            mass[parent] += mass[node];
            let length = longest_chain[node].0 + tree.position(node).distance(tree.position(parent));
            if length > longest_chain[parent].0 && !is_prop(node) {
                longest_chain[parent] = (length, Some(node));
            }
        }
        let vertices: Vec<Vec3> = model.surfaces.iter().flat_map(|surface| model.at_rest(surface)).collect();
        let (min, max) = bounds(
            joints
                .iter()
                .filter(|&&joint| mass[joint] > 0.0 || vertices.is_empty())
                .map(|&joint| tree.position(joint)),
        );
        let names = tree.nodes.iter().map(|node| names::of_joint(&node.name)).collect();
        Self { tree, joints, own_mass, mass, longest_chain, names, vertices, size: min.distance(max) }
    }

    /// Returns whether a node moves any vertex, which a control or an IK target does not. In a file with no mesh
    /// nothing tells them apart, so every node counts.
    pub(super) fn deforms(&self, node: usize) -> bool {
        self.mass[node] > 0.0 || self.vertices.is_empty()
    }

    pub(super) fn side(&self, node: usize) -> Option<BodySide> {
        self.names[node].1
    }

    pub(super) fn named<'s>(&'s self, base_names: &'s [&str]) -> impl Iterator<Item = usize> + 's {
        self.joints.iter().copied().filter(|&joint| base_names.contains(&self.names[joint].0.as_str()))
    }

    /// Returns the first joint with the greatest mass, so that a parent wins over a child that has all its mass.
    pub(super) fn heaviest(&self, joints: impl Iterator<Item = usize>) -> Option<usize> {
        joints.reduce(|best, next| if self.mass[next] > self.mass[best] { next } else { best })
    }

    /// Returns the joints from `from` to the end of its longest chain.
    pub(super) fn chain(&self, from: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(from), |&joint| self.longest_chain[joint].1)
    }

    /// Returns the pairs of siblings whose chains mirror each other, in the order of the tree.
    pub(super) fn pairs(&self) -> Vec<[usize; 2]> {
        let at = |joint| self.tree.position(joint);
        let tolerance = TOLERANCE * self.size;
        let end = |joint: usize| at(self.chain(joint).last().unwrap_or(joint));
        let across = |&[one, other]: &[usize; 2]| end(one) - end(other);
        let mut pairs = Vec::new();
        for &parent in &self.joints {
            // A node with more than 64 children is a group of props, not part of a body.
            let children =
                self.tree.nodes[parent].children.iter().filter(|child| self.joints.contains(child));
            let children: Vec<usize> = children.copied().take(64).collect();
            let measures = |joint: usize| {
                Vec3::new(
                    at(joint).distance(at(parent)),
                    end(joint).distance(at(parent)),
                    self.longest_chain[joint].0,
                )
            };
            for (index, &one) in children.iter().enumerate() {
                let alike = children[index + 1..]
                    .iter()
                    .filter(|&&other| measures(one).abs_diff_eq(measures(other), tolerance));
                pairs.extend(
                    alike.map(|&other| [one, other]).filter(|pair| across(pair).length() > tolerance / 2.0),
                );
            }
        }
        // True pairs lie across the body, parallel to the pair of the longest limbs.
        let length =
            |pair: &&[usize; 2]| if self.deforms(pair[0]) { self.longest_chain[pair[0]].0 } else { 0.0 };
        let sideways =
            pairs.iter().max_by(|a, b| length(a).total_cmp(&length(b))).map(across).unwrap_or_default();
        pairs.retain(|pair| {
            across(pair).reject_from(sideways).length() < tolerance.min(0.3 * across(pair).length())
        });
        pairs
    }

    pub(super) fn is_limb(&self, top: usize) -> bool {
        self.deforms(top) && self.longest_chain[top].0 > MIN_LIMB_LENGTH * self.size
    }

    pub(super) fn common_ancestor(&self, one: usize, other: usize) -> Option<usize> {
        self.tree.ancestry(one).find(|&above| self.tree.is_under(other, above))
    }
}

/// Returns the minimum and the maximum corner of the points' bounding box.
pub(crate) fn bounds(points: impl Iterator<Item = Vec3>) -> (Vec3, Vec3) {
    points.map(|point| (point, point)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default()
}
