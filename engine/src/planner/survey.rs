//! Senses what the resolver needs, and finds the actions that can be part of a chain.

use glam::Vec3;

use super::Plan;
use super::plan::Providers;
use crate::base::Place;
use crate::sensors::Condition;

#[derive(Clone, Copy, Debug)]
pub(crate) struct ActionTarget {
    pub(crate) place: Place,
    pub(crate) position: Vec3,
}

/// The state of the world, as one agent senses it now.
pub(crate) trait Facts {
    fn value(&mut self, key: &str) -> Option<f64>;
    /// Returns the target of the plan's action with the index `action`, whose target key is `key`.
    fn target(&mut self, action: usize, key: &str) -> Option<ActionTarget>;
    fn is_resting(&self, action: usize) -> bool;
    fn position(&self) -> Vec3;
}

/// A condition that does not hold: its index in its list, and its key's value.
#[derive(Clone, Copy, Debug)]
pub(super) struct Unmet {
    pub(super) index: usize,
    pub(super) value: Option<f64>,
}

#[derive(Clone, Debug)]
pub(super) enum ActionStatus {
    /// No unmet goal leads to the action, so the action's keys were not sensed.
    NotSensed,
    Resting,
    Disabled(Unmet),
    Targetless,
    Open {
        unmet: Vec<Unmet>,
        target: Option<ActionTarget>,
    },
}

pub(super) struct ActionSurvey<'a> {
    pub(super) plan: &'a Plan,
    pub(super) action_statuses: Vec<ActionStatus>,
    /// Whether each action is open, with a usable provider for each unmet condition.
    pub(super) usable: Vec<bool>,
}

fn unmet(conditions: &[Condition], facts: &mut impl Facts) -> impl Iterator<Item = Unmet> {
    conditions.iter().enumerate().filter_map(|(index, condition)| {
        let value = facts.value(&condition.key.name);
        (!condition.holds(value)).then_some(Unmet { index, value })
    })
}

impl<'a> ActionSurvey<'a> {
    pub(super) fn new(plan: &'a Plan) -> Self {
        Self {
            plan,
            action_statuses: vec![ActionStatus::NotSensed; plan.actions.len()],
            usable: vec![false; plan.actions.len()],
        }
    }

    /// Surveys every action that leads to the goal's unmet conditions, and returns those conditions.
    pub(super) fn survey_goal(&mut self, goal: usize, facts: &mut impl Facts) -> Vec<Unmet> {
        let plan = self.plan;
        let unmet: Vec<Unmet> = match plan.goals[goal].action {
            Some(_) => vec![Unmet { index: 0, value: None }],
            None => unmet(&plan.goals[goal].conditions, facts).collect(),
        };
        self.visit(&unmet, &plan.links.of_goals[goal], facts);
        // The usable set grows from nothing, so actions that need each other in a cycle are left out.
        while let Some(action) =
            (0..plan.actions.len()).find(|&action| !self.usable[action] && self.is_provided(action))
        {
            self.usable[action] = true;
        }
        unmet
    }

    fn visit(&mut self, unmet: &[Unmet], providers: &Providers, facts: &mut impl Facts) {
        let plan = self.plan;
        for &action in unmet.iter().flat_map(|unmet| &providers[unmet.index]) {
            if matches!(self.action_statuses[action], ActionStatus::NotSensed) {
                self.action_statuses[action] = self.action_status(action, facts);
                if let ActionStatus::Open { unmet, .. } = &self.action_statuses[action] {
                    self.visit(&unmet.clone(), &plan.links.of_actions[action], facts);
                }
            }
        }
    }

    fn action_status(&self, index: usize, facts: &mut impl Facts) -> ActionStatus {
        let action = &self.plan.actions[index];
        if facts.is_resting(index) {
            return ActionStatus::Resting;
        }
        if let Some(unmet) = unmet(&action.enabled, facts).next() {
            return ActionStatus::Disabled(unmet);
        }
        match action.target.as_ref().map(|key| facts.target(index, &key.name)) {
            Some(None) => ActionStatus::Targetless,
            target => ActionStatus::Open {
                unmet: unmet(&action.conditions, facts).collect(),
                target: target.flatten(),
            },
        }
    }

    fn is_provided(&self, action: usize) -> bool {
        let ActionStatus::Open { unmet, .. } = &self.action_statuses[action] else { return false };
        unmet
            .iter()
            .all(|unmet| self.usable_among(&self.plan.links.of_actions[action][unmet.index]).next().is_some())
    }

    pub(super) fn usable_among(&self, actions: &[usize]) -> impl Iterator<Item = usize> {
        actions.iter().copied().filter(|&action| self.usable[action])
    }
}
