//! The parts of the window that need no display: play with its history, editing, the camera, picking, and the panels'
//! contents.

mod camera_rig;
pub mod entry_fields;
pub mod fields;
mod frame;
mod history;
mod lanes;
pub mod layout;
mod manual_edits;
pub mod moods;
mod notices;
mod picking;
pub mod reasons;
mod session;
mod stacks;
#[cfg(test)]
mod tests;

pub use camera_rig::{CameraRig, Shot};
pub use frame::{Frame, Inspection};
pub use lanes::{Lane, TimeRange, lanes};
pub use manual_edits::{Aim, ManualEdit};
pub use notices::{Notice, Tone};
pub use picking::{Hit, Ray, pick, pick_ground, ray_to_free_floor, surface_under};
pub use session::{Outline, SPEEDS, Session};
pub use stacks::{Stack, Stacks, leaders};
