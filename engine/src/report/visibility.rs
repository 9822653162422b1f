//! What one agent makes of one target at this moment.

use glam::Vec3;

use crate::base::ThingId;

/// See [`Simulation::appraise`](crate::Simulation::appraise).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Appraisal {
    /// Whether it could be picked, or else why not.
    pub visibility: Visibility,
    /// Where the line from the eyes ends: on the target, or on what hides it.
    pub point: Vec3,
    /// How it seems to move from there.
    pub motion: MotionType,
}

/// The first test that a target fails, in the order in which a scan makes them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Visibility {
    /// It has `lookable: false`, or is being carried.
    NotLookable,
    /// Its layer is not among the personality's `see_layers`.
    OnOtherLayer,
    /// No part of it is in the box.
    OutsideBox,
    /// `max_targets_in_range` other visible targets are nearer.
    CrowdedOut,
    /// By this thing, or else by the ground or the game's own physics.
    Hidden(Option<ThingId>),
    /// It is seen, but lies beyond a walker's `walking_angle`.
    Aside,
    /// It is seen, but head and eyes cannot turn so far.
    OutOfReach,
    /// It is seen, but `likes` or `attend` keeps the eyes off it for some or all of the time.
    Disliked,
    /// It fails none.
    Visible,
}

/// The kinds of motion that are scored differently.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum MotionType {
    /// None, or too slow to be seen.
    #[default]
    Still,
    /// It has just appeared.
    Appearance,
    /// It has just started to move.
    Onset,
    /// It has just turned or sped up.
    Change,
    /// It moves steadily.
    Continuous,
    /// It has just stopped.
    Offset,
}

impl MotionType {
    /// In lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Still => "still",
            Self::Appearance => "appearance",
            Self::Onset => "onset",
            Self::Change => "change",
            Self::Continuous => "continuous",
            Self::Offset => "offset",
        }
    }
}
