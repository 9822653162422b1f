//! Lists of which every agent has one.

/// The least items by which a list grows.
const GROWTH: usize = 4;

/// Gives the item's index. Growing by doubling would waste a quarter of a crowd's memory.
pub(crate) fn push_frugally<T>(list: &mut Vec<T>, item: T) -> usize {
    if list.len() == list.capacity() {
        list.reserve_exact(GROWTH.max(list.len() / 8));
    }
    list.push(item);
    list.len() - 1
}
