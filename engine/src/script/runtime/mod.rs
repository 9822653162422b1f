//! Runs, pauses and resumes scripts, within limits on time and memory.

pub(crate) mod actions;
pub(crate) mod beats;
pub(crate) mod callback;
pub(crate) mod context;
pub(crate) mod convert;
pub(crate) mod coroutine;
pub(crate) mod debug_info;
pub(crate) mod errors;
#[allow(unsafe_code)]
pub(crate) mod fiber;
pub(crate) mod functions;
pub(crate) mod handle;
pub(crate) mod invoke;
pub(crate) mod memory;
pub(crate) mod metering;
pub(crate) mod script_error;
pub(crate) mod script_state;
pub(crate) mod shared_state;
pub(crate) mod strand_handle;
pub(crate) mod value_limits;
pub(crate) mod wait;
