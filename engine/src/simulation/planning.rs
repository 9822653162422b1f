//! The project's plans, and when each agent resolves its own.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;
use hecs::Entity;

use super::{ActionCall, Origin, SensorScripts, Simulation};
use crate::base::{AgentId, Name, Place, Reference, ThingId};
use crate::planner::{ActionTarget, Facts, Loss, Plan, PlanState, Review, resolve, review};
use crate::report::EventKind;
use crate::tasks::Outcome;

/// Metres that another target must save before an agent turns to it.
const MIN_SAVING: f32 = 1.0;

#[derive(Default)]
pub(crate) struct Planning {
    pub(crate) plans: BTreeMap<Name, Arc<Plan>>,
    /// For scripts to take up in this tick.
    pub(crate) new_action_calls: Vec<ActionCall>,
    pub(crate) last_id: u64,
}

struct AgentFacts<'a> {
    simulation: &'a mut Simulation,
    scripts: &'a mut dyn SensorScripts,
    agent: AgentId,
    plan: &'a Plan,
    /// The action in hand, with its target.
    kept: Option<(usize, Option<Place>)>,
}

impl AgentFacts<'_> {
    fn sensed(&mut self, key: &str) -> Option<Place> {
        self.simulation.sense(Some(self.agent), key, self.scripts)?.target()
    }

    /// The action in hand keeps its target, unless the agent has lost track of it or may change to a far nearer one.
    fn kept_or_better(&mut self, action: usize, key: &str, kept: Place) -> Option<Place> {
        let Place::Thing(thing) = kept else { return Some(kept) };
        if self.simulation.has_lost_track(self.agent, key, thing) {
            return self.sensed(key);
        }
        let other = self.plan.actions[action].interruptible.then(|| self.sensed(key)).flatten();
        let metres =
            |place: Place| Some(place.position_in(&self.simulation.world)?.distance(self.position()));
        let is_far_nearer = |other: &Place| {
            metres(*other)
                .zip(metres(kept))
                .is_some_and(|(new, old)| new <= (old / 2.0).min(old - MIN_SAVING))
        };
        other.filter(is_far_nearer).or(Some(kept))
    }
}

impl Facts for AgentFacts<'_> {
    fn value(&mut self, key: &str) -> Option<f64> {
        self.simulation.sense(Some(self.agent), key, self.scripts)?.value()
    }

    fn target(&mut self, action: usize, key: &str) -> Option<ActionTarget> {
        let place = match self.kept {
            Some((kept, place)) if kept == action => self.kept_or_better(action, key, place?)?,
            _ => self.sensed(key)?,
        };
        Some(ActionTarget { place, position: place.position_in(&self.simulation.world)? })
    }

    fn is_resting(&self, action: usize) -> bool {
        let plan_state = self.simulation.world.get::<&PlanState>(self.agent.0);
        plan_state.is_ok_and(|plan_state| plan_state.is_resting(action, self.simulation.clock))
    }

    fn position(&self) -> Vec3 {
        ThingId::from(self.agent).position_in(&self.simulation.world).unwrap_or_default()
    }
}

impl Simulation {
    pub(crate) fn set_plans(&mut self, plans: BTreeMap<Name, Arc<Plan>>) {
        let newer = |plan: &Arc<Plan>| plans.get(&plan.name).filter(|newest| !Arc::ptr_eq(newest, plan));
        let plan_states = self.world.query_mut::<(Entity, &PlanState)>().into_iter();
        let outdated: Vec<_> = plan_states
            .filter_map(|(entity, plan_state)| Some((AgentId(entity), newer(&plan_state.plan)?)))
            .collect();
        for (agent, newest) in outdated {
            if self.plan_state(agent).is_some_and(|plan_state| plan_state.action_in(newest).is_none()) {
                self.end_action(agent, Outcome::Cancelled("its plan was reloaded".into()));
            }
            self.plan_state(agent).into_iter().for_each(|plan_state| plan_state.adopt(newest));
        }
        let before = &self.planning.plans;
        self.faults.forget(
            |origin| matches!(origin, Origin::Plan(name) if before.get(name).and_then(newer).is_some()),
        );
        self.planning.plans = plans;
    }

    pub(crate) fn give_plan(&mut self, agent: AgentId, name: Option<&Reference>) {
        self.end_action(agent, Outcome::Cancelled("the scene gave the agent another plan".into()));
        self.put(
            agent.into(),
            name.and_then(|named| self.planning.plans.get(&named.name)).map(PlanState::new),
        );
    }

    pub(crate) fn uses_plan(&self, name: &str) -> bool {
        self.world.query::<&PlanState>().iter().any(|plan_state| plan_state.plan.name.as_str() == name)
    }

    pub(crate) fn pursue_plans(&mut self, scripts: &mut dyn SensorScripts) {
        for Review { agent, plan, action, loss, has_news } in review(&self.world, self.clock) {
            let setback = match loss {
                Some(Loss::Removed) => Some("its target was removed".to_owned()),
                Some(Loss::TakenBy(taker)) => {
                    self.name_of(taker).map(|taker| format!("{taker} took its target"))
                }
                None => action
                    .and_then(|action| self.first_unmet(agent, plan.actions[action].requirements(), scripts))
                    .map(|unmet| format!("{unmet} no longer holds")),
            };
            match setback {
                Some(reason) => self.end_action(agent, Outcome::Cancelled(reason)),
                None if has_news => {}
                None => continue,
            }
            let clock = self.clock;
            if self.plan_state(agent).is_some_and(|plan_state| plan_state.is_resolve_due(clock)) {
                self.resolve_for(agent, &plan, scripts);
            }
            self.walk_on(agent, &plan);
        }
    }

    fn resolve_for(&mut self, agent: AgentId, plan: &Plan, scripts: &mut dyn SensorScripts) -> Option<()> {
        let kept = self.plan_state(agent)?.current.as_ref().map(|current| (current.action, current.target));
        let resolution = resolve(plan, &mut AgentFacts { simulation: self, scripts, agent, plan, kept });
        let (clock, explain, plan_state) = (self.clock, self.options.explain, self.plan_state(agent)?);
        let was_stuck = std::mem::replace(&mut plan_state.is_stuck, resolution.is_stuck());
        let chosen =
            resolution.choice.map(|choice| (choice.action, choice.target.map(|target| target.place)));
        let is_change = chosen != kept;
        if let (Some(current), Some(choice), false) = (&mut plan_state.current, resolution.choice, is_change)
        {
            current.goal = plan.goals[choice.goal].name.name.clone();
        }
        if (resolution.is_stuck() && !was_stuck) || (explain && is_change) {
            self.report(EventKind::Resolve {
                agent: self.name_of(agent.into())?,
                goals: resolution.reports(),
            });
        }
        if let Some((action, target)) = kept.filter(|_| is_change) {
            let key = plan.actions[action].target.as_ref();
            let thing = target.and_then(Place::thing);
            let reason = match chosen {
                _ if key
                    .zip(thing)
                    .is_some_and(|(key, thing)| self.has_lost_track(agent, &key.name, thing)) =>
                {
                    "its target has moved out of sight".into()
                }
                Some((same, _)) if same == action => "another target is far nearer".into(),
                Some((other, _)) => format!("`{}` comes first", plan.actions[other].name.name),
                None => "no goal needs it now".into(),
            };
            self.end_action(agent, Outcome::Cancelled(reason));
        }
        self.plan_state(agent)?.note_resolve(clock);
        self.begin(agent, plan, resolution.choice.filter(|_| is_change)?)
    }

    pub(crate) fn plan_state(&mut self, agent: AgentId) -> Option<&mut PlanState> {
        self.world.query_one_mut::<&mut PlanState>(agent.0).ok()
    }
}
