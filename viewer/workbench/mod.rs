//! All of the window that needs no display: play with its past, the camera, picking, and what panels say.

pub mod fields;
mod frame;
mod hand;
mod history;
mod lanes;
mod lens;
mod notices;
mod picking;
pub mod reasons;
mod session;
mod stacks;
#[cfg(test)]
mod tests;

pub use frame::{Frame, Inspection};
pub use hand::{Aim, Intervention};
pub use lanes::{Lane, Stretch, lanes};
pub use lens::{Lens, Shot};
pub use notices::{Notice, Tone};
pub use picking::{Grip, Hit, Ray, pick};
pub use session::{SPEEDS, Session};
pub use stacks::{Stack, Stacks, leaders};
