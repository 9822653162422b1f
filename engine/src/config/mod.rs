//! Reads RON, with source positions and diagnostics. This module knows no setting and no file system.

mod describe;
mod diagnostic;
mod document;
mod editor;
mod fields;
mod listing;
mod parsers;
mod paths;
mod recovery;
mod scanner;
mod source;
mod suggest;
mod syntax_errors;
#[cfg(test)]
pub(crate) mod table;
mod variation;

pub(crate) use describe::{FieldVisitor, Settings, ValueParser, list_settings};
pub use diagnostic::Diagnostic;
pub(crate) use document::{Document, Value, lone_value};
pub(crate) use editor::RonEditor;
pub(crate) use fields::Fields;
pub use listing::{Control, Setting};
pub(crate) use listing::{Holder, Listing, as_ron};
pub(crate) use parsers::{Count, Flag, ListOf, MapOf, Number, Optional, StructOf, Vector};
pub(crate) use paths::{Key, descend};
#[cfg(feature = "script")]
pub(crate) use recovery::{SyntaxError, read_past_errors};
#[cfg(feature = "script")]
pub(crate) use scanner::{is_in_word, with_plain_spaces, without_comments};
pub(crate) use source::{Location, Source, composed, refuse_conflict};
pub(crate) use suggest::{closest, did_you_mean, suggest};
#[cfg(feature = "script")]
pub(crate) use syntax_errors::{CURLY_QUOTES, innermost_open_bracket};
pub(crate) use variation::shuffled;
