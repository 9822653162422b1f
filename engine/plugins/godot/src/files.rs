//! Finds the RON and Rhai files: on disk while the game runs from the editor, and in the pack of an exported game.

use godot::classes::{DirAccess, FileAccess, Os, ProjectSettings};
use godot::prelude::*;
use lookalive_engine::Project;

use crate::settings;

/// The most folders within one another that are searched, since a symbolic link can make a ring.
const MAX_DEPTH: usize = 16;

/// Returns the `res://` path of a file, given its path from the Lookalive folder.
pub fn resource_path(file: &str) -> GString {
    settings::FOLDER.get().path_join(file)
}

/// Returns the paths, from the Lookalive folder, of the files that a project holds.
fn list() -> Vec<String> {
    let (mut files, mut folders) = (Vec::new(), vec![String::new()]);
    while let Some(folder) = folders.pop() {
        let Some(entries) = DirAccess::open(&resource_path(&folder)) else { continue };
        let paths =
            |names: PackedStringArray| names.to_vec().into_iter().map(|name| format!("{folder}{name}"));
        files.extend(paths(entries.get_files()).filter(|path| Project::holds(path)));
        if folder.matches('/').count() < MAX_DEPTH {
            folders.extend(paths(entries.get_directories()).map(|path| path + "/"));
        }
    }
    files
}

/// Returns each file's path from the Lookalive folder, and its bytes.
pub fn read_all() -> Vec<(String, Vec<u8>)> {
    let read = |file: &str| FileAccess::get_file_as_bytes(&resource_path(file)).to_vec();
    list().into_iter().map(|file| (file.clone(), read(&file))).collect()
}

pub fn open_project() -> Project {
    let folder = settings::FOLDER.get();
    if Os::singleton().has_feature("editor") || !folder.begins_with("res://") {
        return Project::in_folder(ProjectSettings::singleton().globalize_path(&folder).to_string());
    }
    Project::from_files(read_all())
}
