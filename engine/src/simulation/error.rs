//! The errors with which a simulation refuses a call, and the checks of arguments.

use glam::Vec3;

use crate::base::{COORDINATE, Name, wrap_degrees};
use crate::components::ThingKind;
use crate::config::{Number, suggest};
use crate::tasks::MAX_TASKS;

/// The reason why a call was refused. A refused call changes nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The handle's thing is no longer in the scene.
    #[error("that thing has been removed")]
    Removed,
    /// The thing is of a kind that lacks what was asked for.
    #[error("`{name}` is {is}, and this needs {needed}")]
    #[non_exhaustive]
    WrongKind {
        /// The thing's name.
        name: Name,
        /// The thing's kind.
        is: ThingKind,
        /// The kind that the call needs.
        needed: ThingKind,
    },
    /// A number is out of range, or is NaN.
    #[error("{what} must be from {range}, not {value}")]
    #[non_exhaustive]
    OutOfRange {
        /// What the number stands for.
        what: &'static str,
        /// The allowed range, in words.
        range: String,
        /// The number that was given.
        value: f32,
    },
    /// A name is unknown or taken, or the thing is not made for what was asked.
    #[error("{message}")]
    #[non_exhaustive]
    Refused {
        /// The cause, with a suggestion if a similar name exists.
        message: String,
        /// What kind of refusal this is.
        kind: ErrorKind,
    },
    /// A task, an override or a conversation names its own agent.
    #[error("an agent's task or look cannot be about itself")]
    AboutItself,
    /// A task can be changed only while it is queued.
    #[error("the task has already started or ended, so it cannot be changed")]
    TaskStarted,
    /// A modifier does not apply to its task, or an action does not apply to its thing.
    #[error("`{what}` does not apply to {to}")]
    #[non_exhaustive]
    Unsuited {
        /// The name of the modifier or the action.
        what: &'static str,
        /// The task or the thing to which the modifier or the action was applied.
        to: &'static str,
    },
    /// The game answers sight queries itself, and this query was made where the game's [`Sight`](crate::Sight) is not
    /// lent.
    #[error("the game's `Sight` is not lent here; ask inside `with_sight`, on the thread that calls it")]
    SightNotLent,
    /// The agent's task queues are full.
    #[error(
        "the agent already has {MAX_TASKS} unfinished tasks; a loop that queues tasks must also `wait` for them"
    )]
    TooManyTasks,
}

/// The kinds of [`Error`] that a game may want to tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A handle's thing is no longer in the scene.
    Removed,
    /// A thing is of a kind that lacks what was asked for.
    WrongKind,
    /// A number is out of range, or is NaN.
    OutOfRange,
    /// No thing, file, task or field has a name that was given.
    UnknownName,
    /// Another thing or file already has the name.
    NameTaken,
    /// The call is for an agent that the game moves, and the engine moves this agent.
    WrongDriver,
    /// The call would exceed a limit, such as that on things or on tasks.
    LimitReached,
    /// A file or a definition that the call needs has a mistake.
    BadFile,
    /// The game's `Sight` is not lent where the call was made.
    SightNotLent,
    /// The call does not suit its thing or its task in any other way.
    Unsuited,
}

impl Error {
    /// Returns the error's kind.
    pub fn kind(&self) -> ErrorKind {
        match self {
            Self::Removed => ErrorKind::Removed,
            Self::WrongKind { .. } => ErrorKind::WrongKind,
            Self::OutOfRange { .. } => ErrorKind::OutOfRange,
            Self::Refused { kind, .. } => *kind,
            Self::AboutItself | Self::TaskStarted | Self::Unsuited { .. } => ErrorKind::Unsuited,
            Self::SightNotLent => ErrorKind::SightNotLent,
            Self::TooManyTasks => ErrorKind::LimitReached,
        }
    }
}

pub(crate) fn checked(what: &'static str, range: Number, value: f32) -> Result<f32, Error> {
    if range.contains(value) {
        Ok(value)
    } else {
        Err(Error::OutOfRange { what, range: range.to_string(), value })
    }
}

pub(crate) fn checked_point(point: Vec3) -> Result<Vec3, Error> {
    for coordinate in point.to_array() {
        checked("a coordinate", COORDINATE, coordinate)?;
    }
    Ok(point)
}

pub(crate) fn refused(message: impl Into<String>) -> Error {
    refused_as(ErrorKind::Unsuited, message)
}

pub(crate) fn refused_as(kind: ErrorKind, message: impl Into<String>) -> Error {
    Error::Refused { message: message.into(), kind }
}

/// Returns the error for a name that is not among the `known` names.
pub(crate) fn unknown<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Error {
    let help = suggest(name, known).map(|help| format!("; {help}")).unwrap_or_default();
    refused_as(ErrorKind::UnknownName, format!("there is no {what} named `{name}`{help}"))
}

pub(crate) fn checked_yaw(degrees: f32) -> Result<f32, Error> {
    // A game's heading may have been summed for hours without wrapping.
    checked("yaw", Number::between(-1e7, 1e7), degrees).map(wrap_degrees)
}
