//! The subset of glTF 2.0's JSON that the engine reads. Fields have the names of the specification.

// Without the feature `gltf`, nothing reads the fields that describe buffers and images.
#![cfg_attr(not(feature = "gltf"), allow(dead_code))]

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use super::json::{JsonFloat, JsonInteger, lenient};

/// The parts of a file that define geometry and animation. A value of the wrong type here is an error.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct GltfJson {
    pub(super) scene: JsonInteger,
    pub(super) scenes: Vec<Option<SceneJson>>,
    pub(super) nodes: Vec<NodeJson>,
    pub(super) meshes: Vec<MeshJson>,
    pub(super) skins: Vec<SkinJson>,
    pub(super) animations: Vec<AnimationJson>,
    pub(super) accessors: Vec<AccessorJson>,
    pub(super) buffer_views: Vec<BufferViewJson>,
    pub(super) buffers: Vec<BufferJson>,
    pub(super) images: Vec<ImageJson>,
}

/// The parts of a file that a model keeps after loading. A value of the wrong type here is ignored.
///
/// Materials, textures and samplers stay raw, because a baked file copies them whole.
#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct RetainedJson {
    pub(super) asset: AssetJson,

    pub(super) extensions_required: Vec<String>,
    pub(super) materials: Vec<Value>,
    pub(super) textures: Vec<Value>,
    pub(super) samplers: Vec<Value>,
    /// The root's extensions by name. `rig` reads VRM from here.
    pub(crate) extensions: BTreeMap<String, Value>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct AssetJson {
    pub(super) version: String,
    pub(super) copyright: Value,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct SceneJson {
    pub(super) nodes: Vec<JsonInteger>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct NodeJson {
    #[serde(deserialize_with = "lenient")]
    pub(super) name: String,
    pub(super) children: Vec<JsonInteger>,
    pub(super) matrix: Vec<JsonFloat>,
    pub(super) translation: Vec<JsonFloat>,
    pub(super) rotation: Vec<JsonFloat>,
    pub(super) scale: Vec<JsonFloat>,
    pub(super) mesh: JsonInteger,
    pub(super) skin: JsonInteger,
    pub(super) weights: Vec<JsonFloat>,
    pub(super) extensions: NodeExtensionsJson,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct NodeExtensionsJson {
    #[serde(rename = "EXT_mesh_gpu_instancing")]
    pub(super) instancing: InstancingJson,
    #[serde(rename = "KHR_node_visibility")]
    pub(super) visibility: VisibilityJson,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct InstancingJson {
    pub(super) attributes: AttributesJson,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct VisibilityJson {
    pub(super) visible: Option<bool>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct MeshJson {
    pub(super) primitives: Vec<PrimitiveJson>,
    pub(super) weights: Vec<JsonFloat>,
    #[serde(deserialize_with = "lenient")]
    pub(super) extras: ExtrasJson,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct PrimitiveJson {
    pub(super) attributes: AttributesJson,
    pub(super) indices: JsonInteger,
    pub(super) material: JsonInteger,
    pub(super) mode: JsonInteger,
    pub(super) targets: Vec<AttributesJson>,
    #[serde(deserialize_with = "lenient")]
    pub(super) extras: ExtrasJson,
    pub(super) extensions: PrimitiveExtensionsJson,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct PrimitiveExtensionsJson {
    #[serde(rename = "KHR_draco_mesh_compression")]
    pub(super) draco: Option<DracoJson>,
}

#[cfg_attr(not(feature = "draco"), allow(dead_code))]
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct DracoJson {
    pub(super) buffer_view: JsonInteger,
    /// The id that each attribute has in the compressed mesh.
    pub(super) attributes: BTreeMap<String, JsonInteger>,
}

/// The `extras` of a mesh or a primitive. Exporters put the names of morphs there by convention.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct ExtrasJson {
    pub(super) target_names: Vec<Value>,
}

/// The accessor of each vertex attribute. This is a map because a mesh may have any number of UV sets.
#[derive(Default, Deserialize)]
#[serde(transparent)]
pub(super) struct AttributesJson(BTreeMap<String, JsonInteger>);

impl AttributesJson {
    pub(super) fn position(&self) -> JsonInteger {
        self.accessor("POSITION")
    }

    pub(super) fn normal(&self) -> JsonInteger {
        self.accessor("NORMAL")
    }

    pub(super) fn color(&self) -> JsonInteger {
        self.accessor("COLOR_0")
    }

    /// Returns the accessors of `JOINTS_0` and `WEIGHTS_0`, of `JOINTS_1` and `WEIGHTS_1`, and so on.
    pub(super) fn influence_sets(&self) -> impl Iterator<Item = [JsonInteger; 2]> {
        let sets = (0..).map(|set| ["JOINTS", "WEIGHTS"].map(|name| self.accessor(&format!("{name}_{set}"))));
        sets.take_while(|&[joints, _]| joints != JsonInteger::Absent)
    }

    /// Returns the accessors of `TEXCOORD_0`, `TEXCOORD_1` and so on, up to the first that is absent.
    pub(super) fn uv_sets(&self) -> impl Iterator<Item = JsonInteger> {
        let accessors = (0..).map(|set| self.accessor(&format!("TEXCOORD_{set}")));
        accessors.take_while(|&accessor| accessor != JsonInteger::Absent)
    }

    pub(super) fn accessor(&self, semantic: &str) -> JsonInteger {
        self.0.get(semantic).copied().unwrap_or_default()
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct SkinJson {
    pub(super) joints: Vec<JsonInteger>,
    pub(super) inverse_bind_matrices: JsonInteger,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct AnimationJson {
    #[serde(deserialize_with = "lenient")]
    pub(super) name: String,
    pub(super) channels: Vec<ChannelJson>,
    pub(super) samplers: Vec<AnimationSamplerJson>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct ChannelJson {
    pub(super) sampler: JsonInteger,
    pub(super) target: ChannelTargetJson,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct ChannelTargetJson {
    pub(super) node: JsonInteger,
    pub(super) path: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct AnimationSamplerJson {
    pub(super) input: JsonInteger,
    pub(super) output: JsonInteger,
    pub(super) interpolation: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct AccessorJson {
    #[serde(deserialize_with = "lenient")]
    pub(super) name: String,
    pub(super) buffer_view: JsonInteger,
    pub(super) byte_offset: JsonInteger,
    pub(super) component_type: JsonInteger,
    pub(super) normalized: bool,
    pub(super) count: JsonInteger,
    #[serde(rename = "type")]
    pub(super) element_type: String,
    pub(super) sparse: Option<SparseJson>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct SparseJson {
    pub(super) count: JsonInteger,
    pub(super) indices: SparseIndicesJson,
    pub(super) values: SparseValuesJson,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct SparseIndicesJson {
    pub(super) buffer_view: JsonInteger,
    pub(super) byte_offset: JsonInteger,
    pub(super) component_type: JsonInteger,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct SparseValuesJson {
    pub(super) buffer_view: JsonInteger,
    pub(super) byte_offset: JsonInteger,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct BufferViewJson {
    pub(super) buffer: JsonInteger,
    pub(super) byte_offset: JsonInteger,
    pub(super) byte_length: JsonInteger,
    pub(super) byte_stride: JsonInteger,
    pub(super) extensions: MeshoptExtensionsJson,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct BufferJson {
    pub(super) uri: Option<String>,
    pub(super) extensions: MeshoptExtensionsJson,
}

/// The extensions of a buffer or a buffer view. Meshopt compression has two names.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct MeshoptExtensionsJson {
    #[serde(rename = "EXT_meshopt_compression")]
    pub(super) ext: Option<MeshoptJson>,
    #[serde(rename = "KHR_meshopt_compression")]
    pub(super) khr: Option<MeshoptJson>,
}

impl MeshoptExtensionsJson {
    pub(super) fn iter(&self) -> impl Iterator<Item = &MeshoptJson> {
        self.ext.iter().chain(&self.khr)
    }
}

/// The meshopt extension. A buffer has only `fallback`, and a buffer view has the other fields.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct MeshoptJson {
    pub(super) fallback: bool,
    pub(super) buffer: JsonInteger,
    pub(super) byte_offset: JsonInteger,
    pub(super) byte_length: JsonInteger,
    pub(super) byte_stride: JsonInteger,
    pub(super) count: JsonInteger,
    pub(super) mode: String,
    pub(super) filter: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct ImageJson {
    pub(super) uri: Option<String>,
    pub(super) buffer_view: JsonInteger,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct MaterialJson {
    pub(super) pbr_metallic_roughness: PbrJson,
    pub(super) alpha_mode: String,
    pub(super) alpha_cutoff: JsonFloat,
    pub(super) double_sided: bool,
    pub(super) extensions: MaterialExtensionsJson,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct MaterialExtensionsJson {
    /// An object with no fields if the material is unlit.
    #[serde(rename = "KHR_materials_unlit")]
    pub(super) unlit: Value,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct PbrJson {
    pub(super) base_color_factor: Vec<JsonFloat>,
    pub(super) base_color_texture: TextureInfoJson,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct TextureInfoJson {
    pub(super) index: JsonInteger,
    pub(super) tex_coord: JsonInteger,
    pub(super) extensions: TextureInfoExtensionsJson,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct TextureInfoExtensionsJson {
    #[serde(rename = "KHR_texture_transform")]
    pub(super) transform: TextureTransformJson,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct TextureTransformJson {
    pub(super) offset: Vec<JsonFloat>,
    pub(super) rotation: JsonFloat,
    pub(super) scale: Vec<JsonFloat>,
    pub(super) tex_coord: JsonInteger,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct TextureJson {
    pub(super) source: JsonInteger,
    pub(super) extensions: TextureExtensionsJson,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct TextureExtensionsJson {
    #[serde(rename = "EXT_texture_webp")]
    pub(super) webp: WebpTextureJson,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct WebpTextureJson {
    pub(super) source: JsonInteger,
}
