//! The built-in character.

use kiss3d::egui::Color32;
use kiss3d::scene::SceneNode3d;
use lookalive_engine::glam::{Quat, Vec3, vec3};
use lookalive_engine::{Limb, Pose};

use super::face::{Face, SKIN};
use super::paint::{attach, ellipsoid, rod};

/// The eye height, in metres, for which the measures below are given.
const MODEL_EYE_HEIGHT: f32 = 1.6;
const TROUSERS: Color32 = Color32::from_rgb(62, 68, 84);
const SHOES: Color32 = Color32::from_rgb(40, 38, 40);
/// Left is +X.
const SIDES: [f32; 2] = [1.0, -1.0];

pub struct Figure {
    body: SceneNode3d,
    torso: SceneNode3d,
    face: Face,
    arms: [Jointed; 2],
    legs: [Jointed; 2],
}

impl Figure {
    /// `feet` is on the ground, facing +Z.
    pub fn new(feet: &mut SceneNode3d, eye_height: f32, color: Color32) -> Self {
        let root = &mut feet.add_group();
        let scale = eye_height / MODEL_EYE_HEIGHT;
        let mut torso = root.add_group();
        attach(&mut torso, rod(0.18 * scale, 0.26 * scale), Vec3::Y * 1.02 * scale, color)
            .set_local_scale(1.05, 1.0, 0.78);
        attach(root, rod(0.06 * scale, 0.1 * scale), Vec3::Y * 1.36 * scale, SKIN);
        let arms = SIDES.map(|side| {
            let mut arm = Jointed::new(
                &mut torso,
                side,
                vec3(0.215 * side, 1.22, 0.0) * scale,
                0.052 * scale,
                0.24 * scale,
                color,
            );
            attach(&mut arm.lower, ellipsoid(vec3(0.055, 0.07, 0.045) * scale), Vec3::Y * -0.3 * scale, SKIN);
            arm
        });
        let legs = SIDES.map(|side| {
            let mut leg = Jointed::new(
                root,
                side,
                vec3(0.09 * side, 0.79, 0.0) * scale,
                0.072 * scale,
                0.35 * scale,
                TROUSERS,
            );
            attach(
                &mut leg.lower,
                ellipsoid(vec3(0.075, 0.055, 0.13) * scale),
                vec3(0.0, -0.39, 0.05) * scale,
                SHOES,
            );
            leg
        });
        let hair = color.lerp_to_gamma(Color32::BLACK, 0.55);
        Self { body: root.clone(), torso, face: Face::new(root, eye_height, scale, hair), arms, legs }
    }

    pub fn pose(&mut self, pose: &Pose) {
        self.body.set_position(Vec3::NEG_Y * pose.lowered);
        self.torso.set_rotation(Quat::from_rotation_y((pose.torso_yaw - pose.body_yaw).to_radians()));
        self.face.pose(pose);
        let limbs = pose.limbs.arms.into_iter().chain(pose.limbs.legs);
        self.arms.iter_mut().chain(&mut self.legs).zip(limbs).for_each(|(jointed, limb)| jointed.pose(limb));
    }
}

/// An arm or a leg.
struct Jointed {
    side: f32,
    upper: SceneNode3d,
    lower: SceneNode3d,
}

impl Jointed {
    fn new(
        parent: &mut SceneNode3d,
        side: f32,
        at: Vec3,
        radius: f32,
        part_length: f32,
        color: Color32,
    ) -> Self {
        let mut upper = parent.add_group().set_position(at);
        let mut lower = upper.add_group().set_position(Vec3::NEG_Y * part_length);
        for joint in [&mut upper, &mut lower] {
            attach(joint, rod(radius, part_length), Vec3::NEG_Y * part_length / 2.0, color);
        }
        Self { side, upper, lower }
    }

    fn pose(&mut self, limb: Limb) {
        let turn = |forwards: f32, outwards: f32| {
            Quat::from_rotation_z((self.side * outwards).to_radians())
                * Quat::from_rotation_x(-forwards.to_radians())
        };
        self.upper.set_rotation(turn(limb.swing, limb.spread));
        self.lower.set_rotation(turn(limb.bend, limb.flare));
    }
}
