//! The size of body that a navmesh is made for.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

/// The eye heights, in metres, of the agents that share the navmesh for a human. Tall people duck a little.
const HUMAN_EYES: RangeInclusive<f32> = 1.3..=1.9;
const USUAL_EYES: f32 = 1.6;
/// The ratio between one class of size and the next. Agents of one class share a navmesh.
const CLASS_RATIO: f32 = 1.25;

/// All three measures are in metres.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct BodySize {
    pub(crate) radius: f32,
    pub(crate) height: f32,
    /// The highest step that the body walks up.
    pub(crate) climb: f32,
}

impl Default for BodySize {
    fn default() -> Self {
        Self::HUMAN
    }
}

impl BodySize {
    pub(crate) const HUMAN: Self = Self { radius: 0.3, height: 1.7, climb: 0.5 };

    /// Returns the size of a body with human proportions, unless `radius` gives it another width.
    pub(crate) fn new(eye_height: f32, radius: Option<f32>) -> Self {
        let class = (eye_height / USUAL_EYES).log(CLASS_RATIO).round();
        let scale = if HUMAN_EYES.contains(&eye_height) { 1.0 } else { CLASS_RATIO.powi(class as i32) };
        let height = Self::HUMAN.height * scale;
        // A small creature climbs more for its size than a person does, or no cat could take the stairs.
        let climb = (Self::HUMAN.climb * scale.max(1.0)).min(0.75 * height);
        Self { radius: radius.unwrap_or(Self::HUMAN.radius * scale), height, climb }
    }

    /// Returns the height above the feet from which the next floor is looked for: over a step, but under a table.
    pub(crate) fn step_up(self) -> f32 {
        (1.4 * self.climb).min(0.95 * self.height)
    }
}
