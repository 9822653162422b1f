//! What a script has in hand while it runs.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::rc::Rc;

use rhai::{Dynamic, Engine, EvalAltResult};

use super::bindings::Handle;
use super::callback::{Entry, SharedCallback};
use super::functions::Functions;
use super::memory::{Frames, Holding, MemoryBudget};
use super::weight::Sampling;
use super::whereabouts::Pause;
use super::{Program, fiber};
use crate::simulation::Simulation;
use crate::tasks::Task;
use crate::world::{
    AgentId, Data, Datum, Name, Place, Purpose, SignalSet, Stream, TaskState, ThingId, stream,
};

pub(super) type Fallible<T> = Result<T, Box<EvalAltResult>>;

/// Rhai operations that one script, with all its strands, may do in one tick.
pub(super) const MOST_OPERATIONS: u64 = 1_000_000;
/// For a script that has already run away for several agents.
const MOST_OPERATIONS_OF_A_RUNAWAY: u64 = 20_000;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// An agent's script, the scene's, or an action.
    Director,
    /// A sensor, or the top of a file of functions. It can neither wait nor change the world.
    Observer,
}

/// What belongs to one run of one script.
pub(super) struct ScriptState {
    pub(super) me: Option<Handle>,
    pub(super) program: Rc<Program>,
    pub(super) role: Role,
    /// What its function gave, if it began in one.
    pub(super) returned: Option<Dynamic>,
    pub(super) random: Stream,
    pub(super) unstarted: VecDeque<Entry>,
    pub(super) handlers: Vec<(Name, SharedCallback)>,
    pub(super) checkpoint: Option<(Datum, Holding)>,
    /// The engine's events that it has ever listened for. It misses none between two calls of `wait_event`.
    pub(super) subscribed: SignalSet,
    /// The last override that it gave each agent.
    pub(super) overrides: BTreeMap<AgentId, Option<Place>>,
    /// The agents whose gaze it has switched on or off.
    pub(super) switched: BTreeSet<ThingId>,
    /// The agents that it has brought into a conversation, and those whose `speaking` it has set.
    pub(super) talkers: BTreeSet<AgentId>,
    pub(super) speakers: BTreeSet<AgentId>,
    pub(super) sampling: Sampling,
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
    pub(super) fn new(me: Option<Handle>, program: Rc<Program>, seed: u64) -> Self {
        let random = stream(seed, me.as_ref().map_or("", |me| &me.name), Purpose::Script);
        Self::starting_at(Entry::Top, Role::Director, me, program, random)
    }

    pub(super) fn starting_at(
        entry: Entry,
        role: Role,
        me: Option<Handle>,
        program: Rc<Program>,
        random: Stream,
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

    pub(super) fn own(&mut self, task: Task) {
        push_pruning(&mut self.tasks, task, |task| !task.is_done());
    }

    /// Some of them may have ended.
    pub(super) fn tasks(&self) -> &[Task] {
        &self.tasks
    }

    pub(super) fn has_unfinished_tasks(&self) -> bool {
        self.tasks.iter().any(|task| !task.is_done())
    }

    pub(super) fn last_failed_task(&self) -> Option<&Task> {
        self.tasks.iter().rfind(|task| task.state() == TaskState::Failed)
    }

    /// They stay when the rest is withdrawn.
    pub(super) fn disown_things(&mut self) {
        self.things.clear();
    }

    pub(super) fn own_thing(&mut self, thing: ThingId, simulation: &Simulation) {
        push_pruning(&mut self.things, thing, |&thing| simulation.exists(Place::Thing(thing)));
    }

    /// Takes back its tasks, handlers, added things, conversations and gaze switches, and the overrides
    /// that nobody has changed since.
    pub(super) fn withdraw(&mut self, simulation: &mut Simulation, reason: &str) {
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
pub(super) enum Overrun {
    Operations,
    Stack,
    /// Of one value.
    Size,
    Depth,
    /// Of all scripts together.
    Memory,
}

/// What all the scripts of a scene have in common.
pub(super) struct Shared {
    pub(super) engine: Rc<Engine>,
    /// By the name of the sensors file, and of the plan.
    pub(super) sensors: BTreeMap<Name, Functions>,
    pub(super) plans: BTreeMap<Name, Functions>,
    pub(super) programs: BTreeMap<Name, Rc<Program>>,
    /// Agents added in this tick, with the scripts that they are to run.
    pub(super) hired: Vec<(Name, Name)>,
    pub(super) live_strands: usize,
    /// The memory of each event that scripts have sent in this tick.
    pub(super) signals_sent: Vec<Holding>,
    /// The memory of the large `data` that scripts have given to things.
    pub(super) data_kept: BTreeMap<ThingId, Holding>,
    pub(super) memory: MemoryBudget,
    pub(super) sensor_calls: u64,
}

impl Shared {
    pub(super) fn new(engine: Rc<Engine>) -> Self {
        Self {
            engine,
            sensors: BTreeMap::new(),
            plans: BTreeMap::new(),
            programs: BTreeMap::new(),
            hired: Vec::new(),
            live_strands: 0,
            signals_sent: Vec::new(),
            data_kept: BTreeMap::new(),
            memory: MemoryBudget::default(),
            sensor_calls: 0,
        }
    }
}

pub(super) struct Context<'a> {
    pub(super) simulation: &'a mut Simulation,
    pub(super) script: &'a mut ScriptState,
    pub(super) shared: &'a mut Shared,
    /// For the strand that is being resumed: the data of the event that it waited for.
    pub(super) heard: Option<Datum>,
    /// Where that strand pauses next.
    pub(super) pause: Pause,
    /// What that strand's variables hold.
    pub(super) frames: Frames,
    /// Whether the engine's own code runs, so that a panic now is no fault of the script's.
    pub(super) is_in_engine: bool,
    operations_left: u64,
    pub(super) overrun: Option<Overrun>,
    /// The latest of the game's functions or tasks to fail, and why.
    pub(super) host_failure: Option<(String, String)>,
}

impl<'a> Context<'a> {
    pub(super) fn new(
        simulation: &'a mut Simulation,
        script: &'a mut ScriptState,
        shared: &'a mut Shared,
    ) -> Self {
        Self {
            operations_left: if script.program.is_known_runaway() {
                MOST_OPERATIONS_OF_A_RUNAWAY
            } else {
                MOST_OPERATIONS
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
    pub(super) fn set_data(&mut self, thing: ThingId, data: Data, written: &Dynamic) -> Result<(), Mistake> {
        let before = self.shared.data_kept.remove(&thing).unwrap_or_default();
        let holding = self.hold([written], before);
        if self.overrun.is_none() {
            self.simulation.set_data(thing, data)?;
            self.shared.data_kept.extend((holding.bytes() > 0).then_some((thing, holding)));
        }
        Ok(())
    }

    /// Counts work against the script's limit. An overrun is for good, as Rhai swallows some errors.
    pub(super) fn spend(&mut self, operations: u64) {
        self.operations_left = self.operations_left.saturating_sub(operations);
        if self.operations_left == 0 {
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
pub(super) fn acting<T>(work: impl FnOnce(&mut Context<'_>) -> Result<T, Mistake>) -> Fallible<T> {
    in_script(|context| match context.script.role {
        Role::Director => work(context),
        Role::Observer => Err(only_observes()),
    })
}

pub(super) fn only_observes() -> Mistake {
    Mistake("a sensor can neither wait nor change the world; do that in an action or a script".into())
}
