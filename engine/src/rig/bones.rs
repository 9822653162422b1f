//! A model's nodes as a skeleton: which of them carry the mesh, and which mirror each other.

use glam::Vec3;

use super::names::{self, Side};
use crate::model::{Contents, Tree};

/// Shares of the skeleton's size: how far off a mirror image may be, and how long a limb is at least.
const TOLERANCE: f32 = 0.02;
const SHORTEST_LIMB: f32 = 0.12;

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
        let (mut mass, mut reach) = (own_mass.clone(), vec![(0.0_f32, None); tree.nodes.len()]);
        for (&node, parent) in joints.iter().rev().filter_map(|node| Some((node, tree.nodes[*node].parent?)))
        {
            mass[parent] += mass[node];
            let length = reach[node].0 + tree.position(node).distance(tree.position(parent));
            if length > reach[parent].0 {
                reach[parent] = (length, Some(node));
            }
        }
        let vertices: Vec<Vec3> = model.surfaces.iter().flat_map(|surface| model.at_rest(surface)).collect();
        let (least, most) = bounds(joints.iter().map(|&joint| tree.position(joint)));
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

    /// Siblings whose chains end as each other's mirror images, in the order of the tree.
    pub(super) fn pairs(&self) -> Vec<[usize; 2]> {
        let end = |joint: usize| self.tree.position(self.chain(joint).last().unwrap_or(joint));
        let mut pairs = Vec::new();
        for &parent in &self.joints {
            let (children, centre) = (&self.tree.nodes[parent].children, self.tree.position(parent));
            // More children than this are a crowd of props, not a body.
            let children: Vec<usize> =
                children.iter().copied().filter(|child| self.joints.contains(child)).take(64).collect();
            for (index, &one) in children.iter().enumerate() {
                let mirrors = |&&other: &&usize| {
                    let (a, b, slack) = (end(one) - centre, end(other) - centre, TOLERANCE * self.size);
                    let across = (a - b).abs();
                    across.max_element() > slack / 2.0
                        && across.element_sum() - across.max_element() < slack
                        && (a.length() - b.length()).abs() < slack
                        && (self.reach[one].0 - self.reach[other].0).abs() < slack
                };
                pairs.extend(children[index + 1..].iter().find(mirrors).map(|&other| [one, other]));
            }
        }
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
