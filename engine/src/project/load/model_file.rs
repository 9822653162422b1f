//! Reads a model in any of the formats.

use crate::base::Reference;
use crate::config::{Diagnostic, composed};
use crate::gltf::{Bytes, Fetch, Model};
use crate::{fbx, obj};

pub(super) const NO_FILE: &str = "there is no such file; the path starts at the project's folder";

/// Reads the model at `path`. `fetch` returns the content of the file at a path, or `None` if there is no such file.
pub(super) fn read_model(
    path: &str,
    mut fetch: impl FnMut(&str) -> Option<Result<Bytes, String>>,
) -> Result<Model, String> {
    let bytes = fetch(path).ok_or(NO_FILE)??;
    let folder = &path[..path.rfind('/').map_or(0, |slash| slash + 1)];
    let beside: Fetch<'_> = &mut |relative| {
        let path = format!("{folder}{}", composed(relative).replace('\\', "/"));
        fetch(&path).ok_or(format!("it needs the file {path}, which does not exist"))?
    };
    match path.rsplit('.').next().unwrap_or_default().to_lowercase().as_str() {
        _ if bytes.starts_with(b"version https://git-lfs") => {
            Err("it is only a Git LFS pointer; run `git lfs pull`".into())
        }
        "obj" => obj::read(&bytes, beside),
        "fbx" => fbx::read(&bytes, beside),
        _ if bytes.starts_with(b"Kaydara FBX") => fbx::read(&bytes, beside),
        _ => Model::read_gltf(&bytes, beside),
    }
}

/// Returns the warnings about a model's missing textures.
pub(super) fn texture_warnings(path: &Reference, model: &Model) -> impl Iterator<Item = Diagnostic> {
    let texts =
        model.0.warnings.iter().map(|cause| format!("{} is drawn without a texture: {cause}", path.name));
    texts.map(|text| path.at.problem(text).into_warning())
}
