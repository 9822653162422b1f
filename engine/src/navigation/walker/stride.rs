//! One tick of walking or turning: easing in and out, along walls and round others.

use glam::{DVec2, Vec2, Vec2Swizzles, Vec3};

use super::Walker;
use crate::base::{Heading, wrap_degrees};
use crate::components::Transform;
use crate::navigation::navmesh::NavPoint;
use crate::navigation::neighbours::{Closeness, Neighbours};
use crate::navigation::path_follower::{Bearing, LOOK_PAST, PathFollower};
use crate::navigation::tuning::{FAR_LOOKS, ROOMY_LOOKS};
use crate::navigation::{NavQuery, WalkSettings};

/// Metres a second squared.
const ACCELERATION: f32 = 3.5;
/// Degrees a second.
pub(in crate::navigation) const TURN_SPEED: f32 = 220.0;
/// Degrees a second squared.
const TURN_ACCELERATION: f32 = 1100.0;
/// Metres a second at which the feet rise or drop to a stair, on top of the walking speed.
const CLIMB_SPEED: f32 = 2.5;
/// The last metres, which are walked straight at the goal without turning to it.
const FINAL_STEP: f32 = 0.15;
/// Metres of path beyond the next corner within which it minds who stands at the end.
const NEAR_END: f32 = 4.0;
/// Metres a second across its way at which it may come to lose sight of the next corner.
const STRAYING: f32 = 0.05;
/// Metres to the side that must be free of walls for it to bear off.
const ELBOW_ROOM: f32 = 0.5;
/// Seconds without progress after which a walk is blocked: alone, and in a jam or a chase.
const GIVE_UP_ALONE: f32 = 6.0;
const GIVE_UP_AMONG_MOVERS: f32 = 30.0;

/// What a walker made of the others when it last looked round. It keeps to that until it looks again.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::navigation) struct Dodge {
    pub(in crate::navigation) closeness: Closeness,
    /// The turn by which it bears off, as its cosine and sine.
    sidestep: Option<Vec2>,
    /// In place of the one that it wants.
    velocity: Option<Vec2>,
    is_among_movers: bool,
}

/// One walker in one tick.
pub(super) struct Stride<'a> {
    pub(super) walker: &'a mut Walker,
    pub(super) transform: &'a mut Transform,
    pub(super) nav: NavQuery<'a>,
    /// If it looks round in this tick.
    pub(super) others: Option<&'a Neighbours>,
    pub(super) seconds: f32,
}

impl Stride<'_> {
    /// Gives whether it has arrived.
    #[inline(always)]
    pub(super) fn travel(&mut self, follower: &mut PathFollower, spot: NavPoint) -> Result<bool, String> {
        let WalkSettings { speed, within, carries_on } = follower.manner;
        let (top_speed, feet) = (speed.unwrap_or(self.walker.walk_speed), self.transform.position);
        let Bearing { corner, remaining, is_last_leg } =
            follower.advance((spot, feet), top_speed, self.nav, (self.seconds, self.others.is_some()))?;
        let (way, to_go) = ((corner - spot.at).as_vec2(), remaining - within);
        let is_taken = self.others.is_some_and(|others| {
            follower
                .end_within(NEAR_END)
                .is_some_and(|end| others.anyone_stands_at((end - spot.at).as_vec2()))
        });
        if is_taken && to_go > 0.0 && follower.try_another_side(spot, feet, self.nav) {
            return self.travel_again(follower, spot);
        }
        // Whoever finds the place taken stops beside the others.
        if to_go <= 0.0 || (is_taken && (remaining < 0.75 || follower.stalled > 1.0)) {
            return Ok(true);
        }
        let busy = follower.is_chasing || self.walker.dodge.is_among_movers;
        if follower.stalled > if busy { GIVE_UP_AMONG_MOVERS } else { GIVE_UP_ALONE } {
            let cause = if follower.is_chasing { "it cannot catch up" } else { "the way is blocked" };
            return Err(format!("{cause}: it has come no nearer for {:.0} s", follower.stalled));
        }

        follower.has_strayed |= self.walker.velocity.perp_dot(way).abs() > STRAYING * way.length();
        if carries_on {
            self.go(spot, way.normalize_or_zero() * top_speed, top_speed, remaining, follower.stalled);
            return Ok(to_go < FINAL_STEP + top_speed * self.seconds);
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
            return Ok(arrives);
        }
        self.go(spot, way.normalize_or_zero() * speed, top_speed, remaining, follower.stalled);
        let Self { walker, transform, .. } = self;
        walker.velocity = walker.velocity.clamp_length_max(speed);
        let braking = top_speed * (top_speed / (2.0 * ACCELERATION) + 1.5 * FAR_LOOKS);
        walker.is_cruising = walker.velocity.distance_squared(way.normalize_or_zero() * top_speed) < 1e-5
            && walker.dodge.sidestep.or(walker.dodge.velocity).is_none()
            && walker.turn_speed < 10.0
            && way.length().min(to_go) > LOOK_PAST as f32 + braking
            && self.nav.mesh.is_level
            && (transform.position.y, walker.off_mesh) == (0.0, Vec2::ZERO);
        Ok(false)
    }

    #[cold]
    fn travel_again(&mut self, follower: &mut PathFollower, spot: NavPoint) -> Result<bool, String> {
        self.travel(follower, spot)
    }

    #[inline(always)]
    pub(super) fn go(&mut self, spot: NavPoint, wanted: Vec2, top_speed: f32, remaining: f32, stalled: f32) {
        if let Some(others) = self.others {
            let has_room = |turn: &Vec2| {
                let probe = DVec2::from(turn.rotate(wanted).normalize_or_zero() * ELBOW_ROOM);
                self.walker.room > ELBOW_ROOM || self.nav.mesh.cast(spot, spot.at + probe).1.is_none()
            };
            let radians = others.sidestep(wanted, remaining);
            self.walker.dodge = Dodge {
                closeness: others.closeness(top_speed * ROOMY_LOOKS),
                sidestep: (radians != 0.0).then(|| Heading::of(radians.to_degrees()).0.yx()).filter(has_room),
                velocity: None,
                is_among_movers: others.anyone_on_the_move(),
            };
        }
        let wanted = self.walker.dodge.sidestep.map_or(wanted, |turn| turn.rotate(wanted));
        let direction = wanted.normalize_or_zero();
        // Nobody strides sideways: speed comes as the body lines up.
        let lined_up = wanted * direction.dot(Heading::of(self.transform.yaw).0).max(0.0);
        if let Some(others) = self.others {
            self.walker.dodge.velocity = others.avoid(self.walker.velocity, lined_up, top_speed, stalled);
        }
        let chosen = self.walker.dodge.velocity.unwrap_or(lined_up);
        self.walker.velocity = self.walker.velocity.move_towards(chosen, ACCELERATION * self.seconds);
        if wanted != Vec2::ZERO {
            let facing = Heading::yaw_of(direction * top_speed / 2.0 + self.walker.velocity);
            self.turn(wrap_degrees(facing - self.transform.yaw), TURN_SPEED);
        }
        let step = self.walker.velocity * self.seconds;
        if step != Vec2::ZERO {
            self.walker.velocity = self.place(spot, step.into(), top_speed) / self.seconds;
        }
    }

    /// Takes as much of a step as walls and bystanders allow, and gives that much.
    #[inline(always)]
    fn place(&mut self, from: NavPoint, step: DVec2, top_speed: f32) -> Vec2 {
        let Self { walker, nav, .. } = self;
        let (to, room) = match walker.room - step.as_vec2().length() {
            room @ 1e-3.. => (from.moved_by(step), room),
            _ => {
                let to = nav.mesh.slide(from, step);
                (to, nav.mesh.room_at(to))
            }
        };
        let moved = (to.at - from.at).as_vec2();
        if self.others.is_some_and(|others| others.bar(moved)) {
            return Vec2::ZERO;
        }
        let (height, position) = (self.transform.position.y, &mut self.transform.position);
        if walker.off_mesh == Vec2::ZERO && nav.mesh.is_level && height == 0.0 {
            *position = Vec3::new(to.at.x as f32, 0.0, to.at.y as f32);
        } else {
            walker.off_mesh = walker.off_mesh.move_towards(Vec2::ZERO, top_speed * self.seconds);
            let level = (to.at + DVec2::from(walker.off_mesh)).as_vec2();
            let above = Vec3::new(level.x, height, level.y);
            let floor = above.with_y(nav.space.floor_near(above).unwrap_or(height));
            *position = above.move_towards(floor, (CLIMB_SPEED + top_speed) * self.seconds);
        }
        (walker.spot, walker.room, walker.located) = (Some(to), room, Some((*position, nav.version)));
        moved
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
