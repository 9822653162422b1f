//! Reads a Skeleton3D's bones and blend shapes, and writes a gaze to them.

use godot::classes::{ArrayMesh, MeshInstance3D, Skeleton3D};
use godot::prelude::*;
use lookalive_engine::glam::Vec3;
use lookalive_engine::{BodyFrame, BodyPart, Bone, Convention, Gaze, Name, Skeleton};

use crate::math::{to_affine, to_quat, to_quaternion, to_vec3};
use crate::scene_tree::below;
use crate::stage::Outcome;

/// The least change of a blend shape's weight that is written, since each write has the mesh deformed again.
const MIN_STEP: f32 = 0.005;

/// What an agent's properties say about its skeleton.
pub struct RigOptions {
    pub head_bone: String,
    /// The metres from the feet to the eyes, or `None` to take the height from the bones.
    pub eye_height: Option<f32>,
    pub eye_gain: f32,
}

struct BlendShape {
    mesh: Gd<MeshInstance3D>,
    index: i32,
    name: String,
    /// The weight that the game's own animation has given.
    animated: f32,
    /// The weight that was last written, while gaze raises the shape.
    written: Option<f32>,
}

pub struct Rig {
    node: Gd<Skeleton3D>,
    skeleton: Skeleton,
    head: i32,
    /// Where the game's animation last put the head's joint, in the skeleton's space.
    head_position: Vec3,
    shapes: Vec<BlendShape>,
    /// The indices of the shapes that gaze has raised.
    raised: Vec<usize>,
    is_posed: bool,
}

impl Rig {
    pub fn find(node: Gd<Skeleton3D>, options: &RigOptions) -> Outcome<Self> {
        let names =
            Vec::from_iter((0..node.get_bone_count()).map(|bone| node.get_bone_name(bone).to_string()));
        if !options.head_bone.is_empty() && !names.contains(&options.head_bone) {
            return Err(format!(
                "the skeleton has no bone named `{}`; choose another Head Bone",
                options.head_bone
            )
            .into());
        }
        let bones = Vec::from_iter((0..).zip(&names).map(|(index, name)| {
            let (scale, rotation, position) =
                to_affine(node.get_bone_rest(index)).to_scale_rotation_translation();
            let mut bone = Bone::new(name, node.get_bone_parent(index).try_into().ok(), position, rotation);
            (bone.scale, bone.part) = (scale, (*name == options.head_bone).then_some(BodyPart::Head));
            bone
        }));
        let shapes = Vec::from_iter(below(node.clone().upcast()).flat_map(blend_shapes));
        let morphs = Vec::from_iter(shapes.iter().map(|shape| shape.name.as_str()));
        let mut skeleton =
            Skeleton::find(&bones, &morphs, Convention::default())?.with_eye_gain(options.eye_gain)?;
        if let Some(metres) = options.eye_height {
            skeleton = skeleton.with_eye_height(metres);
        }
        let head = skeleton.bones_of(BodyPart::Head).next().unwrap_or_default() as i32;
        let head_position = to_vec3(node.get_bone_global_pose(head).origin);
        Ok(Self { node, skeleton, head, head_position, shapes, raised: Vec::new(), is_posed: false })
    }

    /// Returns where the character stands, as of the last physics step.
    pub fn body_frame(&self) -> Option<BodyFrame> {
        self.skeleton.body_frame(to_affine(self.node.get_global_transform()))
    }

    /// Returns where the character is drawn, with the position of its eyes.
    pub fn shown_frame(&mut self) -> Option<(BodyFrame, Vec3)> {
        let world = to_affine(self.node.get_global_transform_interpolated());
        let frame = self.skeleton.body_frame(world)?;
        Some((frame, frame.eyes(world.transform_point3(self.head_position))))
    }

    /// Turns the bones. Godot blends them by `influence` itself, but not the blend shapes.
    pub fn pose(&mut self, gaze: &Gaze, expressions: &[(Name, f32)], influence: f32) {
        if self.node.get_bone_count() as usize != self.skeleton.bone_count() {
            return;
        }
        self.is_posed = true;
        self.head_position = to_vec3(self.node.get_bone_global_pose(self.head).origin);
        let animated = |bone: usize| to_quat(self.node.get_bone_pose_rotation(bone as i32));
        let Ok(aimed) = self.skeleton.aimed(gaze, animated) else { return };
        for &(bone, rotation) in aimed.bones() {
            self.node.set_bone_pose_rotation(bone as i32, to_quaternion(rotation));
        }
        let expressed = expressions.iter().flat_map(|(name, weight)| {
            let named = self.shapes.iter().enumerate().filter(|(_, it)| it.name.eq_ignore_ascii_case(name));
            named.map(|(shape, _)| (shape, *weight))
        });
        let weights = aimed
            .morphs()
            .iter()
            .copied()
            .chain(expressed)
            .map(|(shape, weight)| (shape, weight * influence));
        self.raise(&Vec::from_iter(weights.filter(|&(_, weight)| weight > 0.0)));
    }

    /// Returns whether shapes are raised, and the skeleton has not been posed since the last call.
    pub fn is_left_unposed(&mut self) -> bool {
        !std::mem::take(&mut self.is_posed) && !self.raised.is_empty()
    }

    /// Gives each of these blend shapes at least its weight, and every other shape back to the game's animation.
    pub fn raise(&mut self, weights: &[(usize, f32)]) {
        for shape in self.raised.drain(..).filter(|&shape| weights.iter().all(|it| it.0 != shape)) {
            self.shapes[shape].raise(None);
        }
        for &(shape, weight) in weights {
            self.shapes[shape].raise(Some(weight));
            self.raised.push(shape);
        }
    }
}

impl BlendShape {
    fn raise(&mut self, weight: Option<f32>) {
        if !self.mesh.is_instance_valid() || self.index >= self.mesh.get_blend_shape_count() {
            return;
        }
        let now = self.mesh.get_blend_shape_value(self.index);
        if self.written != Some(now) {
            self.animated = now;
        }
        self.written = weight.map(|weight| weight.max(self.animated));
        let wanted = self.written.unwrap_or(self.animated);
        if weight.is_some() && (wanted - now).abs() < MIN_STEP {
            self.written = Some(now);
        } else if wanted != now {
            self.mesh.set_blend_shape_value(self.index, wanted);
        }
    }
}

fn blend_shapes(mesh: Gd<MeshInstance3D>) -> Vec<BlendShape> {
    let Some(shapes) = mesh.get_mesh().and_then(|it| it.try_cast::<ArrayMesh>().ok()) else {
        return Vec::new();
    };
    let shape = |index| {
        let name = shapes.get_blend_shape_name(index).to_string();
        BlendShape { mesh: mesh.clone(), index, name, animated: 0.0, written: None }
    };
    (0..shapes.get_blend_shape_count()).map(shape).collect()
}
