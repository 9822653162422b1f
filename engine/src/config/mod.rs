//! Reading RON, source positions and diagnostics. Knows no setting and no file system.

mod diagnostic;
mod document;
mod fields;
mod form;
mod kinds;
mod source;
mod suggest;
mod syntax;
#[cfg(test)]
pub(crate) mod table;

pub use diagnostic::Diagnostic;
pub(crate) use document::{Document, Value};
pub(crate) use fields::Fields;
pub(crate) use form::{Form, Kind, Settings};
pub(crate) use kinds::{Count, Flag, ListOf, MapOf, Number, Optional, Record, Vector};
pub(crate) use source::{Location, Source};
pub(crate) use suggest::suggest;
#[cfg(feature = "script")]
pub(crate) use {suggest::closest, syntax::CURLY_QUOTES};
