//! How much of an agent is worked out.

/// Seconds between an agent's turns to take stock. A far agent moves its legs and its head at no other time.
pub(crate) const SLOW_UPDATE_SECONDS: f32 = 0.1;
/// Seconds between a far agent's thoughts, and between the updates of where others take far agents to be.
pub(crate) const FAR_UPDATE_SECONDS: f32 = 0.3;

/// An agent's level of detail. See [`Simulation::set_viewpoints`](crate::Simulation::set_viewpoints).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Detail {
    /// Everything, in every tick.
    #[default]
    Full,
    /// It walks, does its tasks and turns its head to what it picks, in ten steps a second. It scans an eighth
    /// as often, only sounds startle it, its own moves startle nobody, and its eyes and lids rest.
    Far,
}
