//! Writes models and one animation of them all as a GLB file.

mod buffer;
mod curve;
mod meshes;

use std::collections::{BTreeMap, BTreeSet};

use glam::{Affine3A, Mat4, Vec3, Vec4};
use serde_json::{Map, Value, json};

use super::model::{Model, ModelData};
use super::surface::Surface;
use super::tree::{AnimatedProperty, Trs};
use buffer::BufferBuilder;
pub(crate) use curve::Curve;
use meshes::MeshWriter;

/// How a model is placed in the world.
#[derive(Clone, Copy)]
pub(crate) enum Grouping<'a> {
    /// The curves of the model's own root nodes place the model.
    None,
    /// A new node with this name and this rest transform holds the model.
    Under(&'a str, Trs),
}

/// One model and its motion.
pub(crate) struct Performance<'a> {
    pub(crate) model: &'a Model,
    pub(crate) grouping: Grouping<'a>,
    /// The colour that multiplies tinted materials, or `None` to leave the meshes out.
    pub(crate) tint: Option<Vec3>,
    /// The time of each key, in seconds.
    pub(crate) times: &'a [f32],
    pub(crate) curves: &'a [Curve],
}

#[derive(Default)]
pub(crate) struct GlbWriter {
    buffer: BufferBuilder,
    meshes: MeshWriter,
    /// The mesh of each node of each model and tint that has been written, so that a crowd shares its meshes.
    known_meshes: Vec<(Model, Vec3, BTreeMap<usize, usize>)>,
    nodes: Vec<Value>,
    roots: Vec<usize>,
    skins: Vec<Value>,
    cameras: Vec<Value>,
    samplers: Vec<Value>,
    channels: Vec<Value>,
    extensions: Map<String, Value>,
    copyrights: BTreeSet<String>,
}

impl GlbWriter {
    /// Adds the nodes of a model's scene, in their order in its file. Returns the index of the grouping node, if any.
    pub(crate) fn add(
        &mut self,
        &Performance { model, grouping, tint, times, curves }: &Performance<'_>,
    ) -> Option<usize> {
        let data = &*model.0;
        let mut shown = data.tree.order.clone();
        shown.sort_unstable();
        let first = self.nodes.len();
        let written = |node: usize| shown.binary_search(&node).ok().map(|index| first + index);
        for node in shown.iter().map(|&node| &data.tree.nodes[node]) {
            self.nodes.push(node_json(
                &node.name,
                node.rest,
                node.children.iter().filter_map(|&it| written(it)),
            ));
        }
        let roots = shown
            .iter()
            .filter(|&&node| data.tree.nodes[node].parent.is_none())
            .filter_map(|&it| written(it));
        let group = match grouping {
            Grouping::Under(name, rest) => Some(self.add_root(node_json(name, rest, roots))),
            Grouping::None => {
                self.roots.extend(roots);
                None
            }
        };

        let mut surfaces = BTreeMap::<usize, Vec<&Surface>>::new();
        for surface in &data.surfaces {
            surfaces.entry(surface.node).or_default().push(surface);
        }
        let meshes = tint.map(|tint| self.meshes_of(model, tint, &surfaces)).unwrap_or_default();
        let mut skins = BTreeMap::new();
        for (node, surfaces) in &surfaces {
            let skin = surfaces[0].skin.filter(|_| surfaces.iter().all(|surface| surface.skin.is_some()));
            let skin = skin.map(|skin| *skins.entry(skin).or_insert_with(|| self.skin(data, skin, written)));
            if let Some((index, &mesh)) = written(*node).zip(meshes.get(node)) {
                self.nodes[index]["mesh"] = mesh.into();
                if let Some(skin) = skin {
                    self.nodes[index]["skin"] = skin.into();
                }
            }
        }
        self.copyrights.extend(data.retained.asset.copyright.as_str().map(String::from));

        let [every_time, first_time] = [times, &times[..1]].map(|times| self.buffer.floats(times, 1, None));
        for Curve { node, property, values, width } in curves {
            let has_target =
                property.width().is_some() || node.is_some_and(|node| meshes.contains_key(&node));
            if let Some(node) = node.map_or(group, written).filter(|_| has_target) {
                let input = if values.len() == *width { first_time } else { every_time };
                self.animate(node, *property, input, values, "LINEAR");
            }
        }
        group
    }

    /// Gives a node these scales from these times on, in seconds. glTF has no other way to hide a node for a while.
    pub(crate) fn step_scale(&mut self, node: usize, keys: &[(f32, Vec3)]) {
        let (times, scales): (Vec<f32>, Vec<[f32; 3]>) =
            keys.iter().map(|&(time, it)| (time, it.to_array())).unzip();
        let input = self.buffer.floats(&times, 1, None);
        self.animate(node, AnimatedProperty::Scale, input, scales.as_flattened(), "STEP");
    }

    /// Adds a camera with this vertical field of view, in degrees.
    pub(crate) fn add_camera(&mut self, placement: Trs, degrees: f32) {
        let mut node = node_json("camera", placement, std::iter::empty());
        node["camera"] = self.cameras.len().into();
        let perspective = json!({"yfov": degrees.to_radians(), "znear": 0.05, "zfar": 1000});
        self.cameras.push(json!({"name": "camera", "type": "perspective", "perspective": perspective}));
        self.add_root(node);
    }

    pub(crate) fn add_extension(&mut self, name: &str, content: Value) {
        self.extensions.insert(name.into(), content);
    }

    fn add_root(&mut self, node: Value) -> usize {
        self.roots.push(self.nodes.len());
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    fn meshes_of(
        &mut self,
        model: &Model,
        tint: Vec3,
        surfaces: &BTreeMap<usize, Vec<&Surface>>,
    ) -> BTreeMap<usize, usize> {
        let tint =
            if model.surfaces().iter().any(|surface| surface.material.is_tinted) { tint } else { Vec3::ONE };
        if let Some((.., meshes)) =
            self.known_meshes.iter().find(|known| known.0 == *model && known.1 == tint)
        {
            return meshes.clone();
        }
        let meshes = surfaces.iter().map(|(&node, surfaces)| {
            (node, self.meshes.mesh(&mut self.buffer, &model.0, &model.0.tree.nodes[node], surfaces, tint))
        });
        let meshes: BTreeMap<usize, usize> = meshes.collect();
        self.known_meshes.push((model.clone(), tint, meshes.clone()));
        meshes
    }

    fn skin(&mut self, model: &ModelData, skin: usize, written: impl Fn(usize) -> Option<usize>) -> usize {
        let joints = &model.skins[skin].0;
        // glTF requires the last row of an inverse bind matrix to be exactly (0, 0, 0, 1).
        let exact =
            joints.iter().flat_map(|&(_, matrix)| Mat4::from(Affine3A::from_mat4(matrix)).to_cols_array());
        let matrices = self.buffer.floats(&exact.collect::<Vec<_>>(), 16, None);
        let joints: Value = joints.iter().map(|&(node, _)| written(node)).collect();
        self.skins.push(json!({"joints": joints, "inverseBindMatrices": matrices}));
        self.skins.len() - 1
    }

    fn animate(
        &mut self,
        node: usize,
        property: AnimatedProperty,
        input: usize,
        values: &[f32],
        interpolation: &str,
    ) {
        let output = self.buffer.floats(values, property.width().unwrap_or(1), None);
        self.channels
            .push(json!({"sampler": self.samplers.len(), "target": {"node": node, "path": property.name()}}));
        self.samplers.push(json!({"input": input, "output": output, "interpolation": interpolation}));
    }

    /// Returns the file's bytes. The scene and its animation are both called `name`.
    pub(crate) fn finish(self, name: &str) -> Vec<u8> {
        let Self { buffer, meshes, extensions, copyrights, .. } = self;
        let animation = (!self.channels.is_empty())
            .then(|| json!({"name": name, "samplers": self.samplers, "channels": self.channels}));
        let used = meshes.extensions_used.iter().chain(extensions.keys());
        let lists: [(&str, Vec<Value>); 14] = [
            ("extensionsUsed", used.map(|name| json!(name)).collect()),
            ("scenes", vec![json!({"name": name, "nodes": self.roots})]),
            ("nodes", self.nodes),
            ("cameras", self.cameras),
            ("skins", self.skins),
            ("animations", animation.into_iter().collect()),
            ("meshes", meshes.meshes),
            ("materials", meshes.materials),
            ("textures", meshes.textures),
            ("samplers", meshes.samplers),
            ("images", meshes.images),
            ("accessors", buffer.accessors),
            ("bufferViews", buffer.views),
            ("buffers", vec![json!({"byteLength": buffer.bytes.len()})]),
        ];
        let mut root = json!({"asset": {"version": "2.0", "generator": "Lookalive"}, "scene": 0});
        for (key, items) in lists.into_iter().filter(|(_, items)| !items.is_empty()) {
            root[key] = items.into();
        }
        if !extensions.is_empty() {
            root["extensions"] = extensions.into();
        }
        if !copyrights.is_empty() {
            root["asset"]["copyright"] = Vec::from_iter(copyrights).join("; ").into();
        }

        let mut json = root.to_string().into_bytes();
        json.resize(json.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        let (version, length) = (word(2), word(28 + json.len() + buffer.bytes.len()));
        [
            b"glTF",
            &version[..],
            &length,
            &word(json.len()),
            b"JSON",
            &json,
            &word(buffer.bytes.len()),
            b"BIN\0",
            &buffer.bytes,
        ]
        .concat()
    }
}

fn node_json(name: &str, rest: Trs, children: impl Iterator<Item = usize>) -> Value {
    let Trs { translation, rotation, scale } = rest;
    let rotation = Vec4::from(rotation).clamp(Vec4::NEG_ONE, Vec4::ONE).to_array();
    let mut node = json!({"name": name, "translation": translation.to_array(), "rotation": rotation, "scale": scale.to_array()});
    let children: Vec<usize> = children.collect();
    if !children.is_empty() {
        node["children"] = children.into();
    }
    node
}
