//! How interesting and how salient each visible target is.

pub(crate) mod ranking;
pub(crate) mod scan_path;
