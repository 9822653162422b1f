//! Lookalive makes game characters look at the world as people do.
//!
//! Its goals, in order: gaze that looks alive; files that a designer understands, and can save during
//! play without ever ending it; the same result from the same seed; speed.
//!
//! A [`Project`] holds the designer's files. A [`Stage`] plays one of its scenes, and its
//! [`Simulation`] tells where everyone looks and why.
//!
//! ```
//! use lookalive_engine::{Options, Project, Stage};
//!
//! let scene = r#"Scene(
//!     targets: [(name: "statue", at: (2, 1.6, 2))],
//!     agents: [(name: "ada", gaze_override: "statue")],
//! )"#;
//! let project = Project::from_files([("configs/scenes/hall.ron", scene)]);
//! let mut stage = Stage::new(project, "hall", Options::default())?;
//! assert!(stage.problems().is_empty());
//!
//! for _ in 0..60 {
//!     stage.step();
//! }
//! let ada = stage.simulation().agents().next().unwrap();
//! assert_eq!(ada.looking_at.as_deref(), Some("statue"));
//! // The eyes roam over the statue, which is 6 degrees wide.
//! assert!((ada.pose.gaze.yaw - 45.0).abs() < 3.0);
//! # Ok::<(), lookalive_engine::ProjectError>(())
//! ```
//!
//! Units are metres, seconds and degrees. Y is up; yaw 0 faces +Z and grows towards +X.
//!
//! The cargo features `script` (Rhai) and `watch` (noticing saves) are on by default.

#![warn(missing_docs)]

// Each module depends only on those above it.
mod config;

mod world;

mod model;

mod space;

mod locomotion;

mod physics;

mod motion;

mod attention;

mod rig;

mod body;

mod tasks;

mod senses;

mod planner;

mod simulation;

#[cfg_attr(not(feature = "script"), path = "without_script.rs")]
mod script;

mod project;

pub use body::{Limb, Limbs, Pose};
pub use config::Diagnostic;
pub use glam;
pub use model::{Material, Model, Surface};
pub use project::{FileChange, Project, ProjectError, Stage};
#[cfg(feature = "watch")]
pub use project::{WatchMode, Watcher};
pub use rig::{Figure, Recording, Rig};
pub use simulation::{AgentState, Camera, Error, Options, Simulation, ThingState};
pub use space::{Ground, Level, Shape, Sight, SightLine, ViewBox};
pub use tasks::{Action, Modifier, Task};
pub use world::{
    AgentId, Angles, Candidate, Color, Cue, Data, Datum, Event, EventKind, GoalReport, GoalState, Joint,
    Name, PathChoice, Place, Reason, TaskLayer, TaskState, ThingId, ThingKind,
};

/// The manual's Rust examples are tests.
#[cfg(all(doctest, feature = "script", feature = "watch"))]
#[doc = include_str!("../../docs/embedding.md")]
struct Manual;
