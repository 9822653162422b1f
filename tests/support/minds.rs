//! Sensors and plans for tests, and their events.

use lookalive_engine::{Datum, EventKind, GoalReport, TaskState};

use super::{Play, Setup};

pub const SENSORS: &str = "configs/sensors/test.ron";
pub const FUNCTIONS: &str = "scripts/functions.rhai";
pub const PLAN: &str = "configs/plans/test.ron";
pub const ACTIONS: &str = "scripts/actions.rhai";

/// A key for each name, which reads the agent's data of that name.
pub fn data_keys(names: &str) -> String {
    names.split(' ').map(|name| format!(r#"(key: "{name}", sense: Data("{name}")),"#)).collect()
}

impl Setup {
    /// The sensors file called `test`, with `functions` as its script unless that is empty.
    pub fn sensors(self, keys: &str, functions: &str) -> Self {
        let script = if functions.is_empty() { "" } else { r#"script: "functions","# };
        self.file(SENSORS, format!("Sensors({script} keys: [{keys}])")).file(FUNCTIONS, functions)
    }

    /// The plan called `test`, with `actions` as its script unless that is empty.
    pub fn plan(self, fields: &str, actions: &str) -> Self {
        let script = if actions.is_empty() { "" } else { r#"script: "actions","# };
        self.file(PLAN, format!("Plan({script} {fields})")).file(ACTIONS, actions)
    }
}

impl Play {
    /// As text: a number, a name, a vector or `()`.
    #[track_caller]
    pub fn sense(&mut self, agent: &str, key: &str) -> String {
        match self.stage.sense(self.agent(agent).id, key).unwrap() {
            Datum::Integer(value) => value.to_string(),
            Datum::Number(value) => format!("{value:?}"),
            Datum::Thing(_, name) => name.to_string(),
            Datum::Vector(point) => format!("{point:.1}"),
            _ => "()".into(),
        }
    }

    /// When a key's sensor ran for an agent, or for all if that is empty.
    pub fn sensings(&self, of: &str, wanted: &str) -> Vec<f64> {
        let runs = self.events.iter().filter(|event| {
            matches!(&event.kind, EventKind::Sense { agent, key, .. } if agent.as_deref().unwrap_or("") == of && key.as_str() == wanted)
        });
        runs.map(|event| event.time).collect()
    }

    /// Each action event's time, and text such as `eat started` or `eat failed: why`.
    pub fn timed_actions(&self, of: &str) -> Vec<(f64, String)> {
        let actions = self.events.iter().filter_map(|event| match &event.kind {
            EventKind::Action { agent, action, state, reason, .. } if agent.as_str() == of => {
                assert_eq!(reason.is_some(), matches!(state, TaskState::Failed | TaskState::Cancelled));
                let reason = reason.as_ref().map(|reason| format!(": {reason}")).unwrap_or_default();
                Some((event.time, format!("{action} {}{reason}", state.name())))
            }
            _ => None,
        });
        actions.collect()
    }

    pub fn actions(&self, of: &str) -> Vec<String> {
        self.timed_actions(of).into_iter().map(|(_, text)| text).collect()
    }

    pub fn resolves(&self) -> Vec<&[GoalReport]> {
        let resolves = self.events.iter().filter_map(|event| match &event.kind {
            EventKind::Resolve { goals, .. } => Some(goals.as_slice()),
            _ => None,
        });
        resolves.collect()
    }

    pub fn errors(&self) -> Vec<String> {
        let errors = self.events.iter().filter_map(|event| match &event.kind {
            EventKind::Error(problem) => Some(problem.to_string()),
            EventKind::Warning(problem) => Some(format!("warning: {problem}")),
            _ => None,
        });
        errors.collect()
    }
}
