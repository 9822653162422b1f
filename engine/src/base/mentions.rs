//! The names that a script writes as literals, which are checked against the rest of the project.

use std::collections::BTreeSet;

use super::name::{Name, Reference};
use crate::config::Diagnostic;

#[derive(Default)]
pub(crate) struct Mentions {
    pub(crate) imports: Vec<Reference>,
    pub(crate) personalities: Vec<Reference>,
    pub(crate) sequences: Vec<Reference>,
    pub(crate) keys: Vec<Reference>,
    pub(crate) things: Vec<Reference>,
    /// The names of things that the script only compares with, and that a scene may therefore lack.
    pub(crate) compared_things: Vec<Reference>,
    /// The strings that the script compares with a `mood`. The next four fields hold the strings that it compares with
    /// a `personality`, a `goal`, an `action` and a sound's `tag`.
    pub(crate) compared_moods: Vec<Reference>,
    pub(crate) compared_personalities: Vec<Reference>,
    pub(crate) compared_goals: Vec<Reference>,
    pub(crate) compared_actions: Vec<Reference>,
    pub(crate) compared_sounds: Vec<Reference>,
    /// The keys of `data` that the script reads or sets.
    pub(crate) data_keys: Vec<Reference>,
    /// The things that the script gets with `agent(..)` or `target(..)`.
    pub(crate) handles: BTreeSet<Name>,
    /// Whether the script moves or removes any thing.
    pub(crate) moves_things: bool,
    /// Warnings about mistakes that can be found from the file alone, and that do not stop the file from loading.
    pub(crate) warnings: Vec<Diagnostic>,
    /// The warning to show if an agent or a scene runs the script. `None` unless running the script would do nothing.
    pub(crate) if_run_from_top: Option<Diagnostic>,
    pub(crate) clips: Vec<Reference>,
    pub(crate) expressions: Vec<Reference>,
    pub(crate) tags: Vec<Reference>,
    /// The events that the script waits for.
    pub(crate) events: Vec<Reference>,
    /// The keys that the script sets, in `data` or in any map.
    pub(crate) map_keys: BTreeSet<String>,
    pub(crate) adds_targets: bool,
    pub(crate) adds_agents: bool,
    /// Every other string in the script. The script may use any of these strings as a name.
    pub(crate) texts: BTreeSet<Name>,
    /// The strings that the script appends to, and that may therefore be the prefix of a name.
    pub(crate) beginnings: BTreeSet<Name>,
}

impl Mentions {
    /// Returns whether the script may give this name to a thing, a tag, a layer or an event.
    pub(crate) fn may_make(&self, name: &str) -> bool {
        self.texts.contains(name)
            || self.beginnings.iter().any(|beginning| name.starts_with(beginning.as_str()))
    }
}
