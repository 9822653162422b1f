//! Loads the files that a scene needs, and keeps the last good version of each file.

pub(crate) mod level;
pub(crate) mod library;
pub(crate) mod loader;
mod model_file;
pub(crate) mod models;
pub(crate) mod navmesh_bake;
pub(crate) mod scene_entry;
pub(crate) mod scene_file;
pub(crate) mod tuning;
