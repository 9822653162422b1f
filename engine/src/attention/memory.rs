//! What one agent remembers of each target.

use glam::Vec3;

use super::perceive::Sighting;
use super::personality::Novelty;
use crate::world::{Clock, ThingId, Tick};

/// `time_looked_at` approaches this. Without a bound it would drown importance within minutes.
const MOST_TIME_LOOKED_AT: f32 = 10.0;
/// Time constants, in seconds.
const TIRING: f32 = 4.0;
const RECOVERY: f32 = 10.0;
const APPEARANCE_SECONDS: f32 = 0.9;
const FADED_APPEARANCE: f32 = 0.2;

struct Record {
    target: ThingId,
    novelty: f32,
    importance: f32,
    /// As it was at `settled`. It is worked out on demand, so remembering costs nothing per tick.
    time_looked_at: f32,
    settled: Tick,
    last_seen: Tick,
    /// Whether the latest scan found it.
    in_view: bool,
    appeared: Option<Tick>,
    /// Where and when it was last in plain view. A directed look, which ignores walls, leaves this alone.
    whereabouts: Option<(Vec3, Tick)>,
}

impl Record {
    fn time_looked_at(&self, watched: bool, clock: Clock) -> f32 {
        let (goal, time_constant) = if watched { (MOST_TIME_LOOKED_AT, TIRING) } else { (0.0, RECOVERY) };
        goal + (self.time_looked_at - goal) * (-clock.seconds_since(self.settled) / time_constant).exp()
    }

    fn settle(&mut self, watched: bool, clock: Clock) {
        self.time_looked_at = self.time_looked_at(watched, clock);
        (self.settled, self.last_seen) = (clock.now(), clock.now());
    }
}

/// The terms of interest that depend on the past.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Recollection {
    pub(super) novelty: f32,
    pub(super) time_looked_at: f32,
    pub(super) motion: f32,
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

    pub(super) fn see(&mut self, seen: &Sighting<'_>, rules: Novelty, clock: Clock) -> Recollection {
        let watched = self.watched == Some(seen.thing);
        let record = self.placed(seen, rules, clock);
        let age = record.appeared.map(|tick| clock.seconds_since(tick) / APPEARANCE_SECONDS);
        Recollection {
            novelty: record.novelty,
            time_looked_at: record.time_looked_at(watched, clock),
            motion: age.filter(|&age| age < 1.0).map_or(0.0, |age| 1.0 - age * (1.0 - FADED_APPEARANCE)),
        }
    }

    pub(super) fn see_appear(&mut self, seen: &Sighting<'_>, rules: Novelty, clock: Clock) {
        self.placed(seen, rules, clock).appeared = Some(clock.now());
    }

    /// For a sighting between scans.
    pub(super) fn glimpse(&mut self, seen: &Sighting<'_>, rules: Novelty, clock: Clock) {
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
    pub(super) fn watch(&mut self, now: Option<(ThingId, f32)>, rules: Novelty, clock: Clock) {
        let target = now.map(|(target, _)| target);
        if target == self.watched {
            return;
        }
        if let Some(Ok(index)) = std::mem::replace(&mut self.watched, target).map(|before| self.find(before))
        {
            self.records[index].settle(true, clock);
        }
        if let Some((target, importance)) = now {
            let record = self.sighted(target, importance, rules, clock);
            record.settle(false, clock);
            record.novelty = (record.novelty - rules.per_look).max(0.0);
        }
    }

    fn find(&self, target: ThingId) -> Result<usize, usize> {
        if self.records.get(self.latest).is_some_and(|record| record.target == target) {
            return Ok(self.latest);
        }
        self.records.binary_search_by_key(&target, |record| record.target)
    }

    fn placed(&mut self, seen: &Sighting<'_>, rules: Novelty, clock: Clock) -> &mut Record {
        let record = self.sighted(seen.thing, seen.target.importance, rules, clock);
        record.whereabouts = Some((seen.transform.position, clock.now()));
        record
    }

    fn sighted(&mut self, target: ThingId, importance: f32, rules: Novelty, clock: Clock) -> &mut Record {
        let index = self.find(target).unwrap_or_else(|index| {
            let first_sight = Record {
                target,
                novelty: rules.first_sight,
                importance,
                time_looked_at: 0.0,
                settled: clock.now(),
                last_seen: clock.now(),
                in_view: true,
                appeared: None,
                whereabouts: None,
            };
            self.records.insert(index, first_sight);
            index
        });
        self.latest = index;
        let record = &mut self.records[index];
        if importance > record.importance {
            record.novelty = (record.novelty + rules.importance_rise).min(rules.max).max(record.novelty);
        }
        (record.importance, record.last_seen) = (importance, clock.now());
        record
    }
}
