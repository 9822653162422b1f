//! What an agent's attention asks of its eyes, and what others can tell of it.

use glam::{Vec2, Vec3};

use super::joints::Joint;
use crate::base::{Place, ThingId, Tick};

/// Where head and eyes should go. Written by `attention`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Focus {
    /// On nothing. `ahead` is the degrees to the left that the body is about to turn.
    Idle {
        ahead: f32,
    },
    On(GazeAnchor),
    /// An animation has the head. The eyes may keep to what they were on.
    Yielded(Option<GazeAnchor>),
}

impl Focus {
    /// What the eyes keep to, whoever has the head.
    pub(crate) fn mark(&self) -> Option<&GazeAnchor> {
        match self {
            Self::On(mark) | Self::Yielded(Some(mark)) => Some(mark),
            Self::Idle { .. } | Self::Yielded(None) => None,
        }
    }

    pub(crate) fn point(self) -> Option<Vec3> {
        if let Self::On(mark) = self { Some(mark.point) } else { None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct GazeAnchor {
    /// In world space.
    pub(crate) point: Vec3,
    pub(crate) subject: Subject,
    pub(crate) spread: Spread,
    /// False for a point that only slides over the ground, which the eyes follow in steps.
    pub(crate) is_pursued: bool,
}

/// Tells a look at something else from a move of the same thing. A bare point has neither part.
pub(crate) type Subject = (Option<ThingId>, Option<Joint>);

/// What there is round a point for fixations to wander over.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Spread {
    #[default]
    Point,
    /// Half its width, as the looker sees it, and half its height, in metres.
    Over(Vec2),
    Face {
        eye_height: f32,
    },
}

/// An agent as others saw it in the last tick. Written by `attention`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct ObservedGaze {
    /// What it looks at, unless that is plainly nothing: its path, or merely away.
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

/// What [`ObservedGaze`] will say of it, for the agent's own body. Written by `attention`.
#[derive(Clone, Copy, Default)]
pub(crate) struct Speaking(pub(crate) bool);
