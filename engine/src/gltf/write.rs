//! Writes a model and one animation as a GLB file.
//!
//! The meshes are encoded again, so that no compression and no flaw of the source file reaches the output.

use glam::{Vec3, Vec4};
use serde_json::{Map, Value, json};

use super::clip::AnimatedProperty;
use super::model::ModelData;
use super::schema::RetainedJson;
use super::surface::{Material, Surface};
use super::tree::Trs;

/// The keys of one animated property: one value for each time, or a single value for all times.
pub(crate) struct Curve {
    /// The animated node, or `None` for the root node that places the whole model in the world.
    pub(crate) node: Option<usize>,
    pub(crate) property: AnimatedProperty,
    pub(crate) values: Vec<f32>,
    pub(crate) width: usize,
}

/// The type of an accessor's numbers. Each discriminant is glTF's code for the type.
#[derive(Clone, Copy)]
enum ComponentType {
    UnsignedShort = 5123,
    UnsignedInt = 5125,
    Float = 5126,
}

impl ComponentType {
    /// Returns the size of one number, in bytes.
    fn size(self) -> usize {
        match self {
            Self::UnsignedShort => 2,
            Self::UnsignedInt | Self::Float => 4,
        }
    }
}

// These are the values of a buffer view's `target`, for vertices and for indices.
const ARRAY_BUFFER: Option<u32> = Some(34962);
const ELEMENT_ARRAY_BUFFER: Option<u32> = Some(34963);

#[derive(Default)]
struct GlbBuilder {
    binary_chunk: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
}

/// Returns the bytes of a GLB file. `fit` places the model under a root node called `name`. `tint` multiplies the
/// colour of tinted materials, and `times` are in seconds.
pub(crate) fn write_glb(
    model: &ModelData,
    name: &str,
    fit: Trs,
    tint: Vec3,
    times: &[f32],
    curves: &[Curve],
) -> Vec<u8> {
    let mut builder = GlbBuilder::default();
    let tree = &model.tree;
    let fit_node = tree.nodes.len();
    let root_node = tree.nodes.len() + 1;
    let mut materials = model.retained.materials.clone();
    let mut nodes = Vec::new();
    let mut meshes = Vec::new();
    let mut kept_morphs = Vec::new();
    for (index, node) in tree.nodes.iter().enumerate() {
        // Unused morphs are dropped, because a face may have a hundred, of megabytes each, and move only a few.
        let curve = curves
            .iter()
            .find(|curve| (curve.node, curve.property) == (Some(index), AnimatedProperty::Weights));
        let moves =
            |morph: usize| curve.is_some_and(|it| it.values.chunks(it.width).any(|key| key[morph] != 0.0));
        let kept: Vec<usize> =
            (0..node.morphs.len()).filter(|&morph| node.weights[morph] != 0.0 || moves(morph)).collect();
        let mut written = node_json(&node.name, node.rest, &node.children);
        let surfaces: Vec<&Surface> = model.surfaces.iter().filter(|surface| surface.node == index).collect();
        if let Some(first) = surfaces.first() {
            let skin = first.skin.filter(|_| surfaces.iter().all(|surface| surface.skin.is_some()));
            let primitives = surfaces.iter().map(|surface| {
                let mut primitive = builder.primitive(surface, &kept, skin.is_some());
                primitive["material"] = material_index(&surface.material, tint, &mut materials).into();
                primitive
            });
            let mut mesh = json!({"name": node.name, "primitives": primitives.collect::<Value>()});
            if !kept.is_empty() {
                mesh["weights"] = kept.iter().map(|&morph| node.weights[morph]).collect();
                mesh["extras"] = json!({"targetNames": kept.iter().map(|&morph| node.morphs[morph].as_str()).collect::<Value>()});
            }
            written["mesh"] = meshes.len().into();
            if let Some(skin) = skin {
                written["skin"] = skin.into();
            }
            meshes.push(mesh);
        }
        kept_morphs.push(if surfaces.is_empty() { Vec::new() } else { kept });
        nodes.push(written);
    }
    let roots: Vec<usize> =
        tree.order.iter().copied().filter(|&node| tree.nodes[node].parent.is_none()).collect();
    nodes.extend([node_json("fit", fit, &roots), node_json(name, Trs::IDENTITY, &[fit_node])]);

    let skins = model.skins.iter().map(|skin| {
        // glTF requires the last row of an inverse bind matrix to be exactly (0, 0, 0, 1).
        let exact = skin.0.iter().flat_map(|(_, inverse_bind)| {
            glam::Mat4::from(glam::Affine3A::from_mat4(*inverse_bind)).to_cols_array()
        });
        let joints: Value = skin.0.iter().map(|&(node, _)| node).collect();
        json!({"joints": joints, "inverseBindMatrices": builder.floats(&exact.collect::<Vec<_>>(), 16, None)})
    });
    let skins: Vec<Value> = skins.collect();
    let animation = builder.animation(name, times, curves, root_node, &kept_morphs);
    let images = model
        .images
        .iter()
        .map(|image| json!({"bufferView": builder.view(image, None), "mimeType": media_type(image)}));
    let images: Vec<Value> = images.collect();
    let parts = [
        ("nodes", nodes),
        ("meshes", meshes),
        ("skins", skins),
        ("animations", vec![animation]),
        ("materials", materials),
        ("textures", model.retained.textures.clone()),
        ("samplers", model.retained.samplers.clone()),
        ("images", images),
        ("scenes", vec![json!({"nodes": [root_node]})]),
    ];
    builder.finish(parts, &model.retained)
}

fn node_json(name: &str, rest: Trs, children: &[usize]) -> Value {
    let Trs { translation, rotation, scale } = rest;
    let rotation = Vec4::from(rotation).clamp(Vec4::NEG_ONE, Vec4::ONE).to_array();
    let mut node = json!({"name": name, "translation": translation.to_array(), "rotation": rotation, "scale": scale.to_array()});
    if !children.is_empty() {
        node["children"] = children.into();
    }
    node
}

fn material_index(material: &Material, tint: Vec3, materials: &mut Vec<Value>) -> usize {
    material.index.unwrap_or_else(|| {
        let color =
            Vec4::from(material.color) * if material.is_tinted { tint.extend(1.0) } else { Vec4::ONE };
        let base = json!({"baseColorFactor": color.to_array(), "metallicFactor": 0, "roughnessFactor": 0.85});
        let written = json!({"pbrMetallicRoughness": base, "doubleSided": material.is_double_sided});
        materials.iter().position(|known| *known == written).unwrap_or_else(|| {
            materials.push(written);
            materials.len() - 1
        })
    })
}

fn media_type(image: &[u8]) -> &'static str {
    match image {
        [0xff, 0xd8, ..] => "image/jpeg",
        [b'R', b'I', b'F', b'F', ..] => "image/webp",
        [0xab, b'K', b'T', b'X', ..] => "image/ktx2",
        _ => "image/png",
    }
}

impl GlbBuilder {
    fn view(&mut self, bytes: &[u8], target: Option<u32>) -> usize {
        let mut view = json!({"buffer": 0, "byteOffset": self.binary_chunk.len(), "byteLength": bytes.len()});
        if let Some(target) = target {
            view["target"] = target.into();
        }
        self.binary_chunk.extend(bytes);
        self.binary_chunk.resize(self.binary_chunk.len().next_multiple_of(4), 0);
        self.views.push(view);
        self.views.len() - 1
    }

    fn accessor(
        &mut self,
        bytes: &[u8],
        component: ComponentType,
        width: usize,
        target: Option<u32>,
    ) -> usize {
        let kind = ["SCALAR", "VEC2", "VEC3", "VEC4"].get(width - 1).unwrap_or(&"MAT4");
        let view = self.view(bytes, target);
        let count = bytes.len() / component.size() / width;
        let code = component as u32;
        self.accessors.push(json!({"bufferView": view, "componentType": code, "count": count, "type": kind}));
        self.accessors.len() - 1
    }

    fn floats(&mut self, numbers: &[f32], width: usize, target: Option<u32>) -> usize {
        let bytes: Vec<u8> = numbers.iter().flat_map(|number| number.to_le_bytes()).collect();
        let index = self.accessor(&bytes, ComponentType::Float, width, target);
        for (bound, pick) in [("min", f32::min as fn(f32, f32) -> f32), ("max", f32::max)] {
            let of_part = |part: usize| numbers.iter().copied().skip(part).step_by(width).reduce(pick);
            self.accessors[index][bound] = (0..width).map(of_part).collect();
        }
        index
    }

    fn vectors(&mut self, vectors: &[Vec3]) -> usize {
        self.floats(&vectors.iter().flat_map(Vec3::to_array).collect::<Vec<_>>(), 3, ARRAY_BUFFER)
    }

    fn primitive(&mut self, surface: &Surface, morphs: &[usize], is_skinned: bool) -> Value {
        let mut attributes =
            json!({"POSITION": self.vectors(&surface.positions), "NORMAL": self.vectors(&surface.normals)});
        for (set, uvs) in surface.uv_sets.iter().enumerate() {
            let numbers: Vec<f32> = uvs.iter().flat_map(|uv| uv.to_array()).collect();
            attributes[format!("TEXCOORD_{set}")] = self.floats(&numbers, 2, ARRAY_BUFFER).into();
        }
        if !surface.colors.is_empty() {
            let numbers: Vec<f32> =
                surface.colors.iter().flatten().map(|part| part.clamp(0.0, 1.0)).collect();
            attributes["COLOR_0"] = self.floats(&numbers, 4, ARRAY_BUFFER).into();
        }
        if is_skinned {
            let influences = surface.influences.as_flattened();
            let joints: Vec<u8> = influences.iter().flat_map(|(joint, _)| joint.to_le_bytes()).collect();
            let weights: Vec<f32> = influences.iter().map(|&(_, weight)| weight).collect();
            attributes["JOINTS_0"] =
                self.accessor(&joints, ComponentType::UnsignedShort, 4, ARRAY_BUFFER).into();
            attributes["WEIGHTS_0"] = self.floats(&weights, 4, ARRAY_BUFFER).into();
        }
        let indices: Vec<u8> =
            surface.triangles.iter().flatten().flat_map(|index| index.to_le_bytes()).collect();
        let indices = self.accessor(&indices, ComponentType::UnsignedInt, 1, ELEMENT_ARRAY_BUFFER);
        let mut primitive = json!({"attributes": attributes, "indices": indices});
        let targets = morphs.iter().map(|&morph| {
            let mut positions = vec![Vec3::ZERO; surface.positions.len()];
            let mut normals = positions.clone();
            for &(vertex, position, normal) in &surface.morphs[morph].0 {
                positions[vertex as usize] = position;
                normals[vertex as usize] = normal;
            }
            json!({"POSITION": self.vectors(&positions), "NORMAL": self.vectors(&normals)})
        });
        if !morphs.is_empty() {
            primitive["targets"] = targets.collect();
        }
        primitive
    }

    fn animation(
        &mut self,
        name: &str,
        times: &[f32],
        curves: &[Curve],
        root_node: usize,
        kept_morphs: &[Vec<usize>],
    ) -> Value {
        let [every_time, first_time] = [times, &times[..1]].map(|times| self.floats(times, 1, None));
        let mut samplers = Vec::new();
        let mut channels = Vec::new();
        for Curve { node, property, values, width } in curves {
            let node = node.unwrap_or(root_node);
            let output = match property.width() {
                Some(width) => self.floats(values, width, None),
                None if kept_morphs[node].is_empty() => continue,
                None => {
                    let kept = values
                        .chunks(*width)
                        .flat_map(|key| kept_morphs[node].iter().map(|&morph| key[morph]));
                    self.floats(&kept.collect::<Vec<_>>(), 1, None)
                }
            };
            channels
                .push(json!({"sampler": samplers.len(), "target": {"node": node, "path": property.name()}}));
            samplers.push(json!({"input": if values.len() == *width { first_time } else { every_time }, "output": output}));
        }
        json!({"name": name, "samplers": samplers, "channels": channels})
    }

    fn finish(self, parts: [(&str, Vec<Value>); 9], source: &RetainedJson) -> Vec<u8> {
        let buffers = vec![json!({"byteLength": self.binary_chunk.len()})];
        let data = [("accessors", self.accessors), ("bufferViews", self.views), ("buffers", buffers)];
        let parts = parts.into_iter().chain(data).filter(|(_, items)| !items.is_empty());
        let mut root: Map<String, Value> =
            parts.map(|(part, items)| (part.to_owned(), items.into())).collect();
        let copied_json =
            json!([root.get("materials"), root.get("textures"), root.get("samplers")]).to_string();
        for (key, declared) in
            [("extensionsUsed", &source.extensions_used), ("extensionsRequired", &source.extensions_required)]
        {
            let is_used = |name: &&String| copied_json.contains(&format!("\"{name}\":"));
            let names: Vec<String> = declared.iter().filter(is_used).cloned().collect();
            if !names.is_empty() {
                root.insert(key.to_owned(), names.into());
            }
        }
        let mut asset = json!({"version": "2.0", "generator": "Lookalive"});
        if let Some(notice) = source.asset.copyright.as_str() {
            asset["copyright"] = notice.into();
        }
        root.extend([("asset".to_owned(), asset), ("scene".to_owned(), 0.into())]);

        let mut json = Value::Object(root).to_string().into_bytes();
        json.resize(json.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        let version = word(2);
        let length = word(28 + json.len() + self.binary_chunk.len());
        [
            b"glTF",
            &version[..],
            &length,
            &word(json.len()),
            b"JSON",
            &json,
            &word(self.binary_chunk.len()),
            b"BIN\0",
            &self.binary_chunk,
        ]
        .concat()
    }
}
