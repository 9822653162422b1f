//! Questions about what an agent sees, which sensors, scripts and tools ask between updates.

pub(crate) mod awareness;
pub(crate) mod visibility;
