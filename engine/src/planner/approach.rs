//! How near to its target an action is done.

use glam::Vec3;

use crate::spatial::Collider;

/// Metres by which a walk aims inside the range, so that it does not end just outside.
const MARGIN: f32 = 0.05;
/// Metres between two agents' middles when they stand face to face.
const PERSONAL_SPACE: f32 = 0.9;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Approach {
    range: f32,
    /// From the target's middle to its outline, which is what walks measure from.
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

    /// For the walk's `within`. Nobody can reach the middle of a solid thing, so there its outline counts.
    pub(crate) fn within(self) -> f32 {
        (self.range - MARGIN - if self.is_solid { 0.0 } else { self.half_width }).max(0.0)
    }

    pub(crate) fn is_in_range(self, agent: Vec3, target: Vec3) -> bool {
        (target - agent).with_y(0.0).length() <= self.range
    }
}
