//! Chooses the action to do next, and explains the choice.

use super::search::{ActionChain, search};
use super::survey::{ActionStatus, ActionSurvey, Unmet};
use super::{ActionTarget, Facts, Plan};
use crate::base::Name;
use crate::report::{GoalReport, GoalState};
use crate::sensors::Condition;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Choice<'a> {
    pub(crate) goal: usize,
    pub(crate) action: usize,
    pub(crate) target: Option<ActionTarget>,
    /// The key that the action is to change, with the key's value now. An idle goal's own action has no such key.
    pub(crate) aim: Option<(&'a Name, Option<f64>)>,
}

enum GoalStatus {
    Spare,
    Met,
    Blocked(Vec<Unmet>),
    Possible(ActionChain),
}

pub(crate) struct Resolution<'a> {
    pub(crate) choice: Option<Choice<'a>>,
    survey: ActionSurvey<'a>,
    /// The status of each goal, in the plan's order.
    goal_statuses: Vec<GoalStatus>,
}

pub(crate) fn resolve<'a>(plan: &'a Plan, facts: &mut impl Facts) -> Resolution<'a> {
    let mut survey = ActionSurvey::new(plan);
    let mut goal_statuses: Vec<GoalStatus> = plan.goals.iter().map(|_| GoalStatus::Spare).collect();
    let choice = [false, true].into_iter().find_map(|last_resort| {
        for goal in (0..plan.goals.len()).filter(|&goal| plan.goals[goal].is_last_resort() == last_resort) {
            let unmet = survey.survey_goal(goal, facts);
            goal_statuses[goal] = if unmet.is_empty() {
                GoalStatus::Met
            } else {
                search(&survey, goal, &unmet, facts.position())
                    .map_or(GoalStatus::Blocked(unmet), GoalStatus::Possible)
            };
        }
        let chains =
            goal_statuses.iter().enumerate().filter_map(|(goal, status)| Some((goal, status.chain()?)));
        let (goal, chain) = chains.min_by(|a, b| a.1.cost.total_cmp(&b.1.cost))?;
        let action = *chain.actions.first()?;
        let target = if let ActionStatus::Open { target, .. } = survey.action_statuses[action] {
            target
        } else {
            None
        };
        let served =
            chain.actions.get(1).map_or(&plan.goals[goal].conditions, |&next| &plan.actions[next].conditions);
        let aim = served.get(chain.need.index).map(|condition| (&condition.key.name, chain.need.value));
        Some(Choice { goal, action, target, aim })
    });
    Resolution { choice, survey, goal_statuses }
}

impl GoalStatus {
    fn chain(&self) -> Option<&ActionChain> {
        if let Self::Possible(chain) = self { Some(chain) } else { None }
    }
}

impl Resolution<'_> {
    /// Returns whether there is nothing to do although a goal is unmet. An agent is not stuck while an action waits to
    /// be retried after a failure.
    pub(crate) fn is_stuck(&self) -> bool {
        let is_resting = self
            .survey
            .action_statuses
            .iter()
            .any(|action_status| matches!(action_status, ActionStatus::Resting));
        self.choice.is_none()
            && !is_resting
            && self.goal_statuses.iter().any(|status| matches!(status, GoalStatus::Blocked(_)))
    }

    pub(crate) fn reports(&self) -> Vec<GoalReport> {
        let plan = self.survey.plan;
        let report = |(goal, status): (usize, &GoalStatus)| GoalReport {
            name: plan.goals[goal].name.name.clone(),
            state: match status {
                GoalStatus::Spare => GoalState::Spare,
                GoalStatus::Met => GoalState::Met,
                GoalStatus::Blocked(_) => GoalState::Blocked,
                GoalStatus::Possible(_) if self.choice.is_some_and(|choice| choice.goal == goal) => {
                    GoalState::Chosen
                }
                GoalStatus::Possible(_) => GoalState::Dearer,
            },
            cost: status.chain().map(|chain| chain.cost),
            actions: status
                .chain()
                .iter()
                .flat_map(|chain| &chain.actions)
                .map(|&action| plan.actions[action].name.name.clone())
                .collect(),
            blocked_by: if let GoalStatus::Blocked(unmet) = status {
                Some(self.why_blocked(goal, unmet))
            } else {
                None
            },
        };
        self.goal_statuses.iter().enumerate().map(report).collect()
    }

    fn why_blocked(&self, goal: usize, unmet: &[Unmet]) -> String {
        let plan = self.survey.plan;
        let conditions = &plan.goals[goal].conditions;
        let providers = &plan.links.of_goals[goal];
        let explained = &mut Vec::new();
        let causes = unmet.iter().map(|&unmet| match &plan.goals[goal].action {
            Some(_) => self.why_unusable(&providers[0], explained),
            None => {
                format!(
                    "it needs {}",
                    self.why_unprovided(conditions, unmet, &providers[unmet.index], explained)
                )
            }
        });
        causes.collect::<Vec<_>>().join("; ")
    }

    /// Explains why no action can meet a condition. `explained` lists the actions that have been explained, so that a
    /// cycle of actions ends.
    fn why_unprovided(
        &self,
        conditions: &[Condition],
        unmet: Unmet,
        providers: &[usize],
        explained: &mut Vec<usize>,
    ) -> String {
        let cause = match providers {
            [] => self.survey.plan.why_unlinked(&conditions[unmet.index], conditions),
            _ => self.why_unusable(providers, explained),
        };
        format!("{}; {cause}", describe(conditions, unmet))
    }

    fn why_unusable(&self, actions: &[usize], explained: &mut Vec<usize>) -> String {
        let survey = &self.survey;
        let plan = self.survey.plan;
        let causes = actions.iter().map(|&index| {
            let action = &plan.actions[index];
            let providers = &plan.links.of_actions[index];
            let is_explained = explained.contains(&index);
            explained.push(index);
            let lacking = |unmet: &&Unmet| survey.usable_among(&providers[unmet.index]).next().is_none();
            let cause = match (&survey.action_statuses[index], &action.target) {
                (ActionStatus::Resting, _) => "has just failed".to_owned(),
                (&ActionStatus::Disabled(unmet), _) => {
                    format!("is enabled only by {}", describe(&action.enabled, unmet))
                }
                (ActionStatus::Targetless, Some(key)) => {
                    format!("has no target, as `{}` is missing", key.name)
                }
                (ActionStatus::Open { unmet, .. }, _)
                    if !is_explained && let Some(&unmet) = unmet.iter().find(lacking) =>
                {
                    format!(
                        "needs {}",
                        self.why_unprovided(&action.conditions, unmet, &providers[unmet.index], explained)
                    )
                }
                _ => "is itself blocked".to_owned(),
            };
            format!("`{}` {cause}", action.name.name)
        });
        causes.collect::<Vec<_>>().join("; ")
    }
}

fn describe(conditions: &[Condition], unmet: Unmet) -> String {
    let value = unmet.value.map_or_else(|| "missing".to_owned(), |value| value.to_string());
    let condition = &conditions[unmet.index];
    format!("{condition}, but `{}` is {value}", condition.key.name)
}
