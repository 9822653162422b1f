//! Reads, checks and watches a project's files. This module knows nothing of play: `runtime` applies the reloads.

mod check;
mod disk;
mod drafts;
mod extending;
mod files;
mod load;
mod paths;
mod tweaks;
#[cfg(feature = "watch")]
mod watch;

pub(crate) use check::cross_file::CrossFileCheck;
pub(crate) use check::{clips, names, scene_warnings};
pub use files::{FileChange, Project, ProjectError};
pub(crate) use load::library::Library;
pub(crate) use load::loader::Loader;
pub(crate) use load::models::ModelCache;
pub(crate) use load::navmesh_bake::Bake;
pub use load::scene_entry::SceneEntry;
pub(crate) use load::scene_entry::read_entry;
pub(crate) use load::scene_file::{SceneFile, read_agent_type, read_scene};
pub(crate) use load::tuning::{Tuned, settings};
pub(crate) use paths::FileKind;
pub(crate) use tweaks::Tweak;
#[cfg(feature = "watch")]
pub use watch::WatchMode;
#[cfg(feature = "watch")]
pub(crate) use watch::Watcher;
