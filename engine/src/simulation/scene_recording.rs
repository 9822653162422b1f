//! Collects the motion of a whole scene as one animation.

use std::collections::BTreeMap;

use glam::Vec3;

use super::{Simulation, ThingState};
use crate::base::{Angles, Color, Name, ThingId};
use crate::components::{ThingKind, Transform};
use crate::gltf::{GlbWriter, LocalPose, Material, Model, ModelData, Surface, Trs};
use crate::rig::{BakeError, Figure, Recording};
use crate::scene::Camera;
use crate::spatial::Shape;

/// The most bytes of keys. GLB counts its bytes in 32 bits, and writing takes a few times this much memory.
const MAX_BYTES: usize = 1 << 30;
/// The camera's vertical field of view, in degrees, which is that of the program's window.
const FIELD_OF_VIEW: f32 = 36.0;

/// The motion of every agent, and of every prop that moves or is held, to be written as one glTF animation.
pub struct SceneRecording {
    camera: Option<Camera>,
    tracks: BTreeMap<ThingId, Track>,
}

struct Track {
    name: Name,
    color: Color,
    recording: Recording,
    /// The model of a thing that is only a shape.
    shape_model: Option<Model>,
    /// When the thing was first recorded, and when it was first missing, in seconds.
    start: f32,
    removed: Option<f32>,
    /// Whether the thing is written even if it never moves.
    is_wanted: bool,
}

impl SceneRecording {
    /// Starts an empty recording. The file will have the `camera`, if there is one.
    pub fn new(camera: Option<Camera>) -> Self {
        Self { camera, tracks: BTreeMap::new() }
    }

    /// Adds the present moment, `seconds` after the first moment. `color_of` gives the colour of a thing that has no
    /// materials of its own. Fails once the recording is too large for a file.
    pub fn add(
        &mut self,
        seconds: f32,
        simulation: &Simulation,
        color_of: impl Fn(&ThingState) -> Color,
    ) -> Result<(), BakeError> {
        for thing in simulation.things() {
            let Some(shape) = thing.shape else { continue };
            let mut shape_model = self.tracks.get(&thing.id).and_then(|track| track.shape_model.clone());
            let figure = simulation.figure(thing.id).unwrap_or_else(|| {
                let model = shape_model.get_or_insert_with(|| model_of(&thing.name, shape));
                let transform = Transform::from_rotation(thing.position, thing.rotation());
                Figure::new(model.clone(), LocalPose::at_rest(&model.0.tree), Trs::IDENTITY, transform)
            });
            let track = self.tracks.entry(thing.id).or_insert_with(|| Track {
                name: thing.name.clone(),
                color: color_of(&thing),
                recording: Recording::new(&figure),
                shape_model,
                start: seconds,
                removed: None,
                is_wanted: thing.kind == ThingKind::Agent || seconds > 0.0,
            });
            track.recording.add(seconds - track.start, &figure);
            track.is_wanted |= thing.holder.is_some();
        }
        for (_, track) in self.tracks.iter_mut().filter(|(thing, _)| !simulation.world.contains(thing.0)) {
            track.removed.get_or_insert(seconds);
        }
        if self.tracks.values().map(|track| track.recording.bytes()).sum::<usize>() > MAX_BYTES {
            return Err(BakeError(format!(
                "the animation is over {} MB after {seconds:.1} s",
                MAX_BYTES >> 20
            )));
        }
        Ok(())
    }

    /// Returns a GLB file whose scene and animation are both called `name`. Each thing is under a node with the thing's
    /// name. That node has a scale of zero while the thing is not in the scene.
    pub fn into_glb(self, name: &str) -> Vec<u8> {
        self.write(name, Some)
    }

    /// Returns a GLB file as [`into_glb`](Self::into_glb) does, but without meshes, and so without morphs.
    pub fn into_animation(self, name: &str) -> Vec<u8> {
        self.write(name, |_| None)
    }

    fn write(self, name: &str, tint: fn(Color) -> Option<Color>) -> Vec<u8> {
        let mut writer = GlbWriter::default();
        let is_written =
            |track: &Track| track.is_wanted || track.removed.is_some() || track.recording.has_moved();
        let mut tracks: Vec<Track> = self.tracks.into_values().filter(is_written).collect();
        tracks.sort_by(|a, b| a.name.cmp(&b.name).then(a.start.total_cmp(&b.start)));
        for Track { name, color, recording, start, removed, .. } in tracks {
            let scale = recording.transform(None, 0).scale;
            let node = recording.write(&mut writer, Some(&name), tint(color), start);
            let keys = [
                (start > 0.0).then_some((0.0, Vec3::ZERO)),
                Some((start, scale)),
                removed.map(|time| (time, Vec3::ZERO)),
            ];
            let keys: Vec<_> = keys.into_iter().flatten().collect();
            if let Some(node) = node.filter(|_| keys.len() > 1) {
                writer.step_scale(node, &keys);
            }
        }
        if let Some(Camera { at, look_at }) = self.camera {
            // A glTF camera looks along its own -Z.
            let rotation = Angles::of((at - look_at).normalize_or(Vec3::Z)).rotation();
            writer.add_camera(Trs { translation: at, rotation, ..Trs::IDENTITY }, FIELD_OF_VIEW);
        }
        writer.finish(name)
    }
}

/// Returns a flat-shaded model of a shape.
fn model_of(name: &str, shape: Shape) -> Model {
    let (vertices, triangles) = shape.triangles();
    let mut surface = Surface {
        positions: triangles.iter().flatten().map(|&corner| vertices[corner as usize]).collect(),
        triangles: (0..triangles.len() as u32)
            .map(|face| [0, 1, 2].map(|corner| 3 * face + corner))
            .collect(),
        material: Material { is_tinted: true, ..Material::plain([1.0; 3]) },
        ..Surface::default()
    };
    surface.smooth_normals();
    ModelData::rigid(&format!("{name}_mesh"), vec![surface]).into()
}
