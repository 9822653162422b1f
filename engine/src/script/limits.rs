//! The limits on a script's size, time and memory. docs/limits.md lists them for designers.

/// Function calls within each other.
pub(crate) const MAX_CALL_LEVELS: usize = 32;
/// Expressions and blocks within each other.
pub(crate) const MAX_NESTING: usize = 96;
/// Variables in scope, and functions in a file. Rhai searches them all for each name that it meets.
pub(crate) const MAX_NAMES: usize = 2000;
/// Items in an array or a map.
pub(crate) const MAX_ITEMS: usize = 100_000;
pub(crate) const MAX_TEXT_BYTES: usize = 1 << 20;
/// Arrays, maps and closures within each other.
pub(crate) const DEEPEST_VALUE: usize = 64;
/// Rhai operations that one script, with all its strands, may do in one tick.
pub(crate) const MAX_OPERATIONS: u64 = 1_000_000;
/// The memory of all the scripts of a scene together.
pub(crate) const MAX_MEGABYTES: usize = 512;
