//! What a script has in hand while it runs.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::rc::Rc;

use rhai::{Dynamic, Engine, EvalAltResult};

use super::callback::{Entry, SharedCallback};
use super::debug_info::Pause;
use super::fiber;
use super::functions::Functions;
use super::handle::Handle;
use super::memory::{Frames, Holding, MemoryBudget};
use super::value_limits::Sampling;
use crate::base::{AgentId, Data, Datum, Name, Place, Purpose, Rng, ThingId, stream};
use crate::components::SignalSet;
use crate::report::TaskState;
use crate::script::Program;
use crate::script::limits::MAX_OPERATIONS;
use crate::simulation::Simulation;
use crate::tasks::Task;

pub(crate) type Fallible<T> = Result<T, Box<EvalAltResult>>;

/// For a script that has already run away for several agents.
const MAX_OPERATIONS_OF_A_RUNAWAY: u64 = 20_000;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Access {
    /// An agent's script, the scene's, or an action.
    ReadWrite,
    /// A sensor, or the top of a file of functions. It can neither wait nor change the world.
    ReadOnly,
}

/// What belongs to one run of one script.
pub(crate) struct ScriptState {
    pub(crate) me: Option<Handle>,
    pub(crate) program: Rc<Program>,
    pub(crate) role: Access,
    /// What its function gave, if it began in one.
    pub(crate) returned: Option<Dynamic>,
    pub(crate) random: Rng,
    pub(crate) unstarted: VecDeque<Entry>,
    pub(crate) handlers: Vec<(Name, SharedCallback)>,
    pub(crate) checkpoint: Option<(Datum, Holding)>,
    /// The engine's events that it has ever listened for. It misses none between two calls of `wait_event`.
    pub(crate) subscribed: SignalSet,
    /// The last override that it gave each agent.
    pub(crate) overrides: BTreeMap<AgentId, Option<Place>>,
    /// The agents whose gaze it has switched on or off.
    pub(crate) switched: BTreeSet<ThingId>,
    /// The agents that it has brought into a conversation, and those whose `speaking` it has set.
    pub(crate) talkers: BTreeSet<AgentId>,
    pub(crate) speakers: BTreeSet<AgentId>,
    pub(crate) sampling: Sampling,
    tasks: Vec<Task>,
    things: Vec<ThingId>,
}

/// Drops what has ended before the list would grow, so that a script may run for ever.
fn push_pruning<T>(list: &mut Vec<T>, item: T, is_alive: impl Fn(&T) -> bool) {
    if list.len() == list.capacity() {
        list.retain(is_alive);
        list.reserve(list.len());
    }
    list.push(item);
}

impl ScriptState {
    /// From the top.
    pub(crate) fn new(me: Option<Handle>, program: Rc<Program>, seed: u64) -> Self {
        let random = stream(seed, me.as_ref().map_or("", |me| &me.name), Purpose::Script);
        Self::starting_at(Entry::Top, Access::ReadWrite, me, program, random)
    }

    pub(crate) fn starting_at(
        entry: Entry,
        role: Access,
        me: Option<Handle>,
        program: Rc<Program>,
        random: Rng,
    ) -> Self {
        Self {
            me,
            program,
            role,
            returned: None,
            random,
            unstarted: VecDeque::from([entry]),
            handlers: Vec::new(),
            checkpoint: None,
            subscribed: SignalSet::default(),
            overrides: BTreeMap::new(),
            switched: BTreeSet::new(),
            talkers: BTreeSet::new(),
            speakers: BTreeSet::new(),
            sampling: Sampling::default(),
            tasks: Vec::new(),
            things: Vec::new(),
        }
    }

    pub(crate) fn own(&mut self, task: Task) {
        push_pruning(&mut self.tasks, task, |task| !task.is_done());
    }

    /// Some of them may have ended.
    pub(crate) fn tasks(&self) -> &[Task] {
        &self.tasks
    }

    pub(crate) fn has_unfinished_tasks(&self) -> bool {
        self.tasks.iter().any(|task| !task.is_done())
    }

    pub(crate) fn last_failed_task(&self) -> Option<&Task> {
        self.tasks.iter().rfind(|task| task.state() == TaskState::Failed)
    }

    /// They stay when the rest is withdrawn.
    pub(crate) fn disown_things(&mut self) {
        self.things.clear();
    }

    pub(crate) fn own_thing(&mut self, thing: ThingId, simulation: &Simulation) {
        push_pruning(&mut self.things, thing, |&thing| simulation.exists(Place::Thing(thing)));
    }

    /// Takes back its tasks, handlers, added things, conversations and gaze switches, and the overrides
    /// that nobody has changed since.
    pub(crate) fn withdraw(&mut self, simulation: &mut Simulation, reason: &str) {
        self.unstarted.clear();
        self.handlers.clear();
        self.tasks.drain(..).rev().for_each(|task| simulation.cancel(&task, reason));
        self.things.drain(..).for_each(|thing| simulation.remove(thing));
        std::mem::take(&mut self.switched)
            .into_iter()
            .for_each(|agent| simulation.restore_gaze_switch(agent));
        std::mem::take(&mut self.talkers).into_iter().for_each(|agent| simulation.end_talk(agent));
        for agent in std::mem::take(&mut self.speakers) {
            // It may have been removed.
            simulation.set_speaking(agent, false).ok();
        }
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
pub(crate) enum Overrun {
    Operations,
    Stack,
    /// Of one value.
    Size,
    Depth,
    /// Of all scripts together.
    Memory,
}

/// What all the scripts of a scene have in common.
pub(crate) struct Shared {
    pub(crate) engine: Rc<Engine>,
    /// By the name of the sensors file, and of the plan.
    pub(crate) sensors: BTreeMap<Name, Functions>,
    pub(crate) plans: BTreeMap<Name, Functions>,
    pub(crate) programs: BTreeMap<Name, Rc<Program>>,
    /// Agents added in this tick, with the scripts that they are to run.
    pub(crate) spawned: Vec<(Name, Name)>,
    pub(crate) live_strands: usize,
    /// The memory of each event that scripts have sent in this tick.
    pub(crate) signals_sent: Vec<Holding>,
    /// The memory of the large `data` that scripts have given to things.
    pub(crate) data_kept: BTreeMap<ThingId, Holding>,
    pub(crate) memory: MemoryBudget,
    pub(crate) sensor_calls: u64,
}

impl Shared {
    pub(crate) fn new(engine: Rc<Engine>) -> Self {
        Self {
            engine,
            sensors: BTreeMap::new(),
            plans: BTreeMap::new(),
            programs: BTreeMap::new(),
            spawned: Vec::new(),
            live_strands: 0,
            signals_sent: Vec::new(),
            data_kept: BTreeMap::new(),
            memory: MemoryBudget::default(),
            sensor_calls: 0,
        }
    }
}

pub(crate) struct Context<'a> {
    pub(crate) simulation: &'a mut Simulation,
    pub(crate) script: &'a mut ScriptState,
    pub(crate) shared: &'a mut Shared,
    /// For the strand that is being resumed: the data of the event that it waited for.
    pub(crate) heard: Option<Datum>,
    /// Where that strand pauses next.
    pub(crate) pause: Pause,
    /// What that strand's variables hold.
    pub(crate) frames: Frames,
    /// Whether the engine's own code runs, so that a panic now is no fault of the script's.
    pub(crate) is_in_engine: bool,
    operations_left: u64,
    pub(crate) overrun: Option<Overrun>,
    /// The latest of the game's functions or tasks to fail, and why.
    pub(crate) host_failure: Option<(String, String)>,
}

impl<'a> Context<'a> {
    pub(crate) fn new(
        simulation: &'a mut Simulation,
        script: &'a mut ScriptState,
        shared: &'a mut Shared,
    ) -> Self {
        Self {
            operations_left: if script.program.is_known_runaway() {
                MAX_OPERATIONS_OF_A_RUNAWAY
            } else {
                MAX_OPERATIONS
            },
            simulation,
            script,
            shared,
            heard: None,
            pause: Pause::AT_START,
            frames: Frames::default(),
            is_in_engine: false,
            overrun: None,
            host_failure: None,
        }
    }

    /// Gives a thing its `data`, which counts against the memory of scripts for as long as the thing has it.
    pub(crate) fn set_data(
        &mut self,
        thing: ThingId,
        data: Data,
        written: &Dynamic,
    ) -> Result<(), ScriptError> {
        let before = self.shared.data_kept.remove(&thing).unwrap_or_default();
        let holding = self.hold([written], before);
        if self.overrun.is_none() {
            self.simulation.set_data(thing, data)?;
            self.shared.data_kept.extend((holding.bytes() > 0).then_some((thing, holding)));
        }
        Ok(())
    }

    /// Counts work against the script's limit. An overrun is for good, as Rhai swallows some errors.
    pub(crate) fn spend(&mut self, operations: u64) {
        self.operations_left = self.operations_left.saturating_sub(operations);
        if self.operations_left == 0 {
            self.overrun.get_or_insert(Overrun::Operations);
        } else if fiber::is_stack_low() {
            self.overrun.get_or_insert(Overrun::Stack);
        }
    }
}

/// A mistake in a script, in the designer's terms.
pub(crate) struct ScriptError(pub(crate) String);

impl From<crate::simulation::Error> for ScriptError {
    fn from(error: crate::simulation::Error) -> Self {
        Self(error.to_string())
    }
}

impl From<ScriptError> for Box<EvalAltResult> {
    fn from(mistake: ScriptError) -> Self {
        mistake.0.into()
    }
}

/// The body of a binding.
pub(crate) fn in_script<T>(work: impl FnOnce(&mut Context<'_>) -> Result<T, ScriptError>) -> Fallible<T> {
    let run = |context: &mut Context<'_>| {
        context.is_in_engine = true;
        let result = context.overrun.is_none().then(|| work(context));
        context.is_in_engine = false;
        result
    };
    match fiber::with_context(run).flatten() {
        Some(result) => Ok(result?),
        None => Err(EvalAltResult::ErrorTerminated(().into(), rhai::Position::NONE).into()),
    }
}

/// The body of a binding that pauses the script or changes the world.
pub(crate) fn acting<T>(work: impl FnOnce(&mut Context<'_>) -> Result<T, ScriptError>) -> Fallible<T> {
    in_script(|context| match context.script.role {
        Access::ReadWrite => work(context),
        Access::ReadOnly => Err(only_observes()),
    })
}

pub(crate) fn only_observes() -> ScriptError {
    ScriptError("a sensor can neither wait nor change the world; do that in an action or a script".into())
}
