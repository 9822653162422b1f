//! Runs a system over all agents, on several threads if there are enough agents.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use hecs::{Batch, Query, World};
use rayon::ThreadPool;

use crate::base::ThingId;

/// The number of agents that a thread takes at a time. A scene with no more agents than this runs on one thread,
/// because waking the worker threads would cost more than the work.
pub(crate) const BATCH: u32 = 128;
/// How many agents ahead a quick loop prefetches.
pub(crate) const PREFETCH_DISTANCE: usize = 8;

/// A game's own job system, which shares the work on agents in place of the engine's threads. See
/// [`Simulation::set_job_system`](crate::Simulation::set_job_system).
pub trait JobSystem: Send + Sync {
    /// Calls `job` once on each of the threads that are to help, and returns when all those calls have returned.
    ///
    /// Each call takes batches of agents until none is left, so any number of calls gives the same result.
    fn run(&self, job: &(dyn Fn() + Sync));
}

/// The threads that help the calling thread.
pub(crate) enum Workers {
    Own(ThreadPool),
    Lent(Arc<dyn JobSystem>),
}

/// Runs `system` on each agent. `system` may write only to the agent that it is given, so that the result is the same
/// in any order.
///
/// The calling thread works alongside the `workers`, so no work waits for a thread to wake.
pub(crate) fn for_each_agent<Q: Query>(
    world: &World,
    workers: Option<&Workers>,
    system: impl Fn(Q::Item<'_>) + Sync,
) where
    for<'a> Q::Item<'a>: Send,
{
    for_each_batch::<Q>(world, workers, |batch| {
        for agent in batch {
            system(agent);
        }
    });
}

/// Like [`for_each_agent`], but gives `system` a whole batch of agents, so that the system can prefetch.
pub(crate) fn for_each_batch<Q: Query>(
    world: &World,
    workers: Option<&Workers>,
    system: impl Fn(Batch<'_, Q>) + Sync,
) where
    for<'a> Q::Item<'a>: Send,
{
    for_each_batch_beside::<Q>(world, workers, || (), system);
}

/// Like [`for_each_batch`], but the calling thread first runs `serial_work` while the workers start on the batches.
/// Neither `serial_work` nor `system` may write what the other reads.
pub(crate) fn for_each_batch_beside<Q: Query>(
    world: &World,
    workers: Option<&Workers>,
    serial_work: impl FnOnce(),
    system: impl Fn(Batch<'_, Q>) + Sync,
) where
    for<'a> Q::Item<'a>: Send,
{
    let mut query = world.query::<Q>();
    let workers = workers.filter(|_| query.iter().len() > BATCH as usize);
    share_out(workers, serial_work, query.iter_batched(BATCH), system);
}

/// Runs `work` on each of the `jobs`, on whichever thread is free. The calling thread runs `serial_work` first.
fn share_out<T>(
    workers: Option<&Workers>,
    serial_work: impl FnOnce(),
    jobs: impl Iterator<Item = T> + Send,
    work: impl Fn(T) + Sync,
) {
    /// The most spins for which the calling thread waits for the workers, which is about as long as a batch takes.
    /// Sleeping and being woken would take longer.
    const MAX_SPINS: u32 = 8_000;
    let jobs = Mutex::new(jobs);
    let busy_workers = AtomicUsize::new(0);
    let next = || jobs.lock().unwrap_or_else(PoisonError::into_inner).next();
    let run_jobs = || {
        while let Some(job) = next() {
            work(job);
        }
    };
    let Some(Workers::Own(workers)) = workers else {
        serial_work();
        if let Some(Workers::Lent(job_system)) = workers {
            job_system.run(&run_jobs);
        }
        return run_jobs();
    };
    workers.in_place_scope(|scope| {
        for _ in 0..workers.current_num_threads() {
            scope.spawn(|_| {
                busy_workers.fetch_add(1, Ordering::Relaxed);
                run_jobs();
                busy_workers.fetch_sub(1, Ordering::Relaxed);
            });
        }
        serial_work();
        run_jobs();
        for _ in 0..MAX_SPINS {
            if busy_workers.load(Ordering::Relaxed) == 0 {
                break;
            }
            std::hint::spin_loop();
        }
    });
}

/// Asks the processor to load a value into the cache before the value is needed. A crowd does not fit in any cache, so
/// cache misses would otherwise be most of its cost.
#[inline]
pub(crate) fn prefetch<T: ?Sized>(value: &T) {
    const CACHE_LINE: usize = 64;
    let empty: &[u8] = &[];
    let start = std::ptr::from_ref(value).addr();
    let fetch = |offset: usize| {
        prefetch_index::prefetch_index(empty, (start + offset).wrapping_sub(empty.as_ptr().addr()));
    };
    // Looping over a count of cache lines lets the compiler unroll the loop for a type of known size.
    for line in 0..size_of_val(value).div_ceil(CACHE_LINE) {
        fetch(line * CACHE_LINE);
    }
    if align_of_val(value) < CACHE_LINE {
        fetch(size_of_val(value).saturating_sub(1));
    }
}

/// Gives `system` the `items` in batches, on whichever thread is free. The batches are the same on any number of threads.
pub(crate) fn share_in_batches<T: Send>(
    workers: Option<&Workers>,
    mut items: impl Iterator<Item = T> + Send,
    system: impl Fn(Vec<T>) + Sync,
) {
    let mut next_batch = move || {
        let first = items.next()?;
        let mut batch = Vec::with_capacity(BATCH as usize);
        batch.push(first);
        batch.extend(items.by_ref().take(BATCH as usize - 1));
        Some(batch)
    };
    let Some(first) = next_batch() else { return };
    let workers = workers.filter(|_| first.len() == BATCH as usize);
    share_out(workers, || (), [first].into_iter().chain(std::iter::from_fn(next_batch)), system);
}

/// The results that the batches of a parallel system leave for the calling thread.
pub(crate) struct Results<T>(Mutex<Vec<T>>);

impl<T> Default for Results<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T> Results<T> {
    pub(crate) fn add(&self, mut results: Vec<T>) {
        if !results.is_empty() {
            self.0.lock().unwrap_or_else(PoisonError::into_inner).append(&mut results);
        }
    }

    /// Returns the results by agent, because the threads finish in any order. Each agent's results keep their order.
    pub(crate) fn sorted_by_agent(self, agent: impl Fn(&T) -> ThingId) -> Vec<T> {
        let mut results = self.0.into_inner().unwrap_or_else(PoisonError::into_inner);
        results.sort_by_cached_key(agent);
        results
    }
}
