//! The gaze that a game reads back for each agent.

use glam::{Quat, Vec3};

use super::candidate::Reason;
use crate::base::ThingId;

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
}
