//! Chooses each agent's level of detail (LOD) from its distance to the viewpoints.

use glam::Vec3;
use hecs::World;

use crate::base::{Clock, TickOffset};
use crate::components::{Detail, EyeOffset, SLOW_UPDATE_SECONDS, Transform};
use crate::motion::Motion;

/// An agent stays in full detail up to this multiple of the radius, so that an agent at the edge does not flicker.
const HYSTERESIS: f32 = 1.1;

#[derive(Default)]
pub(super) struct Viewpoints {
    pub(super) points: Vec<Vec3>,
    /// The distance in metres from a point within which agents have full detail.
    pub(super) radius: f32,
    /// Whether any agent may be at the far LOD, or may have to change to it.
    pub(super) are_in_use: bool,
}

/// The level of detail that the game has given an agent, wherever the agent is.
#[derive(Default)]
pub(super) struct DetailOverride(pub(super) Option<Detail>);

pub(super) fn choose_details(world: &mut World, viewpoints: &Viewpoints, clock: Clock) {
    let Viewpoints { points, radius, are_in_use: true } = viewpoints else { return };
    let period = clock.period(SLOW_UPDATE_SECONDS);
    for (detail, &offset, fixed, motion, transform, eye_offset) in
        world.query_mut::<(&mut Detail, &TickOffset, &DetailOverride, &mut Motion, &Transform, &EyeOffset)>()
    {
        if !period.is_due(offset) {
            continue;
        }
        let reach = if *detail == Detail::Full { HYSTERESIS * radius } else { *radius };
        let is_near = |point: &Vec3| point.distance_squared(transform.position) <= reach * reach;
        let by_distance =
            if points.is_empty() || points.iter().any(is_near) { Detail::Full } else { Detail::Far };
        match (std::mem::replace(detail, fixed.0.unwrap_or(by_distance)), *detail) {
            // A far agent's motion is not measured, so the distance that it has moved meanwhile must not count as a
            // jump.
            (Detail::Far, Detail::Full) => *motion = Motion::new(*transform, *eye_offset, clock),
            (Detail::Full, Detail::Far) => motion.forget_limbs(),
            _ => {}
        }
    }
}
