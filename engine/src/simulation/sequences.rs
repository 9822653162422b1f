//! The project's sequences, and the one that a scene gives an agent.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Simulation;
use crate::tasks::{Action, Sequence, Task};
use crate::world::{Name, ThingId};

struct OwnSequence(Task);

impl Simulation {
    /// A running sequence notices its new version by itself. An agent's own that has ended starts again here.
    pub(crate) fn set_sequences(&mut self, sequences: BTreeMap<Name, Arc<Sequence>>) {
        let before = std::mem::replace(&mut self.tasks.sequences, sequences);
        let is_edited = |name: &Name| {
            before.get(name).map(Arc::as_ptr) != self.tasks.sequences.get(name).map(Arc::as_ptr)
        };
        let ended = self.world.query_mut::<&OwnSequence>().into_iter().filter_map(|OwnSequence(task)| {
            match task.action() {
                Action::RunSequence(name) if task.is_done() && is_edited(name) => {
                    Some((task.performer(), name.clone()))
                }
                _ => None,
            }
        });
        for (agent, name) in ended.collect::<Vec<_>>() {
            self.give_sequence(agent, Some(name));
        }
    }

    pub(super) fn give_sequence(&mut self, agent: ThingId, name: Option<Name>) {
        if let Ok(OwnSequence(task)) = self.world.remove_one(agent.0) {
            self.cancel(&task, "the scene gave the agent another sequence");
        }
        let task = name.and_then(|name| self.queue(agent, Action::RunSequence(name)).ok());
        self.put(agent, task.map(OwnSequence));
    }
}
