//! What agents see and hear, for scripts and hosts.

use glam::Vec3;

use crate::attention::{GazeSettings, Memory, Sound, count_seen, emit_sound, find_visible};
use crate::base::{AgentId, Place, ThingId};
use crate::components::EyeOffset;

use crate::simulation::error::{checked, checked_point};
use crate::simulation::{Error, Simulation};
use crate::tasks::DISTANCE;

impl Simulation {
    /// Whether a place is in range, within the head's field of view and not hidden, right now.
    /// A target must also be lookable, and the agent then remembers where it was.
    pub fn sees(&mut self, agent: AgentId, place: Place) -> Result<bool, Error> {
        self.require_sight().inspect_err(|_| self.sensing.note_lack_of_sight())?;
        self.as_agent(agent.into())?;
        if let Place::Point(point) = place {
            checked_point(point)?;
        }
        Ok(count_seen(&self.world, &self.space, agent, [place], self.clock) > 0)
    }

    /// The targets that a scan would find now: in the agent's box and not hidden. Nothing is remembered.
    pub fn visible_to(&self, agent: AgentId) -> Result<Vec<ThingId>, Error> {
        self.require_sight()?;
        find_visible(&self.world, &self.space, agent).ok_or(Error::Removed)
    }

    pub(crate) fn require_sight(&self) -> Result<(), Error> {
        if self.space.lacks_hosts_sight() { Err(Error::SightNotLent) } else { Ok(()) }
    }

    /// Where a target was when the agent last saw it, unless it never has or has forgotten.
    pub fn last_seen(&self, agent: AgentId, target: impl Into<ThingId>) -> Result<Option<Vec3>, Error> {
        let settings = self.part_of_target::<GazeSettings>(agent.into())?;
        Ok(self.part_of_target::<Memory>(agent.into())?.remembered_position(
            target.into(),
            &settings,
            self.clock,
        ))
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
        emit_sound(&mut self.world, &self.space, &sound, radius, self.clock, &mut self.signals);
        Ok(())
    }
}
