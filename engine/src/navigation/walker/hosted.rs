//! The legs of an agent that a host moves: they only take note.

use glam::{Vec3, Vec3Swizzles};

use super::Walker;
use super::stride::TURN_SPEED;
use crate::base::wrap_degrees;
use crate::components::{Speed, Transform};

/// Metres from a corner at which it is reached, and within which walking away from it is passing it.
const AT_CORNER: f32 = 0.3;
const NEAR_CORNER: f32 = 1.5;

#[derive(Debug, Default)]
pub(in crate::navigation) struct Hosted {
    /// From the feet, turned with the body.
    pub(in crate::navigation) eyes: Option<Vec3>,
    /// The next corner last.
    route: Vec<Vec3>,
    /// A route is taken at its word in the tick for which it is set.
    has_new_route: bool,
    last: Option<Transform>,
}

impl Walker {
    /// Like the others here, it does nothing unless a host moves the agent.
    pub(crate) fn set_eyes(&mut self, from_feet: Vec3) {
        self.host.iter_mut().for_each(|host| host.eyes = Some(from_feet));
    }

    pub(crate) fn set_route(&mut self, corners: &[Vec3]) {
        if let Some(host) = &mut self.host {
            host.route.clear();
            host.route.extend(corners.iter().rev());
            host.has_new_route = true;
        }
    }

    /// It keeps its pace through the leap.
    pub(crate) fn note_teleport(&mut self) {
        if let Some(host) = &mut self.host {
            host.last = None;
            host.route.retain(|_| host.has_new_route);
        }
    }

    pub(super) fn host_route(&self) -> impl Iterator<Item = Vec3> {
        self.host.iter().flat_map(|host| host.route.iter().rev().copied())
    }

    /// The y of a host's route, so many level metres along it.
    pub(crate) fn height_ahead(&self, feet: Vec3, metres: f32) -> Option<f32> {
        let (mut from, mut left) = (feet, metres);
        for corner in self.host_route() {
            let length = from.xz().distance(corner.xz());
            if length > left {
                return Some(from.lerp(corner, left / length).y);
            }
            (from, left) = (corner, left - length);
        }
        None
    }

    pub(super) fn follow_host(&mut self, transform: Transform, seconds: f32) -> Speed {
        let host = self.host.get_or_insert_default();
        if let Some(last) = host.last.replace(transform) {
            self.velocity = (transform.position - last.position).xz() / seconds;
            self.turn_speed =
                (wrap_degrees(transform.yaw - last.yaw) / seconds).clamp(-TURN_SPEED, TURN_SPEED);
        }
        let is_passed = |corner: &mut Vec3| {
            let way = (*corner - transform.position).xz();
            way.length() < if way.dot(self.velocity) < 0.0 { NEAR_CORNER } else { AT_CORNER }
        };
        if !std::mem::take(&mut host.has_new_route) {
            host.route.pop_if(is_passed);
        }
        Speed(self.velocity.length())
    }
}
