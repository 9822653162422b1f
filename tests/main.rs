//! End-to-end tests, through the engine's public API and through the program. One binary links fastest.

mod actions;
mod attention;
mod determinism;
mod diagnostics;
mod events;
mod eye_movements;
mod gaze;
mod head_and_eyes;
mod host;
mod levels;
mod manual;
mod motion;
mod path_gaze;
mod perception;
mod physics;
mod plan_mistakes;
mod plans;
mod program;
mod race;
mod real_levels;
mod reloading;
mod resolver;
mod script_mistakes;
mod scripts;
mod sensors;
mod sequences;
mod shipped;
mod social;
mod support;
mod task_graphs;
mod tasks;
mod walking;
mod watching;
#[cfg(all(feature = "window", target_os = "linux"))]
mod window;
