//! The state of one running script, and the record of its effects on the scene.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::rc::Rc;

use rhai::Dynamic;

use super::callback::{Entry, SharedCallback};
use super::handle::Handle;
use super::memory::Reservations;
use super::value_limits::Sampling;
use crate::base::{AgentId, Datum, Name, Place, Purpose, Rng, ThingId, stream};
use crate::components::SignalSet;
use crate::report::TaskState;
use crate::script::Program;
use crate::simulation::Simulation;
use crate::tasks::Task;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Access {
    /// The access of an agent's script, the scene's script, or an action.
    ReadWrite,
    /// The access of a sensor, or of the top level of a file of functions. Such code can neither wait nor change
    /// the world.
    ReadOnly,
}

/// The state of one run of one script, which all its strands share.
pub(crate) struct ScriptState {
    pub(crate) me: Option<Handle>,
    pub(crate) program: Rc<Program>,
    pub(crate) access: Access,
    /// The time in the scene, in seconds, at which the script started from its top.
    pub(crate) started: f64,
    /// The value that the script's function returned, if the script began in a function.
    pub(crate) returned: Option<Dynamic>,
    pub(crate) random: Rng,
    pub(crate) unstarted: VecDeque<Entry>,
    pub(crate) handlers: Vec<(Name, SharedCallback)>,
    pub(crate) checkpoint: Option<(Datum, Reservations)>,
    /// The engine's events that the script has ever listened for. Keeping them means that no event is missed
    /// between two calls of `wait_event`.
    pub(crate) subscribed: SignalSet,
    /// The last gaze override that the script gave each agent.
    pub(crate) overrides: BTreeMap<AgentId, Option<Place>>,
    /// The agents whose gaze the script has switched on or off.
    pub(crate) gaze_switched: BTreeSet<ThingId>,
    /// The agents that the script has brought into a conversation.
    pub(crate) talkers: BTreeSet<AgentId>,
    /// The agents whose `speaking` the script has set.
    pub(crate) speakers: BTreeSet<AgentId>,
    pub(crate) sampling: Sampling,
    tasks: Vec<Task>,
    things: Vec<ThingId>,
}

/// Pushes an item, but first drops the dead items if the list would have to grow. A script can then run for ever in
/// bounded memory.
pub(super) fn push_pruning<T>(list: &mut Vec<T>, item: T, is_alive: impl Fn(&T) -> bool) {
    if list.len() == list.capacity() {
        list.retain(is_alive);
        list.reserve(list.len());
    }
    list.push(item);
}

impl ScriptState {
    /// Creates the state of a script that starts from its top.
    pub(crate) fn new(me: Option<Handle>, program: Rc<Program>, simulation: &Simulation) -> Self {
        let random = stream(simulation.seed(), me.as_ref().map_or("", |me| &me.name), Purpose::Script);
        Self {
            started: simulation.time(),
            ..Self::starting_at(Entry::Top, Access::ReadWrite, me, program, random)
        }
    }

    pub(crate) fn starting_at(
        entry: Entry,
        access: Access,
        me: Option<Handle>,
        program: Rc<Program>,
        random: Rng,
    ) -> Self {
        Self {
            me,
            program,
            access,
            started: 0.0,
            returned: None,
            random,
            unstarted: VecDeque::from([entry]),
            handlers: Vec::new(),
            checkpoint: None,
            subscribed: SignalSet::default(),
            overrides: BTreeMap::new(),
            gaze_switched: BTreeSet::new(),
            talkers: BTreeSet::new(),
            speakers: BTreeSet::new(),
            sampling: Sampling::default(),
            tasks: Vec::new(),
            things: Vec::new(),
        }
    }

    pub(crate) fn track_task(&mut self, task: Task) {
        push_pruning(&mut self.tasks, task, |task| !task.is_done());
    }

    /// Returns the tasks that the script has queued. Some of the tasks may have ended.
    pub(crate) fn tasks(&self) -> &[Task] {
        &self.tasks
    }

    pub(crate) fn has_unfinished_tasks(&self) -> bool {
        self.tasks.iter().any(|task| !task.is_done())
    }

    pub(crate) fn last_failed_task(&self) -> Option<&Task> {
        self.tasks.iter().rfind(|task| task.state() == TaskState::Failed)
    }

    /// Forgets the things that the script has added, so that [`undo_effects`](Self::undo_effects) leaves them in
    /// the scene.
    pub(crate) fn untrack_things(&mut self) {
        self.things.clear();
    }

    pub(crate) fn track_thing(&mut self, thing: ThingId, simulation: &Simulation) {
        push_pruning(&mut self.things, thing, |&thing| simulation.exists(Place::Thing(thing)));
    }

    /// Undoes the script's tasks, handlers, added things, conversations and gaze switches, and those of its gaze
    /// overrides that nobody has changed since.
    pub(crate) fn undo_effects(&mut self, simulation: &mut Simulation, reason: &str) {
        self.unstarted.clear();
        self.handlers.clear();
        for task in self.tasks.drain(..).rev() {
            simulation.cancel(&task, reason);
        }
        for thing in self.things.drain(..) {
            simulation.remove(thing);
        }
        for agent in std::mem::take(&mut self.gaze_switched) {
            simulation.restore_gaze_switch(agent);
        }
        for agent in std::mem::take(&mut self.talkers) {
            simulation.end_talk(agent);
        }
        for agent in std::mem::take(&mut self.speakers) {
            // The error is ignored because the agent may have been removed.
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
