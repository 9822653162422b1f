//! End-to-end tests, through the engine's public API and through the program. One binary links fastest.

mod actions;
mod attention;
mod characters;
mod checking;
mod crowds;
mod determinism;
mod diagnostics;
mod events;
mod eye_movements;
mod gaze;
mod head_and_eyes;
mod host;
mod inspecting;
mod interest;
mod levels;
#[cfg(target_os = "linux")]
mod limits;
mod manual;
mod motion;
mod new_project;
#[cfg(unix)]
mod outputs;
mod path_gaze;
mod perception;
mod physics;
mod placing;
mod plan_mistakes;
mod plans;
mod program;
mod race;
mod random_edits;
mod random_rooms;
mod real_characters;
mod real_levels;
mod reloading;
mod report;
mod resolver;
mod rigs;
mod saved_text;
mod script_mistakes;
mod script_warnings;
mod scripts;
mod sensors;
mod sequences;
mod shipped;
mod social;
mod support;
mod task_graphs;
mod tasks;
mod tuning;
mod walking;
mod watching;
#[cfg(all(feature = "window", target_os = "linux"))]
mod window;
