//! One tick of walking or turning, which speeds up and slows down, slides along walls and steers round other agents.

use glam::{DVec2, Vec2, Vec2Swizzles, Vec3};

use super::obstacles::DOOR_RANGE;
use super::state::{Avoidance, Located, StepContext, Walker};
use crate::base::{Heading, wrap_degrees};
use crate::components::{FAR_UPDATE_SECONDS, Transform};
use crate::navigation::navmesh::NavPoint;
use crate::navigation::neighbours::{Closeness, SLIP_AFTER};
use crate::navigation::path_follower::{LOOK_PAST, PathFollower, PlanStatus, SteeringTarget, WalkSettings};
use crate::navigation::tuning::ROOMY_CHECK_SECONDS;

/// The walking acceleration, in metres a second squared.
const ACCELERATION: f32 = 3.5;
/// The default turning speed, in degrees a second.
pub(crate) const TURN_SPEED: f32 = 220.0;
/// The seconds in which the body gets up to the agent's own turning speed.
const TURN_RAMP_SECONDS: f32 = 0.2;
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

/// The speed, in metres a second, at which any corner can be taken.
const CORNER_SPEED: f32 = 1.4;
/// The share of its speed that an agent has when it walks sideways or backwards.
const SIDEWAYS_SPEED: f32 = 0.7;

/// Returns whether a step of this many seconds is a far agent's segment.
fn is_long(seconds: f32) -> bool {
    seconds > FAR_UPDATE_SECONDS / 2.0
}

/// One walker's step in one tick.
pub(super) struct Stride<'a, 'b> {
    pub(super) walker: &'a mut Walker,
    pub(super) transform: &'a mut Transform,
    pub(super) context: StepContext<'b>,
}

impl Stride<'_, '_> {
    /// Takes one step along the path. Returns whether the walker has arrived.
    #[inline(always)]
    pub(super) fn travel(&mut self, follower: &mut PathFollower, here: NavPoint) -> Result<bool, String> {
        let StepContext { nav, neighbours, seconds, .. } = self.context;
        let WalkSettings { speed, carries_on, .. } = follower.settings;
        let top_speed = speed.unwrap_or(self.walker.own_speed());
        let feet = self.transform.position;
        follower.plan_if_due(here, feet, nav, self.context.batch, seconds)?;
        let Some(SteeringTarget { corner, remaining, is_last_leg }) =
            follower.advance(here, top_speed, nav.mesh, seconds, neighbours.is_some() && !is_long(seconds))
        else {
            self.go(here, Vec2::ZERO, top_speed, 0.0, 0.0);
            return Ok(false);
        };
        let to_corner = (corner - here.at).as_vec2();
        let direction = to_corner.normalize_or_zero();
        let to_go = remaining - self.arrival_distance(follower, remaining, is_last_leg);
        let is_planned = follower.status == PlanStatus::Done;
        let is_taken = neighbours.is_some_and(|neighbours| {
            follower
                .end_within(NEAR_END)
                .is_some_and(|end| neighbours.anyone_stands_at((end - here.at).as_vec2()))
        });
        let is_taken = is_taken && is_planned && to_go > 0.0 && !follower.try_another_side(here, feet, nav);
        // A walker that finds its goal taken stops beside the agents that stand there.
        if is_planned
            && (to_go <= 0.0
                || (is_taken
                    && (remaining < 0.75 || follower.stalled > 1.0)
                    && follower.may_stop_short(feet, nav)))
        {
            return Ok(true);
        }
        let is_in_jam_or_chase = follower.is_chasing || self.walker.avoidance.is_among_movers;
        if follower.stalled > if is_in_jam_or_chase { GIVE_UP_AMONG_MOVERS } else { GIVE_UP_ALONE } {
            let cause = if follower.is_chasing { "it cannot catch up" } else { "the way is blocked" };
            return Err(format!("{cause}: it has come no nearer for {:.0} s", follower.stalled));
        }

        // A far agent checks its line to the corner only once it has met a wall, since the check reads many polygons.
        let has_met_wall = std::mem::take(&mut self.walker.has_met_wall);
        follower.has_strayed |= (has_met_wall || !is_long(seconds))
            && self.walker.velocity.perp_dot(to_corner).abs() > STRAYING_SPEED * to_corner.length();
        if let Some(neighbours) = neighbours {
            let aside = self.context.wait_for_turn(follower, here, feet);
            self.walker.avoidance.waiting = aside.map(|aside| (2.0 * aside).clamp_length_max(top_speed));
            self.walker.avoidance.is_near_door = self.is_near_door(top_speed);
            self.context.resolve_stall(follower, neighbours, here, feet);
        }
        let out_of_sweep =
            self.walker.avoidance.is_near_door.then(|| self.context.way_out_of_sweep(feet)).flatten();
        if let Some(way) = out_of_sweep {
            // The walker backs into any queue behind it, and the queue gives way.
            self.walker.avoidance.is_slipping = true;
            let velocity = self
                .walker
                .velocity
                .move_towards(way * SIDEWAYS_SPEED * top_speed, 2.0 * ACCELERATION * seconds);
            self.walker.velocity = self.move_by(here, (velocity * seconds).into(), top_speed) / seconds;
            return Ok(false);
        }
        if let Some(aside) = self.walker.avoidance.waiting {
            follower.reset_progress();
            self.wait(here, aside, direction, top_speed);
            return Ok(false);
        }
        let limit = top_speed.min(self.speed_limit(follower, to_corner, top_speed));
        if carries_on {
            self.go(here, direction * limit, top_speed, remaining, follower.stalled);
            return Ok(is_planned && to_go < FINAL_STEP + top_speed * seconds);
        }
        let speed = limit.min((2.0 * ACCELERATION * to_go.max(0.0)).sqrt());
        if is_last_leg && remaining < FINAL_STEP.max(speed * seconds) {
            let speed = speed.min(self.walker.velocity.length() + ACCELERATION * seconds);
            self.walker.velocity = direction * speed;
            let arrives = speed * seconds >= remaining;
            let step = if arrives { corner - here.at } else { (self.walker.velocity * seconds).into() };
            self.move_by(here, step, top_speed);
            return Ok(arrives && is_planned);
        }
        self.go(here, direction * speed, top_speed, remaining, follower.stalled);
        let walker = &mut *self.walker;
        walker.velocity = walker.velocity.clamp_length_max(
            speed
                .max(walker.velocity.length() - 2.0 * ACCELERATION * seconds)
                .min((2.0 * ACCELERATION * to_go.max(0.0)).sqrt()),
        );
        let braking = top_speed * (top_speed / (2.0 * ACCELERATION) + 4.5 * ROOMY_CHECK_SECONDS);
        walker.is_cruising = walker.velocity.distance_squared(direction * top_speed) < 1e-5
            && walker.avoidance.sidestep.or(walker.avoidance.velocity).is_none()
            && !walker.avoidance.is_near_door
            && walker.turn_speed < 10.0
            && walker.yaw_held_for == 0.0
            && to_corner.length().min(to_go) > LOOK_PAST as f32 + braking
            && follower.status == PlanStatus::Done
            && walker.nav_point.is_some_and(|it| nav.mesh.is_level(it))
            && (self.transform.position.y, walker.off_mesh) == (0.0, Vec2::ZERO);
        Ok(false)
    }

    /// Takes one step of an agent that has no path: the player, or an agent that only gives way.
    pub(super) fn steer(&mut self, here: NavPoint) {
        let Walker { is_player, steering, .. } = *self.walker;
        let walk_speed = self.walker.own_speed();
        if self.context.neighbours.is_some() {
            self.walker.avoidance.is_near_door = self.is_near_door(walk_speed);
        }
        self.go(here, if is_player { steering * walk_speed } else { Vec2::ZERO }, walk_speed, 0.0, 0.0);
    }

    fn is_near_door(&self, speed: f32) -> bool {
        !self
            .context
            .doorways
            .near(self.transform.position, DOOR_RANGE + speed * FAR_UPDATE_SECONDS)
            .is_empty()
    }

    /// Returns the metres short of its goal at which the walker stops. Being near does not count through a wall.
    #[inline(always)]
    fn arrival_distance(&self, follower: &PathFollower, remaining: f32, is_last_leg: bool) -> f32 {
        let within = follower.settings.within;
        let is_walled = || {
            let chest = Vec3::Y * 0.8 * self.walker.body.height;
            let end = follower.end().map(|end| Vec3::new(end.at.x as f32, end.height, end.at.y as f32));
            end.is_some_and(|end| {
                self.context.nav.space.is_walled(self.transform.position + chest, end + chest, &[])
            })
        };
        if within > 0.0 && !is_last_leg && remaining < within + 1.0 && is_walled() { 0.0 } else { within }
    }

    /// Returns the speed from which the walker can still stop at a closed door, or slow down for the next corner.
    #[inline(always)]
    fn speed_limit(&mut self, follower: &mut PathFollower, to_corner: Vec2, top_speed: f32) -> f32 {
        let from_which =
            |speed: f32, metres: f32| (speed * speed + 2.0 * ACCELERATION * metres.max(0.0)).sqrt();
        let mut limit = top_speed;
        if top_speed > CORNER_SPEED
            && from_which(CORNER_SPEED, to_corner.length() - LOOK_PAST as f32) < top_speed
        {
            let onward = follower.direction_after_corner();
            let straightness =
                if onward == Vec2::ZERO { 1.0 } else { onward.dot(to_corner.normalize_or_zero()).max(0.0) };
            let in_corner = CORNER_SPEED + (top_speed - CORNER_SPEED) * straightness.powi(4);
            limit = from_which(in_corner, to_corner.length() - LOOK_PAST as f32);
        }
        if self.walker.avoidance.is_near_door
            && let Some(metres) = self.context.metres_to_closed_door(follower, self.transform.position)
        {
            limit = limit.min(from_which(0.0, metres));
            if metres < 0.3 {
                follower.reset_progress();
            }
        }
        limit
    }

    /// Moves a walker that waits for its turn out of the way. The walker keeps facing the way that it wants to go.
    fn wait(&mut self, here: NavPoint, aside: Vec2, facing: Vec2, top_speed: f32) {
        let is_held = self.walker.yaw_held_for > 0.0;
        self.walker.yaw_held_for = self.walker.yaw_held_for.max(f32::MIN_POSITIVE);
        self.go(here, aside, top_speed, 0.0, 0.0);
        if !is_held && facing != Vec2::ZERO {
            self.turn(wrap_degrees(Heading::yaw_of(facing) - self.transform.yaw), self.walker.top_turn_speed);
        }
    }

    /// Steers round the neighbours at a velocity near `wanted`, and takes the step.
    #[inline(always)]
    fn go(&mut self, here: NavPoint, wanted: Vec2, top_speed: f32, remaining: f32, stalled: f32) {
        let StepContext { nav, neighbours, seconds, .. } = self.context;
        if let Some(neighbours) = neighbours {
            let heading = wanted.normalize_or_zero();
            let before = self.walker.avoidance.sidestep.map_or(0.0, |turn| turn.y);
            let detour =
                self.context.detour(neighbours, here, heading, remaining, before).map(Vec2::from_angle);
            let has_room = |turn: &Vec2| {
                let probe = DVec2::from(turn.rotate(heading) * SIDESTEP_CLEARANCE);
                is_long(seconds)
                    || self.walker.clearance > SIDESTEP_CLEARANCE
                    || nav.mesh.raycast(here, here.at + probe).1.is_none()
            };
            let sidestep = || {
                let radians =
                    neighbours.sidestep(wanted, if self.walker.is_player { f32::MAX } else { remaining });
                (radians != 0.0).then(|| Heading::of(radians.to_degrees()).0.yx()).filter(has_room)
            };
            self.walker.avoidance = Avoidance {
                closeness: neighbours.closeness(top_speed * ROOMY_CHECK_SECONDS),
                sidestep: detour.or_else(sidestep),
                velocity: None,
                is_slipping: stalled > SLIP_AFTER,
                is_among_movers: neighbours.anyone_on_the_move(),
                ..self.walker.avoidance
            };
            if self.walker.avoidance.waiting.is_some() && self.walker.avoidance.closeness == Closeness::Roomy
            {
                self.walker.avoidance.closeness = Closeness::Close;
            }
        }
        let wanted = self.walker.avoidance.sidestep.map_or(wanted, |turn| turn.rotate(wanted));
        let direction = wanted.normalize_or_zero();
        let is_yaw_held = self.walker.yaw_held_for > 0.0;
        // People walk sideways only if they must, so the speed grows as the body turns towards the direction of travel.
        let least_share = if is_yaw_held { SIDEWAYS_SPEED } else { 0.0 };
        let lined_up = wanted * direction.dot(Heading::of(self.transform.yaw).0).max(least_share);
        if let Some(neighbours) = neighbours {
            self.walker.avoidance.velocity =
                neighbours.avoid(self.walker.velocity, lined_up, top_speed, stalled);
        }
        let chosen = self.walker.avoidance.velocity.unwrap_or(lined_up);
        self.walker.velocity = self.walker.velocity.move_towards(chosen, ACCELERATION * seconds);
        if wanted != Vec2::ZERO && !is_yaw_held {
            let facing = Heading::yaw_of(direction * top_speed / 2.0 + self.walker.velocity);
            self.turn(wrap_degrees(facing - self.transform.yaw), self.walker.top_turn_speed);
        }
        let step = self.walker.velocity * seconds;
        if step != Vec2::ZERO {
            self.walker.velocity = self.move_by(here, step.into(), top_speed) / seconds;
        }
    }

    /// Takes as much of a step as walls, doors and standing agents allow, and returns the offset moved.
    #[inline(always)]
    fn move_by(&mut self, from: NavPoint, step: DVec2, top_speed: f32) -> Vec2 {
        let StepContext { nav, neighbours, seconds, .. } = self.context;
        let walker = &mut *self.walker;
        let (to, clearance) = match walker.clearance - step.as_vec2().length() {
            clearance @ 1e-3.. => (from.moved_by(step), clearance),
            _ => {
                let to = nav.mesh.slide(from, step);
                walker.has_met_wall |= to.at != from.at + step;
                // A far agent's next step is longer than almost any clearance.
                (to, if is_long(seconds) { 0.0 } else { nav.mesh.clearance_at(to) })
            }
        };
        let moved = (to.at - from.at).as_vec2();
        let position = &mut self.transform.position;
        if neighbours
            .is_some_and(|neighbours| neighbours.blocks_step(moved, seconds, walker.avoidance.is_slipping))
            || (walker.avoidance.is_near_door && self.context.is_barred_by_door(*position, moved))
        {
            return Vec2::ZERO;
        }
        if walker.off_mesh == Vec2::ZERO && position.y == 0.0 && nav.mesh.is_level(to) {
            *position = Vec3::new(to.at.x as f32, 0.0, to.at.y as f32);
        } else {
            walker.off_mesh = walker.off_mesh.move_towards(Vec2::ZERO, top_speed * seconds);
            let level = (to.at + DVec2::from(walker.off_mesh)).as_vec2();
            let above = Vec3::new(level.x, position.y, level.y);
            // An agent that is off the navmesh may be in a piece of furniture, and must not climb onto that.
            let on_mesh = Vec3::new(to.at.x as f32, position.y, to.at.y as f32);
            let floor = if nav.mesh.is_on_ground(to) {
                Some(nav.mesh.rough_height(to))
            } else {
                nav.floor_near(on_mesh)
            };
            let floor = above.with_y(floor.unwrap_or(position.y));
            *position = above.move_towards(floor, (CLIMB_SPEED + top_speed) * seconds);
        }
        walker.nav_point = Some(to);
        walker.clearance = clearance;
        walker.located =
            Some(Located { position: *position, mesh_id: nav.mesh_id, revision: nav.mesh.revision });
        moved
    }

    /// Turns the body by up to `degrees`, and returns the degrees turned.
    pub(super) fn turn(&mut self, degrees: f32, top_speed: f32) -> f32 {
        let acceleration = self.walker.top_turn_speed / TURN_RAMP_SECONDS;
        let can_stop_from = (2.0 * acceleration * degrees.abs()).sqrt();
        let speed =
            (self.walker.turn_speed + acceleration * self.context.seconds).min(top_speed).min(can_stop_from);
        let step = (speed * self.context.seconds).min(degrees.abs()).copysign(degrees);
        self.walker.turn_speed = speed;
        self.transform.yaw = wrap_degrees(self.transform.yaw + step);
        step
    }
}
