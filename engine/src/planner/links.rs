//! Finds which actions help which conditions.

use super::Plan;
use super::plan::{Links, PlanAction};
use crate::config::Diagnostic;
use crate::sensors::Condition;

fn helps(action: &PlanAction, condition: &Condition) -> bool {
    action.effects.iter().any(|effect| effect.key == condition.key && effect.direction == condition.wants())
}

/// Returns a sibling condition that the action works against. The other end of a range on the same key does not count.
fn conflicting_sibling<'a>(
    action: &PlanAction,
    wanted: &Condition,
    siblings: &'a [Condition],
) -> Option<&'a Condition> {
    siblings.iter().find(|other| {
        other.key != wanted.key
            && action
                .effects
                .iter()
                .any(|effect| effect.key == other.key && effect.direction != other.wants())
    })
}

impl Plan {
    /// Returns the providers of every condition of the plan's goals and actions.
    pub(super) fn find_links(&self) -> Links {
        let providers = |conditions: &[Condition], parent: Option<usize>| {
            let of = |wanted| {
                let others = self.actions.iter().enumerate().filter(|&(index, _)| Some(index) != parent);
                let linked = others.filter(|(_, action)| {
                    helps(action, wanted) && conflicting_sibling(action, wanted, conditions).is_none()
                });
                linked.map(|(index, _)| index).collect()
            };
            conditions.iter().map(of).collect()
        };
        let of_goals = self.goals.iter().map(|goal| match &goal.action {
            Some(action) => vec![Vec::from_iter(self.position(&action.name))],
            None => providers(&goal.conditions, None),
        });
        let of_actions =
            self.actions.iter().enumerate().map(|(index, action)| providers(&action.conditions, Some(index)));
        Links { of_goals: of_goals.collect(), of_actions: of_actions.collect() }
    }

    /// Returns the message that says why a condition has no provider.
    pub(super) fn why_unlinked(&self, wanted: &Condition, siblings: &[Condition]) -> String {
        let mut helpers = self.actions.iter().filter(|action| helps(action, wanted));
        match helpers
            .find_map(|action| Some((&action.name.name, conflicting_sibling(action, wanted, siblings)?)))
        {
            Some((action, other)) => format!("`{action}` would help, but works against {other}"),
            None => format!("no action has the effect {}({:?})", wanted.wants().effect(), wanted.key.name),
        }
    }

    /// Returns a diagnostic for each goal that no action helps, and each action that helps no goal, however indirectly.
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
