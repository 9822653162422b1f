//! Runs a system over all agents, on several threads where that pays.

use std::sync::{Mutex, PoisonError};

use hecs::{Query, World};
use rayon::ThreadPool;

/// Agents that a thread takes at a time. A smaller scene costs less than waking the threads.
const BATCH: u32 = 128;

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
    let mut query = world.query::<Q>();
    let helpers = helpers.filter(|_| query.iter().len() > BATCH as usize);
    let batches = Mutex::new(query.iter_batched(BATCH));
    let next = || batches.lock().unwrap_or_else(PoisonError::into_inner).next();
    let work = || std::iter::from_fn(next).for_each(|batch| batch.for_each(&system));
    match helpers {
        Some(helpers) => helpers.in_place_scope(|scope| {
            (0..helpers.current_num_threads()).for_each(|_| scope.spawn(|_| work()));
            work();
        }),
        None => work(),
    }
}
