//! Carries out the action that an agent has chosen: walks to its target, and hands it to a script.

use std::sync::Arc;

use super::{Origin, Simulation};
use crate::attention::AttentionState;
use crate::base::{AgentId, Datum, Name, Place, ThingId};
use crate::components::{Target, Transform};
use crate::planner::{ActionPhase, ActiveAction, Approach, Choice, Plan, PlanState, Walk};
use crate::report::{EventKind, TaskState};
use crate::sensors::Reading;
use crate::spatial::Collider;
use crate::tasks::{Action, Modifier, Outcome, Task, TaskQueue, blocker_of, mention};

/// Seconds for which an action waits behind a task that is not its own, before it fails.
const MAX_BLOCKED_SECONDS: f32 = 10.0;

/// An action whose function is to be called.
#[cfg_attr(not(feature = "script"), expect(dead_code, reason = "only scripts perform"))]
pub(crate) struct ActionCall {
    pub(crate) id: u64,
    pub(crate) agent: AgentId,
    pub(crate) plan: Name,
    pub(crate) action: Name,
    pub(crate) target: Datum,
}

impl Simulation {
    pub(crate) fn begin(&mut self, agent: AgentId, plan: &Plan, choice: Choice<'_>) -> Option<()> {
        if let Some(warning) = self.plan_state(agent)?.note_start(choice) {
            self.warn_once(Origin::Plan(plan.name.clone()), &plan.actions[choice.action].name.name, warning);
        }
        let target = choice.target.map(|target| target.place);
        let active_action = ActiveAction {
            goal: plan.goals[choice.goal].name.name.clone(),
            action: choice.action,
            target,
            target_datum: self.datum_of(Reading::of_place(target)),
            holder: target.and_then(Place::thing).and_then(|thing| self.holder_of(thing)),
            phase: ActionPhase::Chosen,
            blocked_since: None,
        };
        self.report_action(agent, plan, &active_action, (TaskState::Started, None));
        self.part_mut::<AttentionState>(agent.into()).ok()?.intend(target);
        self.wake_attention(agent);
        self.plan_state(agent)?.current = Some(active_action);
        Some(())
    }

    /// Sets off, notices arrival, and then has the action performed.
    pub(crate) fn walk_on(&mut self, agent: AgentId, plan: &Plan) -> Option<()> {
        let mut query = self.world.query_one::<(&PlanState, &TaskQueue, &Transform)>(agent.0);
        let (plan_state, task_queue, own) = query.get().ok()?;
        let (current, here, ended) = (plan_state.current.as_ref()?, own.position, task_queue.ended);
        let action = &plan.actions[current.action];
        let target = current.target.and_then(|place| Some((place, place.position_in(&self.world)?)));
        let walk = match (&current.phase, target) {
            (ActionPhase::Chosen, _) => None,
            (ActionPhase::Walking(walk), Some((_, there))) if walk.is_over(task_queue, here, there) => {
                Some(walk.clone())
            }
            (ActionPhase::Walking(Walk { task, .. }), _) => {
                let own = [task.clone()];
                drop(query);
                self.fail_if_blocked(agent, &own);
                return None;
            }
            _ => return None,
        };
        drop(query);
        let Some((place, there)) = target else { return self.perform(agent, plan) };
        if let Some(walk) = walk {
            self.finish(&walk.task, Ok(()));
            match walk.task.outcome()?.clone() {
                // If that is out of range, it is still as near as one can get.
                Outcome::Succeeded if !walk.has_target_moved(there) => return self.perform(agent, plan),
                Outcome::Succeeded => {}
                setback => {
                    self.end_action(agent, setback);
                    return None;
                }
            }
        }
        let approach = self.approach(place, action.range);
        if approach.is_in_range(here, there) {
            return self.perform(agent, plan);
        }
        let task = self.queue(agent, Action::WalkTo(place)).and_then(|task| {
            let mut modifiers =
                action.speed.map(Modifier::Speed).into_iter().chain([Modifier::Within(approach.within())]);
            modifiers.try_for_each(|modifier| self.modify(&task, modifier)).map(|()| task)
        });
        match task {
            Ok(task) => {
                self.plan_state(agent)?.current.as_mut()?.phase =
                    ActionPhase::Walking(Walk { task, approach, aimed_at: there, ended_before: ended })
            }
            Err(refusal) => self.end_action(agent, Outcome::Failed(refusal.to_string())),
        }
        Some(())
    }

    /// Fails the action in hand if its tasks have waited too long in a queue that a script keeps busy.
    pub(crate) fn fail_if_blocked(&mut self, agent: AgentId, own_tasks: &[Task]) -> Option<()> {
        let blocked = own_tasks.iter().find_map(|task| {
            Some((task, blocker_of(task, &self.world).filter(|blocker| !own_tasks.contains(blocker))?))
        });
        let clock = self.clock;
        let plan_state = self.plan_state(agent)?;
        let current = plan_state.current.as_mut()?;
        current.blocked_since = blocked.as_ref().map(|_| current.blocked_since.unwrap_or(clock.now()));
        let (task, blocker) = blocked?;
        if clock.has_passed(MAX_BLOCKED_SECONDS, current.blocked_since?) {
            let plan = Arc::clone(&plan_state.plan);
            let action = &plan.actions[current.action].name;
            let blocker = mention(&blocker, Some(agent.into()), &self.world);
            let reason =
                format!("its {} has waited {MAX_BLOCKED_SECONDS} s behind {blocker}", task.action().name());
            let warning = action.at.problem(format!("`{}` cannot be done: {reason}", action.name));
            let help =
                "a plan shares the agent's task queues with its script, so have the script end that task";
            self.warn_once(Origin::Plan(plan.name.clone()), &action.name, warning.with_help(help));
            self.end_action(agent, Outcome::Failed(reason));
        }
        Some(())
    }

    fn approach(&self, place: Place, range: f32) -> Approach {
        let body = place.thing().and_then(|thing| self.world.get::<&Collider>(thing.0).ok());
        Approach::new(
            range,
            body.as_deref(),
            place.thing().is_some_and(|thing| self.world.satisfies::<&AttentionState>(thing.0)),
        )
    }

    fn perform(&mut self, agent: AgentId, plan: &Plan) -> Option<()> {
        self.planning.last_id += 1;
        let id = self.planning.last_id;
        let current = self.plan_state(agent)?.current.as_mut()?;
        current.phase = ActionPhase::Performing(id);
        let (action, target) = (plan.actions[current.action].name.name.clone(), current.target_datum.clone());
        match plan.script {
            Some(_) => self.planning.new_action_calls.push(ActionCall {
                id,
                agent,
                plan: plan.name.clone(),
                action,
                target,
            }),
            None => self.end_action(agent, Outcome::Succeeded),
        }
        Some(())
    }

    /// False once the action has been given up, or its agent removed.
    #[cfg(feature = "script")]
    pub(crate) fn is_performing(&self, agent: AgentId, id: u64) -> bool {
        let is_it =
            |current: &ActiveAction| matches!(current.phase, ActionPhase::Performing(own) if own == id);
        self.world
            .get::<&PlanState>(agent.0)
            .is_ok_and(|plan_state| plan_state.current.as_ref().is_some_and(is_it))
    }

    /// Does nothing to an agent with no action in hand.
    pub(crate) fn end_action(&mut self, agent: AgentId, outcome: Outcome) {
        let Ok((plan_state, attention)) =
            self.world.query_one_mut::<(&mut PlanState, &mut AttentionState)>(agent.0)
        else {
            return;
        };
        let Some(ended) = plan_state.current.take() else { return };
        attention.intend(None);
        plan_state.note_end(&ended, &outcome, self.clock);
        let plan = Arc::clone(&plan_state.plan);
        if let ActionPhase::Walking(walk) = &ended.phase {
            self.cancel(&walk.task, "its action was given up");
        }
        self.report_action(agent, &plan, &ended, (outcome.state(), outcome.reason().map(str::to_owned)));
    }

    fn report_action(
        &mut self,
        agent: AgentId,
        plan: &Plan,
        about: &ActiveAction,
        (state, reason): (TaskState, Option<String>),
    ) {
        let Some(agent) = self.name_of(agent.into()) else { return };
        let (goal, action) = (about.goal.clone(), plan.actions[about.action].name.name.clone());
        self.report(EventKind::Action {
            agent,
            goal,
            action,
            state,
            target: about.target_datum.clone(),
            reason,
        });
    }

    pub(crate) fn holder_of(&self, thing: ThingId) -> Option<ThingId> {
        self.world.get::<&Target>(thing.0).ok()?.holder
    }
}
