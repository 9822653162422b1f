//! What a scene file describes. This is data only, and plays nothing.

mod crowd;
mod entity_desc;
mod placement;
mod scene_desc;

pub(crate) use crowd::{Crowd, CrowdEntry};
pub(crate) use entity_desc::{AgentSpec, EYE_HEIGHT, ThingSpec, agent_shape};
pub use scene_desc::Camera;
pub(crate) use scene_desc::{DEFAULT_PERSONALITY, Scene};
