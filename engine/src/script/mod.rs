//! Rhai bindings, coroutines and limits. Knows no files: it is handed their text.

mod api;
mod catalog;
mod compile;
mod definitions;
mod foreign_syntax_hints;
mod interpreter;
mod limits;
mod program;
mod runtime;
mod scheduler;

pub(crate) use compile::parse::Compiler;
pub(crate) use definitions::definitions;
pub(crate) use program::{Program, Unit};
pub(crate) use scheduler::Scripts;
