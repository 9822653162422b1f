//! What one agent remembers of each target.
//!
//! In a crowd it records a hundred in half a minute and looks at few, so those few have a record of their own.

use glam::Vec3;
use smallvec::SmallVec;

use super::perception::viewer::VisibleTarget;
use super::settings::personality::{Novelty, Personality};
use crate::base::{Clock, ThingId, Tick, prefetch, push_frugally};
use crate::motion::{Movement, fading};
use crate::spatial::Space;

/// `time_looked_at` approaches this. Without a bound it would drown importance within minutes.
const MAX_TIME_LOOKED_AT: f32 = 10.0;
/// Time constants, in seconds.
const TIRING: f32 = 4.0;
const RECOVERY: f32 = 10.0;
/// Steps of importance that a record tells apart, in each point of it.
const IMPORTANCE_STEPS: f32 = 25.0;
/// The least seconds between the sweeps that make room. Until then what is forgotten is only ignored.
const SWEEPS: f32 = 2.0;

/// The half of a target's handle that tells it from the earlier things that had its index.
fn generation(target: ThingId) -> u32 {
    (target.0.to_bits().get() >> u32::BITS) as u32
}

/// Of every target that it knows.
#[derive(Clone, Copy)]
struct SeenRecord {
    generation: u32,
    /// Where and when it was last in plain view, if `is_placed`. A directed look ignores walls.
    position: Vec3,
    seen: u32,
    is_placed: bool,
    importance: u8,
    was_moving: bool,
    has_history: bool,
}

/// Of a target that it has looked at, or that has done something.
#[derive(Clone, Copy)]
struct LookHistory {
    target: ThingId,
    novelty: f32,
    /// As they were at `settled`. They are worked out on demand, so remembering costs nothing per tick.
    time_looked_at: f32,
    inhibition: f32,
    settled: u32,
    appeared: Option<u32>,
}

impl LookHistory {
    /// `time_looked_at` and inhibition.
    fn weariness(&self, watched: bool, rules: &Personality, clock: Clock) -> (f32, f32) {
        let age = clock.seconds_since(clock.lengthen(self.settled));
        let towards =
            |from: f32, goal: f32, time_constant: f32| goal + (from - goal) * (-age / time_constant).exp();
        let (time, inhibition) = (self.time_looked_at, self.inhibition);
        if watched {
            (towards(time, MAX_TIME_LOOKED_AT, TIRING), towards(inhibition, 1.0, rules.inhibition.rise))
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
pub(crate) struct MemoryTerms {
    pub(crate) novelty: f32,
    pub(crate) time_looked_at: f32,
    /// I, from 0 to 1.
    pub(crate) inhibition: f32,
    pub(crate) movement: Movement,
}

#[derive(Default)]
pub(crate) struct Memory {
    /// The entity index of each record's target, apart from the records so that a search reads little.
    keys: Vec<u32>,
    records: Vec<SeenRecord>,
    histories: Vec<LookHistory>,
    watched: Option<ThingId>,
    /// What the latest scan found has not been unseen since, however long ago that was.
    scanned: Option<Tick>,
    swept: Tick,
    /// The things that `sees` found when it last tested each, sorted. Such a thing stays in sight a little further out.
    pub(super) in_sight: Vec<ThingId>,
}

impl Memory {
    pub(crate) fn scan(&mut self, visible: &[VisibleTarget], rules: &Personality, clock: Clock) {
        // Forgetting moves records, so it comes before they are found.
        self.make_room(visible.len(), rules, clock);
        let found = visible.iter().map(|seen| self.find(seen.thing()));
        let found: SmallVec<[_; 64]> =
            found.inspect(|it| it.iter().for_each(|&index| prefetch(&self.records[index]))).collect();
        for (seen, known) in visible.iter().zip(found) {
            let index = self.sighted(known, seen.thing(), seen.proxy.importance, rules, clock);
            self.place(index, seen, clock);
        }
        self.scanned = Some(clock.now());
    }

    pub(crate) fn prefetch(&self) {
        prefetch(self.keys.as_slice());
    }

    pub(crate) fn prefetch_histories(&self) {
        prefetch(self.histories.as_slice());
    }

    /// For when scans stop.
    pub(crate) fn lose_sight(&mut self) {
        self.scanned = None;
    }

    /// `movement` is told whether the target was moving when last judged.
    pub(crate) fn recall(
        &mut self,
        target: ThingId,
        rules: &Personality,
        clock: Clock,
        movement: impl FnOnce(bool) -> Movement,
    ) -> Option<MemoryTerms> {
        let index = self.find(target)?;
        let mut movement = movement(self.records[index].was_moving);
        self.records[index].was_moving = movement.score > 0.0;
        let Some(history) = self.history_of(index) else {
            return Some(MemoryTerms {
                novelty: rules.novelty.first_sight,
                movement,
                ..MemoryTerms::default()
            });
        };
        movement.score = movement.score.max(history.appearance(clock).unwrap_or(0.0));
        let (time_looked_at, inhibition) = history.weariness(self.watched == Some(target), rules, clock);
        Some(MemoryTerms { novelty: history.novelty, time_looked_at, inhibition, movement })
    }

    /// Returns where a target was when the agent last saw it, unless the agent has forgotten the target.
    pub(crate) fn remembered_position(
        &self,
        target: ThingId,
        rules: &Personality,
        clock: Clock,
    ) -> Option<Vec3> {
        let (position, tick) = self.last_seen(target, clock)?;
        (clock.seconds_since(tick) <= rules.forget_after).then_some(position)
    }

    /// Returns where and when a target was last seen, even if that is long enough ago to be forgotten.
    pub(crate) fn last_seen(&self, target: ThingId, clock: Clock) -> Option<(Vec3, Tick)> {
        let record = self.records[self.find(target)?];
        record.is_placed.then(|| (record.position, clock.lengthen(record.seen)))
    }

    pub(crate) fn has_just_appeared(&self, target: ThingId, clock: Clock) -> bool {
        self.find(target).and_then(|index| self.history_of(index)?.appearance(clock)).is_some()
    }

    pub(crate) fn see_appear(&mut self, seen: &VisibleTarget, rules: &Personality, clock: Clock) {
        let index = self.placed(seen, rules, clock);
        self.impressed(index, seen.thing(), rules, clock).appeared = Some(clock.now().short());
    }

    pub(crate) fn see(&mut self, seen: &VisibleTarget, rules: &Personality, clock: Clock) {
        self.placed(seen, rules, clock);
    }

    /// Each target that is still there and not forgotten, with where and when it was last seen.
    pub(crate) fn whereabouts(
        &self,
        space: &Space,
        forget_after: f32,
        clock: Clock,
    ) -> impl Iterator<Item = (ThingId, Vec3, Tick)> {
        self.keys.iter().zip(&self.records).filter_map(move |(key, record)| {
            let tick = clock.lengthen(record.seen);
            let is_known = record.is_placed && clock.seconds_since(tick) <= forget_after;
            let thing = is_known.then(|| space.thing_at(*key))??;
            (generation(thing) == record.generation).then_some((thing, record.position, tick))
        })
    }

    pub(crate) fn watched(&self) -> Option<ThingId> {
        self.watched
    }

    /// Says which target, of what importance, the eyes are really on.
    pub(crate) fn watch(&mut self, now: Option<(ThingId, f32)>, rules: &Personality, clock: Clock) {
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
            let history = self.impressed(index, target, rules, clock);
            history.settle(false, rules, clock);
            history.novelty = (history.novelty - rules.novelty.per_look).max(0.0);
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
        self.keys[index] == target.0.id() && self.records[index].generation == generation(target)
    }

    fn history_of(&self, index: usize) -> Option<&LookHistory> {
        let own = || self.histories.iter().find(|history| self.is_of(index, history.target));
        self.records[index].has_history.then(own)?
    }

    fn impressed(
        &mut self,
        index: usize,
        target: ThingId,
        rules: &Personality,
        clock: Clock,
    ) -> &mut LookHistory {
        let (novelty, settled) = (rules.novelty.first_sight, clock.now().short());
        let has_one = std::mem::replace(&mut self.records[index].has_history, true);
        let known = has_one.then(|| self.histories.iter().position(|history| history.target == target));
        let place = known.flatten().unwrap_or_else(|| {
            let new = LookHistory {
                target,
                novelty,
                time_looked_at: 0.0,
                inhibition: 0.0,
                settled,
                appeared: None,
            };
            push_frugally(&mut self.histories, new)
        });
        &mut self.histories[place]
    }

    fn placed(&mut self, seen: &VisibleTarget, rules: &Personality, clock: Clock) -> usize {
        // An agent that never scans still sees things.
        self.make_room(1, rules, clock);
        let known = self.find(seen.thing());
        let index = self.sighted(known, seen.thing(), seen.proxy.importance, rules, clock);
        self.place(index, seen, clock);
        index
    }

    fn place(&mut self, index: usize, seen: &VisibleTarget, clock: Clock) {
        let record = &mut self.records[index];
        (record.position, record.seen, record.is_placed) = (seen.proxy.position(), clock.now().short(), true);
    }

    /// `known` is the index of its record, if it has one. No other record is moved.
    fn sighted(
        &mut self,
        known: Option<usize>,
        target: ThingId,
        importance: f32,
        rules: &Personality,
        clock: Clock,
    ) -> usize {
        let (position, is_placed, was_moving, has_history) = Default::default();
        let importance = (importance * IMPORTANCE_STEPS + 0.5) as u8;
        let first = SeenRecord {
            generation: generation(target),
            position,
            seen: clock.now().short(),
            is_placed,
            importance,
            was_moving,
            has_history,
        };
        let Some(index) = known else {
            push_frugally(&mut self.records, first);
            return push_frugally(&mut self.keys, target.0.id());
        };
        if self.is_forgotten(index, rules, clock) {
            self.drop_history(index);
            self.records[index] = first;
        } else if importance > std::mem::replace(&mut self.records[index].importance, importance) {
            let Novelty { importance_rise, max, .. } = rules.novelty;
            let novelty = &mut self.impressed(index, target, rules, clock).novelty;
            *novelty = (*novelty + importance_rise).min(max).max(*novelty);
        }
        index
    }

    /// Drops what is forgotten, if so many more records would not fit.
    fn make_room(&mut self, more: usize, rules: &Personality, clock: Clock) {
        if self.keys.len() + more <= self.keys.capacity() || !clock.has_passed(SWEEPS, self.swept) {
            return;
        }
        self.swept = clock.now();
        for index in (0..self.keys.len()).rev() {
            if self.is_forgotten(index, rules, clock) {
                self.drop_history(index);
                self.keys.swap_remove(index);
                self.records.swap_remove(index);
            }
        }
    }

    #[inline(always)]
    fn is_forgotten(&self, index: usize, rules: &Personality, clock: Clock) -> bool {
        let is_old = |tick: u32| clock.seconds_since(clock.lengthen(tick)) > rules.forget_after;
        let seen = self.records[index].seen;
        is_old(seen)
            && self.scanned.is_none_or(|scanned| clock.lengthen(seen) < scanned)
            && self.watched.is_none_or(|watched| !self.is_of(index, watched))
            && self.history_of(index).is_none_or(|history| is_old(history.settled))
    }

    fn drop_history(&mut self, index: usize) {
        if let Some(&LookHistory { target, .. }) = self.history_of(index) {
            self.histories.retain(|history| history.target != target);
        }
    }
}
