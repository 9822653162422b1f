//! Writes a model and one animation as a GLB file.
//!
//! The meshes are written afresh, so that no compression and no flaw of the source gets through.

use glam::{Vec3, Vec4};
use serde_json::{Map, Value, json};

use super::document::{list, text};
use super::{Contents, Material, Surface, Trs};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Property {
    Translation,
    Rotation,
    Scale,
    Weights,
}

impl Property {
    pub(crate) const ALL: [Self; 4] = [Self::Translation, Self::Rotation, Self::Scale, Self::Weights];

    pub(super) fn name(self) -> &'static str {
        ["translation", "rotation", "scale", "weights"][self as usize]
    }

    /// The numbers in one value. For weights, that depends on the mesh.
    pub(super) fn width(self) -> Option<usize> {
        [Some(3), Some(4), Some(3), None][self as usize]
    }
}

/// One property's values: one for each time, or one for all.
pub(crate) struct Curve {
    /// `None` for the node that carries the whole model.
    pub(crate) node: Option<usize>,
    pub(crate) property: Property,
    pub(crate) values: Vec<f32>,
    pub(crate) width: usize,
}

const FLOAT: u32 = 5126;
const FOR_VERTICES: Option<u32> = Some(34962);
const FOR_INDICES: Option<u32> = Some(34963);

#[derive(Default)]
struct Writer {
    blob: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
}

/// `fit` places the model in the node `name` that carries it. `tint` is for tinted materials.
pub(crate) fn write_glb(
    model: &Contents,
    name: &str,
    fit: Trs,
    tint: Vec3,
    times: &[f32],
    curves: &[Curve],
) -> Vec<u8> {
    let (mut writer, tree) = (Writer::default(), &model.tree);
    let (fitting, carrier) = (tree.nodes.len(), tree.nodes.len() + 1);
    let mut materials = list(&model.json["materials"]).to_vec();
    let (mut nodes, mut meshes, mut kept_morphs) = (Vec::new(), Vec::new(), Vec::new());
    for (index, node) in tree.nodes.iter().enumerate() {
        // A face may have a hundred morphs, of megabytes each, of which a handful are ever moved.
        let curve =
            curves.iter().find(|curve| (curve.node, curve.property) == (Some(index), Property::Weights));
        let moves =
            |morph: usize| curve.is_some_and(|it| it.values.chunks(it.width).any(|key| key[morph] != 0.0));
        let kept: Vec<usize> =
            (0..node.morphs.len()).filter(|&morph| node.weights[morph] != 0.0 || moves(morph)).collect();
        let mut written = node_json(&node.name, node.rest, &node.children);
        let surfaces: Vec<&Surface> = model.surfaces.iter().filter(|surface| surface.node == index).collect();
        if let Some(first) = surfaces.first() {
            let skin = first.skin.filter(|_| surfaces.iter().all(|surface| surface.skin.is_some()));
            let primitives = surfaces.iter().map(|surface| {
                let mut primitive = writer.primitive(surface, &kept, skin.is_some());
                primitive["material"] = material_index(&surface.material, tint, &mut materials).into();
                primitive
            });
            let mut mesh = json!({"name": node.name, "primitives": primitives.collect::<Value>()});
            if !kept.is_empty() {
                mesh["weights"] = kept.iter().map(|&morph| node.weights[morph]).collect();
                mesh["extras"] = json!({"targetNames": kept.iter().map(|&morph| node.morphs[morph].as_str()).collect::<Value>()});
            }
            written["mesh"] = meshes.len().into();
            skin.into_iter().for_each(|skin| written["skin"] = skin.into());
            meshes.push(mesh);
        }
        kept_morphs.push(if surfaces.is_empty() { Vec::new() } else { kept });
        nodes.push(written);
    }
    let roots: Vec<usize> =
        tree.order.iter().copied().filter(|&node| tree.nodes[node].parent.is_none()).collect();
    nodes.extend([node_json("fit", fit, &roots), node_json(name, Trs::IDENTITY, &[fitting])]);

    let skins = model.skins.iter().map(|skin| {
        // The last row must be exact.
        let exact = skin
            .0
            .iter()
            .flat_map(|(_, unbind)| glam::Mat4::from(glam::Affine3A::from_mat4(*unbind)).to_cols_array());
        let joints: Value = skin.0.iter().map(|&(node, _)| node).collect();
        json!({"joints": joints, "inverseBindMatrices": writer.floats(&exact.collect::<Vec<_>>(), 16, None)})
    });
    let skins: Vec<Value> = skins.collect();
    let animation = writer.animation(name, times, curves, carrier, &kept_morphs);
    let images = model
        .images
        .iter()
        .map(|image| json!({"bufferView": writer.view(image, None), "mimeType": media_type(image)}));
    let images: Vec<Value> = images.collect();
    let passed_on = |part: &str| list(&model.json[part]).to_vec();
    let parts = [
        ("nodes", nodes),
        ("meshes", meshes),
        ("skins", skins),
        ("animations", vec![animation]),
        ("materials", materials),
        ("textures", passed_on("textures")),
        ("samplers", passed_on("samplers")),
        ("images", images),
        ("scenes", vec![json!({"nodes": [carrier]})]),
    ];
    writer.finish(parts, &model.json)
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

impl Writer {
    fn view(&mut self, bytes: &[u8], target: Option<u32>) -> usize {
        let mut view = json!({"buffer": 0, "byteOffset": self.blob.len(), "byteLength": bytes.len()});
        target.into_iter().for_each(|target| view["target"] = target.into());
        self.blob.extend(bytes);
        self.blob.resize(self.blob.len().next_multiple_of(4), 0);
        self.views.push(view);
        self.views.len() - 1
    }

    fn accessor(
        &mut self,
        bytes: &[u8],
        (code, size): (u32, usize),
        width: usize,
        target: Option<u32>,
    ) -> usize {
        let kind = ["SCALAR", "VEC2", "VEC3", "VEC4"].get(width - 1).unwrap_or(&"MAT4");
        let (view, count) = (self.view(bytes, target), bytes.len() / size / width);
        self.accessors.push(json!({"bufferView": view, "componentType": code, "count": count, "type": kind}));
        self.accessors.len() - 1
    }

    fn floats(&mut self, numbers: &[f32], width: usize, target: Option<u32>) -> usize {
        let bytes: Vec<u8> = numbers.iter().flat_map(|number| number.to_le_bytes()).collect();
        let index = self.accessor(&bytes, (FLOAT, 4), width, target);
        for (bound, pick) in [("min", f32::min as fn(f32, f32) -> f32), ("max", f32::max)] {
            let of_part = |part: usize| numbers.iter().copied().skip(part).step_by(width).reduce(pick);
            self.accessors[index][bound] = (0..width).map(of_part).collect();
        }
        index
    }

    fn vectors(&mut self, vectors: &[Vec3]) -> usize {
        self.floats(&vectors.iter().flat_map(Vec3::to_array).collect::<Vec<_>>(), 3, FOR_VERTICES)
    }

    fn primitive(&mut self, surface: &Surface, morphs: &[usize], is_skinned: bool) -> Value {
        let mut attributes =
            json!({"POSITION": self.vectors(&surface.positions), "NORMAL": self.vectors(&surface.normals)});
        for (set, uvs) in surface.uv_sets.iter().enumerate() {
            let numbers: Vec<f32> = uvs.iter().flat_map(|uv| uv.to_array()).collect();
            attributes[format!("TEXCOORD_{set}")] = self.floats(&numbers, 2, FOR_VERTICES).into();
        }
        if !surface.colors.is_empty() {
            let numbers: Vec<f32> =
                surface.colors.iter().flatten().map(|part| part.clamp(0.0, 1.0)).collect();
            attributes["COLOR_0"] = self.floats(&numbers, 4, FOR_VERTICES).into();
        }
        if is_skinned {
            let influences = surface.influences.as_flattened();
            let joints: Vec<u8> = influences.iter().flat_map(|(joint, _)| joint.to_le_bytes()).collect();
            let weights: Vec<f32> = influences.iter().map(|&(_, weight)| weight).collect();
            attributes["JOINTS_0"] = self.accessor(&joints, (5123, 2), 4, FOR_VERTICES).into();
            attributes["WEIGHTS_0"] = self.floats(&weights, 4, FOR_VERTICES).into();
        }
        let indices: Vec<u8> =
            surface.triangles.iter().flatten().flat_map(|index| index.to_le_bytes()).collect();
        let mut primitive =
            json!({"attributes": attributes, "indices": self.accessor(&indices, (5125, 4), 1, FOR_INDICES)});
        let targets = morphs.iter().map(|&morph| {
            let [mut positions, mut normals] = [(); 2].map(|()| vec![Vec3::ZERO; surface.positions.len()]);
            for &(vertex, position, normal) in &surface.morphs[morph].0 {
                (positions[vertex as usize], normals[vertex as usize]) = (position, normal);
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
        carrier: usize,
        kept_morphs: &[Vec<usize>],
    ) -> Value {
        let [every_time, first_time] = [times, &times[..1]].map(|times| self.floats(times, 1, None));
        let (mut samplers, mut channels) = (Vec::new(), Vec::new());
        for Curve { node, property, values, width } in curves {
            let node = node.unwrap_or(carrier);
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

    fn finish(self, parts: [(&str, Vec<Value>); 9], source: &Value) -> Vec<u8> {
        let buffers = vec![json!({"byteLength": self.blob.len()})];
        let data = [("accessors", self.accessors), ("bufferViews", self.views), ("buffers", buffers)];
        let parts = parts.into_iter().chain(data).filter(|(_, items)| !items.is_empty());
        let mut root: Map<String, Value> =
            parts.map(|(part, items)| (part.to_owned(), items.into())).collect();
        let passed_on =
            json!([root.get("materials"), root.get("textures"), root.get("samplers")]).to_string();
        for declared in ["extensionsUsed", "extensionsRequired"] {
            let is_used = |name: &&Value| passed_on.contains(&format!("\"{}\":", text(name)));
            let names: Vec<Value> = list(&source[declared]).iter().filter(is_used).cloned().collect();
            root.extend((!names.is_empty()).then(|| (declared.to_owned(), names.into())));
        }
        let mut asset = json!({"version": "2.0", "generator": "Lookalive"});
        source["asset"]["copyright"]
            .as_str()
            .into_iter()
            .for_each(|notice| asset["copyright"] = notice.into());
        root.extend([("asset".to_owned(), asset), ("scene".to_owned(), 0.into())]);

        let mut json = Value::Object(root).to_string().into_bytes();
        json.resize(json.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        let (version, length) = (word(2), word(28 + json.len() + self.blob.len()));
        [
            b"glTF",
            &version[..],
            &length,
            &word(json.len()),
            b"JSON",
            &json,
            &word(self.blob.len()),
            b"BIN\0",
            &self.blob,
        ]
        .concat()
    }
}
