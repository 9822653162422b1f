//! A glTF file's parsed JSON, and the bytes that the JSON points into.

use std::sync::Arc;

use super::schema::{GltfJson, RetainedJson};

pub(crate) type Bytes = Arc<[u8]>;
/// A callback that returns the contents of an external file, given its URI relative to the glTF file.
pub(super) type Fetch<'a> = &'a mut dyn FnMut(&str) -> Result<Bytes, String>;

/// Returns the error message for a damaged file.
pub(super) fn damaged(cause: &str) -> String {
    format!("it is damaged ({cause}); export it again")
}

pub(super) struct GltfFile {
    pub(super) json: GltfJson,
    pub(super) retained: RetainedJson,
    /// The decompressed bytes of each buffer view.
    pub(super) views: Vec<Vec<u8>>,
}
