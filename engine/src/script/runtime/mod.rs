//! Runs, pauses and resumes scripts, within limits on time and memory.

pub(crate) mod actions;
pub(crate) mod beats;
pub(crate) mod callback;
pub(crate) mod context;
pub(crate) mod convert;
pub(crate) mod debug_info;
pub(crate) mod effects;
pub(crate) mod errors;
pub(crate) mod functions;
pub(crate) mod handle;
pub(crate) mod memory;
pub(crate) mod metering;
pub(crate) mod script_state;
pub(crate) mod shared_state;
pub(crate) mod strand_handle;
pub(crate) mod strands;
pub(crate) mod value_limits;
