//! What can be changed about a task before it starts.

use super::definition::DefaultLayer;
use super::{Action, Outcome, Task};
use crate::base::Clock;
use crate::components::TaskLayer;
use crate::config::Number;
use crate::report::TaskState;

/// Metres that a task, a sensor or a sound may name.
pub(crate) const DISTANCE: Number = Number::between(0.0, 10_000.0);
/// Whatever `speed` stands for.
pub(crate) const RATE: Number = Number::between(0.01, 1000.0);

/// A change to a task that has not started.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Modifier {
    /// It holds its queue until this task has ended, in whatever way.
    WaitFor(Task),
    /// The same, but it fails unless that task succeeded.
    Needs(Task),
    /// Its queue.
    Layer(TaskLayer),
    /// Higher goes first. The default is 0.
    Priority(i64),
    /// It goes first, and the running task resumes after it.
    Interrupt,
    /// It fails if it has not ended this many seconds after its start.
    Timeout(f32),
    /// Metres a second for a walk, degrees a second for a turn, a multiple for a clip.
    Speed(f32),
    /// A walk ends this many metres from its goal.
    Within(f32),
}

impl Modifier {
    /// The name of the script function.
    pub(crate) fn name(&self) -> &'static str {
        match self {
            Self::WaitFor(_) => "wait_for",
            Self::Needs(_) => "needs",
            Self::Layer(_) => "layer",
            Self::Priority(_) => "priority",
            Self::Interrupt => "interrupt",
            Self::Timeout(_) => "timeout",
            Self::Speed(_) => "speed",
            Self::Within(_) => "within",
        }
    }

    pub(super) fn suits(&self, action: &Action) -> bool {
        let def = action.def();
        match self {
            Self::WaitFor(_) | Self::Needs(_) | Self::Timeout(_) => true,
            Self::Layer(_) | Self::Priority(_) | Self::Interrupt => def.layer != DefaultLayer::None,
            Self::Speed(_) => def.takes_speed,
            Self::Within(_) => def.takes_within,
        }
    }
}

/// Why a task cannot be queued or changed.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Refusal {
    Started,
    Unsuited,
    TooMany,
    /// Bundles may nest only so deep.
    TooDeep(usize),
    Removed,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Dependency {
    WaitsFor,
    Needs,
    /// The one before it in a bundle.
    Follows,
}

/// What every task has, whether it occupies a layer or stands for other tasks.
#[derive(Debug, Default)]
pub(super) struct Preconditions {
    pub(super) waits: Vec<(Dependency, Task)>,
    pub(super) timeout: Option<f32>,
}

impl Preconditions {
    pub(super) fn is_held_up(&self) -> bool {
        self.waits.iter().any(|(_, task)| !task.is_done())
    }

    /// How a task ends without starting, if what it depends on went wrong.
    pub(super) fn let_down(&self) -> Option<Outcome> {
        let mut wrong = self.waits.iter().filter(|(dependency, task)| {
            *dependency != Dependency::WaitsFor && task.state() != TaskState::Succeeded
        });
        Some(match wrong.next()? {
            (Dependency::Follows, task) => Outcome::Cancelled(format!("its bundle stopped at {task}")),
            (_, task) => Outcome::Failed(format!("it needs {task}, which did not succeed")),
        })
    }

    pub(super) fn timed_out(&self, task: &Task, clock: Clock) -> Option<Outcome> {
        let (seconds, since) = self.timeout.zip(task.started())?;
        clock.has_passed(seconds, since).then(|| Outcome::Failed(format!("it timed out after {seconds} s")))
    }
}
