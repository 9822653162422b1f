//! Finds the head, the spine, the eyes and the limbs. It tries the scene's overrides, the VRM bone map, the joints'
//! names and the skeleton's shape, in that order.

use super::bones::Bones;
use super::names::{BOTH_EYES, EYE, HEAD, LIMB_END, LOWER_LIMB, NECK, UPPER_ARM, UPPER_LEG, is_appendage};

/// The least share of a leg's length that a thigh has. A shorter bone above the thigh belongs to the pelvis.
const MIN_THIGH: f32 = 0.18;
/// The least area that a guessed head has, as a share of the largest part beyond the chest.
const MIN_HEAD_AREA: f32 = 0.4;

/// The joints that the overrides or the VRM bone map have settled. An inner `None` or an empty list means that
/// there is no such joint.
#[derive(Default)]
pub(super) struct KnownJoints {
    pub(super) head: Option<usize>,
    pub(super) neck: Option<Option<usize>>,
    pub(super) spine: Option<Vec<usize>>,
    pub(super) eyes: Option<Vec<usize>>,
    pub(super) arms: Option<Vec<usize>>,
    pub(super) legs: Option<Vec<usize>>,
    /// The limbs whose every joint the VRM bone map gives.
    pub(super) limbs: Vec<LimbChain>,
}

/// The joints of an arm or a leg.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct LimbChain {
    pub(super) upper: usize,
    pub(super) lower: usize,
    pub(super) end: Option<usize>,
}

impl LimbChain {
    /// Returns the hand or the foot, or else the limb's last joint.
    pub(super) fn tip(&self) -> usize {
        self.end.unwrap_or(self.lower)
    }
}

pub(super) struct Anatomy {
    pub(super) head: usize,
    /// The joints of the neck, from the lowest up.
    pub(super) neck: Vec<usize>,
    /// The joints of the spine, from the hips up.
    pub(super) spine: Vec<usize>,
    /// The joint that the legs and the spine descend from.
    pub(super) hips: usize,
    /// Up to two eyes. The left eye is first once the model's axes are known.
    pub(super) eyes: Vec<usize>,
    /// Up to two arms. The left arm is first once the model's axes are known.
    pub(super) arms: Vec<LimbChain>,
    /// Up to two legs. The left leg is first once the model's axes are known.
    pub(super) legs: Vec<LimbChain>,
    pub(super) is_head_guessed: bool,
}

impl Anatomy {
    /// Returns `None` if the model has no head.
    pub(super) fn find(bones: &Bones<'_>, known: KnownJoints) -> Option<Self> {
        let tree = bones.tree;
        let pairs = bones.pairs();
        let limbs: Vec<[usize; 2]> =
            pairs.iter().copied().filter(|pair| pair.iter().all(|&top| bones.is_limb(top))).collect();
        let named_head = known.head.or_else(|| head_by_name(bones));
        let head = named_head
            .or_else(|| carrier_of_named_head(bones, &limbs))
            .or_else(|| head_by_shape(bones, &limbs, &pairs))
            .or_else(|| bones.named(HEAD).last())?;

        // Girdles are the pairs of limbs that branch off the trunk below the head. They are sorted from the hips
        // up.
        let on_trunk = |top: usize| !tree.is_under(top, head) && bones.common_ancestor(top, head).is_some();
        let mut girdles: Vec<[usize; 2]> = limbs.into_iter().filter(|pair| on_trunk(pair[0])).collect();
        let height = |pair: &[usize; 2]| {
            bones.common_ancestor(pair[0], head).map_or(0, |fork| tree.ancestry(fork).count())
        };
        girdles.sort_by(|a, b| height(a).cmp(&height(b)).then(bones.mass[b[0]].total_cmp(&bones.mass[a[0]])));
        let lowest = girdles.first().copied();
        let highest = girdles.iter().rev().copied().max_by_key(height).filter(|&pair| Some(pair) != lowest);
        let chain_from = |upper: usize| {
            known.limbs.iter().copied().find(|limb| limb.upper == upper).or_else(|| limb_from(bones, upper))
        };
        let find = |known: Option<Vec<usize>>,
                    base_names,
                    by_shape: Option<[usize; 2]>,
                    upper_of: fn(&Bones<'_>, usize) -> usize| {
            let named = known
                .or_else(|| Some(two_named(bones, base_names, on_trunk)).filter(|tops| !tops.is_empty()));
            let uppers = named
                .unwrap_or_else(|| by_shape.into_iter().flatten().map(|top| upper_of(bones, top)).collect());
            uppers.into_iter().filter_map(chain_from).collect::<Vec<_>>()
        };
        let arms = find(known.arms, UPPER_ARM, highest, longest_pair_of_bones);
        let is_arm =
            |pair: &[usize; 2]| arms.iter().any(|arm| pair.iter().any(|&top| tree.is_under(arm.upper, top)));
        let legs = find(known.legs, UPPER_LEG, lowest.filter(|pair| !is_arm(pair)), thigh_by_shape);

        let mut trunk: Vec<usize> = tree.ancestry(head).skip(1).collect();
        trunk.reverse();
        let fork = |limbs: &[LimbChain]| {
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
            let mut named = named_eyes(bones, head);
            if named.is_empty() {
                let for_both =
                    bones.named(BOTH_EYES).filter(|&it| bones.skinned.contains(&it) && bones.deforms(it));
                named.extend(bones.heaviest(for_both.filter(|&joint| bones.hangs_from(joint, head))));
            }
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

fn head_by_name(bones: &Bones<'_>) -> Option<usize> {
    let named: Vec<usize> = bones.named(HEAD).filter(|&head| could_be_head(bones, head)).collect();
    if !bones.vertices.is_empty() {
        return bones.heaviest(named.into_iter());
    }
    // With no mesh, only its place tells the head from a control of the same name, which hangs near the root.
    let tops =
        named.iter().copied().filter(|&head| !named.iter().any(|&above| bones.hangs_from(head, above)));
    tops.rev().max_by_key(|&head| bones.tree.ancestry(head).count())
}

/// Returns whether a joint could be the head, which deforms the mesh and is neither above a limb nor on a limb.
pub(super) fn could_be_head(bones: &Bones<'_>, joint: usize) -> bool {
    let mut limbs = bones.named(UPPER_ARM).chain(bones.named(UPPER_LEG));
    bones.deforms(joint)
        && !limbs.any(|limb| bones.tree.is_under(limb, joint) || bones.tree.is_under(joint, limb))
}

pub(super) fn named_eyes(bones: &Bones<'_>, head: usize) -> Vec<usize> {
    two_named(bones, EYE, |eye| bones.hangs_from(eye, head))
}

/// Returns the joint that moves the head's mesh, where the joint that is named like a head moves none.
fn carrier_of_named_head(bones: &Bones<'_>, limbs: &[[usize; 2]]) -> Option<usize> {
    let mut carriers =
        bones.named(HEAD).filter_map(|head| bones.tree.ancestry(head).find(|&it| bones.deforms(it)));
    carriers.find(|&carrier| {
        !limbs.is_empty()
            && could_be_head(bones, carrier)
            && !limbs.iter().any(|pair| bones.tree.is_under(pair[0], carrier))
    })
}

/// Guesses the head from the skeleton's shape. Beyond the last pair of limbs the trunk continues to the head, which
/// moves the most vertices there.
fn head_by_shape(bones: &Bones<'_>, limbs: &[[usize; 2]], pairs: &[[usize; 2]]) -> Option<usize> {
    let tree = bones.tree;
    let is_in = |joint: usize, pairs: &[[usize; 2]]| {
        pairs.as_flattened().iter().any(|&top| tree.is_under(joint, top))
    };
    let forks =
        limbs.iter().filter_map(|pair| tree.nodes[pair[0]].parent).filter(|&fork| !is_in(fork, limbs));
    // The first two forks are the hips and the chest. A third pair is long ears or antlers, on the head itself.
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
                && !is_appendage(bones.base_name(joint))
        })
        .collect();
    let with_features = beyond
        .iter()
        .copied()
        .find(|&joint| pairs.iter().any(|pair| tree.nodes[pair[0]].parent == Some(joint)));
    // A rigid mesh that is a child of a joint counts towards that joint's mass.
    let carried = |amounts: &[f32], joint: usize| {
        let parts =
            tree.nodes[joint].children.iter().filter(|&&part| tree.position(part) == tree.position(joint));
        amounts[joint] + parts.map(|&part| amounts[part]).sum::<f32>()
    };
    // The ball on an antenna may have more vertices than the head, but is far smaller.
    let largest = beyond.iter().map(|&joint| carried(&bones.own_area, joint)).fold(0.0, f32::max);
    let is_large = |joint: usize| carried(&bones.own_area, joint) >= MIN_HEAD_AREA * largest;
    let carried = |joint: usize| carried(&bones.own_mass, joint);
    let heaviest = beyond
        .iter()
        .rev()
        .copied()
        .filter(|&joint| carried(joint) > 0.0 && is_large(joint))
        .max_by(|&a, &b| carried(a).total_cmp(&carried(b)));
    with_features.or(heaviest).or_else(|| beyond.iter().copied().take(2).next_back())
}

/// Returns the pair of joints on the head that lie closest together, because ears are further apart than eyes.
fn eyes_by_shape(bones: &Bones<'_>, head: usize, pairs: &[[usize; 2]]) -> Vec<usize> {
    let apart = |pair: &[usize; 2]| bones.tree.position(pair[0]).distance(bones.tree.position(pair[1]));
    let small =
        pairs.iter().filter(|pair| bones.tree.nodes[pair[0]].parent == Some(head) && !bones.is_limb(pair[0]));
    small.min_by(|a, b| apart(a).total_cmp(&apart(b))).map_or_else(Vec::new, |pair| pair.to_vec())
}

/// Returns the two heaviest joints that have one of the `base_names`, and of which neither descends from the other.
fn two_named(bones: &Bones<'_>, base_names: &[&str], is_eligible: impl Fn(usize) -> bool) -> Vec<usize> {
    let eligible: Vec<usize> = bones.named(base_names).filter(|&joint| is_eligible(joint)).collect();
    let tops = || {
        eligible.iter().copied().filter(|&joint| {
            !eligible.iter().any(|&above| above != joint && bones.tree.is_under(joint, above))
        })
    };
    let first = bones.heaviest(tops());
    first.into_iter().chain(bones.heaviest(tops().filter(|&other| Some(other) != first))).collect()
}

/// Returns the joint at which the two longest consecutive bones begin, which skips a collarbone or a hip.
fn longest_pair_of_bones(bones: &Bones<'_>, top: usize) -> usize {
    let chain: Vec<usize> = bones.chain(top).collect();
    let length = |a: usize, b: usize| bones.tree.position(a).distance(bones.tree.position(b));
    let spans = chain.array_windows().rev().map(|&[a, b, c]| (a, length(a, b) + length(b, c)));
    spans.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(top, |(upper, _)| upper)
}

/// Returns the first joint of a leg whose bone is long and leads towards the foot. In a horse, the two longest bones
/// are below the thigh.
fn thigh_by_shape(bones: &Bones<'_>, top: usize) -> usize {
    let chain: Vec<usize> = bones.chain(top).collect();
    let at = |joint: usize| bones.tree.position(joint);
    let leg = at(chain[chain.len() - 1]) - at(top);
    let is_thigh = |&&[upper, lower, _]: &&[usize; 3]| {
        (at(lower) - at(upper)).dot(leg) > MIN_THIGH * leg.length_squared()
    };
    chain.array_windows().find(is_thigh).map_or_else(|| longest_pair_of_bones(bones, top), |joints| joints[0])
}

fn limb_from(bones: &Bones<'_>, upper: usize) -> Option<LimbChain> {
    let below = |top: usize, base_names| {
        let named = bones.named(base_names).find(|&joint| joint != top && bones.tree.is_under(joint, top));
        named.or_else(|| bones.chain(top).nth(1))
    };
    let lower = below(upper, LOWER_LIMB)?;
    Some(LimbChain { upper, lower, end: below(lower, LIMB_END) })
}
