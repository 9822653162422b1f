//! Compiles Rhai, runs it on coroutines, and binds the engine's functions. This module reads no files: it is given
//! their text.
//!
//! The manual and the code call each of a script's coroutines a strand. A script is paused (suspended) in
//! `api/pausing.rs`, through `runtime/fiber.rs`, and resumed in `runtime/coroutine.rs`.

mod api;
mod catalog;
mod compile;
mod definitions;
mod foreign_syntax_hints;
mod interpreter;
mod limits;
mod positions;
mod program;
mod runtime;
mod scheduler;

pub(crate) use compile::compiler::Compiler;
pub(crate) use definitions::definitions;
pub(crate) use program::{Program, Unit};
pub(crate) use scheduler::Scripts;
