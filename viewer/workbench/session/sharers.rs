//! Finds the agents that a change to a personality reaches.

use std::collections::BTreeMap;
use std::iter::successors;

use lookalive_engine::Name;

use super::Session;
use crate::workbench::Frame;

impl Session {
    /// Returns the agents that have a personality, or one that extends it, as their own or as their mood.
    pub fn sharers<'a>(&self, personality: &str, frame: &'a Frame) -> Vec<&'a Name> {
        let project = self.playback.stage.project();
        let bases: &BTreeMap<_, _> = self.bases.get_or_init(|| {
            project.personalities().filter_map(|name| Some((name.into(), project.base_of(name)?))).collect()
        });
        // The line is cut short, since a broken file may extend itself.
        let inherits = |own: &Name| {
            let line = successors(Some(own.as_str()), |&name| bases.get(name).map(String::as_str));
            line.take(bases.len() + 1).any(|name| name == personality)
        };
        let agents = frame
            .agents
            .iter()
            .filter(|it| inherits(&it.personality) || it.mood.as_ref().is_some_and(inherits));
        agents.map(|agent| &agent.name).collect()
    }
}
