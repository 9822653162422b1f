//! Events as lines for a person to read during play.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::io::{self, Write};

use lookalive_engine::{Candidate, Event, EventKind, Name, Reason, TaskState};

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
            EventKind::Look { agent, at, why, candidates, .. } if self.looks != Looks::None => {
                let is_change = self.latest.insert(agent.clone(), at.clone()).as_ref() != Some(at);
                if !is_change && self.looks == Looks::Changes {
                    return None;
                }
                let look = describe_look(agent, at.as_ref(), *why);
                std::iter::once(look).chain(candidates.iter().map(describe_candidate)).collect()
            }
            EventKind::Say { agent, text, .. } => format!("{agent} says \"{text}\""),
            EventKind::Task { .. } => {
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

    /// What scripts print, failed tasks and reloads.
    pub fn notice(event: &Event) -> Option<String> {
        Some(match &event.kind {
            EventKind::Print { agent, text, .. } => {
                format!("{}: {text}", agent.as_deref().unwrap_or("scene"))
            }
            EventKind::Task { agent, task, state: TaskState::Failed, reason, .. } => {
                format!("{agent}'s {task} failed: {}", reason.as_deref().unwrap_or_default())
            }
            EventKind::Reload { file, ok: true, .. } => format!("reloaded {file}"),
            EventKind::Reload { file, ok: false, .. } => {
                format!("refused {file}; the last good version plays on")
            }
            _ => return None,
        })
    }
}

fn describe_look(agent: &Name, at: Option<&Name>, why: Reason) -> String {
    let unnamed = if why == Reason::Override { "a point" } else { "nothing" };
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
