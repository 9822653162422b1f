//! The limits on a script's size, time and memory. docs/limits.md lists them for designers.

/// The deepest nesting of function calls.
pub(crate) const MAX_CALL_LEVELS: usize = 32;
/// The deepest nesting of expressions and blocks.
pub(crate) const MAX_NESTING: usize = 96;
/// The most bytes of the caller's stack that a script may use. Rhai evaluates by recursion, so the deepest nesting in
/// each of the deepest calls would overflow a thread's stack.
pub(crate) const MAX_STACK_BYTES: usize = 768 << 10;
/// The most variables in scope, and the most functions in a file. Rhai searches them all for each name that it
/// meets.
pub(crate) const MAX_NAMES: usize = 2000;
/// The most items in an array or a map.
pub(crate) const MAX_ITEMS: usize = 100_000;
pub(crate) const MAX_TEXT_BYTES: usize = 1 << 20;
/// The deepest nesting of arrays, maps and closures.
pub(crate) const MAX_VALUE_DEPTH: usize = 64;
/// The most Rhai operations that one script, with all its strands, may do in one tick.
pub(crate) const MAX_OPERATIONS: u64 = 1_000_000;
/// The most memory that all the scripts of a scene may use together, in megabytes.
pub(crate) const MAX_MEGABYTES: usize = 512;

/// The limit that a script has exceeded, and for which the engine stops the script.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Overrun {
    Operations,
    Stack,
    /// One value is too large.
    Size,
    Depth,
    /// All scripts together use too much memory.
    Memory,
}
