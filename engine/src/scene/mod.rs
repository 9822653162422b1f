//! The data that a scene file describes. Nothing in this module plays a scene.

mod crowd;
mod entity_desc;
mod folding;
mod parents;
mod placement;
mod references;
mod saving;
mod scatter;
mod scene_desc;

pub(crate) use crowd::{Crowd, CrowdEntry};
pub(crate) use entity_desc::{AgentSpec, BODY_RADIUS, EYE_HEIGHT, ThingSpec, agent_shape};
pub(crate) use folding::FoldedCrowds;
pub use scene_desc::Camera;
pub(crate) use scene_desc::{DEFAULT_PERSONALITY, Scene};
