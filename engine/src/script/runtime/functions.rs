//! Calls the functions in the script of a sensors file or a plan.

use std::sync::Arc;

use rhai::Dynamic;

use super::callback::{Entry, FunctionCall};
use super::convert;
use super::handle::Handle;
use super::script_state::{Access, ScriptState};
use super::shared_state::{FunctionFileKind, SharedScriptState};
use super::strands::{Failure, run_at_once};
use crate::base::{Name, Purpose, stream_at};
use crate::config::Diagnostic;
use crate::script::Program;
use crate::script::interpreter::Environment;
use crate::sensors::{Question, Reading, SensorCall};
use crate::simulation::{SensorScripts, Simulation};

impl SharedScriptState {
    /// Prepares a call with as many of the arguments as the function takes. Returns `None` if there is no such
    /// function.
    pub(crate) fn prepare_call(
        &mut self,
        simulation: &mut Simulation,
        kind: FunctionFileKind,
        file: &Name,
        name: &Name,
        mut arguments: Vec<Dynamic>,
    ) -> Option<Result<(Arc<Program>, FunctionCall), Diagnostic>> {
        let function_file = self.function_files(kind).get(file)?;
        let program = Arc::clone(&function_file.program);
        arguments.truncate(program.parameters_of(name, arguments.len())?);
        if let Some(problem) = function_file.runaways.get(name) {
            return Some(Err(problem.clone()));
        }
        let prelude = function_file
            .prelude
            .clone()
            .unwrap_or_else(|| self.run_prelude(simulation, kind, file, &program));
        Some(
            prelude.map(|prelude| {
                (program, FunctionCall { prelude, name: name.clone(), arguments, this: None })
            }),
        )
    }

    fn run_prelude(
        &mut self,
        simulation: &mut Simulation,
        kind: FunctionFileKind,
        file: &Name,
        program: &Arc<Program>,
    ) -> Result<Arc<Environment>, Diagnostic> {
        let at = Entry::Top.location(program);
        let keep = |shared: &mut Self, prelude: Result<Arc<Environment>, Diagnostic>| {
            if let Some(function_file) = shared.function_files(kind).get_mut(file) {
                function_file.prelude = Some(prelude.clone());
            }
            prelude
        };
        // A constant that reads one of this file's sensors finds this error, and so does not recurse.
        drop(keep(self, Err(at.problem("a constant cannot rest on one of this file's own sensors"))));
        let random = stream_at(simulation.seed(), "", Purpose::Sensor, file, simulation.clock());
        let state = ScriptState::of_function(Access::ReadOnly, None, Arc::clone(program), random);
        let returned = run_at_once(Entry::Top, state, simulation, self).map_err(|failure| failure.problem);
        keep(
            self,
            returned.and_then(|returned| {
                returned
                    .map(|(_, environment)| environment)
                    .ok_or_else(|| at.problem("its constants cannot be worked out"))
            }),
        )
    }

    pub(crate) fn note_failure(
        &mut self,
        kind: FunctionFileKind,
        file: &Name,
        function: &Name,
        failure: Failure,
    ) -> Diagnostic {
        if let Some(function_file) = self.function_files(kind).get_mut(file).filter(|_| failure.is_overrun) {
            function_file.runaways.insert(function.clone(), failure.problem.clone());
        }
        failure.problem
    }
}

impl SensorScripts for SharedScriptState {
    fn call(&mut self, simulation: &mut Simulation, call: SensorCall<'_>) -> Result<Reading, Diagnostic> {
        let SensorCall { file, function, agent, question } = call;
        let me = agent
            .and_then(|agent| Some(Handle { id: agent.into(), name: simulation.name_of(agent.into())? }));
        let agent = me.clone().map(Dynamic::from).into_iter();
        let arguments = match question {
            Question::Nothing => Vec::new(),
            Question::Value => agent.collect(),
            Question::Target { previous } => agent
                .chain([convert::dynamic(Reading::of_place(previous).to_datum(simulation.world()))])
                .collect(),
            Question::IsDue { age_seconds } => vec![age_seconds.into()],
        };
        let Some(prepared) =
            self.prepare_call(simulation, FunctionFileKind::Sensors, file, function, arguments)
        else {
            return Ok(Reading::Missing);
        };
        let (program, call) = prepared?;
        let entry = Entry::Function(FunctionCall {
            this: self.sensors.get(file).map(|function_file| function_file.this.clone()),
            ..call
        });
        let random = stream_at(
            simulation.seed(),
            me.as_ref().map_or("", |me| &me.name),
            Purpose::Sensor,
            function,
            simulation.clock(),
        );
        let agent_name = me.as_ref().map(|me| me.name.clone());
        let state = ScriptState::of_function(Access::ReadOnly, me, Arc::clone(&program), random);
        let returned = run_at_once(entry, state, simulation, self)
            .map_err(|failure| self.note_failure(FunctionFileKind::Sensors, file, function, failure))?;
        convert::to_reading(simulation, question, &returned.map_or(Dynamic::UNIT, |(value, _)| value))
            .map_err(|error| {
                program
                    .location_of(function)
                    .problem(format!("`{function}` returns the wrong thing: {}", error.0))
                    .met_by(agent_name.as_deref())
            })
    }
}
