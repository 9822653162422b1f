//! What an agent remembers of what it has seen and looked at.

mod history;
mod recent_looks;
mod records;

pub(crate) use history::MemoryTerms;
pub(super) use recent_looks::RecentLooks;
pub(crate) use records::{Memory, MemoryUser};
