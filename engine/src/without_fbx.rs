//! Replaces `fbx` in a build without that feature, and refuses every file.

use crate::gltf::{Fetch, Model};

pub(crate) fn read(_: &[u8], _: Fetch<'_>) -> Result<Model, String> {
    Err("this build of the engine reads no FBX; that takes its cargo feature `fbx`, and a target other than WebAssembly".into())
}
