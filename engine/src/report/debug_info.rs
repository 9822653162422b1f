//! What goes on inside one agent, for an inspector.

use std::sync::Arc;

use super::decision::Decision;
use super::event::TaskState;
use crate::base::{AgentId, Datum, Name};
use crate::components::TaskLayer;

/// One agent's state, as [`Stage::inspect`](crate::Stage::inspect) returns it. The texts are for people, and their
/// wording may change.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Insight {
    /// The decision that is being made, or else the latest decision. It is recorded only with
    /// [`Options::explain`](crate::Options).
    pub decision: Option<Arc<Decision>>,
    /// The other agents in the agent's conversation.
    pub partners: Vec<AgentId>,
    /// The agent's unfinished tasks, layer by layer, in the order in which they will run.
    pub tasks: Vec<TaskReport>,
    /// The coroutines of the agent's own script, then of its action's function, then of the scene's script.
    pub strands: Vec<StrandReport>,
    /// The agent's keys, as they were last sensed.
    pub keys: Vec<KeyReport>,
    /// The goals of the agent's plan.
    pub goals: Vec<PlanEntry>,
    /// The actions of the agent's plan.
    pub actions: Vec<PlanEntry>,
}

/// A task that has not ended.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TaskReport {
    /// The task's [`Task::id`](crate::Task::id).
    pub id: u64,
    /// The task, much as a script would write it, such as `walk_to(statue)`.
    pub call: String,
    /// The layer on which the task is queued. A bundle or a sequence has no layer.
    pub layer: Option<TaskLayer>,
    /// The task's state. A task that has been interrupted counts as queued.
    pub state: TaskState,
    /// The unfinished tasks for which this task waits.
    pub waits_for: Vec<String>,
}

/// The state of one coroutine of a script.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct StrandReport {
    /// The script's path from the project's folder.
    pub file: String,
    /// The number and the text of the line at which the coroutine is paused, if it is paused.
    pub line: Option<(usize, String)>,
    /// What the coroutine waits for, or a note that it has ended.
    pub status: String,
}

/// One of an agent's keys.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct KeyReport {
    /// The key's name.
    pub name: Name,
    /// The key's value, and the seconds since the value was sensed. `None` until something has needed the key.
    pub reading: Option<(Datum, f32)>,
    /// Whether the key is a meter of `Awareness`, from 0 to 1.
    pub is_awareness: bool,
}

/// A goal or an action of an agent's plan.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PlanEntry {
    /// The name of the goal or the action in the plan.
    pub name: Name,
    /// Whether the agent is working on this goal or action now.
    pub is_current: bool,
    /// Each condition as it is written, with whether it held when its key was last sensed. The flag is `None` if the
    /// key has never been sensed.
    pub conditions: Vec<(String, Option<bool>)>,
}
