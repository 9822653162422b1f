//! Finds joints that are copies of each other, as where a face and a body each have a skeleton of their own.

use std::collections::{BTreeMap, BTreeSet};

use super::names::{BodySide, HEAD};
use crate::gltf::ModelData;

/// How far apart two copies of a joint may be, as a fraction of the head's distance from the origin.
const TOLERANCE: f32 = 0.01;

/// Returns the leader of each joint that must follow a copy of itself. The skin with the most joints leads.
pub(super) fn find_leaders(
    model: &ModelData,
    names: &[(String, Option<BodySide>)],
) -> BTreeMap<usize, usize> {
    let tree = &model.tree;
    let is_head = |node: usize| HEAD.contains(&names[node].0.as_str());
    let heads = tree.order.iter().filter(|&&node| is_head(node));
    let tolerance = TOLERANCE * heads.map(|&head| tree.position(head).length()).fold(0.0, f32::max);
    let mut skins =
        Vec::from_iter(model.surfaces.iter().filter_map(|surface| surface.skin).collect::<BTreeSet<_>>());
    skins.sort_by_key(|&skin| std::cmp::Reverse(model.skins[skin].0.len()));

    let (mut seen, mut candidates, mut leaders) = (BTreeSet::new(), Vec::new(), BTreeMap::new());
    for skin in skins {
        let new: Vec<usize> =
            model.skins[skin].0.iter().map(|joint| joint.0).filter(|&it| seen.insert(it)).collect();
        for &joint in &new {
            let is_copy = |&&other: &&usize| {
                names[other] == names[joint]
                    && tree.position(other).distance(tree.position(joint)) <= tolerance
                    && !tree.is_under(other, joint)
                    && !tree.is_under(joint, other)
            };
            leaders.extend(candidates.iter().find(is_copy).map(|&leader| (joint, leader)));
        }
        candidates.extend(new.into_iter().filter(|joint| !leaders.contains_key(joint)));
    }
    // Without two heads, the likeness is a coincidence within one skeleton.
    if leaders.keys().any(|&joint| is_head(joint)) { leaders } else { BTreeMap::new() }
}
