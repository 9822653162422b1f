//! Looks ahead along an agent's route, whether the engine or the game moves the agent.

use glam::{Vec2, Vec3, Vec3Swizzles};
use hecs::Query;

use super::host_movement::HostMovement;
use super::neighbours::MoveState;
use super::path_follower::PathFollower;
use super::walker::Walker;
use crate::base::{Heading, prefetch, wrap_degrees};
use crate::components::Transform;
use crate::spatial::Space;

/// The metres along its route by which a walker's head leads its body.
const FORESIGHT_METRES: f32 = 1.5;
/// The seconds by which the head leads a turn that the game makes without a route.
const FORESIGHT_SECONDS: f32 = 0.2;

/// A query for whichever component moves an agent.
#[derive(Clone, Copy, Query)]
pub(crate) enum Mover<'a> {
    Engine(&'a Walker),
    Host(&'a HostMovement),
}

impl<'a> Mover<'a> {
    pub(crate) fn prefetch(self) {
        match self {
            Self::Engine(walker) => prefetch(walker),
            Self::Host(host) => prefetch(host),
        }
    }

    /// Returns the agent's own speed, in metres a second.
    pub(crate) fn walk_speed(self) -> f32 {
        match self {
            Self::Engine(walker) => walker.walk_speed,
            Self::Host(host) => host.walk_speed,
        }
    }

    /// Returns the metres that are left of the route, up to `most`, or `None` if the agent has no route.
    pub(crate) fn left_to_go(self, feet: Vec3, most: f32) -> Option<f32> {
        let mut from = feet.xz();
        let mut sum = None::<f32>;
        for corner in self.corners() {
            let metres = sum.unwrap_or(0.0) + from.distance(corner);
            if metres >= most {
                return Some(most);
            }
            sum = Some(metres);
            from = corner;
        }
        sum
    }

    /// Returns the corners that are still to come, on the floor, ending with the goal.
    pub(crate) fn route(self, feet: Vec3, space: &Space) -> Vec<Vec3> {
        if let Self::Host(host) = self {
            return host.route().collect();
        }
        let on_floor = self.corners().scan(feet.y, |height, corner| {
            *height = space.floor_near(corner.extend(*height).xzy()).unwrap_or(*height);
            Some(corner.extend(*height).xzy())
        });
        on_floor.collect()
    }

    /// Returns the (x, z) that lies `metres` along the route. Past the route's end, the way goes straight on.
    pub(crate) fn ahead(self, feet: Vec2, metres: f32) -> Vec2 {
        let velocity = match self {
            Self::Engine(walker) => walker.velocity,
            Self::Host(host) => host.velocity,
        };
        let mut direction = velocity.normalize_or_zero();
        let mut from = feet;
        let mut left = metres;
        for corner in self.corners() {
            direction = (corner - from).normalize_or(direction);
            if from.distance(corner) >= left {
                break;
            }
            left -= from.distance(corner);
            from = corner;
        }
        from + direction * left
    }

    /// Returns the y at a horizontal distance of `metres` along a route that the game has set.
    pub(crate) fn height_ahead(self, feet: Vec3, metres: f32) -> Option<f32> {
        let mut from = feet;
        let mut left = metres;
        for corner in self.host()?.route() {
            let length = from.xz().distance(corner.xz());
            if length > left {
                return Some(from.lerp(corner, left / length).y);
            }
            left -= length;
            from = corner;
        }
        None
    }

    /// Predicts the degrees to the left that the agent is about to turn.
    fn turn_ahead(self, feet: Vec3, yaw: f32) -> f32 {
        let towards = |way: Vec2| wrap_degrees(Heading::yaw_of(way) - yaw);
        let leg = self.follower().and_then(PathFollower::next_corner).map(|corner| corner - feet.xz());
        if let Some(leg) = leg.filter(|leg| leg.length() >= FORESIGHT_METRES) {
            return towards(leg);
        }
        match (self, self.left_to_go(feet, FORESIGHT_METRES)) {
            (Self::Engine(walker), _) if let Some(degrees) = walker.turn_order() => degrees,
            (_, Some(left)) if left > FORESIGHT_METRES / 2.0 => {
                towards(self.ahead(feet.xz(), left) - feet.xz())
            }
            (Self::Engine(walker), _) if walker.is_player && walker.steering != Vec2::ZERO => {
                towards(walker.steering)
            }
            (Self::Host(host), None) => host.turn_speed * FORESIGHT_SECONDS,
            _ => 0.0,
        }
    }

    /// Returns the (x, z) of the corners that are still to come, ending with the goal.
    fn corners(self) -> impl Iterator<Item = Vec2> {
        let of_host = self.host().into_iter().flat_map(HostMovement::route).map(Vec3Swizzles::xz);
        self.follower().into_iter().flat_map(PathFollower::corners).chain(of_host)
    }

    fn follower(self) -> Option<&'a PathFollower> {
        if let Self::Engine(walker) = self { walker.follower() } else { None }
    }

    fn host(self) -> Option<&'a HostMovement> {
        if let Self::Host(host) = self { Some(host) } else { None }
    }
}

impl MoveState {
    /// Predicts the degrees to the left that an agent is about to turn. `mover` is not read while the agent goes straight on.
    #[inline]
    pub(crate) fn turn_ahead(&self, mover: Mover<'_>, transform: &Transform) -> f32 {
        if self.is_cruising { 0.0 } else { mover.turn_ahead(transform.position, transform.yaw) }
    }
}
