//! The movement of an agent that the game moves. The engine only measures that movement.

use glam::{Vec2, Vec3, Vec3Swizzles};
use hecs::{Query, With, World};
use serde::{Deserialize, Serialize};

use super::neighbours::MoveState;
use super::seating::Seating;
use super::walker::TURN_SPEED;
use crate::base::{Clock, Heading, Tick, Workers, for_each_agent, wrap_degrees};
use crate::components::{EyeOffset, Far, Near, Posture, Speed, Transform, due_agents};

/// The distance in metres at which a corner counts as reached.
const AT_CORNER: f32 = 0.3;
/// The distance in metres within which walking away from a corner counts as passing the corner.
const NEAR_CORNER: f32 = 1.5;

/// An agent with `driver: Host` has this component in place of a `Walker`.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct HostMovement {
    /// The walking speed in metres a second. The game gets this speed with each walk that it is to carry out.
    pub(crate) walk_speed: f32,
    /// The offset from the feet to the eyes, in the body's space, if the game has set one.
    pub(crate) eyes: Option<Vec3>,
    pub(super) velocity: Vec2,
    /// The measured turning speed, in degrees a second to the left.
    pub(super) turn_speed: f32,
    /// The corners that are still to come, with the next corner last.
    route: Vec<Vec3>,
    /// Whether the route was set for this tick, in which case no corner is dropped.
    has_new_route: bool,
    last: Option<Transform>,
    measured: Option<Tick>,
}

impl HostMovement {
    pub(crate) fn new(walk_speed: f32) -> Self {
        Self { walk_speed, ..Self::default() }
    }

    pub(crate) fn set_route(&mut self, corners: &[Vec3]) {
        self.route.clear();
        self.route.extend(corners.iter().rev());
        self.has_new_route = true;
    }

    /// Keeps a teleport from being measured as speed.
    pub(crate) fn note_teleport(&mut self) {
        self.last = None;
        if !self.has_new_route {
            self.route.clear();
        }
    }

    /// Moves the last measured transform with the agent's parent, so that being carried is not measured as walking.
    pub(crate) fn carry(&mut self, before: Transform, now: Transform) {
        self.last = self.last.map(|last| now.to_world(before.to_local(last)));
    }

    pub(super) fn route(&self) -> impl Iterator<Item = Vec3> {
        self.route.iter().rev().copied()
    }

    fn measure(&mut self, transform: Transform, seconds: f32) {
        if let Some(last) = self.last.replace(transform) {
            self.velocity = (transform.position - last.position).xz() / seconds;
            self.turn_speed =
                (wrap_degrees(transform.yaw - last.yaw) / seconds).clamp(-TURN_SPEED, TURN_SPEED);
        }
        let is_passed = |corner: &mut Vec3| {
            let way = (*corner - transform.position).xz();
            way.length() < if way.dot(self.velocity) < 0.0 { NEAR_CORNER } else { AT_CORNER }
        };
        if !std::mem::take(&mut self.has_new_route) {
            self.route.pop_if(is_passed);
        }
    }
}

#[derive(Query)]
struct HostAgent<'a> {
    host: &'a mut HostMovement,
    move_state: &'a mut MoveState,
    seating: &'a mut Seating,
    transform: &'a mut Transform,
    speed: &'a mut Speed,
    eye_offset: &'a mut EyeOffset,
    posture: &'a mut Posture,
}

/// Measures the speed of each agent that the game moves, and places its eyes.
pub(super) fn measure_host_agents(world: &World, threads: Option<&Workers>, clock: Clock) {
    for_each_agent::<With<HostAgent<'_>, &Near>>(world, threads, |agent| agent.measure(clock));
    due_agents(&mut world.query::<Far<HostAgent<'_>>>(), clock).for_each(|agent| agent.measure(clock));
}

impl HostAgent<'_> {
    fn measure(self, clock: Clock) {
        let Self { host, move_state, seating, transform, speed, eye_offset, posture } = self;
        let last = host.measured.replace(clock.now());
        let seconds = last.map_or(clock.seconds_per_tick(), |tick| clock.seconds_since(tick));
        *posture = seating.step(transform, seconds);
        *eye_offset = EyeOffset::upright(seating.eye_height - posture.lowered);
        if let Some(eyes) = host.eyes {
            *eye_offset = EyeOffset { height: eyes.y, lean: Heading::of(transform.yaw).to_world(eyes).xz() };
            posture.lowered = seating.eye_height - eyes.y;
        }
        if seating.seat.is_some() {
            host.velocity = Vec2::ZERO;
            host.turn_speed = 0.0;
        } else {
            host.measure(*transform, seconds);
        }
        *speed = Speed(host.velocity.length());
        *move_state = MoveState { velocity: host.velocity, ..MoveState::default() };
    }
}
