//! The call that makes an agent stand for the player's camera.

use glam::{Vec3, Vec3Swizzles};

use crate::attention::GazeControls;
use crate::base::{AgentId, Angles, Place, ThingId};
use crate::components::{Detail, EyeOffset};
use crate::simulation::error::{checked_point, refused};
use crate::simulation::{Error, Simulation};

/// The degrees between the middle of the view and a thing's outline within which the player looks at the thing.
const AIM: f32 = 4.0;
/// The degrees by which the view must stray before a look ends, so that a hand on a mouse makes a steady look.
const HYSTERESIS: f32 = 4.0;
/// The metres ahead of the camera at which a look at nothing rests.
const POINT_DISTANCE: f32 = 10.0;

impl Simulation {
    /// Puts the agent of the player's camera at another view at once, so that nobody takes a cut for motion. Call
    /// [`set_camera`](Self::set_camera) afterwards, as in every frame.
    pub fn cut_camera(&mut self, agent: AgentId, position: Vec3, direction: Vec3) -> Result<(), Error> {
        let height = self.part_of_target::<EyeOffset>(self.require_host_driver(agent)?)?.height;
        self.teleport(agent, position - Vec3::Y * height, Angles::of(direction).yaw)
    }

    /// Puts an agent's eyes at the player's camera, and has the agent look where the camera points. Call this in each
    /// frame, for an agent that the game moves.
    ///
    /// Other agents then look at the camera, notice its look and follow it, as they do with any agent. The agent's
    /// [`gaze`](Self::gaze) has the visible thing that is nearest to the middle of the view. The agent keeps full detail,
    /// and the camera controls its [override](Self::set_gaze_override).
    pub fn set_camera(&mut self, agent: AgentId, position: Vec3, direction: Vec3) -> Result<(), Error> {
        let thing = self.require_host_driver(agent)?;
        let direction =
            direction.try_normalize().ok_or_else(|| refused("a camera's direction needs a length"))?;
        let feet = checked_point(position - Vec3::Y * self.part_of_target::<EyeOffset>(thing)?.height)?;
        let ahead = checked_point(position + direction * POINT_DISTANCE)?;
        let before = self.part_of_target::<GazeControls>(thing)?.gaze_override;
        let degrees_off = |point: Vec3| direction.angle_between(point - position).to_degrees();
        let miss = |target: ThingId| {
            let proxy = self.space.proxy(target)?;
            let radius = proxy.half.min_element().atan2(position.distance(proxy.centre)).to_degrees();
            let slack = if before == Some(target.into()) { HYSTERESIS } else { 0.0 };
            Some((target, degrees_off(proxy.focal).min(degrees_off(proxy.centre)) - radius - slack))
        };
        let aimed_at = self.visible_to(agent)?.into_iter().filter_map(miss).filter(|&(_, miss)| miss < AIM);
        let place = match (aimed_at.min_by(|a, b| a.1.total_cmp(&b.1)), before) {
            (Some((target, _)), _) => target.into(),
            (None, Some(Place::Point(point))) if degrees_off(point) < HYSTERESIS => point.into(),
            (None, _) => ahead.into(),
        };
        self.set_position(agent, feet)?;
        // A camera that points straight up or down has no yaw.
        if direction.xz().length() > 1e-3 {
            self.set_yaw(agent, Angles::of(direction).yaw)?;
        }
        self.set_detail(agent, Some(Detail::Full))?;
        self.set_gaze_override(agent, Some(place))
    }
}
