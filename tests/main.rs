//! End-to-end tests, through the engine's public API and through the program. One binary links fastest.

mod attention;
mod determinism;
mod diagnostics;
mod gaze;
mod head_and_eyes;
mod host;
mod manual;
mod program;
mod reloading;
mod script_mistakes;
mod scripts;
mod shipped;
mod support;
mod tasks;
mod watching;
#[cfg(all(feature = "window", target_os = "linux"))]
mod window;
