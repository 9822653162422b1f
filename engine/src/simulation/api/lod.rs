//! The calls that set agents' level of detail (LOD).

use glam::Vec3;

use crate::base::AgentId;
use crate::components::{Detail, Near};
use crate::config::Number;
use crate::simulation::error::{checked, checked_point};
use crate::simulation::lod::DetailOverride;
use crate::simulation::{Error, Simulation};

impl Simulation {
    /// Gives [`Detail::Far`] to agents that are further than `radius` metres from all of these points, such as the
    /// camera's position. With no points, as at the start, every agent has [`Detail::Full`].
    ///
    /// A change reaches every agent within a tenth of a second, and an agent does not jump when it returns to full
    /// detail. With viewpoints set, looks depend on the points as well as on the seed.
    pub fn set_viewpoints(&mut self, points: &[Vec3], radius: f32) -> Result<(), Error> {
        for &point in points {
            checked_point(point)?;
        }
        self.move_viewpoints(points, checked("a radius", Number::between(0.0, 1e6), radius)?);
        Ok(())
    }

    /// Returns the number of agents in full detail.
    pub fn near_count(&self) -> usize {
        self.world.query::<&Near>().iter().len()
    }

    /// Fixes one agent's level of detail (LOD), as for a hero or an agent that is off screen. `None` lets the
    /// viewpoints decide the LOD.
    pub fn set_detail(&mut self, agent: AgentId, detail: Option<Detail>) -> Result<(), Error> {
        *self.part_mut::<DetailOverride>(agent.into())? = DetailOverride(detail);
        self.lod.to_check.push(agent.into());
        Ok(())
    }
}
