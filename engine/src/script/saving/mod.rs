//! Saves the running scripts of a scene, and resumes them from a save.

mod format;
mod read;
mod read_values;
mod write;
mod write_values;

const SECTION: &str = "scripts";
