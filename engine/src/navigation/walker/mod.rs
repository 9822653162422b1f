//! An agent that the engine moves: its order, and where it is on the navmesh.

mod obstacles;
mod orders;
mod state;
mod step;
mod stride;
mod yielding;

pub(crate) use orders::{AnyDriver, Driver, Roam};
pub(super) use state::StepContext;
pub(crate) use state::{Support, Walker};
pub(crate) use stride::TURN_SPEED;
