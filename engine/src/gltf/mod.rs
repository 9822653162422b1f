//! Holds a model as glTF does, with nodes, meshes, skins and clips, and reads and writes glTF files. This module does
//! not know what any joint is for.

mod accessor;
mod budget;
mod clip;
#[cfg_attr(not(feature = "gltf"), path = "without_container.rs")]
mod container;
#[cfg(feature = "gltf")]
#[cfg_attr(not(feature = "draco"), path = "without_draco.rs")]
mod draco;
mod file;
mod json;
mod material;
#[cfg(feature = "gltf")]
mod meshopt;
mod model;
mod primitive;
mod schema;
mod surface;
mod tree;
mod write;

pub(crate) use budget::MemoryBudget;
pub(crate) use clip::{AnimationClip, Channel, LocalPose};
pub(crate) use file::{Bytes, Fetch};
pub(crate) use json::{JsonFloat, JsonInteger, read_leniently};
pub use material::Material;
pub(crate) use material::fetch_texture;
pub use model::Model;
pub(crate) use model::ModelData;
pub(crate) use surface::Morph;
pub use surface::Surface;
pub(crate) use tree::{AnimatedProperty, SceneNode, Tree, Trs};
pub(crate) use write::{Curve, GlbWriter, Grouping, Performance};
#[cfg(all(feature = "fbx", not(target_family = "wasm")))]
pub(crate) use {file::damaged, surface::Skin, tree::MAX_DEPTH, tree::normalize_or_identity};
