//! Who has the head.

use super::surroundings::Surroundings;
use crate::world::{Place, TaskCues, ThingId};

/// Strongest first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Holder {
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
    pub(crate) fn speaks(&self, cues: &TaskCues) -> bool {
        self.is_speaking || cues.speech.is_some()
    }

    /// Whether gaze is automatic, and the agent neither talks nor points.
    pub(super) fn leave_it_be(&self, cues: &TaskCues) -> bool {
        self.ask_nothing()
            && cues.look_at.or(cues.pointing).is_none()
            && !cues.has_head
            && cues.speech.is_none()
    }

    /// The same, whatever its tasks.
    pub(super) fn ask_nothing(&self) -> bool {
        self.active
            && !self.host_has_head
            && !self.is_speaking
            && self.gaze_override.is_none()
            && self.partners.is_empty()
    }

    pub(super) fn holder(&self, cues: &TaskCues, surroundings: &Surroundings<'_>) -> Holder {
        let exists = |place: &Place| place.thing().is_none_or(|thing| surroundings.locate(thing).is_some());
        if cues.has_head || self.host_has_head {
            Holder::Animation { is_hosts: self.host_has_head || cues.host_has_head }
        } else if let Some(place) = cues.look_at.filter(exists).or(self.gaze_override.filter(exists)) {
            Holder::Directed(place)
        } else if self.active {
            Holder::Automatic
        } else {
            Holder::Nobody
        }
    }
}
