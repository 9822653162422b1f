//! The record of what a script has done to the scene, which is undone when the script stops.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::base::{AgentId, Place, ThingId};
use crate::report::TaskState;
use crate::simulation::Simulation;
use crate::tasks::Task;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Effects {
    /// The last gaze override that the script gave each agent.
    pub(crate) overrides: BTreeMap<AgentId, Option<Place>>,
    /// The agents whose gaze the script has switched on or off.
    pub(crate) gaze_switched: BTreeSet<ThingId>,
    /// The agents that the script has brought into a conversation.
    pub(crate) talkers: BTreeSet<AgentId>,
    /// The agents whose `speaking` the script has set.
    pub(crate) speakers: BTreeSet<AgentId>,
    tasks: PrunedList<Task>,
    things: PrunedList<ThingId>,
}

/// A list that drops its dead items each time that it has doubled, so that a script can run for ever in bounded memory.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct PrunedList<T> {
    pub(crate) items: Vec<T>,
    prunes_at: u32,
}

impl<T> Default for PrunedList<T> {
    fn default() -> Self {
        Self { items: Vec::new(), prunes_at: 0 }
    }
}

impl<T> PrunedList<T> {
    pub(crate) fn push(&mut self, item: T, is_alive: impl Fn(&T) -> bool) {
        if self.items.len() >= self.prunes_at as usize {
            self.items.retain(is_alive);
            self.prunes_at = (2 * self.items.len() as u32).max(4);
        }
        self.items.push(item);
    }
}

impl Effects {
    pub(crate) fn track_task(&mut self, task: Task) {
        self.tasks.push(task, |task| !task.is_done());
    }

    /// Returns the tasks that the script has queued. Some of the tasks may have ended.
    pub(crate) fn tasks(&self) -> &[Task] {
        &self.tasks.items
    }

    pub(crate) fn has_unfinished_tasks(&self) -> bool {
        self.tasks.items.iter().any(|task| !task.is_done())
    }

    pub(crate) fn last_failed_task(&self) -> Option<&Task> {
        self.tasks.items.iter().rfind(|task| task.state() == TaskState::Failed)
    }

    /// Forgets the things that the script has added, so that [`undo`](Self::undo) leaves them in
    /// the scene.
    pub(crate) fn untrack_things(&mut self) {
        self.things.items.clear();
    }

    pub(crate) fn track_thing(&mut self, thing: ThingId, simulation: &Simulation) {
        self.things.push(thing, |&thing| simulation.exists(Place::Thing(thing)));
    }

    /// Undoes the script's tasks, added things, conversations and gaze switches, and those of its gaze
    /// overrides that nobody has changed since.
    pub(crate) fn undo(&mut self, simulation: &mut Simulation, reason: &str) {
        for task in self.tasks.items.drain(..).rev() {
            simulation.cancel(&task, reason);
        }
        for thing in self.things.items.drain(..) {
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
