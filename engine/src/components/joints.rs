//! The parts of an agent whose motion others notice.

use glam::Vec3;
use serde::{Deserialize, Serialize};

/// A part of an agent that can draw a look.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Joint {
    /// The face. This joint also stands for the body as a whole.
    Head,
    /// The left hand.
    LeftHand,
    /// The right hand.
    RightHand,
    /// The left foot.
    LeftFoot,
    /// The right foot.
    RightFoot,
}

impl Joint {
    /// Every joint.
    pub const ALL: [Self; 5] = [Self::Head, Self::LeftHand, Self::RightHand, Self::LeftFoot, Self::RightFoot];

    /// Returns the joint with this [name](Self::name).
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|joint| joint.name() == name)
    }

    /// Returns the joint's name as the event log spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Head => "head",
            Self::LeftHand => "left_hand",
            Self::RightHand => "right_hand",
            Self::LeftFoot => "left_foot",
            Self::RightFoot => "right_foot",
        }
    }
}

/// The offset of each joint from the agent's eyes, in metres in the body's frame, in the order of [`Joint::ALL`].
/// Written by `body`.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Joints(pub(crate) [Vec3; 5]);

/// Whether an agent's limbs only swing with its walk. If so, no system needs the agent's [`Joints`]. Written by `body`.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Striding(pub(crate) bool);
