//! Lookalive makes game characters look at the world as people do.
//!
//! Its goals, in order: gaze that looks alive; files that a designer understands, and can save during
//! play without ever ending it; the same result from the same seed; speed.
//!
//! A [`Project`] holds the designer's files. A [`Stage`] plays them, and its [`Simulation`] tells where
//! everyone looks and why.
//!
//! ```
//! use lookalive_engine::{Options, Project, Spec, Stage, glam::vec3};
//!
//! let project = Project::from_files([("configs/personalities/keen.ron", "(pick: Ranked(highest: 1))")]);
//! let mut stage = Stage::empty(project, Options::default());
//! let ada = stage.add_agent(Spec::named("ada").personality("keen"))?;
//! let statue = stage.add_target(Spec::named("statue").at(vec3(2.0, 1.6, 2.0)))?;
//!
//! for _ in 0..60 {
//!     stage.advance(0.02)?;
//! }
//! assert_eq!(stage.simulation().gaze(ada)?.target, Some(statue));
//! # Ok::<(), lookalive_engine::Error>(())
//! ```
//!
//! Units are metres, seconds and degrees. Y is up; yaw 0 faces +Z and grows towards +X.
//!
//! | to | see |
//! |---|---|
//! | add and move things | [`Spec`], [`Simulation::set_transforms`], [`Simulation::teleport`], [`Simulation::set_camera`], [`Convention`] |
//! | turn a character's head | [`Gaze`], [`Skeleton`] |
//! | use the game's physics and threads | [`Simulation::take_rays`], [`Sight`], [`JobSystem`] |
//! | carry out tasks, add sensors and functions | [`Project::add_task`], [`Assignment`], [`Project::add_sensor`] |
//! | write a plugin for a game engine | [`BodyFrame`], [`Steering`], [`Spec::with_fallback`], [`Stage::redefine`] |
//! | hear what happened | [`Event`], [`Diagnostic`] |
//! | build a viewer | [`AgentState`], [`ThingState`], [`Figure`], [`Ground`], [`Recording`], [`Rig`] |
//! | build an inspector or an editor | [`Insight`], [`Appraisal`], [`Setting`], [`SceneText`] |
//!
//! Gaze needs no cargo feature. All are on by default:
//!
//! | feature | adds |
//! |---|---|
//! | `script` | Rhai |
//! | `watch` | noticing saves |
//! | `navmesh` | agents that the engine walks |
//! | `physics` | targets that fall and bounce |
//! | `gltf` | characters, models and levels from glTF and VRM |
//! | `draco` | glTF meshes that are compressed with Draco |
//! | `fbx` | characters, clips, models and levels from FBX; needs a C compiler |

#![warn(missing_docs)]

// Each module depends only on those above it.
mod config;

mod base;

mod components;

mod report;

mod gltf;

#[cfg_attr(any(not(feature = "fbx"), target_family = "wasm"), path = "without_fbx.rs")]
mod fbx;

mod obj;

mod spatial;

mod navigation;

#[cfg_attr(not(feature = "physics"), path = "without_physics.rs")]
mod physics;

mod motion;

mod attention;

mod rig;

mod body;

mod tasks;

mod hierarchy;

mod sensors;

mod planner;

mod scene;

mod simulation;

#[cfg_attr(not(feature = "script"), path = "without_script.rs")]
mod script;

mod project;

mod runtime;

pub use base::{
    AgentId, Angles, Color, Convention, Data, Datum, Handedness, JobSystem, Name, Place, ThingId, UpAxis,
    wrap_degrees,
};
pub use body::{Limb, Limbs, Pose};
pub use components::{Detail, Joint, TaskLayer, ThingKind};
pub use config::{Control, Diagnostic, Setting};
pub use glam;
pub use gltf::{Material, Model, Surface};
pub use navigation::DoorState;
#[cfg(feature = "watch")]
pub use project::WatchMode;
pub use project::{FileChange, Project, ProjectError, SceneEntry};
pub use report::{
    Appraisal, Candidate, Cue, Decision, Detectability, Draw, Event, EventKind, Evidence, Gaze, GazeWeights,
    GoalReport, GoalState, Insight, KeyReport, MotionType, PathChoice, PlanEntry, Reason, StrandReport,
    TaskReport, TaskState, Visibility,
};
pub use rig::{
    Aimed, BakeError, BodyFrame, BodyPart, Bone, Figure, Recording, Rig, Skeleton, SkeletonError, find_clip,
};
pub use runtime::{LoadError, Spec, Stage};
pub use scene::{Camera, Conflict, EditError, SceneList, SceneText};
pub use simulation::{
    AgentState, Error, ErrorKind, Options, Placement, Ray, SceneRecording, Simulation, ThingState, box_edges,
};
pub use spatial::{Ground, Level, Shape, Sight, SightLine, ViewBox};
pub use tasks::{Action, Assignment, Modifier, Steer, Steering, Task};

/// The manual's Rust examples are tests.
#[cfg(all(doctest, feature = "script", feature = "watch"))]
#[doc = include_str!("../../docs/embedding.md")]
#[doc = include_str!("../../docs/saves.md")]
#[doc = include_str!("../../README.md")]
struct Manual;
