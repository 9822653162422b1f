//! Carries out the action that an agent has chosen: walks to its target, and hands the action to a script.

use std::sync::Arc;

use glam::Vec3;
use hecs::World;

use super::approach::Approach;
use super::context::{ActionCall, PlanContext, PlanHost};
use super::plan::Plan;
use super::resolve::Choice;
use super::state::{ActionPhase, ActiveAction, PlanState, Walk};
use crate::attention::{self, Interests, Look};
use crate::base::{AgentId, Place, ThingId};
use crate::components::{Tilt, Transform};
use crate::report::{EventKind, TaskState};
use crate::sensors::Reading;
use crate::spatial::{Collider, PlacedShape, Shape};
use crate::tasks::{Modifier, Outcome, Task, TaskContext, TaskQueue, blocker_of, mention};

/// Seconds for which an action waits behind a task that is not its own, before the action fails.
const MAX_BLOCKED_SECONDS: f32 = 10.0;

pub(super) fn begin_action(
    context: &mut PlanContext<'_>,
    agent: AgentId,
    plan: &Plan,
    choice: Choice<'_>,
) -> Option<()> {
    let world = context.tasks.world;
    let mut state = context.state(agent)?;
    if let Some(warning) = state.note_start(choice) {
        context.warn_once(plan, &plan.actions[choice.action].name.name, warning);
    }
    let target = choice.target.map(|target| target.place);
    let action = ActiveAction {
        goal: plan.goals[choice.goal].name.name.clone(),
        action: choice.action,
        target,
        target_datum: Reading::of_place(target).to_datum(world),
        holder: target.and_then(Place::thing).and_then(|thing| thing.holder_in(world)),
        phase: ActionPhase::Chosen,
        blocked_since: None,
    };
    report_action(context, agent, plan, &action, TaskState::Started, None);
    world.get::<&mut Interests>(agent.0).ok()?.intend(target);
    attention::wake(world, agent.into());
    state.current = Some(action);
    Some(())
}

/// Starts the walk to the current action's target, notices the arrival, and then has the action performed.
pub(super) fn advance_action(host: &mut impl PlanHost, agent: AgentId, plan: &Plan) -> Option<()> {
    let context = &mut host.planning();
    let world = context.tasks.world;
    let mut query = world.query_one::<(&PlanState, &TaskQueue, &Transform)>(agent.0);
    let (state, task_queue, own) = query.get().ok()?;
    let current = state.current.as_ref()?;
    let here = own.position;
    let ended_before = task_queue.ended;
    let action = &plan.actions[current.action];
    let target = current.target.and_then(|place| Some((place, place.position_in(world)?)));
    let finished_walk = match (&current.phase, target) {
        (ActionPhase::Chosen, _) => None,
        (ActionPhase::Walking(walk), Some((_, there))) if walk.is_over(task_queue, here, there) => {
            Some(walk.clone())
        }
        (ActionPhase::Walking(Walk { task, .. }), _) => {
            let own = [task.clone()];
            drop(query);
            fail_if_blocked(context, agent, &own);
            return None;
        }
        (ActionPhase::Performing(_), _) => return None,
    };
    drop(query);
    let Some((place, there)) = target else { return perform(context, agent, plan) };
    if let Some(walk) = finished_walk {
        if !context.runner.end_host_walk(&walk.task, world) {
            context.runner.end(&mut context.tasks, &walk.task, Outcome::Succeeded);
        }
        match walk.task.outcome()?.clone() {
            // A walk that ends out of range has still come as near as the agent can get.
            Outcome::Succeeded if !walk.has_target_moved(there) => return perform(context, agent, plan),
            Outcome::Succeeded => {}
            setback => {
                end_action(context, agent, setback);
                return None;
            }
        }
    }
    let approach = approach(world, place, action.range);
    if approach.is_in_range(here, there) && is_unwalled(context, agent, here, place, there) {
        return perform(context, agent, plan);
    }
    let speed = action.speed.map(Modifier::Speed);
    let modifiers: Vec<Modifier> = speed.into_iter().chain([Modifier::Within(approach.within())]).collect();
    match host.queue_walk(agent, place, &modifiers) {
        Ok(task) => {
            host.planning().state(agent)?.current.as_mut()?.phase =
                ActionPhase::Walking(Walk { task, approach, aimed_at: there, ended_before });
        }
        Err(refusal) => end_action(&mut host.planning(), agent, Outcome::Failed(refusal)),
    }
    Some(())
}

/// Fails the current action if its tasks have waited too long in a queue that a script keeps busy.
pub(crate) fn fail_if_blocked(
    context: &mut PlanContext<'_>,
    agent: AgentId,
    own_tasks: &[Task],
) -> Option<()> {
    let (world, clock) = (context.tasks.world, context.tasks.clock);
    let blocked = own_tasks.iter().find_map(|task| {
        Some((task, blocker_of(task, world).filter(|blocker| !own_tasks.contains(blocker))?))
    });
    let mut state = context.state(agent)?;
    let current = state.current.as_mut()?;
    current.blocked_since = blocked.as_ref().map(|_| current.blocked_since.unwrap_or(clock.now()));
    let (task, blocker) = blocked?;
    if clock.has_passed(MAX_BLOCKED_SECONDS, current.blocked_since?) {
        let index = current.action;
        let plan = Arc::clone(&state.plan);
        drop(state);
        let action = &plan.actions[index].name;
        let blocker = mention(&blocker, Some(agent.into()), world);
        let reason =
            format!("its {} has waited {MAX_BLOCKED_SECONDS} s behind {blocker}", task.action().name());
        let warning = action.at.problem(format!("`{}` cannot be done: {reason}", action.name));
        let help = "a plan shares the agent's task queues with its script, so have the script end that task";
        context.warn_once(&plan, &action.name, warning.with_help(help));
        end_action(context, agent, Outcome::Failed(reason));
    }
    Some(())
}

/// Returns whether an action's target is on the agent's storey, with no wall between the two.
fn is_unwalled(context: &PlanContext<'_>, agent: AgentId, feet: Vec3, place: Place, there: Vec3) -> bool {
    let TaskContext { world, navigation, space, .. } = context.tasks;
    let of_thing = place.thing().and_then(|thing| {
        let mut query = world.query_one::<(&Collider, &Transform)>(thing.0);
        query.get().ok().map(|(collider, transform)| collider.placed(*transform))
    });
    // A bare point stands for the place just above it, since the point may lie on the floor.
    let at_point = || PlacedShape {
        shape: Shape::AUTOMATIC,
        centre: there + Vec3::Y * 0.3,
        yaw: 0.0,
        tilt: Tilt::default(),
    };
    let shape = of_thing.unwrap_or_else(at_point);
    let thing = place.thing().filter(|_| of_thing.is_some()).or_else(|| space.solid_at(shape.centre));
    navigation.for_agent(world, Some(agent.into()), space).has_clear_reach(feet, thing, shape)
}

fn approach(world: &World, place: Place, range: f32) -> Approach {
    let body = place.thing().and_then(|thing| world.get::<&Collider>(thing.0).ok());
    let is_agent = place.thing().is_some_and(|thing| world.satisfies::<&Look>(thing.0));
    Approach::new(range, body.as_deref(), is_agent)
}

fn perform(context: &mut PlanContext<'_>, agent: AgentId, plan: &Plan) -> Option<()> {
    context.planning.last_id += 1;
    let id = context.planning.last_id;
    let mut state = context.state(agent)?;
    let current = state.current.as_mut()?;
    current.phase = ActionPhase::Performing(id);
    let action = plan.actions[current.action].name.name.clone();
    let target = current.target_datum.clone();
    drop(state);
    if plan.script.is_some() {
        context.planning.new_action_calls.push(ActionCall {
            id,
            agent,
            plan: plan.name.clone(),
            action,
            target,
        });
    } else {
        end_action(context, agent, Outcome::Succeeded);
    }
    Some(())
}

/// Returns false once the action with this id has been given up, or its agent has been removed.
#[cfg(feature = "script")]
pub(crate) fn is_performing(world: &World, agent: AgentId, id: u64) -> bool {
    let has_id = |current: &ActiveAction| matches!(current.phase, ActionPhase::Performing(own) if own == id);
    world.get::<&PlanState>(agent.0).is_ok_and(|state| state.current.as_ref().is_some_and(has_id))
}

/// Ends the agent's current action, if the agent has one.
pub(crate) fn end_action(context: &mut PlanContext<'_>, agent: AgentId, outcome: Outcome) {
    let Some(mut state) = context.state(agent) else { return };
    let Some(ended) = state.current.take() else { return };
    state.note_end(&ended, &outcome, context.tasks.clock);
    let plan = Arc::clone(&state.plan);
    drop(state);
    if let Ok(mut interests) = context.tasks.world.get::<&mut Interests>(agent.0) {
        interests.intend(None);
    }
    if let ActionPhase::Walking(walk) = &ended.phase {
        let given_up = Outcome::Cancelled("its action was given up".into());
        context.runner.end(&mut context.tasks, &walk.task, given_up);
    }
    report_action(context, agent, &plan, &ended, outcome.state(), outcome.reason().map(str::to_owned));
}

fn report_action(
    context: &mut PlanContext<'_>,
    agent: AgentId,
    plan: &Plan,
    about: &ActiveAction,
    state: TaskState,
    reason: Option<String>,
) {
    let Some(name) = ThingId::from(agent).name_in(context.tasks.world) else { return };
    context.report(
        agent,
        about.target_datum.thing(),
        EventKind::Action {
            agent: name,
            goal: about.goal.clone(),
            action: plan.actions[about.action].name.name.clone(),
            state,
            target: about.target_datum.clone(),
            reason,
        },
    );
}
