//! `--events`: JSON Lines.

use lookalive_engine::{Candidate, Diagnostic, Event, EventKind, TaskLayer};
use serde_json::{Value, json};

use super::{measure, time};

/// `None` for an event that this format has no line for.
pub(super) fn event_as_json(event: &Event, explain: bool) -> Option<Value> {
    let (name, mut fields) = match &event.kind {
        EventKind::Look { agent, at, why, candidates, .. } => {
            let mut fields = json!({"agent": agent.as_str(), "at": at.as_deref(), "why": why.name()});
            if explain {
                fields["candidates"] = candidates.iter().map(candidate_as_json).collect();
            }
            ("look", fields)
        }
        EventKind::Task { agent, id, task, layer, state, reason, .. } => {
            let (agent, layer, state) = (agent.as_str(), layer.map(TaskLayer::name), state.name());
            (
                "task",
                json!({"agent": agent, "id": id, "task": task, "layer": layer, "state": state, "reason": reason}),
            )
        }
        EventKind::Say { agent, text, .. } => {
            ("say", json!({"agent": agent.as_str(), "text": text.as_str()}))
        }
        EventKind::Print { agent, text, .. } => ("print", json!({"agent": agent.as_deref(), "text": text})),
        EventKind::Reload { file, ok, .. } => ("reload", json!({"file": file, "ok": ok})),
        EventKind::Error(problem) => ("error", problem_as_json(problem)),
        _ => return None,
    };
    let mut line = json!({"t": time(event.time), "event": name});
    line.as_object_mut()?.append(fields.as_object_mut()?);
    Some(line)
}

pub fn problem_as_json(problem: &Diagnostic) -> Value {
    json!({"file": problem.file(), "line": problem.line(), "column": problem.column(), "message": problem.message()})
}

fn candidate_as_json(candidate: &Candidate) -> Value {
    json!({
        "name": candidate.name.as_str(),
        "interest": measure(candidate.interest),
        "importance": measure(candidate.importance),
        "distance": measure(candidate.distance),
        "time_looked_at": measure(candidate.time_looked_at),
        "novelty": measure(candidate.novelty),
        "motion": measure(candidate.motion),
        "task_relevance": measure(candidate.task_relevance),
        "bonus": measure(candidate.bonus),
    })
}
