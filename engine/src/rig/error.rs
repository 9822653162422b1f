//! The errors of finding a character's parts in a model.

use crate::base::Reference;
use crate::config::{Diagnostic, suggest};

/// The most names of joints, morphs or clips that an error message lists.
pub(super) const MAX_NAMES_SHOWN: usize = 100;

/// Why a model cannot be used as a character.
pub(crate) enum RigError {
    /// The file is at fault. The message gives the cause and the fix.
    File(String),
    /// An override in the scene does not fit the file.
    Override(Diagnostic),
}

/// Returns the error for an override that names no joint, morph or clip. `what` says which of the three it names.
pub(super) fn unknown_name<'a>(
    what: &str,
    written: &Reference,
    known: impl IntoIterator<Item = &'a str>,
) -> RigError {
    let known: Vec<&str> = known.into_iter().collect();
    let help = suggest(&written.name, known.iter().copied()).unwrap_or_else(|| match known.len() {
        0 => "it has none".into(),
        _ => format!("it has: {}", known[..known.len().min(MAX_NAMES_SHOWN)].join(", ")),
    });
    RigError::Override(
        written.at.problem(format!("the character has no {what} named `{}`", written.name)).with_help(help),
    )
}

/// Why a performance cannot be written.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct BakeError(pub(crate) String);
