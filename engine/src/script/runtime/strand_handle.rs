//! The value that `start` gives, by which a script cancels a strand.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde::{Deserialize, Serialize};

use super::effects::PrunedList;
use crate::simulation::Simulation;
use crate::tasks::Task;

#[derive(Clone, Default)]
pub(crate) struct StrandHandle(pub(crate) Arc<Mutex<StrandState>>);

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct StrandState {
    is_done: bool,
    /// The tasks that the strand has queued, some of which may have ended.
    tasks: PrunedList<Task>,
}

impl StrandHandle {
    pub(crate) fn state(&self) -> MutexGuard<'_, StrandState> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn is_done(&self) -> bool {
        self.state().is_done
    }

    pub(crate) fn mark_done(&self) {
        self.state().is_done = true;
    }

    pub(crate) fn track_task(&self, task: Task) {
        self.state().tasks.push(task, |task| !task.is_done());
    }

    /// Cancels the strand's tasks. The strand itself is dropped before it would next resume.
    pub(crate) fn cancel(&self, simulation: &mut Simulation) {
        self.mark_done();
        let tasks = std::mem::take(&mut self.state().tasks);
        for task in tasks.items.iter().rev() {
            simulation.cancel(task, "its strand was cancelled");
        }
    }
}
