//! Shapes, box and ray queries, and the ground. Knows nothing of gaze or tasks.

mod beam;
mod collider;
mod cover;
mod grid;
mod ground;
mod hills;
mod index;
mod layer;
mod outline;
mod outlook;
mod patch;
mod screens;
mod shape;
mod sheet;
mod sight;
mod solids;
mod tags;

pub(crate) use collider::{AGENT_HEIGHT, Collider, PlacedShape};
pub(crate) use cover::{Cover, Hidden};
pub(crate) use ground::{AnyGround, Extent, GROUND_LAYER, GroundSpec};
pub use ground::{Ground, Level};
#[cfg(test)]
pub(crate) use hills::Hills;
pub(crate) use index::{Drawn, Space};
pub(crate) use layer::TARGET_LAYER;
pub(crate) use outline::Outline;
pub(crate) use outlook::{Outlook, SightSource, lend_sight};
pub(crate) use screens::Screens;
pub(crate) use shape::AnyShape;
pub use shape::Shape;
pub(crate) use sheet::{Sheet, tile_order};
pub(crate) use sight::exit_range;
pub use sight::{Sight, SightLine, ViewBox};
pub(crate) use solids::STEP_UP;
pub(crate) use tags::Tagged;
