//! Saved games.

mod damage;
mod exactness;
mod format;
mod patches;
mod program;
