//! What one agent remembers of each target.
//!
//! In a crowd it glimpses a hundred in half a minute and looks at few, so those few have a record of their own.

use glam::Vec3;
use smallvec::SmallVec;

use super::personality::{Novelty, Personality};
use super::sighting::Sighting;
use crate::motion::{Movement, fading};
use crate::space::Space;
use crate::world::{Clock, ThingId, Tick, prefetch, push_frugally};

/// `time_looked_at` approaches this. Without a bound it would drown importance within minutes.
const MOST_TIME_LOOKED_AT: f32 = 10.0;
/// Time constants, in seconds.
const TIRING: f32 = 4.0;
const RECOVERY: f32 = 10.0;
/// Steps of importance that a glimpse tells apart, in each point of it.
const IMPORTANCE_STEPS: f32 = 25.0;
/// The least seconds between the sweeps that make room. Until then what is forgotten is only ignored.
const SWEEPS: f32 = 2.0;

/// The half of a target's handle that tells it from the earlier things that had its index.
fn generation(target: ThingId) -> u32 {
    (target.0.to_bits().get() >> u32::BITS) as u32
}

/// Of every target that it knows.
#[derive(Clone, Copy)]
struct Glimpse {
    generation: u32,
    /// Where and when it was last in plain view, if `is_placed`. A directed look ignores walls.
    position: Vec3,
    seen: u32,
    is_placed: bool,
    importance: u8,
    was_moving: bool,
    has_impression: bool,
}

/// Of a target that it has looked at, or that has done something.
#[derive(Clone, Copy)]
struct Impression {
    target: ThingId,
    novelty: f32,
    /// As they were at `settled`. They are worked out on demand, so remembering costs nothing per tick.
    time_looked_at: f32,
    inhibition: f32,
    settled: u32,
    appeared: Option<u32>,
}

impl Impression {
    /// `time_looked_at` and inhibition.
    fn weariness(&self, watched: bool, rules: &Personality, clock: Clock) -> (f32, f32) {
        let age = clock.seconds_since(clock.lengthen(self.settled));
        let towards =
            |from: f32, goal: f32, time_constant: f32| goal + (from - goal) * (-age / time_constant).exp();
        let (time, inhibition) = (self.time_looked_at, self.inhibition);
        if watched {
            (towards(time, MOST_TIME_LOOKED_AT, TIRING), towards(inhibition, 1.0, rules.inhibition.rise))
        } else {
            (towards(time, 0.0, RECOVERY), towards(inhibition, 0.0, rules.inhibition.decay))
        }
    }

    /// Its motion score, while that is fresh.
    fn appearance(&self, clock: Clock) -> Option<f32> {
        fading(clock.seconds_since(clock.lengthen(self.appeared?)))
    }

    fn settle(&mut self, watched: bool, rules: &Personality, clock: Clock) {
        (self.time_looked_at, self.inhibition) = self.weariness(watched, rules, clock);
        self.settled = clock.now().short();
    }
}

/// The terms of interest and salience that depend on the past.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Recollection {
    pub(super) novelty: f32,
    pub(super) time_looked_at: f32,
    /// I, from 0 to 1.
    pub(super) inhibition: f32,
    pub(super) movement: Movement,
}

#[derive(Default)]
pub(super) struct Memory {
    /// The entity index of each glimpse's target, apart from the glimpses so that a search reads little.
    keys: Vec<u32>,
    glimpses: Vec<Glimpse>,
    impressions: Vec<Impression>,
    watched: Option<ThingId>,
    /// What the latest scan found has not been unseen since, however long ago that was.
    scanned: Option<Tick>,
    swept: Tick,
}

impl Memory {
    pub(super) fn scan(&mut self, visible: &[Sighting], rules: &Personality, clock: Clock) {
        // Forgetting moves glimpses, so it comes before they are found.
        self.make_room(visible.len(), rules, clock);
        let found = visible.iter().map(|seen| self.find(seen.thing()));
        let found: SmallVec<[_; 64]> =
            found.inspect(|it| it.iter().for_each(|&index| prefetch(&self.glimpses[index]))).collect();
        for (seen, known) in visible.iter().zip(found) {
            let index = self.sighted(known, seen.thing(), seen.outline.importance, rules, clock);
            self.place(index, seen, clock);
        }
        self.scanned = Some(clock.now());
    }

    pub(super) fn prefetch(&self) {
        prefetch(self.keys.as_slice());
    }

    pub(super) fn prefetch_impressions(&self) {
        prefetch(self.impressions.as_slice());
    }

    /// For when scans stop.
    pub(super) fn lose_sight(&mut self) {
        self.scanned = None;
    }

    /// `movement` is told whether the target was moving when last judged.
    pub(super) fn recall(
        &mut self,
        target: ThingId,
        rules: &Personality,
        clock: Clock,
        movement: impl FnOnce(bool) -> Movement,
    ) -> Option<Recollection> {
        let index = self.find(target)?;
        let mut movement = movement(self.glimpses[index].was_moving);
        self.glimpses[index].was_moving = movement.score > 0.0;
        let Some(impression) = self.impression_of(index) else {
            return Some(Recollection {
                novelty: rules.novelty.first_sight,
                movement,
                ..Recollection::default()
            });
        };
        movement.score = movement.score.max(impression.appearance(clock).unwrap_or(0.0));
        let (time_looked_at, inhibition) = impression.weariness(self.watched == Some(target), rules, clock);
        Some(Recollection { novelty: impression.novelty, time_looked_at, inhibition, movement })
    }

    /// Where and when, even if that is long enough ago to be forgotten.
    pub(super) fn last_seen(&self, target: ThingId, clock: Clock) -> Option<(Vec3, Tick)> {
        let glimpse = self.glimpses[self.find(target)?];
        glimpse.is_placed.then(|| (glimpse.position, clock.lengthen(glimpse.seen)))
    }

    pub(super) fn has_just_appeared(&self, target: ThingId, clock: Clock) -> bool {
        self.find(target).and_then(|index| self.impression_of(index)?.appearance(clock)).is_some()
    }

    pub(super) fn see_appear(&mut self, seen: &Sighting, rules: &Personality, clock: Clock) {
        let index = self.placed(seen, rules, clock);
        self.impressed(index, seen.thing(), rules, clock).appeared = Some(clock.now().short());
    }

    pub(super) fn see(&mut self, seen: &Sighting, rules: &Personality, clock: Clock) {
        self.placed(seen, rules, clock);
    }

    /// Each target that is still there and not forgotten, with where and when it was last seen.
    pub(super) fn whereabouts(
        &self,
        space: &Space,
        forget_after: f32,
        clock: Clock,
    ) -> impl Iterator<Item = (ThingId, Vec3, Tick)> {
        self.keys.iter().zip(&self.glimpses).filter_map(move |(key, glimpse)| {
            let tick = clock.lengthen(glimpse.seen);
            let is_known = glimpse.is_placed && clock.seconds_since(tick) <= forget_after;
            let thing = is_known.then(|| space.thing_at(*key))??;
            (generation(thing) == glimpse.generation).then_some((thing, glimpse.position, tick))
        })
    }

    pub(super) fn watched(&self) -> Option<ThingId> {
        self.watched
    }

    /// Says which target, of what importance, the eyes are really on.
    pub(super) fn watch(&mut self, now: Option<(ThingId, f32)>, rules: &Personality, clock: Clock) {
        if now.map(|(target, _)| target) == self.watched {
            return;
        }
        if let Some(before) = self.watched.take()
            && let Some(index) = self.find(before)
        {
            self.impressed(index, before, rules, clock).settle(true, rules, clock);
        }
        if let Some((target, importance)) = now {
            let index = self.sighted(self.find(target), target, importance, rules, clock);
            let impression = self.impressed(index, target, rules, clock);
            impression.settle(false, rules, clock);
            impression.novelty = (impression.novelty - rules.novelty.per_look).max(0.0);
            self.watched = Some(target);
        }
    }

    fn find(&self, target: ThingId) -> Option<usize> {
        // With no early exit inside a run, the compiler compares it whole.
        const RUN: usize = 16;
        let (key, (runs, _)) = (target.0.id(), self.keys.as_chunks::<RUN>());
        let run = runs.iter().position(|run| run.iter().fold(false, |found, &other| found | (other == key)));
        (RUN * run.unwrap_or(runs.len())..self.keys.len()).find(|&index| self.is_of(index, target))
    }

    fn is_of(&self, index: usize, target: ThingId) -> bool {
        self.keys[index] == target.0.id() && self.glimpses[index].generation == generation(target)
    }

    fn impression_of(&self, index: usize) -> Option<&Impression> {
        let own = || self.impressions.iter().find(|impression| self.is_of(index, impression.target));
        self.glimpses[index].has_impression.then(own)?
    }

    fn impressed(
        &mut self,
        index: usize,
        target: ThingId,
        rules: &Personality,
        clock: Clock,
    ) -> &mut Impression {
        let (novelty, settled) = (rules.novelty.first_sight, clock.now().short());
        let has_one = std::mem::replace(&mut self.glimpses[index].has_impression, true);
        let known =
            has_one.then(|| self.impressions.iter().position(|impression| impression.target == target));
        let place = known.flatten().unwrap_or_else(|| {
            let new =
                Impression { target, novelty, time_looked_at: 0.0, inhibition: 0.0, settled, appeared: None };
            push_frugally(&mut self.impressions, new)
        });
        &mut self.impressions[place]
    }

    fn placed(&mut self, seen: &Sighting, rules: &Personality, clock: Clock) -> usize {
        // An agent that never scans still sees things.
        self.make_room(1, rules, clock);
        let known = self.find(seen.thing());
        let index = self.sighted(known, seen.thing(), seen.outline.importance, rules, clock);
        self.place(index, seen, clock);
        index
    }

    fn place(&mut self, index: usize, seen: &Sighting, clock: Clock) {
        let glimpse = &mut self.glimpses[index];
        (glimpse.position, glimpse.seen, glimpse.is_placed) =
            (seen.outline.position(), clock.now().short(), true);
    }

    /// `known` is the index of its glimpse, if it has one. No other glimpse is moved.
    fn sighted(
        &mut self,
        known: Option<usize>,
        target: ThingId,
        importance: f32,
        rules: &Personality,
        clock: Clock,
    ) -> usize {
        let (position, is_placed, was_moving, has_impression) = Default::default();
        let importance = (importance * IMPORTANCE_STEPS + 0.5) as u8;
        let first = Glimpse {
            generation: generation(target),
            position,
            seen: clock.now().short(),
            is_placed,
            importance,
            was_moving,
            has_impression,
        };
        let Some(index) = known else {
            push_frugally(&mut self.glimpses, first);
            return push_frugally(&mut self.keys, target.0.id());
        };
        if self.is_forgotten(index, rules, clock) {
            self.drop_impression(index);
            self.glimpses[index] = first;
        } else if importance > std::mem::replace(&mut self.glimpses[index].importance, importance) {
            let Novelty { importance_rise, max, .. } = rules.novelty;
            let novelty = &mut self.impressed(index, target, rules, clock).novelty;
            *novelty = (*novelty + importance_rise).min(max).max(*novelty);
        }
        index
    }

    /// Drops what is forgotten, if so many more glimpses would not fit.
    fn make_room(&mut self, more: usize, rules: &Personality, clock: Clock) {
        if self.keys.len() + more <= self.keys.capacity() || !clock.has_passed(SWEEPS, self.swept) {
            return;
        }
        self.swept = clock.now();
        for index in (0..self.keys.len()).rev() {
            if self.is_forgotten(index, rules, clock) {
                self.drop_impression(index);
                self.keys.swap_remove(index);
                self.glimpses.swap_remove(index);
            }
        }
    }

    #[inline(always)]
    fn is_forgotten(&self, index: usize, rules: &Personality, clock: Clock) -> bool {
        let is_old = |tick: u32| clock.seconds_since(clock.lengthen(tick)) > rules.forget_after;
        let seen = self.glimpses[index].seen;
        is_old(seen)
            && self.scanned.is_none_or(|scanned| clock.lengthen(seen) < scanned)
            && self.watched.is_none_or(|watched| !self.is_of(index, watched))
            && self.impression_of(index).is_none_or(|impression| is_old(impression.settled))
    }

    fn drop_impression(&mut self, index: usize) {
        if let Some(&Impression { target, .. }) = self.impression_of(index) {
            self.impressions.retain(|impression| impression.target != target);
        }
    }
}
