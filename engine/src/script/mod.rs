//! Rhai bindings, coroutines and limits. Knows no files: it is handed their text.

mod bindings;
mod callback;
mod compile;
mod context;
#[allow(unsafe_code)]
mod fiber;
mod functions;
mod interpreter;
mod lint;
mod messages;
mod performing;
mod program;
mod running;
mod scheduler;
mod usage;
mod wait;
mod whereabouts;

pub(crate) use compile::Compiler;
pub(crate) use program::Program;
use program::Unit;
pub(crate) use scheduler::Scripts;
