//! The sensors that need no script.

use std::collections::BTreeMap;

use glam::Vec3;
use hecs::{Entity, World};

use super::{Key, KeyKind, Reading, Sense};
use crate::attention::{Mind, Sound, count_seen};
use crate::locomotion::Terrain;
use crate::tasks::Hands;
use crate::world::{
    AgentId, Clock, Data, Datum, Name, Place, Purpose, Stature, Target, ThingId, Tick, Transform, stream_at,
};

/// Answers that are the same for every agent, kept until time passes or things come and go.
#[derive(Default)]
pub(crate) struct Tallies {
    true_at: (Tick, u64),
    counts: BTreeMap<Name, usize>,
    /// Each thing that is looked at, with one who looks, sorted.
    looks: Option<Vec<(ThingId, ThingId)>>,
}

/// What a built-in sensor reads.
pub(crate) struct Situation<'a> {
    pub(crate) world: &'a World,
    pub(crate) terrain: Terrain<'a>,
    pub(crate) tallies: &'a mut Tallies,
    pub(crate) clock: Clock,
    pub(crate) seed: u64,
}

impl Situation<'_> {
    /// `agent` is `None` for a global key, and `site` is what the sense's own site stands for now.
    /// An error is the cause of a fault.
    pub(crate) fn sense(
        &mut self,
        key: &Key,
        agent: Option<AgentId>,
        site: Option<Place>,
    ) -> Result<Reading, String> {
        let now = (self.clock.now(), self.terrain.space.revision);
        if self.tallies.true_at != now {
            *self.tallies = Tallies { true_at: now, ..Tallies::default() };
        }
        let count =
            |count: Option<usize>| count.map_or(Reading::Missing, |count| Reading::Value(count as i64));
        let target = |place: Option<Place>| place.map_or(Reading::Missing, Reading::Target);
        Ok(match (&key.sense, agent) {
            (Sense::Count { tag, within: None }, _) => count(Some(self.count_all(tag, agent))),
            (Sense::Place(_), _) => target(site),
            (Sense::RandomPoint { radius, around }, _) => {
                let centre =
                    if around.is_some() { site } else { agent.map(|agent| Place::Thing(agent.into())) };
                target(centre.and_then(|centre| self.random_point(key, agent, centre, *radius)))
            }
            (Sense::Data(name), Some(agent)) => return self.data(agent, name),
            (sense, Some(agent)) => match sense.kind() {
                KeyKind::World => count(self.count_for(agent, sense)),
                KeyKind::Target => target(self.target_for(agent, sense)),
            },
            (_, None) => Reading::Missing,
        })
    }

    fn count_for(&mut self, agent: AgentId, sense: &Sense) -> Option<usize> {
        let (world, space, me) = (self.world, self.terrain.space, ThingId::from(agent));
        let mind = || world.get::<&Mind>(agent.0).ok();
        Some(match sense {
            Sense::Holding(tag) => world
                .get::<&Hands>(agent.0)
                .ok()?
                .0
                .iter()
                .filter(|&&item| self.has(item, tag.as_ref()))
                .count(),
            Sense::Count { tag, within: Some(metres) } => {
                let here = self.position(me)?;
                let is_near = |&thing: &ThingId| {
                    self.distance(me, here, thing).is_some_and(|distance| distance <= *metres)
                };
                space.tagged_near(tag, here, *metres).filter(is_near).count()
            }
            Sense::Sees(tag) => {
                let eyes = self.position(me)? + Vec3::Y * world.get::<&Stature>(agent.0).ok()?.0;
                let range = mind()?.personality.range();
                count_seen(
                    world,
                    space,
                    agent,
                    space.tagged_near(tag, eyes, range).map(Place::Thing),
                    self.clock,
                )
            }
            Sense::Hears { tag, seconds } => {
                mind()?.sounds(Some(*seconds), self.clock).filter(|sound| is_of(sound, tag)).count()
            }
            Sense::LookingAt(tag) => usize::from(
                mind()?.look.place.and_then(Place::thing).is_some_and(|thing| self.has(thing, tag.as_ref())),
            ),
            Sense::LookedAtBy(tag) => {
                let looks = self.tallies.looks.take().unwrap_or_else(|| all_looks(world));
                let at_me =
                    looks[looks.partition_point(|look| look.0 < me)..].iter().take_while(|look| look.0 == me);
                let count = at_me.filter(|look| self.has(look.1, tag.as_ref())).count();
                self.tallies.looks = Some(looks);
                count
            }
            _ => return None,
        })
    }

    fn target_for(&self, agent: AgentId, sense: &Sense) -> Option<Place> {
        let (space, me) = (self.terrain.space, ThingId::from(agent));
        let (here, mind) = (self.position(me)?, self.world.get::<&Mind>(agent.0).ok()?);
        let known = |tag| mind.whereabouts(self.clock).filter(move |known| self.has(known.0, Some(tag)));
        match sense {
            Sense::OwnPosition => Some(Place::Point(here)),
            Sense::Closest { tag, seen: true } => self.closest(me, here, known(tag).map(|known| known.0)),
            Sense::Closest { tag, seen: false } => {
                // A second, small search settles ties, which the first leaves to the shape of the tree.
                let least = space.least_distance(tag, here, |thing| self.distance(me, here, thing))?;
                self.closest(me, here, space.tagged_near(tag, here, least + 1.0))
            }
            Sense::LastSeen(tag) => known(tag).max_by_key(|known| known.2).map(|known| Place::Point(known.1)),
            Sense::LastHeard(tag) => mind
                .sounds(None, self.clock)
                .find(|sound| is_of(sound, tag))
                .map(|sound| Place::Point(sound.from)),
            _ => None,
        }
    }

    fn data(&self, agent: AgentId, name: &str) -> Result<Reading, String> {
        let data = self.world.get::<&Data>(agent.0).ok();
        let reading = match data.as_ref().and_then(|data| data.get(name)) {
            None | Some(Datum::Nothing) => Some(Reading::Missing),
            Some(&Datum::Flag(flag)) => Some(Reading::Value(flag.into())),
            Some(&Datum::Integer(integer)) => Some(Reading::Value(integer)),
            Some(&Datum::Number(number)) => Reading::of_number(number),
            Some(_) => None,
        };
        reading.ok_or_else(|| format!("`data.{name}` is not a number, `true` or `false`"))
    }

    fn count_all(&mut self, tag: &Name, agent: Option<AgentId>) -> usize {
        let all = self.tallies.counts.get(tag).copied().unwrap_or_else(|| {
            let tagged = self.terrain.space.tagged_near(tag, Vec3::ZERO, f32::MAX);
            let count = tagged.filter(|&thing| self.is_free(thing)).count();
            self.tallies.counts.insert(tag.clone(), count);
            count
        });
        all - usize::from(agent.is_some_and(|agent| self.has(agent.into(), Some(tag))))
    }

    fn random_point(&self, key: &Key, agent: Option<AgentId>, centre: Place, radius: f32) -> Option<Place> {
        let centre = match centre {
            Place::Point(point) => point,
            Place::Thing(thing) => self.position(thing)?,
        };
        let name = agent.and_then(|agent| self.world.get::<&Name>(agent.0).ok());
        let mut random = stream_at(
            self.seed,
            name.as_ref().map_or("", |name| name),
            Purpose::Sensor,
            &key.key.name,
            self.clock,
        );
        let from = agent.and_then(|agent| self.position(agent.into())).unwrap_or(centre);
        self.terrain.random_point(from, centre, radius, &mut random).map(Place::Point)
    }

    /// Ties go by name.
    fn closest(&self, me: ThingId, here: Vec3, things: impl Iterator<Item = ThingId>) -> Option<Place> {
        let name = |thing: ThingId| self.world.get::<&Name>(thing.0).ok().map(|name| Name::clone(&name));
        let measured = things.filter_map(|thing| Some((self.distance(me, here, thing)?, thing)));
        measured
            .min_by(|a, b| a.0.total_cmp(&b.0).then_with(|| name(a.1).cmp(&name(b.1))))
            .map(|(_, thing)| Place::Thing(thing))
    }

    /// `None` for the agent itself and for what is held.
    fn distance(&self, me: ThingId, here: Vec3, thing: ThingId) -> Option<f32> {
        self.position(thing).filter(|_| thing != me && self.is_free(thing)).map(|there| there.distance(here))
    }

    fn position(&self, thing: ThingId) -> Option<Vec3> {
        self.world.get::<&Transform>(thing.0).ok().map(|transform| transform.position)
    }

    fn is_free(&self, thing: ThingId) -> bool {
        self.world.get::<&Target>(thing.0).is_ok_and(|target| target.holder.is_none())
    }

    fn has(&self, thing: ThingId, tag: Option<&Name>) -> bool {
        self.world.get::<&Target>(thing.0).is_ok_and(|target| tag.is_none_or(|tag| target.tags.contains(tag)))
    }
}

fn is_of(sound: &Sound, tag: &Option<Name>) -> bool {
    tag.as_ref().is_none_or(|tag| sound.tag == *tag)
}

fn all_looks(world: &World) -> Vec<(ThingId, ThingId)> {
    let mut minds = world.query::<(Entity, &Mind)>();
    let mut looks: Vec<_> =
        minds.iter().filter_map(|(agent, mind)| Some((mind.look.place?.thing()?, ThingId(agent)))).collect();
    looks.sort_unstable();
    looks
}
