//! What an agent sees and hears, and how changes in the world reach the agent.

pub(crate) mod hearing;
pub(crate) mod stimulus_queue;
pub(crate) mod viewer;
pub(crate) mod vision;
pub(crate) mod world_view;
