//! Replaces `draco` in a build without that feature.

use super::file::GltfFile;

/// Refuses a file that has no uncompressed copy of its meshes.
pub(super) fn decompress(file: &mut GltfFile) -> Result<(), String> {
    if file.retained.extensions_required.iter().any(|name| name == "KHR_draco_mesh_compression") {
        return Err(
            "this build of the engine reads no Draco meshes; switch on its cargo feature `draco`".into()
        );
    }
    Ok(())
}
