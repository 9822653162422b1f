//! Reads a baked file back with another glTF reader than the engine's, and works its skeleton out afresh.

use std::collections::BTreeMap;

use gltf::animation::util::ReadOutputs;
use lookalive_engine::glam::{Mat3, Mat4, Quat, Vec3, vec3};
use lookalive_engine::{Angles, Color, Place, Pose, Recording};

use super::{Play, Setup};

pub struct Baked {
    file: gltf::Gltf,
    /// By node and property.
    curves: BTreeMap<(usize, u8), Vec<f32>>,
    pub times: Vec<f32>,
}

pub fn degrees_between(a: Vec3, b: Vec3) -> f32 {
    a.cross(b).length().atan2(a.dot(b)).to_degrees()
}

impl Baked {
    pub fn read(bytes: &[u8]) -> Self {
        let file = gltf::Gltf::from_slice_without_validation(bytes).unwrap();
        let (mut curves, mut times) = (BTreeMap::new(), Vec::new());
        for channel in file.animations().next().unwrap().channels() {
            let reader = channel.reader(|_| file.blob.as_deref());
            times = std::cmp::max_by_key(times, reader.read_inputs().unwrap().collect(), Vec::len);
            let (property, values) = match reader.read_outputs().unwrap() {
                ReadOutputs::Translations(values) => (0, values.flatten().collect()),
                ReadOutputs::Rotations(values) => (1, values.into_f32().flatten().collect()),
                ReadOutputs::Scales(values) => (2, values.flatten().collect()),
                ReadOutputs::MorphTargetWeights(values) => (3, values.into_f32().collect()),
            };
            curves.insert((channel.target().node().index(), property), values);
        }
        Self { file, curves, times }
    }

    /// Bakes `ada` for as long as `direct`, which is called before each tick, gives true. Her poses come with it.
    pub fn of(play: &mut Play, mut direct: impl FnMut(&mut Play, usize) -> bool) -> (Vec<u8>, Vec<Pose>) {
        let (ada, mut recording, mut poses) = (play.id("ada"), None, Vec::new());
        while direct(play, poses.len()) {
            let time = play.simulation().time() as f32;
            play.step();
            let figure = play.simulation().figure(ada).unwrap();
            recording.get_or_insert_with(|| Recording::new(&figure)).add(time, &figure);
            poses.push(play.agent("ada").pose);
        }
        (recording.unwrap().into_glb("ada", Color([200; 3])), poses)
    }

    fn value<const N: usize>(
        &self,
        node: usize,
        property: u8,
        frame: Option<usize>,
        rest: [f32; N],
    ) -> [f32; N] {
        let keys = self.curves.get(&(node, property)).map(|curve| curve.as_chunks().0);
        keys.zip(frame).map_or(rest, |(keys, frame)| keys[frame.min(keys.len() - 1)])
    }

    /// In world space in a frame, or else in the source file's own space at rest.
    fn matrix(&self, node: &gltf::Node<'_>, frame: Option<usize>) -> Mat4 {
        let (index, (translation, rotation, scale)) = (node.index(), node.transform().decomposed());
        let local = Mat4::from_scale_rotation_translation(
            self.value(index, 2, frame, scale).into(),
            Quat::from_array(self.value(index, 1, frame, rotation)),
            self.value(index, 0, frame, translation).into(),
        );
        let parent = self.file.nodes().find(|parent| parent.children().any(|child| child.index() == index));
        parent.map_or(local, |parent| self.matrix(&parent, frame) * local)
    }

    fn node(&self, name: &str) -> gltf::Node<'_> {
        self.file.nodes().find(|node| node.name() == Some(name)).unwrap_or_else(|| panic!("no node {name}"))
    }

    pub fn position(&self, joint: &str, frame: usize) -> Vec3 {
        self.matrix(&self.node(joint), Some(frame)).w_axis.truncate()
    }

    /// Where the axis of a joint points that points `forward` in the source file.
    pub fn facing(&self, joint: &str, forward: Vec3, frame: usize) -> Vec3 {
        let node = self.node(joint);
        (self.matrix(&node, Some(frame)) * self.matrix(&node, None).inverse())
            .transform_vector3(forward)
            .normalize()
    }

    pub fn node_names(&self) -> Vec<&str> {
        self.file.nodes().map(|node| node.name().unwrap()).collect()
    }

    pub fn has_meshes(&self) -> bool {
        self.file.meshes().count() > 0
    }

    /// The length of a node's X axis in world space.
    pub fn scale(&self, node: &str, frame: usize) -> f32 {
        self.matrix(&self.node(node), Some(frame)).x_axis.length()
    }

    pub fn weights(&self, node: &str, frame: usize) -> Vec<f32> {
        let node = self.node(node);
        let count = node.mesh().unwrap().weights().unwrap().len();
        self.curves[&(node.index(), 3)].chunks(count).nth(frame).unwrap().to_vec()
    }
}

#[derive(Clone, Copy)]
pub enum Eyes<'a> {
    None,
    Real([&'a str; 2]),
    /// The degrees shown for 90 degrees inwards, outwards, up and down.
    Mapped([&'a str; 2], [f32; 4]),
}

/// With no overrides, at body yaws 0, 90 and 180, a character looks left, right, up and down. Gives the baked
/// file, and the worst degrees by which the face is off the engine's head and an eye off where it should be.
pub fn look_about(file: &[u8], head: &str, forward: Vec3, eyes: Eyes<'_>) -> (Vec<u8>, f32, f32) {
    const TICKS: usize = 30;
    let ways = [vec3(2.5, 0.0, 1.5), vec3(-2.0, 0.0, 2.0), vec3(0.0, 1.8, 2.2), vec3(0.3, -1.2, 1.5)];
    let cases: Vec<(f32, Vec3)> =
        [0.0, 90.0, 180.0].into_iter().flat_map(|yaw| ways.map(|way| (yaw, way))).collect();
    let scene = r#"agents: [(name: "ada", at: (3, 0, -2), character: "models/any")]"#;
    let mut play = Setup::scene(scene).file("models/any", file).hz(20).start();
    let (bytes, poses) = Baked::of(&mut play, |play, tick| {
        let (Some(&(yaw, way)), ada) = (cases.get(tick / TICKS), play.agent("ada")) else { return false };
        let point = ada.pose.eyes + Angles { yaw, pitch: 0.0 }.rotation() * way;
        play.simulation().set_yaw(ada.id, yaw).unwrap();
        play.simulation().set_gaze_override(ada.id, Some(Place::Point(point))).unwrap();
        true
    });
    let (baked, mut worst_face, mut worst_eye) = (Baked::read(&bytes), 0.0_f32, 0.0_f32);
    for (frame, pose) in
        poses.iter().enumerate().step_by(3).chain(poses.iter().enumerate().skip(TICKS - 1).step_by(TICKS))
    {
        worst_face =
            worst_face.max(degrees_between(baked.facing(head, forward, frame), pose.head.direction()));
        let (Eyes::Real(names) | Eyes::Mapped(names, _)) = eyes else { continue };
        for (name, outwards) in names.into_iter().zip([1.0, -1.0]).filter(|_| frame % TICKS == TICKS - 1) {
            let wanted = match (eyes, pose.eye) {
                (Eyes::Mapped(_, [inner, outer, up, down]), Angles { yaw, pitch }) => {
                    let yaw = yaw / 90.0 * if yaw * outwards > 0.0 { outer } else { inner };
                    let shown = Angles { yaw, pitch: pitch / 90.0 * if pitch > 0.0 { up } else { down } };
                    // A clip may roll the head.
                    let left = baked.facing(head, Vec3::Y.cross(forward), frame);
                    let face = baked.facing(head, forward, frame);
                    Mat3::from_cols(left, face.cross(left), face) * shown.direction()
                }
                _ => pose.point.unwrap() - baked.position(name, frame),
            };
            worst_eye = worst_eye.max(degrees_between(baked.facing(name, forward, frame), wanted));
        }
    }
    (bytes, worst_face, worst_eye)
}
