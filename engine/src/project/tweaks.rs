//! The values that an editor has changed in a personality, and has not saved.

use std::collections::BTreeMap;

/// By field. The kind of `pick` comes before the fields that depend on it.
pub(crate) type Tweaks = BTreeMap<String, Tweak>;

#[derive(Clone, Debug)]
pub(crate) struct Tweak {
    pub(crate) value: String,
    /// What the file said there, so that a later edit of the same field can win.
    pub(crate) over: Option<String>,
}
