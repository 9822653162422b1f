//! What VRM 0.x and 1.0 files say of themselves.

use glam::Vec3;
use serde_json::Value;

use super::anatomy::{Known, could_be_head};
use super::bones::Bones;
use super::face::{Bind, Face};
use crate::gltf::{Contents, list, number, text, whole};

/// Turns degrees of gaze into degrees of an eye bone, or into a morph's weight.
#[derive(Clone, Copy, Debug)]
pub(super) struct RangeMap {
    pub(super) input: f32,
    pub(super) output: f32,
}

impl RangeMap {
    pub(super) fn of(self, degrees: f32) -> f32 {
        if self.input > 0.0 { degrees.abs().min(self.input) / self.input * self.output } else { 0.0 }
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

pub(super) struct Vrm<'a> {
    model: &'a Contents,
    json: &'a Value,
    pub(super) is_old: bool,
}

impl<'a> Vrm<'a> {
    pub(super) fn of(model: &'a Contents) -> Option<Self> {
        let versions = [("VRMC_vrm", false), ("VRM", true)].map(|(name, is_old)| Self {
            model,
            json: &model.json["extensions"][name],
            is_old,
        });
        versions.into_iter().find(|vrm| vrm.json.is_object())
    }

    pub(super) fn forward(&self) -> Vec3 {
        if self.is_old { Vec3::NEG_Z } else { Vec3::Z }
    }

    /// Adds the joints that its map gets right to what is known, and notes the others.
    pub(super) fn tell(&self, bones: &Bones<'_>, known: &mut Known, notes: &mut Vec<String>) {
        let mut checked = |name: &str, is_fit: &dyn Fn(usize) -> bool| {
            let written = self.bone(name)?;
            let joint = whole(written).filter(|joint| bones.joints.contains(joint) && is_fit(*joint));
            notes.extend(
                joint.is_none().then(|| format!("The VRM map's `{name}` cannot be right, and is ignored.")),
            );
            joint
        };
        let tree = bones.tree;
        let others = ["hips", "spine", "neck", "leftUpperArm"]
            .map(|name| self.bone(name).and_then(whole).filter(|&it| it < tree.nodes.len()));
        let is_head = |head: usize| {
            let is_on_top = others.iter().flatten().all(|&other| !tree.is_under(other, head));
            let limbs = ["leftUpperArm", "rightUpperArm", "leftUpperLeg", "rightUpperLeg"];
            let is_on_limb = limbs
                .into_iter()
                .filter_map(|name| whole(self.bone(name)?))
                .any(|limb| tree.is_under(head, limb));
            !is_on_limb
                && could_be_head(bones, head)
                && is_on_top
                && others[..3].iter().flatten().any(|&below| tree.is_under(head, below))
        };
        known.head = known.head.or_else(|| checked("head", &is_head));
        let Some(head) = known.head else { return };
        let mut both = |part: &str, is_fit: &dyn Fn(usize) -> bool| {
            let [left, right] = ["left", "right"].map(|side| checked(&format!("{side}{part}"), is_fit));
            left.zip(right).filter(|(left, right)| left != right).map(|(left, right)| vec![left, right])
        };
        let is_limb = |top: usize| !tree.is_under(top, head) && !tree.is_under(head, top);
        known.eyes =
            known.eyes.take().or_else(|| both("Eye", &|eye| eye != head && tree.is_under(eye, head)));
        known.arms = known.arms.take().or_else(|| both("UpperArm", &is_limb));
        known.legs = known.legs.take().or_else(|| both("UpperLeg", &is_limb));
        known.neck = known
            .neck
            .or_else(|| checked("neck", &|neck| neck != head && tree.is_under(head, neck)).map(Some));
    }

    fn bone(&self, name: &str) -> Option<&Value> {
        let map = &self.json["humanoid"]["humanBones"];
        let entry =
            if self.is_old { list(map).iter().find(|entry| entry["bone"] == name)? } else { map.get(name)? };
        entry.get("node")
    }

    pub(super) fn face(&self) -> Face {
        let of = |new: &str, old: &str| self.expression(if self.is_old { old } else { new });
        let each_eye = || [of("blinkLeft", "blink_l"), of("blinkRight", "blink_r")].concat();
        Face {
            blink: Some(of("blink", "blink")).filter(|both| !both.is_empty()).unwrap_or_else(each_eye),
            mouth: of("aa", "a"),
            look: ["lookLeft", "lookRight", "lookUp", "lookDown"].map(|name| of(name, name)),
        }
    }

    /// 0.x binds by mesh, with weights to 100, and 1.0 by node, with weights to 1.
    fn expression(&self, name: &str) -> Vec<Bind> {
        let (binds, full) = if self.is_old {
            let groups = list(&self.json["blendShapeMaster"]["blendShapeGroups"]).iter();
            (
                groups
                    .filter(|group| text(&group["presetName"]).eq_ignore_ascii_case(name))
                    .map(|group| &group["binds"])
                    .next(),
                100.0,
            )
        } else {
            (Some(&self.json["expressions"]["preset"][name]["morphTargetBinds"]), 1.0)
        };
        let tree = &self.model.tree;
        let binds = binds.into_iter().flat_map(list).flat_map(|bind| {
            let is_meant = move |&&node: &&usize| {
                if self.is_old {
                    self.model.json["nodes"][node]["mesh"] == bind["mesh"]
                } else {
                    bind["node"] == node
                }
            };
            tree.order.iter().filter(is_meant).filter_map(move |&node| {
                let morph = whole(&bind["index"]).filter(|&morph| morph < tree.nodes[node].morphs.len())?;
                Some(Bind {
                    node,
                    morph,
                    weight: number(&bind["weight"]).map_or(1.0, |weight| weight / full),
                })
            })
        });
        binds.collect()
    }

    pub(super) fn look_at(&self) -> LookAt {
        let (json, kind, prefix, input, output) = match self.is_old {
            true => (&self.json["firstPerson"], "lookAtTypeName", "lookAt", "xRange", "yRange"),
            false => (&self.json["lookAt"], "type", "rangeMap", "inputMaxValue", "outputScale"),
        };
        let uses_morphs = matches!(text(&json[kind]), "BlendShape" | "expression");
        let map = |name: &str| {
            let written = &json[format!("{prefix}{name}")];
            let usual = if uses_morphs { 1.0 } else { 10.0 };
            RangeMap {
                input: number(&written[input]).unwrap_or(90.0),
                output: number(&written[output]).unwrap_or(usual),
            }
        };
        let [inner, outer, up, down] =
            ["HorizontalInner", "HorizontalOuter", "VerticalUp", "VerticalDown"].map(map);
        LookAt { uses_morphs, inner, outer, up, down }
    }
}
