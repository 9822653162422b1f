//! Who has the head.

use super::perception::world_view::WorldView;
use crate::base::{Place, ThingId};
use crate::components::TaskOutputs;

/// Strongest first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum HeadOwner {
    Animation { is_hosts: bool },
    Directed(Place),
    Automatic,
    Nobody,
}

/// The switches that scenes, scripts, tasks and hosts set. Taking the head changes none of them, so
/// when the taker lets go the next in line is as it was left.
#[derive(Debug, Default)]
pub(crate) struct GazeControls {
    pub(crate) active: bool,
    pub(crate) gaze_override: Option<Place>,
    pub(crate) host_has_head: bool,
    /// The others in its conversation. Each of them lists it too.
    pub(crate) partners: Vec<ThingId>,
    /// Apart from any `say` task.
    pub(crate) is_speaking: bool,
}

impl GazeControls {
    pub(crate) fn speaks(&self, task_outputs: &TaskOutputs) -> bool {
        self.is_speaking || task_outputs.speech.is_some()
    }

    /// Whether gaze is automatic, and the agent neither talks nor points.
    pub(crate) fn leave_it_be(&self, task_outputs: &TaskOutputs) -> bool {
        self.ask_nothing()
            && task_outputs.look_at.or(task_outputs.pointing).is_none()
            && !task_outputs.has_head
            && task_outputs.speech.is_none()
    }

    /// The same, whatever its tasks.
    pub(crate) fn ask_nothing(&self) -> bool {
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
