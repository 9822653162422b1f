//! Writes a recording as a VRM animation, which plays on any VRM character.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Quat, Vec3};
use serde_json::json;

use super::error::BakeError;
use super::figure::FaceState;
use super::humanoid::{HumanBone, Humanoid};
use super::names::BodySide;
use super::pose_editor::PoseEditor;
use super::recording::Recording;
use crate::gltf::{
    AnimatedProperty, Curve, GlbWriter, Grouping, ModelData, Performance, SceneNode, Tree, Trs,
};

const PRESETS: &str = "happy angry sad relaxed surprised aa ih ou ee oh blink blinkLeft blinkRight neutral";

impl Recording {
    /// Returns a `.vrma` file with the body's motion, the direction of the eyes, blinks, speech and expressions. The motion
    /// starts at the origin, facing +Z. Fails unless the character has a spine, and two whole arms and legs.
    pub fn into_vrma(self, name: &str) -> Result<Vec<u8>, BakeError> {
        let lacks = |part: &str| {
            BakeError(format!("a VRM animation needs a humanoid, and no `{part}` was found in the character"))
        };
        let character = self.character.as_deref().ok_or_else(|| lacks("hips"))?;
        let humanoid = &character.humanoid;
        let limbs = [BodySide::Left, BodySide::Right]
            .into_iter()
            .flat_map(|side| [HumanBone::Arm(side, 2), HumanBone::Leg(side, 2)]);
        if let Some(bone) = limbs.chain([HumanBone::Spine(0)]).find(|bone| !humanoid.0.contains_key(bone)) {
            return Err(lacks(&bone.name()));
        }
        let start = self.transform(None, 0);
        let fit = character.basis.fit(start.scale.x);
        let mut nodes = t_pose(humanoid, &PoseEditor::new(character, self.pose(0), fit));
        let mut extension = json!({"specVersion": "1.0"});
        for (index, node) in nodes.iter().enumerate() {
            extension["humanoid"]["humanBones"][&node.name] = json!({"node": index});
        }

        let mut hips = Vec::new();
        let mut rotations = vec![Vec::new(); nodes.len()];
        for key in 0..self.times.len() {
            let moved = fit.matrix()
                * start.matrix().inverse()
                * self.transform(None, key).matrix()
                * fit.matrix().inverse();
            let editor = PoseEditor::new(character, self.pose(key), fit);
            hips.push(moved.transform_point3(editor.position(character.anatomy.hips)).to_array().into());
            let turns = editor.human_pose().rotations;
            for ((&bone, &turn), keys) in turns.iter().zip(&mut rotations) {
                let above = humanoid
                    .parent_of(bone)
                    .map_or(moved.to_scale_rotation_translation().1, |it| turns[&it].inverse());
                keys.push((above * turn).normalize());
            }
        }
        let turning = |node: usize, keys: &mut dyn Iterator<Item = Quat>| {
            Curve::of_keys(Some(node), AnimatedProperty::Rotation, keys.map(|it| it.to_array().into()))
        };
        let mut curves = vec![
            Curve::of_keys(Some(0), AnimatedProperty::Translation, hips.into_iter())
                .spanning(self.times.len()),
        ];
        curves.extend(
            rotations.into_iter().enumerate().map(|(node, keys)| turning(node, &mut keys.into_iter())),
        );

        extension["lookAt"] = json!({"node": nodes.len()});
        curves.push(turning(nodes.len(), &mut self.faces.iter().map(|face| face.eye.rotation())));
        nodes.push(SceneNode::new("lookAt", None, Trs::IDENTITY));
        let shown = self.faces.iter().flat_map(|face| &face.expressions).map(|(name, _)| name.as_str());
        for name in shown.chain(["blink", "aa"]).collect::<BTreeSet<_>>() {
            let preset = PRESETS.split(' ').find(|preset| preset.eq_ignore_ascii_case(name));
            let group = if preset.is_some() { "preset" } else { "custom" };
            extension["expressions"][group][preset.unwrap_or(name)] = json!({"node": nodes.len()});
            let weights = self.faces.iter().map(|face| vec![weight_of(face, name), 0.0, 0.0]);
            curves.push(Curve::of_keys(Some(nodes.len()), AnimatedProperty::Translation, weights));
            nodes.push(SceneNode::new(name, None, Trs::IDENTITY));
        }

        let model = &ModelData { tree: Tree::new(nodes, |_| true), ..ModelData::default() }.into();
        let mut writer = GlbWriter::default();
        writer.add(&Performance {
            model,
            grouping: Grouping::None,
            tint: None,
            times: &self.times,
            curves: &curves,
        });
        writer.add_extension("VRMC_vrm_animation", extension);
        Ok(writer.finish(name))
    }
}

/// Returns a node for each of a humanoid's bones, in a T-pose in which no node is rotated. The hips are first.
fn t_pose(humanoid: &Humanoid, editor: &PoseEditor<'_>) -> Vec<SceneNode> {
    let index_of: BTreeMap<HumanBone, usize> = humanoid.0.keys().copied().zip(0..).collect();
    let nodes = humanoid.0.iter().map(|(&bone, joint)| {
        let parent = humanoid.parent_of(bone);
        let position = editor.rest_position(joint.node);
        let translation: Vec3 = parent
            .map(|parent| humanoid.0[&parent])
            .map_or(position, |parent| parent.to_t_pose * (position - editor.rest_position(parent.node)));
        SceneNode::new(
            &bone.name(),
            parent.map(|parent| index_of[&parent]),
            Trs { translation, ..Trs::IDENTITY },
        )
    });
    nodes.collect()
}

fn weight_of(face: &FaceState, expression: &str) -> f32 {
    let by_itself = match expression {
        "blink" => face.lid,
        "aa" => face.mouth,
        _ => 0.0,
    };
    face.expressions
        .iter()
        .filter(|(name, _)| name.as_str() == expression)
        .fold(by_itself, |most, it| most.max(it.1))
}
