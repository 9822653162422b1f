//! The attention system for agents in full detail.

use std::ops::Range;

use hecs::{Entity, Query, World};

use super::context::{AttentionContext, Inputs, Situation};
use super::news::GazeNews;
use super::perception::stimulus_queue::Stimulus;
use super::perception::viewer::Viewer;
use super::perception::world_view::WorldView;
use super::update::components::Attention;
use super::update::sleep::AttentionSleep;
use super::update::step;
use crate::base::{Results, ThingId, TickOffset, Workers, for_each_batch};
use crate::components::{Focus, SLOW_UPDATE_SECONDS, Talk};
use crate::navigation::MoveState;

#[derive(Query)]
struct NearAgent<'a> {
    entity: Entity,
    attention: Attention<'a>,
    sleep: &'a mut AttentionSleep,
    focus: &'a mut Focus,
    talk: &'a mut Talk,
    situation: Situation<'a>,
    move_state: &'a MoveState,
    offset: &'a TickOffset,
}

/// An agent of the current batch that needs a full update.
struct DueAgent<'a> {
    agent: NearAgent<'a>,
    viewer: Viewer,
    is_slow_update: bool,
    /// Which of the batch's stimuli the agent reads.
    stimuli: Range<usize>,
}

/// Updates the attention of each agent in full detail that is due, and sets its `Focus`.
pub(crate) fn attend(
    world: &World,
    threads: Option<&Workers>,
    world_view: &WorldView<'_>,
    inputs: &Inputs<'_>,
    news: &Results<GazeNews>,
) {
    let Inputs { backend, clock, .. } = *inputs;
    let slow = clock.period(SLOW_UPDATE_SECONDS);
    for_each_batch::<NearAgent<'_>>(world, threads, |batch| {
        let (mut due, mut all_stimuli) = (Vec::with_capacity(48), Vec::with_capacity(128));
        for agent in batch {
            let Situation { transform, speed, mover, controls, task_outputs } = agent.situation;
            let Some(own) = backend.space.proxy(ThingId(agent.entity)) else { continue };
            let viewer = Viewer::new(own, transform, *speed);
            let is_slow_update = slow.is_due(*agent.offset);
            let first = all_stimuli.len();
            inputs.stimuli.gather_for(
                viewer,
                agent.attention.personality,
                is_slow_update,
                backend.space,
                &mut all_stimuli,
            );
            let stimuli = first..all_stimuli.len();
            let may_sleep = inputs.allows_sleep
                && !is_slow_update
                && stimuli.is_empty()
                && controls.allow_sleep(task_outputs);
            if may_sleep && agent.sleep.track_target(agent.focus, viewer, backend.space, clock.now()) {
                if let Focus::Idle { ahead } = agent.focus {
                    *ahead = agent.move_state.turn_ahead(mover, transform);
                }
                continue;
            }
            agent.attention.prefetch();
            if matches!(agent.focus, Focus::Idle { .. }) {
                mover.prefetch();
            }
            due.push(DueAgent { agent, viewer, is_slow_update, stimuli });
        }
        // Each agent's data is prefetched while the two agents before it are updated, to hide cache misses.
        for agent in due.iter().take(2) {
            agent.prefetch_lists();
        }
        let mut batch_news = Vec::new();
        for index in 0..due.len() {
            if let Some(after_next) = due.get(index + 2) {
                after_next.prefetch_lists();
            }
            if let Some(next) = due.get(index + 1) {
                next.prefetch_targets(&all_stimuli, world_view, inputs);
            }
            batch_news.extend(due[index].update(&all_stimuli, world_view, inputs));
        }
        news.add(batch_news);
    });
}

impl DueAgent<'_> {
    #[inline]
    fn update(
        &mut self,
        stimuli: &[Stimulus],
        world_view: &WorldView<'_>,
        inputs: &Inputs<'_>,
    ) -> Option<GazeNews> {
        let NearAgent { attention, situation, move_state, focus: own_focus, talk, sleep, .. } =
            &mut self.agent;
        let Situation { controls, task_outputs, mover, transform, .. } = *situation;
        let context = situation.context(self.viewer, self.is_slow_update, world_view, inputs);
        let context = &AttentionContext { stimuli: &stimuli[self.stimuli.clone()], ..context };
        let (anchor, has_news) =
            step::update(attention, controls.head_owner(task_outputs, world_view), context);
        let focus = anchor.unwrap_or_else(|| Focus::Idle { ahead: move_state.turn_ahead(mover, transform) });
        **own_focus = focus;
        **talk = if context.is_speaking {
            Talk::Speaking
        } else if context.partners.iter().any(|partner| inputs.speakers.contains(partner)) {
            Talk::Listening
        } else {
            Talk::Silent
        };
        **sleep = if controls.allow_sleep(task_outputs) {
            AttentionSleep::of(attention, focus, context)
        } else {
            AttentionSleep::default()
        };
        let outbox = &mut *attention.outbox;
        has_news.then(|| {
            let news = GazeNews::new(
                outbox.observed_gaze,
                attention.look,
                outbox.decision.take(),
                &mut outbox.events,
                context,
            );
            GazeNews { watched_agent: outbox.watched_agent, ..news }
        })
    }

    fn prefetch_lists(&self) {
        self.agent.attention.memory.prefetch();
        self.agent.attention.change_detector.prefetch();
    }

    /// Prefetches the things that the update is about to test.
    fn prefetch_targets(&self, stimuli: &[Stimulus], world_view: &WorldView<'_>, inputs: &Inputs<'_>) {
        let Attention { change_detector, look, .. } = &self.agent.attention;
        let senders = stimuli[self.stimuli.clone()].iter().map(|stimulus| stimulus.change.thing);
        for thing in senders.chain(change_detector.due(inputs.clock.now())).chain(look.thing()) {
            inputs.backend.space.prefetch(thing);
            world_view.prefetch_motion(thing);
        }
    }
}
