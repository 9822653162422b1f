//! How eyes, heads and characters move.

mod baking;
pub mod characters;
mod eye_movements;
mod fitting;
mod head_and_eyes;
mod rigs;
mod whole_body;
