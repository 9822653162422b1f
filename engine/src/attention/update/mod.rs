//! One agent's attention state, and the update that scans, ranks and chooses the next look.

pub(crate) mod choice;
pub(crate) mod scan;
pub(crate) mod sleep;
pub(crate) mod state;
