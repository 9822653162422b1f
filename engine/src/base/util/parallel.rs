//! Runs a system over all agents, on several threads where that pays.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use hecs::{Batch, Query, World};
use rayon::ThreadPool;
use smallvec::SmallVec;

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
    for_each_batch_beside::<Q>(world, helpers, || (), system);
}

/// The same, while the caller first does a `chore` that cannot be shared. Neither may write what the other reads.
pub(crate) fn for_each_batch_beside<Q: Query>(
    world: &World,
    helpers: Option<&ThreadPool>,
    chore: impl FnOnce(),
    system: impl Fn(Batch<'_, Q>) + Sync,
) where
    for<'a> Q::Item<'a>: Send,
{
    let mut query = world.query::<Q>();
    let helpers = helpers.filter(|_| query.iter().len() > BATCH as usize);
    share_out(helpers, chore, query.iter_batched(BATCH), system);
}

/// Does each of the `jobs` on whichever thread is free.
pub(crate) fn share_out<T>(
    helpers: Option<&ThreadPool>,
    chore: impl FnOnce(),
    jobs: impl Iterator<Item = T> + Send,
    work: impl Fn(T) + Sync,
) {
    /// About as long as a batch takes. Falling asleep and being woken would take longer.
    const MAX_SPINS: u32 = 8_000;
    let (jobs, at_work) = (Mutex::new(jobs), AtomicUsize::new(0));
    let next = || jobs.lock().unwrap_or_else(PoisonError::into_inner).next();
    let work = || std::iter::from_fn(next).for_each(&work);
    let Some(helpers) = helpers else {
        chore();
        return work();
    };
    helpers.in_place_scope(|scope| {
        for _ in 0..helpers.current_num_threads() {
            scope.spawn(|_| {
                at_work.fetch_add(1, Ordering::Relaxed);
                work();
                at_work.fetch_sub(1, Ordering::Relaxed);
            });
        }
        chore();
        work();
        (0..MAX_SPINS)
            .take_while(|_| at_work.load(Ordering::Relaxed) > 0)
            .for_each(|_| std::hint::spin_loop());
    });
}

/// Asks for a value's memory some time before it is needed. A crowd does not fit in any cache, and waiting for
/// memory would be most of its cost.
#[inline]
pub(crate) fn prefetch<T: ?Sized>(value: &T) {
    const LINE: usize = 64;
    let (nothing, start): (&[u8], _) = (&[], std::ptr::from_ref(value).addr());
    let fetch = |offset: usize| {
        prefetch_index::prefetch_index(nothing, (start + offset).wrapping_sub(nothing.as_ptr().addr()));
    };
    // Counted so, the loop unrolls for a type of known size.
    (0..size_of_val(value).div_ceil(LINE)).for_each(|line| fetch(line * LINE));
    if align_of_val(value) < LINE {
        fetch(size_of_val(value).saturating_sub(1));
    }
}

/// When an agent of a batch is worked on.
pub(crate) enum AgentTurn {
    /// Like those before and after it, which the processor sees coming.
    Now,
    /// As one of a few, once their memory has been fetched.
    Soon,
    NotInThisTick,
}

#[inline(always)]
pub(crate) fn take_turns<T>(
    batch: impl Iterator<Item = T>,
    turn: impl Fn(&mut T) -> AgentTurn,
    fetch: impl Fn(&T),
    work: impl Fn(T),
) {
    let mut waiting = SmallVec::<[T; BATCH as usize]>::new();
    for mut agent in batch {
        match turn(&mut agent) {
            AgentTurn::Now => work(agent),
            AgentTurn::Soon => {
                fetch(&agent);
                waiting.push(agent);
            }
            AgentTurn::NotInThisTick => {}
        }
    }
    waiting.drain(..).for_each(work);
}
