//! Analyses gaze as an eye tracker's recording is analysed, and sets it beside people's.

mod detect;
mod recording;
mod table;

pub use detect::Findings;
pub use recording::{Sample, read_poses};
pub use table::write_table;
