//! Shapes, box and ray queries, and the ground. Knows nothing of gaze or tasks.

mod collider;
mod ground;
mod index;
mod shape;
mod sight;

pub(crate) use collider::{Collider, PlacedShape};
pub use ground::Ground;
pub(crate) use ground::{AnyGround, GROUND_LAYER};
pub(crate) use index::Space;
pub(crate) use shape::AnyShape;
pub use shape::Shape;
pub use sight::{Sight, SightLine, ViewBox};
