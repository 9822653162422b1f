//! The subset of the VRM 0.x and 1.0 extensions that the engine reads. Fields have the names of the specifications.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer};

use crate::gltf::{JsonFloat, JsonInteger};

/// The extension `VRM`, which is VRM 0.x.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Vrm0Json {
    pub(super) humanoid: Vrm0HumanoidJson,
    pub(super) first_person: Vrm0FirstPersonJson,
    pub(super) blend_shape_master: Vrm0BlendShapeMasterJson,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Vrm0HumanoidJson {
    pub(super) human_bones: Vec<HumanBoneJson>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Vrm0FirstPersonJson {
    pub(super) first_person_bone_offset: BTreeMap<String, JsonFloat>,
    pub(super) look_at_type_name: String,
    pub(super) look_at_horizontal_inner: Vrm0DegreeMapJson,
    pub(super) look_at_horizontal_outer: Vrm0DegreeMapJson,
    pub(super) look_at_vertical_up: Vrm0DegreeMapJson,
    pub(super) look_at_vertical_down: Vrm0DegreeMapJson,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Vrm0DegreeMapJson {
    pub(super) x_range: JsonFloat,
    pub(super) y_range: JsonFloat,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Vrm0BlendShapeMasterJson {
    pub(super) blend_shape_groups: Vec<Vrm0BlendShapeGroupJson>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Vrm0BlendShapeGroupJson {
    pub(super) name: String,
    pub(super) preset_name: String,
    pub(super) binds: Vec<MorphBindJson>,
    pub(super) is_binary: bool,
}

/// The extension `VRMC_vrm`, which is VRM 1.0, or `VRMC_vrm_animation`, which has the same shape.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Vrm1Json {
    pub(super) humanoid: Vrm1HumanoidJson,
    pub(super) look_at: Vrm1LookAtJson,
    pub(super) expressions: Vrm1ExpressionsJson,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Vrm1HumanoidJson {
    pub(super) human_bones: BTreeMap<String, HumanBoneJson>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Vrm1LookAtJson {
    #[serde(rename = "type")]
    pub(super) kind: String,
    pub(super) offset_from_head_bone: Vec<JsonFloat>,
    pub(super) range_map_horizontal_inner: Vrm1RangeMapJson,
    pub(super) range_map_horizontal_outer: Vrm1RangeMapJson,
    pub(super) range_map_vertical_up: Vrm1RangeMapJson,
    pub(super) range_map_vertical_down: Vrm1RangeMapJson,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Vrm1RangeMapJson {
    pub(super) input_max_value: JsonFloat,
    pub(super) output_scale: JsonFloat,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Vrm1ExpressionsJson {
    pub(super) preset: BTreeMap<String, Vrm1ExpressionJson>,
    pub(super) custom: BTreeMap<String, Vrm1ExpressionJson>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Vrm1ExpressionJson {
    pub(super) morph_target_binds: Vec<MorphBindJson>,
    pub(super) is_binary: bool,
    /// In a VRM animation, the node whose X is the expression's weight.
    pub(super) node: JsonInteger,
}

/// An entry of the humanoid bone map, in either version.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct HumanBoneJson {
    /// The bone's name in VRM 0.x. VRM 1.0 has the name as the entry's key.
    pub(super) bone: String,
    /// The bone's node, or `None` if the field is left out. A `null` is kept, so that the rig report notes it.
    #[serde(deserialize_with = "present")]
    pub(super) node: Option<JsonInteger>,
}

fn present<'de, D: Deserializer<'de>>(field: D) -> Result<Option<JsonInteger>, D::Error> {
    JsonInteger::deserialize(field).map(Some)
}

/// One morph of an expression. VRM 0.x names a `mesh`, with a weight up to 100. VRM 1.0 names a `node`, with a
/// weight up to 1.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct MorphBindJson {
    pub(super) mesh: JsonInteger,
    pub(super) node: JsonInteger,
    pub(super) index: JsonInteger,
    pub(super) weight: JsonFloat,
}
