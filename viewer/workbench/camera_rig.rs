//! Places the camera for each kind of shot, and converts between the scene and the screen.

use lookalive_engine::glam::camera::rh::{proj::opengl, view};
use lookalive_engine::glam::{Mat4, Quat, Vec2, Vec3, Vec4, Vec4Swizzles, vec2, vec3};
use lookalive_engine::{AgentState, Camera, ThingKind, ThingState};

use super::Ray;

/// The vertical field of view, in degrees.
const FIELD_OF_VIEW: f32 = 36.0;
const EYES_FIELD_OF_VIEW: f32 = 70.0;
const CLIP_PLANES: (f32, f32) = (0.15, 2000.0);
/// The least distance of the default view, in metres. It leaves a lone agent room to walk a few steps in view.
const MIN_DISTANCE: f32 = 10.0;
/// The eye for a scene that has yet to be laid out, from which a room of ten metres is seen over its walls.
const FLOOR_PLAN_VIEW: Vec3 = Vec3::new(0.0, 14.0, 12.0);
/// The time constant, in seconds, with which the camera swings after an agent that turns.
const SWING: f32 = 0.5;
const RADIANS_A_POINT: f32 = 0.005;
const MAX_PITCH: f32 = 1.55;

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

/// The offset from the point that is looked at to the camera. The angles are in radians.
#[derive(Clone, Copy, Default)]
struct Boom {
    yaw: f32,
    pitch: f32,
    length: f32,
}

impl Boom {
    fn along(offset: Vec3) -> Self {
        let pitch = (offset.y / offset.length()).asin().clamp(-MAX_PITCH, MAX_PITCH);
        Self { yaw: offset.x.atan2(offset.z), pitch, length: offset.length() }
    }

    fn offset(self) -> Vec3 {
        Quat::from_rotation_y(self.yaw) * Quat::from_rotation_x(-self.pitch) * Vec3::Z * self.length
    }
}

pub struct CameraRig {
    pub eye: Vec3,
    pub at: Vec3,
    shot: Shot,
    pivot: Vec3,
    orbit: Boom,
    /// The boom of the shots that follow an agent. Its yaw is from the agent's heading, and its length is in eye
    /// heights.
    follow_boom: Boom,
    heading: Option<f32>,
    /// The scene's `camera` at the time when the orbit was last placed.
    placed_for: Option<Option<Camera>>,
    /// The size of the whole window, in points.
    screen: Vec2,
    /// The middle and the size, in points, of the part of the window that no panel covers.
    viewport: (Vec2, Vec2),
    view: Mat4,
    projection: Mat4,
}

impl Default for CameraRig {
    fn default() -> Self {
        let screen = Vec2::ONE;
        Self {
            eye: Vec3::Z,
            at: Vec3::ZERO,
            shot: Shot::Orbit,
            pivot: Vec3::ZERO,
            orbit: Boom::along(Vec3::Z),
            follow_boom: Boom::default(),
            heading: None,
            placed_for: None,
            screen,
            viewport: (screen / 2.0, screen),
            view: Mat4::IDENTITY,
            projection: Mat4::IDENTITY,
        }
    }
}

impl CameraRig {
    pub fn shot(&self) -> Shot {
        self.shot
    }

    pub fn cut_to(&mut self, shot: Shot) {
        let offset = if shot == Shot::Face { vec3(0.0, 0.05, 1.15) } else { vec3(-0.7, 1.1, -3.4) };
        self.shot = shot;
        self.follow_boom = Boom::along(offset);
        self.heading = None;
    }

    pub fn fit(&mut self, screen: Vec2, middle: Vec2, size: Vec2) {
        self.screen = screen.max(Vec2::ONE);
        self.viewport = (middle, size.max(Vec2::ONE));
    }

    /// Places the orbit at first, and when the scene's `camera` is edited. Otherwise the user controls the orbit.
    pub fn place_orbit(&mut self, wanted: Option<Camera>, things: &[ThingState]) {
        if self.placed_for == Some(wanted) {
            return;
        }
        self.placed_for = Some(wanted);
        let asked = wanted.map(|camera| (camera.at, camera.look_at)).filter(|(at, look_at)| at != look_at);
        let (eye, pivot) = asked.unwrap_or_else(|| default_view(things));
        self.pivot = pivot;
        self.orbit = Boom::along(eye - pivot);
    }

    pub fn orbit_round(&mut self, pivot: Vec3) {
        (self.shot, self.pivot) = (Shot::Orbit, pivot);
    }

    /// Goes back to the scene's own view.
    pub fn reset(&mut self) {
        self.shot = Shot::Orbit;
        self.placed_for = None;
    }

    /// Turns the camera by a drag, which is in points.
    pub fn turn(&mut self, drag: Vec2) {
        let boom = self.boom();
        boom.yaw -= drag.x * RADIANS_A_POINT;
        boom.pitch = (boom.pitch + drag.y * RADIANS_A_POINT).clamp(-MAX_PITCH, MAX_PITCH);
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

    /// Updates the view and the projection. Call this once in each frame. With no agent, every shot is the orbit.
    pub fn aim(&mut self, agent: Option<&AgentState>, real_seconds: f32) {
        let mut degrees = FIELD_OF_VIEW;
        (self.eye, self.at) = match (self.shot, agent.map(|agent| &agent.pose)) {
            (Shot::Orbit, _) | (_, None) => (self.pivot + self.orbit.offset(), self.pivot),
            (Shot::Eyes, Some(pose)) => {
                degrees = EYES_FIELD_OF_VIEW;
                (pose.eyes, pose.eyes + pose.head.direction())
            }
            (shot, Some(pose)) => {
                let wanted = pose.body_yaw.to_radians();
                let height = pose.eyes.y - pose.position.y + pose.lowered;
                let heading = self.heading.get_or_insert(wanted);
                let short_way = (wanted - *heading).sin().atan2((wanted - *heading).cos());
                *heading += short_way * (1.0 - (-real_seconds / SWING).exp());
                let at = pose.eyes - Vec3::Y * height * if shot == Shot::Face { 0.02 } else { 0.2 };
                (at + Quat::from_rotation_y(*heading) * self.follow_boom.offset() * height, at)
            }
        };
        // The projection is off centre, so that the middle of the picture is the middle of what the panels leave.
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

    /// Returns a point's position on the screen and its depth, if the point is in the viewport.
    pub fn project(&self, point: Vec3) -> Option<(Vec2, f32)> {
        let clip = self.transformation() * point.extend(1.0);
        let place = self.to_screen(clip);
        let is_inside = (place - self.viewport.0).abs().cmple(self.viewport.1 / 2.0).all();
        (clip.w > CLIP_PLANES.0 && is_inside).then_some((place, clip.w))
    }

    /// Returns the metres that one point on the screen covers at a place in the world.
    pub fn metres_a_point(&self, at: Vec3) -> f32 {
        2.0 * self.eye.distance(at) / (self.projection.y_axis.y * self.screen.y)
    }

    /// Returns the ends on the screen of the part of a line that is in front of the camera.
    pub fn project_line(&self, ends: [Vec3; 2]) -> Option<[Vec2; 2]> {
        let [a, b] = ends.map(|end| self.transformation() * end.extend(1.0));
        let near = CLIP_PLANES.0;
        let clipped = |own: Vec4, other: Vec4| {
            if own.w < near { own.lerp(other, (near - own.w) / (other.w - own.w)) } else { own }
        };
        (a.w > near || b.w > near).then(|| [clipped(a, b), clipped(b, a)].map(|clip| self.to_screen(clip)))
    }

    pub fn ray_through(&self, place: Vec2) -> Ray {
        let offset = self.projection.inverse().project_point3(self.to_unit(place).extend(0.0));
        Ray { from: self.eye, direction: self.view.inverse().transform_vector3(offset).normalize() }
    }

    /// Returns whether anything within `reach` metres of a point may be in the window.
    pub fn may_show(&self, point: Vec3, reach: f32) -> bool {
        let rows = self.transformation().transpose();
        let sides = [rows.x_axis, -rows.x_axis, rows.y_axis, -rows.y_axis].map(|row| rows.w_axis + row);
        sides.iter().all(|side| side.dot(point.extend(1.0)) >= -reach * side.truncate().length())
    }

    fn to_screen(&self, clip: Vec4) -> Vec2 {
        (clip.xy() / clip.w * vec2(1.0, -1.0) + 1.0) / 2.0 * self.screen
    }

    fn to_unit(&self, place: Vec2) -> Vec2 {
        (place / self.screen * 2.0 - 1.0) * vec2(1.0, -1.0)
    }

    fn boom(&mut self) -> &mut Boom {
        if self.shot == Shot::Orbit { &mut self.orbit } else { &mut self.follow_boom }
    }
}

/// Returns the eye and the pivot of a view that frames the things. The view is from the front and above, as agents face
/// +Z unless they are turned.
fn default_view(things: &[ThingState]) -> (Vec3, Vec3) {
    let points = things.iter().filter(|thing| thing.kind != ThingKind::Obstacle).map(|thing| thing.position);
    let bounds = points.map(|point| (point, point)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
    let Some((least, most)) = bounds else { return (FLOOR_PLAN_VIEW, Vec3::ZERO) };
    let centre = least.midpoint(most).with_y(least.y.midpoint(most.y).max(least.y + 0.8));
    let distance = (5.0 + 1.3 * least.distance(most)).clamp(MIN_DISTANCE, CLIP_PLANES.1 / 4.0);
    (centre + vec3(0.3, 0.4, 0.87) * distance, centre)
}
