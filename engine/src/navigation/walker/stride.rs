//! One tick of walking or turning, which speeds up and slows down, slides along walls and steers round other agents.

use glam::{DVec2, Vec2, Vec2Swizzles, Vec3};

use super::Walker;
use crate::base::{Heading, wrap_degrees};
use crate::components::Transform;
use crate::navigation::navmesh::NavPoint;
use crate::navigation::neighbours::{Closeness, Neighbours};
use crate::navigation::path_follower::{LOOK_PAST, PathFollower, SteeringTarget};
use crate::navigation::tuning::{FAR_CHECK_SECONDS, ROOMY_CHECK_SECONDS};
use crate::navigation::{NavQuery, WalkSettings};

/// The walking acceleration, in metres a second squared.
const ACCELERATION: f32 = 3.5;
/// The default turning speed, in degrees a second.
pub(in crate::navigation) const TURN_SPEED: f32 = 220.0;
/// The turning acceleration, in degrees a second squared.
const TURN_ACCELERATION: f32 = 1100.0;
/// The speed in metres a second at which the feet rise or drop to a stair, on top of the walking speed.
const CLIMB_SPEED: f32 = 2.5;
/// The last metres of a path, which the agent walks straight at the goal without turning to face the goal.
const FINAL_STEP: f32 = 0.15;
/// A walker checks whether an agent stands at its goal once the path beyond the next corner is at most these metres.
const NEAR_END: f32 = 4.0;
/// The sideways speed in metres a second above which a walker may lose its straight line to the next corner.
const STRAYING_SPEED: f32 = 0.05;
/// The metres that must be free of walls in the direction of a sidestep.
const SIDESTEP_CLEARANCE: f32 = 0.5;
/// The seconds without progress after which a walk fails, if no neighbour is moving.
const GIVE_UP_ALONE: f32 = 6.0;
/// The seconds without progress after which a walk fails in a jam or a chase.
const GIVE_UP_AMONG_MOVERS: f32 = 30.0;

/// How a walker decided to avoid its neighbours when it last checked them. The decision holds until the next check.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::navigation) struct Avoidance {
    pub(in crate::navigation) closeness: Closeness,
    /// The rotation by which the walker turns aside, as a cosine and a sine.
    sidestep: Option<Vec2>,
    /// The velocity that replaces the wanted velocity, if the wanted velocity would cause a collision.
    velocity: Option<Vec2>,
    is_among_movers: bool,
}

/// The context of one walker's step in one tick.
pub(super) struct Stride<'a> {
    pub(super) walker: &'a mut Walker,
    pub(super) transform: &'a mut Transform,
    pub(super) nav: NavQuery<'a>,
    /// The walker's neighbours, if the walker checks them in this tick.
    pub(super) neighbours: Option<&'a Neighbours>,
    pub(super) seconds: f32,
}

impl Stride<'_> {
    /// Takes one step along the path. Returns whether the walker has arrived.
    #[inline(always)]
    pub(super) fn travel(
        &mut self,
        follower: &mut PathFollower,
        nav_point: NavPoint,
    ) -> Result<bool, String> {
        let WalkSettings { speed, within, carries_on } = follower.settings;
        let top_speed = speed.unwrap_or(self.walker.walk_speed);
        let feet = self.transform.position;
        let SteeringTarget { corner, remaining, is_last_leg } = follower.advance(
            nav_point,
            feet,
            top_speed,
            self.nav,
            self.seconds,
            self.neighbours.is_some(),
        )?;
        let to_corner = (corner - nav_point.at).as_vec2();
        let to_go = remaining - within;
        let is_taken = self.neighbours.is_some_and(|neighbours| {
            follower
                .end_within(NEAR_END)
                .is_some_and(|end| neighbours.anyone_stands_at((end - nav_point.at).as_vec2()))
        });
        if is_taken && to_go > 0.0 && follower.try_another_side(nav_point, feet, self.nav) {
            return self.travel_again(follower, nav_point);
        }
        // A walker that finds its goal taken stops beside the agents that stand there.
        if to_go <= 0.0 || (is_taken && (remaining < 0.75 || follower.stalled > 1.0)) {
            return Ok(true);
        }
        let is_in_jam_or_chase = follower.is_chasing || self.walker.avoidance.is_among_movers;
        if follower.stalled > if is_in_jam_or_chase { GIVE_UP_AMONG_MOVERS } else { GIVE_UP_ALONE } {
            let cause = if follower.is_chasing { "it cannot catch up" } else { "the way is blocked" };
            return Err(format!("{cause}: it has come no nearer for {:.0} s", follower.stalled));
        }

        follower.has_strayed |=
            self.walker.velocity.perp_dot(to_corner).abs() > STRAYING_SPEED * to_corner.length();
        if carries_on {
            self.go(
                nav_point,
                to_corner.normalize_or_zero() * top_speed,
                top_speed,
                remaining,
                follower.stalled,
            );
            return Ok(to_go < FINAL_STEP + top_speed * self.seconds);
        }
        let speed = top_speed.min((2.0 * ACCELERATION * to_go).sqrt());
        if is_last_leg && remaining < FINAL_STEP.max(speed * self.seconds) {
            let speed = speed.min(self.walker.velocity.length() + ACCELERATION * self.seconds);
            self.walker.velocity = to_corner.normalize_or_zero() * speed;
            let arrives = speed * self.seconds >= remaining;
            self.move_by(
                nav_point,
                if arrives { corner - nav_point.at } else { (self.walker.velocity * self.seconds).into() },
                top_speed,
            );
            return Ok(arrives);
        }
        self.go(nav_point, to_corner.normalize_or_zero() * speed, top_speed, remaining, follower.stalled);
        let Self { walker, transform, .. } = self;
        walker.velocity = walker.velocity.clamp_length_max(speed);
        let braking = top_speed * (top_speed / (2.0 * ACCELERATION) + 1.5 * FAR_CHECK_SECONDS);
        walker.is_cruising = walker.velocity.distance_squared(to_corner.normalize_or_zero() * top_speed)
            < 1e-5
            && walker.avoidance.sidestep.or(walker.avoidance.velocity).is_none()
            && walker.turn_speed < 10.0
            && to_corner.length().min(to_go) > LOOK_PAST as f32 + braking
            && self.nav.mesh.is_level
            && (transform.position.y, walker.off_mesh) == (0.0, Vec2::ZERO);
        Ok(false)
    }

    #[cold]
    fn travel_again(&mut self, follower: &mut PathFollower, nav_point: NavPoint) -> Result<bool, String> {
        self.travel(follower, nav_point)
    }

    #[inline(always)]
    pub(super) fn go(
        &mut self,
        nav_point: NavPoint,
        wanted: Vec2,
        top_speed: f32,
        remaining: f32,
        stalled: f32,
    ) {
        if let Some(neighbours) = self.neighbours {
            let has_room = |turn: &Vec2| {
                let probe = DVec2::from(turn.rotate(wanted).normalize_or_zero() * SIDESTEP_CLEARANCE);
                self.walker.clearance > SIDESTEP_CLEARANCE
                    || self.nav.mesh.raycast(nav_point, nav_point.at + probe).1.is_none()
            };
            let radians = neighbours.sidestep(wanted, remaining);
            self.walker.avoidance = Avoidance {
                closeness: neighbours.closeness(top_speed * ROOMY_CHECK_SECONDS),
                sidestep: (radians != 0.0).then(|| Heading::of(radians.to_degrees()).0.yx()).filter(has_room),
                velocity: None,
                is_among_movers: neighbours.anyone_on_the_move(),
            };
        }
        let wanted = self.walker.avoidance.sidestep.map_or(wanted, |turn| turn.rotate(wanted));
        let direction = wanted.normalize_or_zero();
        // People do not walk sideways, so the speed grows as the body turns towards the direction of travel.
        let lined_up = wanted * direction.dot(Heading::of(self.transform.yaw).0).max(0.0);
        if let Some(neighbours) = self.neighbours {
            self.walker.avoidance.velocity =
                neighbours.avoid(self.walker.velocity, lined_up, top_speed, stalled);
        }
        let chosen = self.walker.avoidance.velocity.unwrap_or(lined_up);
        self.walker.velocity = self.walker.velocity.move_towards(chosen, ACCELERATION * self.seconds);
        if wanted != Vec2::ZERO {
            let facing = Heading::yaw_of(direction * top_speed / 2.0 + self.walker.velocity);
            self.turn(wrap_degrees(facing - self.transform.yaw), TURN_SPEED);
        }
        let step = self.walker.velocity * self.seconds;
        if step != Vec2::ZERO {
            self.walker.velocity = self.move_by(nav_point, step.into(), top_speed) / self.seconds;
        }
    }

    /// Takes as much of a step as walls and standing agents allow, and returns the offset moved.
    #[inline(always)]
    fn move_by(&mut self, from: NavPoint, step: DVec2, top_speed: f32) -> Vec2 {
        let Self { walker, nav, .. } = self;
        let (to, clearance) = match walker.clearance - step.as_vec2().length() {
            clearance @ 1e-3.. => (from.moved_by(step), clearance),
            _ => {
                let to = nav.mesh.slide(from, step);
                (to, nav.mesh.clearance_at(to))
            }
        };
        let moved = (to.at - from.at).as_vec2();
        if self.neighbours.is_some_and(|neighbours| neighbours.blocks_step(moved)) {
            return Vec2::ZERO;
        }
        let height = self.transform.position.y;
        let position = &mut self.transform.position;
        if walker.off_mesh == Vec2::ZERO && nav.mesh.is_level && height == 0.0 {
            *position = Vec3::new(to.at.x as f32, 0.0, to.at.y as f32);
        } else {
            walker.off_mesh = walker.off_mesh.move_towards(Vec2::ZERO, top_speed * self.seconds);
            let level = (to.at + DVec2::from(walker.off_mesh)).as_vec2();
            let above = Vec3::new(level.x, height, level.y);
            let floor = above.with_y(nav.space.floor_near(above).unwrap_or(height));
            *position = above.move_towards(floor, (CLIMB_SPEED + top_speed) * self.seconds);
        }
        walker.nav_point = Some(to);
        walker.clearance = clearance;
        walker.located = Some((*position, nav.version));
        moved
    }

    /// Turns the body by up to `degrees`, and returns the degrees turned.
    pub(super) fn turn(&mut self, degrees: f32, top_speed: f32) -> f32 {
        let can_stop_from = (2.0 * TURN_ACCELERATION * degrees.abs()).sqrt();
        let speed =
            (self.walker.turn_speed + TURN_ACCELERATION * self.seconds).min(top_speed).min(can_stop_from);
        let step = (speed * self.seconds).min(degrees.abs()).copysign(degrees);
        self.walker.turn_speed = speed;
        self.transform.yaw = wrap_degrees(self.transform.yaw + step);
        step
    }
}
