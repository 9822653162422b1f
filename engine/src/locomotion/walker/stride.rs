//! One tick of walking or turning: easing in and out, along walls and round others.

use glam::{DVec2, Vec2, Vec3};

use super::{Order, Walker};
use crate::locomotion::crowd::Neighbours;
use crate::locomotion::journey::{Bearing, Journey};
use crate::locomotion::navmesh::Spot;
use crate::locomotion::{Manner, Terrain};
use crate::world::{Transform, wrap_degrees};

/// Metres a second squared.
const ACCELERATION: f32 = 3.5;
/// Degrees a second.
pub(super) const TURN_SPEED: f32 = 220.0;
/// Degrees a second squared.
const TURN_ACCELERATION: f32 = 1100.0;
/// Metres a second at which the feet rise or drop to a stair, on top of the walking speed.
const CLIMB_SPEED: f32 = 2.5;
/// The last metres, which are walked straight at the goal without turning to it.
const FINAL_STEP: f32 = 0.15;
/// Seconds without progress after which a walk is blocked: alone, and in a jam or a chase.
const GIVE_UP_ALONE: f32 = 6.0;
const GIVE_UP_AMONG_MOVERS: f32 = 30.0;

/// One walker in one tick.
pub(super) struct Stride<'a> {
    pub(super) walker: &'a mut Walker,
    pub(super) transform: &'a mut Transform,
    pub(super) terrain: Terrain<'a>,
    pub(super) others: &'a Neighbours,
    pub(super) seconds: f32,
}

impl Stride<'_> {
    /// Gives the order that is left.
    pub(super) fn travel(&mut self, mut journey: Box<Journey>, spot: Spot) -> Result<Order, String> {
        let Manner { speed, within, carries_on } = journey.manner;
        let top_speed = speed.unwrap_or(self.walker.walk_speed);
        let Bearing { corner, end, remaining, is_last_leg } =
            journey.advance(spot, self.transform.position, top_speed, self.terrain, self.seconds)?;
        let (way, to_go) = ((corner - spot.at).as_vec2(), remaining - within);
        let is_taken = self.others.anyone_stands_at((end - spot.at).as_vec2());
        if is_taken && to_go > 0.0 && journey.try_another_side(spot, self.transform.position, self.terrain) {
            return self.travel(journey, spot);
        }
        // Whoever finds the place taken stops beside the others.
        if to_go <= 0.0 || (is_taken && (remaining < 0.75 || journey.stalled > 1.0)) {
            return Ok(Order::None);
        }
        let busy = journey.is_chasing || self.others.anyone_on_the_move();
        if journey.stalled > if busy { GIVE_UP_AMONG_MOVERS } else { GIVE_UP_ALONE } {
            let cause = if journey.is_chasing { "it cannot catch up" } else { "the way is blocked" };
            return Err(format!("{cause}: it has come no nearer for {:.0} s", journey.stalled));
        }

        if carries_on {
            self.go(spot, way.normalize_or_zero() * top_speed, top_speed, remaining, journey.stalled);
            let has_passed = to_go < FINAL_STEP + top_speed * self.seconds;
            return Ok(if has_passed { Order::None } else { Order::Walk(journey) });
        }
        let speed = top_speed.min((2.0 * ACCELERATION * to_go).sqrt());
        if is_last_leg && remaining < FINAL_STEP.max(speed * self.seconds) {
            let speed = speed.min(self.walker.velocity.length() + ACCELERATION * self.seconds);
            self.walker.velocity = way.normalize_or_zero() * speed;
            let arrives = speed * self.seconds >= remaining;
            self.place(
                spot,
                if arrives { corner - spot.at } else { (self.walker.velocity * self.seconds).into() },
                top_speed,
            );
            return Ok(if arrives { Order::None } else { Order::Walk(journey) });
        }
        self.go(spot, way.normalize_or_zero() * speed, top_speed, remaining, journey.stalled);
        self.walker.velocity = self.walker.velocity.clamp_length_max(speed);
        Ok(Order::Walk(journey))
    }

    pub(super) fn go(&mut self, spot: Spot, wanted: Vec2, top_speed: f32, remaining: f32, stalled: f32) {
        let bearing_off = |radians: f32| Vec2::from_angle(radians).rotate(wanted);
        let has_room = |&radians: &f32| {
            radians != 0.0
                && self
                    .terrain
                    .mesh
                    .cast(spot, spot.at + DVec2::from(bearing_off(radians).normalize_or_zero() * 0.5))
                    .1
                    .is_none()
        };
        let wanted =
            bearing_off(Some(self.others.sidestep(wanted, remaining)).filter(has_room).unwrap_or(0.0));
        // Nobody strides sideways: speed comes as the body lines up.
        let lined_up = self.off_course(wanted).to_radians().cos().max(0.0);
        let chosen = self.others.avoid(self.walker.velocity, wanted * lined_up, top_speed, stalled);
        self.walker.velocity = self.walker.velocity.move_towards(chosen, ACCELERATION * self.seconds);
        if wanted != Vec2::ZERO {
            self.turn(
                self.off_course(wanted.normalize_or_zero() * top_speed / 2.0 + self.walker.velocity),
                TURN_SPEED,
            );
        }
        let step = self.walker.velocity * self.seconds;
        if step != Vec2::ZERO {
            self.walker.velocity = self.place(spot, step.into(), top_speed) / self.seconds;
        }
    }

    /// Takes as much of a step as walls and bystanders allow, and gives that much.
    fn place(&mut self, from: Spot, step: DVec2, top_speed: f32) -> Vec2 {
        let to = self.terrain.mesh.slide(from, step);
        let moved = (to.at - from.at).as_vec2();
        if self.others.bar(moved) {
            return Vec2::ZERO;
        }
        let walker = &mut *self.walker;
        walker.off_mesh = walker.off_mesh.move_towards(Vec2::ZERO, top_speed * self.seconds);
        let (level, height) = ((to.at + DVec2::from(walker.off_mesh)).as_vec2(), self.transform.position.y);
        let position = Vec3::new(level.x, height, level.y);
        let floor = position.with_y(self.terrain.space.floor_near(position).unwrap_or(height));
        self.transform.position = position.move_towards(floor, (CLIMB_SPEED + top_speed) * self.seconds);
        (walker.spot, walker.located) = (Some(to), Some((self.transform.position, self.terrain.version)));
        moved
    }

    fn off_course(&self, direction: Vec2) -> f32 {
        wrap_degrees(direction.x.atan2(direction.y).to_degrees() - self.transform.yaw)
    }

    /// Gives the degrees turned.
    pub(super) fn turn(&mut self, degrees: f32, top_speed: f32) -> f32 {
        let can_stop_from = (2.0 * TURN_ACCELERATION * degrees.abs()).sqrt();
        let speed =
            (self.walker.turn_speed + TURN_ACCELERATION * self.seconds).min(top_speed).min(can_stop_from);
        let step = (speed * self.seconds).min(degrees.abs()).copysign(degrees);
        (self.walker.turn_speed, self.transform.yaw) = (speed, wrap_degrees(self.transform.yaw + step));
        step
    }
}
