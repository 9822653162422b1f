//! A glTF file's parsed JSON, and the bytes that the JSON points into.

use std::sync::Arc;

use super::budget::MemoryBudget;
use super::schema::{GltfJson, RetainedJson};

pub(crate) type Bytes = Arc<[u8]>;
/// A callback that returns the contents of an external file, given its path relative to the model's file.
pub(crate) type Fetch<'a> = &'a mut dyn FnMut(&str) -> Result<Bytes, String>;

/// Returns the error message for a damaged file.
pub(crate) fn damaged(cause: &str) -> String {
    format!("it is damaged ({cause}); export it again")
}

pub(super) struct GltfFile {
    pub(super) json: GltfJson,
    pub(super) retained: RetainedJson,
    /// The decompressed bytes of each buffer view.
    pub(super) views: Vec<Vec<u8>>,
    pub(super) budget: MemoryBudget,
}
