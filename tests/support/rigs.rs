//! Builds small rigged GLB files, with whatever traps a test wants.

use lookalive_engine::glam::{Mat4, Quat, Vec3, vec3};
use serde_json::{Value, json};

/// A name, its parent's, and where it is for a character that faces +Z with Y up, in metres.
type Joint = (String, Option<String>, Vec3);
/// A joint, what is turned, and the turn in the character's space at each whole second.
type Turns = (&'static str, Vec<Quat>);

#[derive(Clone, Default)]
pub struct Rig {
    joints: Vec<Joint>,
    /// Joints that carry no mesh.
    controls: Vec<String>,
    /// Joints with another mesh than one small triangle: the triangles' size in metres, and their number.
    lumps: Vec<(&'static str, f32, usize)>,
    /// From the character's space to the file's.
    pub to_file: Mat4,
    morphs: Vec<String>,
    clips: Vec<(&'static str, Vec<Turns>)>,
    extensions: Option<Value>,
    is_rigid: bool,
    is_packed: bool,
}

impl Rig {
    /// In a T-pose. `*` in a name is for the side.
    pub fn human() -> Self {
        let joints = [
            ("Hips", "", [0.0, 0.9, 0.0]),
            ("Spine", "Hips", [0.0, 1.05, 0.0]),
            ("Chest", "Spine", [0.0, 1.25, 0.0]),
            ("Neck", "Chest", [0.0, 1.45, 0.0]),
            ("Head", "Neck", [0.0, 1.55, 0.0]),
            ("*Eye", "Head", [0.03, 1.62, 0.08]),
            ("*Shoulder", "Chest", [0.05, 1.4, 0.0]),
            ("*Arm", "*Shoulder", [0.18, 1.4, 0.0]),
            ("*ForeArm", "*Arm", [0.46, 1.4, 0.0]),
            ("*Hand", "*ForeArm", [0.72, 1.4, 0.0]),
            ("*UpLeg", "Hips", [0.1, 0.85, 0.0]),
            ("*Leg", "*UpLeg", [0.1, 0.47, 0.0]),
            ("*Foot", "*Leg", [0.1, 0.08, 0.0]),
            ("*Toe", "*Foot", [0.1, 0.02, 0.13]),
        ];
        Self::of(&joints)
    }

    pub fn dog() -> Self {
        let joints = [
            ("Hips", "", [0.0, 0.5, -0.3]),
            ("Tail", "Hips", [0.0, 0.6, -0.5]),
            ("TailTip", "Tail", [0.0, 0.8, -0.7]),
            ("Back", "Hips", [0.0, 0.5, 0.0]),
            ("Chest", "Back", [0.0, 0.5, 0.3]),
            ("Neck", "Chest", [0.0, 0.58, 0.4]),
            ("Head", "Neck", [0.0, 0.68, 0.5]),
            ("*Eye", "Head", [0.04, 0.72, 0.6]),
            ("*Ear", "Head", [0.08, 0.8, 0.48]),
            ("*Fore", "Chest", [0.1, 0.45, 0.3]),
            ("*ForeKnee", "*Fore", [0.1, 0.24, 0.3]),
            ("*ForePaw", "*ForeKnee", [0.1, 0.02, 0.3]),
            ("*Hind", "Hips", [0.1, 0.45, -0.3]),
            ("*HindKnee", "*Hind", [0.1, 0.24, -0.3]),
            ("*HindPaw", "*HindKnee", [0.1, 0.02, -0.3]),
        ];
        Self::of(&joints)
    }

    pub fn of(joints: &[(&str, &str, [f32; 3])]) -> Self {
        let joints = joints.iter().flat_map(|&(name, parent, [x, y, z])| {
            let sides =
                [("Left", 1.0), ("Right", -1.0)].into_iter().take(1 + usize::from(name.contains('*')));
            sides.map(move |(side, sign)| {
                (
                    name.replace('*', side),
                    (!parent.is_empty()).then(|| parent.replace('*', side)),
                    vec3(x * sign, y, z),
                )
            })
        });
        Self { joints: joints.collect(), ..Self::default() }
    }

    pub fn renamed(mut self, rename: impl Fn(usize, &str) -> String) -> Self {
        let old: Vec<String> = self.joints.iter().map(|joint| joint.0.clone()).collect();
        let new = |name: &String| rename(old.iter().position(|old| old == name).unwrap(), name);
        self.joints =
            self.joints.iter().map(|(name, parent, at)| (new(name), parent.as_ref().map(new), *at)).collect();
        self
    }

    /// Their children go to their parents.
    pub fn without(mut self, ending: &str) -> Self {
        while let Some(index) = self.joints.iter().position(|joint| joint.0.ends_with(ending)) {
            let (name, parent, _) = self.joints.remove(index);
            self.joints
                .iter_mut()
                .filter(|joint| joint.1.as_ref() == Some(&name))
                .for_each(|joint| joint.1 = parent.clone());
        }
        self
    }

    pub fn with_control(mut self, name: &str, parent: Option<&str>, at: Vec3) -> Self {
        self.joints.insert(
            if parent.is_some() { self.joints.len() } else { 0 },
            (name.into(), parent.map(String::from), at),
        );
        self.controls.push(name.into());
        self
    }

    pub fn lump(mut self, joint: &'static str, size: f32, triangles: usize) -> Self {
        self.lumps.push((joint, size, triangles));
        self
    }

    /// These joints are turned about the first of them, in the rest pose.
    pub fn bent(mut self, names: &[&str], turn: Quat) -> Self {
        let pivot = self.joints[self.node(names[0])].2;
        for joint in self.joints.iter_mut().filter(|joint| names.contains(&joint.0.as_str())) {
            joint.2 = pivot + turn * (joint.2 - pivot);
        }
        self
    }

    pub fn in_file(self, to_file: Mat4) -> Self {
        Self { to_file, ..self }
    }

    pub fn morphs(self, names: &[&str]) -> Self {
        Self { morphs: names.iter().map(ToString::to_string).collect(), ..self }
    }

    pub fn clip(mut self, name: &'static str, turns: Vec<Turns>) -> Self {
        self.clips.push((name, turns));
        self
    }

    pub fn extensions(self, extensions: Value) -> Self {
        Self { extensions: Some(extensions), ..self }
    }

    /// With a mesh on each joint in place of a skin.
    pub fn rigid(self) -> Self {
        Self { is_rigid: true, ..self }
    }

    /// With positions quantised, and compressed with meshopt.
    pub fn packed(self) -> Self {
        Self { is_packed: true, ..self }
    }

    pub fn in_head_space(&self, offset: Vec3) -> Vec3 {
        self.matrix(self.node("Head")).inverse().transform_vector3(offset)
    }

    pub fn node(&self, name: &str) -> usize {
        self.joints.iter().position(|joint| joint.0 == name).unwrap()
    }

    /// In the file's space. No two joints have the same axes, and those on the right are mirrored.
    fn matrix(&self, joint: usize) -> Mat4 {
        let turn = Quat::from_scaled_axis(vec3(1.0, 2.3, 0.7) * (joint as f32 * 1.7 + 0.5).sin());
        let at = self.joints[joint].2;
        self.to_file
            * Mat4::from_scale_rotation_translation(
                vec3(if at.x < 0.0 { -0.01 } else { 0.01 }, 0.01, 0.01),
                turn,
                at,
            )
    }

    fn local(&self, joint: usize, turned: Quat) -> (Vec3, Quat, Vec3) {
        let (_, parent, at) = &self.joints[joint];
        let above = parent.as_ref().map_or(Mat4::IDENTITY, |parent| self.matrix(self.node(parent)));
        let about = self.to_file * Mat4::from_translation(*at);
        (above.inverse() * about * Mat4::from_quat(turned) * about.inverse() * self.matrix(joint))
            .to_scale_rotation_translation()
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut data = Data::default();
        let (count, mut nodes) = (self.joints.len(), Vec::new());
        let (mut positions, mut owners) = (Vec::new(), Vec::new());
        for (index, (name, _, at)) in self.joints.iter().enumerate() {
            let (scale, rotation, translation) = self.local(index, Quat::IDENTITY);
            let children: Vec<usize> =
                (0..count).filter(|&child| self.joints[child].1.as_ref() == Some(name)).collect();
            nodes.push(json!({"name": name, "children": children, "translation": translation.to_array(),
                "rotation": rotation.normalize().to_array(), "scale": scale.to_array()}));
            if self.controls.contains(name) {
                continue;
            }
            if self.is_rigid {
                nodes[index]["mesh"] = 0.into();
            }
            let (_, size, count) =
                self.lumps.iter().copied().find(|lump| lump.0 == name).unwrap_or(("", 0.02, 1));
            let triangle = [Vec3::X, Vec3::NEG_X, Vec3::Y]
                .map(|corner| self.to_file.transform_point3(*at + corner * size));
            positions.extend(triangle.repeat(count));
            owners.extend([[index as u8, 0, 0, 0]].repeat(3 * count));
        }
        let mut primitive = json!({});
        let mut file = json!({"asset": {"version": "2.0"}, "scene": 0});
        if self.is_rigid {
            primitive["attributes"] =
                json!({"POSITION": data.floats(&[2.0, 0.0, 0.0, -2.0, 0.0, 0.0, 0.0, 2.0, 0.0], 3)});
        } else {
            // Quantised positions are scaled back by the inverse bind matrices.
            let unit = if self.is_packed { 0.001 } else { 1.0 };
            let numbers: Vec<f32> =
                positions.iter().flat_map(|position| (*position / unit).to_array()).collect();
            let position = if self.is_packed { data.packed(&numbers) } else { data.floats(&numbers, 3) };
            let weights = data.floats(&[1.0, 0.0, 0.0, 0.0].repeat(positions.len()), 4);
            primitive["attributes"] = json!({"POSITION": position, "WEIGHTS_0": weights,
                "JOINTS_0": data.add(owners.as_flattened(), json!({"componentType": 5121, "type": "VEC4", "count": owners.len()}))});
            primitive["targets"] = self
                .morphs
                .iter()
                .map(|_| json!({"POSITION": data.floats(&[0.01].repeat(numbers.len()), 3)}))
                .collect();
            let unbinds = (0..count).flat_map(|joint| {
                (self.matrix(joint).inverse() * Mat4::from_scale(Vec3::splat(unit))).to_cols_array()
            });
            file["skins"] = json!([{"joints": (0..count).collect::<Value>(), "inverseBindMatrices": data.floats(&unbinds.collect::<Vec<_>>(), 16)}]);
            nodes.push(json!({"name": "body", "mesh": 0, "skin": 0}));
        }
        let roots =
            (0..nodes.len()).filter(|&node| self.joints.get(node).is_none_or(|joint| joint.1.is_none()));
        file["scenes"] = json!([{"nodes": roots.collect::<Value>()}]);
        file["meshes"] = json!([{"primitives": [primitive], "extras": {"targetNames": self.morphs}}]);
        file["animations"] =
            self.clips.iter().map(|(name, turns)| self.animation(name, turns, &mut data)).collect();
        (file["nodes"], file["extensions"]) = (nodes.into(), self.extensions.clone().unwrap_or(json!({})));
        (file["accessors"], file["bufferViews"]) = (data.accessors.into(), data.views.into());
        file["buffers"] = json!([{"byteLength": data.blob.len()}, {"byteLength": 9999, "extensions": {"EXT_meshopt_compression": {"fallback": true}}}]);
        glb(&file, &data.blob)
    }

    fn animation(&self, name: &str, turns: &[Turns], data: &mut Data) -> Value {
        let samplers = turns.iter().map(|(joint, keys)| {
            let values: Vec<f32> = keys.iter().flat_map(|&key| self.local(self.node(joint), key).1.normalize().to_array()).collect();
            json!({"input": data.floats(&(0..keys.len()).map(|key| key as f32).collect::<Vec<_>>(), 1), "output": data.floats(&values, 4)})
        });
        let channels = turns.iter().enumerate().map(|(index, (joint, _))| json!({"sampler": index, "target": {"node": self.node(joint), "path": "rotation"}}));
        json!({"name": name, "samplers": samplers.collect::<Value>(), "channels": channels.collect::<Value>()})
    }
}

pub fn glb(file: &Value, blob: &[u8]) -> Vec<u8> {
    let mut text = file.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let word = |number: usize| (number as u32).to_le_bytes();
    [
        b"glTF",
        &word(2)[..],
        &word(28 + text.len() + blob.len()),
        &word(text.len()),
        b"JSON",
        &text,
        &word(blob.len()),
        b"BIN\0",
        blob,
    ]
    .concat()
}

#[derive(Default)]
struct Data {
    blob: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
}

impl Data {
    fn add(&mut self, bytes: &[u8], mut accessor: Value) -> usize {
        accessor["bufferView"] = self.views.len().into();
        self.views.push(json!({"buffer": 0, "byteOffset": self.blob.len(), "byteLength": bytes.len()}));
        self.blob.extend(bytes);
        self.blob.resize(self.blob.len().next_multiple_of(4), 0);
        self.accessors.push(accessor);
        self.accessors.len() - 1
    }

    fn floats(&mut self, numbers: &[f32], width: usize) -> usize {
        let kind = ["SCALAR", "VEC2", "VEC3", "VEC4"].get(width - 1).unwrap_or(&"MAT4");
        let bytes: Vec<u8> = numbers.iter().flat_map(|number| number.to_le_bytes()).collect();
        self.add(&bytes, json!({"componentType": 5126, "type": kind, "count": numbers.len() / width}))
    }

    fn packed(&mut self, numbers: &[f32]) -> usize {
        use meshopt_rs::vertex::VertexEncodingVersion;
        use meshopt_rs::vertex::buffer::{encode_vertex_buffer, encode_vertex_buffer_bound};
        let vertices: Vec<[i16; 4]> = numbers
            .as_chunks()
            .0
            .iter()
            .map(|&[x, y, z]| [x, y, z, 0.0].map(|it| it.round() as i16))
            .collect();
        let mut bytes = vec![0; encode_vertex_buffer_bound(vertices.len(), 8)];
        let length = encode_vertex_buffer(&mut bytes, &vertices, VertexEncodingVersion::default()).unwrap();
        let index = self
            .add(&bytes[..length], json!({"componentType": 5122, "type": "VEC3", "count": vertices.len()}));
        let mut packed = self.views.pop().unwrap();
        (packed["mode"], packed["byteStride"], packed["count"]) =
            ("ATTRIBUTES".into(), 8.into(), vertices.len().into());
        self.views.push(json!({"buffer": 1, "byteLength": 8 * vertices.len(), "byteStride": 8, "extensions": {"EXT_meshopt_compression": packed}}));
        index
    }
}

/// Changes the JSON of a GLB file.
pub fn edited(bytes: &[u8], edit: impl FnOnce(&mut Value)) -> Vec<u8> {
    let file = gltf::Glb::from_slice(bytes).unwrap();
    let mut json = serde_json::from_slice(&file.json).unwrap();
    edit(&mut json);
    glb(&json, &file.bin.unwrap())
}
