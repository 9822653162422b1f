//! The plain names in a script, for checking them against the rest of a project.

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
    /// Those that it only compares with, and that a scene may therefore lack.
    pub(crate) compared_things: Vec<Reference>,
    /// The texts that it compares with a `mood`, a `personality`, a `goal`, an `action` and a sound's `tag`.
    pub(crate) compared_moods: Vec<Reference>,
    pub(crate) compared_personalities: Vec<Reference>,
    pub(crate) compared_goals: Vec<Reference>,
    pub(crate) compared_actions: Vec<Reference>,
    pub(crate) compared_sounds: Vec<Reference>,
    /// The keys of `data` that it reads or sets.
    pub(crate) data_keys: Vec<Reference>,
    /// The things that it gets with `agent(..)` or `target(..)`.
    pub(crate) handles: BTreeSet<Name>,
    /// Whether it moves or removes any thing.
    pub(crate) moves_things: bool,
    /// About the mistakes that show in the file alone, and that refuse nothing.
    pub(crate) warnings: Vec<Diagnostic>,
    /// The warning for giving it to an agent or a scene, if it would then do nothing.
    pub(crate) if_run_from_top: Option<Diagnostic>,
    pub(crate) clips: Vec<Reference>,
    pub(crate) tags: Vec<Reference>,
    /// Those that it waits for.
    pub(crate) events: Vec<Reference>,
    /// Those that it sets, in `data` or in any map.
    pub(crate) map_keys: BTreeSet<String>,
    pub(crate) adds_targets: bool,
    pub(crate) adds_agents: bool,
    /// Every other text in it, any of which it may make a name of.
    pub(crate) texts: BTreeSet<Name>,
    /// Texts that it joins more to.
    pub(crate) beginnings: BTreeSet<Name>,
}

impl Mentions {
    /// Whether the script may give this name to a thing, a tag, a layer or an event.
    pub(crate) fn may_make(&self, name: &str) -> bool {
        self.texts.contains(name)
            || self.beginnings.iter().any(|beginning| name.starts_with(beginning.as_str()))
    }
}
