//! Targets that travel along a list of points.

use glam::Vec3;

use super::SPEED;
use super::odometer::Odometer;
use crate::base::{COORDINATE, Clock, SECONDS, Tick, bearing};
use crate::components::Transform;
use crate::config::{FieldVisitor, Flag, ListOf, Settings, Vector};

#[derive(Clone, Debug, PartialEq)]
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
    fn describe(&mut self, form: &mut impl FieldVisitor) {
        form.field(
            "points",
            &mut self.points,
            ListOf(Vector(COORDINATE)),
            "Where the target goes from `at`, in order.",
        );
        form.field("speed", &mut self.speed, SPEED, "Metres a second.");
        form.field("start_after", &mut self.start_after, SECONDS, "Seconds that it stays at `at` first.");
        form.field("repeat", &mut self.repeat, Flag, "Go on from the last point to `at`, and round again.");
    }
}

pub(crate) struct OnRoute {
    route: Route,
    home: Vec3,
    since: Tick,
    /// An index into the points, where one past the last is home.
    next: usize,
    odometer: Odometer,
}

impl OnRoute {
    pub(crate) fn new(route: Route, home: Vec3, clock: Clock) -> Self {
        Self { route, home, since: clock.now(), next: 0, odometer: Odometer::default() }
    }

    /// Carries on from where the target is. New points are taken from the first.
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
        // One lap a tick at most, since a lap may have no length.
        for _ in 0..=points.len() {
            let Some(goal) = points.get(self.next).copied().or(repeat.then_some(self.home)) else { return };
            transform.yaw = bearing(transform.position, goal).unwrap_or(transform.yaw);
            let Some(left_over) = self.odometer.go(&mut transform.position, goal, distance) else { return };
            distance = left_over;
            self.next = (self.next + 1) % (points.len() + 1);
        }
    }
}
