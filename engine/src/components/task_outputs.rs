//! What an agent's running tasks ask of its gaze and its body.

use glam::Vec3;

use crate::base::{Name, Place, ThingId, Tick};

/// A queue of tasks. An agent's layers run side by side, one task each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum TaskLayer {
    /// Walking, turning and idling.
    Base,
    /// An animation here takes the head from gaze.
    Head,
    /// The left arm.
    LeftArm,
    /// The right arm.
    RightArm,
    /// The left leg.
    LeftLeg,
    /// The right leg.
    RightLeg,
    /// Speech.
    Voice,
    /// Switching gaze on and off.
    Gaze,
    /// Directed looks.
    Look,
}

impl TaskLayer {
    pub(crate) const ALL: [Self; 9] = [
        Self::Base,
        Self::Head,
        Self::LeftArm,
        Self::RightArm,
        Self::LeftLeg,
        Self::RightLeg,
        Self::Voice,
        Self::Gaze,
        Self::Look,
    ];

    /// As scripts and the event log spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Base => "base",
            Self::Head => "head",
            Self::LeftArm => "left_arm",
            Self::RightArm => "right_arm",
            Self::LeftLeg => "left_leg",
            Self::RightLeg => "right_leg",
            Self::Voice => "voice",
            Self::Gaze => "gaze",
            Self::Look => "look",
        }
    }
}

/// A built-in animation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Clip {
    /// With the left arm on that layer, otherwise with the right.
    Wave,
    /// Yes.
    Nod,
    /// No.
    ShakeHead,
    /// To the left, to the right, and back.
    LookAround,
}

impl Clip {
    pub(crate) const ALL: [Self; 4] = [Self::Wave, Self::Nod, Self::ShakeHead, Self::LookAround];

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|clip| clip.name() == name)
    }

    /// As scripts spell it.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Wave => "wave",
            Self::Nod => "nod",
            Self::ShakeHead => "shake_head",
            Self::LookAround => "look_around",
        }
    }

    /// How long it plays unless a task says otherwise.
    pub(crate) fn seconds(self) -> f32 {
        match self {
            Self::Wave => 2.0,
            Self::Nod | Self::ShakeHead => 1.2,
            Self::LookAround => 4.5,
        }
    }

    pub(crate) fn default_layer(self) -> TaskLayer {
        match self {
            Self::Wave => TaskLayer::RightArm,
            Self::Nod | Self::ShakeHead | Self::LookAround => TaskLayer::Head,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Playing {
    pub(crate) clip: Name,
    pub(crate) layer: TaskLayer,
    pub(crate) since: Tick,
    pub(crate) rate: f32,
}

/// Written by `tasks`, afresh in each tick.
#[derive(Debug, Default)]
pub(crate) struct TaskOutputs {
    /// The things that running tasks are about.
    pub(crate) subjects: Vec<ThingId>,
    pub(crate) look_at: Option<Place>,
    pub(crate) pointing: Option<Place>,
    /// Whether a clip plays on the head, and whether it is the host that plays it.
    pub(crate) has_head: bool,
    pub(crate) host_has_head: bool,
    pub(crate) clips: Vec<Playing>,
    pub(crate) speech: Option<Name>,
    /// The points that the left and the right arm stretch towards.
    pub(crate) reaching: [Option<Vec3>; 2],
    pub(crate) carrying: [bool; 2],
}

impl TaskOutputs {
    /// Whether they ask nothing of the arms and the head.
    pub(crate) fn is_plain(&self) -> bool {
        self.clips.is_empty() && self.reaching == [None; 2] && self.carrying == [false; 2]
    }

    pub(crate) fn clear(&mut self) {
        self.subjects.clear();
        self.clips.clear();
        (self.pointing, self.host_has_head) = (None, false);
        (self.look_at, self.has_head, self.speech, self.reaching) = (None, false, None, [None; 2]);
    }
}

/// Whether an agent's [`TaskOutputs`] ask nothing of its head, its arms or its voice, so that they need not be read.
#[derive(Clone, Copy, Default)]
pub(crate) struct NoTaskOutputs(pub(crate) bool);

impl NoTaskOutputs {
    pub(crate) fn of(cues: &TaskOutputs) -> Self {
        Self(
            cues.is_plain()
                && !cues.has_head
                && cues.look_at.or(cues.pointing).is_none()
                && cues.speech.is_none(),
        )
    }
}
