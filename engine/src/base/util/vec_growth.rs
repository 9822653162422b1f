//! Growth and shrink policies for lists that would otherwise waste much memory in a crowd.

/// The minimum number of items by which a list's capacity grows.
const GROWTH: usize = 4;

/// Pushes an item and returns its index. The capacity grows in small steps, because doubling would waste a quarter of a
/// crowd's memory.
pub(crate) fn push_frugally<T>(list: &mut Vec<T>, item: T) -> usize {
    if list.len() == list.capacity() {
        list.reserve_exact(frugal_growth(list.len()));
    }
    list.push(item);
    list.len() - 1
}

/// Returns the number of items by which a full list grows.
pub(crate) fn frugal_growth(length: usize) -> usize {
    GROWTH.max(length / 8)
}

/// Halves the capacity of a list that is reused in each tick, if the capacity is far above the `needed` items of this
/// tick. A crowd that starts to walk all at once needs many times more capacity than it ever will again.
pub(crate) fn release_spare<T>(list: &mut Vec<T>, needed: usize) {
    const SURPLUS: usize = 4;
    if list.capacity() > SURPLUS * (needed + 64) {
        list.truncate(list.capacity() / 2);
        list.shrink_to(list.capacity() / 2);
    }
}
