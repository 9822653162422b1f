//! The orbit camera.

use kiss3d::camera::{Camera3d, OrbitCamera3d};
use lookalive_engine::glam::{Vec3, vec3};
use lookalive_engine::{Camera, Simulation, ThingKind, ThingState};

const FIELD_OF_VIEW: f32 = 36.0;
const NEAREST: f32 = 0.2;
const FARTHEST: f32 = 2000.0;
/// Leaves a lone agent room to walk a few steps in view.
const LEAST_DISTANCE: f32 = 10.0;
/// A scene with no more agents plays exactly as in `run`, wherever the camera is.
const MOST_IN_FULL: usize = 500;
const FULL_DETAIL_RADIUS: f32 = 30.0;

#[derive(Default)]
pub struct Viewpoint {
    pub camera: OrbitCamera3d,
    /// What the scene asked for when the camera was last placed.
    placed_for: Option<Option<Camera>>,
}

impl Viewpoint {
    /// Places the camera at first and when the scene's `camera` is edited. Otherwise it is the user's.
    pub fn follow(&mut self, wanted: Option<Camera>, things: &[ThingState]) {
        if self.placed_for == Some(wanted) {
            return;
        }
        // A scene that is still broken has nothing to take in yet.
        self.placed_for = (!things.is_empty()).then_some(wanted);
        let asked = wanted.map(|camera| (camera.at, camera.look_at)).filter(|(at, look_at)| at != look_at);
        let (at, look_at) = asked.unwrap_or_else(|| taking_in(things));
        self.camera =
            OrbitCamera3d::new_with_frustum(FIELD_OF_VIEW.to_radians(), NEAREST, FARTHEST, at, look_at);
    }

    pub fn distance_to(&self, point: Vec3) -> f32 {
        self.camera.eye().distance(point)
    }

    /// Whether anything within `reach` of a point may be in the picture.
    pub fn may_show(&self, point: Vec3, reach: f32) -> bool {
        let rows = self.camera.transformation().transpose();
        let sides = [rows.x_axis, -rows.x_axis, rows.y_axis, -rows.y_axis].map(|row| rows.w_axis + row);
        sides.iter().all(|side| side.dot(point.extend(1.0)) >= -reach * side.truncate().length())
    }

    /// In a crowd, has the engine spend its time on those near the camera and near what it orbits.
    pub fn direct_detail(&self, simulation: &mut Simulation, agents: usize) {
        let points = [self.camera.eye(), self.camera.at()];
        // A camera that is beyond what the engine takes leaves things as they were.
        simulation.set_viewpoints(if agents > MOST_IN_FULL { &points } else { &[] }, FULL_DETAIL_RADIUS).ok();
    }
}

/// From the front and above: agents face +Z unless they are turned.
fn taking_in(things: &[ThingState]) -> (Vec3, Vec3) {
    let points = things.iter().filter(|thing| thing.kind != ThingKind::Obstacle).map(|thing| thing.position);
    let bounds = points.map(|point| (point, point)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
    let (least, most) = bounds.unwrap_or_default();
    let centre = least.midpoint(most).with_y(least.y.midpoint(most.y).max(least.y + 0.8));
    let distance = (5.0 + 1.3 * least.distance(most)).clamp(LEAST_DISTANCE, FARTHEST / 4.0);
    (centre + vec3(0.3, 0.4, 0.87) * distance, centre)
}
