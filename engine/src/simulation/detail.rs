//! Which agents are worked out in full.

use glam::Vec3;

use super::error::{checked, checked_point};
use super::{Error, Simulation};
use crate::config::Number;
use crate::motion::Motion;
use crate::world::{AgentId, Detail, Phase, Stature, TAKING_STOCK, Transform};

/// An agent in full detail stays so to this multiple of the radius, or one at the edge would flicker.
const SLACK: f32 = 1.1;

#[derive(Default)]
pub(super) struct Viewpoints {
    points: Vec<Vec3>,
    radius: f32,
    /// Whether any agent may be far, or have to become so.
    pub(super) are_in_use: bool,
}

/// The level that the game has given an agent, wherever it is.
#[derive(Default)]
pub(super) struct Pinned(Option<Detail>);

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

    pub(super) fn choose_details(&mut self) {
        let (Viewpoints { points, radius, are_in_use: true }, rhythm) =
            (&self.viewpoints, self.clock.rhythm(TAKING_STOCK))
        else {
            return;
        };
        for (detail, &phase, pinned, motion, transform, stature) in
            self.world.query_mut::<(&mut Detail, &Phase, &Pinned, &mut Motion, &Transform, &Stature)>()
        {
            if rhythm.is_due(phase) {
                let reach = if *detail == Detail::Full { SLACK * radius } else { *radius };
                let is_near = |point: &Vec3| point.distance_squared(transform.position) <= reach * reach;
                let by_distance =
                    if points.is_empty() || points.iter().any(is_near) { Detail::Full } else { Detail::Far };
                match (std::mem::replace(detail, pinned.0.unwrap_or(by_distance)), *detail) {
                    // Its motion has not been measured meanwhile, and the way that it has come is no leap.
                    (Detail::Far, Detail::Full) => *motion = Motion::new(*transform, *stature, self.clock),
                    (Detail::Full, Detail::Far) => motion.forget_limbs(),
                    _ => {}
                }
            }
        }
    }
}
