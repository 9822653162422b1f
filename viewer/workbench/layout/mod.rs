//! Lays a scene out: turns drags and clicks into edits of the scene's text.

mod handles;
mod import;
mod placement;
mod prefabs;
#[cfg(test)]
mod tests;

pub use handles::{Grip, Handle, Snap, handle_at, handles};
pub use import::import;
pub use placement::{Placement, shape_as_ron, vector_as_ron};
pub use prefabs::Prefab;
