//! What the timeline shows: which rows, and which range of time.

use std::collections::VecDeque;

use lookalive_engine::{AgentState, Name, TaskLayer};

use super::Frame;
use crate::timeline::{AgentTimeline, Span, TaskSpan, Timeline};

/// The least seconds that the timeline spans when it shows all of play.
const SHORTEST: f64 = 8.0;
/// The share of the timeline that lies in the future.
const AHEAD: f64 = 0.2;

pub enum Lane<'a> {
    Looks(&'a AgentState, Option<&'a AgentTimeline>),
    /// The selected agent's looks in the run before the last replay.
    Earlier(&'a AgentTimeline),
    Tasks(TaskLayer, &'a VecDeque<Span<TaskSpan>>),
}

/// Returns a lane for each agent, with more lanes below the selected agent's.
pub fn lanes<'a>(
    frame: &'a Frame,
    selected: Option<&Name>,
    timeline: &'a Timeline,
    earlier: Option<&'a Timeline>,
) -> Vec<Lane<'a>> {
    let mut lanes = Vec::new();
    for agent in &frame.agents {
        let agent_timeline = timeline.of_agent(&agent.name);
        lanes.push(Lane::Looks(agent, agent_timeline));
        if selected == Some(&agent.name) {
            lanes.extend(earlier.and_then(|earlier| earlier.of_agent(&agent.name)).map(Lane::Earlier));
            lanes.extend(
                agent_timeline
                    .iter()
                    .flat_map(|it| &it.tasks)
                    .map(|(&layer, task_spans)| Lane::Tasks(layer, task_spans)),
            );
        }
    }
    lanes
}

/// The range of time that the timeline shows, in seconds.
#[derive(Clone, Copy)]
pub struct TimeRange {
    /// The length that the user chose, which is infinite to show all that has been played.
    pub wanted: f64,
    start: f64,
    length: f64,
}

impl Default for TimeRange {
    fn default() -> Self {
        Self { wanted: 30.0, start: 0.0, length: 30.0 }
    }
}

impl TimeRange {
    /// Moves the range as little as it must to include the time `shown`. Beyond `now` it leaves room to click ahead.
    pub fn hold(&mut self, shown: f64, now: f64) {
        self.length = if self.wanted.is_finite() { self.wanted } else { (now / (1.0 - AHEAD)).max(SHORTEST) };
        let behind = (1.0 - AHEAD) * self.length;
        let least = if shown < now { shown - self.length } else { now - behind };
        self.start = self.start.min(shown).min(now - behind).max(least).max(0.0);
    }

    pub fn share_of(self, time: f64) -> f64 {
        (time - self.start) / self.length
    }

    pub fn time_at(self, share: f64) -> f64 {
        self.start + share * self.length
    }
}
