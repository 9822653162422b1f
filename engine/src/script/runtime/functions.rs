//! The script of a sensors file or a plan: a file whose functions the engine calls.

use std::collections::BTreeMap;
use std::rc::Rc;

use rhai::{Dynamic, Map};

use super::callback::{Entry, FunctionCall, SharedCallback};
use super::context::{Access, ScriptState, Shared};
use super::convert;
use super::coroutine::{Failure, run_at_once};
use super::handle::Handle;
use crate::base::{Name, Purpose, stream_at};
use crate::config::Diagnostic;
use crate::script::Program;
use crate::sensors::Reading;
use crate::simulation::{Question, SensorCall, SensorScripts, Simulation};

pub(crate) struct Functions {
    pub(crate) program: Rc<Program>,
    /// Its constants and imports, once they have been run.
    prelude: Option<Result<SharedCallback, Diagnostic>>,
    this: Dynamic,
    /// Those that have run away once would do so in every tick, so they are not called again.
    runaways: BTreeMap<Name, Diagnostic>,
}

/// Which of the two lists in [`Shared`].
pub(crate) type FunctionFiles = fn(&mut Shared) -> &mut BTreeMap<Name, Functions>;

const SENSORS: FunctionFiles = |shared| &mut shared.sensors;
pub(crate) const PLANS: FunctionFiles = |shared| &mut shared.plans;

impl Shared {
    /// A file whose program is the same keeps its `this`.
    pub(crate) fn set_functions(
        &mut self,
        sensors: BTreeMap<Name, Rc<Program>>,
        plans: BTreeMap<Name, Rc<Program>>,
    ) {
        for (shelf, programs) in [(SENSORS, sensors), (PLANS, plans)] {
            let mut before = std::mem::take(shelf(self));
            shelf(self).extend(programs.into_iter().map(|(file, program)| {
                let kept = before.remove(&file).filter(|kept| Rc::ptr_eq(&kept.program, &program));
                let fresh = || Functions {
                    program,
                    prelude: None,
                    this: Dynamic::from_map(Map::new()).into_shared(),
                    runaways: BTreeMap::new(),
                };
                (file, kept.unwrap_or_else(fresh))
            }));
        }
    }

    /// With as many of the arguments as the function takes. `None` if there is no such function.
    pub(crate) fn prepare_call(
        &mut self,
        simulation: &mut Simulation,
        (shelf, file): (FunctionFiles, &Name),
        name: &Name,
        mut arguments: Vec<Dynamic>,
    ) -> Option<Result<(Rc<Program>, FunctionCall), Diagnostic>> {
        let functions = shelf(self).get(file)?;
        let program = Rc::clone(&functions.program);
        arguments.truncate(program.parameters_of(name, arguments.len())?);
        if let Some(problem) = functions.runaways.get(name) {
            return Some(Err(problem.clone()));
        }
        let prelude = functions
            .prelude
            .clone()
            .unwrap_or_else(|| self.run_prelude(simulation, (shelf, file), &program));
        Some(
            prelude.map(|prelude| {
                (program, FunctionCall { prelude, name: name.clone(), arguments, this: None })
            }),
        )
    }

    fn run_prelude(
        &mut self,
        simulation: &mut Simulation,
        (shelf, file): (FunctionFiles, &Name),
        program: &Rc<Program>,
    ) -> Result<SharedCallback, Diagnostic> {
        let at = Entry::Prelude.location(program);
        let keep = |shared: &mut Self, prelude: Result<SharedCallback, Diagnostic>| {
            shelf(shared)
                .entry(file.clone())
                .and_modify(|functions| functions.prelude = Some(prelude.clone()));
            prelude
        };
        drop(keep(self, Err(at.problem("a constant cannot rest on one of this file's own sensors"))));
        let random = stream_at(simulation.seed(), "", Purpose::Sensor, file, simulation.clock());
        let state =
            ScriptState::starting_at(Entry::Prelude, Access::ReadOnly, None, Rc::clone(program), random);
        let returned = run_at_once(state, simulation, self).map_err(|failure| failure.problem);
        keep(
            self,
            returned.and_then(|returned| {
                returned.try_cast().ok_or_else(|| at.problem("its constants cannot be worked out"))
            }),
        )
    }

    pub(crate) fn note_failure(
        &mut self,
        (shelf, file): (FunctionFiles, &Name),
        function: &Name,
        failure: Failure,
    ) -> Diagnostic {
        if let Some(functions) = shelf(self).get_mut(file).filter(|_| failure.is_overrun) {
            functions.runaways.insert(function.clone(), failure.problem.clone());
        }
        failure.problem
    }
}

impl SensorScripts for Shared {
    fn call(&mut self, simulation: &mut Simulation, call: SensorCall<'_>) -> Result<Reading, Diagnostic> {
        let SensorCall { file, function, agent, question } = call;
        let me = agent
            .and_then(|agent| Some(Handle { id: agent.into(), name: simulation.name_of(agent.into())? }));
        let agent = me.clone().map(Dynamic::from).into_iter();
        let arguments = match question {
            Question::Nothing => Vec::new(),
            Question::Value => agent.collect(),
            Question::Target { previous } => {
                agent.chain([convert::dynamic(simulation.datum_of(Reading::of_place(previous)))]).collect()
            }
            Question::IsDue { age_seconds } => vec![age_seconds.into()],
        };
        let Some(prepared) = self.prepare_call(simulation, (SENSORS, file), function, arguments) else {
            return Ok(Reading::Missing);
        };
        let (program, call) = prepared?;
        let entry = Entry::Function(FunctionCall {
            this: self.sensors.get(file).map(|functions| functions.this.clone()),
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
        let state = ScriptState::starting_at(entry, Access::ReadOnly, me, Rc::clone(&program), random);
        let returned = run_at_once(state, simulation, self)
            .map_err(|failure| self.note_failure((SENSORS, file), function, failure))?;
        convert::to_reading(simulation, question, &returned).map_err(|mistake| {
            program
                .location_of(function)
                .problem(format!("`{function}` returns the wrong thing: {}", mistake.0))
                .met_by(agent_name.as_deref())
        })
    }
}
