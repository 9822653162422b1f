//! A character's joints as the bones of a standard humanoid, and poses that are the same for any humanoid.

use std::collections::BTreeMap;

use glam::{Quat, Vec3};

use super::anatomy::{Anatomy, LimbChain};
use super::basis::ModelBasis;
use super::bones::Bones;
use super::look_at_chain::JointRotations;
use super::names::{BodySide, finger_of};
use super::pose_editor::PoseEditor;
use super::vrm::Vrm;

/// The fraction of an arm's swing that the collarbone takes. Without it, arms that are lowered from a T-pose leave
/// the shoulders square.
pub(super) const COLLAR_SHARE: f32 = 0.15;
/// The least bend of an elbow, in degrees, that shows how the upper arm is twisted.
const MIN_BEND: f32 = 15.0;
const INDEX: u8 = 1;
const MIDDLE: u8 = 2;

/// A bone of VRM's humanoid. Each number counts from the body outwards, or from the thumb. Parents sort first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum HumanBone {
    Hips,
    Spine(u8),
    Neck,
    Head,
    Shoulder(BodySide),
    Arm(BodySide, u8),
    Finger { side: BodySide, finger: u8, segment: u8 },
    Leg(BodySide, u8),
}

impl HumanBone {
    /// Returns the bone's name in VRM 1.0.
    pub(super) fn name(self) -> String {
        let pick = |names: &[&'static str], index: u8| names[usize::from(index)];
        let sided = |side: BodySide, part: &str| {
            format!("{}{part}", if side == BodySide::Left { "left" } else { "right" })
        };
        match self {
            Self::Hips => "hips".into(),
            Self::Spine(index) => pick(&["spine", "chest", "upperChest"], index).into(),
            Self::Neck => "neck".into(),
            Self::Head => "head".into(),
            Self::Shoulder(side) => sided(side, "Shoulder"),
            Self::Arm(side, index) => sided(side, pick(&["UpperArm", "LowerArm", "Hand"], index)),
            Self::Leg(side, index) => sided(side, pick(&["UpperLeg", "LowerLeg", "Foot", "Toes"], index)),
            Self::Finger { side, finger, segment } => {
                let segments = if finger == 0 {
                    ["Metacarpal", "Proximal", "Distal"]
                } else {
                    ["Proximal", "Intermediate", "Distal"]
                };
                sided(side, pick(&["Thumb", "Index", "Middle", "Ring", "Little"], finger))
                    + pick(&segments, segment)
            }
        }
    }

    pub(super) fn parent(self) -> Option<Self> {
        Some(match self {
            Self::Hips => return None,
            Self::Spine(0) | Self::Leg(_, 0) => Self::Hips,
            Self::Spine(index) => Self::Spine(index - 1),
            Self::Neck | Self::Shoulder(_) => Self::Spine(2),
            Self::Head => Self::Neck,
            Self::Arm(side, 0) => Self::Shoulder(side),
            Self::Arm(side, index) => Self::Arm(side, index - 1),
            Self::Leg(side, index) => Self::Leg(side, index - 1),
            Self::Finger { side, segment: 0, .. } => Self::Arm(side, 2),
            Self::Finger { side, finger, segment } => Self::Finger { side, finger, segment: segment - 1 },
        })
    }
}

#[derive(Clone, Copy)]
pub(super) struct HumanJoint {
    pub(super) node: usize,
    /// The rotation, in the agent's space, from the joint's rest pose to a T-pose with the palms down.
    pub(super) to_t_pose: Quat,
}

#[derive(Default)]
pub(super) struct Humanoid(pub(super) BTreeMap<HumanBone, HumanJoint>);

pub(super) struct HumanPose {
    /// Each bone's rotation from the T-pose, in the agent's space.
    pub(super) rotations: BTreeMap<HumanBone, Quat>,
    /// The point between the thighs, in lengths of a leg, from the point between the ankles in the rest pose.
    pelvis: Option<Vec3>,
}

impl Humanoid {
    pub(super) fn find(bones: &Bones<'_>, anatomy: &Anatomy, basis: &ModelBasis, vrm: Option<&Vrm>) -> Self {
        let tree = bones.tree;
        let mut nodes = BTreeMap::from([(HumanBone::Hips, anatomy.hips), (HumanBone::Head, anatomy.head)]);
        let spine = match anatomy.spine[..] {
            [first, _, _, .., last] => vec![first, anatomy.spine[anatomy.spine.len() / 2], last],
            _ => anatomy.spine.clone(),
        };
        nodes.extend((0..).map(HumanBone::Spine).zip(spine));
        nodes.extend(anatomy.neck.first().map(|&neck| (HumanBone::Neck, neck)));
        let joints = |limb: &LimbChain| [limb.upper, limb.lower].into_iter().chain(limb.end);
        for (side, leg) in [BodySide::Left, BodySide::Right].into_iter().zip(&anatomy.legs) {
            let toes = leg.end.and_then(|foot| bones.chain(foot).nth(1));
            nodes.extend((0..).map(|index| HumanBone::Leg(side, index)).zip(joints(leg).chain(toes)));
        }
        for (side, arm) in [BodySide::Left, BodySide::Right].into_iter().zip(&anatomy.arms) {
            let collar = tree.nodes[arm.upper].parent.filter(|&parent| !tree.is_under(anatomy.head, parent));
            nodes.extend(collar.map(|collar| (HumanBone::Shoulder(side), collar)));
            nodes.extend((0..).map(|index| HumanBone::Arm(side, index)).zip(joints(arm)));
            for (hand, finger) in
                arm.end.into_iter().flat_map(|hand| (0..5).map(move |finger| (hand, finger)))
            {
                let segments = (0..3).map(|segment| HumanBone::Finger { side, finger, segment });
                let on_hand = |joint: &usize| bones.hangs_from(*joint, hand);
                let named = bones
                    .joints
                    .iter()
                    .copied()
                    .filter(on_hand)
                    .find(|&it| finger_of(&tree.nodes[it].name) == Some(finger));
                let mapped: Vec<usize> = segments
                    .clone()
                    .map_while(|bone| vrm?.joint(&bone.name(), tree).filter(on_hand))
                    .collect();
                let found = if mapped.is_empty() {
                    named.into_iter().flat_map(|first| bones.chain(first)).collect()
                } else {
                    mapped
                };
                nodes.extend(segments.zip(found));
            }
        }
        let to_agent = basis.fit(1.0).rotation;
        let mut humanoid = Self::default();
        for (&bone, &node) in &nodes {
            let inherited =
                humanoid.parent_of(bone).map_or(Quat::IDENTITY, |parent| humanoid.0[&parent].to_t_pose);
            let position = |bone: HumanBone| Some(to_agent * tree.position(*nodes.get(&bone)?));
            let tip = bones.chain(node).nth(1).map(|tip| to_agent * tree.position(tip));
            let to_t_pose = straightening(bone, inherited, position, tip).unwrap_or(inherited);
            humanoid.0.insert(bone, HumanJoint { node, to_t_pose });
        }
        humanoid
    }

    /// Returns a bone's nearest ancestor that the character has.
    pub(super) fn parent_of(&self, bone: HumanBone) -> Option<HumanBone> {
        std::iter::successors(bone.parent(), |bone| bone.parent()).find(|above| self.0.contains_key(above))
    }

    /// Returns the joint at which a hand's middle finger begins.
    pub(super) fn knuckle(&self, side: BodySide) -> Option<usize> {
        Some(self.0.get(&HumanBone::Finger { side, finger: MIDDLE, segment: 0 })?.node)
    }
}

/// Returns a bone's rotation from the rest pose to the T-pose, or `None` if the bone keeps the rotation `inherited` from
/// its parent. `position` gives the bones' rest positions, and `tip` is where the bone's next joint is.
fn straightening(
    bone: HumanBone,
    inherited: Quat,
    position: impl Fn(HumanBone) -> Option<Vec3>,
    tip: Option<Vec3>,
) -> Option<Quat> {
    let outwards = |side: BodySide| if side == BodySide::Left { Vec3::X } else { Vec3::NEG_X };
    let aimed = |tip: Vec3, direction: Vec3| {
        Some(
            Quat::from_rotation_arc((inherited * (tip - position(bone)?)).try_normalize()?, direction)
                * inherited,
        )
    };
    // Twists a bone that lies along X, so that the part of `front` across the bone points forwards.
    let twisted = |rotation: Quat, front: Vec3| {
        let front = rotation * front;
        Quat::from_rotation_x(front.y.atan2(front.z)) * rotation
    };
    match bone {
        HumanBone::Shoulder(side) => {
            let arm =
                (position(HumanBone::Arm(side, 1))? - position(HumanBone::Arm(side, 0))?).try_normalize()?;
            Some(Quat::IDENTITY.slerp(Quat::from_rotation_arc(arm, outwards(side)), COLLAR_SHARE))
        }
        HumanBone::Arm(side, 0) => {
            let elbow = position(HumanBone::Arm(side, 1))?;
            let rotation = aimed(elbow, outwards(side))?;
            let forearm = position(HumanBone::Arm(side, 2)).map(|wrist| wrist - elbow);
            let bent =
                forearm.filter(|&it| (rotation * it).angle_between(outwards(side)) > MIN_BEND.to_radians());
            Some(bent.map_or(rotation, |forearm| twisted(rotation, forearm)))
        }
        HumanBone::Arm(side, 1) => aimed(position(HumanBone::Arm(side, 2))?, outwards(side)),
        HumanBone::Arm(side, _) => {
            let knuckle = |finger: u8| position(HumanBone::Finger { side, finger, segment: 0 });
            let rotation = aimed(knuckle(MIDDLE)?, outwards(side))?;
            let across = knuckle(INDEX).zip((MIDDLE..5).rev().find_map(knuckle));
            Some(across.map_or(rotation, |(index, last)| twisted(rotation, index - last)))
        }
        HumanBone::Finger { side, finger: INDEX.., .. } => aimed(tip?, outwards(side)),
        HumanBone::Leg(side, index @ (0 | 1)) => {
            aimed(position(HumanBone::Leg(side, index + 1))?, Vec3::NEG_Y)
        }
        // A foot is flat in any rest pose.
        HumanBone::Leg(..) => Some(Quat::IDENTITY),
        _ => None,
    }
}

impl PoseEditor<'_> {
    pub(super) fn human_pose(&self) -> HumanPose {
        let joints = self.character.humanoid.0.iter();
        let rotations = joints
            .map(|(&bone, joint)| (bone, self.rotation_from_rest(joint.node) * joint.to_t_pose.inverse()));
        HumanPose {
            rotations: rotations.collect(),
            pelvis: self.pelvis().map(|(offset, leg_length)| offset / leg_length),
        }
    }

    pub(super) fn set_human_pose(&mut self, pose: &HumanPose) {
        let character = self.character;
        for (bone, joint) in &character.humanoid.0 {
            if let Some(&rotation) = pose.rotations.get(bone) {
                self.set_rotation_from_rest(joint.node, rotation * joint.to_t_pose);
            }
        }
        if let Some((wanted, (offset, leg_length))) = pose.pelvis.zip(self.pelvis()) {
            self.translate(character.anatomy.hips, wanted * leg_length - offset);
        }
    }

    /// Returns the point between the thighs, from the level of the ankles below that point's rest position, and the
    /// length of a leg.
    fn pelvis(&self) -> Option<(Vec3, f32)> {
        let &[left, right] = self.character.anatomy.legs.as_slice() else { return None };
        let [hip, knee, ankle] = [left.upper, left.lower, left.tip()].map(|joint| self.rest_position(joint));
        let anchor = hip
            .midpoint(self.rest_position(right.upper))
            .with_y(ankle.y.min(self.rest_position(right.tip()).y));
        let leg_length = Some(hip.distance(knee) + knee.distance(ankle)).filter(|&length| length > 0.0)?;
        Some((self.position(left.upper).midpoint(self.position(right.upper)) - anchor, leg_length))
    }
}
