//! One quick pass over all agents that have a plan, to find the few that need more than a check of their conditions.

use std::sync::Arc;

use hecs::{Entity, World};

use super::{ActionPhase, Plan, PlanState};
use crate::base::{AgentId, Clock, Place, ThingId};
use crate::components::{Target, Transform, for_each_updated_agent};
use crate::tasks::TaskQueue;

pub(crate) struct Review {
    pub(crate) agent: AgentId,
    pub(crate) plan: Arc<Plan>,
    /// The index of the agent's active action.
    pub(crate) action: Option<usize>,
    pub(crate) loss: Option<Loss>,
    /// Whether the agent is due to resolve, or its walk is over.
    pub(crate) has_news: bool,
}

/// How an action's target was lost.
#[derive(Clone, Copy)]
pub(crate) enum Loss {
    Removed,
    TakenBy(ThingId),
}

type Planner<'a> = (Entity, &'a PlanState, &'a TaskQueue, &'a Transform);

/// Returns a review of each agent that has a plan and may change its action now.
pub(crate) fn review(world: &World, clock: Clock) -> Vec<Review> {
    let things = world.view::<(&Transform, Option<&Target>)>();
    let review = |(entity, plan_state, task_queue, own): Planner<'_>| {
        let agent = AgentId(entity);
        let plan = Arc::clone(&plan_state.plan);
        let mut review =
            Review { agent, plan, action: None, loss: None, has_news: plan_state.is_resolve_due(clock) };
        let Some(current) = &plan_state.current else { return review };
        review.action = Some(current.action);
        let (there, holder) = match current.target {
            None => return review,
            Some(Place::Point(point)) => (point, None),
            Some(Place::Thing(thing)) => match things.get(thing.0) {
                Some((transform, target)) => (transform.position, target.and_then(|target| target.holder)),
                None => return Review { loss: Some(Loss::Removed), ..review },
            },
        };
        review.loss =
            holder.filter(|&taker| Some(taker) != current.holder && taker != agent.into()).map(Loss::TakenBy);
        review.has_news |= matches!(&current.phase, ActionPhase::Walking(walk) if walk.is_over(task_queue, own.position, there));
        review
    };
    let mut reviews = Vec::new();
    for_each_updated_agent::<Planner<'_>>(world, clock, |agent| {
        if agent.1.is_open_to_change() || agent.1.is_resolve_due(clock) {
            reviews.push(review(agent));
        }
    });
    reviews
}
