//! Senses what the resolver needs, and finds the actions that can be part of a chain.

use glam::Vec3;

use super::Plan;
use super::links::Providers;
use crate::base::Place;
use crate::sensors::Condition;

#[derive(Clone, Copy, Debug)]
pub(crate) struct ActionTarget {
    pub(crate) place: Place,
    pub(crate) position: Vec3,
}

/// The world as one agent finds it now.
pub(crate) trait Facts {
    fn value(&mut self, key: &str) -> Option<f64>;
    /// The target of the plan's action with this index, whose key is `key`.
    fn target(&mut self, action: usize, key: &str) -> Option<ActionTarget>;
    fn is_resting(&self, action: usize) -> bool;
    fn position(&self) -> Vec3;
}

/// A condition that does not hold: its place in its list, and its key's value.
#[derive(Clone, Copy, Debug)]
pub(super) struct Unmet {
    pub(super) index: usize,
    pub(super) value: Option<f64>,
}

#[derive(Clone, Debug)]
pub(super) enum Standing {
    /// No unmet goal leads to it, so its keys were not sensed.
    Unasked,
    Resting,
    Disabled(Unmet),
    Targetless,
    Open {
        unmet: Vec<Unmet>,
        target: Option<ActionTarget>,
    },
}

pub(super) struct Survey<'a> {
    pub(super) plan: &'a Plan,
    pub(super) standings: Vec<Standing>,
    /// Whether each action is open, with a usable provider for each unmet condition.
    pub(super) usable: Vec<bool>,
}

fn unmet(conditions: &[Condition], facts: &mut impl Facts) -> impl Iterator<Item = Unmet> {
    conditions.iter().enumerate().filter_map(|(index, condition)| {
        let value = facts.value(&condition.key.name);
        (!condition.holds(value)).then_some(Unmet { index, value })
    })
}

impl<'a> Survey<'a> {
    pub(super) fn new(plan: &'a Plan) -> Self {
        Self {
            plan,
            standings: vec![Standing::Unasked; plan.actions.len()],
            usable: vec![false; plan.actions.len()],
        }
    }

    /// Gives the goal's unmet conditions, having looked into every action that leads to them.
    pub(super) fn look_into(&mut self, goal: usize, facts: &mut impl Facts) -> Vec<Unmet> {
        let plan = self.plan;
        let unmet: Vec<Unmet> = match plan.goals[goal].action {
            Some(_) => vec![Unmet { index: 0, value: None }],
            None => unmet(&plan.goals[goal].conditions, facts).collect(),
        };
        self.visit(&unmet, &plan.links.of_goals[goal], facts);
        // Growing the set from nothing is what leaves out actions that need each other.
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
            if matches!(self.standings[action], Standing::Unasked) {
                self.standings[action] = self.standing(action, facts);
                if let Standing::Open { unmet, .. } = &self.standings[action] {
                    self.visit(&unmet.clone(), &plan.links.of_actions[action], facts);
                }
            }
        }
    }

    fn standing(&self, index: usize, facts: &mut impl Facts) -> Standing {
        let action = &self.plan.actions[index];
        if facts.is_resting(index) {
            return Standing::Resting;
        }
        if let Some(unmet) = unmet(&action.enabled, facts).next() {
            return Standing::Disabled(unmet);
        }
        match action.target.as_ref().map(|key| facts.target(index, &key.name)) {
            Some(None) => Standing::Targetless,
            target => {
                Standing::Open { unmet: unmet(&action.conditions, facts).collect(), target: target.flatten() }
            }
        }
    }

    fn is_provided(&self, action: usize) -> bool {
        let Standing::Open { unmet, .. } = &self.standings[action] else { return false };
        unmet
            .iter()
            .all(|unmet| self.usable_among(&self.plan.links.of_actions[action][unmet.index]).next().is_some())
    }

    pub(super) fn usable_among(&self, actions: &[usize]) -> impl Iterator<Item = usize> {
        actions.iter().copied().filter(|&action| self.usable[action])
    }
}
