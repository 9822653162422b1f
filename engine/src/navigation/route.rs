//! Targets that travel along a list of points.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::odometer::Odometer;
use super::tuning::SPEED;
use crate::base::{COORDINATE, Clock, SECONDS, Tick, bearing};
use crate::components::Transform;
use crate::config::{FieldVisitor, Flag, ListOf, Settings, Vector};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Route {
    pub(crate) points: Vec<Vec3>,
    speed: f32,
    start_after: f32,
    repeat: bool,
}

impl Default for Route {
    fn default() -> Self {
        Self { points: Vec::new(), speed: 1.0, start_after: 0.0, repeat: false }
    }
}

impl Settings for Route {
    fn describe(&mut self, visitor: &mut impl FieldVisitor) {
        visitor.field(
            "points",
            &mut self.points,
            ListOf(Vector(COORDINATE)),
            "The points that the target goes to from `at`, in order.",
        );
        visitor.field("speed", &mut self.speed, SPEED, "The target's speed, in metres a second.");
        visitor.field(
            "start_after",
            &mut self.start_after,
            SECONDS,
            "The seconds that the target waits at `at` before it starts.",
        );
        visitor.field(
            "repeat",
            &mut self.repeat,
            Flag,
            "Whether the target goes from the last point back to `at`, and round again.",
        );
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct OnRoute {
    route: Route,
    home: Vec3,
    since: Tick,
    /// The index of the next point. The index after the last point stands for `home`.
    next: usize,
    odometer: Odometer,
}

impl OnRoute {
    pub(crate) fn new(route: Route, home: Vec3, clock: Clock) -> Self {
        Self { route, home, since: clock.now(), next: 0, odometer: Odometer::default() }
    }

    /// Replaces the route, and lets the target carry on from where it is. If the points have changed, the target heads
    /// for the first point.
    pub(crate) fn edit(&mut self, route: Route) {
        if route.points != self.route.points {
            self.next = 0;
        }
        self.route = route;
    }

    pub(super) fn step(&mut self, transform: &mut Transform, clock: Clock) {
        let Route { points, speed, start_after, repeat } = &self.route;
        if !clock.has_passed(*start_after, self.since) {
            return;
        }
        let mut distance = speed * clock.seconds_per_tick();
        // The target goes at most one lap in a tick, because a lap may have no length.
        for _ in 0..=points.len() {
            let Some(goal) = points.get(self.next).copied().or(repeat.then_some(self.home)) else { return };
            transform.yaw = bearing(transform.position, goal).unwrap_or(transform.yaw);
            let Some(left_over) = self.odometer.go(&mut transform.position, goal, distance) else { return };
            distance = left_over;
            self.next = (self.next + 1) % (points.len() + 1);
        }
    }
}

/// Moves each thing that has a route.
pub(crate) fn follow_routes(world: &mut hecs::World, clock: Clock) {
    for (route, transform) in world.query_mut::<(&mut OnRoute, &mut Transform)>() {
        route.step(transform, clock);
    }
}
