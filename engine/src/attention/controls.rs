//! Decides what controls an agent's head.

use super::perception::world_view::WorldView;
use crate::base::{Place, ThingId};
use crate::components::{DirectedLook, LookStyle, TaskOutputs};

/// What controls an agent's head. The variants are in order of priority, highest first.
#[derive(Clone, Copy, Debug, PartialEq)]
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
#[derive(Debug, Default)]
pub(crate) struct GazeControls {
    pub(crate) active: bool,
    pub(crate) gaze_override: Option<Place>,
    pub(crate) host_has_head: bool,
    /// The other agents in this agent's conversation. Each partner lists this agent too.
    pub(crate) partners: Vec<ThingId>,
    /// Whether the agent has been set to speak, regardless of any `say` task.
    pub(crate) is_speaking: bool,
}

impl GazeControls {
    pub(crate) fn speaks(&self, task_outputs: &TaskOutputs) -> bool {
        self.is_speaking || task_outputs.speech.is_some()
    }

    /// Returns whether attention may sleep: gaze is automatic, and the agent neither talks nor points.
    pub(crate) fn allow_sleep(&self, task_outputs: &TaskOutputs) -> bool {
        self.allow_sleep_ignoring_tasks() && !task_outputs.involves_gaze()
    }

    /// Returns whether these switches let attention sleep, without regard to the agent's tasks.
    pub(crate) fn allow_sleep_ignoring_tasks(&self) -> bool {
        self.active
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
        } else if self.active {
            HeadOwner::Automatic
        } else {
            HeadOwner::Nobody
        }
    }
}
