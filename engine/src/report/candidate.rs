//! Why a look was chosen, and how each candidate scored.

use super::{PerTerm, ScoreTerm};
use crate::base::Name;
use crate::components::Joint;

/// Why an agent looks where it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Reason {
    /// The draw fell on the most interesting target.
    Highest,
    /// The draw fell on the second most interesting.
    Second,
    /// The draw fell on the third most interesting.
    Third,
    /// The draw fell on any visible target.
    Random,
    /// Idling won the draw or the race, or nothing was visible.
    Idle,
    /// The target won the race.
    Race,
    /// A walker watches its step.
    Path,
    /// A sudden change took the look.
    Capture,
    /// Another agent prompts it. The event's [`Cue`] says how.
    Social,
    /// It is the target of the plan's action.
    Intent,
    /// `gaze_override` or a `look_at` task directs it.
    Override,
    /// An animation, or the host, has the head.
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

    /// As the event log spells it.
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
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cue {
    /// It looks at someone with whom it talks.
    Partner,
    /// It looks away from them for a while, at another target or to one side.
    Pause,
    /// It returns a look.
    LookingBack,
    /// It breaks eye contact, or keeps its eyes off something that it dislikes.
    Avoiding,
    /// It looks where others look or point.
    Following,
}

impl Cue {
    /// As the event log spells it.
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

/// A visible target's interest, and the unweighted terms that it was scored on.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Candidate {
    /// The target.
    pub name: Name,
    /// The weighted sum of the terms, plus the bonus.
    pub interest: f32,
    /// From 1 to 10.
    pub importance: f32,
    /// Metres from the eyes.
    pub distance: f32,
    /// From 0 to 10.
    pub time_looked_at: f32,
    /// From 0 to the personality's `novelty.max`.
    pub novelty: f32,
    /// M: 1 as it appears, starts or changes course, fading to the 0.2 of steady motion. 0 if it is still.
    pub motion: f32,
    /// 1 if a running task is about the target, else 0.
    pub task_relevance: f32,
    /// From `likes` and `attend`.
    pub bonus: f32,
    /// The part of a moving agent that draws the eye.
    pub joint: Option<Joint>,
    /// S: how much it stands out, from 0 to 1.
    pub salience: f32,
    /// ω: what having looked at it adds to its salience. Never above 0.
    pub inhibition: f32,
    pub(crate) values: PerTerm,
    pub(crate) weighted: PerTerm,
}

impl Candidate {
    /// What each term adds to `interest`, with its weight and sign, by the name of its field.
    pub fn terms(&self) -> impl Iterator<Item = (&'static str, f32)> + use<> {
        ScoreTerm::ALL.map(|term| term.def().name).into_iter().zip(self.weighted)
    }

    /// The value of each term before its weight and sign, in the order of [`terms`](Self::terms).
    pub fn values(&self) -> impl Iterator<Item = (&'static str, f32)> + use<> {
        ScoreTerm::ALL.map(|term| term.def().name).into_iter().zip(self.values)
    }

    /// Salience less inhibition, by which it races and distracts from the path.
    pub fn pull(&self) -> f32 {
        self.salience + self.inhibition
    }
}

/// What a walker weighed in choosing between its path and its surroundings.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PathChoice {
    /// The steepest on the way ahead, in degrees. Negative is downhill.
    pub slope: f32,
    /// Seconds since the last look at the path began, or since it set off.
    pub since_path: f32,
    /// The mean pull of the targets that stand out most.
    pub distraction: f32,
    /// Evidence a second as it decided. Positive favours the path.
    pub drift: f32,
    /// Metres along the way at which it looks, if the path won.
    pub ahead: Option<f32>,
}
