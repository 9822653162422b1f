//! How an agent's goals stood when it resolved.

use crate::base::Name;

/// One goal, as the resolver found it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct GoalReport {
    /// The goal.
    pub name: Name,
    /// What became of it.
    pub state: GoalState,
    /// What it was compared on, if there is a way to it.
    pub cost: Option<f32>,
    /// That way's actions, from the one that can be done now to the one that helps the goal.
    pub actions: Vec<Name>,
    /// For a blocked goal: the condition that is unmet, and why no action can help it.
    pub blocked_by: Option<String>,
}

/// What the resolver made of a goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GoalState {
    /// All its conditions hold.
    Met,
    /// The agent works towards it.
    Chosen,
    /// There is a way to it, but another goal's costs less.
    Dearer,
    /// No action that can be done now leads to it.
    Blocked,
    /// It is for idling, and there is something else to do.
    Spare,
}

impl GoalState {
    /// As the event log spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Met => "met",
            Self::Chosen => "chosen",
            Self::Dearer => "dearer",
            Self::Blocked => "blocked",
            Self::Spare => "spare",
        }
    }
}
