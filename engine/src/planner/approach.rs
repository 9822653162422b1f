//! How near an agent must be to an action's target to perform the action.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::spatial::Collider;

/// The metres by which a walk aims inside the range, so that the walk does not end just outside the range.
const MARGIN: f32 = 0.05;
/// The metres between two agents' centres when the agents stand face to face.
const PERSONAL_SPACE: f32 = 0.9;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Approach {
    range: f32,
    /// The metres from the target's centre to its outline. A walk measures its distance from the outline.
    half_width: f32,
    is_solid: bool,
}

impl Approach {
    pub(crate) fn new(range: f32, body: Option<&Collider>, is_agent: bool) -> Self {
        Self {
            range: if is_agent { range.max(PERSONAL_SPACE) } else { range },
            half_width: body.map_or(0.0, |body| body.shape.size().with_y(0.0).max_element() / 2.0),
            is_solid: body.is_some_and(|body| body.is_solid),
        }
    }

    /// Returns the walk's `within`, in metres. No agent can reach the centre of a solid thing, so the range of a solid
    /// target counts from its outline.
    pub(crate) fn within(self) -> f32 {
        (self.range - MARGIN - if self.is_solid { 0.0 } else { self.half_width }).max(0.0)
    }

    pub(crate) fn is_in_range(self, agent: Vec3, target: Vec3) -> bool {
        (target - agent).with_y(0.0).length() <= self.range
    }
}
