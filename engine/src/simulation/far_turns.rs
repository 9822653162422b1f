//! The system that updates the attention and the head of each far agent that has its turn.

use std::sync::atomic::{AtomicU64, Ordering};

use hecs::World;

use crate::attention::{FarAgent, GazeNews, Inputs, WorldView};
use crate::base::{Results, Workers, share_in_batches};
use crate::body::FarBody;
use crate::components::{EyeOffset, Far, HeadAngles, Speed, Transform, due_agents};

/// Returns the number of scans that the agents have made.
pub(super) fn take_turns(
    world: &World,
    threads: Option<&Workers>,
    world_view: &WorldView<'_>,
    inputs: &Inputs<'_>,
    news: &Results<GazeNews>,
) -> u64 {
    type Agent<'a> =
        (FarAgent<'a>, &'a mut FarBody, &'a mut HeadAngles, &'a Transform, &'a EyeOffset, &'a Speed);
    let scans = AtomicU64::new(0);
    share_in_batches(
        threads,
        due_agents(&mut world.query::<Far<Agent<'_>>>(), inputs.clock),
        |mut agents| {
            for (agent, ..) in &agents {
                agent.prefetch(inputs);
            }
            let (mut batch_news, mut batch_scans) = (Vec::new(), 0);
            for (agent, body, head, transform, eye_offset, speed) in &mut agents {
                let turn = agent.take_turn(world_view, inputs);
                head.0 = body.take_turn(turn.point, **transform, **eye_offset, **speed, inputs.clock);
                batch_news.extend(turn.news);
                batch_scans += u64::from(turn.has_scanned);
            }
            news.add(batch_news);
            scans.fetch_add(batch_scans, Ordering::Relaxed);
        },
    );
    scans.into_inner()
}
