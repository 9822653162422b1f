//! Binds the functions that queue, modify and cancel tasks.

use rhai::{Dynamic, Engine};

use super::host;
use crate::base::Name;
use crate::components::TaskLayer;
use crate::script::runtime::context::{in_script, with_write_access};
use crate::script::runtime::convert::{self, one_of, place, single};
use crate::script::runtime::handle::Handle;
use crate::script::script_error::{Fallible, ScriptError};
use crate::simulation::Simulation;
use crate::tasks::{Action, Argument, Modifier, ParameterKind, PerformerKind, TASKS, Task, TaskDef};

const CANCELLED: &str = "a script cancelled it";

type BindingResult<T> = Result<T, ScriptError>;
type ModifierParser = fn(&Dynamic) -> BindingResult<Vec<Modifier>>;

const MODIFIERS: [(&str, ModifierParser); 8] = [
    ("wait_for", |others| Ok(convert::tasks(others)?.into_iter().map(Modifier::WaitFor).collect())),
    ("needs", |others| Ok(convert::tasks(others)?.into_iter().map(Modifier::Needs).collect())),
    ("layer", |name| Ok(vec![Modifier::Layer(one_of("layer", name, &TaskLayer::ALL, TaskLayer::name)?)])),
    ("priority", |priority| match convert::number(priority)? {
        whole if whole.fract() == 0.0 => Ok(vec![Modifier::Priority(whole as i64)]),
        _ => convert::expected("a whole number", priority),
    }),
    ("timeout", |seconds| Ok(vec![Modifier::Timeout(single(seconds)?)])),
    ("speed", |speed| Ok(vec![Modifier::Speed(single(speed)?)])),
    ("head", |share| Ok(vec![Modifier::Head(single(share)?)])),
    ("within", |metres| Ok(vec![Modifier::Within(single(metres)?)])),
];

fn argument(simulation: &Simulation, kind: ParameterKind, value: &Dynamic) -> BindingResult<Argument<Name>> {
    Ok(match kind {
        ParameterKind::Place => Argument::Place(place(simulation, value)?),
        ParameterKind::Thing => Argument::Thing(convert::thing(simulation, value)?.id),
        ParameterKind::Seconds { .. } | ParameterKind::Number { .. } => Argument::Number(single(value)?),
        ParameterKind::Text => Argument::Name(value.to_string().as_str().into()),
        ParameterKind::Clip | ParameterKind::Expression | ParameterKind::Sequence => {
            Argument::Name(convert::name(value)?)
        }
    })
}

/// Queues one of the engine's tasks with the values that a script has given for its parameters. If the task yields its
/// name, the game's own task or function of that name is called instead, unless the call is a door's.
fn queue_call(performer: Handle, def: &TaskDef, values: &mut [Dynamic]) -> Fallible<Dynamic> {
    let is_door =
        || in_script(|context| Ok(context.simulation.thing(performer.id).is_ok_and(|it| it.door.is_some())));
    if def.yields_name && !(def.performer == PerformerKind::Door && is_door()?) {
        let receiver = &mut Dynamic::from(performer.clone());
        if let Some(result) =
            host::call(def.name, &[receiver].into_iter().chain(&mut *values).collect::<Vec<_>>())?
        {
            return Ok(result);
        }
    }
    let task = queue(&performer, |simulation| {
        let arguments =
            def.parameters.iter().zip(values).map(|(it, value)| argument(simulation, it.kind, value));
        def.action(arguments.collect::<BindingResult<_>>()?)
            .ok_or_else(|| ScriptError(format!("write `{}`", def.call(def.parameters))))
    });
    task.map(Dynamic::from)
}

pub(crate) fn queue(
    performer: &Handle,
    action: impl FnOnce(&Simulation) -> BindingResult<Action>,
) -> Fallible<Task> {
    with_write_access(|context| {
        let performer = performer.existing(context.simulation)?.id;
        let action = action(context.simulation)?;
        if matches!(action, Action::GazeOn | Action::GazeOff | Action::GazeFor(_)) {
            context.script.effects.gaze_switched.insert(performer);
        }
        let task = context.simulation.queue(performer, action)?;
        context.track_task(&task);
        Ok(task)
    })
}

/// Applies modifiers to a task, and returns the task so that calls can be chained.
fn modify(task: Task, modifiers: Vec<Modifier>) -> Fallible<Task> {
    with_write_access(|context| {
        for modifier in modifiers {
            context.simulation.modify(&task, modifier)?;
        }
        Ok(task)
    })
}

pub(crate) fn register(engine: &mut Engine) {
    for &def in TASKS {
        for parameters in def.overloads() {
            match parameters {
                [] => engine.register_fn(def.name, move |me: Handle| queue_call(me, def, &mut [])),
                [_] => engine
                    .register_fn(def.name, move |me: Handle, only: Dynamic| queue_call(me, def, &mut [only])),
                [_, _, ..] => {
                    engine.register_fn(def.name, move |me: Handle, first: Dynamic, second: Dynamic| {
                        queue_call(me, def, &mut [first, second])
                    })
                }
            };
        }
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
            with_write_access(|context| {
                let bundle = context.simulation.bundle(convert::tasks(&tasks)?)?;
                let bundle = bundle.ok_or_else(|| ScriptError("a bundle needs at least one task".into()))?;
                context.track_task(&bundle);
                Ok(bundle)
            })
        })
        .register_fn("cancel", |task: Task| {
            with_write_access(|context| {
                context.simulation.cancel(&task, CANCELLED);
                Ok(())
            })
        })
        .register_fn("cancel_tasks", |me: Handle| {
            with_write_access(|context| {
                context.simulation.cancel_all(me.existing(context.simulation)?.id, CANCELLED);
                Ok(())
            })
        });
}
