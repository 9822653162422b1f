//! Decides whether a sudden change captures an agent's look.

use glam::Vec3;
use rand::RngExt;
use serde::{Deserialize, Serialize};

use crate::attention::settings::personality::{MIN_REACTION_SHARE, Personality};
use crate::base::{Clock, Rng, ThingId, Tick, log_normal};
use crate::components::{Change, ChangeKind};

/// The seconds for which a change makes later changes less likely to capture the look.
const HABITUATION_SECONDS: f64 = 10.0;
/// The number of time spans into which the habituation window is divided.
const SPANS: usize = 20;
/// The seconds after a capture in which the eyes have barely arrived, so that mere motion cannot capture them again.
const SETTLING_SECONDS: f32 = 0.4;
/// The chance that the start of speech captures the look, as a share of the chance for a sudden change.
const SPEECH_CAPTURE: f32 = 0.7;

/// Draws a reaction time, in seconds. As in people, the distribution has a long tail of slow reactions.
fn reaction_seconds(personality: &Personality, random: &mut Rng) -> f32 {
    personality.reaction_time * log_normal(personality.reaction_spread, random).max(MIN_REACTION_SHARE)
}

/// A sight or a sound that may capture the look.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum CaptureCause {
    Sight(ThingId),
    Sound { from: Vec3, source: Option<ThingId> },
}

/// A capture that has passed its random draw, and waits for the reaction time to pass.
#[derive(Serialize, Deserialize)]
struct Pending {
    cause: CaptureCause,
    due: Tick,
    is_mere_motion: bool,
}

/// The number of changes that the agent has noticed recently. A crowd brings dozens, so the changes are counted rather
/// than listed.
#[derive(Default, Serialize, Deserialize)]
struct RecentChanges {
    /// A ring buffer with one count for each span of time.
    counts: [u8; SPANS],
    latest_span: u32,
}

impl RecentChanges {
    /// Counts one more change, and returns the number of recent changes before this one.
    fn add(&mut self, clock: Clock) -> u32 {
        let span = (clock.seconds() * SPANS as f64 / HABITUATION_SECONDS) as u32;
        for passed in (std::mem::replace(&mut self.latest_span, span) + 1..=span).take(SPANS) {
            self.counts[passed as usize % SPANS] = 0;
        }
        let before = self.counts.into_iter().map(u32::from).sum();
        let count = &mut self.counts[span as usize % SPANS];
        *count = count.saturating_add(1);
        before
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Reactions {
    pub(crate) random: Rng,
    pending: Vec<Pending>,
    noticed: RecentChanges,
    /// The latest draw: the thing, the tick at which the reaction is due, and the roll. The draw is reused for any
    /// other change of that thing before the reaction is due.
    latest_draw: Option<(ThingId, Tick, f32)>,
    /// The tick from which mere motion may capture the look again.
    settled: Tick,
    /// The `always_notice` targets that were in view at the last check.
    in_view: Vec<ThingId>,
}

impl Reactions {
    pub(crate) fn new(random: Rng) -> Self {
        Self {
            random,
            pending: Vec::new(),
            noticed: RecentChanges::default(),
            latest_draw: None,
            settled: Tick::default(),
            in_view: Vec::new(),
        }
    }

    pub(crate) fn notice(&mut self, change: Change, happened: Tick, personality: &Personality, clock: Clock) {
        let others = self.noticed.add(clock);
        let habituation = if change.kind == ChangeKind::ImportanceRise { 0 } else { others };
        let same = self.latest_draw.filter(|&(thing, due, _)| thing == change.thing && due >= happened);
        let fresh = || {
            let due = clock.after_tick(happened, reaction_seconds(personality, &mut self.random));
            (change.thing, due, self.random.random())
        };
        let (thing, due, draw) = *self.latest_draw.insert(same.unwrap_or_else(fresh));
        if draw * ((1 + habituation) as f32) < personality.capture {
            self.react(Pending {
                cause: CaptureCause::Sight(thing),
                due,
                is_mere_motion: change.kind == ChangeKind::MotionOnset,
            });
        }
    }

    /// Draws whether the start of someone's speech captures the look.
    pub(crate) fn overhear(&mut self, speaker: ThingId, personality: &Personality, clock: Clock) {
        let habituation = (1 + self.noticed.add(clock)) as f32;
        if self.random.random::<f32>() * habituation < SPEECH_CAPTURE * personality.capture {
            let due = clock.after(reaction_seconds(personality, &mut self.random));
            self.react(Pending { cause: CaptureCause::Sight(speaker), due, is_mere_motion: true });
        }
    }

    /// Schedules a capture that needs no random draw to succeed.
    pub(crate) fn startle(&mut self, cause: CaptureCause, personality: &Personality, clock: Clock) {
        self.noticed.add(clock);
        let due = clock.after(reaction_seconds(personality, &mut self.random));
        self.react(Pending { cause, due, is_mere_motion: false });
    }

    /// Returns the `always_notice` targets that were in view at the last check.
    pub(crate) fn in_view(&self) -> &[ThingId] {
        &self.in_view
    }

    /// Schedules a capture for each thing of `in_view` that was not in view at the last call.
    pub(crate) fn notice_arrivals(&mut self, in_view: &[ThingId], personality: &Personality, clock: Clock) {
        for &thing in in_view {
            if !self.in_view.contains(&thing) {
                self.startle(CaptureCause::Sight(thing), personality, clock);
            }
        }
        in_view.clone_into(&mut self.in_view);
    }

    /// Removes and returns the first capture whose reaction time has passed.
    pub(crate) fn next_capture(&mut self, clock: Clock) -> Option<CaptureCause> {
        while let Some(index) = self.pending.iter().position(|pending| pending.due <= clock.now()) {
            let pending = self.pending.remove(index);
            let is_too_soon = pending.is_mere_motion && clock.now() < self.settled;
            if !is_too_soon {
                self.settled = clock.after(SETTLING_SECONDS);
                return Some(pending.cause);
            }
        }
        None
    }

    pub(crate) fn next_due(&self) -> Option<Tick> {
        self.pending.iter().map(|pending| pending.due).min()
    }

    /// Returns whether a reaction to a sound is already pending.
    pub(crate) fn awaits_sound(&self) -> bool {
        self.pending.iter().any(|pending| matches!(pending.cause, CaptureCause::Sound { .. }))
    }

    /// Drops the pending captures. Call this when something else takes control of the head.
    pub(crate) fn drop_pending(&mut self) {
        self.pending.clear();
    }

    fn react(&mut self, new: Pending) {
        match self.pending.iter_mut().find(|pending| pending.cause == new.cause) {
            Some(pending) => pending.is_mere_motion &= new.is_mere_motion,
            None => {
                self.pending.reserve_exact(1);
                self.pending.push(new);
            }
        }
    }
}
