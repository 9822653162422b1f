//! The settings that a personality file holds.

pub(crate) mod personality;
pub(crate) mod pick;
pub(crate) mod social;
