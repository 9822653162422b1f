//! Runs the script function of each plan action that is being performed.

use std::collections::BTreeMap;

use super::callback::Entry;
use super::convert;
use super::handle::Handle;
use super::script_state::{Access, ScriptState};
use super::shared_state::{FunctionFileKind, SharedScriptState};
use super::strands::Script;
use crate::base::{Name, Purpose, stream_at};
use crate::config::Diagnostic;
use crate::planner::{ActionCall, end_action, fail_if_blocked, is_performing};
use crate::report::TaskState;
use crate::sensors::Origin;
use crate::simulation::Simulation;
use crate::tasks::{Outcome, Task};

/// The running script of each agent's current action, by the agent's name.
#[derive(Default)]
pub(crate) struct ActionScripts(pub(crate) BTreeMap<Name, (ActionCall, Script)>);

impl ActionScripts {
    pub(crate) fn scripts(&mut self) -> impl Iterator<Item = &mut Script> {
        self.0.values_mut().map(|(_, script)| script)
    }

    pub(crate) fn get(&self, agent: &Name) -> Option<&Script> {
        self.0.get(agent).map(|(_, script)| script)
    }

    pub(crate) fn script_of(&mut self, agent: &Name) -> Option<&mut Script> {
        self.0.get_mut(agent).map(|(_, script)| script)
    }

    pub(crate) fn run(&mut self, simulation: &mut Simulation, shared: &mut SharedScriptState) {
        for action_call in std::mem::take(&mut simulation.planning.new_action_calls) {
            self.start(action_call, simulation, shared);
        }
        self.0.retain(|_, (action_call, script)| {
            let is_wanted = is_performing(simulation.world(), action_call.agent, action_call.id);
            if !is_wanted {
                script.stop(simulation, GIVEN_UP);
            }
            is_wanted && resume_action(action_call, script, simulation, shared)
        });
    }

    fn start(
        &mut self,
        action_call: ActionCall,
        simulation: &mut Simulation,
        shared: &mut SharedScriptState,
    ) {
        let Some(name) = simulation.name_of(action_call.agent.into()) else { return };
        let arguments = vec![convert::dynamic(action_call.target.clone())];
        let ActionCall { plan, action, .. } = &action_call;
        let (program, call) =
            match shared.prepare_call(simulation, FunctionFileKind::Plan, plan, action, arguments) {
                Some(Ok(prepared)) => prepared,
                Some(Err(problem)) => return fail(&action_call, problem, simulation),
                None => {
                    return end_action(
                        &mut simulation.plan_context(),
                        action_call.agent,
                        Outcome::Failed("it has no function".into()),
                    );
                }
            };
        let random =
            stream_at(simulation.seed(), &name, Purpose::Action, &action_call.action, simulation.clock());
        let me = Handle { id: action_call.agent.into(), name: name.clone() };
        let mut state = ScriptState::of_function(Access::ReadWrite, Some(me), program, random);
        state.unstarted.push_back(Entry::Function(call));
        let script = Script::with_state(action_call.action.clone(), state);
        if let Some((_, mut former)) = self.0.insert(name, (action_call, script)) {
            former.stop(simulation, GIVEN_UP);
        }
    }
}

const GIVEN_UP: &str = "its action was given up";

/// Resumes an action's script, and ends the action if it has succeeded or failed. Returns whether the action is
/// still under way.
fn resume_action(
    action_call: &ActionCall,
    script: &mut Script,
    simulation: &mut Simulation,
    shared: &mut SharedScriptState,
) -> bool {
    let result = script.resume(simulation, shared);
    script.state.effects.untrack_things();
    if let Err(failure) = result {
        script.stop(simulation, "its action failed");
        let problem =
            shared.note_failure(FunctionFileKind::Plan, &action_call.plan, &action_call.action, failure);
        fail(action_call, problem, simulation);
        return false;
    }
    fail_if_blocked(&mut simulation.plan_context(), action_call.agent, script.state.effects.tasks());
    if !is_performing(simulation.world(), action_call.agent, action_call.id) {
        script.stop(simulation, GIVEN_UP);
        return false;
    }
    let Some(returned) = &script.state.returned else { return true };
    let last_task = returned.read_lock::<Task>().map(|task| task.clone());
    let has_failed = |task: &Task| task.is_done() && task.state() != TaskState::Succeeded;
    let describe_failure = |task: &Task| {
        format!(
            "its {} {}: {}",
            task.action().name(),
            if task.state() == TaskState::Failed { "failed" } else { "was cancelled" },
            task.reason().unwrap_or_default()
        )
    };
    let outcome = match last_task.filter(has_failed) {
        Some(task) => Outcome::Failed(describe_failure(&task)),
        None if returned.as_bool() == Ok(false) => Outcome::Failed(
            script
                .state
                .effects
                .last_failed_task()
                .map_or_else(|| "its function returned false".into(), describe_failure),
        ),
        // The action lasts until its tasks end. Otherwise it would be chosen again, and queue the same tasks in
        // every tick.
        None if script.state.effects.has_unfinished_tasks() => return true,
        None => Outcome::Succeeded,
    };
    end_action(&mut simulation.plan_context(), action_call.agent, outcome);
    false
}

fn fail(action_call: &ActionCall, problem: Diagnostic, simulation: &mut Simulation) {
    let reason = problem.to_string();
    let context = simulation.plan_context();
    let origin = Origin::Plan(action_call.plan.clone());
    context.faults.report_once(
        origin,
        &action_call.action,
        problem,
        context.tasks.events,
        context.tasks.clock,
    );
    end_action(&mut simulation.plan_context(), action_call.agent, Outcome::Failed(reason));
}
