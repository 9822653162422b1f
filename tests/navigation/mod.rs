//! Levels, walking, physics and crowds.

mod crowds;
mod levels;
mod physics;
mod random_rooms;
mod walking;
