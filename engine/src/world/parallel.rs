//! Runs a system over all agents, on several threads where that pays.

use hecs::{Query, World};
use rayon::ThreadPool;
use rayon::iter::{ParallelBridge, ParallelIterator};

/// Agents handed to a thread at a time. A smaller scene costs less than waking the threads.
const BATCH: u32 = 128;

/// `system` may write only to the agent that it is given, so the result is the same in any order.
pub(crate) fn for_each_agent<Q: Query>(
    world: &World,
    threads: Option<&ThreadPool>,
    system: impl Fn(Q::Item<'_>) + Sync,
) where
    for<'a> Q::Item<'a>: Send,
{
    let mut query = world.query::<Q>();
    match threads {
        Some(threads) if query.iter().len() > BATCH as usize => {
            let batches = query.iter_batched(BATCH);
            threads.install(|| batches.par_bridge().for_each(|batch| batch.for_each(&system)));
        }
        _ => query.iter().for_each(system),
    }
}
