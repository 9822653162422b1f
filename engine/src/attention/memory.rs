//! What one agent remembers of each target.

use glam::Vec3;

use super::personality::{Novelty, Personality};
use super::sighting::Sighting;
use crate::motion::{Movement, fading};
use crate::world::{Clock, ThingId, Tick};

/// `time_looked_at` approaches this. Without a bound it would drown importance within minutes.
const MOST_TIME_LOOKED_AT: f32 = 10.0;
/// Time constants, in seconds.
const TIRING: f32 = 4.0;
const RECOVERY: f32 = 10.0;

struct Record {
    target: ThingId,
    novelty: f32,
    importance: f32,
    /// As they were at `settled`. They are worked out on demand, so remembering costs nothing per tick.
    time_looked_at: f32,
    inhibition: f32,
    settled: Tick,
    last_seen: Tick,
    /// Whether the latest scan found it.
    in_view: bool,
    appeared: Option<Tick>,
    was_moving: bool,
    /// Where and when it was last in plain view. A directed look, which ignores walls, leaves this alone.
    whereabouts: Option<(Vec3, Tick)>,
}

impl Record {
    /// `time_looked_at` and inhibition.
    fn weariness(&self, watched: bool, rules: &Personality, clock: Clock) -> (f32, f32) {
        let towards = |from: f32, goal: f32, time_constant: f32| {
            goal + (from - goal) * (-clock.seconds_since(self.settled) / time_constant).exp()
        };
        let (time, inhibition) = (self.time_looked_at, self.inhibition);
        if watched {
            (towards(time, MOST_TIME_LOOKED_AT, TIRING), towards(inhibition, 1.0, rules.inhibition.rise))
        } else {
            (towards(time, 0.0, RECOVERY), towards(inhibition, 0.0, rules.inhibition.decay))
        }
    }

    fn settle(&mut self, watched: bool, rules: &Personality, clock: Clock) {
        (self.time_looked_at, self.inhibition) = self.weariness(watched, rules, clock);
        (self.settled, self.last_seen) = (clock.now(), clock.now());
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
    /// Sorted by target.
    records: Vec<Record>,
    /// Where the last sighting was found. A sensor asks about the same target in tick after tick.
    latest: usize,
    watched: Option<ThingId>,
}

impl Memory {
    /// Forgets what has been unseen for too long. `still_visible` is the new scan's verdict.
    pub(super) fn forget(
        &mut self,
        forget_after: f32,
        clock: Clock,
        still_visible: impl Fn(ThingId) -> bool,
    ) {
        self.records.retain_mut(|record| {
            // A target found by two scans running was never unseen, however far apart they are.
            let was_in_view = std::mem::replace(&mut record.in_view, still_visible(record.target));
            (was_in_view && record.in_view)
                || self.watched == Some(record.target)
                || clock.seconds_since(record.last_seen) <= forget_after
        });
    }

    /// For when scans stop.
    pub(super) fn lose_sight(&mut self) {
        self.records.iter_mut().for_each(|record| record.in_view = false);
    }

    /// `movement` is told whether the target was moving when last judged.
    pub(super) fn recall(
        &mut self,
        target: ThingId,
        rules: &Personality,
        clock: Clock,
        movement: impl FnOnce(bool) -> Movement,
    ) -> Option<Recollection> {
        let (watched, index) = (self.watched == Some(target), self.find(target).ok()?);
        let record = &mut self.records[index];
        let mut movement = movement(record.was_moving);
        record.was_moving = movement.score > 0.0;
        let appearance = record.appeared.and_then(|tick| fading(clock.seconds_since(tick)));
        movement.score = movement.score.max(appearance.unwrap_or(0.0));
        let (time_looked_at, inhibition) = record.weariness(watched, rules, clock);
        Some(Recollection { novelty: record.novelty, time_looked_at, inhibition, movement })
    }

    pub(super) fn last_seen(&self, target: ThingId) -> Option<Tick> {
        self.records[self.find(target).ok()?].whereabouts.map(|(_, tick)| tick)
    }

    pub(super) fn see_appear(&mut self, seen: &Sighting<'_>, rules: &Personality, clock: Clock) {
        self.placed(seen, rules, clock).appeared = Some(clock.now());
    }

    pub(super) fn see(&mut self, seen: &Sighting<'_>, rules: &Personality, clock: Clock) {
        self.placed(seen, rules, clock);
    }

    /// Each target that it has not forgotten, with where and when it last saw it.
    pub(super) fn whereabouts(
        &self,
        forget_after: f32,
        clock: Clock,
    ) -> impl Iterator<Item = (ThingId, Vec3, Tick)> {
        self.records.iter().filter_map(move |record| {
            let (position, tick) = record.whereabouts?;
            (clock.seconds_since(tick) <= forget_after).then_some((record.target, position, tick))
        })
    }

    /// Says which target, of what importance, the eyes are really on.
    pub(super) fn watch(&mut self, now: Option<(ThingId, f32)>, rules: &Personality, clock: Clock) {
        let target = now.map(|(target, _)| target);
        if target == self.watched {
            return;
        }
        if let Some(Ok(index)) = std::mem::replace(&mut self.watched, target).map(|before| self.find(before))
        {
            self.records[index].settle(true, rules, clock);
        }
        if let Some((target, importance)) = now {
            let record = self.sighted(target, importance, rules, clock);
            record.settle(false, rules, clock);
            record.novelty = (record.novelty - rules.novelty.per_look).max(0.0);
        }
    }

    fn find(&self, target: ThingId) -> Result<usize, usize> {
        if self.records.get(self.latest).is_some_and(|record| record.target == target) {
            return Ok(self.latest);
        }
        self.records.binary_search_by_key(&target, |record| record.target)
    }

    fn placed(&mut self, seen: &Sighting<'_>, rules: &Personality, clock: Clock) -> &mut Record {
        let record = self.sighted(seen.thing, seen.target.importance, rules, clock);
        record.whereabouts = Some((seen.transform.position, clock.now()));
        record
    }

    fn sighted(
        &mut self,
        target: ThingId,
        importance: f32,
        rules: &Personality,
        clock: Clock,
    ) -> &mut Record {
        let index = self.find(target).unwrap_or_else(|index| {
            let first_sight = Record {
                target,
                novelty: rules.novelty.first_sight,
                importance,
                time_looked_at: 0.0,
                inhibition: 0.0,
                settled: clock.now(),
                last_seen: clock.now(),
                in_view: true,
                appeared: None,
                was_moving: false,
                whereabouts: None,
            };
            self.records.insert(index, first_sight);
            index
        });
        self.latest = index;
        let record = &mut self.records[index];
        if importance > record.importance {
            let Novelty { importance_rise, max, .. } = rules.novelty;
            record.novelty = (record.novelty + importance_rise).min(max).max(record.novelty);
        }
        (record.importance, record.last_seen) = (importance, clock.now());
        record
    }
}
