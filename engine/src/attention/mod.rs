//! What to look at: perceive, remember, score, pick. Knows nothing of bones, tasks or Rhai.

mod context;
mod controls;
mod debug;
mod memory;
mod perception;
mod queries;
mod scoring;
mod selection;
mod settings;
mod social;
mod update;

use hecs::{Entity, World};
use rayon::ThreadPool;
use smallvec::SmallVec;

pub(crate) use controls::GazeControls;
pub(crate) use perception::hearing::{Hearing, Sound};
pub(crate) use perception::stimulus_queue::StimulusQueue;
pub(crate) use queries::awareness::{count_seen, find_visible, knows_whereabouts};
pub(crate) use queries::visibility::appraise;
pub(crate) use settings::personality::{BONUS, Personality};
#[cfg(test)]
pub(crate) use settings::pick::Ranked;
#[cfg(test)]
pub(crate) use settings::race::Race;
pub(crate) use update::sleep::AttentionSleep;
pub(crate) use update::state::AttentionState;

use crate::base::{BATCH, Clock, Heading, Name, ThingId, TickOffset, for_each_batch, prefetch};
use crate::components::{
    Change, Detail, EngineSignal, FAR_UPDATE_SECONDS, Focus, NoTaskOutputs, ObservedGaze,
    SLOW_UPDATE_SECONDS, Signal, Speaking, Speed, Subscriptions, TaskOutputs, Transform,
};
use crate::navigation::{MoveState, Walker};
use crate::report::{EventKind, Events};
use crate::spatial::SightBackend;
use context::AttentionContext;
pub(crate) use context::Inputs;
use debug::trace::DecisionTrace;
use perception::viewer::Viewer;
use perception::world_view::WorldView;

/// Whether an agent has anything to publish. `publish` skips the large `AttentionState` of an agent that has not.
#[derive(Default)]
pub(crate) struct HasGazeEvents(bool);

type UpdateQuery<'a> =
    (&'a mut AttentionState, &'a mut AttentionSleep, &'a mut Focus, &'a mut HasGazeEvents, &'a mut Speaking);
type ViewerQuery<'a> = (
    Entity,
    &'a Transform,
    &'a Speed,
    (&'a Walker, &'a MoveState),
    &'a GazeControls,
    (&'a TaskOutputs, &'a NoTaskOutputs),
    &'a Detail,
    &'a TickOffset,
);

/// Queues this tick's changes as stimuli for the agents near each. Call once in every tick.
pub(crate) fn send_stimuli(
    queue: &mut StimulusQueue,
    world: &World,
    threads: Option<&ThreadPool>,
    backend: SightBackend<'_>,
    changes: &[Change],
    clock: Clock,
) {
    if !changes.is_empty() && !queue.knows_everyone {
        let mut agents = world.query::<(Entity, &AttentionState, &TickOffset)>();
        queue.register_listeners(
            agents.iter().map(|(agent, attention, &offset)| (agent, &*attention.personality, offset)),
            clock,
        );
    }
    queue.deliver(world, threads, backend, changes, clock);
}

/// Updates the attention of each agent that is due, and sets its `Focus`.
pub(crate) fn attend(world: &World, threads: Option<&ThreadPool>, inputs: &Inputs<'_>) {
    let (Inputs { backend, stimuli, clock, .. }, space) = (*inputs, inputs.backend.space);
    let (world_view, [stock, far]) = (
        &WorldView::new(world, backend),
        [SLOW_UPDATE_SECONDS, FAR_UPDATE_SECONDS].map(|it| clock.period(it)),
    );
    for_each_batch::<(UpdateQuery<'_>, ViewerQuery<'_>)>(world, threads, |batch| {
        let mut thinkers = SmallVec::<
            [(UpdateQuery<'_>, &GazeControls, &TaskOutputs, AttentionContext<'_>); BATCH as usize],
        >::new();
        for (
            (attention, sleep, focus, has_events, speaking),
            (
                entity,
                transform,
                &pace,
                (legs, move_state),
                controls,
                (task_outputs, no_outputs),
                &detail,
                &phase,
            ),
        ) in batch
        {
            let period = if detail == Detail::Far { far } else { stock };
            let is_slow_update = period.is_due(phase);
            let Some(own) =
                (is_slow_update || detail == Detail::Full).then(|| space.proxy(ThingId(entity))).flatten()
            else {
                continue;
            };
            let mut viewer = Viewer::new(own, transform.yaw, pace);
            if detail == Detail::Far {
                // Its proxy may be some ticks old.
                (viewer.eyes, viewer.heading) =
                    (own.focal - own.position() + transform.position, Heading::of(transform.yaw));
            }
            let is_left_be = !is_slow_update
                && controls.ask_nothing()
                && (no_outputs.0 || controls.leave_it_be(task_outputs))
                && !stimuli.has_urgent(viewer.agent);
            if is_left_be && sleep.keeps(focus, viewer, space, clock.now()) {
                if let Focus::Idle { ahead } = focus {
                    *ahead = if move_state.is_cruising {
                        0.0
                    } else {
                        legs.turn_ahead(transform.position, transform.yaw)
                    };
                }
                continue;
            }
            prefetch(&*attention);
            if matches!(focus, Focus::Idle { .. }) {
                prefetch(legs);
            }
            let context = AttentionContext {
                viewer,
                feet: transform.position,
                legs,
                world_view,
                subjects: &task_outputs.subjects,
                pointing: task_outputs.pointing,
                partners: &controls.partners,
                is_speaking: controls.speaks(task_outputs),
                detail,
                is_slow_update,
                seconds: if detail == Detail::Far { far.seconds } else { clock.seconds_per_tick() },
                inputs,
            };
            thinkers.push(((attention, sleep, focus, has_events, speaking), controls, task_outputs, context));
        }
        thinkers.iter().take(2).for_each(|((attention, ..), ..)| attention.prefetch_lists());
        for index in 0..thinkers.len() {
            thinkers.get(index + 2).into_iter().for_each(|((attention, ..), ..)| attention.prefetch_lists());
            thinkers
                .get(index + 1)
                .into_iter()
                .for_each(|((attention, ..), .., context)| attention.prefetch_things(context));
            let ((attention, sleep, focus, has_events, speaking), controls, task_outputs, context) =
                &mut thinkers[index];
            (**focus, has_events.0) = attention.update(controls.holder(task_outputs, world_view), context);
            speaking.0 = context.is_speaking;
            let rests = context.detail == Detail::Full && controls.leave_it_be(task_outputs);
            **sleep = if rests {
                AttentionSleep::of(attention, **focus, context)
            } else {
                AttentionSleep::default()
            };
        }
    });
}

impl AttentionState {
    fn prefetch_lists(&self) {
        self.memory.prefetch();
        self.change_detector.prefetch();
    }

    /// Those that it is about to ask after.
    fn prefetch_things(
        &self,
        AttentionContext { viewer, world_view, is_slow_update, inputs, .. }: &AttentionContext<'_>,
    ) {
        let senders =
            inputs.stimuli.stimuli_for(viewer.agent, *is_slow_update).map(|stimulus| stimulus.change.thing);
        for thing in senders.chain(self.change_detector.due(inputs.clock.now())).chain(self.look.thing()) {
            inputs.backend.space.prefetch(thing);
            world_view.prefetch_motion(thing);
        }
    }
}

/// Makes this tick's looks plain to others, who read them in the next, tells those who are looked at, and logs
/// the decisions. It is done on one thread, so that their order never depends on threads.
pub(crate) fn publish(
    world: &World,
    clock: Clock,
    events: &mut Events,
    subscriptions: &Subscriptions,
    signals: &mut Vec<Signal>,
) {
    let tracks_looks =
        subscriptions.has_any(EngineSignal::Look) || subscriptions.has_any(EngineSignal::LookedAt);
    let mut attentions = world.view::<&mut AttentionState>();
    for (agent, name, has_events, observed_gaze) in
        &mut world.query::<(Entity, &Name, &mut HasGazeEvents, &mut ObservedGaze)>()
    {
        let Some(attention) = std::mem::take(&mut has_events.0).then(|| attentions.get_mut(agent)).flatten()
        else {
            continue;
        };
        *observed_gaze = attention.observed_gaze;
        if tracks_looks || attention.events.is_some() {
            attention.events.get_or_insert_default().tell(
                (ThingId(agent), name),
                &attention.look,
                subscriptions,
                signals,
            );
        }
        if let Some((look, DecisionTrace(trace))) = attention.take_decision() {
            let (candidates, path) = trace
                .map(|it| (it.candidates.clone(), it.path.as_ref().map(|path| path.0)))
                .unwrap_or_default();
            let (agent, at, why) = (name.clone(), look.name.clone(), look.why);
            events.push(clock, EventKind::Look { agent, at, why, cue: look.cue, candidates, path });
        }
        if let Some(watched) = attention.stares_at.and_then(|thing| attentions.get_mut(thing.0)) {
            watched.social_gaze.starers.push(ThingId(agent));
        }
    }
}
