//! The questions that gaze asks of space, which a host may answer itself.

use glam::Vec3;

use crate::base::{AgentId, Heading, Name, ThingId};

/// Answers sight queries with a game's own physics. See [`Stage::with_sight`](crate::Stage::with_sight).
///
/// Calls come from several threads at once when [`Options::threads`](crate::Options) is above 1.
/// Play stays repeatable as long as the answers do.
pub trait Sight: Sync {
    /// Whether anything stands on the line, other than its viewer and its target.
    fn is_blocked(&self, line: &SightLine<'_>) -> bool;

    /// The things that overlap the box, in any order. `None` leaves it to the engine's own index.
    fn overlapping(&self, _view: &ViewBox) -> Option<Vec<ThingId>> {
        None
    }

    /// The height of the floor at a point that is roughly on it, for walkers who watch their step.
    /// `None` leaves it to the scene's ground, and then to the agent's route.
    fn floor_near(&self, _point: Vec3) -> Option<f32> {
        None
    }
}

/// A line from an agent's eyes to the surface of a target, in world space.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct SightLine<'a> {
    /// The eyes.
    pub from: Vec3,
    /// Where the line meets the target.
    pub to: Vec3,
    /// Whose eyes they are.
    pub viewer: AgentId,
    /// What it tries to see. For a bare point, the viewer again.
    pub target: ThingId,
    /// The personality's `occlusion_layers`.
    pub layers: &'a [Name],
}

/// The cube in which an agent finds targets. Its near face passes through the eyes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ViewBox {
    /// In world space.
    pub centre: Vec3,
    /// Half the length of an edge, in metres.
    pub half_size: f32,
    /// The body's yaw, in degrees.
    pub yaw: f32,
}

impl ViewBox {
    pub(crate) fn ahead_of(eyes: Vec3, yaw: f32, half_size: f32) -> Self {
        Self { centre: eyes + Heading::of(yaw).to_world(Vec3::Z * half_size), half_size, yaw }
    }
}

/// The metres beyond which a thing that has come within `range` counts as having left it. Without this hysteresis,
/// a thing that sways at the edge would be found and lost over and over.
pub(crate) fn exit_range(range: f32) -> f32 {
    range + (0.1 * range).min(0.5)
}
