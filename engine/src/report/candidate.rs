//! Why a look was chosen, and how each candidate scored.

use serde::{Deserialize, Serialize};

use super::{PerTerm, ScoreTerm};
use crate::base::Name;
use crate::components::Joint;

/// Why an agent looks where it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Reason {
    /// The draw fell on the most interesting target.
    Highest,
    /// The draw fell on the second most interesting target.
    Second,
    /// The draw fell on the third most interesting target.
    Third,
    /// The draw fell on any visible target.
    Random,
    /// Idling won the draw or the race, or nothing was visible.
    Idle,
    /// The target won the race.
    Race,
    /// The agent is walking, and looks at its path.
    Path,
    /// A sudden change took the look.
    Capture,
    /// Another agent prompts the look. The event's [`Cue`] says how.
    Social,
    /// The agent looks at the target of its plan's action.
    Intent,
    /// `gaze_override` or a `look_at` task directs the look.
    Override,
    /// An animation, or the game, controls the head.
    Animation,
    /// Gaze is switched off.
    GazeOff,
}

impl Reason {
    #[cfg(feature = "script")]
    pub(crate) const ALL: [Self; 13] = [
        Self::Highest,
        Self::Second,
        Self::Third,
        Self::Random,
        Self::Idle,
        Self::Race,
        Self::Path,
        Self::Capture,
        Self::Social,
        Self::Intent,
        Self::Override,
        Self::Animation,
        Self::GazeOff,
    ];

    /// Returns the reason's name, as the event log spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Highest => "highest",
            Self::Second => "second",
            Self::Third => "third",
            Self::Random => "random",
            Self::Idle => "idle",
            Self::Race => "race",
            Self::Path => "path",
            Self::Capture => "capture",
            Self::Social => "social",
            Self::Intent => "intent",
            Self::Override => "override",
            Self::Animation => "animation",
            Self::GazeOff => "gaze_off",
        }
    }
}

/// What prompts a [`Reason::Social`] look.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Cue {
    /// The agent looks at a partner in a conversation.
    Partner,
    /// The agent looks away from its partner for a while, at another target or to one side.
    Pause,
    /// The agent returns another agent's look.
    LookingBack,
    /// The agent breaks eye contact, or keeps its eyes off something that it dislikes.
    Avoiding,
    /// The agent looks where other agents look or point.
    Following,
}

impl Cue {
    /// Returns the cue's name, as the event log spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Partner => "partner",
            Self::Pause => "pause",
            Self::LookingBack => "looking_back",
            Self::Avoiding => "avoiding",
            Self::Following => "following",
        }
    }
}

/// A visible target's interest, and the unweighted terms on which the target was scored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Candidate {
    /// The target's name.
    pub name: Name,
    /// The weighted sum of the terms, plus the bonus.
    pub interest: f32,
    /// The target's importance, from 1 to 10.
    pub importance: f32,
    /// The distance from the agent's eyes to the target, in metres.
    pub distance: f32,
    /// The term for how long the agent has looked at the target, from 0 to 10.
    pub time_looked_at: f32,
    /// The target's novelty, from 0 to the personality's `novelty.max`.
    pub novelty: f32,
    /// The motion score M. It is 1 as the target appears, starts or changes course, and fades to the 0.2 of steady
    /// motion. It is 0 for a still target.
    pub motion: f32,
    /// The relevance to tasks: 1 if a running task is about the target, and otherwise 0.
    pub task_relevance: f32,
    /// The interest that `likes` and `attend` add.
    pub bonus: f32,
    /// The part of a moving agent that draws the eye.
    pub joint: Option<Joint>,
    /// The salience S: how much the target stands out, from 0 to 1.
    pub salience: f32,
    /// The inhibition of return ω: what having looked at the target adds to its salience. It is never above 0.
    pub inhibition: f32,
    pub(crate) values: PerTerm,
    pub(crate) weighted: PerTerm,
}

impl Candidate {
    /// Returns what each term adds to `interest`, with its weight and sign. Each term is named as its field is.
    pub fn terms(&self) -> impl Iterator<Item = (&'static str, f32)> + use<> {
        ScoreTerm::ALL.map(|term| term.def().name).into_iter().zip(self.weighted)
    }

    /// Returns the value of each term before its weight and sign, in the order of [`terms`](Self::terms).
    pub fn values(&self) -> impl Iterator<Item = (&'static str, f32)> + use<> {
        ScoreTerm::ALL.map(|term| term.def().name).into_iter().zip(self.values)
    }

    /// Returns the salience as lowered by inhibition. By this pull the target races, and distracts a walker from its
    /// path.
    pub fn pull(&self) -> f32 {
        self.salience + self.inhibition
    }
}

/// What a walker weighed in choosing between its path and its surroundings.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PathChoice {
    /// The steepest slope on the path ahead, in degrees. Negative is downhill.
    pub slope: f32,
    /// The seconds since the last look at the path began, or since the walker set off.
    pub since_path: f32,
    /// The mean pull of the targets that stand out most.
    pub distraction: f32,
    /// The drift rate as the walker decided, in evidence a second. Positive favours the path.
    pub drift: f32,
    /// The metres along the path at which the walker looks, if the path won.
    pub ahead: Option<f32>,
}
