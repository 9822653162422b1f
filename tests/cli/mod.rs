//! The program, from its command line to its outputs.

mod determinism;
mod new_project;
#[cfg(unix)]
mod outputs;
mod program;
mod report;
