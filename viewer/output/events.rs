//! Formats events as JSON Lines, for `--events`.

use lookalive_engine::{Candidate, Datum, Diagnostic, Event, EventKind, GoalReport, Joint, TaskLayer};
use serde_json::{Value, json};

use super::{measure, time};

/// Returns an event as a JSON object, or `None` for an event that this format leaves out.
pub(super) fn event_as_json(event: &Event, explain: bool) -> Option<Value> {
    let (name, mut fields) = match &event.kind {
        EventKind::Look { agent, at, why, cue, candidates, path, .. } => {
            let mut fields = json!({"agent": agent.as_str(), "at": at.as_deref(), "why": why.name()});
            if let Some(cue) = cue {
                fields["cue"] = cue.name().into();
            }
            if explain {
                fields["candidates"] = candidates.iter().map(candidate_as_json).collect();
            }
            if let Some(path) = path {
                fields["slope"] = json!(measure(path.slope));
                fields["since_path"] = json!(measure(path.since_path));
                fields["distraction"] = json!(measure(path.distraction));
                fields["drift"] = json!(measure(path.drift));
                fields["ahead"] = json!(path.ahead.map(measure));
            }
            ("look", fields)
        }
        EventKind::Task { agent, id, task, layer, state, reason, .. } => {
            let agent = agent.as_str();
            let layer = layer.map(TaskLayer::name);
            let state = state.name();
            (
                "task",
                json!({"agent": agent, "id": id, "task": task, "layer": layer, "state": state, "reason": reason}),
            )
        }
        EventKind::Sense { agent, key, value, .. } => (
            "sense",
            json!({"agent": agent.as_deref(), "key": key.as_str(), "value": reading_as_json(value)}),
        ),
        EventKind::Mood { agent, mood, .. } => {
            ("mood", json!({"agent": agent.as_str(), "mood": mood.as_deref()}))
        }
        EventKind::Resolve { agent, goals, .. } => (
            "resolve",
            json!({"agent": agent.as_str(), "goals": goals.iter().map(goal_as_json).collect::<Value>()}),
        ),
        EventKind::Action { agent, goal, action, state, target, reason, .. } => {
            let agent = agent.as_str();
            let goal = goal.as_str();
            let action = action.as_str();
            let target = reading_as_json(target);
            (
                "action",
                json!({"agent": agent, "goal": goal, "action": action, "state": state.name(), "target": target, "reason": reason}),
            )
        }
        EventKind::Say { agent, text, .. } => {
            ("say", json!({"agent": agent.as_str(), "text": text.as_str()}))
        }
        EventKind::Hit { target, other, position, speed, .. } => (
            "hit",
            json!({"target": target.as_str(), "other": other.as_deref(), "position": position.to_array().map(measure), "speed": measure(*speed)}),
        ),
        EventKind::Print { agent, text, .. } => ("print", json!({"agent": agent.as_deref(), "text": text})),
        EventKind::Reload { file, ok, .. } => ("reload", json!({"file": file, "ok": ok})),
        EventKind::Error(problem) => ("error", problem_as_json(problem)),
        EventKind::Warning(problem) => ("warning", problem_as_json(problem)),
        _ => return None,
    };
    let mut line = json!({"t": time(event.time), "event": name});
    line.as_object_mut()?.append(fields.as_object_mut()?);
    Some(line)
}

pub fn problem_as_json(problem: &Diagnostic) -> Value {
    json!({
        "file": problem.file(),
        "line": problem.line(),
        "column": problem.column(),
        "message": problem.message(),
        "severity": if problem.is_warning() { "warning" } else { "error" },
        "notes": problem.notes(),
    })
}

fn candidate_as_json(candidate: &Candidate) -> Value {
    let mut object = json!({ "name": candidate.name.as_str(), "interest": measure(candidate.interest) });
    for (term, value) in candidate.values() {
        object[term] = json!(measure(value));
    }
    object["joint"] = json!(candidate.joint.map(Joint::name));
    object["salience"] = json!(measure(candidate.salience));
    object["inhibition"] = json!(measure(candidate.inhibition));
    object
}

fn reading_as_json(reading: &Datum) -> Value {
    match reading {
        Datum::Integer(value) => json!(value),
        Datum::Number(value) => json!(value),
        Datum::Thing(_, name) => json!(name.as_str()),
        Datum::Vector(point) => json!(point.to_array().map(measure)),
        _ => Value::Null,
    }
}

fn goal_as_json(goal: &GoalReport) -> Value {
    json!({
        "name": goal.name.as_str(),
        "state": goal.state.name(),
        "cost": goal.cost.map(measure),
        "actions": goal.actions.iter().map(|action| action.as_str()).collect::<Value>(),
        "blocked_by": goal.blocked_by,
    })
}
