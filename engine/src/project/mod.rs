//! Reading and watching files, and applying reloads. Joins scripts to the simulation.

mod audit;
mod baking;
mod cast;
mod check;
mod clip_names;
mod disk;
mod extending;
mod files;
mod ignored_files;
mod level;
mod library;
mod loader;
mod paths;
mod scene_file;
mod scene_warnings;
mod stage;
mod thing_names;
mod tuning;
mod vocabulary;
#[cfg(feature = "watch")]
mod watch;

pub use files::{FileChange, Project, ProjectError};
pub use stage::{Spec, Stage};
#[cfg(feature = "watch")]
pub use watch::WatchMode;
