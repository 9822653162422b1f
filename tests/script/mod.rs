//! Rhai scripts, their events and their mistakes.

mod basics;
mod events;
mod mistakes;
mod pausing;
mod warnings;
