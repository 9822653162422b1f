//! Decides what controls an agent's head.

use super::perception::world_view::WorldView;
use crate::base::{Place, ThingId};
use crate::components::TaskOutputs;

/// What controls an agent's head. The variants are in order of priority, highest first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum HeadOwner {
    Animation { is_hosts: bool },
    Directed(Place),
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
        self.allow_sleep_ignoring_tasks()
            && task_outputs.look_at.or(task_outputs.pointing).is_none()
            && !task_outputs.has_head
            && task_outputs.speech.is_none()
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
        let exists = |place: &Place| place.thing().is_none_or(|thing| world_view.locate(thing).is_some());
        if task_outputs.has_head || self.host_has_head {
            HeadOwner::Animation { is_hosts: self.host_has_head || task_outputs.host_has_head }
        } else if let Some(place) = task_outputs.look_at.filter(exists).or(self.gaze_override.filter(exists))
        {
            HeadOwner::Directed(place)
        } else if self.active {
            HeadOwner::Automatic
        } else {
            HeadOwner::Nobody
        }
    }
}
