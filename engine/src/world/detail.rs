//! How much of an agent is worked out.

/// Seconds between a far agent's thoughts.
pub(crate) const FAR_THINKING: f32 = 0.1;

/// An agent's level of detail. See [`Simulation::set_viewpoints`](crate::Simulation::set_viewpoints).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Detail {
    /// Everything, in every tick.
    #[default]
    Full,
    /// It walks and does its tasks as ever, and turns its head to what it picks. But it scans a quarter
    /// as often, is startled only by sounds, and its eyes and lids rest.
    Far,
}
