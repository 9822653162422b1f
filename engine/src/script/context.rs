//! What a script has in hand while it runs.

use std::collections::BTreeMap;
use std::rc::Rc;

use rhai::EvalAltResult;

use super::bindings::Handle;
use super::{Program, fiber};
use crate::simulation::Simulation;
use crate::tasks::Task;
use crate::world::{AgentId, Place, Stream};

pub(super) type Fallible<T> = Result<T, Box<EvalAltResult>>;

/// Rhai operations between two pauses.
pub(super) const MOST_OPERATIONS: u64 = 1_000_000;

/// What belongs to one run of one script.
pub(super) struct ScriptState {
    pub(super) me: Option<Handle>,
    pub(super) program: Rc<Program>,
    pub(super) random: Stream,
    tasks: Vec<Task>,
    /// The last override that it gave each agent.
    pub(super) overrides: BTreeMap<AgentId, Option<Place>>,
}

impl ScriptState {
    pub(super) fn new(me: Option<Handle>, program: Rc<Program>, random: Stream) -> Self {
        Self { me, program, random, tasks: Vec::new(), overrides: BTreeMap::new() }
    }

    pub(super) fn own(&mut self, task: Task) {
        if self.tasks.len() == self.tasks.capacity() {
            self.tasks.retain(|task| !task.is_done());
            self.tasks.reserve(self.tasks.len());
        }
        self.tasks.push(task);
    }

    /// Cancels its unfinished tasks, and takes back the overrides that nobody has changed since.
    pub(super) fn withdraw(&mut self, simulation: &mut Simulation, reason: &str) {
        self.tasks.drain(..).for_each(|task| simulation.cancel(&task, reason));
        for (agent, place) in std::mem::take(&mut self.overrides) {
            let place = place.filter(|&place| simulation.exists(place));
            if simulation.agent(agent).is_ok_and(|state| state.gaze_override == place) {
                simulation.restore_gaze_override(agent);
            }
        }
    }
}

/// Why a script is being stopped from outside.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Overrun {
    Operations,
    Stack,
}

pub(super) struct Context<'a> {
    pub(super) simulation: &'a mut Simulation,
    pub(super) script: &'a mut ScriptState,
    operations: u64,
    pub(super) overrun: Option<Overrun>,
}

impl<'a> Context<'a> {
    pub(super) fn new(simulation: &'a mut Simulation, script: &'a mut ScriptState) -> Self {
        Self { simulation, script, operations: 0, overrun: None }
    }

    /// Counts work against the script's limit. An overrun is for good, as Rhai swallows some errors.
    pub(super) fn spend(&mut self, operations: u64) {
        self.operations += operations;
        if self.operations > MOST_OPERATIONS {
            self.overrun.get_or_insert(Overrun::Operations);
        } else if fiber::is_stack_low() {
            self.overrun.get_or_insert(Overrun::Stack);
        }
    }
}

/// A mistake in a script, in the designer's terms.
pub(super) struct Mistake(pub(super) String);

impl From<crate::simulation::Error> for Mistake {
    fn from(error: crate::simulation::Error) -> Self {
        Self(error.to_string())
    }
}

impl From<Mistake> for Box<EvalAltResult> {
    fn from(mistake: Mistake) -> Self {
        mistake.0.into()
    }
}

/// The body of a binding.
pub(super) fn in_script<T>(work: impl FnOnce(&mut Context<'_>) -> Result<T, Mistake>) -> Fallible<T> {
    match fiber::with_context(work) {
        Some(result) => Ok(result?),
        None => Err(EvalAltResult::ErrorTerminated(().into(), rhai::Position::NONE).into()),
    }
}
