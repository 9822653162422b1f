//! Components that several systems read.

use std::fmt;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::base::{Angles, Name, ThingId};
use crate::config::Number;

pub(crate) const IMPORTANCE: Number = Number::between(1.0, 10.0);

/// Which of a scene's lists a thing comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ThingKind {
    /// A character that looks, walks and carries out tasks. An agent is also a target for other agents.
    Agent,
    /// A thing that agents can look at.
    Target,
    /// A thing that blocks sight.
    Obstacle,
    /// A named place.
    Marker,
    /// A space with a light of its own.
    Zone,
}

impl fmt::Display for ThingKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Agent => "an agent",
            Self::Target => "a target",
            Self::Obstacle => "an obstacle",
            Self::Marker => "a marker",
            Self::Zone => "a zone",
        })
    }
}

/// The offset, in metres, from a thing's position to the point at which others look. That point is an agent's eyes. The
/// offset of any other thing is zero.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct EyeOffset {
    pub(crate) height: f32,
    /// The offset along X and Z in world space. Only the host game makes an agent lean.
    pub(crate) lean: Vec2,
}

impl EyeOffset {
    pub(crate) fn upright(height: f32) -> Self {
        Self { height, lean: Vec2::ZERO }
    }
}

/// Tags a thing other than an agent that may move in a tick. Only such things are checked for moves, and interpolated.
#[derive(Serialize, Deserialize)]
pub(crate) struct Movable;

/// Tags a marker that was given a yaw. An agent that walks to the marker turns to that yaw.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct MarkerFacing;

/// The size of a marker that is an area, in metres along X and Z.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct MarkerArea(pub(crate) Vec2);

/// What makes a thing worth a look.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Target {
    pub(crate) importance: f32,
    pub(crate) lookable: bool,
    pub(crate) tags: Vec<Name>,
    /// The agent that carries the thing. Written by `tasks`.
    pub(crate) holder: Option<ThingId>,
}

impl Target {
    pub(crate) fn is_lookable(&self) -> bool {
        self.lookable && self.holder.is_none()
    }
}

/// How far an agent has sat down. Written by `navigation`.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Posture {
    /// The progress of sitting down, from 0 (standing) to 1 (seated).
    pub(crate) sitting: f32,
    /// The metres by which the hips and eyes are lower than when the agent stands.
    pub(crate) lowered: f32,
}

/// An agent's speed over the ground, in metres per second. Written by `navigation`.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Speed(pub(crate) f32);

impl Speed {
    pub(crate) fn is_walking(self) -> bool {
        self.0 > 0.1
    }
}

/// The direction of an agent's face, relative to its body. Written by `body`.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct HeadAngles(pub(crate) Angles);

/// How far a joint turns from rest, in degrees.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    pub(crate) sideways: f32,
    pub(crate) up: f32,
    pub(crate) down: f32,
}

/// How far the head turns relative to the body.
pub(crate) const HEAD_LIMITS: Limits = Limits { sideways: 80.0, up: 50.0, down: 55.0 };
/// How far the eyes turn relative to the head.
pub(crate) const EYE_LIMITS: Limits = Limits { sideways: 45.0, up: 30.0, down: 40.0 };

impl Limits {
    /// Returns the limits of the head and eyes together, less `margin` degrees.
    pub(crate) const fn of_gaze(margin: f32) -> Self {
        Self {
            sideways: HEAD_LIMITS.sideways + EYE_LIMITS.sideways - margin,
            up: HEAD_LIMITS.up + EYE_LIMITS.up - margin,
            down: HEAD_LIMITS.down + EYE_LIMITS.down - margin,
        }
    }
}
