//! The spatial indexes: grids that find things by place, layer and tag.

mod agents;
pub(crate) mod cell_grid;
pub(crate) mod layer;
pub(crate) mod point_grid;
pub(crate) mod proxy;
pub(crate) mod query_rect;
pub(crate) mod space;
pub(crate) mod tags;
