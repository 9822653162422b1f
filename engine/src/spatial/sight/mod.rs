//! Line-of-sight queries and occlusion, from the engine's indexes or from a game's physics.

pub(crate) mod backend;
mod batched;
mod light;
pub(crate) mod occlusion;

pub(crate) mod ray_cull;
