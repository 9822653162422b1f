//! An agent's legs: straight walks and turns that ease in and out.

use glam::Vec3;

use super::odometer::Odometer;
use crate::config::{Kind, Value};
use crate::world::{Pace, Transform, bearing, wrap_degrees};

/// Metres a second squared.
const ACCELERATION: f32 = 3.5;
/// Degrees a second.
const TURN_SPEED: f32 = 220.0;
/// Degrees a second squared.
const TURN_ACCELERATION: f32 = 1100.0;
/// A goal nearer than this many metres is stepped to without turning.
const SHUFFLE: f32 = 0.1;

/// Who moves an agent.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Driver {
    #[default]
    Engine,
    Host,
}

pub(crate) struct AnyDriver;

impl Kind for AnyDriver {
    type Value = Driver;

    fn read(&self, value: Value<'_>) -> Option<Driver> {
        let (title, fields) = value.variant(&["Engine", "Host"])?;
        fields.finish();
        Some(if title == "Host" { Driver::Host } else { Driver::Engine })
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Order {
    WalkTo(Vec3),
    /// Degrees to the left that are still to turn.
    Turn(f32),
}

#[derive(Debug, Default)]
pub(crate) struct Walker {
    pub(crate) driver: Driver,
    pub(crate) walk_speed: f32,
    /// Cleared once it has been carried out.
    pub(crate) order: Option<Order>,
    speed: f32,
    turn_speed: f32,
    odometer: Odometer,
    last_position: Option<Vec3>,
}

impl Walker {
    pub(super) fn step(&mut self, transform: &mut Transform, seconds: f32) -> Pace {
        let last_position = self.last_position.replace(transform.position);
        if self.driver == Driver::Host {
            let moved = last_position.map_or(Vec3::ZERO, |last| transform.position - last);
            return Pace(moved.with_y(0.0).length() / seconds);
        }
        match self.order {
            Some(Order::WalkTo(goal)) => self.walk(transform, goal.with_y(transform.position.y), seconds),
            Some(Order::Turn(degrees)) => {
                self.speed = 0.0;
                let left = degrees - self.turn(transform, degrees, seconds);
                self.order = (left != 0.0).then_some(Order::Turn(left));
            }
            None => (self.speed, self.turn_speed) = (0.0, 0.0),
        }
        Pace(self.speed)
    }

    fn walk(&mut self, transform: &mut Transform, goal: Vec3, seconds: f32) {
        let distance = transform.position.distance(goal);
        let heading = bearing(transform.position, goal).filter(|_| distance > SHUFFLE);
        let off_course = heading.map_or(0.0, |heading| wrap_degrees(heading - transform.yaw));
        self.turn(transform, off_course, seconds);
        // Nobody strides sideways: speed comes as the body lines up.
        let top_speed = self.walk_speed * off_course.to_radians().cos().max(0.0);
        self.speed = eased_speed(self.speed, top_speed, ACCELERATION, distance, seconds);
        if self.odometer.go(&mut transform.position, goal, self.speed * seconds).is_some() {
            self.order = None;
        }
    }

    /// Gives the degrees turned.
    fn turn(&mut self, transform: &mut Transform, degrees: f32, seconds: f32) -> f32 {
        self.turn_speed = eased_speed(self.turn_speed, TURN_SPEED, TURN_ACCELERATION, degrees.abs(), seconds);
        let step = (self.turn_speed * seconds).min(degrees.abs()).copysign(degrees);
        transform.yaw = wrap_degrees(transform.yaw + step);
        step
    }
}

/// The next speed, such that it can still stop within `remaining`.
fn eased_speed(speed: f32, top_speed: f32, acceleration: f32, remaining: f32, seconds: f32) -> f32 {
    (speed + acceleration * seconds).min(top_speed).min((2.0 * acceleration * remaining).sqrt())
}
