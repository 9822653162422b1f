//! Loading, checking, reloading and tuning a project's files.

mod checking;
mod diagnostics;
#[cfg(target_os = "linux")]
mod limits;
mod manual;
mod placing;
mod random_edits;
mod reloading;
mod saved_text;
mod shipped;
mod tuning;
mod watching;
