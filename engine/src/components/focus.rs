//! What an agent's attention asks of its eyes, and what other agents can observe of its gaze.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::joints::Joint;
use crate::base::{Place, ThingId, Tick};

/// Where the head and eyes should point. Written by `attention`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Focus {
    /// The agent looks at nothing. `ahead` is the degrees to the left that the body is about to turn.
    Idle {
        ahead: f32,
    },
    On(GazeAnchor),
    /// An animation controls the head. The eyes may stay on the anchor that they had before.
    Yielded(Option<GazeAnchor>),
}

impl Focus {
    /// Returns the anchor that the eyes stay on, whether gaze or an animation controls the head.
    pub(crate) fn mark(&self) -> Option<&GazeAnchor> {
        match self {
            Self::On(anchor) | Self::Yielded(Some(anchor)) => Some(anchor),
            Self::Idle { .. } | Self::Yielded(None) => None,
        }
    }

    /// Returns the same focus with its point moved.
    pub(crate) fn mapped(mut self, map: impl FnOnce(Vec3) -> Vec3) -> Self {
        if let Self::On(anchor) | Self::Yielded(Some(anchor)) = &mut self {
            anchor.point = map(anchor.point);
        }
        self
    }

    pub(crate) fn point(self) -> Option<Vec3> {
        if let Self::On(anchor) = self { Some(anchor.point) } else { None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct GazeAnchor {
    /// The point to look at, in world space.
    pub(crate) point: Vec3,
    pub(crate) subject: Subject,
    pub(crate) spread: Spread,
    /// Whether the eyes follow the point by smooth pursuit. False for a point that only slides over the ground, which
    /// the eyes follow by saccades.
    pub(crate) is_pursued: bool,
    pub(crate) pace: Pace,
    pub(crate) style: LookStyle,
}

/// How a task wants its look carried out. The numbers are percentages, which keeps a crowd's [`Focus`] small.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct LookStyle {
    head_percent: Option<u8>,
    speed_percent: u16,
}

impl LookStyle {
    /// The style that leaves everything to the personality.
    pub(crate) const USUAL: Self = Self { head_percent: None, speed_percent: 100 };

    pub(crate) fn new(head_share: Option<f32>, speed: Option<f32>) -> Self {
        Self {
            head_percent: head_share.map(|share| (100.0 * share).round() as u8),
            speed_percent: speed.map_or(100, |speed| (100.0 * speed.min(MAX_LOOK_SPEED)).round() as u16),
        }
    }

    /// Returns the share of the shift that the head makes from where it is, if the task sets that.
    pub(crate) fn head_share(self) -> Option<f32> {
        self.head_percent.map(|percent| f32::from(percent) / 100.0)
    }

    /// Returns the head's speed, as a multiple of the personality's.
    pub(crate) fn speed(self) -> f32 {
        f32::from(self.speed_percent) / 100.0
    }
}

/// The most that a task speeds a head up. A quicker head would only jump.
const MAX_LOOK_SPEED: f32 = 4.0;

/// How the eyes and the head get to a new look.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Pace {
    /// The agent has chosen the look. The head sets off first, and the eyes go along with it in several jumps.
    Planned,
    /// The agent has been told to look. The eyes get there in one jump, and the head follows.
    Direct,
    /// Something has caught the agent's eye. The eyes jump at once, and the head follows quickly.
    Startled,
}

/// The thing and the joint that are looked at, which tell a change of target from a move of the same target. Both are
/// `None` for a bare point.
pub(crate) type Subject = (Option<ThingId>, Option<Joint>);

/// The area round a gaze point over which fixations wander.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Spread {
    #[default]
    Point,
    /// An area, given as half its width, as the viewer sees it, and half its height, in metres.
    Over(Vec2),
    Face {
        eye_height: f32,
    },
}

/// An agent's gaze as other agents observed it in the last tick. Written by `attention`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct ObservedGaze {
    /// The place that the agent looks at. `None` if the agent plainly looks at nothing: at its path, or merely away.
    pub(crate) place: Option<Place>,
    pub(crate) since: Tick,
    pub(crate) pointing: Option<Place>,
    pub(crate) is_speaking: bool,
}

impl ObservedGaze {
    pub(crate) fn thing(&self) -> Option<ThingId> {
        self.place?.thing()
    }
}

/// An agent's part in talk, which its own body reads before [`ObservedGaze`] is updated. Written by `attention`.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Talk {
    #[default]
    Silent,
    Speaking,
    /// Another agent in this agent's conversation is speaking.
    Listening,
}
