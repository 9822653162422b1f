//! Levels, walking, physics and crowds.

mod bodies;
mod crowds;
mod doors;
mod far_agents;
mod levels;
mod moving_solids;
mod people;
mod physics;
mod random_rooms;
mod reach;
mod riding;
mod walking;
