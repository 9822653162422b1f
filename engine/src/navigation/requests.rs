//! What a walker asks of the rest of the world. Walkers step in parallel, so requests are carried out afterwards.

use super::bottleneck::{Bottleneck, Claim};
use crate::base::{ThingId, Tick};

pub(super) enum Request {
    /// The walker's path search is too long for its batch, and must join the queue.
    LongSearch,
    OpenDoor(ThingId),
    /// The agent with this entity index stands in the walker's way.
    StepAside(u32),
    /// The walker is stuck in a passage in which two cannot pass.
    NewBottleneck(Bottleneck),
    Claim(Claim),
    /// The order for which a task waits is carried out at this tick.
    WakeTask(Tick),
}

/// What the walkers of one batch share in one tick. A batch is the same on any number of threads.
pub(super) struct BatchContext {
    /// The nodes that the batch's path searches may still expand.
    pub(super) search_budget: u32,
    /// The walker that is taking its step.
    pub(super) walker: ThingId,
    pub(super) requests: Vec<(ThingId, Request)>,
}

impl BatchContext {
    pub(super) fn ask(&mut self, request: Request) {
        self.requests.push((self.walker, request));
    }
}
