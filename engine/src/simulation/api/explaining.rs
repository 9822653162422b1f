//! Says why an agent looks where it does, in a designer's words.

use super::inspect::AgentState;
use crate::components::TaskLayer;
use crate::report::{Cue, Insight, Reason, TaskState};

impl AgentState {
    /// Returns a sentence that says why the agent looks where it does. `insight` is from
    /// [`Stage::inspect`](crate::Stage::inspect).
    pub fn because(&self, insight: &Insight) -> &'static str {
        let has_candidates = insight.decision.as_ref().map(|made| !made.candidates.is_empty());
        let runs = |layer| {
            insight.tasks.iter().any(|task| task.state == TaskState::Started && task.layer == Some(layer))
        };
        match (self.why, self.cue) {
            (Reason::Idle, Some(Cue::Avoiding)) => "It keeps its eyes off something that it dislikes.",
            (_, Some(Cue::Pause)) if self.looking_at.is_some() => {
                "It looks away from its partner, and this was picked."
            }
            (Reason::Highest, _) => "It was the most interesting target in view.",
            (Reason::Second, _) => "The draw fell on the second most interesting target.",
            (Reason::Third, _) => "The draw fell on the third most interesting target.",
            (Reason::Random, _) => "The draw fell on any target at all, and this was it.",
            (Reason::Idle, _) if has_candidates.is_none() => "Nothing holds its attention.",
            (Reason::Idle, _) if has_candidates == Some(false) => {
                "No target could be picked at the last scan."
            }
            (Reason::Idle, _) => "Idling won over the targets in view.",
            (Reason::Race, _) => "It won the race: its evidence grew fastest.",
            (Reason::Path, _) => "The need to watch its step outweighed the surroundings.",
            (Reason::Capture, _) => "Something sudden took the look, whatever the scores.",
            (Reason::Social, Some(Cue::Partner)) => "They are talking with each other.",
            (Reason::Social, Some(Cue::Pause)) => "It looks away from its partner for a while.",
            (Reason::Social, Some(Cue::LookingBack)) => "It was being looked at, and returns the look.",
            (Reason::Social, Some(Cue::Avoiding)) => "It breaks off eye contact with a stranger.",
            (Reason::Social, _) => "Others are looking or pointing there.",
            (Reason::Intent, _) => "That is what it is about to act on, or points at.",
            (Reason::Override, Some(Cue::Avoiding)) => "A look_away task directs it.",
            (Reason::Override, _) if runs(TaskLayer::Glance) => {
                "A glance task directs it, and it will then go back."
            }
            (Reason::Override, _) if runs(TaskLayer::Look) => "A look_at task directs it.",
            (Reason::Override, _) => "Its gaze_override directs it.",
            (Reason::Animation, _) => "A clip on the head layer has the head.",
            (Reason::GazeOff, _) => "Automatic gaze is switched off.",
        }
    }
}
