//! What can be changed about a task before it starts.

use serde::{Deserialize, Serialize};

use super::definition::{DefaultLayer, Output};
use super::{Action, Outcome, Task};
use crate::base::Clock;
use crate::components::TaskLayer;
use crate::config::Number;
use crate::report::TaskState;

/// The range of the modifier `speed`, whichever unit the task gives it.
pub(crate) const RATE: Number = Number::between(0.01, 1000.0);
/// The range of a share or a chance.
pub(crate) const SHARE: Number = Number::between(0.0, 1.0);

/// A change to a task that has not started.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Modifier {
    /// The task blocks its queue until the given task has ended, in whatever way.
    WaitFor(Task),
    /// The task blocks its queue until the given task has ended, and fails unless the given task succeeded.
    Needs(Task),
    /// The task is queued on this layer.
    Layer(TaskLayer),
    /// The task's priority in its queue. A higher priority goes first, and the default is 0.
    Priority(i64),
    /// The task goes first, and the task that was running resumes afterwards.
    Interrupt,
    /// The task fails if it has not ended this many seconds after its start.
    Timeout(f32),
    /// The task's speed: metres a second for a walk, degrees a second for a turn, and a multiple for a clip or
    /// for the head in a look.
    Speed(f32),
    /// A walk ends this many metres from its goal.
    Within(f32),
    /// The share of a look, from 0 to 1, that the head makes from where it is. The eyes make the rest.
    Head(f32),
}

impl Modifier {
    /// Returns the name of the script function that applies the modifier.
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
            Self::Head(_) => "head",
        }
    }

    pub(super) fn suits(&self, action: &Action) -> bool {
        let def = action.def();
        match self {
            Self::WaitFor(_) | Self::Needs(_) | Self::Timeout(_) => true,
            Self::Layer(_) | Self::Priority(_) | Self::Interrupt => def.layer != DefaultLayer::None,
            Self::Speed(_) => def.takes_speed,
            Self::Within(_) => def.takes_within,
            Self::Head(_) => matches!(def.output, Output::Look | Output::Glance),
        }
    }
}

/// Why a task cannot be queued or changed.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Refusal {
    Started,
    Unsuited,
    TooMany,
    /// Bundles would nest more deeply than this limit allows.
    TooDeep(usize),
    Removed,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Dependency {
    WaitsFor,
    Needs,
    /// The other task comes before this task in a bundle.
    Follows,
}

/// The dependencies and the timeout that every task has, whether the task occupies a layer or stands for other tasks.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Preconditions {
    pub(super) waits: Vec<(Dependency, Task)>,
    pub(super) timeout: Option<f32>,
}

impl Preconditions {
    pub(super) fn is_waiting(&self) -> bool {
        self.waits.iter().any(|(_, task)| !task.is_done())
    }

    /// Returns the outcome with which a task ends without starting, if a task that it depends on did not succeed.
    pub(super) fn dependency_failure(&self) -> Option<Outcome> {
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
