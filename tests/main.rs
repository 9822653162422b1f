//! End-to-end tests, through the engine's public API and through the program. One binary links fastest.

mod ai;
mod architecture;
mod attention;
mod body;
mod cli;
mod host;
mod navigation;
mod project;
mod saves;
mod script;
mod support;
mod tasks;
