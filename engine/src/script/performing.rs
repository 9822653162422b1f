//! Runs the function of each action that is being performed.

use std::collections::BTreeMap;

use super::bindings::{Handle, to_dynamic};
use super::callback::Entry;
use super::context::{Role, ScriptState, Shared};
use super::functions::PLANS;
use super::running::Script;
use crate::config::Diagnostic;
use crate::simulation::{Origin, Performance, Simulation};
use crate::tasks::{Outcome, Task};
use crate::world::{Name, Purpose, TaskState, stream_at};

/// By the agents' names.
#[derive(Default)]
pub(super) struct Performers(BTreeMap<Name, (Performance, Script)>);

impl Performers {
    pub(super) fn scripts(&mut self) -> impl Iterator<Item = &mut Script> {
        self.0.values_mut().map(|(_, script)| script)
    }

    pub(super) fn get(&self, agent: &Name) -> Option<&Script> {
        self.0.get(agent).map(|(_, script)| script)
    }

    pub(super) fn script_of(&mut self, agent: &Name) -> Option<&mut Script> {
        self.0.get_mut(agent).map(|(_, script)| script)
    }

    pub(super) fn run(&mut self, simulation: &mut Simulation, shared: &mut Shared) {
        for performance in std::mem::take(&mut simulation.planning.new_performances) {
            self.start(performance, simulation, shared);
        }
        self.0.retain(|_, (performance, script)| {
            let is_wanted = simulation.is_performing(performance.agent, performance.id);
            if !is_wanted {
                script.stop(simulation, GIVEN_UP);
            }
            is_wanted && go_on(performance, script, simulation, shared)
        });
    }

    fn start(&mut self, performance: Performance, simulation: &mut Simulation, shared: &mut Shared) {
        let Some(name) = simulation.name_of(performance.agent.into()) else { return };
        let arguments = vec![to_dynamic(performance.target.clone())];
        let (program, call) =
            match shared.prepare_call(simulation, (PLANS, &performance.plan), &performance.action, arguments)
            {
                Some(Ok(prepared)) => prepared,
                Some(Err(problem)) => return fail(&performance, problem, simulation),
                None => {
                    return simulation
                        .end_action(performance.agent, Outcome::Failed("it has no function".into()));
                }
            };
        let random =
            stream_at(simulation.seed(), &name, Purpose::Action, &performance.action, simulation.clock());
        let me = Handle { id: performance.agent.into(), name: name.clone() };
        let state =
            ScriptState::starting_at(Entry::Function(call), Role::Director, Some(me), program, random);
        let script = Script::with_state(performance.action.clone(), state);
        if let Some((_, mut former)) = self.0.insert(name, (performance, script)) {
            former.stop(simulation, GIVEN_UP);
        }
    }
}

const GIVEN_UP: &str = "its action was given up";

/// Gives whether the action is still under way.
fn go_on(
    performance: &Performance,
    script: &mut Script,
    simulation: &mut Simulation,
    shared: &mut Shared,
) -> bool {
    let result = script.resume(simulation, shared);
    script.state.disown_things();
    if let Err(failure) = result {
        script.stop(simulation, "its action failed");
        fail(
            performance,
            shared.note_failure((PLANS, &performance.plan), &performance.action, failure),
            simulation,
        );
        return false;
    }
    simulation.fail_if_blocked(performance.agent, script.state.tasks());
    if !simulation.is_performing(performance.agent, performance.id) {
        script.stop(simulation, GIVEN_UP);
        return false;
    }
    let Some(returned) = &script.state.returned else { return true };
    let last_task = returned.read_lock::<Task>().map(|task| task.clone());
    let has_failed = |task: &Task| task.is_done() && task.state() != TaskState::Succeeded;
    let setback = |task: &Task| {
        format!(
            "its {} {}: {}",
            task.action().name(),
            if task.state() == TaskState::Failed { "failed" } else { "was cancelled" },
            task.reason().unwrap_or_default()
        )
    };
    let outcome = match last_task.filter(has_failed) {
        Some(task) => Outcome::Failed(setback(&task)),
        None if returned.as_bool() == Ok(false) => Outcome::Failed(
            script.state.last_failed_task().map_or_else(|| "its function returned false".into(), setback),
        ),
        // Otherwise the action would be chosen again, and queue the same tasks in every tick.
        None if script.state.has_unfinished_tasks() => return true,
        None => Outcome::Succeeded,
    };
    simulation.end_action(performance.agent, outcome);
    false
}

fn fail(performance: &Performance, problem: Diagnostic, simulation: &mut Simulation) {
    let reason = problem.to_string();
    simulation.fault(Origin::Plan(performance.plan.clone()), &performance.action, problem);
    simulation.end_action(performance.agent, Outcome::Failed(reason));
}
