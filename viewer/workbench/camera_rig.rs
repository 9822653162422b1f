//! The camera: where it stands for each kind of shot, and between the scene and the screen.

use lookalive_engine::glam::camera::rh::{proj::opengl, view};
use lookalive_engine::glam::{Mat4, Quat, Vec2, Vec3, Vec4Swizzles, vec2, vec3};
use lookalive_engine::{AgentState, Camera, ThingKind, ThingState};

use super::Ray;

/// Degrees from top to bottom.
const FIELD_OF_VIEW: f32 = 36.0;
const EYES_FIELD_OF_VIEW: f32 = 70.0;
const CLIP_PLANES: (f32, f32) = (0.15, 2000.0);
/// Leaves a lone agent room to walk a few steps in view.
const MIN_DISTANCE: f32 = 10.0;
/// The time constant, in seconds, with which it swings after an agent that turns.
const SWING: f32 = 0.5;
const RADIANS_A_POINT: f32 = 0.005;
const STEEPEST: f32 = 1.55;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Shot {
    #[default]
    Orbit,
    Follow,
    Face,
    Eyes,
}

impl Shot {
    pub const ALL: [(Self, &str); 4] =
        [(Self::Orbit, "Orbit"), (Self::Follow, "Follow"), (Self::Face, "Face"), (Self::Eyes, "Eyes")];

    pub fn next(self) -> Self {
        Self::ALL[(self as usize + 1) % Self::ALL.len()].0
    }
}

/// From what is looked at to the camera, in radians.
#[derive(Clone, Copy, Default)]
struct Boom {
    yaw: f32,
    pitch: f32,
    length: f32,
}

impl Boom {
    fn along(way: Vec3) -> Self {
        let pitch = (way.y / way.length()).asin().clamp(-STEEPEST, STEEPEST);
        Self { yaw: way.x.atan2(way.z), pitch, length: way.length() }
    }

    fn way(self) -> Vec3 {
        Quat::from_rotation_y(self.yaw) * Quat::from_rotation_x(-self.pitch) * Vec3::Z * self.length
    }
}

pub struct CameraRig {
    pub eye: Vec3,
    pub at: Vec3,
    shot: Shot,
    pivot: Vec3,
    orbit: Boom,
    /// From the agent's heading, and in its eye heights.
    escort: Boom,
    heading: Option<f32>,
    /// What the scene asked for when the orbit was last placed.
    placed_for: Option<Option<Camera>>,
    /// In points: the whole window, and the middle and the size of the part that no panel covers.
    screen: Vec2,
    viewport: (Vec2, Vec2),
    view: Mat4,
    projection: Mat4,
}

impl Default for CameraRig {
    fn default() -> Self {
        let (orbit, screen) = (Boom::along(Vec3::Z), Vec2::ONE);
        let (pivot, escort, heading, placed_for, view, projection) = Default::default();
        let (eye, at, shot, viewport) = (Vec3::Z, pivot, Shot::Orbit, (screen / 2.0, screen));
        Self { eye, at, shot, pivot, orbit, escort, heading, placed_for, screen, viewport, view, projection }
    }
}

impl CameraRig {
    pub fn shot(&self) -> Shot {
        self.shot
    }

    pub fn cut_to(&mut self, shot: Shot) {
        let way = if shot == Shot::Face { vec3(0.0, 0.05, 1.15) } else { vec3(-0.7, 1.1, -3.4) };
        (self.shot, self.escort, self.heading) = (shot, Boom::along(way), None);
    }

    pub fn fit(&mut self, screen: Vec2, middle: Vec2, size: Vec2) {
        (self.screen, self.viewport) = (screen.max(Vec2::ONE), (middle, size.max(Vec2::ONE)));
    }

    /// Places the orbit at first and when the scene's `camera` is edited. Otherwise it is the user's.
    pub fn take_in(&mut self, wanted: Option<Camera>, things: &[ThingState]) {
        if self.placed_for == Some(wanted) {
            return;
        }
        // A scene that is still broken has nothing to take in yet.
        self.placed_for = (!things.is_empty()).then_some(wanted);
        let asked = wanted.map(|camera| (camera.at, camera.look_at)).filter(|(at, look_at)| at != look_at);
        let (eye, pivot) = asked.unwrap_or_else(|| taking_in(things));
        (self.pivot, self.orbit) = (pivot, Boom::along(eye - pivot));
    }

    /// Back to the scene's view.
    pub fn reset(&mut self) {
        (self.shot, self.placed_for) = (Shot::Orbit, None);
    }

    /// By a drag of so many points.
    pub fn turn(&mut self, drag: Vec2) {
        let boom = self.boom();
        boom.yaw -= drag.x * RADIANS_A_POINT;
        boom.pitch = (boom.pitch + drag.y * RADIANS_A_POINT).clamp(-STEEPEST, STEEPEST);
    }

    pub fn pan(&mut self, drag: Vec2) {
        if self.shot == Shot::Orbit {
            let metres =
                2.0 * self.orbit.length * (FIELD_OF_VIEW / 2.0).to_radians().tan() / self.viewport.1.y;
            self.pivot += self.view.inverse().transform_vector3(vec3(-drag.x, drag.y, 0.0)) * metres;
        }
    }

    pub fn zoom(&mut self, factor: f32) {
        let boom = self.boom();
        boom.length = (boom.length / factor).clamp(0.3, CLIP_PLANES.1 / 2.0);
    }

    /// Call once in each frame. With no agent, every shot is the orbit.
    pub fn aim(&mut self, agent: Option<&AgentState>, real_seconds: f32) {
        let mut degrees = FIELD_OF_VIEW;
        (self.eye, self.at) = match (self.shot, agent.map(|agent| &agent.pose)) {
            (Shot::Orbit, _) | (_, None) => (self.pivot + self.orbit.way(), self.pivot),
            (Shot::Eyes, Some(pose)) => {
                degrees = EYES_FIELD_OF_VIEW;
                (pose.eyes, pose.eyes + pose.head.direction())
            }
            (shot, Some(pose)) => {
                let (wanted, height) =
                    (pose.body_yaw.to_radians(), pose.eyes.y - pose.position.y + pose.lowered);
                let heading = self.heading.get_or_insert(wanted);
                let short_way = (wanted - *heading).sin().atan2((wanted - *heading).cos());
                *heading += short_way * (1.0 - (-real_seconds / SWING).exp());
                let at = pose.eyes - Vec3::Y * height * if shot == Shot::Face { 0.02 } else { 0.2 };
                (at + Quat::from_rotation_y(*heading) * self.escort.way() * height, at)
            }
        };
        // Off centre, so that the middle of the picture is the middle of what the panels leave.
        let (middle, size) = self.viewport;
        let shift = Mat4::from_translation(self.to_unit(middle).extend(0.0))
            * Mat4::from_scale((size / self.screen).extend(1.0));
        let (near, far) = CLIP_PLANES;
        self.projection = shift * opengl::perspective(degrees.to_radians(), size.x / size.y, near, far);
        self.view = view::look_at_mat4(self.eye, self.at, Vec3::Y);
    }

    pub fn projection(&self) -> Mat4 {
        self.projection
    }

    pub fn transformation(&self) -> Mat4 {
        self.projection * self.view
    }

    pub fn clip_planes(&self) -> (f32, f32) {
        CLIP_PLANES
    }

    /// Where a point is on the screen, and how deep, if it is in the viewport.
    pub fn project(&self, point: Vec3) -> Option<(Vec2, f32)> {
        let clip = self.transformation() * point.extend(1.0);
        let place = (clip.xy() / clip.w * vec2(1.0, -1.0) + 1.0) / 2.0 * self.screen;
        let is_inside = (place - self.viewport.0).abs().cmple(self.viewport.1 / 2.0).all();
        (clip.w > CLIP_PLANES.0 && is_inside).then_some((place, clip.w))
    }

    pub fn ray_through(&self, place: Vec2) -> Ray {
        let way = self.projection.inverse().project_point3(self.to_unit(place).extend(0.0));
        Ray { from: self.eye, direction: self.view.inverse().transform_vector3(way).normalize() }
    }

    /// Whether anything within `reach` of a point may be in the window.
    pub fn may_show(&self, point: Vec3, reach: f32) -> bool {
        let rows = self.transformation().transpose();
        let sides = [rows.x_axis, -rows.x_axis, rows.y_axis, -rows.y_axis].map(|row| rows.w_axis + row);
        sides.iter().all(|side| side.dot(point.extend(1.0)) >= -reach * side.truncate().length())
    }

    fn to_unit(&self, place: Vec2) -> Vec2 {
        (place / self.screen * 2.0 - 1.0) * vec2(1.0, -1.0)
    }

    fn boom(&mut self) -> &mut Boom {
        if self.shot == Shot::Orbit { &mut self.orbit } else { &mut self.escort }
    }
}

/// From the front and above: agents face +Z unless they are turned.
fn taking_in(things: &[ThingState]) -> (Vec3, Vec3) {
    let points = things.iter().filter(|thing| thing.kind != ThingKind::Obstacle).map(|thing| thing.position);
    let bounds = points.map(|point| (point, point)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
    let (least, most) = bounds.unwrap_or_default();
    let centre = least.midpoint(most).with_y(least.y.midpoint(most.y).max(least.y + 0.8));
    let distance = (5.0 + 1.3 * least.distance(most)).clamp(MIN_DISTANCE, CLIP_PLANES.1 / 4.0);
    (centre + vec3(0.3, 0.4, 0.87) * distance, centre)
}
