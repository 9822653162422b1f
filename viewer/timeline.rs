//! Records what each agent looked at and did, and when, for the timelines of the window and the report.

use std::borrow::Cow;
use std::collections::{BTreeMap, VecDeque};
use std::fmt;

use lookalive_engine::{AgentState, Cue, Event, EventKind, Name, Reason, Simulation, TaskLayer, TaskState};

use crate::output::{describe_reason, unnamed_subject};

/// The most spans of looks, and of tasks, for all agents together. Beyond this limit the oldest spans are dropped.
const MAX_SPANS: usize = 400_000;
const MIN_SPANS_EACH: usize = 50;

/// What a look is at.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subject {
    Thing(Name),
    Other(&'static str),
}

impl Subject {
    pub const NOTHING: Self = Self::Other("nothing");

    pub fn of(at: Option<&Name>, why: Reason, cue: Option<Cue>) -> Self {
        match (at, why) {
            (Some(name), _) => Self::Thing(name.clone()),
            (None, Reason::Animation) => Self::Other("head animation"),
            (None, Reason::GazeOff) => Self::Other("gaze off"),
            (None, _) => unnamed_subject(why, cue).map_or(Self::NOTHING, Self::Other),
        }
    }
}

impl fmt::Display for Subject {
    /// Writes a thing's name as it is. Any other subject is in brackets, since a thing may be called anything.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Thing(name) => write!(f, "{name}"),
            Self::Other(label) => write!(f, "({label})"),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Span<T> {
    pub start: f64,
    /// The end in simulated seconds, or `None` while the span lasts.
    pub end: Option<f64>,
    pub what: T,
}

impl<T: fmt::Display> fmt::Display for Span<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.end {
            Some(end) => write!(f, "{:.1} to {end:.1} s: {}", self.start, self.what),
            None => write!(f, "from {:.1} s: {}", self.start, self.what),
        }
    }
}

/// A look, which lasts for as long as decisions keep to the same subject. The reason is that of the first decision.
#[derive(Clone, Debug)]
pub struct Look {
    pub subject: Subject,
    why: Reason,
    cue: Option<Cue>,
}

impl fmt::Display for Look {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, {}", self.subject, describe_reason(self.why, self.cue))
    }
}

#[derive(Clone, Debug)]
pub struct TaskSpan {
    id: u64,
    pub task: Cow<'static, str>,
    subject: Option<Name>,
    pub state: TaskState,
    reason: Option<String>,
}

impl TaskSpan {
    /// Returns the line that is said, or else the task with what it acts on.
    pub fn label(&self) -> String {
        match &self.subject {
            Some(line) if self.task == "say" => format!("“{line}”"),
            Some(subject) => format!("{} {subject}", self.task),
            None => self.task.to_string(),
        }
    }
}

impl fmt::Display for TaskSpan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, {}", self.label(), self.state.name())?;
        if let Some(reason) = &self.reason {
            write!(f, ": {reason}")?;
        }
        Ok(())
    }
}

/// One agent's looks and tasks, oldest first.
#[derive(Clone, Debug, Default)]
pub struct AgentTimeline {
    pub looks: VecDeque<Span<Look>>,
    pub tasks: BTreeMap<TaskLayer, VecDeque<Span<TaskSpan>>>,
}

#[derive(Clone, Default)]
pub struct Timeline(BTreeMap<Name, AgentTimeline>);

impl Timeline {
    /// Starts with the looks that are under way, which a loaded game has.
    pub fn new(simulation: &Simulation) -> Self {
        let start = simulation.time();
        let timeline =
            |what| AgentTimeline { looks: [Span { start, end: None, what }].into(), tasks: BTreeMap::new() };
        Self(looks_under_way(simulation).map(|(agent, look)| (agent, timeline(look))).collect())
    }

    /// Forgets what the ticks from `time` on have done.
    #[cfg(feature = "window")]
    pub fn cut_at(&mut self, time: f64) {
        for AgentTimeline { looks, tasks } in self.0.values_mut() {
            looks.retain(|look| look.start < time);
            looks.back_mut().into_iter().for_each(|last| last.end = None);
            for spans in tasks.values_mut() {
                spans.retain(|span| span.start < time);
                for span in spans.iter_mut().filter(|span| span.end > Some(time)) {
                    (span.end, span.what.state, span.what.reason) = (None, TaskState::Started, None);
                }
            }
        }
    }

    pub fn of_agent(&self, agent: &str) -> Option<&AgentTimeline> {
        self.0.get(agent)
    }

    pub fn note(&mut self, &Event { time, ref kind, .. }: &Event) {
        let most = (MAX_SPANS / self.0.len().max(1)).max(MIN_SPANS_EACH);
        match *kind {
            EventKind::Look { ref agent, ref at, why, cue, .. } => {
                let looks = &mut self.0.entry(agent.clone()).or_default().looks;
                let subject = Subject::of(at.as_ref(), why, cue);
                if looks.back().is_none_or(|last| last.what.subject != subject) {
                    if let Some(last) = looks.back_mut() {
                        last.end = Some(time);
                    }
                    begin(looks, time, Look { subject, why, cue }, most);
                }
            }
            EventKind::Task {
                ref agent,
                id,
                ref task,
                ref subject,
                layer: Some(layer),
                state,
                ref reason,
                ..
            } => {
                let task_spans = self.0.entry(agent.clone()).or_default().tasks.entry(layer).or_default();
                // Only interruptions come between a task's start and its end, and seldom many, so the search is short.
                match task_spans
                    .iter_mut()
                    .rev()
                    .take(MIN_SPANS_EACH)
                    .find(|task_span| task_span.what.id == id)
                {
                    None if state == TaskState::Started => {
                        begin(
                            task_spans,
                            time,
                            TaskSpan {
                                id,
                                task: task.clone(),
                                subject: subject.clone(),
                                state,
                                reason: None,
                            },
                            most,
                        );
                    }
                    Some(task_span) if state != TaskState::Started => {
                        task_span.end = Some(time);
                        task_span.what.state = state;
                        task_span.what.reason = reason.clone();
                    }
                    _ => {}
                }
            }
            _ => {}
        }
    }
}

/// Returns each agent's look, unless play has yet to start.
pub fn looks_under_way(simulation: &Simulation) -> impl Iterator<Item = (Name, Look)> {
    simulation.agents().take_while(|_| simulation.time() > 0.0).map(
        |AgentState { name, looking_at, why, cue, .. }| {
            (name, Look { subject: Subject::of(looking_at.as_ref(), why, cue), why, cue })
        },
    )
}

fn begin<T>(spans: &mut VecDeque<Span<T>>, start: f64, what: T, most: usize) {
    spans.push_back(Span { start, end: None, what });
    spans.drain(..spans.len().saturating_sub(most));
}

/// Returns the step between the marks on a scale: the least of 1, 2, 5, 10, 20 and so on, or of their tenths, that is
/// at least `least`.
pub fn round_step(least: f64) -> f64 {
    let power = 10_f64.powf(least.max(0.01).log10().floor());
    power * [1.0, 2.0, 5.0].into_iter().find(|factor| power * factor >= least).unwrap_or(10.0)
}
