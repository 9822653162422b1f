//! The planning system: decides when each agent resolves its plan again, and takes reloaded plans.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;
use hecs::Entity;

use super::context::{PlanContext, PlanHost};
use super::execute::{advance_action, begin_action, end_action};
use super::plan::Plan;
use super::resolve::resolve;
use super::review::{Loss, Review, review};
use super::state::PlanState;
use super::survey::{ActionTarget, Facts};
use crate::base::{AgentId, Name, Place, ThingId, Tick};
use crate::report::EventKind;
use crate::sensors::{Origin, ReloadedFile, SensorList, first_unmet, sense};
use crate::tasks::Outcome;

/// Metres that another target must save before an agent turns to that target.
const MIN_SAVING: f32 = 1.0;

/// Answers the resolver's questions from one agent's sensors.
struct AgentFacts<'a, H> {
    host: &'a mut H,
    agent: AgentId,
    plan: &'a Plan,
    /// The current action, with its target.
    kept: Option<(usize, Option<Place>)>,
    position: Vec3,
    now: Tick,
    /// For each action, the tick at which its rest after a failure ends.
    rested_at: &'a [Tick],
}

impl<H: PlanHost> AgentFacts<'_, H> {
    fn sensed(&mut self, key: &str) -> Option<Place> {
        sense(self.host, Some(self.agent), key)?.target()
    }

    /// The current action keeps its target, unless the agent has lost track of it or may change to a far nearer one.
    fn kept_or_better(&mut self, action: usize, key: &str, kept: Place) -> Option<Place> {
        let Place::Thing(thing) = kept else { return Some(kept) };
        if self.host.sensing().has_lost_track(self.agent, key, thing) {
            return self.sensed(key);
        }
        let other = self.plan.actions[action].interruptible.then(|| self.sensed(key)).flatten();
        let world = self.host.sensing().world;
        let metres = |place: Place| Some(place.position_in(world)?.distance(self.position));
        let is_far_nearer = |other: &Place| {
            metres(*other)
                .zip(metres(kept))
                .is_some_and(|(new, old)| new <= (old / 2.0).min(old - MIN_SAVING))
        };
        other.filter(is_far_nearer).or(Some(kept))
    }
}

impl<H: PlanHost> Facts for AgentFacts<'_, H> {
    fn value(&mut self, key: &str) -> Option<f64> {
        sense(self.host, Some(self.agent), key)?.value()
    }

    fn target(&mut self, action: usize, key: &str) -> Option<ActionTarget> {
        let place = match self.kept {
            Some((kept, place)) if kept == action => self.kept_or_better(action, key, place?)?,
            _ => self.sensed(key)?,
        };
        Some(ActionTarget { place, position: place.position_in(self.host.sensing().world)? })
    }

    fn is_resting(&self, action: usize) -> bool {
        self.now < self.rested_at[action]
    }

    fn position(&self) -> Vec3 {
        self.position
    }
}

/// Gives up actions that no longer make sense, resolves the plans that are due, and advances each action.
pub(crate) fn pursue_plans(host: &mut impl PlanHost) {
    let context = host.sensing();
    let clock = context.clock;
    for Review { agent, plan, action, loss, has_news } in review(context.world, clock) {
        let setback = match loss {
            Some(Loss::Removed) => Some("its target was removed".to_owned()),
            Some(Loss::TakenBy(taker)) => {
                taker.name_in(host.sensing().world).map(|taker| format!("{taker} took its target"))
            }
            None => action
                .and_then(|action| first_unmet(host, agent, plan.actions[action].requirements()))
                .map(|unmet| format!("{unmet} no longer holds")),
        };
        match setback {
            Some(reason) => end_action(&mut host.planning(), agent, Outcome::Cancelled(reason)),
            None if has_news => {}
            None => continue,
        }
        if host.planning().state(agent).is_some_and(|state| state.is_resolve_due(clock)) {
            resolve_for(host, agent, &plan);
        }
        advance_action(host, agent, &plan);
    }
}

fn resolve_for(host: &mut impl PlanHost, agent: AgentId, plan: &Plan) -> Option<()> {
    let context = host.planning();
    let clock = context.tasks.clock;
    let position = ThingId::from(agent).position_in(context.tasks.world)?;
    let state = context.state(agent)?;
    let kept = state.current.as_ref().map(|current| (current.action, current.target));
    let rested_at = smallvec::SmallVec::<[Tick; 16]>::from_slice(&state.rested_at);
    drop(state);
    let now = clock.now();
    let resolution =
        resolve(plan, &mut AgentFacts { host, agent, plan, kept, position, now, rested_at: &rested_at });
    let chosen = resolution.choice.map(|choice| (choice.action, choice.target.map(|target| target.place)));
    let is_change = chosen != kept;

    let mut context = host.planning();
    let mut state = context.state(agent)?;
    let was_stuck = std::mem::replace(&mut state.is_stuck, resolution.is_stuck());
    if let (Some(current), Some(choice), false) = (&mut state.current, resolution.choice, is_change) {
        current.goal = plan.goals[choice.goal].name.name.clone();
    }
    drop(state);
    if (resolution.is_stuck() && !was_stuck) || (context.explain && is_change) {
        let name = ThingId::from(agent).name_in(context.tasks.world)?;
        context.report(agent, None, EventKind::Resolve { agent: name, goals: resolution.reports() });
    }
    if let Some((action, target)) = kept.filter(|_| is_change) {
        let sought = plan.actions[action].target.as_ref().zip(target.and_then(Place::thing));
        let reason = match chosen {
            _ if sought
                .is_some_and(|(key, thing)| host.sensing().has_lost_track(agent, &key.name, thing)) =>
            {
                "its target has moved out of sight".into()
            }
            Some((same, _)) if same == action => "another target is far nearer".into(),
            Some((other, _)) => format!("`{}` comes first", plan.actions[other].name.name),
            None => "no goal needs it now".into(),
        };
        end_action(&mut host.planning(), agent, Outcome::Cancelled(reason));
    }
    let mut context = host.planning();
    context.state(agent)?.note_resolve(clock);
    begin_action(&mut context, agent, plan, resolution.choice.filter(|_| is_change)?)
}

/// Takes the newest version of every plan. An action goes on if neither the action nor its script was edited.
pub(crate) fn reload_plans(context: &mut PlanContext<'_>, plans: BTreeMap<Name, Arc<Plan>>) {
    let newer = |plan: &Arc<Plan>| plans.get(&plan.name).filter(|newest| !Arc::ptr_eq(newest, plan));
    let outdated: Vec<_> = (context.tasks.world.query::<(Entity, &PlanState)>().iter())
        .filter_map(|(entity, state)| Some((AgentId(entity), newer(&state.plan)?)))
        .collect();
    for (agent, newest) in outdated {
        if context.state(agent).is_some_and(|state| state.action_in(newest).is_none()) {
            end_action(context, agent, Outcome::Cancelled("its plan was reloaded".into()));
        }
        if let Some(mut state) = context.state(agent) {
            state.adopt(newest);
        }
    }
    let before = &context.planning.plans;
    context
        .faults
        .forget(|origin| matches!(origin, Origin::Plan(name) if before.get(name).and_then(newer).is_some()));
    context.planning.plans = plans;
}

/// Makes the agents that use a reloaded sensors file resolve again, and ends actions whose target's key was edited.
pub(crate) fn note_reloaded_sensors(context: &mut PlanContext<'_>, file: &ReloadedFile) {
    let mut misdirected = Vec::new();
    for (entity, list, state) in &mut context.tasks.world.query::<(Entity, &SensorList, &mut PlanState)>() {
        if list.has(file) {
            state.must_resolve = true;
            if state.target_key().is_some_and(|key| file.edited_keys.contains(key)) {
                misdirected.push(AgentId(entity));
            }
        }
    }
    for agent in misdirected {
        end_action(context, agent, Outcome::Cancelled("its target's sensor was reloaded".into()));
    }
}
