//! Analyses gaze as an eye tracker's recording is analysed, and compares the results with those of people.

mod detect;
mod recording;
mod table;

pub use detect::Findings;
pub use recording::{Sample, read_poses};
pub use table::write_table;
