//! What a game reads back.

use glam::{Quat, Vec3};

use super::candidate::Reason;
use crate::base::ThingId;

/// All that a game needs to make its own character look. It needs no rig.
///
/// The rotations are for a body that faces +Z with Y up, and are the identity for a look straight ahead.
/// [`Skeleton::aim`](crate::Skeleton::aim) puts them on bones.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Gaze {
    /// The thing that it looks at.
    pub target: Option<ThingId>,
    /// Why it looks there.
    pub why: Reason,
    /// The middle of what it looks at, in world space. `None` while it looks at nothing.
    pub point: Option<Vec3>,
    /// Where the eyes meet now, in world space. They roam about `point`, and take time to get there.
    pub fixation: Vec3,
    /// Of chest and shoulders, from the body.
    pub torso: Quat,
    /// Of the head, from the body. The torso's turn is part of it.
    pub head: Quat,
    /// Of the left and the right eye, from the head.
    pub eyes: [Quat; 2],
    /// From 0, open, to 1, shut.
    pub lid: f32,
    /// From 0, shut, to 1. It moves while the agent speaks.
    pub mouth: f32,
    /// How much the rotations count against the game's own animation, from 0 to 1. It fades to 0 while
    /// the game has the head or gaze is off, and back, in a quarter of a second.
    pub weight: f32,
}
