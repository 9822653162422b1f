//! What one agent remembers of each target.
//!
//! In a crowd, an agent sees a hundred targets in half a minute and looks at few. Only those few get a `LookHistory`.

use std::cmp::Reverse;

use glam::Vec3;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use wide::i32x4;

use super::history::{LookHistory, MemoryTerms};
use super::recent_looks::RecentLooks;
use crate::attention::perception::viewer::VisibleTarget;
use crate::attention::settings::personality::{Novelty, Personality};
use crate::base::{Clock, LazyBox, SharedDefault, ThingId, Tick, frugal_growth, prefetch, push_frugally};
use crate::motion::Movement;
use crate::spatial::Space;

/// The steps into which a record quantises each point of importance.
const IMPORTANCE_STEPS: f32 = 25.0;
/// The minimum seconds between the sweeps that drop forgotten records. Until a sweep, a forgotten record is only
/// ignored.
const SWEEP_INTERVAL: f32 = 2.0;
/// How many times as long a full memory keeps a target that has been looked at.
const LOOKED_AT_WEIGHT: f32 = 4.0;

/// Returns the generation of a target's handle, which tells the target from earlier things that had the same entity
/// index.
fn generation(target: ThingId) -> u32 {
    (target.0.to_bits().get() >> u32::BITS) as u32
}

/// What the agent remembers of every target that it knows.
#[derive(Clone, Copy, Serialize, Deserialize)]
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

/// What may ask an agent where it has seen a target. Such an agent forgets a target only after `forget_after`.
#[derive(Clone, Copy)]
pub(crate) enum MemoryUser {
    Script,
    Sensor,
}

/// An agent's memory. A far agent has none, unless a script or a sensor uses it.
pub(crate) type Memory = LazyBox<Records>;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Records {
    /// Whether each [`MemoryUser`] uses the memory.
    users: [bool; 2],
    /// The entity index of each record's target. The indices are kept apart from the records, so that a search reads
    /// few cache lines.
    keys: Vec<u32>,
    /// The number of records that fit without a sweep. This is the capacity of `keys`, which a save would not keep.
    room: u32,
    records: Vec<SeenRecord>,
    histories: Vec<LookHistory>,
    watched: Option<ThingId>,
    /// The tick of the latest scan. The targets of that scan are not forgotten, however long ago the scan was.
    scanned: Option<Tick>,
    swept: Tick,
    /// The sorted things that were in sight when `sees` last tested each. Such a thing stays in sight a little further
    /// out.
    pub(in crate::attention) in_sight: Vec<ThingId>,
}

impl SharedDefault for Records {
    const DEFAULT: &'static Self = &Self {
        users: [false; 2],
        keys: Vec::new(),
        room: 0,
        records: Vec::new(),
        histories: Vec::new(),
        watched: None,
        scanned: None,
        swept: Tick::FIRST,
        in_sight: Vec::new(),
    };
}

impl Memory {
    pub(crate) fn set_user(&mut self, user: MemoryUser, is_used: bool) {
        if self.users[user as usize] != is_used {
            self.users[user as usize] = is_used;
        }
    }

    /// Returns the latest looks of an agent that becomes far. The agent forgets all else that no script or sensor uses.
    pub(in crate::attention) fn reduce(&mut self) -> RecentLooks {
        let mut latest = self.histories.clone();
        latest.sort_unstable_by_key(|history| {
            Reverse((Some(history.target) == self.watched, history.updated, history.target))
        });
        if !self.is_exact() {
            let in_sight =
                self.if_allocated().map(|records| std::mem::take(&mut records.in_sight)).unwrap_or_default();
            *self = Self::default();
            if !in_sight.is_empty() {
                self.in_sight = in_sight;
            }
        }
        RecentLooks(std::array::from_fn(|index| latest.get(index).copied()))
    }

    /// Adds the looks of an agent that has come near. `watched` is the target that the agent looks at now.
    pub(in crate::attention) fn restore(
        &mut self,
        looks: RecentLooks,
        watched: Option<ThingId>,
        personality: &Personality,
        clock: Clock,
    ) {
        for history in looks.0.into_iter().flatten() {
            // The importance at that look is not known, so no importance may count as a rise.
            let index = self
                .find(history.target)
                .unwrap_or_else(|| self.refresh_record(None, history.target, f32::MAX, personality, clock));
            *self.history_or_insert(index, history.target, personality, clock) = history;
        }
        self.watched = watched;
    }
}

impl Records {
    /// Returns whether a script or a sensor uses the memory.
    pub(in crate::attention) fn is_exact(&self) -> bool {
        self.users != [false; 2]
    }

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
        self.keep_within_limit(personality, clock);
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
        let movement = movement(self.records[index].was_moving);
        self.records[index].was_moving = movement.score > 0.0;
        Some(LookHistory::terms(self.history_of(index), self.watched, movement, personality, clock))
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
            self.history_or_insert(index, target, personality, clock).begin_look(personality, clock);
            self.watched = Some(target);
        }
    }

    fn find(&self, target: ThingId) -> Option<usize> {
        // An earlier thing with the same entity index may have left a record, so a matching key is only a candidate.
        let key = i32x4::splat(target.0.id().cast_signed());
        for (keys, first) in self.keys.chunks(64).zip((0..).step_by(64)) {
            let (fours, rest) = keys.as_chunks::<4>();
            let mut matches = 0_u64;
            for (four, shift) in fours.iter().zip((0..).step_by(4)) {
                matches |= u64::from(i32x4::from_array(four.map(u32::cast_signed)).simd_eq(key).to_bitmask())
                    << shift;
            }
            for (&other, shift) in rest.iter().zip(4 * fours.len()..) {
                matches |= u64::from(other == target.0.id()) << shift;
            }
            while matches != 0 {
                let index = first + matches.trailing_zeros() as usize;
                if self.records[index].generation == generation(target) {
                    return Some(index);
                }
                matches &= matches - 1;
            }
        }
        None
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
        let had_history = std::mem::replace(&mut self.records[index].has_history, true);
        let known = had_history.then(|| self.histories.iter().position(|history| history.target == target));
        let position = known.flatten().unwrap_or_else(|| {
            push_frugally(&mut self.histories, LookHistory::new(target, personality, clock))
        });
        &mut self.histories[position]
    }

    fn record_sighting(&mut self, seen: &VisibleTarget, personality: &Personality, clock: Clock) -> usize {
        // An agent that never scans still sees things, so its records must be swept here too.
        self.make_room(1, personality, clock);
        self.keep_within_limit(personality, clock);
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
            if self.keys.len() >= self.room as usize {
                self.room = (self.keys.len() + frugal_growth(self.keys.len())) as u32;
            }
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
        if self.keys.len() + more <= self.room as usize || !clock.has_passed(SWEEP_INTERVAL, self.swept) {
            return;
        }
        self.swept = clock.now();
        for index in (0..self.keys.len()).rev() {
            if self.is_forgotten(index, personality, clock) {
                self.remove(index);
            }
        }
    }

    /// Forgets the targets that were seen longest ago, for their importance, while there are more than `max_remembered`.
    /// What is in view now is kept, however much that is.
    fn keep_within_limit(&mut self, personality: &Personality, clock: Clock) {
        let limit = personality.max_remembered as usize;
        if self.keys.len() <= limit || self.is_exact() {
            return;
        }
        let now = clock.now().short();
        let in_view_since = self.scanned.map_or(0, |scanned| now.wrapping_sub(scanned.short()));
        let mut ranked = SmallVec::<[(u32, u32, u32); 96]>::new();
        for (index, (record, &key)) in self.records.iter().zip(&self.keys).enumerate() {
            let age = now.wrapping_sub(record.seen);
            if age > in_view_since && self.watched.is_none_or(|watched| watched.0.id() != key) {
                let weight = f32::from(record.importance.max(1))
                    * if record.has_history { LOOKED_AT_WEIGHT } else { 1.0 };
                // The bits of a positive float sort as the float does.
                ranked.push(((weight / age as f32).to_bits(), key, index as u32));
            }
        }
        // Forgetting a few more than needed makes the next scans cheaper.
        let count = (self.keys.len() - limit + limit / 8).min(ranked.len());
        if count < ranked.len() {
            ranked.select_nth_unstable(count);
        }
        ranked[..count].sort_unstable_by_key(|&(.., index)| Reverse(index));
        for &(.., index) in &ranked[..count] {
            self.remove(index as usize);
        }
    }

    fn remove(&mut self, index: usize) {
        self.drop_history(index);
        self.keys.swap_remove(index);
        self.records.swap_remove(index);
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
