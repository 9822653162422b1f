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

/// Returns what directs the agent's look, if the look is not a choice among scored targets.
pub fn in_place_of_a_choice(agent: &AgentState) -> Option<&'static str> {
    Some(match (agent.why, agent.cue) {
        (Reason::Social, Some(Cue::Partner | Cue::Pause)) => "the conversation comes first",
        (Reason::Social, _) => "another agent's look comes first",
        (Reason::Capture, _) => "something sudden comes first",
        (Reason::Intent, _) => "its next action comes first",
        (Reason::Override, _) => "the look is directed",
        (Reason::Animation, _) => "a clip has the head",
        (Reason::GazeOff, _) => "gaze is switched off",
        _ => return None,
    })
}

/// Returns the near targets that are neither looked at nor candidates, each with the cause as things are now. Near misses
/// come first.
pub fn left_out<'a>(
    frame: &'a Frame,
    agent: &AgentState,
    inspection: &Inspection,
) -> Vec<(&'a Name, String)> {
    let candidates = inspection.insight.decision.iter().flat_map(|made| &made.candidates);
    let mut targets: Vec<_> =
        inspection.targets.iter().map(|(index, it)| (&frame.things[*index], it.visibility)).collect();
    targets.retain(|(thing, _)| candidates.clone().all(|candidate| candidate.name != thing.name));
    targets.retain(|(thing, _)| agent.looking_at.as_ref() != Some(&thing.name));
    targets.sort_by_key(|&(_, visibility)| visibility == Visibility::OutsideBox);
    let causes = targets.into_iter().map(|(thing, visibility)| {
        let is_partner = inspection.insight.partners.iter().any(|&partner| thing.id == partner.into());
        let cause = match visibility {
            Visibility::Visible if is_partner && agent.cue == Some(Cue::Pause) => {
                "the partner, from whom it looks away".into()
            }
            Visibility::Visible => match in_place_of_a_choice(agent) {
                Some(cause) => format!("in view, but {cause}"),
                None => "came into view after the last choice".into(),
            },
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
