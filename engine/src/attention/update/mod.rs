//! An agent's attention components, and the update that scans, ranks and chooses the next look.

mod automatic;
mod choice;
pub(crate) mod components;
pub(crate) mod far;
mod far_pick;
mod scan;
pub(crate) mod sleep;
pub(crate) mod step;
