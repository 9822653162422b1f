//! A model's nodes as a skeleton: which nodes deform the mesh, and which nodes mirror each other.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;

use super::names::{self, BodySide};
use super::twins::find_leaders;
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
    /// For each node, the area of the mesh that the node moves directly, in the file's units squared.
    pub(super) own_area: Vec<f32>,
    /// The joint that each copy of a joint follows. A copy is not among `joints`, and its mass counts for its leader.
    pub(super) leaders: BTreeMap<usize, usize>,
    /// The nodes that a skin names.
    pub(super) skinned: BTreeSet<usize>,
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
        let names = names::of_joints(tree.nodes.iter().map(|node| node.name.as_str()));
        let leaders = find_leaders(model, &names);
        let [mut own_mass, mut own_area] = [0; 2].map(|_| vec![0.0; tree.nodes.len()]);
        let mut is_mesh = vec![false; tree.nodes.len()];
        let mut vertices = Vec::new();
        for surface in &model.surfaces {
            is_mesh[surface.node] = surface.skin.is_some() && tree.nodes[surface.node].children.is_empty();
            let positions = model.at_rest(surface).0;
            let mut influences = surface.influences_by_vertex();
            for area in vertex_areas(&positions, &surface.triangles) {
                for &(joint, weight) in influences.next().unwrap_or(&[(0, 1.0)]) {
                    let node =
                        surface.skin.map_or(surface.node, |skin| model.skins[skin].0[usize::from(joint)].0);
                    let node = leaders.get(&node).copied().unwrap_or(node);
                    own_mass[node] += weight;
                    own_area[node] += weight * area;
                }
            }
            vertices.extend(positions);
        }
        let joints: Vec<usize> = tree
            .order
            .iter()
            .copied()
            .filter(|node| !is_mesh[*node] && !leaders.contains_key(node))
            .collect();
        let skinned: BTreeSet<usize> =
            model.skins.iter().flat_map(|skin| &skin.0).map(|joint| joint.0).collect();
        // In a skinned model, a sword in one hand must not make that arm the longer.
        let is_prop = |node: usize| {
            own_mass[node] > 0.0
                && tree.nodes[node].children.is_empty()
                && !skinned.is_empty()
                && !skinned.contains(&node)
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

        let (min, max) = bounds(
            joints
                .iter()
                .filter(|&&joint| mass[joint] > 0.0 || vertices.is_empty())
                .map(|&joint| tree.position(joint)),
        );
        Self {
            tree,
            joints,
            own_mass,
            own_area,
            leaders,
            skinned,
            mass,
            longest_chain,
            names,
            vertices,
            size: min.distance(max),
        }
    }

    /// Returns whether a node moves any vertex, which a control or an IK target does not. In a file with no mesh
    /// nothing tells them apart, so every node counts.
    pub(super) fn deforms(&self, node: usize) -> bool {
        self.mass[node] > 0.0 || self.vertices.is_empty()
    }

    /// Returns whether a node descends from a joint, or from a copy of the joint.
    pub(super) fn hangs_from(&self, node: usize, joint: usize) -> bool {
        self.tree
            .ancestry(node)
            .skip(1)
            .any(|above| above == joint || self.leaders.get(&above) == Some(&joint))
    }

    pub(super) fn base_name(&self, node: usize) -> &str {
        &self.names[node].0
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

/// Returns each vertex's share of the area of the triangles round it.
fn vertex_areas(positions: &[Vec3], triangles: &[[u32; 3]]) -> Vec<f32> {
    let mut areas = vec![0.0; positions.len()];
    for triangle in triangles {
        let [a, b, c] = triangle.map(|corner| positions[corner as usize]);
        for &corner in triangle {
            areas[corner as usize] += (b - a).cross(c - a).length() / 6.0;
        }
    }
    areas
}

/// Returns the minimum and the maximum corner of the points' bounding box.
pub(crate) fn bounds(points: impl Iterator<Item = Vec3>) -> (Vec3, Vec3) {
    points.map(|point| (point, point)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default()
}
