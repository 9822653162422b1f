//! A far agent's attention, which is updated only in the agent's turns.

use std::sync::Arc;

use glam::Vec3;
use hecs::{Entity, Query};
use serde::{Deserialize, Serialize};

use super::automatic::look_at_cause;
use super::components::{Attention, GazeOutbox, GazeSettings};
use super::step::{look_of, observe};
use crate::attention::context::{AttentionContext, Inputs, Situation};
use crate::attention::controls::HeadOwner;
use crate::attention::debug::script_events::GazeEvents;
use crate::attention::debug::trace::DecisionTrace;
use crate::attention::memory::{Memory, RecentLooks};
use crate::attention::news::GazeNews;
use crate::attention::perception::hearing::Hearing;
use crate::attention::perception::viewer::{REACHABLE, Viewer};
use crate::attention::perception::world_view::WorldView;
use crate::attention::scoring::scan_path::ScanPath;
use crate::attention::selection::capture::CaptureCause;
use crate::attention::selection::interests::Interests;
use crate::attention::selection::look::{Look, can_follow};
use crate::attention::selection::schedule::HOLD_LOG_DEVIATION;
use crate::attention::settings::personality::Personality;
use crate::base::{AgentId, Clock, Rng, Tick, log_normal};
use crate::components::{EyeOffset, ObservedGaze, far_period};
use crate::report::{Cue, Decision, Reason};

/// The factor by which a far agent holds a look that it has picked for longer than an agent in full detail does.
const PICK_INTERVAL_FACTOR: f32 = 1.5;

/// What a far agent has in place of most attention components.
#[derive(Serialize, Deserialize)]
pub(crate) struct FarAttention {
    pub(super) random: Rng,
    next_pick: Tick,
    pub(super) looks: RecentLooks,
    pub(super) scan_path: ScanPath,
    pub(super) script_events: Option<Box<GazeEvents>>,
    /// The trace of the last look for which targets were scored.
    last_trace: DecisionTrace,
}

impl FarAttention {
    pub(crate) fn new(random: Rng, clock: Clock) -> Self {
        Self {
            random,
            next_pick: clock.now(),
            looks: RecentLooks::default(),
            scan_path: ScanPath::default(),
            script_events: None,
            last_trace: DecisionTrace::default(),
        }
    }

    /// Takes over from the attention of an agent that becomes far.
    pub(crate) fn replacing(near: &mut Attention<'_>, clock: Clock) -> Self {
        near.look.simplify();
        let mut random = near.selection.random.clone();
        Self {
            next_pick: clock
                .after(near.personality.pick.hold() * log_normal(HOLD_LOG_DEVIATION, &mut random)),
            random,
            looks: near.memory.reduce(),
            scan_path: std::mem::take(&mut near.selection.scan_path),
            script_events: near.outbox.events.take(),
            last_trace: std::mem::take(&mut near.outbox.last_trace),
        }
    }

    pub(crate) fn reseed(&mut self, random: Rng) {
        self.random = random;
    }

    /// Makes the agent pick again at its next turn.
    pub(crate) fn pick_soon(&mut self) {
        self.next_pick = Tick::FIRST;
    }

    pub(crate) fn latest_decision(&self) -> Option<Arc<Decision>> {
        self.last_trace.0.clone()
    }
}

/// A query for all that a far agent's attention reads and writes.
#[derive(Query)]
pub(crate) struct FarAgent<'a> {
    entity: Entity,
    pub(super) attention: &'a mut FarAttention,
    pub(super) look: &'a mut Look,
    pub(super) memory: &'a mut Memory,
    pub(super) interests: &'a mut Interests,
    pub(super) personality: &'a GazeSettings,
    hearing: &'a Hearing,
    observed_gaze: &'a ObservedGaze,
    eye_offset: &'a EyeOffset,
    situation: Situation<'a>,
}

/// The result of a far agent's turn.
#[derive(Default)]
pub(crate) struct FarTurn {
    /// The point that the head is to turn to.
    pub(crate) point: Option<Vec3>,
    pub(crate) news: Option<GazeNews>,
    pub(crate) has_scanned: bool,
}

impl FarAgent<'_> {
    /// Hands over to the attention of an agent that comes near. Returns the outbox with which that attention starts.
    pub(crate) fn hand_over(&mut self, clock: Clock) -> GazeOutbox {
        self.memory.restore(self.attention.looks, self.look.thing(), self.personality, clock);
        GazeOutbox {
            observed_gaze: *self.observed_gaze,
            events: self.attention.script_events.take(),
            last_trace: std::mem::take(&mut self.attention.last_trace),
            ..GazeOutbox::default()
        }
    }

    /// Prefetches the target that the turn is about to test.
    pub(crate) fn prefetch(&self, inputs: &Inputs<'_>) {
        if let Some(thing) = self.look.thing() {
            inputs.backend.space.prefetch(thing);
        }
    }

    pub(crate) fn take_turn(&mut self, world_view: &WorldView<'_>, inputs: &Inputs<'_>) -> FarTurn {
        let Situation { transform, speed, controls, task_outputs, .. } = self.situation;
        let viewer = Viewer::at(AgentId(self.entity), transform, *self.eye_offset, *speed);
        let context = &self.situation.context(viewer, true, world_view, inputs);
        let clock = inputs.clock;
        let mut turn = FarTurn::default();
        let mut decision = None;
        let look = match controls.head_owner(task_outputs, world_view) {
            HeadOwner::Automatic => self.prompted_look(context).or_else(|| {
                (!self.goes_on(context)).then(|| {
                    turn.has_scanned = true;
                    let (look, trace) = self.pick(context);
                    decision = Some(trace);
                    look
                })
            }),
            owner => {
                (!self.obeys(owner)).then(|| look_of(owner, self.look, &mut self.attention.random, context))
            }
        };
        if let Some(look) = look {
            decision = Some(decision.unwrap_or_default().of_look(&look, clock));
            if let Some(trace) = decision.as_ref().filter(|trace| trace.0.is_some()) {
                self.attention.last_trace = trace.clone();
            }
            self.attention.looks.shift(self.look.thing(), look.thing(), self.personality, clock);
            let seconds = seconds_of(&look, viewer, self.personality, &mut self.attention.random);
            self.attention.next_pick = clock.after(seconds);
            *self.look = look;
            self.look.measure_spread(context);
        }
        turn.point = self.look.point(world_view);
        if let Some((thing, point)) = self.look.thing().zip(turn.point).filter(|_| decision.is_some()) {
            self.attention.scan_path.note_look(thing, point - viewer.eyes);
        }
        let really_looks = turn.point.is_some_and(|point| REACHABLE.contains(point, viewer));
        let observed_gaze = observe(self.look, really_looks, self.observed_gaze, context);
        turn.news = (decision.is_some() || observed_gaze != *self.observed_gaze).then(|| {
            GazeNews::new(observed_gaze, self.look, decision, &mut self.attention.script_events, context)
        });
        turn
    }

    /// Returns whether the present look is the one that an owner other than automatic gaze wants.
    fn obeys(&self, owner: HeadOwner) -> bool {
        match owner {
            HeadOwner::Directed(look) | HeadOwner::Glance(look) => {
                let is_averted = self.look.cue == Some(Cue::Avoiding);
                self.look.why == Reason::Override
                    && if look.place.is_some() { look.place == self.look.place } else { is_averted }
            }
            HeadOwner::Animation { .. } => self.look.why == Reason::Animation,
            HeadOwner::Nobody | HeadOwner::Automatic => self.look.why == Reason::GazeOff,
        }
    }

    /// Returns the look that a sound, the agent's plan or its conversation calls for.
    fn prompted_look(&mut self, context: &AttentionContext<'_>) -> Option<Look> {
        let Inputs { clock, speakers, .. } = *context.inputs;
        let is_holding = clock.now() < self.attention.next_pick;
        if is_holding && self.look.why == Reason::Capture {
            return None;
        }
        if let Some(sound) = self.hearing.within(far_period(clock).seconds, clock).last() {
            let cause = CaptureCause::Sound { from: sound.from, source: sound.source };
            return look_at_cause(cause, self.personality, context);
        }
        self.interests.take_intended_look(self.personality, context).or_else(|| {
            let speaker = context.partners.iter().find(|partner| speakers.contains(partner));
            let &partner = speaker.or(context.partners.first())?;
            // The agent looks at a partner and at what it picks by turns.
            let is_due = if self.look.cue == Some(Cue::Partner) {
                speaker.is_some() && self.look.thing() != Some(partner)
            } else {
                !is_holding
            };
            is_due.then(|| Look::at_person(partner, Cue::Partner, self.personality, context))?
        })
    }

    /// Returns whether the present look is an automatic look that has not ended. Occlusion is tested only at a pick.
    fn goes_on(&self, &AttentionContext { viewer, world_view, inputs, .. }: &AttentionContext<'_>) -> bool {
        let follower = Viewer { walking: viewer.walking && !self.look.is_prompted(), ..viewer };
        let is_there = |thing| inputs.backend.space.proxy(thing).is_some_and(|proxy| proxy.is_lookable);
        inputs.clock.now() < self.attention.next_pick
            && !matches!(self.look.why, Reason::Override | Reason::Animation | Reason::GazeOff)
            && self.look.thing().is_none_or(is_there)
            && self.look.point(world_view).is_none_or(|point| can_follow(point, follower, self.personality))
    }
}

/// Draws the seconds until the pick after a look.
fn seconds_of(look: &Look, viewer: Viewer, personality: &Personality, random: &mut Rng) -> f32 {
    let hold = personality.pick.hold() * log_normal(HOLD_LOG_DEVIATION, random);
    if look.is_prompted() && !look.is_conversational() {
        return hold;
    }
    // In full detail, a pick waits for the first scan after the hold.
    PICK_INTERVAL_FACTOR * (hold + personality.scan_interval(viewer.walking) / 2.0)
}
