//! Queueing tasks, and what can be done with one.

use rhai::{Dynamic, Engine};

use super::Handle;
use super::convert::{self, one_of, place, single};
use crate::script::context::{Fallible, Mistake, in_script};
use crate::simulation::Simulation;
use crate::tasks::{Action, Task};
use crate::world::{Clip, TaskLayer};

const CANCELLED: &str = "a script cancelled it";

fn queue(thing: &Handle, action: impl FnOnce(&Simulation) -> Result<Action, Mistake>) -> Fallible<Task> {
    in_script(|context| {
        let (agent, action) = (thing.agent(context)?, action(context.simulation)?);
        let task = context.simulation.queue(agent, action)?;
        context.script.own(task.clone());
        Ok(task)
    })
}

/// Gives the task back, so that calls can be chained.
fn amend(task: Task, change: impl FnOnce(&mut Simulation, &Task) -> Result<(), Mistake>) -> Fallible<Task> {
    in_script(|context| change(context.simulation, &task)).map(|()| task)
}

fn clip(name: &Dynamic) -> Result<Clip, Mistake> {
    one_of("clip", name, &Clip::ALL, Clip::name)
}

pub(super) fn register(engine: &mut Engine) {
    register_actions(engine);
    register_task_methods(engine);
}

fn register_actions(engine: &mut Engine) {
    engine
        .register_fn("walk_to", |me: Handle, to: Dynamic| {
            queue(&me, |scene| Ok(Action::WalkTo(place(scene, &to)?)))
        })
        .register_fn("turn_to", |me: Handle, to: Dynamic| {
            queue(&me, |scene| Ok(Action::TurnTo(place(scene, &to)?)))
        })
        .register_fn("turn_by", |me: Handle, degrees: Dynamic| {
            queue(&me, |_| Ok(Action::TurnBy(single(&degrees)?)))
        })
        .register_fn("idle", |me: Handle, seconds: Dynamic| {
            queue(&me, |_| Ok(Action::Idle(single(&seconds)?)))
        })
        .register_fn("play", |me: Handle, name: Dynamic| {
            queue(&me, |_| clip(&name).map(|clip| Action::Play(clip, clip.seconds())))
        })
        .register_fn("play", |me: Handle, name: Dynamic, seconds: Dynamic| {
            queue(&me, |_| Ok(Action::Play(clip(&name)?, single(&seconds)?)))
        })
        .register_fn("gaze_on", |me: Handle| queue(&me, |_| Ok(Action::GazeOn)))
        .register_fn("gaze_off", |me: Handle| queue(&me, |_| Ok(Action::GazeOff)))
        .register_fn("gaze_for", |me: Handle, seconds: Dynamic| {
            queue(&me, |_| Ok(Action::GazeFor(single(&seconds)?)))
        })
        .register_fn("look_at", |me: Handle, at: Dynamic, seconds: Dynamic| {
            queue(&me, |scene| Ok(Action::LookAt(place(scene, &at)?, single(&seconds)?)))
        })
        .register_fn("cancel_tasks", |me: Handle| {
            in_script(|context| {
                context.simulation.cancel_all(me.agent(context)?, CANCELLED);
                Ok(())
            })
        });
}

fn register_task_methods(engine: &mut Engine) {
    let show = |task: &mut Task| task.to_string();
    engine
        .register_type_with_name::<Task>("task")
        .register_fn("to_string", show)
        .register_fn("to_debug", show)
        .register_fn("==", |a: Task, b: Task| a == b)
        .register_fn("!=", |a: Task, b: Task| a != b)
        .register_get("state", |task: &mut Task| task.state().name())
        .register_get("done", |task: &mut Task| task.is_done())
        .register_get("reason", |task: &mut Task| task.reason().map_or(Dynamic::UNIT, Into::into))
        .register_fn("wait_for", |task: Task, others: Dynamic| {
            amend(task, |scene, task| {
                Ok(convert::tasks(&others)?.iter().try_for_each(|other| scene.make_task_wait(task, other))?)
            })
        })
        .register_fn("layer", |task: Task, name: Dynamic| {
            amend(task, |scene, task| {
                Ok(scene.set_task_layer(task, one_of("layer", &name, &TaskLayer::ALL, TaskLayer::name)?)?)
            })
        })
        .register_fn("priority", |task: Task, priority: Dynamic| {
            amend(task, |scene, task| match convert::number(&priority)? {
                whole if whole.fract() == 0.0 => Ok(scene.set_task_priority(task, whole as i64)?),
                _ => convert::expected("a whole number", &priority),
            })
        })
        .register_fn("cancel", |task: Task| {
            in_script(|context| {
                context.simulation.cancel(&task, CANCELLED);
                Ok(())
            })
        });
}
