//! Decides what controls an agent's head.

use serde::{Deserialize, Serialize};

use super::perception::world_view::WorldView;
use crate::base::{LazyBox, Place, SharedDefault, ThingId};
use crate::components::{DirectedLook, LookStyle, TaskOutputs};
use crate::report::WeightFade;

/// What controls an agent's head. The variants are in order of priority, highest first.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum HeadOwner {
    /// A glance comes before the engine's own animations, but not before the game's.
    Glance(DirectedLook),
    Animation {
        is_hosts: bool,
    },
    Directed(DirectedLook),
    Automatic,
    Nobody,
}

/// The gaze switches that scenes, scripts, tasks and hosts set. Taking control of the head changes no switch, so when
/// one owner lets go, the next owner resumes as it was left.
pub(crate) type GazeControls = LazyBox<Switches>;

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Switches {
    /// Whether automatic gaze is switched off.
    pub(crate) is_off: bool,
    pub(crate) gaze_override: Option<Place>,
    pub(crate) host_has_head: bool,
    /// The other agents in this agent's conversation. Each partner lists this agent too.
    pub(crate) partners: Vec<ThingId>,
    /// Whether the agent has been set to speak, regardless of any `say` task.
    pub(crate) is_speaking: bool,
    /// `None` until the game first sets the weights.
    pub(crate) weights: Option<WeightFade>,
}

impl SharedDefault for Switches {
    const DEFAULT: &'static Self = &Self {
        is_off: false,
        gaze_override: None,
        host_has_head: false,
        partners: Vec::new(),
        is_speaking: false,
        weights: None,
    };
}

impl GazeControls {
    pub(crate) fn set_active(&mut self, active: bool) {
        if self.is_off == active {
            self.is_off = !active;
        }
    }

    pub(crate) fn set_override(&mut self, place: Option<Place>) {
        if self.gaze_override != place {
            self.gaze_override = place;
        }
    }

    pub(crate) fn speaks(&self, task_outputs: &TaskOutputs) -> bool {
        self.is_speaking || task_outputs.speech.is_some()
    }

    /// Returns whether attention may sleep: gaze is automatic, and the agent neither talks nor points.
    pub(crate) fn allow_sleep(&self, task_outputs: &TaskOutputs) -> bool {
        !self.is_off
            && !task_outputs.involves_gaze()
            && !self.host_has_head
            && !self.is_speaking
            && self.gaze_override.is_none()
            && self.partners.is_empty()
    }

    pub(crate) fn head_owner(&self, task_outputs: &TaskOutputs, world_view: &WorldView<'_>) -> HeadOwner {
        let exists = |look: &DirectedLook| {
            look.place.and_then(Place::thing).is_none_or(|thing| world_view.locate(thing).is_some())
        };
        let gaze_override =
            self.gaze_override.map(|place| DirectedLook { place: Some(place), style: LookStyle::USUAL });
        let is_hosts = self.host_has_head || task_outputs.host_has_head;
        if let Some(glance) = task_outputs.glance.filter(|glance| !is_hosts && exists(glance)) {
            HeadOwner::Glance(glance)
        } else if task_outputs.has_head || is_hosts {
            HeadOwner::Animation { is_hosts }
        } else if let Some(look) = task_outputs.look_at.filter(exists).or(gaze_override.filter(exists)) {
            HeadOwner::Directed(look)
        } else if !self.is_off {
            HeadOwner::Automatic
        } else {
            HeadOwner::Nobody
        }
    }
}
