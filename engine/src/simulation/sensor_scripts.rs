//! Calls the functions of a sensors file's script, with `created` and `update` before them.

use super::{Origin, Simulation};
use crate::base::{AgentId, Name, Place};
use crate::config::Diagnostic;
use crate::sensors::Reading;

/// One call of a function in a sensors file's script.
#[cfg_attr(not(feature = "script"), expect(dead_code, reason = "only scripts are called"))]
pub(crate) struct SensorCall<'a> {
    pub(crate) file: &'a Name,
    pub(crate) function: &'a Name,
    /// `None` for a global key, `created` and `update`.
    pub(crate) agent: Option<AgentId>,
    pub(crate) question: Question,
}

#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "script"), expect(dead_code, reason = "only scripts are called"))]
pub(crate) enum Question {
    /// `created` or `update`, which the script need not have.
    Nothing,
    Value,
    Target {
        previous: Option<Place>,
    },
    /// Answered with 1 or 0.
    IsDue {
        age_seconds: f64,
    },
}

pub(crate) trait SensorScripts {
    fn call(&mut self, simulation: &mut Simulation, call: SensorCall<'_>) -> Result<Reading, Diagnostic>;
}

/// `file` is an index of those in use.
impl Simulation {
    /// Calls `created` for files that are new, whether or not a key is needed.
    pub(crate) fn create_sensors(&mut self, scripts: &mut dyn SensorScripts) {
        for file in 0..self.sensors.in_use.len() {
            self.ensure_created(file, scripts);
        }
    }

    /// Gives whether the file has a script that is fit to be called.
    pub(crate) fn ensure_created(&mut self, file: usize, scripts: &mut dyn SensorScripts) -> bool {
        let used = &mut self.sensors.in_use[file];
        if used.created.is_none() && used.records.file.script.is_some() {
            used.created = Some(true);
            let answer = self.call(file, &"created".into(), None, Question::Nothing, scripts);
            self.sensors.in_use[file].created = Some(answer.is_some());
        }
        self.sensors.in_use[file].created == Some(true)
    }

    /// The same, in this tick.
    pub(crate) fn ensure_updated(&mut self, file: usize, scripts: &mut dyn SensorScripts) -> bool {
        let now = self.clock.now();
        if self.ensure_created(file, scripts)
            && self.sensors.in_use[file].updated.is_none_or(|(tick, _)| tick != now)
        {
            self.sensors.in_use[file].updated = Some((now, true));
            let answer = self.call(file, &"update".into(), None, Question::Nothing, scripts);
            self.sensors.in_use[file].updated = Some((now, answer.is_some()));
        }
        self.sensors.in_use[file].updated == Some((now, true))
    }

    /// `None` after a fault.
    pub(crate) fn call(
        &mut self,
        file: usize,
        function: &Name,
        agent: Option<AgentId>,
        question: Question,
        scripts: &mut dyn SensorScripts,
    ) -> Option<Reading> {
        let file = self.sensors.in_use[file].records.file.name.clone();
        match scripts.call(self, SensorCall { file: &file, function, agent, question }) {
            Ok(reading) => return Some(reading),
            // What a ring's missing keys make a function do is not a second fault.
            Err(_) if self.sensing.is_void() => {}
            Err(problem) => self.fault(Origin::Sensors(file), function, problem),
        }
        None
    }
}
