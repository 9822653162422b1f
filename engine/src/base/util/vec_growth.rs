//! Lists that would waste much memory in a crowd.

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

/// For a list that is used again in each tick, and needed so many places in this one. A crowd that sets off as one
/// needs many times more than it ever will again.
pub(crate) fn release_spare<T>(list: &mut Vec<T>, needed: usize) {
    const SURPLUS: usize = 4;
    if list.capacity() > SURPLUS * (needed + 64) {
        list.truncate(list.capacity() / 2);
        list.shrink_to(list.capacity() / 2);
    }
}
