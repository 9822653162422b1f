//! Chooses each agent's level of detail (LOD) from its distance to the viewpoints.

use glam::Vec3;

use super::error::{checked, checked_point};
use super::{Error, Simulation};
use crate::base::{AgentId, TickOffset};
use crate::components::{Detail, EyeOffset, SLOW_UPDATE_SECONDS, Transform};
use crate::config::Number;
use crate::motion::Motion;

/// An agent in full detail stays so to this multiple of the radius, or one at the edge would flicker.
const SLACK: f32 = 1.1;

#[derive(Default)]
pub(crate) struct Viewpoints {
    points: Vec<Vec3>,
    radius: f32,
    /// Whether any agent may be far, or have to become so.
    pub(crate) are_in_use: bool,
}

/// The level that the game has given an agent, wherever it is.
#[derive(Default)]
pub(crate) struct Pinned(Option<Detail>);

impl Simulation {
    /// Gives [`Detail::Far`] to agents that are further than `radius` metres from all of these points, such as
    /// the camera. With no points, as at the start, every agent has [`Detail::Full`].
    ///
    /// A change reaches every agent within a tenth of a second, and nothing jumps on coming near. Looks then depend on the
    /// points as well as on the seed.
    pub fn set_viewpoints(&mut self, points: &[Vec3], radius: f32) -> Result<(), Error> {
        points.iter().try_for_each(|&point| checked_point(point).map(drop))?;
        self.viewpoints.radius = checked("a radius", Number::between(0.0, 1e6), radius)?;
        points.clone_into(&mut self.viewpoints.points);
        self.viewpoints.are_in_use |= !points.is_empty();
        Ok(())
    }

    /// Fixes one agent's level of detail, as for a hero or someone off screen. `None` leaves it to the viewpoints.
    pub fn set_detail(&mut self, agent: AgentId, detail: Option<Detail>) -> Result<(), Error> {
        *self.part_mut::<Pinned>(agent.into())? = Pinned(detail);
        self.viewpoints.are_in_use = true;
        Ok(())
    }

    pub(crate) fn choose_details(&mut self) {
        let (Viewpoints { points, radius, are_in_use: true }, period) =
            (&self.viewpoints, self.clock.period(SLOW_UPDATE_SECONDS))
        else {
            return;
        };
        for (detail, &phase, pinned, motion, transform, eye_offset) in
            self.world.query_mut::<(&mut Detail, &TickOffset, &Pinned, &mut Motion, &Transform, &EyeOffset)>()
        {
            if period.is_due(phase) {
                let reach = if *detail == Detail::Full { SLACK * radius } else { *radius };
                let is_near = |point: &Vec3| point.distance_squared(transform.position) <= reach * reach;
                let by_distance =
                    if points.is_empty() || points.iter().any(is_near) { Detail::Full } else { Detail::Far };
                match (std::mem::replace(detail, pinned.0.unwrap_or(by_distance)), *detail) {
                    // Its motion has not been measured meanwhile, and the way that it has come is no leap.
                    (Detail::Far, Detail::Full) => *motion = Motion::new(*transform, *eye_offset, self.clock),
                    (Detail::Full, Detail::Far) => motion.forget_limbs(),
                    _ => {}
                }
            }
        }
    }
}
