//! Finds the head, the spine, the eyes and the limbs: by the designer's word, the VRM map, names, then shape.

use super::bones::Bones;
use super::names::{EYE, HEAD, LIMB_END, LOWER_LIMB, NECK, UPPER_ARM, UPPER_LEG};

/// What is already known. An inner `None` or an empty list says that there is no such joint.
#[derive(Default)]
pub(super) struct Known {
    pub(super) head: Option<usize>,
    pub(super) neck: Option<Option<usize>>,
    pub(super) spine: Option<Vec<usize>>,
    pub(super) eyes: Option<Vec<usize>>,
    pub(super) arms: Option<Vec<usize>>,
    pub(super) legs: Option<Vec<usize>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Limb {
    pub(super) upper: usize,
    pub(super) lower: usize,
    pub(super) end: Option<usize>,
}

impl Limb {
    /// The hand or the foot, or else the last joint that it has.
    pub(super) fn tip(&self) -> usize {
        self.end.unwrap_or(self.lower)
    }
}

pub(super) struct Anatomy {
    pub(super) head: usize,
    /// Both upwards.
    pub(super) neck: Vec<usize>,
    pub(super) spine: Vec<usize>,
    /// What the legs and the spine hang from.
    pub(super) hips: usize,
    /// Up to two of each, and left first once the model's axes are known.
    pub(super) eyes: Vec<usize>,
    pub(super) arms: Vec<Limb>,
    pub(super) legs: Vec<Limb>,
    pub(super) is_head_guessed: bool,
}

impl Anatomy {
    /// `None` without a head.
    pub(super) fn find(bones: &Bones<'_>, known: Known) -> Option<Self> {
        let (tree, pairs) = (bones.tree, bones.pairs());
        let limbs: Vec<[usize; 2]> =
            pairs.iter().copied().filter(|pair| pair.iter().all(|&top| bones.is_limb(top))).collect();
        let named_head = known
            .head
            .or_else(|| bones.heaviest(bones.named(HEAD).filter(|&head| could_be_head(bones, head))));
        let head = named_head.or_else(|| head_by_shape(bones, &limbs, &pairs))?;

        // Pairs that branch off the trunk below the head, from the hips up.
        let on_trunk = |top: usize| !tree.is_under(top, head) && bones.common_ancestor(top, head).is_some();
        let mut girdles: Vec<[usize; 2]> = limbs.into_iter().filter(|pair| on_trunk(pair[0])).collect();
        let height = |pair: &[usize; 2]| {
            bones.common_ancestor(pair[0], head).map_or(0, |fork| tree.ancestry(fork).count())
        };
        girdles.sort_by(|a, b| height(a).cmp(&height(b)).then(bones.mass[b[0]].total_cmp(&bones.mass[a[0]])));
        let lowest = girdles.first().copied();
        let highest = girdles.iter().rev().copied().max_by_key(height).filter(|&pair| Some(pair) != lowest);
        let find = |known: Option<Vec<usize>>, cores, by_shape: Option<[usize; 2]>| -> Vec<Limb> {
            let named =
                known.or_else(|| Some(two_named(bones, cores, on_trunk)).filter(|tops| !tops.is_empty()));
            match named {
                Some(tops) => tops.into_iter().filter_map(|upper| limb_from(bones, upper)).collect(),
                None => by_shape
                    .into_iter()
                    .flatten()
                    .filter_map(|top| limb_from(bones, longest_pair_of_bones(bones, top)))
                    .collect(),
            }
        };
        let arms = find(known.arms, UPPER_ARM, highest);
        let is_arm =
            |pair: &[usize; 2]| arms.iter().any(|arm| pair.iter().any(|&top| tree.is_under(arm.upper, top)));
        let legs = find(known.legs, UPPER_LEG, lowest.filter(|pair| !is_arm(pair)));

        let mut trunk: Vec<usize> = tree.ancestry(head).skip(1).collect();
        trunk.reverse();
        let fork = |limbs: &[Limb]| {
            limbs.first().and_then(|limb| trunk.iter().rposition(|&above| tree.is_under(limb.upper, above)))
        };
        let hips = fork(&legs).or(trunk.iter().position(|&joint| bones.own_mass[joint] > 0.0)).unwrap_or(0);
        let neck_from = match known.neck {
            Some(neck) => trunk.iter().position(|&joint| Some(joint) == neck),
            None => trunk
                .iter()
                .position(|joint| bones.named(NECK).any(|neck| neck == *joint))
                .or(fork(&arms).map(|chest| chest + 1)),
        };
        let (below, neck) = trunk.split_at(neck_from.unwrap_or(trunk.len()));
        let eyes = known.eyes.unwrap_or_else(|| {
            let named = two_named(bones, EYE, |eye| eye != head && tree.is_under(eye, head));
            if named.is_empty() && named_head.is_none() { eyes_by_shape(bones, head, &pairs) } else { named }
        });
        Some(Self {
            head,
            neck: neck.to_vec(),
            spine: known.spine.unwrap_or_else(|| below.iter().copied().skip(hips + 1).collect()),
            hips: trunk.get(hips).copied().unwrap_or(head),
            eyes,
            arms,
            legs,
            is_head_guessed: named_head.is_none(),
        })
    }
}

/// A head carries part of the mesh, and is neither above a limb nor on one.
pub(super) fn could_be_head(bones: &Bones<'_>, joint: usize) -> bool {
    let mut limbs = bones.named(UPPER_ARM).chain(bones.named(UPPER_LEG));
    bones.deforms(joint)
        && !limbs.any(|limb| bones.tree.is_under(limb, joint) || bones.tree.is_under(joint, limb))
}

/// Beyond the last pair of limbs the trunk goes on to the head, which carries the most of what is there.
fn head_by_shape(bones: &Bones<'_>, limbs: &[[usize; 2]], pairs: &[[usize; 2]]) -> Option<usize> {
    let tree = bones.tree;
    let is_in = |joint: usize, pairs: &[[usize; 2]]| {
        pairs.as_flattened().iter().any(|&top| tree.is_under(joint, top))
    };
    let forks =
        limbs.iter().filter_map(|pair| tree.nodes[pair[0]].parent).filter(|&fork| !is_in(fork, limbs));
    // Hips and chest. A third pair is long ears or antlers, on the head itself.
    let mut forks: Vec<usize> = forks.collect();
    forks.dedup();
    let arms = two_named(bones, UPPER_ARM, |arm| bones.deforms(arm));
    let between_arms =
        arms.first().zip(arms.get(1)).and_then(|(&one, &other)| bones.common_ancestor(one, other));
    let chest = between_arms.or(forks.get(1).or(forks.first()).copied())?;
    let beyond: Vec<usize> = bones
        .joints
        .iter()
        .copied()
        .filter(|&joint| {
            joint != chest
                && tree.is_under(joint, chest)
                && !is_in(joint, pairs)
                && could_be_head(bones, joint)
        })
        .collect();
    let with_features = beyond
        .iter()
        .copied()
        .find(|&joint| pairs.iter().any(|pair| tree.nodes[pair[0]].parent == Some(joint)));
    // A rigid mesh that hangs from a joint counts as that joint's.
    let carried = |joint: usize| {
        let parts =
            tree.nodes[joint].children.iter().filter(|&&part| tree.position(part) == tree.position(joint));
        bones.own_mass[joint] + parts.map(|&part| bones.own_mass[part]).sum::<f32>()
    };
    let heaviest = beyond
        .iter()
        .rev()
        .copied()
        .filter(|&joint| carried(joint) > 0.0)
        .max_by(|&a, &b| carried(a).total_cmp(&carried(b)));
    with_features.or(heaviest).or_else(|| beyond.iter().copied().take(2).next_back())
}

/// The pair on the head that lies closest together: ears are further apart.
fn eyes_by_shape(bones: &Bones<'_>, head: usize, pairs: &[[usize; 2]]) -> Vec<usize> {
    let apart = |pair: &[usize; 2]| bones.tree.position(pair[0]).distance(bones.tree.position(pair[1]));
    let small =
        pairs.iter().filter(|pair| bones.tree.nodes[pair[0]].parent == Some(head) && !bones.is_limb(pair[0]));
    small.min_by(|a, b| apart(a).total_cmp(&apart(b))).map_or_else(Vec::new, |pair| pair.to_vec())
}

/// The heaviest two with such a name, neither of which hangs from the other.
fn two_named(bones: &Bones<'_>, cores: &[&str], is_fit: impl Fn(usize) -> bool) -> Vec<usize> {
    let fit: Vec<usize> = bones.named(cores).filter(|&joint| is_fit(joint)).collect();
    let tops = || {
        fit.iter()
            .copied()
            .filter(|&joint| !fit.iter().any(|&above| above != joint && bones.tree.is_under(joint, above)))
    };
    let first = bones.heaviest(tops());
    first.into_iter().chain(bones.heaviest(tops().filter(|&other| Some(other) != first))).collect()
}

/// Skips a collarbone or a hip: the upper joint is where the two longest bones in a row begin.
fn longest_pair_of_bones(bones: &Bones<'_>, top: usize) -> usize {
    let chain: Vec<usize> = bones.chain(top).collect();
    let length = |a: usize, b: usize| bones.tree.position(a).distance(bones.tree.position(b));
    let spans = chain.array_windows().rev().map(|&[a, b, c]| (a, length(a, b) + length(b, c)));
    spans.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(top, |(upper, _)| upper)
}

fn limb_from(bones: &Bones<'_>, upper: usize) -> Option<Limb> {
    let below = |top: usize, cores| {
        let named = bones.named(cores).find(|&joint| joint != top && bones.tree.is_under(joint, top));
        named.or_else(|| bones.chain(top).nth(1))
    };
    let lower = below(upper, LOWER_LIMB)?;
    Some(Limb { upper, lower, end: below(lower, LIMB_END) })
}
