//! Compiles Rhai, runs it in coroutines, and binds the engine's functions. This module reads no files: it is given
//! their text.
//!
//! The manual and the code call each of a script's coroutines a strand. A strand asks for a pause in `api/pausing.rs`,
//! is suspended by `interpreter/`, and is resumed in `runtime/strands.rs`.

mod api;
mod catalog;
mod compile;
mod definitions;
mod foreign_syntax_hints;
mod interpreter;
mod limits;
mod positions;
mod prelude;
mod program;
mod rhai_engine;
mod runtime;
mod saving;
mod scheduler;
mod script_error;
mod syntax;
mod wait;

pub(crate) use compile::compiler::Compiler;
pub(crate) use definitions::definitions;
pub(crate) use program::{Program, Unit};
pub(crate) use scheduler::Scripts;
