//! Sudden changes, and whether they take an agent's look.

use glam::Vec3;
use rand::RngExt;

use super::personality::Personality;
use crate::world::{Change, ChangeKind, Clock, Stream, ThingId, Tick};

/// Seconds for which a change makes the next less striking.
const HABITUATION: f32 = 10.0;
/// Seconds after a capture in which the eyes have barely arrived, and mere motion does not take them on.
const SETTLING: f32 = 0.4;

/// What may take the look.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Stimulus {
    Sight(ThingId),
    Sound { from: Vec3, source: Option<ThingId> },
}

struct Pending {
    stimulus: Stimulus,
    due: Tick,
    chance: f32,
    is_mere_motion: bool,
}

pub(super) struct Reactions {
    pub(super) random: Stream,
    pending: Vec<Pending>,
    noticed_at: Vec<Tick>,
    settled: Tick,
    /// The `always_notice` targets that were in view at the last check.
    in_view: Vec<ThingId>,
}

impl Reactions {
    pub(super) fn new(random: Stream) -> Self {
        Self {
            random,
            pending: Vec::new(),
            noticed_at: Vec::new(),
            settled: Tick::default(),
            in_view: Vec::new(),
        }
    }

    pub(super) fn notice(&mut self, change: Change, personality: &Personality, clock: Clock) {
        let others = self.count_and_note(clock);
        let dulling = if change.kind == ChangeKind::ImportanceRise { 0 } else { others };
        self.react(Pending {
            stimulus: Stimulus::Sight(change.thing),
            due: clock.after(personality.reaction_time),
            chance: personality.capture / (1 + dulling) as f32,
            is_mere_motion: change.kind == ChangeKind::Jolt,
        });
    }

    /// Reacts without fail.
    pub(super) fn startle(&mut self, stimulus: Stimulus, personality: &Personality, clock: Clock) {
        self.count_and_note(clock);
        let due = clock.after(personality.reaction_time);
        self.react(Pending { stimulus, due, chance: 1.0, is_mere_motion: false });
    }

    /// Reacts without fail to those of `in_view` that were not in view at the last call.
    pub(super) fn notice_arrivals(&mut self, in_view: Vec<ThingId>, personality: &Personality, clock: Clock) {
        for &thing in &in_view {
            if !self.in_view.contains(&thing) {
                self.startle(Stimulus::Sight(thing), personality, clock);
            }
        }
        self.in_view = in_view;
    }

    /// The first change whose reaction time is up and which wins its draw.
    pub(super) fn next_capture(&mut self, clock: Clock) -> Option<Stimulus> {
        while let Some(index) = self.pending.iter().position(|pending| pending.due <= clock.now()) {
            let pending = self.pending.remove(index);
            let is_too_soon = pending.is_mere_motion && clock.now() < self.settled;
            if !is_too_soon && self.random.random::<f32>() < pending.chance {
                self.settled = clock.after(SETTLING);
                return Some(pending.stimulus);
            }
        }
        None
    }

    /// Whether a reaction to a sound is already on its way.
    pub(super) fn awaits_sound(&self) -> bool {
        self.pending.iter().any(|pending| matches!(pending.stimulus, Stimulus::Sound { .. }))
    }

    /// For when something else has the head.
    pub(super) fn drop_pending(&mut self) {
        self.pending.clear();
    }

    fn count_and_note(&mut self, clock: Clock) -> usize {
        self.noticed_at.retain(|&tick| !clock.has_passed(HABITUATION, tick));
        self.noticed_at.push(clock.now());
        self.noticed_at.len() - 1
    }

    fn react(&mut self, new: Pending) {
        match self.pending.iter_mut().find(|pending| pending.stimulus == new.stimulus) {
            Some(pending) => {
                pending.chance = pending.chance.max(new.chance);
                pending.is_mere_motion &= new.is_mere_motion;
            }
            None => self.pending.push(new),
        }
    }
}
