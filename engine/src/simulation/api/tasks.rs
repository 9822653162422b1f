//! Queueing, changing and ending tasks.

use crate::base::{SECONDS, ThingId};
use crate::body::Body;
use crate::components::ThingKind;
use crate::navigation::OnRoute;
use crate::simulation::error::{checked, checked_point};
use crate::simulation::{Error, Simulation, refused};
use crate::spatial::Collider;
use crate::tasks::{
    Action, Assignment, DISTANCE, Modifier, Outcome, PerformerKind, RATE, Refusal, Task, TaskQueue,
    assignments, note_arrival,
};

impl Simulation {
    /// Queues a task for an agent, or an [`Action::MoveTo`] for a target. It can start in the next tick.
    pub fn queue(&mut self, performer: impl Into<ThingId>, action: Action) -> Result<Task, Error> {
        let performer = performer.into();
        // A thing that has gone fails the task instead, just as if it went a moment later.
        if let Action::Host(name, _) = &action {
            self.extensions.tasks.lacks(name).map_or(Ok(()), |message| Err(refused(message)))?;
        } else if action.things().any(|thing| thing == performer) {
            return Err(Error::AboutItself);
        }
        action.point().map(checked_point).transpose()?;
        for (parameter, number) in action.numbers() {
            parameter.range().map(|(what, range)| checked(what, range, number)).transpose()?;
        }
        if action.def().performer == PerformerKind::Target {
            self.make_movable(performer)?;
        } else {
            self.as_agent(performer)?;
        }
        if let (Action::Play(clip, _), Ok(body)) = (&action, self.world.get::<&Body>(performer.0))
            && !body.is_standing_in()
            && self.extensions.tasks.executor(&action, performer, &self.world).is_none()
        {
            body.clip_seconds(clip).map_err(refused)?;
        }
        self.tasks.queue(&self.world, performer, action).map_err(|refusal| explain(refusal, None))
    }

    /// Makes one task of several that have not started. They run in turn, up to the first that fails.
    ///
    /// It belongs to the first one's performer. `None` if there are no tasks.
    pub fn bundle(&mut self, tasks: Vec<Task>) -> Result<Option<Task>, Error> {
        let performer = tasks.first().map(Task::performer);
        performer
            .map(|performer| self.tasks.bundle(&self.world, performer, tasks))
            .transpose()
            .map_err(|refusal| explain(refusal, None))
    }

    /// Changes a task that has not started.
    pub fn modify(&mut self, task: &Task, modifier: Modifier) -> Result<(), Error> {
        match modifier {
            Modifier::Timeout(seconds) => checked("seconds", SECONDS, seconds)?,
            Modifier::Speed(speed) => checked("a speed", RATE, speed)?,
            Modifier::Within(metres) => checked("a distance", DISTANCE, metres)?,
            _ => 0.0,
        };
        let subject = Some((modifier.name(), task.action().def().name));
        self.tasks.modify(&self.world, task, &modifier).map_err(|refusal| explain(refusal, subject))
    }

    /// Calls a task off, unless it has ended.
    pub fn cancel(&mut self, task: &Task, reason: &str) {
        self.end(task, Outcome::Cancelled(reason.to_owned()));
    }

    /// Calls off all of a thing's tasks.
    pub fn cancel_all(&mut self, performer: impl Into<ThingId>, reason: &str) {
        self.tasks.tasks_of(&self.world, performer.into()).iter().for_each(|task| self.cancel(task, reason));
    }

    /// The tasks that the game should be carrying out now: see [`Project::add_task`](crate::Project::add_task).
    ///
    /// Each is listed from its start until [`finish`](Self::finish). One that drops out of the list
    /// sooner was cancelled, timed out or interrupted, and the game should stop doing it.
    pub fn assignments(&self) -> Vec<Assignment> {
        assignments(&self.world)
    }

    /// Reports an assignment as done, or gives the reason why it failed. A task that has ended stays as it is.
    pub fn finish(&mut self, task: &Task, result: Result<(), String>) {
        if result.is_err() || !note_arrival(task, &self.world) {
            self.end(task, result.map_or_else(Outcome::Failed, |()| Outcome::Succeeded));
        }
    }

    fn end(&mut self, task: &Task, outcome: Outcome) {
        self.with_tasks(|runner, context| runner.end(context, task, outcome));
    }

    /// Few targets ever move by a task, so only those get queues.
    fn make_movable(&mut self, target: ThingId) -> Result<(), Error> {
        if self.thing(target)?.kind != ThingKind::Target {
            return Err(self.lacking(target, ThingKind::Target));
        }
        if self.part_mut::<Collider>(target)?.is_solid {
            return Err(Error::Unsuited { what: "move_to", to: "a solid target" });
        }
        self.put::<OnRoute>(target, None);
        if !self.world.satisfies::<&TaskQueue>(target.0) {
            self.put(target, Some(TaskQueue::default()));
        }
        Ok(())
    }
}

fn explain(refusal: Refusal, subject: Option<(&'static str, &'static str)>) -> Error {
    match (refusal, subject) {
        (Refusal::Unsuited, Some((what, to))) => Error::Unsuited { what, to },
        (Refusal::Started | Refusal::Unsuited, _) => Error::TaskStarted,
        (Refusal::TooMany, _) => Error::TooManyTasks,
        (Refusal::TooDeep(most), _) => {
            crate::simulation::refused(format!("bundles are inside each other more than {most} deep"))
        }
        (Refusal::Removed, _) => Error::Removed,
    }
}
