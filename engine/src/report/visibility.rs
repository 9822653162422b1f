//! Whether one agent can see one target at this moment, and how the target seems to move.

use glam::Vec3;

use crate::base::ThingId;

/// How one target appears to one agent, as [`Simulation::appraise`](crate::Simulation::appraise) returns it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Appraisal {
    /// Whether the target could be picked, or else why not.
    pub visibility: Visibility,
    /// Where the line of sight from the eyes ends: on the target, or on what hides the target.
    pub point: Vec3,
    /// How the target seems to move, as seen from the agent's eyes.
    pub motion: MotionType,
    /// How well the agent sees the target, or `None` if the agent does not [see](crate::Simulation::sees) it.
    pub detectability: Option<Detectability>,
}

/// The factors of how well an agent sees a place. Each is above 0 and at most 1.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Detectability {
    /// The factor for distance, which falls from 1 at 2 m to 0.2 at the end of the agent's range.
    pub distance: f32,
    /// The factor for the angle from the gaze, which falls from 1 at 10° to 0.25 at the edge of the field of view.
    pub angle: f32,
    /// The share of the target that shows. Sitting or crouching makes an agent smaller.
    pub exposure: f32,
    /// The light on the target, as it seems to eyes that are used to the light round themselves.
    pub light: f32,
    /// The factor for motion, from 0.7 for a thing that keeps still to 1 at 2 m/s.
    pub motion: f32,
}

impl Detectability {
    /// Returns each factor with its name.
    pub fn factors(&self) -> [(&'static str, f32); 5] {
        let Self { distance, angle, exposure, light, motion } = *self;
        [
            ("distance", distance),
            ("angle", angle),
            ("exposure", exposure),
            ("light", light),
            ("motion", motion),
        ]
    }

    /// Returns the product of the factors, which is the [visibility](crate::Simulation::visibility).
    pub fn total(&self) -> f32 {
        self.factors().into_iter().map(|factor| factor.1).product()
    }
}

/// The first test that a target fails. The variants are in the order in which a scan makes the tests.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Visibility {
    /// The target has `lookable: false`, is being carried, or rides on the agent itself.
    NotLookable,
    /// The target's layer is not among the personality's `see_layers`.
    OnOtherLayer,
    /// The target is in too little light to be seen from this far away.
    TooDark,
    /// No part of the target is in the agent's view box.
    OutsideBox,
    /// The agent sees `max_targets_in_range` other targets that are nearer.
    CrowdedOut,
    /// The target is hidden by this thing or, for `None`, by the ground or the game's own physics.
    Hidden(Option<ThingId>),
    /// The target is seen, but lies beyond a walker's `walking_angle`.
    Aside,
    /// The target is seen, but the head and eyes cannot turn so far.
    OutOfReach,
    /// The target is seen, but `likes` or `attend` keeps the eyes off it for some or all of the time.
    Disliked,
    /// The target passes every test.
    Visible,
}

impl Visibility {
    /// Returns the variant's name in snake case, such as `outside_box`.
    pub fn name(self) -> &'static str {
        match self {
            Self::NotLookable => "not_lookable",
            Self::OnOtherLayer => "on_other_layer",
            Self::TooDark => "too_dark",
            Self::OutsideBox => "outside_box",
            Self::CrowdedOut => "crowded_out",
            Self::Hidden(_) => "hidden",
            Self::Aside => "aside",
            Self::OutOfReach => "out_of_reach",
            Self::Disliked => "disliked",
            Self::Visible => "visible",
        }
    }
}

/// The kinds of motion that are scored differently.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum MotionType {
    /// The target is still, or too slow to be seen to move.
    #[default]
    Still,
    /// The target has just appeared.
    Appearance,
    /// The target has just started to move.
    Onset,
    /// The target has just turned or sped up.
    Change,
    /// The target moves steadily.
    Continuous,
    /// The target has just stopped.
    Offset,
}

impl MotionType {
    /// Returns the variant's name in lower case.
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
