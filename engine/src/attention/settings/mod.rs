//! The settings that a personality file holds.

pub(crate) mod path_gaze;
pub(crate) mod personality;
pub(crate) mod pick;
pub(crate) mod race;
pub(crate) mod salience;
pub(crate) mod social;
