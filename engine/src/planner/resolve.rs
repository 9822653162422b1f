//! Chooses the action to do next, and says why.

use super::search::{Way, search};
use super::survey::{Standing, Survey, Unmet};
use super::{ActionTarget, Facts, Plan};
use crate::base::Name;
use crate::report::{GoalReport, GoalState};
use crate::sensors::Condition;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Choice<'a> {
    pub(crate) goal: usize,
    pub(crate) action: usize,
    pub(crate) target: Option<ActionTarget>,
    /// The key that it is to move, with its value now. An idle goal's own action has none.
    pub(crate) aim: Option<(&'a Name, Option<f64>)>,
}

enum Verdict {
    Spare,
    Met,
    Blocked(Vec<Unmet>),
    Possible(Way),
}

pub(crate) struct Resolution<'a> {
    pub(crate) choice: Option<Choice<'a>>,
    survey: Survey<'a>,
    /// For each goal.
    verdicts: Vec<Verdict>,
}

pub(crate) fn resolve<'a>(plan: &'a Plan, facts: &mut impl Facts) -> Resolution<'a> {
    let mut survey = Survey::new(plan);
    let mut verdicts: Vec<Verdict> = plan.goals.iter().map(|_| Verdict::Spare).collect();
    let choice = [false, true].into_iter().find_map(|last_resort| {
        for goal in (0..plan.goals.len()).filter(|&goal| plan.goals[goal].is_last_resort() == last_resort) {
            let unmet = survey.look_into(goal, facts);
            verdicts[goal] = if unmet.is_empty() {
                Verdict::Met
            } else {
                search(&survey, goal, &unmet, facts.position())
                    .map_or(Verdict::Blocked(unmet), Verdict::Possible)
            };
        }
        let ways = verdicts.iter().enumerate().filter_map(|(goal, verdict)| Some((goal, verdict.way()?)));
        let (goal, way) = ways.min_by(|a, b| a.1.cost.total_cmp(&b.1.cost))?;
        let action = *way.actions.first()?;
        let target = if let Standing::Open { target, .. } = survey.standings[action] { target } else { None };
        let served =
            way.actions.get(1).map_or(&plan.goals[goal].conditions, |&next| &plan.actions[next].conditions);
        let aim = served.get(way.need.index).map(|condition| (&condition.key.name, way.need.value));
        Some(Choice { goal, action, target, aim })
    });
    Resolution { choice, survey, verdicts }
}

impl Verdict {
    fn way(&self) -> Option<&Way> {
        if let Self::Possible(way) = self { Some(way) } else { None }
    }
}

impl Resolution<'_> {
    /// There is nothing to do, and not because all is well. Resting after a failure does not count.
    pub(crate) fn is_stuck(&self) -> bool {
        let is_resting = self.survey.standings.iter().any(|standing| matches!(standing, Standing::Resting));
        self.choice.is_none()
            && !is_resting
            && self.verdicts.iter().any(|verdict| matches!(verdict, Verdict::Blocked(_)))
    }

    pub(crate) fn reports(&self) -> Vec<GoalReport> {
        let plan = self.survey.plan;
        let report = |(goal, verdict): (usize, &Verdict)| GoalReport {
            name: plan.goals[goal].name.name.clone(),
            state: match verdict {
                Verdict::Spare => GoalState::Spare,
                Verdict::Met => GoalState::Met,
                Verdict::Blocked(_) => GoalState::Blocked,
                Verdict::Possible(_) if self.choice.is_some_and(|choice| choice.goal == goal) => {
                    GoalState::Chosen
                }
                Verdict::Possible(_) => GoalState::Dearer,
            },
            cost: verdict.way().map(|way| way.cost),
            actions: verdict
                .way()
                .iter()
                .flat_map(|way| &way.actions)
                .map(|&action| plan.actions[action].name.name.clone())
                .collect(),
            blocked_by: if let Verdict::Blocked(unmet) = verdict {
                Some(self.why_blocked(goal, unmet))
            } else {
                None
            },
        };
        self.verdicts.iter().enumerate().map(report).collect()
    }

    fn why_blocked(&self, goal: usize, unmet: &[Unmet]) -> String {
        let plan = self.survey.plan;
        let (conditions, providers) = (&plan.goals[goal].conditions, &plan.links.of_goals[goal]);
        let told = &mut Vec::new();
        let causes = unmet.iter().map(|&unmet| match &plan.goals[goal].action {
            Some(_) => self.why_unusable(&providers[0], told),
            None => {
                format!("it needs {}", self.why_unprovided(conditions, unmet, &providers[unmet.index], told))
            }
        });
        causes.collect::<Vec<_>>().join("; ")
    }

    /// `told` lists the actions that have been explained, so that rings end.
    fn why_unprovided(
        &self,
        conditions: &[Condition],
        unmet: Unmet,
        providers: &[usize],
        told: &mut Vec<usize>,
    ) -> String {
        let cause = match providers {
            [] => self.survey.plan.why_unlinked(&conditions[unmet.index], conditions),
            _ => self.why_unusable(providers, told),
        };
        format!("{}; {cause}", describe(conditions, unmet))
    }

    fn why_unusable(&self, actions: &[usize], told: &mut Vec<usize>) -> String {
        let (survey, plan) = (&self.survey, self.survey.plan);
        let causes = actions.iter().map(|&index| {
            let (action, providers) = (&plan.actions[index], &plan.links.of_actions[index]);
            let is_told = told.contains(&index);
            told.push(index);
            let lacking = |unmet: &&Unmet| survey.usable_among(&providers[unmet.index]).next().is_none();
            let cause = match (&survey.standings[index], &action.target) {
                (Standing::Resting, _) => "has just failed".to_owned(),
                (&Standing::Disabled(unmet), _) => {
                    format!("is enabled only by {}", describe(&action.enabled, unmet))
                }
                (Standing::Targetless, Some(key)) => format!("has no target, as `{}` is missing", key.name),
                (Standing::Open { unmet, .. }, _)
                    if !is_told && let Some(&unmet) = unmet.iter().find(lacking) =>
                {
                    format!(
                        "needs {}",
                        self.why_unprovided(&action.conditions, unmet, &providers[unmet.index], told)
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
