//! The values that an editor has changed in a personality, and has not saved.

use std::collections::BTreeMap;

/// The tweaks of one personality, by field. The variant of `pick` sorts before the fields that depend on the
/// variant.
pub(crate) type Tweaks = BTreeMap<String, Tweak>;

#[derive(Clone, Debug)]
pub(crate) struct Tweak {
    pub(crate) value: String,
    /// The field's text in the file when the field was tuned. It is kept so that a later edit of the same field can
    /// win.
    pub(crate) file_value: Option<String>,
}
