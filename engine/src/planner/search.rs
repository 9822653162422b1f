//! The backward, best-first search from one goal to an action that can be done now.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use glam::Vec3;

use super::plan::Providers;
use super::survey::{ActionStatus, ActionSurvey, Unmet};

/// A chain of actions towards a goal.
pub(super) struct ActionChain {
    /// The indices of the actions, starting with the action that can be done now.
    pub(super) actions: Vec<usize>,
    /// The highest estimate that came off the queue before the chain was found. Of several goals, the goal whose `cost`
    /// is least would have won a single search over them all.
    pub(super) cost: f32,
    /// The condition that the first action is for.
    pub(super) need: Unmet,
}

#[derive(Clone, Copy)]
struct SearchNode {
    action: usize,
    /// The index of the node whose condition this node's action provides. `None` if the condition is the goal's.
    serves: Option<usize>,
    need: Unmet,
    /// The cost of the goal and of the chain's actions, with the walks between the chain's targets.
    cost: f32,
    /// The action with the first target that the agent would walk to, and that target's position.
    first_stop: Option<(usize, Vec3)>,
}

struct Search<'a> {
    survey: &'a ActionSurvey<'a>,
    agent: Vec3,
    nodes: Vec<SearchNode>,
    /// The open list. Each entry has the bits of the estimate, the action's index and the node's index. The bits sort
    /// as the estimate does, since an estimate is never negative.
    queue: BinaryHeap<Reverse<(u32, usize, usize)>>,
}

pub(super) fn search(
    survey: &ActionSurvey<'_>,
    goal: usize,
    unmet: &[Unmet],
    agent: Vec3,
) -> Option<ActionChain> {
    let plan = survey.plan;
    let mut search = Search { survey, agent, nodes: Vec::new(), queue: BinaryHeap::new() };
    search.branch(unmet, &plan.links.of_goals[goal], None, plan.goals[goal].cost(), None);
    // The same action before the same first stop has the same future, so the first visit is enough.
    let mut visited = BTreeSet::new();
    let mut cost = 0.0_f32;
    while let Some(Reverse((estimate, action, index))) = search.queue.pop() {
        let node = search.nodes[index];
        let ActionStatus::Open { unmet, .. } = &survey.action_statuses[action] else { continue };
        cost = cost.max(f32::from_bits(estimate));
        if unmet.is_empty() {
            return Some(ActionChain { actions: search.chain(Some(index)).collect(), cost, need: node.need });
        }
        if visited.insert((action, node.first_stop.map(|stop| stop.0))) {
            search.branch(unmet, &plan.links.of_actions[action], Some(index), node.cost, node.first_stop);
        }
    }
    None
}

impl Search<'_> {
    fn branch(
        &mut self,
        unmet: &[Unmet],
        providers: &Providers,
        serves: Option<usize>,
        cost: f32,
        next_stop: Option<(usize, Vec3)>,
    ) {
        let survey = self.survey;
        let plan = self.survey.plan;
        let walk = |from: Vec3, to: Option<(usize, Vec3)>| {
            to.map_or(0.0, |(_, to)| plan.distance_cost * from.distance(to))
        };
        for (need, action) in unmet
            .iter()
            .flat_map(|&need| survey.usable_among(&providers[need.index]).map(move |action| (need, action)))
        {
            let ActionStatus::Open { unmet, target } = &survey.action_statuses[action] else { continue };
            if self.chain(serves).any(|later| later == action) {
                continue;
            }
            let cost = cost
                + plan.actions[action].cost
                + target.map_or(0.0, |target| walk(target.position, next_stop));
            let first_stop = target.map(|target| (action, target.position)).or(next_stop);
            let cheapest = |unmet: &Unmet| {
                let providers = survey.usable_among(&plan.links.of_actions[action][unmet.index]);
                providers.map(|provider| plan.actions[provider].cost).reduce(f32::min)
            };
            let estimate =
                cost + walk(self.agent, first_stop) + unmet.iter().filter_map(cheapest).sum::<f32>();
            self.queue.push(Reverse((estimate.abs().to_bits(), action, self.nodes.len())));
            self.nodes.push(SearchNode { action, serves, need, cost, first_stop });
        }
    }

    /// Returns the actions from a node up to the goal.
    fn chain(&self, from: Option<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(from, |&index| self.nodes[index].serves).map(|index| self.nodes[index].action)
    }
}
