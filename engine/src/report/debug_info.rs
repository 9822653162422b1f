//! What goes on inside one agent, for an inspector.

use std::sync::Arc;

use super::decision::Decision;
use super::event::TaskState;
use crate::base::{Datum, Name};
use crate::components::TaskLayer;

/// See [`Stage::inspect`](crate::Stage::inspect). Its texts are for people, and their wording may change.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Insight {
    /// The one that is open, or else the latest. Only with [`Options::explain`](crate::Options).
    pub decision: Option<Arc<Decision>>,
    /// Layer by layer, in the order in which they will run.
    pub tasks: Vec<TaskReport>,
    /// Those of its own script, then of its action's function, then of the scene's script.
    pub strands: Vec<StrandReport>,
    /// As they were last sensed.
    pub keys: Vec<KeyReport>,
    /// Its plan's goals.
    pub goals: Vec<PlanEntry>,
    /// Its plan's actions.
    pub actions: Vec<PlanEntry>,
}

/// A task that has not ended.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TaskReport {
    /// The same as [`Task::id`](crate::Task::id).
    pub id: u64,
    /// Much as a script would write it, such as `walk_to(statue)`.
    pub call: String,
    /// A bundle or a sequence has none.
    pub layer: Option<TaskLayer>,
    /// A task that has been interrupted counts as queued.
    pub state: TaskState,
    /// The unfinished tasks that hold it up.
    pub waits_for: Vec<String>,
}

/// Where a script has got to.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct StrandReport {
    /// Its path from the project's folder.
    pub file: String,
    /// The number and the text of the line at which it pauses, if it does.
    pub line: Option<(usize, String)>,
    /// What it waits for, or that it has ended.
    pub status: String,
}

/// One of an agent's keys.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct KeyReport {
    /// The key.
    pub name: Name,
    /// Its value, and the seconds since that was sensed. `None` until something has needed it.
    pub reading: Option<(Datum, f32)>,
}

/// A goal or an action.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PlanEntry {
    /// Its name in the plan.
    pub name: Name,
    /// Whether the agent is at it now.
    pub is_current: bool,
    /// Each as it is written, with whether it held when its key was last sensed, if that ever was.
    pub conditions: Vec<(String, Option<bool>)>,
}
