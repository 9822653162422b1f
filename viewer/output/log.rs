//! Formats events as lines for a person to read during play.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::io::{self, Write};

use lookalive_engine::{
    Candidate, Datum, Event, EventKind, GoalReport, GoalState, Joint, Name, PathChoice, Reason, TaskState,
};

use super::{Plain, describe_reason, rounded, unnamed_subject};

/// The least seconds between two showings of one failure. A step of a repeating sequence may fail in every tick.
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
    latest: BTreeMap<Name, String>,
    /// The simulated time, in seconds, at which each failure was last shown.
    failures: BTreeMap<String, f64>,
}

pub enum Line {
    Problem(String),
    Remark(String),
}

impl Line {
    pub fn remark(time: f64, text: &str) -> Self {
        Self::Remark(format!("{time:>7.2}  {text}"))
    }

    /// Writes a remark to `out`, or a problem to standard error.
    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        match self {
            Self::Problem(text) => writeln!(Plain(io::stderr()), "{text}\n"),
            Self::Remark(text) => writeln!(Plain(out), "{text}"),
        }
    }
}

impl Log {
    pub fn line(&mut self, event: &Event) -> Option<Line> {
        let text = match &event.kind {
            EventKind::Error(problem) | EventKind::Warning(problem) => {
                return Some(Line::Problem(problem.render()));
            }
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
            EventKind::Look { agent, at, why, cue, candidates, path, .. } if self.looks != Looks::None => {
                let subject = at.as_deref().unwrap_or(unnamed_subject(*why, *cue).unwrap_or("nothing"));
                let is_change = self.latest.insert(agent.clone(), subject.into()).as_deref() != Some(subject);
                if !is_change && self.looks == Looks::Changes {
                    return None;
                }
                let is_raced = matches!(why, Reason::Race | Reason::Path);
                let describe = if is_raced { describe_salience } else { describe_interest };
                let look = format!("{agent} looks at {subject} ({})", describe_reason(*why, *cue));
                std::iter::once(look)
                    .chain(path.map(describe_path))
                    .chain(candidates.iter().map(describe))
                    .collect()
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
        Some(Line::remark(event.time, &text))
    }

    /// Returns the text for a script's print, a failed task or action, a blocked plan, a warning or a reload.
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
                format!("refused {file}; play goes on as it was")
            }
            _ => return None,
        })
    }
}

/// The number of score terms that are always shown. The later terms are mostly 0, and are left out when they are 0.
const TERMS_ALWAYS_SHOWN: usize = 4;

fn describe_interest(candidate: &Candidate) -> String {
    let Candidate { name, interest, importance, .. } = candidate;
    let mut terms = String::new();
    for (index, (term, value)) in candidate.values().enumerate().skip(1) {
        if index < TERMS_ALWAYS_SHOWN || value != 0.0 {
            terms += &format!(", {term} {value:.1}");
        }
    }
    format!(
        "\n{interest:>16.1}  {name}: importance {importance}{terms}{}; \
         salience {:.2}, inhibition {:.2}",
        describe_joint(candidate),
        candidate.salience,
        rounded(candidate.inhibition, 2)
    )
}

fn describe_salience(candidate: &Candidate) -> String {
    let Candidate { name, salience, motion, .. } = candidate;
    let inhibition = rounded(candidate.inhibition, 2);
    format!(
        "\n{:>16.2}  {name}: salience {salience:.2}, inhibition {inhibition:.2}, motion {motion:.1}{}",
        candidate.pull(),
        describe_joint(candidate)
    )
}

fn describe_joint(candidate: &Candidate) -> String {
    let limb = candidate.joint.filter(|&joint| joint != Joint::Head);
    limb.map(|limb| format!(", at its {}", limb.name())).unwrap_or_default()
}

fn describe_path(path: PathChoice) -> String {
    let PathChoice { since_path, distraction, drift, .. } = path;
    let slope = rounded(path.slope, 0);
    let ahead = path.ahead.map(|metres| format!("; looks {metres:.1} m ahead")).unwrap_or_default();
    format!(
        "\n{drift:>+16.2}  drift to the path: slope {slope:.0}°, since_path {since_path:.1}, \
         distraction {distraction:.2}{ahead}"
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
