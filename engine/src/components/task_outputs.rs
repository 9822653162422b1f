//! What an agent's running tasks ask of its gaze and its body.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::LookStyle;
use crate::base::{LazyBox, Name, Place, SharedDefault, ThingId, Tick};

/// One of an agent's task queues. The layers run side by side, and each layer runs one task at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub enum TaskLayer {
    /// The layer for walking, turning and idling.
    Base,
    /// The layer for the head. An animation on this layer takes control of the head from gaze.
    Head,
    /// The layer for the left arm.
    LeftArm,
    /// The layer for the right arm.
    RightArm,
    /// The layer for the left leg.
    LeftLeg,
    /// The layer for the right leg.
    RightLeg,
    /// The layer for speech.
    Voice,
    /// The layer for switching gaze on and off.
    Gaze,
    /// The layer for directed looks.
    Look,
    /// The layer for glances, which come before any other look.
    Glance,
    /// The layer for facial expressions.
    Face,
    /// The layer for blinks.
    Lids,
}

impl TaskLayer {
    pub(crate) const ALL: [Self; 12] = [
        Self::Base,
        Self::Head,
        Self::LeftArm,
        Self::RightArm,
        Self::LeftLeg,
        Self::RightLeg,
        Self::Voice,
        Self::Gaze,
        Self::Look,
        Self::Glance,
        Self::Face,
        Self::Lids,
    ];

    /// Returns the layer with this [name](Self::name).
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|layer| layer.name() == name)
    }

    /// Returns the layer's name as scripts and the event log spell it.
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
            Self::Glance => "glance",
            Self::Face => "face",
            Self::Lids => "lids",
        }
    }
}

/// A built-in animation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Clip {
    /// Waves the left arm if the clip plays on the left arm's layer, and otherwise the right arm.
    Wave,
    /// Nods the head for "yes".
    Nod,
    /// Shakes the head for "no".
    ShakeHead,
    /// Turns the head to the left, to the right, and back.
    LookAround,
}

impl Clip {
    pub(crate) const ALL: [Self; 4] = [Self::Wave, Self::Nod, Self::ShakeHead, Self::LookAround];

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|clip| clip.name() == name)
    }

    /// Returns the clip's name as scripts spell it.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Wave => "wave",
            Self::Nod => "nod",
            Self::ShakeHead => "shake_head",
            Self::LookAround => "look_around",
        }
    }

    /// Returns the seconds for which the clip plays, unless a task sets another duration.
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

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Playing {
    pub(crate) clip: Name,
    pub(crate) layer: TaskLayer,
    pub(crate) since: Tick,
    pub(crate) rate: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct DirectedLook {
    /// The place to look at, or `None` to look away from whatever the agent was looking at.
    pub(crate) place: Option<Place>,
    pub(crate) style: LookStyle,
}

/// What an agent's running tasks ask of its gaze and its body. Written by `tasks`.
pub(crate) type TaskOutputs = LazyBox<Outputs>;

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Outputs {
    /// The targets that running tasks are about.
    pub(crate) subjects: Vec<ThingId>,
    pub(crate) look_at: Option<DirectedLook>,
    pub(crate) glance: Option<DirectedLook>,
    pub(crate) expressions: Vec<Name>,
    pub(crate) pointing: Option<Place>,
    /// Whether a clip plays on the head.
    pub(crate) has_head: bool,
    /// Whether the host game plays the clip on the head.
    pub(crate) host_has_head: bool,
    pub(crate) clips: Vec<Playing>,
    pub(crate) speech: Option<Name>,
    /// The points that the left arm and the right arm stretch towards, in that order.
    pub(crate) reaching: [Option<Vec3>; 2],
    pub(crate) carrying: [bool; 2],
}

impl SharedDefault for Outputs {
    const DEFAULT: &'static Self = &Self {
        subjects: Vec::new(),
        look_at: None,
        glance: None,
        expressions: Vec::new(),
        pointing: None,
        has_head: false,
        host_has_head: false,
        clips: Vec::new(),
        speech: None,
        reaching: [None; 2],
        carrying: [false; 2],
    };
}

impl Outputs {
    pub(crate) fn is_empty(&self) -> bool {
        self.subjects.is_empty() && self.is_plain() && !self.involves_gaze()
    }

    /// Returns whether the tasks play no clip, show no expression, and neither reach nor carry with either arm.
    pub(crate) fn is_plain(&self) -> bool {
        self.clips.is_empty()
            && self.expressions.is_empty()
            && self.reaching == [None; 2]
            && self.carrying == [false; 2]
    }

    /// Returns whether the tasks ask anything of gaze: a look, a head clip, pointing or speech.
    pub(crate) fn involves_gaze(&self) -> bool {
        self.has_head
            || self.look_at.or(self.glance).is_some()
            || self.pointing.is_some()
            || self.speech.is_some()
    }

    pub(crate) fn clear(&mut self) {
        self.subjects.clear();
        self.clips.clear();
        self.pointing = None;
        self.host_has_head = false;
        self.look_at = None;
        self.glance = None;
        self.expressions.clear();
        self.has_head = false;
        self.speech = None;
        self.reaching = [None; 2];
    }
}
