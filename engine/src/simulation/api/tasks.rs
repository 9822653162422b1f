//! The calls that queue, change and end tasks.

use crate::base::{SECONDS, ThingId};
use crate::body::{Animator, with_animator};
use crate::components::ThingKind;
use crate::navigation::{HostMovement, OnRoute};
use crate::simulation::error::{checked, checked_point};
use crate::simulation::{Error, ErrorKind, Simulation, refused_as};
use crate::tasks::{
    Action, Assignment, DISTANCE, Modifier, Outcome, PerformerKind, RATE, Refusal, SHARE, Task, TaskQueue,
};

impl Simulation {
    /// Queues a task, which can start in the next tick. Most tasks are for agents. A target or an obstacle takes
    /// [`Action::MoveTo`] and [`Action::TurnBy`], and a door takes [`Action::Open`] and [`Action::Close`].
    pub fn queue(&mut self, performer: impl Into<ThingId>, action: Action) -> Result<Task, Error> {
        let performer = performer.into();
        // A removed thing is not refused here. It fails the task instead, just as if it were removed a moment later.
        if let Action::Host(name, _) = &action {
            if let Some(message) = self.extensions.tasks.lacks(name) {
                return Err(refused_as(ErrorKind::UnknownName, message));
            }
        } else if action.things().any(|thing| thing == performer) {
            return Err(Error::AboutItself);
        }
        if let Some(point) = action.point() {
            checked_point(point)?;
        }
        for (parameter, number) in action.numbers() {
            if let Some((what, range)) = parameter.range() {
                checked(what, range, number)?;
            }
        }
        match (action.def().performer, self.as_agent(performer)) {
            (PerformerKind::Agent, agent) => drop(agent?),
            (PerformerKind::AgentOrProp, Ok(_)) => {}
            (PerformerKind::Prop | PerformerKind::AgentOrProp, _) => self.make_movable(performer)?,
            (PerformerKind::Door, _) => {
                drop(self.door_mut(performer)?);
                self.give_task_queue(performer);
            }
        }
        let problem = |animator: &mut Animator| match &action {
            Action::Play(clip, _)
                if !animator.is_standing_in()
                    && self.extensions.tasks.executor(&action, performer, &self.world).is_none() =>
            {
                animator.clip_seconds(clip).err()
            }
            // A game's own character may have any expression.
            Action::Express(name, _)
                if animator.is_cast || !self.world.satisfies::<&HostMovement>(performer.0) =>
            {
                animator.lacks_expression(name)
            }
            _ => None,
        };
        if let Some(message) = with_animator(&self.world, performer, problem).flatten() {
            return Err(refused_as(ErrorKind::UnknownName, message));
        }
        self.tasks.queue(&self.world, performer, action).map_err(|refusal| to_error(refusal, None))
    }

    /// Combines several tasks that have not started into one task. The tasks run in turn, up to the first that fails.
    ///
    /// The bundle belongs to the first task's performer. Returns `None` if there are no tasks.
    pub fn bundle(&mut self, tasks: Vec<Task>) -> Result<Option<Task>, Error> {
        let Some(performer) = tasks.first().map(Task::performer) else { return Ok(None) };
        self.tasks.bundle(&self.world, performer, tasks).map(Some).map_err(|refusal| to_error(refusal, None))
    }

    /// Applies a modifier to a task that has not started.
    pub fn modify(&mut self, task: &Task, modifier: Modifier) -> Result<(), Error> {
        match modifier {
            Modifier::Timeout(seconds) => checked("seconds", SECONDS, seconds)?,
            Modifier::Speed(speed) => checked("a speed", RATE, speed)?,
            Modifier::Head(share) => checked("a share", SHARE, share)?,
            Modifier::Within(metres) => checked("a distance", DISTANCE, metres)?,
            _ => 0.0,
        };
        let subject = Some((modifier.name(), task.action().def().name));
        self.tasks.modify(&self.world, task, &modifier).map_err(|refusal| to_error(refusal, subject))
    }

    /// Returns one of a thing's tasks by its [id](Task::id), unless the task has ended. A game finds its tasks again this
    /// way after [`Stage::load`](crate::Stage::load).
    pub fn task(&self, performer: impl Into<ThingId>, id: u64) -> Option<Task> {
        self.tasks.tasks_of(&self.world, performer.into()).into_iter().find(|task| task.id() == id)
    }

    /// Cancels a task, unless the task has ended.
    pub fn cancel(&mut self, task: &Task, reason: &str) {
        self.end(task, Outcome::Cancelled(reason.to_owned()));
    }

    /// Cancels all of a thing's tasks.
    pub fn cancel_all(&mut self, performer: impl Into<ThingId>, reason: &str) {
        for task in self.tasks.tasks_of(&self.world, performer.into()).iter() {
            self.cancel(task, reason);
        }
    }

    /// Returns the tasks that the game should be carrying out now. See [`Project::add_task`](crate::Project::add_task).
    ///
    /// Each task is listed from its start until [`finish`](Self::finish). A task that leaves the list sooner was
    /// cancelled, timed out or interrupted, and the game should stop carrying it out.
    pub fn assignments(&self) -> Vec<Assignment> {
        self.tasks.assignments(&self.world, self.clock)
    }

    /// Reports that an assignment is done, or why it failed. A task that has already ended keeps its outcome.
    pub fn finish(&mut self, task: &Task, result: Result<(), String>) {
        if result.is_err() || !self.tasks.end_host_walk(task, &self.world) {
            self.end(task, result.map_or_else(Outcome::Failed, |()| Outcome::Succeeded));
        }
    }

    /// Has the engine carry out an assignment after all. A game that has taken over `play`, and has no clip named `nod`,
    /// gets the built-in nod this way.
    pub fn hand_back(&mut self, task: &Task) {
        self.tasks.take_back(task, &self.world);
    }

    fn end(&mut self, task: &Task, outcome: Outcome) {
        self.with_tasks(|runner, context| runner.end(context, task, outcome));
    }

    fn make_movable(&mut self, prop: ThingId) -> Result<(), Error> {
        if !matches!(self.thing(prop)?.kind, ThingKind::Target | ThingKind::Obstacle) {
            return Err(self.lacking(prop, ThingKind::Target));
        }
        self.put::<OnRoute>(prop, None);
        self.give_task_queue(prop);
        Ok(())
    }

    /// Few things other than agents ever have a task, so those things start without a queue.
    fn give_task_queue(&mut self, thing: ThingId) {
        if !self.world.satisfies::<&TaskQueue>(thing.0) {
            self.put(thing, Some(TaskQueue::default()));
            self.mark_movable(thing);
        }
    }
}

fn to_error(refusal: Refusal, subject: Option<(&'static str, &'static str)>) -> Error {
    match (refusal, subject) {
        (Refusal::Unsuited, Some((what, to))) => Error::Unsuited { what, to },
        (Refusal::Started | Refusal::Unsuited, _) => Error::TaskStarted,
        (Refusal::TooMany, _) => Error::TooManyTasks,
        (Refusal::TooDeep(most), _) => refused_as(
            ErrorKind::LimitReached,
            format!("bundles are inside each other more than {most} deep"),
        ),
        (Refusal::Removed, _) => Error::Removed,
    }
}
