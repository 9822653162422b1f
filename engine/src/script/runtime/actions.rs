//! Runs the function of each action that is being performed.

use std::collections::BTreeMap;

use super::callback::Entry;
use super::context::{Access, ScriptState, Shared};
use super::convert;
use super::coroutine::Script;
use super::functions::PLANS;
use super::handle::Handle;
use crate::base::{Name, Purpose, stream_at};
use crate::config::Diagnostic;
use crate::report::TaskState;
use crate::simulation::{ActionCall, Origin, Simulation};
use crate::tasks::{Outcome, Task};

/// By the agents' names.
#[derive(Default)]
pub(crate) struct Performers(BTreeMap<Name, (ActionCall, Script)>);

impl Performers {
    pub(crate) fn scripts(&mut self) -> impl Iterator<Item = &mut Script> {
        self.0.values_mut().map(|(_, script)| script)
    }

    pub(crate) fn get(&self, agent: &Name) -> Option<&Script> {
        self.0.get(agent).map(|(_, script)| script)
    }

    pub(crate) fn script_of(&mut self, agent: &Name) -> Option<&mut Script> {
        self.0.get_mut(agent).map(|(_, script)| script)
    }

    pub(crate) fn run(&mut self, simulation: &mut Simulation, shared: &mut Shared) {
        for action_call in std::mem::take(&mut simulation.planning.new_action_calls) {
            self.start(action_call, simulation, shared);
        }
        self.0.retain(|_, (action_call, script)| {
            let is_wanted = simulation.is_performing(action_call.agent, action_call.id);
            if !is_wanted {
                script.stop(simulation, GIVEN_UP);
            }
            is_wanted && go_on(action_call, script, simulation, shared)
        });
    }

    fn start(&mut self, action_call: ActionCall, simulation: &mut Simulation, shared: &mut Shared) {
        let Some(name) = simulation.name_of(action_call.agent.into()) else { return };
        let arguments = vec![convert::dynamic(action_call.target.clone())];
        let (program, call) =
            match shared.prepare_call(simulation, (PLANS, &action_call.plan), &action_call.action, arguments)
            {
                Some(Ok(prepared)) => prepared,
                Some(Err(problem)) => return fail(&action_call, problem, simulation),
                None => {
                    return simulation
                        .end_action(action_call.agent, Outcome::Failed("it has no function".into()));
                }
            };
        let random =
            stream_at(simulation.seed(), &name, Purpose::Action, &action_call.action, simulation.clock());
        let me = Handle { id: action_call.agent.into(), name: name.clone() };
        let state =
            ScriptState::starting_at(Entry::Function(call), Access::ReadWrite, Some(me), program, random);
        let script = Script::with_state(action_call.action.clone(), state);
        if let Some((_, mut former)) = self.0.insert(name, (action_call, script)) {
            former.stop(simulation, GIVEN_UP);
        }
    }
}

const GIVEN_UP: &str = "its action was given up";

/// Gives whether the action is still under way.
fn go_on(
    action_call: &ActionCall,
    script: &mut Script,
    simulation: &mut Simulation,
    shared: &mut Shared,
) -> bool {
    let result = script.resume(simulation, shared);
    script.state.disown_things();
    if let Err(failure) = result {
        script.stop(simulation, "its action failed");
        fail(
            action_call,
            shared.note_failure((PLANS, &action_call.plan), &action_call.action, failure),
            simulation,
        );
        return false;
    }
    simulation.fail_if_blocked(action_call.agent, script.state.tasks());
    if !simulation.is_performing(action_call.agent, action_call.id) {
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
    simulation.end_action(action_call.agent, outcome);
    false
}

fn fail(action_call: &ActionCall, problem: Diagnostic, simulation: &mut Simulation) {
    let reason = problem.to_string();
    simulation.fault(Origin::Plan(action_call.plan.clone()), &action_call.action, problem);
    simulation.end_action(action_call.agent, Outcome::Failed(reason));
}
