//! Carries plans out: resolves, walks to the target, and hands the action to a script.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;
use hecs::Entity;

use super::{Origin, SensorScripts, Simulation};
use crate::attention::Mind;
use crate::planner::{
    Approach, Choice, Facts, Loss, Phase, Plan, Pursuit, Review, Target, Undertaking, Walk, resolve, review,
};
use crate::senses::Reading;
use crate::space::Collider;
use crate::tasks::{Action, Agenda, Modifier, Outcome};
use crate::world::{self, AgentId, Datum, EventKind, Name, Place, Reference, TaskState, ThingId, Transform};

/// An action whose function is to be called.
#[cfg_attr(not(feature = "script"), expect(dead_code, reason = "only scripts perform"))]
pub(crate) struct Performance {
    pub(crate) id: u64,
    pub(crate) agent: AgentId,
    pub(crate) plan: Name,
    pub(crate) action: Name,
    pub(crate) target: Datum,
}

#[derive(Default)]
pub(crate) struct Planning {
    pub(crate) plans: BTreeMap<Name, Arc<Plan>>,
    /// For scripts to take up in this tick.
    pub(crate) new_performances: Vec<Performance>,
    last_id: u64,
}

struct AgentFacts<'a> {
    simulation: &'a mut Simulation,
    scripts: &'a mut dyn SensorScripts,
    agent: AgentId,
    /// The action in hand, which keeps its target.
    kept: Option<(usize, Option<Place>)>,
}

impl Facts for AgentFacts<'_> {
    fn value(&mut self, key: &str) -> Option<i64> {
        self.simulation.sense(Some(self.agent), key, self.scripts)?.value()
    }

    fn target(&mut self, action: usize, key: &str) -> Option<Target> {
        let place = match self.kept {
            Some((kept, place)) if kept == action => place?,
            _ => self.simulation.sense(Some(self.agent), key, self.scripts)?.target()?,
        };
        Some(Target { place, position: self.simulation.position_of(place)? })
    }

    fn is_resting(&self, action: usize) -> bool {
        let pursuit = self.simulation.world.get::<&Pursuit>(self.agent.0);
        pursuit.is_ok_and(|pursuit| pursuit.is_resting(action, self.simulation.clock))
    }

    fn position(&self) -> Vec3 {
        self.simulation.position_of(Place::Thing(self.agent.into())).unwrap_or_default()
    }
}

impl Simulation {
    pub(crate) fn set_plans(&mut self, plans: BTreeMap<Name, Arc<Plan>>) {
        let newer = |plan: &Arc<Plan>| plans.get(&plan.name).filter(|newest| !Arc::ptr_eq(newest, plan));
        let pursuits = self.world.query_mut::<(Entity, &Pursuit)>().into_iter();
        let outdated: Vec<_> =
            pursuits.filter_map(|(entity, pursuit)| Some((AgentId(entity), newer(&pursuit.plan)?))).collect();
        for (agent, newest) in outdated {
            if self.pursuit(agent).is_some_and(|pursuit| pursuit.action_in(newest).is_none()) {
                self.end_action(agent, Outcome::Cancelled("its plan was reloaded".into()));
            }
            self.pursuit(agent).into_iter().for_each(|pursuit| pursuit.adopt(newest));
        }
        let before = &self.planning.plans;
        self.faults.forget(
            |origin| matches!(origin, Origin::Plan(name) if before.get(name).and_then(newer).is_some()),
        );
        self.planning.plans = plans;
    }

    pub(super) fn give_plan(&mut self, agent: AgentId, name: Option<&Reference>) {
        self.end_action(agent, Outcome::Cancelled("the scene gave the agent another plan".into()));
        self.put(agent.into(), name.and_then(|named| self.planning.plans.get(&named.name)).map(Pursuit::new));
    }

    pub(crate) fn uses_plan(&self, name: &str) -> bool {
        self.world.query::<&Pursuit>().iter().any(|pursuit| pursuit.plan.name.as_str() == name)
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
            if self.pursuit(agent).is_some_and(|pursuit| pursuit.is_resolve_due(clock)) {
                self.resolve_for(agent, &plan, scripts);
            }
            self.walk_on(agent, &plan);
        }
    }

    fn resolve_for(&mut self, agent: AgentId, plan: &Plan, scripts: &mut dyn SensorScripts) -> Option<()> {
        let kept = self.pursuit(agent)?.current.as_ref().map(|current| (current.action, current.target));
        let resolution = resolve(plan, &mut AgentFacts { simulation: self, scripts, agent, kept });
        let (clock, explain, pursuit) = (self.clock, self.options.explain, self.pursuit(agent)?);
        let was_stuck = std::mem::replace(&mut pursuit.is_stuck, resolution.is_stuck());
        let is_change = resolution.choice.map(|choice| choice.action) != kept.map(|(action, _)| action);
        if let (Some(current), Some(choice), false) = (&mut pursuit.current, resolution.choice, is_change) {
            current.goal = plan.goals[choice.goal].name.name.clone();
        }
        if (resolution.is_stuck() && !was_stuck) || (explain && is_change) {
            self.report(EventKind::Resolve {
                agent: self.name_of(agent.into())?,
                goals: resolution.reports(),
            });
        }
        if is_change && kept.is_some() {
            let successor = resolution
                .choice
                .map(|choice| format!("`{}` comes first", plan.actions[choice.action].name.name));
            self.end_action(
                agent,
                Outcome::Cancelled(successor.unwrap_or_else(|| "no goal needs it now".into())),
            );
        }
        self.pursuit(agent)?.note_resolve(clock);
        self.begin(agent, plan, resolution.choice.filter(|_| is_change)?)
    }

    fn begin(&mut self, agent: AgentId, plan: &Plan, choice: Choice) -> Option<()> {
        let target = choice.target.map(|target| target.place);
        let undertaking = Undertaking {
            goal: plan.goals[choice.goal].name.name.clone(),
            action: choice.action,
            target,
            target_datum: self.datum_of(target.map_or(Reading::Missing, Reading::Target)),
            holder: target.and_then(Place::thing).and_then(|thing| self.holder_of(thing)),
            phase: Phase::Chosen,
        };
        self.report_action(agent, plan, &undertaking, (TaskState::Started, None));
        self.part_mut::<Mind>(agent.into()).ok()?.intend(target);
        self.pursuit(agent)?.current = Some(undertaking);
        Some(())
    }

    /// Sets off, notices arrival, and then has the action performed.
    fn walk_on(&mut self, agent: AgentId, plan: &Plan) -> Option<()> {
        let mut query = self.world.query_one::<(&Pursuit, &Agenda, &Transform)>(agent.0);
        let (pursuit, agenda, own) = query.get().ok()?;
        let (current, here, ended) = (pursuit.current.as_ref()?, own.position, agenda.ended);
        let action = &plan.actions[current.action];
        let target = current.target.and_then(|place| Some((place, self.position_of(place)?)));
        let walk = match (&current.phase, target) {
            (Phase::Chosen, _) => None,
            (Phase::Walking(walk), Some((_, there))) if walk.is_over(agenda, here, there) => {
                Some(walk.clone())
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
                self.pursuit(agent)?.current.as_mut()?.phase =
                    Phase::Walking(Walk { task, approach, aimed_at: there, ended_before: ended })
            }
            Err(refusal) => self.end_action(agent, Outcome::Failed(refusal.to_string())),
        }
        Some(())
    }

    fn approach(&self, place: Place, range: f32) -> Approach {
        let body = place.thing().and_then(|thing| self.world.get::<&Collider>(thing.0).ok());
        Approach::new(
            range,
            body.as_deref(),
            place.thing().is_some_and(|thing| self.world.satisfies::<&Mind>(thing.0)),
        )
    }

    fn perform(&mut self, agent: AgentId, plan: &Plan) -> Option<()> {
        self.planning.last_id += 1;
        let id = self.planning.last_id;
        let current = self.pursuit(agent)?.current.as_mut()?;
        current.phase = Phase::Performing(id);
        let (action, target) = (plan.actions[current.action].name.name.clone(), current.target_datum.clone());
        match plan.script {
            Some(_) => self.planning.new_performances.push(Performance {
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
        let is_it = |current: &Undertaking| matches!(current.phase, Phase::Performing(own) if own == id);
        self.world.get::<&Pursuit>(agent.0).is_ok_and(|pursuit| pursuit.current.as_ref().is_some_and(is_it))
    }

    /// Does nothing to an agent with no action in hand.
    pub(crate) fn end_action(&mut self, agent: AgentId, outcome: Outcome) {
        let Ok((pursuit, mind)) = self.world.query_one_mut::<(&mut Pursuit, &mut Mind)>(agent.0) else {
            return;
        };
        let Some(ended) = pursuit.current.take() else { return };
        mind.intend(None);
        pursuit.resolve_soon();
        if let Outcome::Failed(_) = outcome {
            pursuit.rest(ended.action, self.clock);
        }
        let plan = Arc::clone(&pursuit.plan);
        if let Phase::Walking(walk) = &ended.phase {
            self.cancel(&walk.task, "its action was given up");
        }
        self.report_action(agent, &plan, &ended, (outcome.state(), outcome.reason().map(str::to_owned)));
    }

    fn report_action(
        &mut self,
        agent: AgentId,
        plan: &Plan,
        about: &Undertaking,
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

    fn pursuit(&mut self, agent: AgentId) -> Option<&mut Pursuit> {
        self.world.query_one_mut::<&mut Pursuit>(agent.0).ok()
    }

    fn holder_of(&self, thing: ThingId) -> Option<ThingId> {
        self.world.get::<&world::Target>(thing.0).ok()?.holder
    }

    fn position_of(&self, place: Place) -> Option<Vec3> {
        match place {
            Place::Point(point) => Some(point),
            Place::Thing(thing) => {
                self.world.get::<&Transform>(thing.0).ok().map(|transform| transform.position)
            }
        }
    }
}
