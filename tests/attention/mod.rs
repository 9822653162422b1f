//! What agents look at, and why.

mod choosing;
mod company;
mod gaze;
mod interest;
mod memory_limit;
mod motion;
mod path_gaze;
mod perception;
mod race;
mod seeing;
mod social;
