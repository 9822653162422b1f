//! Queueing, changing and ending tasks.

use super::error::checked;
use super::{Error, Simulation};
use crate::tasks::{Action, Agenda, Job, MOST_TASKS, Outcome, Runner, Task};
use crate::world::{AgentId, Name, SECONDS, TURN, TaskLayer};

impl Simulation {
    /// Queues a task on its action's usual layer. It can start in the next tick.
    pub fn queue(&mut self, agent: AgentId, action: Action) -> Result<Task, Error> {
        // A thing that has gone fails the task instead, just as if it went a moment later.
        match action.place().map(|place| self.check_place(agent, place)) {
            Some(Err(error)) if error != Error::Removed => return Err(error),
            _ => {}
        }
        action.seconds().map(|seconds| checked("seconds", SECONDS, seconds)).transpose()?;
        if let Action::TurnBy(degrees) = action {
            checked("a turn", TURN, degrees)?;
        }
        let (name, agenda) =
            self.world.query_one_mut::<(&Name, &mut Agenda)>(agent.0).map_err(|_| Error::Removed)?;
        if agenda.len() >= MOST_TASKS {
            return Err(Error::TooManyTasks);
        }
        Ok(self.tasks.queue(agenda, agent, name.clone(), action))
    }

    /// Moves a queued task to another layer.
    pub fn set_task_layer(&mut self, task: &Task, layer: TaskLayer) -> Result<(), Error> {
        self.queued_job(task)?.layer = layer;
        Ok(())
    }

    /// A queued task with a higher priority goes first. The default is 0.
    pub fn set_task_priority(&mut self, task: &Task, priority: i64) -> Result<(), Error> {
        self.queued_job(task)?.priority = priority;
        Ok(())
    }

    /// Has a queued task hold its queue until `other` has ended, in whatever way.
    pub fn make_task_wait(&mut self, task: &Task, other: &Task) -> Result<(), Error> {
        self.queued_job(task)?.waits_for.push(other.clone());
        Ok(())
    }

    /// Calls a task off, unless it has ended.
    pub fn cancel(&mut self, task: &Task, reason: &str) {
        self.end(task, Outcome::Cancelled(reason.to_owned()));
    }

    /// Calls off all of an agent's tasks.
    pub fn cancel_all(&mut self, agent: AgentId, reason: &str) {
        let agenda = self.world.query_one_mut::<&Agenda>(agent.0);
        let tasks: Vec<Task> = agenda.into_iter().flat_map(Agenda::tasks).cloned().collect();
        tasks.iter().for_each(|task| self.cancel(task, reason));
    }

    /// Has the host carry out an agent's tasks whose [`Action::name`] is one of `actions`.
    ///
    /// They queue and wait as usual. Once started they are listed by
    /// [`delegated_tasks`](Self::delegated_tasks) until the host calls [`finish`](Self::finish) or
    /// they are cancelled.
    pub fn delegate(&mut self, agent: AgentId, actions: &[&str]) -> Result<(), Error> {
        self.part_mut::<Agenda>(agent.into())?.delegated = actions.iter().map(|&name| name.into()).collect();
        Ok(())
    }

    /// The tasks that the host should be carrying out now.
    pub fn delegated_tasks(&self) -> Vec<Task> {
        self.world.query::<&Agenda>().iter().flat_map(Agenda::with_host).cloned().collect()
    }

    /// Ends a task with success, or with the reason for its failure, unless it has ended.
    pub fn finish(&mut self, task: &Task, result: Result<(), String>) {
        self.end(task, result.map_or_else(Outcome::Failed, |()| Outcome::Succeeded));
    }

    fn end(&mut self, task: &Task, outcome: Outcome) {
        Runner::end(&mut self.world, task, outcome, self.clock, &mut self.events);
    }

    fn queued_job(&mut self, task: &Task) -> Result<&mut Job, Error> {
        let agenda = self.world.query_one_mut::<&mut Agenda>(task.agent().0).map_err(|_| Error::Removed)?;
        self.tasks.amend(agenda, task).ok_or(Error::TaskStarted)
    }
}
