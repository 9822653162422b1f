//! Reads and writes glTF: nodes, meshes, skins and clips. This module does not know what any joint is for.

mod accessor;
mod clip;
#[cfg_attr(not(feature = "gltf"), path = "without_container.rs")]
mod container;
mod file;
mod json;
#[cfg(feature = "gltf")]
mod meshopt;
mod model;
mod schema;
mod surface;
mod tree;
mod write;

pub(crate) use clip::{AnimatedProperty, LocalPose};
pub(crate) use file::Bytes;
pub(crate) use json::{JsonFloat, JsonInteger, read_leniently};
pub use model::Model;
pub(crate) use model::ModelData;
pub(crate) use schema::RetainedJson;
pub(crate) use surface::Morph;
pub use surface::{Material, Surface};
pub(crate) use tree::{SceneNode, Tree, Trs};
pub(crate) use write::{Curve, write_glb};
