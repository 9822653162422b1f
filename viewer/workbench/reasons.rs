//! The inspector's answers to "why?", in a designer's words.

use lookalive_engine::{AgentState, Cue, Datum, Insight, Name, Reason, TaskLayer, TaskState, Visibility};

use super::{Frame, Inspection};
use crate::output::{describe_visibility, unnamed_subject};

/// What may control an agent's head, strongest first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum HeadOwner {
    Glance,
    Animation,
    LookAt,
    Override,
    Automatic,
}

impl HeadOwner {
    pub const ALL: [(Self, &str); 5] = [
        (Self::Glance, "glance"),
        (Self::Animation, "animation"),
        (Self::LookAt, "look_at"),
        (Self::Override, "override"),
        (Self::Automatic, "automatic"),
    ];

    /// Returns what controls the agent's head, or `None` while gaze is off.
    pub fn of(agent: &AgentState, insight: &Insight) -> Option<Self> {
        let runs = |layer| {
            insight.tasks.iter().any(|task| task.state == TaskState::Started && task.layer == Some(layer))
        };
        match agent.why {
            Reason::GazeOff => None,
            Reason::Animation => Some(Self::Animation),
            Reason::Override if runs(TaskLayer::Glance) => Some(Self::Glance),
            Reason::Override if runs(TaskLayer::Look) => Some(Self::LookAt),
            Reason::Override => Some(Self::Override),
            _ => Some(Self::Automatic),
        }
    }
}

pub fn headline(agent: &AgentState) -> String {
    match agent.looking_at.as_deref().or(unnamed_subject(agent.why, agent.cue)) {
        Some(subject) => format!("Looks at {subject}"),
        None if agent.why == Reason::Animation => "Moves its head".into(),
        None => "Looks at nothing".into(),
    }
}

pub fn because(agent: &AgentState, insight: &Insight) -> &'static str {
    let has_candidates = insight.decision.as_ref().is_some_and(|made| !made.candidates.is_empty());
    match (agent.why, agent.cue) {
        (Reason::Idle, Some(Cue::Avoiding)) => "It keeps its eyes off something that it dislikes.",
        (_, Some(Cue::Pause)) if agent.looking_at.is_some() => {
            "It looks away from its partner, and this was picked."
        }
        (Reason::Highest, _) => "It was the most interesting target in view.",
        (Reason::Second, _) => "The draw fell on the second most interesting target.",
        (Reason::Third, _) => "The draw fell on the third most interesting target.",
        (Reason::Random, _) => "The draw fell on any target at all, and this was it.",
        (Reason::Idle, _) if insight.decision.is_none() => "It has not scanned yet.",
        (Reason::Idle, _) if !has_candidates => "No target could be picked at the last scan.",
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
        (Reason::Override, _) if HeadOwner::of(agent, insight) == Some(HeadOwner::Glance) => {
            "A glance task directs it, and it will then go back."
        }
        (Reason::Override, _) if HeadOwner::of(agent, insight) == Some(HeadOwner::LookAt) => {
            "A look_at task directs it."
        }
        (Reason::Override, _) => "Its gaze_override directs it.",
        (Reason::Animation, _) => "A clip on the head layer has the head.",
        (Reason::GazeOff, _) => "Automatic gaze is switched off.",
        (why, _) => why.name(),
    }
}

/// Returns the near targets that are not candidates, each with the cause as things are now. Near misses come first.
pub fn left_out<'a>(frame: &'a Frame, inspection: &Inspection) -> Vec<(&'a Name, String)> {
    let candidates = inspection.insight.decision.iter().flat_map(|made| &made.candidates);
    let mut targets: Vec<_> =
        inspection.targets.iter().map(|(index, it)| (&frame.things[*index], it.visibility)).collect();
    targets.retain(|(thing, _)| candidates.clone().all(|candidate| candidate.name != thing.name));
    targets.sort_by_key(|&(_, visibility)| visibility == Visibility::OutsideBox);
    let causes = targets.into_iter().map(|(thing, visibility)| {
        let cause = match visibility {
            Visibility::Visible => "in view, but not at the last choice".into(),
            _ => describe_visibility(visibility, thing, |id| frame.name_of(id).cloned()),
        };
        (&thing.name, cause)
    });
    causes.collect()
}

/// Returns the targets that the agent sees, each with its visibility and the factors that take from it.
pub fn seen<'a>(frame: &'a Frame, inspection: &Inspection) -> impl Iterator<Item = (&'a Name, String)> {
    inspection.targets.iter().filter_map(|(index, appraisal)| {
        let seen = appraisal.detectability?;
        let factors = seen.factors().into_iter().filter(|factor| factor.1 < 0.995);
        let factors: Vec<String> = factors.map(|(name, factor)| format!("{name} {factor:.2}")).collect();
        Some((&frame.things[*index].name, format!("{:.2}: {}", seen.total(), factors.join(" × "))))
    })
}

pub fn layer_name(layer: Option<TaskLayer>) -> &'static str {
    layer.map_or("overall", TaskLayer::name)
}

pub fn value(datum: &Datum) -> String {
    match datum {
        Datum::Integer(integer) => integer.to_string(),
        Datum::Number(number) => format!("{number:.3}"),
        Datum::Thing(_, name) => name.to_string(),
        Datum::Vector(point) => format!("({:.1}, {:.1}, {:.1})", point.x, point.y, point.z),
        _ => "missing".into(),
    }
}
