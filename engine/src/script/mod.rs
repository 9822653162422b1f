//! Rhai bindings, coroutines and limits. Knows no files: it is handed their text.

mod bindings;
mod callback;
mod catalog;
mod compile;
mod context;
mod definitions;
#[allow(unsafe_code)]
mod fiber;
mod functions;
mod habits;
mod interpreter;
mod link;
mod memory;
mod messages;
mod performing;
mod program;
mod replacements;
mod running;
mod scheduler;
mod survey;
mod syntax;
mod variables;
mod wait;
mod weight;
mod whereabouts;

pub(crate) use compile::Compiler;
pub(crate) use definitions::definitions;
pub(crate) use program::{Program, Unit};
pub(crate) use scheduler::Scripts;
