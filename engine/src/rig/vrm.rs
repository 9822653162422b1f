//! Reads the bone map, the expressions and the look-at settings of VRM 0.x and 1.0 files.

use std::collections::BTreeMap;

use glam::Vec3;

use super::anatomy::{KnownJoints, LimbChain, could_be_head, named_eyes};
use super::bones::Bones;
use super::face::{Face, MorphBind};
use super::vrm_schema::{MorphBindJson, Vrm0DegreeMapJson, Vrm0Json, Vrm1Json, Vrm1RangeMapJson};
use crate::gltf::{JsonFloat, JsonInteger, ModelData, Tree, read_leniently};

/// The presets of VRM 0.x that VRM 1.0 has renamed.
const RENAMED_PRESETS: [(&str, &str); 3] = [("joy", "happy"), ("sorrow", "sad"), ("fun", "relaxed")];

/// Maps degrees of gaze to degrees of an eye bone, or to a morph's weight.
#[derive(Clone, Copy, Debug)]
pub(super) struct RangeMap {
    pub(super) input: f32,
    pub(super) output: f32,
}

impl RangeMap {
    pub(super) fn apply(self, degrees: f32) -> f32 {
        // With an input of 0, any turn gives the whole output.
        (degrees.abs() / self.input.max(1e-3)).min(1.0) * self.output
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct LookAt {
    pub(super) uses_morphs: bool,
    pub(super) inner: RangeMap,
    pub(super) outer: RangeMap,
    pub(super) up: RangeMap,
    pub(super) down: RangeMap,
}

/// A file's VRM extension.
pub(super) enum Vrm {
    V0(Vrm0Json),
    V1(Vrm1Json),
}

impl Vrm {
    /// Returns `None` for plain glTF. A file with both extensions counts as VRM 1.0.
    pub(super) fn of(model: &ModelData) -> Option<Self> {
        let extension = |name: &str| model.retained.extensions.get(name).filter(|json| json.is_object());
        let v1 = extension("VRMC_vrm")
            .or(extension("VRMC_vrm_animation"))
            .map(|json| Self::V1(read_leniently(json)));
        v1.or_else(|| extension("VRM").map(|json| Self::V0(read_leniently(json))))
    }

    pub(super) fn format_name(&self) -> &'static str {
        match self {
            Self::V0(_) => "VRM 0.x",
            Self::V1(_) => "VRM 1.0",
        }
    }

    /// Returns the direction that the specification says a model faces.
    pub(super) fn forward(&self) -> Vec3 {
        match self {
            Self::V0(_) => Vec3::NEG_Z,
            Self::V1(_) => Vec3::Z,
        }
    }

    /// Adds the bone map's plausible joints to `known`, and adds a note for each implausible joint.
    pub(super) fn add_known_joints(
        &self,
        bones: &Bones<'_>,
        known: &mut KnownJoints,
        notes: &mut Vec<String>,
    ) {
        let mut checked = |name: &str, is_plausible: &dyn Fn(usize) -> bool| {
            let joint =
                self.bone(name)?.get().filter(|joint| bones.joints.contains(joint) && is_plausible(*joint));
            if joint.is_none() {
                notes.push(format!("The VRM map's `{name}` cannot be right, and is ignored."));
            }
            joint
        };
        let tree = bones.tree;
        let others = ["hips", "spine", "neck", "leftUpperArm"]
            .map(|name| self.bone(name).and_then(JsonInteger::get).filter(|&it| it < tree.nodes.len()));
        let is_head = |head: usize| {
            let is_on_top = others.iter().flatten().all(|&other| !tree.is_under(other, head));
            let limbs = ["leftUpperArm", "rightUpperArm", "leftUpperLeg", "rightUpperLeg"];
            let is_on_limb = limbs
                .into_iter()
                .filter_map(|name| self.bone(name)?.get())
                .any(|limb| tree.is_under(head, limb));
            !is_on_limb
                && could_be_head(bones, head)
                && is_on_top
                && others[..3].iter().flatten().any(|&below| tree.is_under(head, below))
        };
        known.head = known.head.or_else(|| checked("head", &is_head));
        let Some(head) = known.head else { return };
        let mut both = |part: &str, is_plausible: &dyn Fn(usize) -> bool| {
            let [left, right] = ["left", "right"].map(|side| checked(&format!("{side}{part}"), is_plausible));
            left.zip(right).filter(|(left, right)| left != right).map(|(left, right)| vec![left, right])
        };
        let is_limb = |top: usize| !tree.is_under(top, head) && !tree.is_under(head, top);
        // Some exporters give hair bones as the eyes, although the model has eye bones that move its eyes.
        let real_eyes = Some(named_eyes(bones, head))
            .filter(|eyes| eyes.len() == 2 && eyes.iter().all(|&eye| bones.deforms(eye)));
        let is_eye = |eye: usize| {
            let is_related = |&real: &usize| tree.is_under(real, eye) || tree.is_under(eye, real);
            bones.hangs_from(eye, head) && real_eyes.as_ref().is_none_or(|real| real.iter().any(is_related))
        };
        known.eyes = known.eyes.take().or_else(|| both("Eye", &is_eye));
        known.arms = known.arms.take().or_else(|| both("UpperArm", &is_limb));
        known.legs = known.legs.take().or_else(|| both("UpperLeg", &is_limb));
        known.neck = known
            .neck
            .or_else(|| checked("neck", &|neck| neck != head && tree.is_under(head, neck)).map(Some));

        let spine = ["spine", "chest", "upperChest"].into_iter().filter_map(|name| self.joint(name, tree));
        let is_in_trunk = |&joint: &usize| {
            tree.is_under(head, joint)
                && joint != head
                && !known.legs.iter().flatten().any(|&leg| tree.is_under(leg, joint))
        };
        let spine = Some(spine.filter(is_in_trunk).collect::<Vec<_>>()).filter(|spine| !spine.is_empty());
        known.spine = known.spine.take().or(spine);
        for side in ["left", "right"] {
            for parts in [["UpperArm", "LowerArm", "Hand"], ["UpperLeg", "LowerLeg", "Foot"]] {
                let [Some(upper), Some(lower), end] =
                    parts.map(|part| self.joint(&format!("{side}{part}"), tree))
                else {
                    continue;
                };
                let end = end.filter(|&end| bones.hangs_from(end, lower));
                known.limbs.extend(bones.hangs_from(lower, upper).then_some(LimbChain { upper, lower, end }));
            }
        }
    }

    /// Returns the joint that has a name of VRM 1.0's humanoid.
    pub(super) fn joint(&self, name: &str, tree: &Tree) -> Option<usize> {
        let name = match self {
            Self::V0(_) => {
                &name.replace("ThumbProximal", "ThumbIntermediate").replace("Metacarpal", "Proximal")
            }
            Self::V1(_) => name,
        };
        self.bone(name)?.get().filter(|&joint| joint < tree.nodes.len())
    }

    /// Returns the point between the eyes in the head's space, if the file gives one.
    pub(super) fn eye_offset(&self) -> Option<Vec3> {
        let parts = match self {
            Self::V0(json) => {
                ["x", "y", "z"].map(|axis| json.first_person.first_person_bone_offset.get(axis))
            }
            Self::V1(json) => [0, 1, 2].map(|axis| json.look_at.offset_from_head_bone.get(axis)),
        };
        Some(Vec3::from(parts.map(|part| part.and_then(|it| it.get()).unwrap_or(0.0))))
            .filter(|&it| it != Vec3::ZERO)
    }

    /// Returns each expression of a VRM animation, with the node whose X is the expression's weight.
    pub(super) fn expression_nodes(&self) -> Vec<(&str, usize)> {
        let Self::V1(Vrm1Json { expressions, .. }) = self else { return Vec::new() };
        let all = expressions.custom.iter().chain(&expressions.preset);
        all.filter_map(|(name, expression)| Some((name.as_str(), expression.node.get()?))).collect()
    }

    /// Returns the node that the bone map gives for a humanoid bone, or `None` if the map gives no node.
    fn bone(&self, name: &str) -> Option<JsonInteger> {
        match self {
            Self::V0(json) => json.humanoid.human_bones.iter().find(|entry| entry.bone == name)?.node,
            Self::V1(json) => json.humanoid.human_bones.get(name)?.node,
        }
    }

    pub(super) fn face(&self, tree: &Tree) -> Face {
        let expressions = self.expressions(tree);
        let of = |v1_name: &str, v0_name: &str| {
            let name = if matches!(self, Self::V0(_)) { v0_name } else { v1_name };
            expressions.get(&name.to_lowercase()).cloned().unwrap_or_default()
        };
        let each_eye = || [of("blinkLeft", "blink_l"), of("blinkRight", "blink_r")].concat();
        Face {
            blink: Some(of("blink", "blink")).filter(|both| !both.is_empty()).unwrap_or_else(each_eye),
            mouth: of("aa", "a"),
            look: ["lookLeft", "lookRight", "lookUp", "lookDown"].map(|name| of(name, name)),
            expressions,
        }
    }

    /// Returns every expression that has morphs, by its name in lower case. VRM 0.x's presets also get the names that they
    /// have in VRM 1.0.
    fn expressions(&self, tree: &Tree) -> BTreeMap<String, Vec<MorphBind>> {
        let renamed = |name| RENAMED_PRESETS.iter().find(|it| it.0 == name).map_or(name, |it| it.1);
        let named: Vec<(&str, &Vec<MorphBindJson>, bool)> = match self {
            Self::V0(json) => (json.blend_shape_master.blend_shape_groups.iter())
                .flat_map(|group| {
                    [&group.name, &group.preset_name, renamed(&group.preset_name)]
                        .map(|name| (name, &group.binds, group.is_binary))
                })
                .collect(),
            Self::V1(json) => (json.expressions.custom.iter().chain(&json.expressions.preset))
                .map(|(name, it)| (name.as_str(), &it.morph_target_binds, it.is_binary))
                .collect(),
        };
        let bound = named
            .into_iter()
            .map(|(name, binds, is_binary)| (name.to_lowercase(), self.morphs(tree, binds, is_binary)));
        bound
            .filter(|(name, morphs)| !morphs.is_empty() && !["", "unknown"].contains(&name.as_str()))
            .collect()
    }

    /// Returns the morphs of an expression, with weights from 0 to 1.
    fn morphs(&self, tree: &Tree, binds: &[MorphBindJson], is_binary: bool) -> Vec<MorphBind> {
        let full_weight = if matches!(self, Self::V0(_)) { 100.0 } else { 1.0 };
        let mut found = Vec::new();
        for bind in binds {
            let Some(morph) = bind.index.get() else { continue };
            let weight = bind.weight.get().map_or(1.0, |weight| weight / full_weight);
            for &node in &tree.order {
                let is_bound = match self {
                    Self::V0(_) => bind.mesh.get() == tree.nodes[node].mesh,
                    Self::V1(_) => bind.node.get() == Some(node),
                };
                if is_bound && morph < tree.nodes[node].morphs.len() {
                    found.push(MorphBind { node, morph, weight, is_binary });
                }
            }
        }
        found
    }

    pub(super) fn look_at(&self) -> LookAt {
        let kind = match self {
            Self::V0(json) => &json.first_person.look_at_type_name,
            Self::V1(json) => &json.look_at.kind,
        };
        let uses_morphs = matches!(kind.as_str(), "BlendShape" | "expression");
        let range_map = |input: JsonFloat, output: JsonFloat| RangeMap {
            input: input.get().unwrap_or(90.0),
            output: output.get().unwrap_or(if uses_morphs { 1.0 } else { 10.0 }),
        };
        match self {
            Self::V0(Vrm0Json { first_person, .. }) => {
                let read = |map: &Vrm0DegreeMapJson| range_map(map.x_range, map.y_range);
                LookAt {
                    uses_morphs,
                    inner: read(&first_person.look_at_horizontal_inner),
                    outer: read(&first_person.look_at_horizontal_outer),
                    up: read(&first_person.look_at_vertical_up),
                    down: read(&first_person.look_at_vertical_down),
                }
            }
            Self::V1(Vrm1Json { look_at, .. }) => {
                let read = |map: &Vrm1RangeMapJson| range_map(map.input_max_value, map.output_scale);
                LookAt {
                    uses_morphs,
                    inner: read(&look_at.range_map_horizontal_inner),
                    outer: read(&look_at.range_map_horizontal_outer),
                    up: read(&look_at.range_map_vertical_up),
                    down: read(&look_at.range_map_vertical_down),
                }
            }
        }
    }
}
