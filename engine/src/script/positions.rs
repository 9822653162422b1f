//! Converts Rhai's positions, which are lines and columns, to offsets and locations in a source.

use std::sync::Arc;

use rhai::Position;

use crate::config::{Location, Source, is_in_word};

/// Returns the byte offset of `position`.
pub(crate) fn offset(source: &Source, position: Position) -> usize {
    source.offset(position.line().unwrap_or(1), position.position().unwrap_or(1))
}

/// Returns the location of the word or the quoted string that starts at `position`.
pub(crate) fn location(source: &Arc<Source>, position: Position) -> Location {
    let start = offset(source, position);
    let rest = &source.text()[start..];
    let length = match rest.strip_prefix('"') {
        Some(quoted) => quoted.find('"').map(|end| end + 2),
        None => rest.find(|c| !is_in_word(c)),
    };
    source.at(start..source.text().ceil_char_boundary(start + length.unwrap_or(0).max(1)))
}
