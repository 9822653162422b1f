//! Questions about what an agent sees, which sensors, scripts and tools ask between updates.

pub(crate) mod awareness;
pub(super) mod detectability;
pub(super) mod visibility;
