//! What agents look at, and why.

mod choosing;
mod gaze;
mod interest;
mod motion;
mod path_gaze;
mod perception;
mod race;
mod social;
