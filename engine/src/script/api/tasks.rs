//! Queueing tasks, and what can be done with one.

use rhai::{Dynamic, Engine};

use super::Handle;
use super::convert::{self, one_of, place, single};
use crate::base::ThingId;
use crate::components::TaskLayer;
use crate::script::runtime::context::{Fallible, ScriptError, acting};
use crate::simulation::Simulation;
use crate::tasks::{Action, Modifier, Task};

const CANCELLED: &str = "a script cancelled it";

type Made<T> = Result<T, ScriptError>;
type OfOne = fn(&Simulation, &Dynamic) -> Made<Action>;
type OfTwo = fn(&Simulation, &Dynamic, &Dynamic) -> Made<Action>;

const WITH_ONE_ARGUMENT: [(&str, OfOne); 12] = [
    ("walk_to", |scene, to| Ok(Action::WalkTo(place(scene, to)?))),
    ("wander", |_, radius| Ok(Action::Wander(single(radius)?))),
    ("turn_to", |scene, to| Ok(Action::TurnTo(place(scene, to)?))),
    ("turn_by", |_, degrees| Ok(Action::TurnBy(single(degrees)?))),
    ("idle", |_, seconds| Ok(Action::Idle(single(seconds)?))),
    ("play", |_, clip| Ok(Action::Play(convert::name(clip)?, None))),
    ("pick_up", |scene, item| Ok(Action::PickUp(thing(scene, item)?))),
    ("drop", |scene, item| Ok(Action::Drop(thing(scene, item)?))),
    ("fetch", |scene, item| Ok(Action::Fetch(thing(scene, item)?))),
    ("sit", |scene, seat| Ok(Action::Sit(thing(scene, seat)?))),
    ("gaze_for", |_, seconds| Ok(Action::GazeFor(single(seconds)?))),
    ("run_sequence", |_, name| Ok(Action::RunSequence(convert::name(name)?))),
];

const WITH_TWO_ARGUMENTS: [(&str, OfTwo); 7] = [
    ("follow", |scene, who, distance| Ok(Action::Follow(thing(scene, who)?, single(distance)?))),
    ("play", |_, clip, seconds| Ok(Action::Play(convert::name(clip)?, Some(single(seconds)?)))),
    ("point_at", |scene, at, seconds| Ok(Action::PointAt(place(scene, at)?, single(seconds)?))),
    ("deliver", |scene, item, to| Ok(Action::Deliver(thing(scene, item)?, place(scene, to)?))),
    ("say", |_, text, seconds| Ok(Action::Say(text.to_string().as_str().into(), single(seconds)?))),
    ("look_at", |scene, at, seconds| Ok(Action::LookAt(place(scene, at)?, single(seconds)?))),
    ("move_to", |scene, to, speed| Ok(Action::MoveTo(place(scene, to)?, single(speed)?))),
];

type OfValue = fn(&Dynamic) -> Made<Vec<Modifier>>;

const MODIFIERS: [(&str, OfValue); 7] = [
    ("wait_for", |others| Ok(convert::tasks(others)?.into_iter().map(Modifier::WaitFor).collect())),
    ("needs", |others| Ok(convert::tasks(others)?.into_iter().map(Modifier::Needs).collect())),
    ("layer", |name| Ok(vec![Modifier::Layer(one_of("layer", name, &TaskLayer::ALL, TaskLayer::name)?)])),
    ("priority", |priority| match convert::number(priority)? {
        whole if whole.fract() == 0.0 => Ok(vec![Modifier::Priority(whole as i64)]),
        _ => convert::expected("a whole number", priority),
    }),
    ("timeout", |seconds| Ok(vec![Modifier::Timeout(single(seconds)?)])),
    ("speed", |speed| Ok(vec![Modifier::Speed(single(speed)?)])),
    ("within", |metres| Ok(vec![Modifier::Within(single(metres)?)])),
];

fn thing(simulation: &Simulation, value: &Dynamic) -> Made<ThingId> {
    convert::thing(simulation, value).map(|handle| handle.id)
}

pub(crate) fn queue(performer: &Handle, action: impl FnOnce(&Simulation) -> Made<Action>) -> Fallible<Task> {
    acting(|context| {
        let (performer, action) = (performer.present(context)?.id, action(context.simulation)?);
        if matches!(action, Action::GazeOn | Action::GazeOff | Action::GazeFor(_)) {
            context.script.switched.insert(performer);
        }
        let task = context.simulation.queue(performer, action)?;
        context.script.own(task.clone());
        Ok(task)
    })
}

/// Gives the task back, so that calls can be chained.
fn modify(task: Task, modifiers: Vec<Modifier>) -> Fallible<Task> {
    acting(|context| {
        Ok(modifiers.into_iter().try_for_each(|modifier| context.simulation.modify(&task, modifier))?)
    })
    .map(|()| task)
}

pub(crate) fn register(engine: &mut Engine) {
    for action in [Action::Stand, Action::GazeOn, Action::GazeOff] {
        engine.register_fn(action.kind(), move |me: Handle| queue(&me, |_| Ok(action.clone())));
    }
    for (name, action) in WITH_ONE_ARGUMENT {
        engine.register_fn(name, move |me: Handle, first: Dynamic| queue(&me, |scene| action(scene, &first)));
    }
    for (name, action) in WITH_TWO_ARGUMENTS {
        engine.register_fn(name, move |me: Handle, first: Dynamic, second: Dynamic| {
            queue(&me, |scene| action(scene, &first, &second))
        });
    }
    for (name, modifiers) in MODIFIERS {
        engine.register_fn(name, move |task: Task, value: Dynamic| modify(task, modifiers(&value)?));
    }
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
        .register_fn("interrupt", |task: Task| modify(task, vec![Modifier::Interrupt]))
        .register_fn("bundle", |tasks: Dynamic| {
            acting(|context| {
                let bundle = context.simulation.bundle(convert::tasks(&tasks)?)?;
                let bundle = bundle.ok_or_else(|| ScriptError("a bundle needs at least one task".into()))?;
                context.script.own(bundle.clone());
                Ok(bundle)
            })
        })
        .register_fn("cancel", |task: Task| {
            acting(|context| {
                context.simulation.cancel(&task, CANCELLED);
                Ok(())
            })
        })
        .register_fn("cancel_tasks", |me: Handle| {
            acting(|context| {
                context.simulation.cancel_all(me.present(context)?.id, CANCELLED);
                Ok(())
            })
        });
}
