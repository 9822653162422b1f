//! Rhai bindings, coroutines and limits. Knows no files: it is handed their text.

mod api;
mod compile;
mod runtime;

pub(crate) use api::definitions::definitions;
pub(crate) use compile::parse::Compiler;
pub(crate) use compile::program::{Program, Unit};
pub(crate) use runtime::scheduler::Scripts;
