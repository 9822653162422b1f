//! The state of an agent's goals when the agent resolved its plan.

use crate::base::Name;

/// One goal, as the resolver found it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct GoalReport {
    /// The goal's name.
    pub name: Name,
    /// What the resolver found for the goal.
    pub state: GoalState,
    /// The cost by which the goal was compared with others, if a chain of actions leads to the goal.
    pub cost: Option<f32>,
    /// The chain of actions that leads to the goal, from the action that can be done now to the action that helps the
    /// goal.
    pub actions: Vec<Name>,
    /// For a blocked goal, the condition that is unmet and why no action can help that condition.
    pub blocked_by: Option<String>,
}

/// What the resolver found for a goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GoalState {
    /// All the goal's conditions hold.
    Met,
    /// The agent works towards the goal.
    Chosen,
    /// A chain of actions leads to the goal, but another goal's chain costs less.
    Dearer,
    /// No action that can be done now leads to the goal.
    Blocked,
    /// The goal is for idling, and the agent has something else to do.
    Spare,
}

impl GoalState {
    /// Returns the state's name, as the event log spells it.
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
