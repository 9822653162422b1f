//! Sudden changes, and whether they take an agent's look.

use glam::Vec3;
use rand::RngExt;

use crate::attention::settings::personality::{Personality, QUICKEST};
use crate::base::{Clock, Rng, ThingId, Tick, log_normal};
use crate::components::{Change, ChangeKind};

/// Seconds for which a change makes the next less striking.
const HABITUATION: f64 = 10.0;
const SPANS: usize = 20;
/// Seconds after a capture in which the eyes have barely arrived, and mere motion does not take them on.
const SETTLING: f32 = 0.4;

/// Seconds. Like people's, they have a long tail of slow ones.
fn reaction_seconds(personality: &Personality, random: &mut Rng) -> f32 {
    personality.reaction_time * log_normal(personality.reaction_spread, random).max(QUICKEST)
}

/// What may take the look.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum CaptureCause {
    Sight(ThingId),
    Sound { from: Vec3, source: Option<ThingId> },
}

/// One that has won its draw.
struct Pending {
    stimulus: CaptureCause,
    due: Tick,
    is_mere_motion: bool,
}

/// How many changes it has noticed of late. A crowd brings dozens, so they are counted rather than listed.
#[derive(Default)]
struct Tally {
    /// By span of time, round and round.
    counts: [u8; SPANS],
    latest_span: u32,
}

impl Tally {
    /// Gives how many came before.
    fn add(&mut self, clock: Clock) -> u32 {
        let span = (clock.seconds() * SPANS as f64 / HABITUATION) as u32;
        for passed in (std::mem::replace(&mut self.latest_span, span) + 1..=span).take(SPANS) {
            self.counts[passed as usize % SPANS] = 0;
        }
        let (before, count) =
            (self.counts.into_iter().map(u32::from).sum(), &mut self.counts[span as usize % SPANS]);
        *count = count.saturating_add(1);
        before
    }
}

pub(crate) struct Reactions {
    pub(crate) random: Rng,
    pending: Vec<Pending>,
    noticed: Tally,
    /// The latest draw, which also stands for whatever else that thing does before the reaction is due.
    drawn: Option<(ThingId, Tick, f32)>,
    settled: Tick,
    /// The `always_notice` targets that were in view at the last check.
    in_view: Vec<ThingId>,
}

impl Reactions {
    pub(crate) fn new(random: Rng) -> Self {
        let (pending, noticed, drawn, settled, in_view) = Default::default();
        Self { random, pending, noticed, drawn, settled, in_view }
    }

    pub(crate) fn notice(&mut self, change: Change, happened: Tick, personality: &Personality, clock: Clock) {
        let others = self.noticed.add(clock);
        let dulling = if change.kind == ChangeKind::ImportanceRise { 0 } else { others };
        let same = self.drawn.filter(|&(thing, due, _)| thing == change.thing && due >= happened);
        let fresh = || {
            let due = clock.after_tick(happened, reaction_seconds(personality, &mut self.random));
            (change.thing, due, self.random.random())
        };
        let (thing, due, draw) = *self.drawn.insert(same.unwrap_or_else(fresh));
        if draw * ((1 + dulling) as f32) < personality.capture {
            self.react(Pending {
                stimulus: CaptureCause::Sight(thing),
                due,
                is_mere_motion: change.kind == ChangeKind::MotionOnset,
            });
        }
    }

    /// Reacts without fail.
    pub(crate) fn startle(&mut self, stimulus: CaptureCause, personality: &Personality, clock: Clock) {
        self.noticed.add(clock);
        let due = clock.after(reaction_seconds(personality, &mut self.random));
        self.react(Pending { stimulus, due, is_mere_motion: false });
    }

    /// The `always_notice` targets that were in view at the last check.
    pub(crate) fn in_view(&self) -> &[ThingId] {
        &self.in_view
    }

    /// Reacts without fail to those of `in_view` that were not in view at the last call.
    pub(crate) fn notice_arrivals(&mut self, in_view: &[ThingId], personality: &Personality, clock: Clock) {
        for &thing in in_view {
            if !self.in_view.contains(&thing) {
                self.startle(CaptureCause::Sight(thing), personality, clock);
            }
        }
        in_view.clone_into(&mut self.in_view);
    }

    /// The first change whose reaction time is up.
    pub(crate) fn next_capture(&mut self, clock: Clock) -> Option<CaptureCause> {
        while let Some(index) = self.pending.iter().position(|pending| pending.due <= clock.now()) {
            let pending = self.pending.remove(index);
            let is_too_soon = pending.is_mere_motion && clock.now() < self.settled;
            if !is_too_soon {
                self.settled = clock.after(SETTLING);
                return Some(pending.stimulus);
            }
        }
        None
    }

    pub(crate) fn next_due(&self) -> Option<Tick> {
        self.pending.iter().map(|pending| pending.due).min()
    }

    /// Whether a reaction to a sound is already on its way.
    pub(crate) fn awaits_sound(&self) -> bool {
        self.pending.iter().any(|pending| matches!(pending.stimulus, CaptureCause::Sound { .. }))
    }

    /// For when something else has the head.
    pub(crate) fn drop_pending(&mut self) {
        self.pending.clear();
    }

    fn react(&mut self, new: Pending) {
        match self.pending.iter_mut().find(|pending| pending.stimulus == new.stimulus) {
            Some(pending) => pending.is_mere_motion &= new.is_mere_motion,
            None => {
                self.pending.reserve_exact(1);
                self.pending.push(new);
            }
        }
    }
}
