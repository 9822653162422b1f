//! Chooses what each agent looks at: perception, memory, scoring and selection. This module does not depend on bones,
//! tasks or Rhai.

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
mod sounds;
mod update;

use hecs::{Entity, Query, World};
use rayon::ThreadPool;
use smallvec::SmallVec;

pub(crate) use controls::GazeControls;
pub(crate) use memory::Memory;
pub(crate) use perception::hearing::{Hearing, Sound};
pub(crate) use perception::stimulus_queue::StimulusQueue;
pub(crate) use queries::awareness::{count_seen, find_visible, knows_whereabouts};
pub(crate) use queries::detectability::detectability;
pub(crate) use queries::visibility::appraise;
pub(crate) use selection::capture::Reactions;
pub(crate) use selection::change_detector::ChangeDetector;
pub(crate) use selection::interests::Interests;
pub(crate) use selection::look::Look;
pub(crate) use selection::schedule::Schedule;
pub(crate) use settings::personality::{BONUS, Personality};
#[cfg(test)]
pub(crate) use settings::pick::Ranked;
#[cfg(test)]
pub(crate) use settings::race::Race;
pub(crate) use social::social_gaze::SocialGaze;
pub(crate) use sounds::{begin_speech, emit_sound};
pub(crate) use update::components::{
    Attention, AttentionComponents, GazeOutbox, GazeSettings, HeadControl, Scans, Selection, latest_decision,
};
pub(crate) use update::sleep::{AttentionSleep, carry_look, wake};

use crate::base::{BATCH, Clock, Heading, Name, ThingId, TickOffset, for_each_batch};
use crate::components::{
    Change, Detail, EngineSignal, FAR_UPDATE_SECONDS, Focus, NoTaskOutputs, ObservedGaze,
    SLOW_UPDATE_SECONDS, Signal, Speed, Subscriptions, Talk, TaskOutputs, Transform,
};
use crate::navigation::{MoveState, Mover};
use crate::report::{EventKind, Events};
use crate::spatial::SightBackend;
use context::AttentionContext;
pub(crate) use context::Inputs;
use debug::trace::DecisionTrace;
use perception::viewer::Viewer;
use perception::world_view::WorldView;

/// Whether an agent has anything to publish. `publish` skips the `GazeOutbox` of an agent that has nothing.
#[derive(Default)]
pub(crate) struct HasGazeEvents(bool);

/// The components that the attention system writes.
#[derive(Query)]
struct Written<'a> {
    attention: Attention<'a>,
    sleep: &'a mut AttentionSleep,
    focus: &'a mut Focus,
    has_events: &'a mut HasGazeEvents,
    talk: &'a mut Talk,
}

/// The agent's own components that the attention system only reads.
#[derive(Query)]
struct Read<'a> {
    transform: &'a Transform,
    speed: &'a Speed,
    mover: Mover<'a>,
    move_state: &'a MoveState,
    controls: &'a GazeControls,
    task_outputs: &'a TaskOutputs,
    no_outputs: &'a NoTaskOutputs,
    detail: &'a Detail,
    offset: &'a TickOffset,
}

/// An agent of the current batch that needs a full update.
struct DueAgent<'a> {
    written: Written<'a>,
    controls: &'a GazeControls,
    task_outputs: &'a TaskOutputs,
    context: AttentionContext<'a>,
}

/// Queues each of this tick's changes as a stimulus for the agents near the change. Call this once in every tick.
pub(crate) fn send_stimuli(
    queue: &mut StimulusQueue,
    world: &World,
    threads: Option<&ThreadPool>,
    backend: SightBackend<'_>,
    changes: &[Change],
    clock: Clock,
) {
    if !changes.is_empty() && !queue.knows_everyone {
        let mut agents = world.query::<(Entity, &GazeSettings, &TickOffset)>();
        queue.register_listeners(
            agents.iter().map(|(agent, settings, &offset)| (agent, &**settings, offset)),
            clock,
        );
    }
    queue.deliver(world, threads, backend, changes, clock);
}

/// Updates the attention of each agent that is due, and sets its `Focus`.
pub(crate) fn attend(world: &World, threads: Option<&ThreadPool>, inputs: &Inputs<'_>) {
    let Inputs { backend, stimuli, clock, .. } = *inputs;
    let world_view = &WorldView::new(world, backend, inputs.riders);
    let [slow, far] = [SLOW_UPDATE_SECONDS, FAR_UPDATE_SECONDS].map(|seconds| clock.period(seconds));
    for_each_batch::<(Entity, Written<'_>, Read<'_>)>(world, threads, |batch| {
        let mut due = SmallVec::<[DueAgent<'_>; BATCH as usize]>::new();
        for (entity, written, read) in batch {
            let Read { transform, mover, controls, task_outputs, detail: &detail, .. } = read;
            let is_slow_update = if detail == Detail::Far { far } else { slow }.is_due(*read.offset);
            if detail == Detail::Far && !is_slow_update {
                continue;
            }
            let Some(own) = backend.space.proxy(ThingId(entity)) else { continue };
            let mut viewer = Viewer::new(own, transform, *read.speed);
            if detail == Detail::Far {
                // A far agent's proxy may be some ticks old, so the eyes and heading come from the transform.
                viewer.eyes = own.focal - own.position() + transform.position;
                viewer.heading = Heading::of(transform.yaw);
            }
            let may_sleep = !is_slow_update
                && controls.allow_sleep_ignoring_tasks()
                && (read.no_outputs.0 || controls.allow_sleep(task_outputs))
                && !stimuli.has_urgent(viewer.agent);
            if may_sleep && written.sleep.track_target(written.focus, viewer, backend.space, clock.now()) {
                if let Focus::Idle { ahead } = written.focus {
                    let is_straight = read.move_state.is_cruising;
                    *ahead =
                        if is_straight { 0.0 } else { mover.turn_ahead(transform.position, transform.yaw) };
                }
                continue;
            }
            written.attention.prefetch();
            if matches!(written.focus, Focus::Idle { .. }) {
                mover.prefetch();
            }
            let context = AttentionContext {
                viewer,
                feet: transform.position,
                mover,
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
            due.push(DueAgent { written, controls, task_outputs, context });
        }
        // Each agent's data is prefetched while the two agents before it are updated, to hide cache misses.
        for agent in due.iter().take(2) {
            agent.prefetch_lists();
        }
        for index in 0..due.len() {
            if let Some(after_next) = due.get(index + 2) {
                after_next.prefetch_lists();
            }
            if let Some(next) = due.get(index + 1) {
                next.prefetch_targets();
            }
            due[index].update();
        }
    });
}

impl DueAgent<'_> {
    #[inline]
    fn update(&mut self) {
        let Self { written, controls, task_outputs, context } = self;
        let owner = controls.head_owner(task_outputs, context.world_view);
        let (focus, has_events) = update::step::update(&mut written.attention, owner, context);
        *written.focus = focus;
        written.has_events.0 = has_events;
        let speaks = |&partner: &ThingId| {
            context.world_view.observed_gaze(partner).is_some_and(|gaze| gaze.is_speaking)
        };
        *written.talk = if context.is_speaking {
            Talk::Speaking
        } else if context.partners.iter().any(speaks) {
            Talk::Listening
        } else {
            Talk::Silent
        };
        *written.sleep = if context.detail == Detail::Full && controls.allow_sleep(task_outputs) {
            AttentionSleep::of(&written.attention, focus, context)
        } else {
            AttentionSleep::default()
        };
    }

    fn prefetch_lists(&self) {
        self.written.attention.memory.prefetch();
        self.written.attention.change_detector.prefetch();
    }

    /// Prefetches the things that the update is about to test.
    fn prefetch_targets(&self) {
        let AttentionContext { viewer, world_view, is_slow_update, inputs, .. } = &self.context;
        let Attention { change_detector, look, .. } = &self.written.attention;
        let senders =
            inputs.stimuli.stimuli_for(viewer.agent, *is_slow_update).map(|stimulus| stimulus.change.thing);
        for thing in senders.chain(change_detector.due(inputs.clock.now())).chain(look.thing()) {
            inputs.backend.space.prefetch(thing);
            world_view.prefetch_motion(thing);
        }
    }
}

/// Publishes this tick's looks to scripts, to the event log, and to other agents, which read them in the next tick.
///
/// The system runs on one thread, so that the order of events never depends on threads.
pub(crate) fn publish(
    world: &World,
    clock: Clock,
    events: &mut Events,
    subscriptions: &Subscriptions,
    signals: &mut Vec<Signal>,
    new_speakers: &mut Vec<ThingId>,
) {
    let tracks_looks =
        subscriptions.has_any(EngineSignal::Look) || subscriptions.has_any(EngineSignal::LookedAt);
    let mut social_gazes = world.view::<&mut SocialGaze>();
    for (agent, name, has_events, observed_gaze, outbox, look) in
        &mut world.query::<(Entity, &Name, &mut HasGazeEvents, &mut ObservedGaze, &mut GazeOutbox, &Look)>()
    {
        if !std::mem::take(&mut has_events.0) {
            continue;
        }
        if outbox.observed_gaze.is_speaking && !observed_gaze.is_speaking {
            new_speakers.push(ThingId(agent));
        }
        *observed_gaze = outbox.observed_gaze;
        if tracks_looks || outbox.events.is_some() {
            outbox.events.get_or_insert_default().push_signals(
                ThingId(agent),
                name,
                look,
                subscriptions,
                signals,
            );
        }
        if let Some(DecisionTrace(trace)) = outbox.decision.take() {
            let (candidates, path) = trace
                .map(|decision| (decision.candidates.clone(), decision.path.as_ref().map(|path| path.0)))
                .unwrap_or_default();
            let Look { why, cue, .. } = *look;
            events.push(
                clock,
                EventKind::Look { agent: name.clone(), at: look.name.clone(), why, cue, candidates, path },
            );
        }
        if let Some(watched) = outbox.watched_agent.and_then(|thing| social_gazes.get_mut(thing.0)) {
            watched.watchers.push(ThingId(agent));
        }
    }
}
