//! Queues tasks, and lists those that the game carries out.

use std::ffi::c_char;

use lookalive_engine::{Action, Datum, Modifier, Simulation, Task, TaskLayer};

use crate::enums::LaStatus;
use crate::handles::thing_of;
use crate::math::LaVec3;
use crate::pointers::{fill, optional_text, output, size_field, sized_buffer, text};
use crate::stage::with_stage;
use crate::status::{Fallible, fail};
use crate::value::{LaValue, Reader};

/// A task that the game should be carrying out now.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct LaAssignment {
    /// `sizeof(LaAssignment)`.
    pub size: u32,
    /// Whether `goal` is set.
    pub has_goal: bool,
    /// The handle of the agent that is to do the task.
    pub agent: u64,
    /// The task's id.
    pub task: u64,
    /// The task's name, such as `walk_to`.
    pub name: *const c_char,
    /// The layer on which the task is queued, such as `base` or `head`.
    pub layer: *const c_char,
    /// The task's arguments.
    pub arguments: *const LaValue,
    /// The number of `arguments`.
    pub argument_count: usize,
    /// Where the task leads now.
    pub goal: LaVec3,
    /// The distance from the goal at which a walk is over.
    pub within: f32,
    /// The speed that is asked for, or 0: the game's units a second for a walk, degrees a second for a turn, and a
    /// multiple for a clip.
    pub speed: f32,
}

fn task_of(simulation: &Simulation, performer: u64, id: u64) -> Fallible<Task> {
    let found = simulation.task(thing_of(performer)?, id);
    found.map_or_else(|| fail(LaStatus::StaleHandle, format!("the thing has no unfinished task {id}")), Ok)
}

/// Queues the task that a script's call of this name would, such as `look_at` with a thing and a number of seconds, and
/// gives the task's id. A place is a thing, a thing's name or a vector. Events say when the task starts and ends.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn la_queue_task(
    stage: u64,
    performer: u64,
    name: *const c_char,
    arguments: *const LaValue,
    count: usize,
    task: *mut u64,
) -> LaStatus {
    with_stage(stage, |stage, host| {
        let (simulation, id) = (stage.simulation_mut(), output("task", task)?);
        let arguments = Reader::new(simulation, &host.convention).list("arguments", arguments, count)?;
        let action = simulation.action(text("name", name)?, &arguments)?;
        id.write(simulation.queue(thing_of(performer)?, action)?.id());
        Ok(())
    })
}

/// Applies a modifier to a task that has not started, as a script's call of this name would: `layer` with a text,
/// `interrupt` with null, or `priority`, `timeout`, `speed`, `within` or `head` with a number.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn la_modify_task(
    stage: u64,
    performer: u64,
    task: u64,
    modifier: *const c_char,
    value: *const LaValue,
) -> LaStatus {
    with_stage(stage, |stage, host| {
        let (simulation, name) = (stage.simulation_mut(), text("modifier", modifier)?);
        let value = match Reader::new(simulation, &host.convention).datum("value", value)? {
            Datum::Integer(integer) => Datum::Number(integer as f64),
            other => other,
        };
        let modifier = match (name, &value) {
            ("layer", Datum::Text(layer)) => TaskLayer::named(layer).map(Modifier::Layer),
            ("interrupt", Datum::Nothing) => Some(Modifier::Interrupt),
            ("priority", &Datum::Number(number)) => Some(Modifier::Priority(number as i64)),
            ("timeout", &Datum::Number(number)) => Some(Modifier::Timeout(number as f32)),
            ("speed", &Datum::Number(number)) => Some(Modifier::Speed(number as f32)),
            ("within", &Datum::Number(number)) => Some(Modifier::Within(number as f32)),
            ("head", &Datum::Number(number)) => Some(Modifier::Head(number as f32)),
            _ => None,
        };
        let Some(modifier) = modifier else {
            return fail(
                LaStatus::UnknownName,
                format!("there is no modifier `{name}` that takes {value:?}"),
            );
        };
        Ok(simulation.modify(&task_of(simulation, performer, task)?, modifier)?)
    })
}

/// Makes a task that has not started wait until another unfinished task has ended. With `must_succeed`, the task fails
/// unless the other has succeeded.
#[unsafe(no_mangle)]
pub extern "C" fn la_wait_for_task(
    stage: u64,
    performer: u64,
    task: u64,
    other_performer: u64,
    other_task: u64,
    must_succeed: bool,
) -> LaStatus {
    with_stage(stage, |stage, _| {
        let simulation = stage.simulation_mut();
        let other = task_of(simulation, other_performer, other_task)?;
        let modifier = if must_succeed { Modifier::Needs(other) } else { Modifier::WaitFor(other) };
        Ok(simulation.modify(&task_of(simulation, performer, task)?, modifier)?)
    })
}

/// Cancels one of a thing's tasks, or all of them if `task` is 0.
#[unsafe(no_mangle)]
pub extern "C" fn la_cancel_task(stage: u64, performer: u64, task: u64) -> LaStatus {
    const REASON: &str = "the game cancelled it";
    with_stage(stage, |stage, _| {
        let simulation = stage.simulation_mut();
        match task {
            0 => simulation.cancel_all(simulation.thing(thing_of(performer)?)?.id, REASON),
            _ => simulation.cancel(&task_of(simulation, performer, task)?, REASON),
        }
        Ok(())
    })
}

/// Gives the tasks that the game should be carrying out now, and their number. A task is listed from its start until
/// `la_finish_task`. If a task leaves the list sooner, the game should stop carrying it out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn la_get_assignments(
    stage: u64,
    assignments: *mut LaAssignment,
    capacity: usize,
    count: *mut usize,
) -> LaStatus {
    with_stage(stage, |stage, host| {
        let (slots, count) = (sized_buffer("assignments", assignments, capacity)?, output("count", count)?);
        let (simulation, convention, arena) =
            (stage.simulation(), &host.convention, host.assignment_arena.cleared());
        let listed = simulation.assignments().into_iter().map(|assignment| {
            let arguments = simulation.arguments(&assignment.action);
            let speed_unit = if matches!(assignment.action, Action::WalkTo(_) | Action::Follow(..)) {
                convention.metres_per_unit()
            } else {
                1.0
            };
            LaAssignment {
                size: size_field::<LaAssignment>(),
                has_goal: assignment.goal.is_some(),
                agent: assignment.agent.to_bits(),
                task: assignment.task.id(),
                name: arena.text(assignment.action.name()),
                layer: arena.text(assignment.layer.name()),
                arguments: arena.list(&arguments, convention),
                argument_count: arguments.len(),
                goal: convention.point_to_game(assignment.goal.unwrap_or_default()).into(),
                within: assignment.within / convention.metres_per_unit(),
                speed: assignment.speed.unwrap_or(0.0) / speed_unit,
            }
        });
        fill(slots, count, listed)
    })
}

/// Reports that an assignment is done. `failure` is null, or says why the task could not be done.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn la_finish_task(
    stage: u64,
    agent: u64,
    task: u64,
    failure: *const c_char,
) -> LaStatus {
    with_stage(stage, |stage, _| {
        let (simulation, failure) = (stage.simulation_mut(), optional_text("failure", failure)?);
        simulation
            .finish(&task_of(simulation, agent, task)?, failure.map_or(Ok(()), |cause| Err(cause.into())));
        Ok(())
    })
}
