//! What one agent remembers of each target.
//!
//! In a crowd, an agent sees a hundred targets in half a minute and looks at few. Only those few get a `LookHistory`.

use glam::Vec3;
use smallvec::SmallVec;

use super::perception::viewer::VisibleTarget;
use super::settings::personality::{Novelty, Personality};
use crate::base::{Clock, ThingId, Tick, prefetch, push_frugally};
use crate::motion::{Movement, fading};
use crate::spatial::Space;

/// The limit that `time_looked_at` approaches. Without a limit, that term would swamp importance within minutes.
const MAX_TIME_LOOKED_AT: f32 = 10.0;
/// The time constant, in seconds, with which `time_looked_at` rises during a look.
const TIRING_SECONDS: f32 = 4.0;
/// The time constant, in seconds, with which `time_looked_at` decays after a look.
const RECOVERY_SECONDS: f32 = 10.0;
/// The steps into which a record quantises each point of importance.
const IMPORTANCE_STEPS: f32 = 25.0;
/// The minimum seconds between the sweeps that drop forgotten records. Until a sweep, a forgotten record is only
/// ignored.
const SWEEP_INTERVAL: f32 = 2.0;

/// Returns the generation of a target's handle, which tells the target from earlier things that had the same entity
/// index.
fn generation(target: ThingId) -> u32 {
    (target.0.to_bits().get() >> u32::BITS) as u32
}

/// What the agent remembers of every target that it knows.
#[derive(Clone, Copy)]
struct SeenRecord {
    generation: u32,
    /// Where the target was last in plain view, if `has_position`. A directed look ignores walls, so it sets no
    /// position.
    position: Vec3,
    /// The tick at which the target was last in plain view, or else first recorded, as `Tick::short` returns it.
    seen: u32,
    has_position: bool,
    importance: u8,
    was_moving: bool,
    has_history: bool,
}

/// What the agent also remembers of a target that it has looked at, or that has appeared or gained importance.
#[derive(Clone, Copy)]
struct LookHistory {
    target: ThingId,
    novelty: f32,
    /// `time_looked_at` and `inhibition` hold their values at the tick `updated`. The current values are computed on
    /// demand, so memory costs nothing per tick.
    time_looked_at: f32,
    inhibition: f32,
    updated: u32,
    appeared: Option<u32>,
}

impl LookHistory {
    /// Returns the current `time_looked_at` and inhibition.
    fn current_values(&self, watched: bool, personality: &Personality, clock: Clock) -> (f32, f32) {
        let age = clock.seconds_since(clock.lengthen(self.updated));
        let towards =
            |from: f32, goal: f32, time_constant: f32| goal + (from - goal) * (-age / time_constant).exp();
        let time = self.time_looked_at;
        let inhibition = self.inhibition;
        if watched {
            (
                towards(time, MAX_TIME_LOOKED_AT, TIRING_SECONDS),
                towards(inhibition, 1.0, personality.inhibition.rise),
            )
        } else {
            (towards(time, 0.0, RECOVERY_SECONDS), towards(inhibition, 0.0, personality.inhibition.decay))
        }
    }

    /// Returns the motion score that the target's appearance earns, while the appearance is recent.
    fn appearance(&self, clock: Clock) -> Option<f32> {
        fading(clock.seconds_since(clock.lengthen(self.appeared?)))
    }

    fn store_current_values(&mut self, watched: bool, personality: &Personality, clock: Clock) {
        (self.time_looked_at, self.inhibition) = self.current_values(watched, personality, clock);
        self.updated = clock.now().short();
    }
}

/// The terms of interest and salience that depend on the past.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct MemoryTerms {
    pub(crate) novelty: f32,
    pub(crate) time_looked_at: f32,
    /// The inhibition of return I, from 0 to 1.
    pub(crate) inhibition: f32,
    pub(crate) movement: Movement,
}

#[derive(Default)]
pub(crate) struct Memory {
    /// The entity index of each record's target. The indices are kept apart from the records, so that a search reads
    /// few cache lines.
    keys: Vec<u32>,
    records: Vec<SeenRecord>,
    histories: Vec<LookHistory>,
    watched: Option<ThingId>,
    /// The tick of the latest scan. The targets of that scan are not forgotten, however long ago the scan was.
    scanned: Option<Tick>,
    swept: Tick,
    /// The sorted things that were in sight when `sees` last tested each. Such a thing stays in sight a little further
    /// out.
    pub(super) in_sight: Vec<ThingId>,
}

impl Memory {
    pub(crate) fn scan(&mut self, visible: &[VisibleTarget], personality: &Personality, clock: Clock) {
        // Forgetting moves records, so it must come before the records' indices are looked up.
        self.make_room(visible.len(), personality, clock);
        let mut found = SmallVec::<[Option<usize>; 64]>::with_capacity(visible.len());
        for seen in visible {
            let known = self.find(seen.thing());
            if let Some(index) = known {
                prefetch(&self.records[index]);
            }
            found.push(known);
        }
        for (seen, known) in visible.iter().zip(found) {
            let index = self.refresh_record(known, seen.thing(), seen.proxy.importance, personality, clock);
            self.store_position(index, seen, clock);
        }
        self.scanned = Some(clock.now());
    }

    pub(crate) fn prefetch(&self) {
        prefetch(self.keys.as_slice());
    }

    pub(crate) fn prefetch_histories(&self) {
        prefetch(self.histories.as_slice());
    }

    /// Lets the targets of the latest scan be forgotten. Call this when the agent stops scanning.
    pub(crate) fn lose_sight(&mut self) {
        self.scanned = None;
    }

    /// Returns a target's memory terms, or `None` if the target has no record. The argument of `movement` is whether
    /// the target was moving when it was last scored.
    pub(crate) fn recall(
        &mut self,
        target: ThingId,
        personality: &Personality,
        clock: Clock,
        movement: impl FnOnce(bool) -> Movement,
    ) -> Option<MemoryTerms> {
        let index = self.find(target)?;
        let mut movement = movement(self.records[index].was_moving);
        self.records[index].was_moving = movement.score > 0.0;
        let Some(history) = self.history_of(index) else {
            return Some(MemoryTerms {
                novelty: personality.novelty.first_sight,
                movement,
                ..MemoryTerms::default()
            });
        };
        movement.score = movement.score.max(history.appearance(clock).unwrap_or(0.0));
        let (time_looked_at, inhibition) =
            history.current_values(self.watched == Some(target), personality, clock);
        Some(MemoryTerms { novelty: history.novelty, time_looked_at, inhibition, movement })
    }

    /// Returns where a target was when the agent last saw it, unless the agent has forgotten the target.
    pub(crate) fn remembered_position(
        &self,
        target: ThingId,
        personality: &Personality,
        clock: Clock,
    ) -> Option<Vec3> {
        let (position, tick) = self.last_seen(target, clock)?;
        (clock.seconds_since(tick) <= personality.forget_after).then_some(position)
    }

    /// Returns where and when a target was last seen, even if that is long enough ago to be forgotten.
    pub(crate) fn last_seen(&self, target: ThingId, clock: Clock) -> Option<(Vec3, Tick)> {
        let record = self.records[self.find(target)?];
        record.has_position.then(|| (record.position, clock.lengthen(record.seen)))
    }

    pub(crate) fn has_just_appeared(&self, target: ThingId, clock: Clock) -> bool {
        self.find(target).and_then(|index| self.history_of(index)?.appearance(clock)).is_some()
    }

    pub(crate) fn see_appear(&mut self, seen: &VisibleTarget, personality: &Personality, clock: Clock) {
        let index = self.record_sighting(seen, personality, clock);
        self.history_or_insert(index, seen.thing(), personality, clock).appeared = Some(clock.now().short());
    }

    pub(crate) fn see(&mut self, seen: &VisibleTarget, personality: &Personality, clock: Clock) {
        self.record_sighting(seen, personality, clock);
    }

    /// Returns each target that still exists and is not forgotten, with where and when the target was last seen.
    pub(crate) fn remembered_targets(
        &self,
        space: &Space,
        forget_after: f32,
        clock: Clock,
    ) -> impl Iterator<Item = (ThingId, Vec3, Tick)> {
        self.keys.iter().zip(&self.records).filter_map(move |(key, record)| {
            let tick = clock.lengthen(record.seen);
            let is_known = record.has_position && clock.seconds_since(tick) <= forget_after;
            let thing = is_known.then(|| space.thing_at(*key))??;
            (generation(thing) == record.generation).then_some((thing, record.position, tick))
        })
    }

    pub(crate) fn watched(&self) -> Option<ThingId> {
        self.watched
    }

    /// Sets the target that the eyes are really on. `now` holds the target and its importance.
    pub(crate) fn watch(&mut self, now: Option<(ThingId, f32)>, personality: &Personality, clock: Clock) {
        if now.map(|(target, _)| target) == self.watched {
            return;
        }
        if let Some(before) = self.watched.take()
            && let Some(index) = self.find(before)
        {
            self.history_or_insert(index, before, personality, clock).store_current_values(
                true,
                personality,
                clock,
            );
        }
        if let Some((target, importance)) = now {
            let index = self.refresh_record(self.find(target), target, importance, personality, clock);
            let history = self.history_or_insert(index, target, personality, clock);
            history.store_current_values(false, personality, clock);
            history.novelty = (history.novelty - personality.novelty.per_look).max(0.0);
            self.watched = Some(target);
        }
    }

    fn find(&self, target: ThingId) -> Option<usize> {
        // There is no early exit inside a run of keys, so that the compiler can compare the run with SIMD.
        const RUN: usize = 16;
        let key = target.0.id();
        let (runs, _) = self.keys.as_chunks::<RUN>();
        let run = runs.iter().position(|run| run.iter().fold(false, |found, &other| found | (other == key)));
        (RUN * run.unwrap_or(runs.len())..self.keys.len()).find(|&index| self.is_record_of(index, target))
    }

    fn is_record_of(&self, index: usize, target: ThingId) -> bool {
        self.keys[index] == target.0.id() && self.records[index].generation == generation(target)
    }

    fn history_of(&self, index: usize) -> Option<&LookHistory> {
        let own = || self.histories.iter().find(|history| self.is_record_of(index, history.target));
        self.records[index].has_history.then(own)?
    }

    fn history_or_insert(
        &mut self,
        index: usize,
        target: ThingId,
        personality: &Personality,
        clock: Clock,
    ) -> &mut LookHistory {
        let novelty = personality.novelty.first_sight;
        let updated = clock.now().short();
        let had_history = std::mem::replace(&mut self.records[index].has_history, true);
        let known = had_history.then(|| self.histories.iter().position(|history| history.target == target));
        let position = known.flatten().unwrap_or_else(|| {
            let new = LookHistory {
                target,
                novelty,
                time_looked_at: 0.0,
                inhibition: 0.0,
                updated,
                appeared: None,
            };
            push_frugally(&mut self.histories, new)
        });
        &mut self.histories[position]
    }

    fn record_sighting(&mut self, seen: &VisibleTarget, personality: &Personality, clock: Clock) -> usize {
        // An agent that never scans still sees things, so its records must be swept here too.
        self.make_room(1, personality, clock);
        let known = self.find(seen.thing());
        let index = self.refresh_record(known, seen.thing(), seen.proxy.importance, personality, clock);
        self.store_position(index, seen, clock);
        index
    }

    fn store_position(&mut self, index: usize, seen: &VisibleTarget, clock: Clock) {
        let record = &mut self.records[index];
        record.position = seen.proxy.position();
        record.seen = clock.now().short();
        record.has_position = true;
    }

    /// Creates or refreshes a target's record, and returns the record's index. `known` is the index of the existing
    /// record, if there is one. No other record is moved.
    fn refresh_record(
        &mut self,
        known: Option<usize>,
        target: ThingId,
        importance: f32,
        personality: &Personality,
        clock: Clock,
    ) -> usize {
        let importance = (importance * IMPORTANCE_STEPS + 0.5) as u8;
        let first = SeenRecord {
            generation: generation(target),
            position: Vec3::ZERO,
            seen: clock.now().short(),
            has_position: false,
            importance,
            was_moving: false,
            has_history: false,
        };
        let Some(index) = known else {
            push_frugally(&mut self.records, first);
            return push_frugally(&mut self.keys, target.0.id());
        };
        if self.is_forgotten(index, personality, clock) {
            self.drop_history(index);
            self.records[index] = first;
        } else if importance > std::mem::replace(&mut self.records[index].importance, importance) {
            let Novelty { importance_rise, max, .. } = personality.novelty;
            let novelty = &mut self.history_or_insert(index, target, personality, clock).novelty;
            *novelty = (*novelty + importance_rise).min(max).max(*novelty);
        }
        index
    }

    /// Drops the forgotten records, if `more` new records would not fit in the present capacity.
    fn make_room(&mut self, more: usize, personality: &Personality, clock: Clock) {
        if self.keys.len() + more <= self.keys.capacity() || !clock.has_passed(SWEEP_INTERVAL, self.swept) {
            return;
        }
        self.swept = clock.now();
        for index in (0..self.keys.len()).rev() {
            if self.is_forgotten(index, personality, clock) {
                self.drop_history(index);
                self.keys.swap_remove(index);
                self.records.swap_remove(index);
            }
        }
    }

    #[inline(always)]
    fn is_forgotten(&self, index: usize, personality: &Personality, clock: Clock) -> bool {
        let is_old = |tick: u32| clock.seconds_since(clock.lengthen(tick)) > personality.forget_after;
        let seen = self.records[index].seen;
        is_old(seen)
            && self.scanned.is_none_or(|scanned| clock.lengthen(seen) < scanned)
            && self.watched.is_none_or(|watched| !self.is_record_of(index, watched))
            && self.history_of(index).is_none_or(|history| is_old(history.updated))
    }

    fn drop_history(&mut self, index: usize) {
        if let Some(&LookHistory { target, .. }) = self.history_of(index) {
            self.histories.retain(|history| history.target != target);
        }
    }
}
