//! The explanations of gaze that the inspector and scripts receive.

pub(crate) mod script_events;
pub(crate) mod trace;
