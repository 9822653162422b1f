//! Brings a model file that has been dropped on the window into the project.

use std::fs;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use lookalive_engine::Project;
use lookalive_engine::glam::Vec3;

use super::Prefab;

const FOLDER: &str = "models";
/// The metres that a prop's longest side is believed to have. A file in other units is scaled to one metre.
const PROP_SIZE: RangeInclusive<f32> = 0.02..=20.0;
const THINNEST: f32 = 0.01;

/// Returns the character or the prop that a file holds. A file from outside the project is copied into the project.
pub fn import(file: &Path, project: &Project) -> Result<Prefab, String> {
    let folder =
        project.folder().ok_or("The built-in demo takes no files. Run `lookalive new` to make a project.")?;
    let size = Project::model_size(file).map_err(|error| error.to_string())?;
    let failure = |error: std::io::Error| format!("{}: {error}", file.display());
    let (folder, file) = (folder.canonicalize().map_err(failure)?, file.canonicalize().map_err(failure)?);
    let inside = if file.starts_with(&folder) { file } else { copy(&file, &folder.join(FOLDER))? };
    let parts = inside.strip_prefix(&folder).unwrap_or(&inside).iter().map(|part| part.to_string_lossy());
    let path = Vec::from_iter(parts).join("/");
    if Project::rig(&inside).is_ok_and(|rig| !rig.is_head_guessed) {
        return Ok(Prefab::Model(path));
    }
    let longest = size.max_element().max(f32::MIN_POSITIVE);
    let size = if PROP_SIZE.contains(&longest) { size } else { size / longest };
    Ok(Prefab::Prop(path, size.max(Vec3::splat(THINNEST))))
}

/// Copies a file into a folder, under a numbered name if a different file has its name.
fn copy(file: &Path, folder: &Path) -> Result<PathBuf, String> {
    let failure =
        |error: std::io::Error| format!("cannot copy {} to {}: {error}", file.display(), folder.display());
    let bytes = fs::read(file).map_err(failure)?;
    let (stem, extension) =
        (file.file_stem().unwrap_or_default().display(), file.extension().unwrap_or_default().display());
    let numbers = [String::new()].into_iter().chain((2..).map(|number: u32| number.to_string()));
    let mut paths = numbers.map(|number| folder.join(format!("{stem}{number}.{extension}")));
    let path =
        paths.find(|path| !path.exists() || fs::read(path).is_ok_and(|own| own == bytes)).unwrap_or_default();
    if !path.exists() {
        fs::create_dir_all(folder).and_then(|()| fs::write(&path, bytes)).map_err(failure)?;
        if Project::model_size(&path).is_err() {
            fs::remove_file(&path).map_err(failure)?;
            return Err(format!(
                "{} needs the files beside it. Copy its folder into the project, and drop it from there.",
                file.display()
            ));
        }
    }
    Ok(path)
}
