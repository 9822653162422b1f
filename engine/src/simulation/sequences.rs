//! The project's sequences, and the one that a scene gives an agent.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Simulation;
use crate::base::{Name, ThingId};
use crate::tasks::{Action, Sequence, Task};

#[derive(Default)]
pub(crate) struct OwnSequence(Option<Task>);

impl Simulation {
    /// An agent's own sequence that has ended starts again if it was edited.
    pub(crate) fn set_sequences(&mut self, sequences: BTreeMap<Name, Arc<Sequence>>) {
        let before = self.tasks.set_sequences(sequences);
        let is_edited = |name: &Name| {
            before.get(name).map(Arc::as_ptr) != self.tasks.sequences.get(name).map(Arc::as_ptr)
        };
        let ended = self.world.query_mut::<&OwnSequence>().into_iter().filter_map(|OwnSequence(task)| {
            let task = task.as_ref()?;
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

    pub(crate) fn give_sequence(&mut self, agent: ThingId, name: Option<Name>) {
        let Ok(OwnSequence(before)) = self.world.query_one_mut::<&mut OwnSequence>(agent.0) else { return };
        if let Some(task) = before.take() {
            self.cancel(&task, "the scene gave the agent another sequence");
        }
        let task = name.and_then(|name| self.queue(agent, Action::RunSequence(name)).ok());
        self.put(agent, Some(OwnSequence(task)));
    }
}
