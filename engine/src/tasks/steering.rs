//! Turns a walk or a turn that the game has taken over into a velocity and a yaw.

use glam::{Vec3, Vec3Swizzles};

use super::{Action, Assignment};
use crate::base::{Angles, bearing, wrap_degrees};
use crate::navigation::TURN_SPEED;

/// The rate at which a walker gains and loses speed, in metres a second squared.
const ACCELERATION: f32 = 3.0;
/// The metres by which a walk may miss its end.
const ARRIVED: f32 = 0.03;
/// The degrees by which a turn may miss its end.
const ALIGNED: f32 = 0.5;
/// The metres by which a path may end short of a goal, as it does for a thing on a table.
const NEAR_ENOUGH: f32 = 1.0;
/// The seconds without headway after which a walk fails.
const PATIENCE: f32 = 3.0;

/// What the game is to do with a body in one of its steps.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Steer {
    /// Moves the body along the ground.
    Move {
        /// The level velocity, in metres a second.
        velocity: Vec3,
        /// The body's yaw at the end of the step, in degrees.
        yaw: f32,
    },
    /// Stops the body, and passes this result to [`Simulation::finish`](crate::Simulation::finish).
    Finish(Result<(), &'static str>),
}

/// Carries out one walk or turn for a game that has no locomotion of its own for it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Steering {
    speed: f32,
    last_position: Option<Vec3>,
    blocked_seconds: f32,
}

impl Steering {
    /// The names of the tasks that [`step`](Self::step) carries out, for [`Project::add_task`](crate::Project::add_task).
    pub const TASKS: [&str; 4] = ["walk_to", "follow", "turn_to", "turn_by"];

    /// Returns the next `seconds` of an assignment, for a body with its feet at `position` and this `yaw`, in degrees.
    ///
    /// `corners` are those of the game's path that the body has yet to reach. A game without paths passes the goal alone.
    pub fn step(
        &mut self,
        assignment: &Assignment,
        position: Vec3,
        yaw: f32,
        corners: &[Vec3],
        seconds: f32,
    ) -> Steer {
        let is_following = matches!(assignment.action, Action::Follow(..));
        let turned_to = |wanted: f32, speed: f32| {
            yaw + wrap_degrees(wanted - yaw).clamp(-speed * seconds, speed * seconds)
        };
        let goal = assignment.goal.filter(|_| assignment.action.walks());
        let beyond = goal.map_or(0.0, |goal| (goal - position).xz().length() - assignment.within);
        let legs =
            corners.iter().scan(position, |from, &to| Some((to - std::mem::replace(from, to)).xz().length()));
        let path = legs.sum::<f32>();
        // A goal may be near as the crow flies, and yet behind a wall or on another floor.
        let left = beyond.max(path - assignment.within - NEAR_ENOUGH).min(path);
        let heading = corners.iter().find_map(|&corner| bearing(position, corner));
        if let Some(heading) = heading.filter(|_| goal.is_some() && left > ARRIVED) {
            let moved = self.last_position.replace(position).map(|last| (position - last).xz().length());
            let is_blocked = moved.is_some_and(|moved| moved < 0.1 * self.speed * seconds);
            self.blocked_seconds = if is_blocked { self.blocked_seconds + seconds } else { 0.0 };
            if self.blocked_seconds > PATIENCE && !is_following {
                return Steer::Finish(Err("the way is blocked"));
            }
            let yaw = turned_to(heading, TURN_SPEED);
            let limits = [
                assignment.speed.unwrap_or(1.0) * wrap_degrees(heading - yaw).to_radians().cos().max(0.0),
                self.speed + ACCELERATION * seconds,
                (2.0 * ACCELERATION * left).sqrt(),
                left / seconds,
            ];
            self.speed = limits.into_iter().fold(f32::INFINITY, f32::min);
            return Steer::Move {
                velocity: Angles { yaw: heading, pitch: 0.0 }.direction() * self.speed,
                yaw,
            };
        }
        *self = Self::default();
        let turn_speed = assignment.speed.filter(|_| goal.is_none()).unwrap_or(TURN_SPEED);
        match assignment.yaw.filter(|wanted| wrap_degrees(wanted - yaw).abs() > ALIGNED) {
            _ if beyond > NEAR_ENOUGH && !is_following => Steer::Finish(Err("no path leads there")),
            Some(wanted) => Steer::Move { velocity: Vec3::ZERO, yaw: turned_to(wanted, turn_speed) },
            None if is_following => Steer::Move { velocity: Vec3::ZERO, yaw },
            None => Steer::Finish(Ok(())),
        }
    }
}
