//! How the next look is chosen, and when.

pub(crate) mod capture;
pub(crate) mod change_detector;
pub(crate) mod intention;
pub(crate) mod interests;
pub(crate) mod look;
pub(crate) mod path;
pub(crate) mod race;
pub(crate) mod schedule;
