//! Which actions help which conditions.

use super::Plan;
use super::plan::PlanAction;
use crate::config::Diagnostic;
use crate::sensors::Condition;

/// For each condition of a goal or an action, the actions that help it, in the file's order.
pub(super) type Providers = Vec<Vec<usize>>;

#[derive(Debug, Default)]
pub(super) struct Links {
    /// An idle goal has one entry: its action.
    pub(super) of_goals: Vec<Providers>,
    pub(super) of_actions: Vec<Providers>,
}

pub(super) fn link(plan: &Plan) -> Links {
    let providers = |conditions: &[Condition], parent: Option<usize>| {
        let of = |wanted| {
            let others = plan.actions.iter().enumerate().filter(|&(index, _)| Some(index) != parent);
            let linked = others
                .filter(|(_, action)| helps(action, wanted) && spoiled(action, wanted, conditions).is_none());
            linked.map(|(index, _)| index).collect()
        };
        conditions.iter().map(of).collect()
    };
    let of_goals = plan.goals.iter().map(|goal| match &goal.action {
        Some(action) => vec![Vec::from_iter(plan.position(&action.name))],
        None => providers(&goal.conditions, None),
    });
    let of_actions =
        plan.actions.iter().enumerate().map(|(index, action)| providers(&action.conditions, Some(index)));
    Links { of_goals: of_goals.collect(), of_actions: of_actions.collect() }
}

fn helps(action: &PlanAction, condition: &Condition) -> bool {
    action.effects.iter().any(|effect| effect.key == condition.key && effect.direction == condition.wants())
}

/// A sibling that the action works against. The other end of a range on the same key does not count.
fn spoiled<'a>(action: &PlanAction, wanted: &Condition, siblings: &'a [Condition]) -> Option<&'a Condition> {
    siblings.iter().find(|other| {
        other.key != wanted.key
            && action
                .effects
                .iter()
                .any(|effect| effect.key == other.key && effect.direction != other.wants())
    })
}

impl Plan {
    /// Why a condition has no provider.
    pub(super) fn why_unlinked(&self, wanted: &Condition, siblings: &[Condition]) -> String {
        let mut helpers = self.actions.iter().filter(|action| helps(action, wanted));
        match helpers.find_map(|action| Some((&action.name.name, spoiled(action, wanted, siblings)?))) {
            Some((action, other)) => format!("`{action}` would help, but works against {other}"),
            None => format!("no action has the effect {}({:?})", wanted.wants().effect(), wanted.key.name),
        }
    }

    /// Goals that no action helps, and actions that help no goal, however indirectly.
    pub(crate) fn loose_ends(&self) -> Vec<Diagnostic> {
        let mut problems = Vec::new();
        for (goal, providers) in self.goals.iter().zip(&self.links.of_goals) {
            if let Some(first) = goal.conditions.first().filter(|_| providers.iter().all(Vec::is_empty)) {
                let problem = goal.name.at.problem(format!("no action helps the goal `{}`", goal.name.name));
                problems.push(problem.with_help(self.why_unlinked(first, &goal.conditions)));
            }
        }
        let mut is_used = vec![false; self.actions.len()];
        let mut next: Vec<usize> = self.links.of_goals.concat().concat();
        while let Some(index) = next.pop() {
            if !std::mem::replace(&mut is_used[index], true) {
                next.extend(self.links.of_actions[index].concat());
            }
        }
        let unused = self.actions.iter().zip(is_used).filter(|(_, is_used)| !is_used);
        problems.extend(unused.map(|(action, _)| {
            let problem = action.name.at.problem(format!("the action `{}` helps nothing", action.name.name));
            problem.with_help(
                "give it an effect that a goal or a useful action needs, and none that works against them",
            )
        }));
        problems
    }
}
