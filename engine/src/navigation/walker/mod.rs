//! The movement of an agent that the engine walks: its current order, and its place on the navmesh.

mod stride;

use glam::{DVec2, Vec2, Vec3, Vec3Swizzles};

use super::navmesh::NavPoint;
use super::neighbours::{MoveState, Neighbours};
use super::path_follower::PathFollower;
use super::{Goal, NavQuery, WalkSettings};
use crate::base::Rng;
use crate::components::{Speed, Transform};
use crate::config::{Value, ValueParser};

pub(super) use stride::TURN_SPEED;
use stride::{Avoidance, Stride};

/// Who moves an agent.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Driver {
    #[default]
    Engine,
    /// The engine moves the agent by its tasks, and otherwise by the player's steering.
    Player,
    Host,
}

pub(crate) struct AnyDriver;

impl ValueParser for AnyDriver {
    type Value = Driver;

    fn read(&self, value: Value<'_>) -> Option<Driver> {
        let (title, fields) = value.variant(&["Engine", "Player", "Host"])?;
        fields.finish();
        Some(match title {
            "Player" => Driver::Player,
            "Host" => Driver::Host,
            _ => Driver::Engine,
        })
    }
}

#[derive(Debug, Default)]
enum Order {
    #[default]
    None,
    Walk(PathFollower),
    /// A walk to a random point. The path is planned in the walk's first step, and so on any thread.
    Roam(Roam),
    /// A turn on the spot, with the degrees to the left that are still to turn, and the speed in degrees a second.
    Turn(f32, f32),
    Failed(String),
}

/// A walk to a random point within `radius` metres of `home`.
#[derive(Debug)]
pub(crate) struct Roam {
    pub(crate) home: Vec3,
    pub(crate) radius: f32,
    pub(crate) random: Rng,
    pub(crate) manner: WalkSettings,
}

impl Roam {
    fn follower(&mut self, start: NavPoint, nav: NavQuery<'_>) -> Result<PathFollower, String> {
        let found = nav.random_nav_point(start, self.home, self.radius, &mut self.random);
        let (end, point) = found
            .ok_or_else(|| format!("it found nowhere to go within {} m of where it began", self.radius))?;
        PathFollower::between(start, end, Goal::Point(point), self.manner, nav)
    }
}

#[derive(Debug, Default)]
pub(crate) struct Walker {
    /// Whether the player steers the agent while no task moves it.
    pub(crate) is_player: bool,
    pub(crate) walk_speed: f32,
    /// The direction on the ground in which the player steers. Its length is at most 1.
    pub(crate) steering: Vec2,
    /// Whether the agent is following something. It then steps aside for walkers even while it has nowhere to go.
    pub(crate) is_following: bool,
    pub(super) velocity: Vec2,
    order: Order,
    turn_speed: f32,

    /// The agent's place on the navmesh. It is in `f64`, or small steps far from the origin would be rounded away.
    nav_point: Option<NavPoint>,
    /// The metres that the agent can move from `nav_point` without a navmesh query.
    clearance: f32,
    pub(super) avoidance: Avoidance,
    /// Whether the agent walks straight on at full speed, with nothing to react to before it next checks its
    /// neighbours.
    is_cruising: bool,
    /// The offset from `nav_point` to an agent that was put off the navmesh. The offset shrinks as the agent walks.
    off_mesh: Vec2,
    /// The position and the navmesh version for which `nav_point` is valid.
    located: Option<(Vec3, u32)>,
}

impl Walker {
    pub(crate) fn new(walk_speed: f32, is_player: bool) -> Self {
        Self { walk_speed, is_player, ..Self::default() }
    }

    pub(crate) fn set_is_player(&mut self, is_player: bool) {
        if std::mem::replace(&mut self.is_player, is_player) != is_player {
            self.located = None;
            if !matches!(self.order, Order::None) {
                self.order = Order::Failed("the scene gave the agent another driver".into());
            }
        }
    }

    pub(crate) fn walk(
        &mut self,
        goal: Goal,
        settings: WalkSettings,
        transform: &mut Transform,
        nav: NavQuery<'_>,
    ) -> Result<(), String> {
        let start = self.current_nav_point(transform, nav).ok_or(NOT_ON_NAVMESH)?;
        let follower = PathFollower::new(goal, settings, start, transform.position, nav)?;
        self.order = Order::Walk(match &self.order {
            Order::Walk(before) if !self.is_following => follower.continuing(before),
            _ => follower,
        });
        self.avoidance = Avoidance::default();
        Ok(())
    }

    pub(crate) fn roam(&mut self, roam: Roam) {
        self.order = Order::Roam(roam);
        self.avoidance = Avoidance::default();
    }

    /// Makes the walker check its neighbours in its next step. Call it when other code has moved or turned the agent.
    pub(crate) fn reset_avoidance(&mut self) {
        self.avoidance = Avoidance::default();
    }

    pub(crate) fn turn(&mut self, degrees: f32, speed: Option<f32>) {
        self.order = Order::Turn(degrees, speed.unwrap_or(TURN_SPEED));
    }

    pub(crate) fn stop(&mut self) {
        self.order = Order::None;
        self.is_following = false;
    }

    /// Returns whether the last order has been carried out, or the reason why it never will be.
    pub(crate) fn has_finished(&self) -> Result<bool, String> {
        match &self.order {
            Order::Failed(reason) => Err(reason.clone()),
            order => Ok(matches!(order, Order::None)),
        }
    }

    pub(crate) fn left_to_turn(&self) -> f32 {
        self.turn_order().unwrap_or(0.0)
    }

    /// Returns the degrees to the left that are still to turn, if the walker has been told to turn.
    pub(super) fn turn_order(&self) -> Option<f32> {
        if let Order::Turn(degrees, _) = self.order { Some(degrees) } else { None }
    }

    pub(super) fn follower(&self) -> Option<&PathFollower> {
        if let Order::Walk(follower) = &self.order { Some(follower) } else { None }
    }

    pub(super) fn is_active(&self) -> bool {
        matches!(self.order, Order::Walk(_) | Order::Roam(_)) || self.is_following || self.is_steered()
    }

    fn is_steered(&self) -> bool {
        self.is_player && (self.steering != Vec2::ZERO || self.velocity != Vec2::ZERO)
    }

    pub(super) fn rest(&mut self) -> Speed {
        self.velocity = Vec2::ZERO;
        self.turn_speed = 0.0;
        self.avoidance = Avoidance::default();
        Speed(0.0)
    }

    pub(super) fn step(
        &mut self,
        transform: &mut Transform,
        nav: NavQuery<'_>,
        neighbours: Option<&Neighbours>,
        seconds: f32,
    ) -> Speed {
        if neighbours.is_none() && self.cruise(transform, nav, seconds) {
            return Speed(self.velocity.length());
        }
        self.is_cruising = false;
        let nav_point = self.current_nav_point(transform, nav);
        let mut order = std::mem::take(&mut self.order);
        if let (Order::Roam(roam), Some(nav_point)) = (&mut order, nav_point) {
            order = roam.follower(nav_point, nav).map_or_else(Order::Failed, Order::Walk);
        }
        let is_active = self.is_active();
        let mut stride = Stride { walker: self, transform, nav, neighbours, seconds };
        match (&mut order, nav_point) {
            (Order::Walk(follower), Some(nav_point)) => match stride.travel(follower, nav_point) {
                Ok(false) => {}
                Ok(true) => order = Order::None,
                Err(reason) => order = Order::Failed(reason),
            },
            (Order::Walk(_) | Order::Roam(_), _) => order = Order::Failed(NOT_ON_NAVMESH.into()),
            (Order::Turn(degrees, speed), _) => {
                stride.walker.velocity = Vec2::ZERO;
                *degrees -= stride.turn(*degrees, *speed);
                if *degrees == 0.0 {
                    order = Order::None;
                }
            }
            (_, Some(nav_point)) if is_active => {
                let Walker { is_player, steering, walk_speed, .. } = *stride.walker;
                let direction = if is_player { steering } else { Vec2::ZERO };
                stride.go(nav_point, direction * walk_speed, walk_speed, f32::MAX, 0.0);
            }
            _ => _ = stride.walker.rest(),
        }
        self.order = order;
        // The speed is measured from the movement, as it is for an agent that the game moves.
        let moved =
            nav_point.zip(self.nav_point).map_or(Vec2::ZERO, |(from, to)| (to.at - from.at).as_vec2());
        Speed(moved.length() / seconds)
    }

    /// The fast path, which repeats the last step if there is nothing else to do. Returns whether it took the step.
    fn cruise(&mut self, transform: &mut Transform, nav: NavQuery<'_>, seconds: f32) -> bool {
        let is_undisturbed = self.is_cruising && self.located == Some((transform.position, nav.version));
        if !is_undisturbed {
            return false;
        }
        let (Order::Walk(follower), Some(nav_point)) = (&mut self.order, &mut self.nav_point) else {
            return false;
        };
        let step = self.velocity * seconds;
        self.clearance -= step.length();
        if self.clearance > 1e-3 {
            *nav_point = nav_point.moved_by(step.into());
        } else if let (to, None) = nav.mesh.raycast(*nav_point, nav_point.at + DVec2::from(step)) {
            *nav_point = to;
            self.clearance = nav.mesh.clearance_at(to);
        } else {
            return false;
        }
        follower.pass_time(seconds);
        transform.position = Vec3::new(nav_point.at.x as f32, 0.0, nav_point.at.y as f32);
        self.located = Some((transform.position, nav.version));
        true
    }

    pub(super) fn move_state(&self) -> MoveState {
        let is_busy = !matches!(self.order, Order::None | Order::Failed(_));
        MoveState {
            velocity: self.velocity,
            gives_way: self.is_active(),
            is_busy,
            is_cruising: self.is_cruising,
            skipped: 0,
        }
    }

    /// Returns the agent's place on the navmesh. The place and the floor are found again if the agent has been put
    /// elsewhere, or the level has changed.
    #[inline(always)]
    fn current_nav_point(&mut self, transform: &mut Transform, nav: NavQuery<'_>) -> Option<NavPoint> {
        if self.located != Some((transform.position, nav.version)) {
            self.locate(transform, nav);
        }
        self.nav_point
    }

    fn locate(&mut self, transform: &mut Transform, nav: NavQuery<'_>) {
        let position = &mut transform.position;
        position.y = nav.space.floor_below(*position).unwrap_or(position.y);
        self.nav_point = nav.nav_point_under(*position);
        self.clearance = 0.0;
        self.avoidance = Avoidance::default();
        self.off_mesh = self
            .nav_point
            .map_or(Vec2::ZERO, |nav_point| (DVec2::from(position.xz()) - nav_point.at).as_vec2());
        self.located = Some((*position, nav.version));
        if let Order::Walk(follower) = &mut self.order {
            follower.forget_path();
        }
    }
}

const NOT_ON_NAVMESH: &str = if cfg!(feature = "navmesh") {
    "the agent is not on any ground that can be walked on"
} else {
    "this build of the engine walks nobody; switch on its cargo feature `navmesh`"
};
