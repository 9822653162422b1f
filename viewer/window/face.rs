//! The built-in character's head. It is drawn large, so that a look can be read across a room.

use kiss3d::egui::Color32;
use kiss3d::scene::SceneNode3d;
use lookalive_engine::glam::{Quat, Vec3, vec3};
use lookalive_engine::{Angles, Pose};

use super::paint::{attach, dome, ellipsoid};

pub const SKIN: Color32 = Color32::from_rgb(226, 178, 142);
const NOSE: Color32 = Color32::from_rgb(214, 146, 112);
const LID: Color32 = Color32::from_rgb(198, 144, 112);
const DARK: Color32 = Color32::from_rgb(28, 22, 22);
const LIPS: Color32 = Color32::from_rgb(140, 64, 58);

/// Metres, for an eye height of 1.6.
const SKULL: f32 = 0.235;
const EYEBALL: f32 = 0.088;
/// Degrees above level at which the rim of an open lid, and of a shut one, rests.
const LID_OPEN: f32 = 48.0;
const LID_SHUT: f32 = -65.0;

pub struct Face {
    head: SceneNode3d,
    /// With its size when shut.
    mouth: (SceneNode3d, Vec3),
    /// Each eyeball with its lid, and where it sits in the head.
    eyes: [(SceneNode3d, SceneNode3d, Vec3); 2],
}

impl Face {
    pub fn new(body: &mut SceneNode3d, eye_height: f32, scale: f32, hair: Color32) -> Self {
        let mut head = body.add_group().set_position(Vec3::Y * eye_height);
        let blob = |parent: &mut SceneNode3d, radii: Vec3, at: Vec3, color| {
            attach(parent, ellipsoid(radii * scale), at * scale, color)
        };
        blob(&mut head, Vec3::splat(SKULL), Vec3::ZERO, SKIN);
        blob(&mut head, vec3(0.034, 0.036, 0.062), vec3(0.0, -0.07, 0.228), NOSE);
        let mouth = blob(&mut head, vec3(0.055, 0.011, 0.02), vec3(0.0, -0.148, 0.172), LIPS);
        // Hair shows which way a head faces even from behind.
        attach(&mut head, dome((SKULL + 0.014) * scale), Vec3::ZERO, hair).set_rotation(tilted_back(48.0));
        let eyes = [1.0, -1.0].map(|side: f32| {
            blob(&mut head, vec3(0.022, 0.048, 0.034), vec3(side * SKULL, -0.03, 0.0), NOSE);
            blob(&mut head, vec3(0.06, 0.013, 0.02), vec3(side * 0.095, 0.118, 0.178), hair);
            let socket = vec3(side * 0.092, 0.012, 0.168);
            let mut eye = head.add_group().set_position(socket * scale);
            blob(&mut eye, Vec3::splat(EYEBALL), Vec3::ZERO, Color32::WHITE)
                .set_emissive(super::paint::linear(Color32::GRAY));
            blob(&mut eye, vec3(0.043, 0.043, 0.018), Vec3::Z * (EYEBALL - 0.013), DARK);
            (eye, attach(&mut head, dome((EYEBALL + 0.007) * scale), socket * scale, LID), socket * scale)
        });
        Self { head, mouth: (mouth.clone(), mouth.local_scale()), eyes }
    }

    pub fn pose(&mut self, pose: &Pose) {
        self.head.set_rotation(Angles { yaw: pose.head.yaw - pose.body_yaw, ..pose.head }.rotation());
        let (mouth, shut) = &mut self.mouth;
        mouth.set_local_scale(shut.x, shut.y * (1.0 + 2.2 * pose.mouth), shut.z);
        // The eyes sit wide of the point that the engine aims from, so each turns in to meet the other.
        let distance = pose.fixation.distance(pose.eyes).max(1.0);
        let open = LID_OPEN + pose.eye.pitch.max(0.0) / 2.0;
        for (eye, lid, socket) in &mut self.eyes {
            eye.set_rotation(Angles::of(pose.eye.direction() * distance - *socket).rotation());
            lid.set_rotation(tilted_back(open + (LID_SHUT - open) * pose.lid));
        }
    }
}

fn tilted_back(degrees: f32) -> Quat {
    Angles { yaw: 0.0, pitch: degrees }.rotation()
}
