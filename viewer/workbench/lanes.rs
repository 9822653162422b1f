//! What the timeline shows: which rows, and which stretch of time.

use std::collections::VecDeque;

use lookalive_engine::{AgentState, Name, TaskLayer};

use super::Frame;
use crate::timeline::{AgentTimeline, Span, TaskSpan, Timeline};

/// Seconds.
const SHORTEST: f64 = 8.0;

pub enum Lane<'a> {
    Looks(&'a AgentState, Option<&'a AgentTimeline>),
    /// The same agent's, in the run before the last replay.
    Earlier(&'a AgentTimeline),
    Tasks(TaskLayer, &'a VecDeque<Span<TaskSpan>>),
}

/// One for each agent, with more below the selected one's.
pub fn lanes<'a>(
    frame: &'a Frame,
    selected: Option<&Name>,
    timeline: &'a Timeline,
    earlier: Option<&'a Timeline>,
) -> Vec<Lane<'a>> {
    let mut lanes = Vec::new();
    for agent in &frame.agents {
        let story = timeline.story(&agent.name);
        lanes.push(Lane::Looks(agent, story));
        if selected == Some(&agent.name) {
            lanes.extend(earlier.and_then(|earlier| earlier.story(&agent.name)).map(Lane::Earlier));
            lanes.extend(
                story.iter().flat_map(|it| &it.tasks).map(|(&layer, deeds)| Lane::Tasks(layer, deeds)),
            );
        }
    }
    lanes
}

/// In seconds.
#[derive(Clone, Copy)]
pub struct Stretch {
    /// Its length, which may be infinite for all that has been played.
    pub wanted: f64,
    start: f64,
    length: f64,
}

impl Default for Stretch {
    fn default() -> Self {
        Self { wanted: 30.0, start: 0.0, length: 30.0 }
    }
}

impl Stretch {
    /// Moves as little as it must to hold the time that is shown, and leaves no more room than it must beyond now.
    pub fn hold(&mut self, shown: f64, now: f64) {
        self.length = if self.wanted.is_finite() { self.wanted } else { now.max(SHORTEST) };
        self.start = self.start.min(shown).min(now - self.length).max(shown - self.length).max(0.0);
    }

    pub fn share_of(self, time: f64) -> f64 {
        (time - self.start) / self.length
    }

    pub fn time_at(self, share: f64) -> f64 {
        self.start + share * self.length
    }
}
