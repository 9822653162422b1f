//! The data that a scene file describes. Nothing in this module plays a scene.

mod crowd;
mod entity_desc;
mod folding;
mod merge;
mod parents;
mod placement;
mod references;
mod saving;
mod scatter;
mod scene_desc;
mod text;

pub(crate) use crowd::{Crowd, CrowdEntry};
pub(crate) use entity_desc::{AgentSpec, BODY_RADIUS, EYE_HEIGHT, ThingSpec, agent_shape};
pub(crate) use folding::FoldedCrowds;
pub use merge::Conflict;
pub use scene_desc::Camera;
pub(crate) use scene_desc::{DEFAULT_PERSONALITY, Scene};
pub(crate) use text::entry_path;
pub use text::{EditError, SceneList, SceneText};
