//! The sight queries that gaze makes, which a game may answer with its own physics.

use glam::Vec3;

use crate::base::{AgentId, Heading, Name, ThingId};

/// Answers sight queries with a game's own physics. See [`Stage::with_sight`](crate::Stage::with_sight).
///
/// Calls come from several threads at once when [`Options::threads`](crate::Options) is above 1. Play stays
/// deterministic as long as the answers are deterministic.
pub trait Sight: Sync {
    /// Returns whether anything blocks the line, other than the line's viewer and its target.
    fn is_blocked(&self, line: &SightLine<'_>) -> bool;

    /// Returns the things that overlap the view box, in any order. `None` leaves the query to the engine's own index.
    fn overlapping(&self, _view: &ViewBox) -> Option<Vec<ThingId>> {
        None
    }

    /// Returns the y of the floor at a point that is roughly on the floor, for walking agents that watch their step.
    /// `None` leaves the height to the scene's ground, and then to the agent's route.
    fn floor_near(&self, _point: Vec3) -> Option<f32> {
        None
    }

    /// Returns the light at a point, from 0 (pitch dark) to 1 (bright). `None` leaves the light to the scene's zones.
    fn light_at(&self, _point: Vec3) -> Option<f32> {
        None
    }
}

/// A line from an agent's eyes to the surface of a target, in world space.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct SightLine<'a> {
    /// The position of the viewer's eyes.
    pub from: Vec3,
    /// The point at which the line meets the target.
    pub to: Vec3,
    /// The agent that is looking.
    pub viewer: AgentId,
    /// The thing that the viewer tries to see. If the viewer looks at a bare point, this is the viewer itself.
    pub target: ThingId,
    /// The `occlusion_layers` of the viewer's personality.
    pub layers: &'a [Name],
}

/// The cube in which an agent finds targets. The cube's near face passes through the agent's eyes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ViewBox {
    /// The cube's centre, in world space.
    pub centre: Vec3,
    /// Half the length of the cube's edge, in metres.
    pub half_size: f32,
    /// The yaw of the cube, in degrees, which is the yaw of the agent's body.
    pub yaw: f32,
}

impl ViewBox {
    pub(crate) fn ahead_of(eyes: Vec3, yaw: f32, half_size: f32) -> Self {
        Self { centre: eyes + Heading::of(yaw).to_world(Vec3::Z * half_size), half_size, yaw }
    }
}

/// Returns the distance in metres beyond which a thing that has come within `range` counts as having left the range.
/// Without this hysteresis, a thing that sways at the edge would be found and lost over and over.
pub(crate) fn exit_range(range: f32) -> f32 {
    range + (0.1 * range).min(0.5)
}
