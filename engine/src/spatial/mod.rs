//! Shapes, the ground, the spatial indexes, and box and ray queries. This module knows nothing of gaze or tasks.

mod collider;
mod ground;
mod ground_spec;
mod hills;
mod index;
mod ray_cache;
mod shape;
mod sight;
mod sight_provider;
mod sight_source;
mod solids;
mod zones;

pub(crate) use collider::{AGENT_HEIGHT, Collider, PlacedShape};
pub(crate) use ground::{Extent, GROUND_LAYER, STEP_UP};
pub use ground::{Ground, Level};
pub(crate) use ground_spec::{AnyGround, GroundSpec};
#[cfg(test)]
pub(crate) use hills::Hills;
pub(crate) use index::cell_grid::{CellGrid, tile_order};
pub(crate) use index::layer::TARGET_LAYER;
pub(crate) use index::proxy::SightProxy;
pub(crate) use index::query_rect::GridEntry;
pub(crate) use index::space::{IndexedTransform, Space};
pub(crate) use index::tags::Tagged;
pub(crate) use ray_cache::RayCache;
pub(crate) use shape::AnyShape;
pub use shape::Shape;
pub(crate) use sight::backend::{SightBackend, lend_sight};
pub(crate) use sight::occlusion::{Hidden, OcclusionQuery};
pub(crate) use sight_provider::exit_range;
pub use sight_provider::{Sight, SightLine, ViewBox};
pub(crate) use sight_source::SightSource;
pub(crate) use zones::{LIGHT, Zone};
