//! Replaces `container` in a build without the feature `gltf`, and refuses every file.

use super::file::{Bytes, Fetch, GltfFile};

impl GltfFile {
    pub(super) fn read(_: &[u8], _: Fetch<'_>) -> Result<Self, String> {
        Err("this build of the engine reads no glTF; switch on its cargo feature `gltf`".into())
    }

    pub(super) fn images(&self, _: Fetch<'_>) -> Vec<Result<Bytes, String>> {
        Vec::new()
    }
}
