//! The things that a task can do.

use crate::world::{Clip, Place, TaskLayer};

/// What a task does. Times are in seconds and angles in degrees.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Action {
    /// Walks in a straight line: onto a point or marker, or up to any other thing.
    WalkTo(Place),
    /// Turns the body to face a place.
    TurnTo(Place),
    /// Turns the body; positive is to its left.
    TurnBy(f32),
    /// Does nothing for a time.
    Idle(f32),
    /// Plays a clip for a time.
    Play(Clip, f32),
    /// Switches automatic gaze on.
    GazeOn,
    /// Switches automatic gaze off.
    GazeOff,
    /// Switches automatic gaze on, and off when the time is up or the task is cancelled.
    GazeFor(f32),
    /// Looks at a place for a time, wherever it is, even with gaze off.
    LookAt(Place, f32),
}

impl Action {
    /// The name of the script function that queues it.
    pub fn name(self) -> &'static str {
        match self {
            Self::WalkTo(_) => "walk_to",
            Self::TurnTo(_) => "turn_to",
            Self::TurnBy(_) => "turn_by",
            Self::Idle(_) => "idle",
            Self::Play(..) => "play",
            Self::GazeOn => "gaze_on",
            Self::GazeOff => "gaze_off",
            Self::GazeFor(_) => "gaze_for",
            Self::LookAt(..) => "look_at",
        }
    }

    pub(super) fn default_layer(self) -> TaskLayer {
        match self {
            Self::WalkTo(_) | Self::TurnTo(_) | Self::TurnBy(_) | Self::Idle(_) => TaskLayer::Base,
            Self::Play(clip, _) => clip.default_layer(),
            Self::GazeOn | Self::GazeOff | Self::GazeFor(_) => TaskLayer::Gaze,
            Self::LookAt(..) => TaskLayer::Look,
        }
    }

    pub(crate) fn place(self) -> Option<Place> {
        match self {
            Self::WalkTo(place) | Self::TurnTo(place) | Self::LookAt(place, _) => Some(place),
            _ => None,
        }
    }

    pub(crate) fn seconds(self) -> Option<f32> {
        match self {
            Self::Idle(seconds)
            | Self::Play(_, seconds)
            | Self::GazeFor(seconds)
            | Self::LookAt(_, seconds) => Some(seconds),
            _ => None,
        }
    }

    pub(super) fn moves_the_body(self) -> bool {
        matches!(self, Self::WalkTo(_) | Self::TurnTo(_) | Self::TurnBy(_))
    }
}
