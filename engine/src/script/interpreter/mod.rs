//! Runs the control flow of code that can pause, so that a paused script is plain data.
//!
//! Rhai cannot suspend. So each function that can reach a wait is lowered to a [tree](tree::Node) of its own. Only the
//! loops, branches and calls that lead to a wait are nodes of the tree. All else stays a piece of Rhai's syntax tree,
//! which Rhai evaluates with its own operators and library.
//!
//! A call at which a function can be suspended is a *site*. A paused [`Coroutine`] is a list of frames, each with its
//! site, its variables and the operands that it has evaluated so far. Resuming walks down the tree to the site.

mod analysis;
pub(crate) mod callbacks;
mod calls;
mod chain;
pub(crate) mod code;
pub(crate) mod coroutine;
pub(crate) mod environment;
mod evaluation;
mod exceptions;
pub(crate) mod frame;
pub(crate) mod iterables;
mod lower;
mod lower_calls;
pub(crate) mod this;
mod tree;
mod walker;

pub(crate) use analysis::pauses_in_callbacks;
pub(crate) use code::Code;
pub(crate) use coroutine::{Coroutine, Pause, Progress};
pub(crate) use environment::Environment;
pub(crate) use evaluation::{PAUSE_OUTSIDE, Runner, current_environment, pause};

pub(crate) fn register(engine: &mut rhai::Engine) {
    environment::register(engine);
    evaluation::register(engine);
    exceptions::register(engine);
    iterables::register(engine);
}
