//! Runs a system over all agents, on several threads where that pays.

use std::sync::{Mutex, PoisonError};

use hecs::{Batch, Query, World};
use rayon::ThreadPool;

/// Agents that a thread takes at a time. A smaller scene costs less than waking the threads.
pub(crate) const BATCH: u32 = 128;

/// `system` may write only to the agent that it is given, so the result is the same in any order.
///
/// The caller works beside the `helpers`, so nothing waits for a thread to wake.
pub(crate) fn for_each_agent<Q: Query>(
    world: &World,
    helpers: Option<&ThreadPool>,
    system: impl Fn(Q::Item<'_>) + Sync,
) where
    for<'a> Q::Item<'a>: Send,
{
    for_each_batch::<Q>(world, helpers, |batch| batch.for_each(&system));
}

/// The same, for a system that fetches ahead.
pub(crate) fn for_each_batch<Q: Query>(
    world: &World,
    helpers: Option<&ThreadPool>,
    system: impl Fn(Batch<'_, Q>) + Sync,
) where
    for<'a> Q::Item<'a>: Send,
{
    let mut query = world.query::<Q>();
    let helpers = helpers.filter(|_| query.iter().len() > BATCH as usize);
    let batches = Mutex::new(query.iter_batched(BATCH));
    let next = || batches.lock().unwrap_or_else(PoisonError::into_inner).next();
    let work = || std::iter::from_fn(next).for_each(&system);
    match helpers {
        Some(helpers) => helpers.in_place_scope(|scope| {
            (0..helpers.current_num_threads()).for_each(|_| scope.spawn(|_| work()));
            work();
        }),
        None => work(),
    }
}

/// Asks for a value's memory some time before it is needed. A crowd does not fit in any cache, and waiting for
/// memory would be most of its cost.
#[inline]
pub(crate) fn prefetch<T: ?Sized>(value: &T) {
    const LINE: usize = 64;
    let (nothing, start): (&[u8], _) = (&[], std::ptr::from_ref(value).addr());
    for line in start / LINE..(start + size_of_val(value)).div_ceil(LINE) {
        prefetch_index::prefetch_index(nothing, (line * LINE).wrapping_sub(nothing.as_ptr().addr()));
    }
}

/// Gives the same items, each some time after `fetch` has seen it.
#[inline]
pub(crate) fn fetching_ahead<T>(
    items: impl Iterator<Item = T>,
    fetch: impl Fn(&T),
) -> impl Iterator<Item = T> {
    const AHEAD: usize = 4;
    let mut items = items.inspect(fetch).fuse();
    let (mut waiting, mut turn) = ([(); AHEAD].map(|()| items.next()), 0);
    std::iter::from_fn(move || {
        turn += 1;
        std::mem::replace(&mut waiting[(turn - 1) % AHEAD], items.next())
    })
}
