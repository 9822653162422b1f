//! All of the window that needs no display: play with its past, the camera, picking, and what panels say.

mod camera_rig;
pub mod fields;
mod frame;
mod history;
mod lanes;
mod manual_edits;
mod notices;
mod picking;
pub mod reasons;
mod session;
mod stacks;
#[cfg(test)]
mod tests;

pub use camera_rig::{CameraRig, Shot};
pub use frame::{Frame, Inspection};
pub use lanes::{Lane, Stretch, lanes};
pub use manual_edits::{Aim, Intervention};
pub use notices::{Notice, Tone};
pub use picking::{Grip, Hit, Ray, pick};
pub use session::{SPEEDS, Session};
pub use stacks::{Stack, Stacks, leaders};
