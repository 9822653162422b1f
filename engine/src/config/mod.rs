//! Reading RON, source positions and diagnostics. Knows no setting and no file system.

mod diagnostic;
mod document;
mod draft;
mod fields;
mod form;
mod kinds;
mod listing;
mod scanner;
mod slip;
mod source;
mod suggest;
mod syntax;
#[cfg(test)]
pub(crate) mod table;

pub use diagnostic::Diagnostic;
pub(crate) use document::{Document, Value, lone_value};
pub(crate) use draft::Draft;
pub(crate) use fields::Fields;
pub(crate) use form::{Form, Kind, Settings};
pub(crate) use kinds::{Count, Flag, ListOf, MapOf, Number, Optional, Record, Vector};
pub use listing::{Control, Setting};
pub(crate) use listing::{Holder, Listing};
#[cfg(feature = "script")]
pub(crate) use scanner::{with_plain_spaces, without_comments};
#[cfg(feature = "script")]
pub(crate) use slip::{Slip, read_past_slips};
pub(crate) use source::{Location, Source, composed, refuse_conflict};
pub(crate) use suggest::{closest, did_you_mean, suggest};
pub(crate) use syntax::is_in_word;
#[cfg(feature = "script")]
pub(crate) use syntax::{CURLY_QUOTES, innermost_open_bracket};
