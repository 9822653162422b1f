//! The gaze that a game reads back for each agent.

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::candidate::Reason;
use crate::base::{ThingId, smooth};

/// All that a game needs to make its own character look. No rig is needed to read a gaze.
///
/// The rotations are for a body that faces +Z with Y up, and are the identity for a look straight ahead.
/// [`Skeleton::aim`](crate::Skeleton::aim) applies the rotations to bones.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Gaze {
    /// The thing that the agent looks at.
    pub target: Option<ThingId>,
    /// Why the agent looks there.
    pub why: Reason,
    /// The middle of what the agent looks at, in world space. `None` while the agent looks at nothing.
    pub point: Option<Vec3>,
    /// The point at which the eyes converge now, in world space. The eyes roam about `point`, and take time to get
    /// there.
    pub fixation: Vec3,
    /// The rotation of the chest and shoulders, relative to the body.
    pub torso: Quat,
    /// The rotation of the head, relative to the body. It includes the torso's rotation.
    pub head: Quat,
    /// The rotations of the left and the right eye, relative to the head.
    pub eyes: [Quat; 2],
    /// How far the eyelids are closed, from 0 (open) to 1 (shut).
    pub lid: f32,
    /// How far the mouth is open, from 0 (shut) to 1. The mouth moves while the agent speaks.
    pub mouth: f32,
    /// How much the rotations count against the game's own animation, from 0 to 1. The weight fades to 0 while the game
    /// controls the head or gaze is off, and fades back afterwards. Each fade takes a quarter of a second.
    pub weight: f32,
    /// How much of `weight` each part of the body takes.
    pub weights: GazeWeights,
}

impl Default for Gaze {
    /// Returns a look straight ahead at nothing, at full weight.
    fn default() -> Self {
        Self {
            target: None,
            why: Reason::Idle,
            point: None,
            fixation: Vec3::ZERO,
            torso: Quat::IDENTITY,
            head: Quat::IDENTITY,
            eyes: [Quat::IDENTITY; 2],
            lid: 0.0,
            mouth: 0.0,
            weight: 1.0,
            weights: GazeWeights::FULL,
        }
    }
}

/// How much gaze turns each part of the body, from 0 to 1. The game's animation has the rest. A part makes up for what
/// the parts below it leave undone, as far as it can turn.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct GazeWeights {
    /// The weight of the eyes.
    pub eyes: f32,
    /// The weight of the neck and the head.
    pub head: f32,
    /// The weight of the spine.
    pub torso: f32,
}

impl GazeWeights {
    /// The weights with which every agent starts.
    pub const FULL: Self = Self { eyes: 1.0, head: 1.0, torso: 1.0 };
}

/// A change of weights that is under way, or over.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct WeightFade {
    pub(crate) from: GazeWeights,
    pub(crate) to: GazeWeights,
    /// The simulated time at which the fade begins, in seconds.
    pub(crate) begins: f64,
    pub(crate) seconds: f32,
}

impl WeightFade {
    pub(crate) fn at(&self, time: f64) -> GazeWeights {
        let passed = (time - self.begins) as f32;
        if self.seconds == 0.0 || passed >= self.seconds {
            return self.to;
        }
        let mix = |from: f32, to: f32| from + (to - from) * smooth(passed.max(0.0) / self.seconds);
        let Self { from, to, .. } = self;
        GazeWeights {
            eyes: mix(from.eyes, to.eyes),
            head: mix(from.head, to.head),
            torso: mix(from.torso, to.torso),
        }
    }
}
