//! Events as lines for a person to read during play.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::io::{self, Write};

use lookalive_engine::{Candidate, Datum, Event, EventKind, GoalReport, GoalState, Name, Reason, TaskState};

/// A step of a repeating sequence may fail in every tick. It is shown this seldom.
const REPEAT_SECONDS: f64 = 10.0;

/// Which looks are worth a line.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Looks {
    #[default]
    None,
    Changes,
    Explained,
}

#[derive(Default)]
pub struct Log {
    pub(super) looks: Looks,
    latest: BTreeMap<Name, Option<Name>>,
    /// When each failure was last shown.
    failures: BTreeMap<String, f64>,
}

pub enum Line {
    Problem(String),
    Remark(String),
}

impl Line {
    /// Problems go to standard error instead.
    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        match self {
            Self::Problem(text) => writeln!(io::stderr(), "{text}\n"),
            Self::Remark(text) => writeln!(out, "{text}"),
        }
    }
}

impl Log {
    pub fn line(&mut self, event: &Event) -> Option<Line> {
        let text = match &event.kind {
            EventKind::Error(problem) => return Some(Line::Problem(problem.render())),
            EventKind::Warning(problem) => return Some(Line::Problem(problem.render_as_warning())),
            EventKind::Resolve { agent, goals, .. } if self.looks == Looks::Explained => {
                std::iter::once(format!("{agent} resolves")).chain(goals.iter().map(describe_goal)).collect()
            }
            EventKind::Action { agent, goal, action, state: TaskState::Started, target, .. }
                if self.looks != Looks::None =>
            {
                format!("{agent} starts {action}{}, for {goal}", describe_target(target))
            }
            EventKind::Action {
                agent, action, state: TaskState::Cancelled, reason: Some(reason), ..
            } if self.looks != Looks::None => {
                format!("{agent} gives up {action}: {reason}")
            }
            EventKind::Mood { agent, mood, .. } if self.looks != Looks::None => mood
                .as_ref()
                .map_or_else(|| format!("{agent}'s mood passes"), |mood| format!("{agent} turns {mood}")),
            EventKind::Look { agent, at, why, candidates, .. } if self.looks != Looks::None => {
                let is_change = self.latest.insert(agent.clone(), at.clone()).as_ref() != Some(at);
                if !is_change && self.looks == Looks::Changes {
                    return None;
                }
                let look = describe_look(agent, at.as_ref(), *why);
                std::iter::once(look).chain(candidates.iter().map(describe_candidate)).collect()
            }
            EventKind::Say { agent, text, .. } => format!("{agent} says \"{text}\""),
            EventKind::Task { .. } | EventKind::Action { .. } | EventKind::Resolve { .. } => {
                let text = Self::notice(event)?;
                self.failures.retain(|_, shown| event.time - *shown < REPEAT_SECONDS);
                let Entry::Vacant(unshown) = self.failures.entry(text.clone()) else { return None };
                unshown.insert(event.time);
                text
            }
            _ => Self::notice(event)?,
        };
        Some(Line::Remark(format!("{:>7.2}  {text}", event.time)))
    }

    /// What scripts print, failed tasks and actions, blocked plans, warnings and reloads.
    pub fn notice(event: &Event) -> Option<String> {
        Some(match &event.kind {
            EventKind::Print { agent, text, .. } => {
                format!("{}: {text}", agent.as_deref().unwrap_or("scene"))
            }
            EventKind::Task { agent, task, state: TaskState::Failed, reason, .. } => {
                format!("{agent}'s {task} failed: {}", reason.as_deref().unwrap_or_default())
            }
            EventKind::Action { agent, action, state: TaskState::Failed, reason, .. } => {
                format!("{agent}'s action {action} failed: {}", reason.as_deref().unwrap_or_default())
            }
            EventKind::Resolve { agent, goals, .. }
                if goals.iter().all(|goal| goal.state != GoalState::Chosen) =>
            {
                let blocked = goals.iter().find(|goal| goal.state == GoalState::Blocked)?;
                format!("{agent} can do nothing for {}: {}", blocked.name, blocked.blocked_by.as_ref()?)
            }
            EventKind::Warning(problem) => format!("warning: {problem}"),
            EventKind::Reload { file, ok: true, .. } => format!("reloaded {file}"),
            EventKind::Reload { file, ok: false, .. } => {
                format!("refused {file}; the last good version plays on")
            }
            _ => return None,
        })
    }
}

fn describe_look(agent: &Name, at: Option<&Name>, why: Reason) -> String {
    let unnamed = match why {
        Reason::Override | Reason::Intent => "a point",
        Reason::Capture => "a sound",
        _ => "nothing",
    };
    format!("{agent} looks at {} ({})", at.map_or(unnamed, Name::as_str), why.name())
}

fn describe_candidate(candidate: &Candidate) -> String {
    let Candidate { name, interest, importance, distance, time_looked_at, novelty, .. } = candidate;
    let rare = [
        ("motion", candidate.motion),
        ("task_relevance", candidate.task_relevance),
        ("bonus", candidate.bonus),
    ];
    let rare: String = rare
        .iter()
        .filter(|term| term.1 != 0.0)
        .map(|(term, value)| format!(", {term} {value:.1}"))
        .collect();
    format!(
        "\n{interest:>16.1}  {name}: importance {importance}, distance {distance:.1}, \
         time_looked_at {time_looked_at:.1}, novelty {novelty:.1}{rare}"
    )
}

fn describe_target(target: &Datum) -> String {
    match target {
        Datum::Thing(_, name) => format!(" at {name}"),
        Datum::Vector(point) => format!(" at ({:.1}, {:.1}, {:.1})", point.x, point.y, point.z),
        _ => String::new(),
    }
}

fn describe_goal(goal: &GoalReport) -> String {
    let actions: Vec<&str> = goal.actions.iter().map(Name::as_str).collect();
    let way = goal.cost.map(|cost| format!("cost {cost:.1}, by {}", actions.join(", then ")));
    let detail = way.or_else(|| goal.blocked_by.clone()).map(|detail| format!(": {detail}"));
    format!("\n{:>16}  {}{}", goal.state.name(), goal.name, detail.unwrap_or_default())
}
