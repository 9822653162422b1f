//! The calls by which games and scripts read and change a simulation. Each call checks its arguments.

mod calls;
mod camera;
pub(crate) mod components;
pub(crate) mod control;
pub(crate) mod conversation;
pub(crate) mod debug;
pub(crate) mod entities;
pub(crate) mod explaining;
mod frames;
pub(crate) mod inspect;
pub(crate) mod lod;
pub(crate) mod movement;
pub(crate) mod outlines;
mod parents;
mod perception;
pub(crate) mod rays;
pub(crate) mod tasks;
