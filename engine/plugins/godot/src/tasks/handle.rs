//! The object by which GDScript follows a task, or carries it out.

use std::cell::RefCell;

use godot::prelude::*;
use lookalive_engine::{Assignment, Modifier, Task, TaskLayer, TaskState};

use crate::data::to_variant;
use crate::math::to_vector3;
use crate::stage::{self, Outcome, reported};
use crate::{log, scene_tree, things};

thread_local! {
    /// The tasks whose `finished` has yet to be emitted.
    static AWAITED: RefCell<Vec<Gd<LookaliveTask>>> = RefCell::default();
}

/// One thing for an agent to do, such as a walk or a wave.
///
/// A task starts in the next frame at the earliest. Until then, methods such as `wait_for` and `speed` can change it, and each
/// returns the task. Wait for its end with `await task.finished`.
#[derive(GodotClass)]
#[class(no_init)]
pub struct LookaliveTask {
    /// The task's name in a Rhai script, such as `walk_to`.
    #[var(no_set)]
    name: GString,
    task: Option<Task>,
    /// What the game has been asked to do, as of the latest physics step.
    assignment: Option<Assignment>,
    /// How the task has ended, where the stage does not say: it was refused, its scene is over, or the game's part is done.
    ending: Option<Result<(), String>>,
    base: Base<RefCounted>,
}

#[godot_api]
impl LookaliveTask {
    /// Emitted once, when the task has succeeded, failed or been cancelled.
    #[signal]
    fn finished(succeeded: bool);

    /// Returns the `LookaliveAgent` that is to do the task.
    #[func]
    fn get_agent(&self) -> Option<Gd<Node3D>> {
        things::node_of(self.task.as_ref()?.performer())
    }

    /// Returns the arguments that the task was given.
    #[func]
    fn get_arguments(&self) -> VarArray {
        let action = self.assignment.as_ref().map(|it| &it.action).or(self.task.as_ref().map(Task::action));
        let arguments =
            action.and_then(|action| stage::read(|simulation| Ok(simulation.arguments(action))).ok());
        arguments.iter().flatten().map(to_variant).collect()
    }

    /// For a task that the game carries out, returns the global position of the task's place, or `null`.
    #[func]
    fn get_goal(&self) -> Variant {
        self.assignment
            .as_ref()
            .and_then(|it| it.goal)
            .map(|goal| to_vector3(goal).to_variant())
            .unwrap_or_default()
    }

    /// For a walk that the game carries out, returns the level distance from the goal at which the agent has arrived.
    #[func]
    fn get_arrival_distance(&self) -> f32 {
        self.assignment.as_ref().map_or(0.0, |it| it.within)
    }

    /// For a task that the game carries out, returns the speed of a walk in metres a second, or the speed that any other task was
    /// given, or 1.
    #[func]
    fn get_speed(&self) -> f32 {
        self.assignment.as_ref().and_then(|it| it.speed).unwrap_or(1.0)
    }

    /// For a task that the game carries out, returns the seconds since it started. After `Lookalive.load_game`, the game is given
    /// the task again, with this time as it was.
    #[func]
    fn get_elapsed(&self) -> f32 {
        self.assignment.as_ref().map_or(0.0, |it| it.elapsed)
    }

    /// Returns whether the task has ended.
    #[func]
    fn is_done(&self) -> bool {
        self.result().is_some()
    }

    /// Returns whether the task has ended with success.
    #[func]
    fn has_succeeded(&self) -> bool {
        self.result() == Some(Ok(()))
    }

    /// Returns why the task has failed or been cancelled, or an empty string.
    #[func]
    fn get_reason(&self) -> GString {
        self.result().and_then(Result::err).as_ref().map(GString::from).unwrap_or_default()
    }

    /// Cancels the task, unless it has ended.
    #[func]
    fn cancel(&self) {
        if let Some(task) = self.task.as_ref().filter(|_| !self.is_done()) {
            reported("cancel", stage::change(|simulation| simulation.cancel(task, "the game cancelled it")));
        }
    }

    /// Ends a task that the game carries out, with success.
    #[func]
    pub fn succeed(&mut self) {
        self.finish(Ok(()));
    }

    /// Ends a task that the game carries out, with a failure that scripts can read.
    #[func]
    fn fail(&mut self, reason: GString) {
        self.finish(Err(reason.to_string()));
    }

    /// Holds the task back until another task has ended, on any agent.
    #[func(gd_self)]
    fn wait_for(this: Gd<Self>, other: Gd<Self>) -> Gd<Self> {
        let other = other.bind().task.clone();
        other.map_or(this.clone(), |other| Self::modified(this, "wait_for", Ok(Modifier::WaitFor(other))))
    }

    /// Holds the task back as `wait_for` does, and fails it unless the other task succeeds.
    #[func(gd_self)]
    fn needs(this: Gd<Self>, other: Gd<Self>) -> Gd<Self> {
        let other = other.bind().task.clone();
        if other.is_none() {
            this.bind().cancel();
        }
        other.map_or(this.clone(), |other| Self::modified(this, "needs", Ok(Modifier::Needs(other))))
    }

    /// Moves the task to another queue, such as `left_arm` or `head`. The queues run side by side.
    #[func(gd_self)]
    fn layer(this: Gd<Self>, name: GString) -> Gd<Self> {
        let layer =
            TaskLayer::named(&name.to_string()).ok_or_else(|| format!("there is no layer `{name}`").into());
        Self::modified(this, "layer", layer.map(Modifier::Layer))
    }

    /// Sets the metres a second of a walk, the degrees a second of a turn, or a multiplier for a clip or a look.
    #[func(gd_self)]
    fn speed(this: Gd<Self>, speed: f32) -> Gd<Self> {
        Self::modified(this, "speed", Ok(Modifier::Speed(speed)))
    }

    /// Ends a walk this many metres from its goal.
    #[func(gd_self)]
    fn within(this: Gd<Self>, metres: f32) -> Gd<Self> {
        Self::modified(this, "within", Ok(Modifier::Within(metres)))
    }

    /// Fails the task if it runs for longer than this.
    #[func(gd_self)]
    fn timeout(this: Gd<Self>, seconds: f32) -> Gd<Self> {
        Self::modified(this, "timeout", Ok(Modifier::Timeout(seconds)))
    }

    /// Sets the priority. In a queue, the higher priority goes first.
    #[func(gd_self)]
    fn priority(this: Gd<Self>, priority: i64) -> Gd<Self> {
        Self::modified(this, "priority", Ok(Modifier::Priority(priority)))
    }

    /// Sets the share of a look, from 0 to 1, that the head makes.
    #[func(gd_self)]
    fn head(this: Gd<Self>, share: f32) -> Gd<Self> {
        Self::modified(this, "head", Ok(Modifier::Head(share)))
    }

    /// Lets the task go first. The task that was running resumes afterwards.
    #[func(gd_self)]
    fn interrupt(this: Gd<Self>) -> Gd<Self> {
        Self::modified(this, "interrupt", Ok(Modifier::Interrupt))
    }
}

impl LookaliveTask {
    /// Returns the handle of a task that GDScript has queued. A task that was refused fails, so that an `await` still ends.
    pub fn queued(name: &str, task: Outcome<Task>) -> Gd<Self> {
        let task = task.inspect_err(|error| log::error(name, error));
        let ending = task.as_ref().err().map(|error| Err(error.to_string()));
        Self::awaited(|base| Self { name: name.into(), task: task.ok(), assignment: None, ending, base })
    }

    /// Returns the handle of a task that GDScript is to carry out.
    pub(super) fn assigned(assignment: &Assignment) -> Gd<Self> {
        let (name, task) = (assignment.name().into(), Some(assignment.task.clone()));
        Self::awaited(|base| Self { name, task, assignment: Some(assignment.clone()), ending: None, base })
    }

    fn awaited(init: impl FnOnce(Base<RefCounted>) -> Self) -> Gd<Self> {
        let handle = Gd::from_init_fn(init);
        AWAITED.with_borrow_mut(|all| all.push(handle.clone()));
        handle
    }

    pub(super) fn update(&mut self, assignment: &Assignment) {
        self.assignment = Some(assignment.clone());
    }

    /// Ends the game's part in a task that the stage no longer lists.
    pub(super) fn withdraw(&mut self, reason: &str) {
        self.ending = self.result().or_else(|| Some(Err(reason.into())));
    }

    fn result(&self) -> Option<Result<(), String>> {
        let task = self.task.as_ref().filter(|task| task.is_done());
        let own = task.map(|task| match task.state() {
            TaskState::Succeeded => Ok(()),
            _ => Err(task.reason().unwrap_or_default().into()),
        });
        self.ending.clone().or(own)
    }

    fn finish(&mut self, result: Result<(), String>) {
        if let Some(assignment) = self.assignment.as_ref().filter(|_| !self.is_done()) {
            reported(
                "finish",
                stage::change(|simulation| simulation.finish(&assignment.task, result.clone())),
            );
            self.ending = Some(result);
        }
    }

    fn modified(this: Gd<Self>, method: &str, modifier: Outcome<Modifier>) -> Gd<Self> {
        let task = this.bind().task.clone();
        if let Some(task) = task {
            reported(
                method,
                modifier.and_then(|it| stage::write(|simulation| Ok(simulation.modify(&task, it)?))),
            );
        }
        this
    }
}

/// Emits `finished` for each task that has ended.
pub fn announce_ends() {
    let ended =
        AWAITED.with_borrow_mut(|all| Vec::from_iter(all.extract_if(.., |task| task.bind().is_done())));
    for mut task in ended {
        let succeeded = task.bind().has_succeeded();
        task.emit_signal("finished", vslice![succeeded]);
        // A lambda that has captured the task would keep it alive for ever.
        scene_tree::disconnect_all(&task.upcast());
    }
}

pub(super) fn withdraw_all(reason: &str) {
    AWAITED.with_borrow_mut(|all| all.iter_mut().for_each(|task| task.bind_mut().withdraw(reason)));
}

pub(super) fn clear() {
    AWAITED.take();
}
