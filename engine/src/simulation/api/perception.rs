//! The calls by which scripts and games ask what agents see, and make sounds.

use glam::Vec3;

use crate::attention::{GazeSettings, Memory, Sound, count_seen, detectability, emit_sound, find_visible};
use crate::base::{AgentId, Place, ThingId};
use crate::components::EyeOffset;
use crate::components::ThingKind;
use crate::spatial::{LIGHT, Zone};

use crate::simulation::error::{checked, checked_point};
use crate::simulation::{Error, Simulation};
use crate::tasks::DISTANCE;

impl Simulation {
    /// Returns whether a place is in an agent's range, within its head's field of view and not occluded, right now. A
    /// target must also be lookable, and the agent then remembers where the target was.
    pub fn sees(&mut self, agent: AgentId, place: Place) -> Result<bool, Error> {
        self.require_sight().inspect_err(|_| self.sensing.note_lack_of_sight())?;
        self.as_agent(agent.into())?;
        if let Place::Point(point) = place {
            checked_point(point)?;
        }
        Ok(count_seen(&self.world, &self.space, agent, [place], self.clock) > 0)
    }

    /// Returns how well an agent sees a place, from 0 to 1. The value is above 0 exactly when the agent
    /// [`sees`](Self::sees) the place. [`appraise`](Self::appraise) gives the factors.
    pub fn visibility(&mut self, agent: AgentId, place: Place) -> Result<f32, Error> {
        self.sees(agent, place)?;
        let factors = self.space.with_backend(|backend| detectability(&self.world, backend, agent, place));
        Ok(factors.map_or(0.0, |factors| factors.total()))
    }

    /// Sets a zone's light, from 0 to 1.
    pub fn set_light(&mut self, zone: ThingId, light: f32) -> Result<(), Error> {
        let light = checked("a light", LIGHT, light)?;
        self.world.get::<&mut Zone>(zone.0).map_err(|_| self.lacking(zone, ThingKind::Zone))?.light = light;
        self.space.zones.update(&self.world);
        Ok(())
    }

    /// Returns the targets that a scan would find now, which are in the agent's view box and not occluded. The agent's
    /// memory does not change.
    pub fn visible_to(&self, agent: AgentId) -> Result<Vec<ThingId>, Error> {
        self.require_sight()?;
        find_visible(&self.world, &self.space, agent).ok_or(Error::Removed)
    }

    pub(crate) fn require_sight(&self) -> Result<(), Error> {
        if self.space.lacks_hosts_sight() { Err(Error::SightNotLent) } else { Ok(()) }
    }

    /// Returns where a target was when the agent last saw it, or `None` if the agent has never seen the target or has
    /// forgotten it.
    pub fn last_seen(&self, agent: AgentId, target: impl Into<ThingId>) -> Result<Option<Vec3>, Error> {
        let settings = self.part_of_target::<GazeSettings>(agent.into())?;
        Ok(self.part_of_target::<Memory>(agent.into())?.remembered_position(
            target.into(),
            &settings,
            self.clock,
        ))
    }

    /// Makes a sound at a place. Every agent within `radius` metres hears the sound, and turns its eyes to the place.
    /// Only a thing with `muffle` shortens that range.
    pub fn sound(&mut self, place: Place, radius: f32, tag: &str) -> Result<(), Error> {
        let radius = checked("a radius", DISTANCE, radius)?;
        let from = match place {
            Place::Point(point) => checked_point(point)?,
            Place::Thing(thing) => {
                self.thing(thing)?.position + Vec3::Y * self.part_of_target::<EyeOffset>(thing)?.height
            }
        };
        let sound = Sound { from, source: place.thing(), tag: tag.into(), at: self.clock.now() };
        emit_sound(&mut self.world, &self.space, &sound, radius, self.clock, &mut self.signals);
        Ok(())
    }
}
