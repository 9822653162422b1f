//! What an agent sees and hears, and how changes in the world reach the agent.

pub(crate) mod awareness;
pub(crate) mod change_detector;
pub(crate) mod scan;
pub(crate) mod stimulus_queue;
pub(crate) mod viewer;
pub(crate) mod vision;
pub(crate) mod world_view;
