//! Writes meshes, with their materials and textures.
//!
//! The meshes are encoded again, so that no compression and no flaw of the source file reaches the output.

use std::collections::BTreeSet;

use glam::{Vec3, Vec4};
use serde_json::{Value, json};

use super::buffer::{ARRAY_BUFFER, BufferBuilder, ComponentType, ELEMENT_ARRAY_BUFFER};
use crate::gltf::file::Bytes;
use crate::gltf::material::Material;
use crate::gltf::model::ModelData;
use crate::gltf::surface::{Morph, Surface};
use crate::gltf::tree::SceneNode;

#[derive(Default)]
pub(super) struct MeshWriter {
    pub(super) meshes: Vec<Value>,
    pub(super) materials: Vec<Value>,
    pub(super) textures: Vec<Value>,
    pub(super) samplers: Vec<Value>,
    pub(super) images: Vec<Value>,
    /// The extensions that the copied materials and textures use. None is listed as required, so that an importer which
    /// lacks one loses a texture and not the whole performance.
    pub(super) extensions_used: BTreeSet<String>,
    image_files: Vec<Bytes>,
}

/// Returns the index of an item in a list, after adding the item if the list lacks it.
fn index_in<T: PartialEq>(list: &mut Vec<T>, item: T) -> usize {
    list.iter().position(|known| *known == item).unwrap_or_else(|| {
        list.push(item);
        list.len() - 1
    })
}

impl MeshWriter {
    /// Adds the mesh of one node, and returns the mesh's index. `tint` multiplies the colour of tinted materials.
    pub(super) fn mesh(
        &mut self,
        buffer: &mut BufferBuilder,
        model: &ModelData,
        node: &SceneNode,
        surfaces: &[&Surface],
        tint: Vec3,
    ) -> usize {
        let is_skinned = surfaces.iter().all(|surface| surface.skin.is_some());
        let primitives = surfaces.iter().map(|surface| {
            let mut primitive = primitive(buffer, surface, is_skinned);
            let material = self.material(buffer, model, &surface.material, tint);
            primitive["material"] = index_in(&mut self.materials, material).into();
            primitive
        });
        let mut mesh = json!({"name": node.name, "primitives": primitives.collect::<Value>()});
        if !node.morphs.is_empty() {
            mesh["weights"] = json!(node.weights);
            mesh["extras"] = json!({"targetNames": node.morphs});
        }
        self.meshes.push(mesh);
        self.meshes.len() - 1
    }

    fn material(
        &mut self,
        buffer: &mut BufferBuilder,
        model: &ModelData,
        material: &Material,
        tint: Vec3,
    ) -> Value {
        if let Some(index) = material.index {
            let mut copy = model.retained.materials[index].clone();
            self.copy_textures(buffer, model, &mut copy);
            return copy;
        }
        let color =
            Vec4::from(material.color) * if material.is_tinted { tint.extend(1.0) } else { Vec4::ONE };
        let color = color.clamp(Vec4::ZERO, Vec4::ONE).to_array();
        let mut base = json!({"baseColorFactor": color, "metallicFactor": 0, "roughnessFactor": 0.85});
        let image = material
            .texture
            .as_ref()
            .filter(|(file, _)| matches!(media_type(file), Some("image/png" | "image/jpeg")));
        if let Some(image) = image.and_then(|(file, _)| self.image(buffer, file)) {
            base["baseColorTexture"] =
                json!({"index": index_in(&mut self.textures, json!({"source": image}))});
        }
        let mut written = json!({"pbrMetallicRoughness": base, "doubleSided": material.is_double_sided});
        if let Some(cutoff) = material.cutoff {
            (written["alphaMode"], written["alphaCutoff"]) = ("MASK".into(), cutoff.into());
        }
        written
    }

    /// Copies each texture that a part of a material refers to, and updates the reference. A reference to a texture
    /// whose image is missing is removed.
    fn copy_textures(&mut self, buffer: &mut BufferBuilder, model: &ModelData, part: &mut Value) {
        let Value::Object(members) = part else { return };
        members.retain(|key, member| {
            if let Some(index) = member.get_mut("index").filter(|_| key.contains("Texture")) {
                let source = index.as_u64().and_then(|index| model.retained.textures.get(index as usize));
                let Some(copy) = source.and_then(|source| self.texture(buffer, model, source)) else {
                    return false;
                };
                *index = copy.into();
            }
            if let Some(extensions) = member.as_object().filter(|_| key == "extensions") {
                self.extensions_used.extend(extensions.keys().cloned());
            }
            self.copy_textures(buffer, model, member);
            true
        });
    }

    fn texture(&mut self, buffer: &mut BufferBuilder, model: &ModelData, source: &Value) -> Option<usize> {
        let mut image_of =
            |part: &Value| self.image(buffer, model.images.get(part["source"].as_u64()? as usize)?.as_ref()?);
        let plain = image_of(source);
        let extensions = source["extensions"].as_object().into_iter().flatten();
        let others: Vec<(&String, usize)> =
            extensions.filter_map(|(name, part)| Some((name, image_of(part)?))).collect();
        let mut texture =
            plain.map(|image| json!({"source": image})).or(others.first().map(|_| json!({})))?;
        for (name, image) in others {
            texture["extensions"][name] = json!({"source": image});
            self.extensions_used.insert(name.clone());
        }
        if let Some(sampler) =
            source["sampler"].as_u64().and_then(|it| model.retained.samplers.get(it as usize))
        {
            texture["sampler"] = index_in(&mut self.samplers, sampler.clone()).into();
        }
        Some(index_in(&mut self.textures, texture))
    }

    /// Returns an image's index, or `None` if glTF cannot hold the image's format.
    fn image(&mut self, buffer: &mut BufferBuilder, file: &Bytes) -> Option<usize> {
        let media_type = media_type(file)?;
        let index = index_in(&mut self.image_files, file.clone());
        if index == self.images.len() {
            self.images.push(json!({"bufferView": buffer.view(file, None), "mimeType": media_type}));
        }
        Some(index)
    }
}

fn media_type(image: &[u8]) -> Option<&'static str> {
    match image {
        [0xff, 0xd8, ..] => Some("image/jpeg"),
        [b'R', b'I', b'F', b'F', ..] => Some("image/webp"),
        [0xab, b'K', b'T', b'X', ..] => Some("image/ktx2"),
        [0x89, b'P', b'N', b'G', ..] => Some("image/png"),
        _ => None,
    }
}

fn primitive(buffer: &mut BufferBuilder, surface: &Surface, is_skinned: bool) -> Value {
    let mut attributes =
        json!({"POSITION": buffer.vectors(&surface.positions), "NORMAL": buffer.vectors(&surface.normals)});
    for (set, uvs) in surface.uv_sets.iter().enumerate() {
        let numbers: Vec<f32> = uvs.iter().flat_map(|uv| uv.to_array()).collect();
        attributes[format!("TEXCOORD_{set}")] = buffer.floats(&numbers, 2, ARRAY_BUFFER).into();
    }
    if !surface.colors.is_empty() {
        let numbers: Vec<f32> = surface.colors.iter().flatten().map(|part| part.clamp(0.0, 1.0)).collect();
        attributes["COLOR_0"] = buffer.floats(&numbers, 4, ARRAY_BUFFER).into();
    }
    let sets = surface.influences_by_vertex().next().filter(|_| is_skinned).map_or(0, |all| all.len() / 4);
    for set in 0..sets {
        let influences = || surface.influences_by_vertex().flat_map(|all| &all[4 * set..][..4]);
        let joints: Vec<u8> = influences().flat_map(|(joint, _)| joint.to_le_bytes()).collect();
        let weights: Vec<f32> = influences().map(|&(_, weight)| weight).collect();
        attributes[format!("JOINTS_{set}")] =
            buffer.accessor(&joints, ComponentType::UnsignedShort, 4, ARRAY_BUFFER).into();
        attributes[format!("WEIGHTS_{set}")] = buffer.floats(&weights, 4, ARRAY_BUFFER).into();
    }
    let indices: Vec<u8> = surface.triangles.iter().flatten().flat_map(|index| index.to_le_bytes()).collect();
    let indices = buffer.accessor(&indices, ComponentType::UnsignedInt, 1, ELEMENT_ARRAY_BUFFER);
    let mut primitive = json!({"attributes": attributes, "indices": indices});
    let count = surface.positions.len();
    let targets = surface.morphs.iter().map(|Morph(offsets)| {
        json!({
            "POSITION": buffer.sparse_vectors(count, offsets.iter().map(|&(vertex, position, _)| (vertex, position))),
            "NORMAL": buffer.sparse_vectors(count, offsets.iter().map(|&(vertex, _, normal)| (vertex, normal))),
        })
    });
    if !surface.morphs.is_empty() {
        primitive["targets"] = targets.collect();
    }
    primitive
}
