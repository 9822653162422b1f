//! The sensors that need no script.

use std::collections::BTreeMap;

use glam::Vec3;
use hecs::{Entity, World};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::records::Record;
use super::{Key, KeyKind, Reading, Sense};
use crate::attention::{
    GazeSettings, Hearing, Look, Memory, Sound, count_seen, detectability, knows_whereabouts,
};
use crate::base::{AgentId, Clock, Data, Datum, Name, Place, Purpose, ThingId, Tick, stream_at};
use crate::components::{EyeOffset, Transform};
use crate::navigation::Navigation;
use crate::spatial::{Space, Tagged, exit_range};
use crate::tasks::Hands;

/// A cache of results that are the same for every agent. The cache is cleared when the clock advances, or when things
/// or tags are added or removed.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct SensorCache {
    /// The tick and the revision of the tag indexes for which the cache is valid.
    valid_at: (Tick, u64),
    counts: BTreeMap<Name, usize>,
    /// A sorted list of pairs of a thing that is looked at and an agent that looks at the thing.
    looks: Option<Vec<(ThingId, ThingId)>>,
}

/// What a built-in sensor reads.
pub(crate) struct BuiltInContext<'a> {
    pub(crate) world: &'a World,
    pub(crate) navigation: &'a Navigation,
    pub(crate) space: &'a Space,
    pub(crate) sensor_cache: &'a mut SensorCache,
    pub(crate) clock: Clock,
    pub(crate) seed: u64,
    /// The things that `Closest` returns only if there is no other candidate.
    pub(crate) shunned: &'a [ThingId],
    /// For a `Count` with `within`, the sorted things that the sensor counted last time.
    pub(crate) counted: &'a mut Vec<ThingId>,
    /// What the key's sensor gave last time.
    pub(crate) before: Option<Record>,
}

impl BuiltInContext<'_> {
    /// Runs a built-in sensor. `agent` is `None` for a global key, and `site` is the place that the sense's `Site` now
    /// stands for. An error is the cause of a fault.
    pub(crate) fn sense(
        &mut self,
        key: &Key,
        agent: Option<AgentId>,
        site: Option<Place>,
    ) -> Result<Reading, String> {
        let now = (self.clock.now(), self.space.tags.revision);
        if self.sensor_cache.valid_at != now {
            *self.sensor_cache = SensorCache { valid_at: now, ..SensorCache::default() };
        }
        let count =
            |count: Option<usize>| count.map_or(Reading::Missing, |count| Reading::Value(count as i64));
        Ok(match (&key.sense, agent) {
            (Sense::Count { tag, within: None }, _) => count(self.count_all(tag, agent)),
            (Sense::Place(_), _) => Reading::of_place(site),
            (Sense::RandomPoint { radius, around }, _) => {
                let centre =
                    if around.is_some() { site } else { agent.map(|agent| Place::Thing(agent.into())) };
                Reading::of_place(centre.and_then(|centre| self.random_point(key, agent, centre, *radius)))
            }
            (Sense::Awareness { tag, rise, decay }, Some(agent)) => self.awareness(agent, tag, *rise, *decay),
            (Sense::Data(name), Some(agent)) => return self.data(agent, name),
            (sense, Some(agent)) => match sense.kind() {
                KeyKind::World => count(self.count_for(agent, sense)),
                KeyKind::Target => Reading::of_place(self.target_for(agent, sense)),
            },
            (_, None) => Reading::Missing,
        })
    }

    fn count_for(&mut self, agent: AgentId, sense: &Sense) -> Option<usize> {
        let world = self.world;
        let space = self.space;
        let me = ThingId::from(agent);
        let index = sense.tag_of_things().and_then(|tag| space.tags.of(tag));
        let is_wanted = |thing: &ThingId| index.is_none_or(|index| index.has(*thing));

        Some(match sense {
            Sense::Holding(_) => {
                world.get::<&Hands>(agent.0).ok()?.0.iter().copied().filter(is_wanted).count()
            }
            Sense::Count { within, .. } => {
                let here = me.position_in(self.world)?;
                let within = (*within)?;
                let mut counted = Vec::new();
                index?.for_each_within(here, exit_range(within), |found| {
                    let is_within = found.position.distance_squared(here) <= within * within;
                    if self.counts(found, me)
                        && (is_within || self.counted.binary_search(&found.thing).is_ok())
                    {
                        counted.push(found.thing);
                    }
                });
                counted.sort_unstable();
                *self.counted = counted;
                self.counted.len()
            }
            Sense::Sees(tag) => count_seen(world, space, agent, self.in_range(agent, tag)?, self.clock),
            Sense::Hears { tag, seconds } => world
                .get::<&Hearing>(agent.0)
                .ok()?
                .within(*seconds, self.clock)
                .filter(|sound| has_tag(sound, tag))
                .count(),
            Sense::LookingAt(_) => {
                let looked_at = world.get::<&Look>(agent.0).ok()?.thing();
                usize::from(looked_at.as_ref().is_some_and(is_wanted))
            }
            Sense::LookedAtBy(_) => {
                let looks = self.sensor_cache.looks.get_or_insert_with(|| all_looks(world));
                let at_me =
                    looks[looks.partition_point(|look| look.0 < me)..].iter().take_while(|look| look.0 == me);
                at_me.map(|look| look.1).filter(is_wanted).count()
            }
            // These senses are evaluated elsewhere, or return a place.
            Sense::Data(_)
            | Sense::Awareness { .. }
            | Sense::ScriptValue(_)
            | Sense::HostValue(_)
            | Sense::Closest { .. }
            | Sense::OwnPosition
            | Sense::Place(_)
            | Sense::RandomPoint { .. }
            | Sense::LastSeen(_)
            | Sense::LastHeard(_)
            | Sense::ScriptTarget(_)
            | Sense::HostTarget(_) => return None,
        })
    }

    fn target_for(&self, agent: AgentId, sense: &Sense) -> Option<Place> {
        let me = ThingId::from(agent);
        let here = me.position_in(self.world)?;
        let index = sense.tag_of_things().and_then(|tag| self.space.tags.of(tag));
        let remembered = || -> Option<Vec<(Tagged, Vec3, Tick)>> {
            let mut query = self.world.query_one::<(&Memory, &GazeSettings)>(agent.0);
            let (memory, settings) = query.get().ok()?;
            let all = memory.remembered_targets(self.space, settings.forget_after, self.clock);
            Some(
                all.filter_map(|(thing, position, tick)| Some((index?.get(thing)?, position, tick)))
                    .collect(),
            )
        };
        match sense {
            Sense::OwnPosition => Some(Place::Point(here)),
            &Sense::Closest { seen, .. } => {
                let closest_but = |shunned: &[ThingId]| {
                    let counts = |found: Tagged| self.counts(found, me) && !shunned.contains(&found.thing);
                    if seen {
                        let found = remembered()?.into_iter().map(|(found, ..)| found);
                        let is_known =
                            |thing| knows_whereabouts(self.world, self.space, agent, thing, self.clock);
                        self.closest(here, found.filter(|&found| counts(found) && is_known(found.thing)))
                    } else {
                        self.closest(here, index?.nearest(here, counts).filter(|&found| counts(found)))
                    }
                };
                match closest_but(self.shunned) {
                    None if !self.shunned.is_empty() => closest_but(&[]),
                    found => found,
                }
            }
            Sense::LastSeen(_) => remembered()?
                .into_iter()
                .max_by_key(|&(found, _, tick)| (tick, found.thing))
                .map(|(_, position, _)| Place::Point(position)),
            Sense::LastHeard(tag) => {
                let hearing = self.world.get::<&Hearing>(agent.0).ok()?;
                let forget_after = self.world.get::<&GazeSettings>(agent.0).ok()?.forget_after;
                let latest = hearing.within(forget_after, self.clock).find(|sound| has_tag(sound, tag));
                latest.map(|sound| Place::Point(sound.from))
            }
            // These senses are evaluated elsewhere, or return a number.
            Sense::Place(_)
            | Sense::RandomPoint { .. }
            | Sense::ScriptTarget(_)
            | Sense::HostTarget(_)
            | Sense::Data(_)
            | Sense::Holding(_)
            | Sense::Count { .. }
            | Sense::Sees(_)
            | Sense::Awareness { .. }
            | Sense::Hears { .. }
            | Sense::LookingAt(_)
            | Sense::LookedAtBy(_)
            | Sense::ScriptValue(_)
            | Sense::HostValue(_) => None,
        }
    }

    /// Returns the things with a tag that may be within an agent's range of sight.
    fn in_range(&self, agent: AgentId, tag: &Name) -> Option<SmallVec<[Place; 16]>> {
        let index = self.space.tags.of(tag)?;
        let mut query = self.world.query_one::<(&GazeSettings, &Transform, &EyeOffset)>(agent.0);
        let (settings, transform, eye_offset) = query.get().ok()?;
        // The index holds agents' feet, but sight is measured between eyes, so the radius adds an eye height.
        let radius = exit_range(settings.range()) + eye_offset.height.max(index.tallest);
        let mut places = SmallVec::new();
        index.for_each_within(transform.position, radius, |found| {
            if found.thing != agent.into() {
                self.space.prefetch(found.thing);
                places.push(found.thing.into());
            }
        });
        Some(places)
    }

    /// Fills or drains a meter over the time since it was last sensed.
    fn awareness(&self, agent: AgentId, tag: &Name, rise: f32, decay: f32) -> Reading {
        let places = self.in_range(agent, tag).unwrap_or_default();
        // Seeing a thing also puts it in the agent's memory, for `LastSeen`.
        count_seen(self.world, self.space, agent, places.iter().copied(), self.clock);
        let visibility = self.space.with_backend(|backend| {
            let seen =
                places.into_iter().filter_map(|place| detectability(self.world, backend, agent, place));
            seen.map(|factors| factors.total()).fold(0.0, f32::max)
        });
        let rate = if visibility > 0.0 { visibility / rise } else { -1.0 / decay };
        let level = self.before.map_or(0.0, |before| {
            before.reading.value().unwrap_or(0.0) + f64::from(rate) * self.clock.age_of(before.sensed)
        });
        Reading::of_number(level.clamp(0.0, 1.0)).unwrap_or(Reading::Missing)
    }

    fn data(&self, agent: AgentId, name: &str) -> Result<Reading, String> {
        let data = self.world.get::<&Data>(agent.0).ok();
        let reading =
            Reading::of_datum(data.as_ref().and_then(|data| data.get(name)).unwrap_or(&Datum::Nothing));
        reading.ok_or_else(|| format!("`data.{name}` is not a number, `true` or `false`"))
    }

    fn count_all(&mut self, tag: &Name, agent: Option<AgentId>) -> Option<usize> {
        let index = self.space.tags.of(tag)?;
        let free = self.sensor_cache.counts.get(tag).copied().unwrap_or_else(|| {
            let held = self
                .world
                .query::<&Hands>()
                .iter()
                .flat_map(|hands| &hands.0)
                .filter(|&&item| index.has(item))
                .count();
            self.sensor_cache.counts.insert(tag.clone(), index.len() - held);
            index.len() - held
        });
        Some(free - usize::from(agent.is_some_and(|agent| index.has(agent.into()))))
    }

    fn random_point(&self, key: &Key, agent: Option<AgentId>, centre: Place, radius: f32) -> Option<Place> {
        let centre = centre.position_in(self.world)?;
        let name = agent.and_then(|agent| self.world.get::<&Name>(agent.0).ok());
        let mut random = stream_at(
            self.seed,
            name.as_ref().map_or("", |name| name),
            Purpose::Sensor,
            &key.key.name,
            self.clock,
        );
        let from = agent.and_then(|agent| ThingId::from(agent).position_in(self.world)).unwrap_or(centre);
        self.navigation
            .for_agent(self.world, agent.map(ThingId::from), self.space)
            .random_point(from, centre, radius, &mut random)
            .map(Place::Point)
    }

    /// Returns the thing that is closest to `here`. Ties are broken by name.
    fn closest(&self, here: Vec3, things: impl Iterator<Item = Tagged>) -> Option<Place> {
        let name = |found: &Tagged| found.thing.name_in(self.world);
        let nearer = |a: &Tagged, b: &Tagged| {
            a.position
                .distance(here)
                .total_cmp(&b.position.distance(here))
                .then_with(|| name(a).cmp(&name(b)))
        };
        things.min_by(nearer).map(|found| Place::Thing(found.thing))
    }

    /// Returns whether a thing counts for the agent's sensors. The agent itself and held items do not count.
    fn counts(&self, found: Tagged, me: ThingId) -> bool {
        let is_held = || found.thing.holder_in(self.world).is_some();
        found.thing != me && !(found.is_item && is_held())
    }
}

fn has_tag(sound: &Sound, tag: &Option<Name>) -> bool {
    tag.as_ref().is_none_or(|tag| sound.tag == *tag)
}

fn all_looks(world: &World) -> Vec<(ThingId, ThingId)> {
    let mut query = world.query::<(Entity, &Look)>();
    let mut looks: Vec<_> =
        query.iter().filter_map(|(agent, look)| Some((look.thing()?, ThingId(agent)))).collect();
    looks.sort_unstable();
    looks
}
