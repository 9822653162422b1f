//! What agents see and hear, for scripts and hosts.

use glam::Vec3;

use crate::attention::{AttentionState, Hearing, Sound, count_seen, find_visible};
use crate::base::{AgentId, Datum, Name, Place, ThingId};
use crate::components::{EngineSignal, EyeOffset, Signal, Transform};
use crate::sensors::ActivePersonality;
use crate::simulation::error::{checked, checked_point};
use crate::simulation::{Error, Simulation};
use crate::tasks::DISTANCE;

impl Simulation {
    /// Whether a place is in range, within the head's field of view and not hidden, right now.
    /// A target must also be lookable, and the agent then remembers where it was.
    pub fn sees(&mut self, agent: AgentId, place: Place) -> Result<bool, Error> {
        self.require_sight().inspect_err(|_| self.sensing.note_lack_of_sight())?;
        let personality = &self.part_of_target::<ActivePersonality>(agent.into())?.in_effect;
        if let Place::Point(point) = place {
            checked_point(point)?;
        }
        Ok(self.space.with_backend(|backend| {
            count_seen((&self.world, backend), (agent, personality), [place], self.clock) > 0
        }))
    }

    /// The targets that a scan would find now: in the agent's box and not hidden. Nothing is remembered.
    pub fn visible_to(&self, agent: AgentId) -> Result<Vec<ThingId>, Error> {
        self.require_sight()?;
        let personality = &self.part_of_target::<ActivePersonality>(agent.into())?.in_effect;
        Ok(self.space.with_backend(|backend| find_visible((&self.world, backend), (agent, personality))))
    }

    pub(crate) fn require_sight(&self) -> Result<(), Error> {
        if self.space.lacks_hosts_sight() { Err(Error::SightNotLent) } else { Ok(()) }
    }

    /// Where a target was when the agent last saw it, unless it never has or has forgotten.
    pub fn last_seen(&self, agent: AgentId, target: impl Into<ThingId>) -> Result<Option<Vec3>, Error> {
        let (target, attention) = (target.into(), self.part_of_target::<AttentionState>(agent.into())?);
        Ok(attention.last_seen(target, self.clock))
    }

    /// Makes a sound that every agent within `radius` hears, through walls too, and turns its eyes to.
    pub fn sound(&mut self, place: Place, radius: f32, tag: &str) -> Result<(), Error> {
        let radius = checked("a radius", DISTANCE, radius)?;
        let from = match place {
            Place::Point(point) => checked_point(point)?,
            Place::Thing(thing) => {
                self.thing(thing)?.position + Vec3::Y * self.part_of_target::<EyeOffset>(thing)?.height
            }
        };
        let sound = Sound { from, source: place.thing(), tag: tag.into(), at: self.clock.now() };
        let source = sound.source.and_then(|thing| self.name_of(thing));
        let mut hearers = Vec::new();
        for thing in
            self.space.agents_near(from, radius).into_iter().filter(|&thing| Some(thing) != sound.source)
        {
            let Ok((name, attention, hearing, transform, eye_offset)) =
                self.world
                    .query_one_mut::<(&Name, &mut AttentionState, &mut Hearing, &Transform, &EyeOffset)>(
                        thing.0,
                    )
            else {
                continue;
            };
            // From feet to eyes, so that a sound on the floor carries as far as one at head height.
            let nearest = from.clamp(transform.position, transform.focal_point(*eye_offset));
            if nearest.distance(from) <= radius {
                attention.hear(&sound, self.clock);
                hearing.keep(sound.clone());
                hearers.push(name.clone());
                self.wake_attention(thing);
            }
        }
        hearers.sort();
        let text = |text: &str| Datum::Text(text.to_owned());
        self.signals.extend(hearers.iter().map(|agent| {
            let source = source.as_deref().map_or(Datum::Nothing, text);
            let entries = [
                ("agent", text(agent)),
                ("tag", text(tag)),
                ("position", Datum::Vector(from)),
                ("source", source),
            ];
            Signal::of_engine(EngineSignal::Heard, agent, entries)
        }));
        Ok(())
    }
}
