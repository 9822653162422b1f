//! A model's nodes as a skeleton: which of them carry the mesh, and which mirror each other.

use glam::Vec3;

use super::names::{self, Side};
use crate::gltf::{Contents, Tree};

/// Shares of the skeleton's size: how far off a mirror image may be, and how long a limb is at least.
const TOLERANCE: f32 = 0.02;
const SHORTEST_LIMB: f32 = 0.09;

pub(super) struct Bones<'a> {
    pub(super) tree: &'a Tree,
    /// The nodes that can be joints, each after its parent.
    pub(super) joints: Vec<usize>,
    /// By node: the vertices that it moves by itself, and with all that hangs from it.
    pub(super) own_mass: Vec<f32>,
    pub(super) mass: Vec<f32>,
    /// By node: the length of the longest chain that hangs from it, and that chain's next joint.
    reach: Vec<(f32, Option<usize>)>,
    names: Vec<(String, Option<Side>)>,
    pub(super) vertices: Vec<Vec3>,
    pub(super) size: f32,
}

impl<'a> Bones<'a> {
    pub(super) fn of(model: &'a Contents) -> Self {
        let tree = &model.tree;
        let (mut own_mass, mut is_mesh) = (vec![0.0; tree.nodes.len()], vec![false; tree.nodes.len()]);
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
        let (mut mass, mut reach) = (own_mass.clone(), vec![(0.0_f32, None); tree.nodes.len()]);
        for (&node, parent) in joints.iter().rev().filter_map(|node| Some((node, tree.nodes[*node].parent?)))
        {
            mass[parent] += mass[node];
            let length = reach[node].0 + tree.position(node).distance(tree.position(parent));
            if length > reach[parent].0 && !is_prop(node) {
                reach[parent] = (length, Some(node));
            }
        }
        let vertices: Vec<Vec3> = model.surfaces.iter().flat_map(|surface| model.at_rest(surface)).collect();
        let (least, most) = bounds(
            joints
                .iter()
                .filter(|&&joint| mass[joint] > 0.0 || vertices.is_empty())
                .map(|&joint| tree.position(joint)),
        );
        let names = tree.nodes.iter().map(|node| names::of_joint(&node.name)).collect();
        Self { tree, joints, own_mass, mass, reach, names, vertices, size: least.distance(most) }
    }

    /// A control, or a target for IK, moves nothing. In a file with no mesh, nothing tells them apart.
    pub(super) fn deforms(&self, node: usize) -> bool {
        self.mass[node] > 0.0 || self.vertices.is_empty()
    }

    pub(super) fn side(&self, node: usize) -> Option<Side> {
        self.names[node].1
    }

    pub(super) fn named<'s>(&'s self, cores: &'s [&str]) -> impl Iterator<Item = usize> + 's {
        self.joints.iter().copied().filter(|&joint| cores.contains(&self.names[joint].0.as_str()))
    }

    /// The first of the heaviest, so that a parent goes before the child that has all its mass.
    pub(super) fn heaviest(&self, joints: impl Iterator<Item = usize>) -> Option<usize> {
        joints.reduce(|best, next| if self.mass[next] > self.mass[best] { next } else { best })
    }

    /// From a joint to the end of its longest chain.
    pub(super) fn chain(&self, from: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(from), |&joint| self.reach[joint].1)
    }

    /// Siblings whose chains are each other's mirror images, in the order of the tree.
    pub(super) fn pairs(&self) -> Vec<[usize; 2]> {
        let (at, slack) = (|joint| self.tree.position(joint), TOLERANCE * self.size);
        let end = |joint: usize| at(self.chain(joint).last().unwrap_or(joint));
        let across = |&[one, other]: &[usize; 2]| end(one) - end(other);
        let mut pairs = Vec::new();
        for &parent in &self.joints {
            // More children than this are a crowd of props, not a body.
            let children =
                self.tree.nodes[parent].children.iter().filter(|child| self.joints.contains(child));
            let children: Vec<usize> = children.copied().take(64).collect();
            let measures = |joint: usize| {
                Vec3::new(
                    at(joint).distance(at(parent)),
                    end(joint).distance(at(parent)),
                    self.reach[joint].0,
                )
            };
            for (index, &one) in children.iter().enumerate() {
                let alike = children[index + 1..]
                    .iter()
                    .filter(|&&other| measures(one).abs_diff_eq(measures(other), slack));
                pairs.extend(
                    alike.map(|&other| [one, other]).filter(|pair| across(pair).length() > slack / 2.0),
                );
            }
        }
        // All true pairs lie across the body, as the longest limbs do.
        let length = |pair: &&[usize; 2]| if self.deforms(pair[0]) { self.reach[pair[0]].0 } else { 0.0 };
        let sideways =
            pairs.iter().max_by(|a, b| length(a).total_cmp(&length(b))).map(across).unwrap_or_default();
        pairs.retain(|pair| {
            across(pair).reject_from(sideways).length() < slack.min(0.3 * across(pair).length())
        });
        pairs
    }

    pub(super) fn is_limb(&self, top: usize) -> bool {
        self.deforms(top) && self.reach[top].0 > SHORTEST_LIMB * self.size
    }

    pub(super) fn common_ancestor(&self, one: usize, other: usize) -> Option<usize> {
        self.tree.ancestry(one).find(|&above| self.tree.is_under(other, above))
    }
}

pub(crate) fn bounds(points: impl Iterator<Item = Vec3>) -> (Vec3, Vec3) {
    points.map(|point| (point, point)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default()
}
