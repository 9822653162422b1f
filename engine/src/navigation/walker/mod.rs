//! An agent's legs: what they have been told to do, and where they are on the navmesh.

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
use stride::{Dodge, Stride};

/// Who moves an agent.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Driver {
    #[default]
    Engine,
    /// The engine, by tasks and otherwise by the player's steering.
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
    /// A walk that is planned in its first step, and so on any thread.
    Roam(Roam),
    /// Degrees to the left that are still to turn, and degrees a second.
    Turn(f32, f32),
    Failed(String),
}

/// To anywhere within `radius` of `home`.
#[derive(Debug)]
pub(crate) struct Roam {
    pub(crate) home: Vec3,
    pub(crate) radius: f32,
    pub(crate) random: Rng,
    pub(crate) manner: WalkSettings,
}

impl Roam {
    fn follower(&mut self, start: NavPoint, nav: NavQuery<'_>) -> Result<PathFollower, String> {
        let found = nav.random_spot(start, self.home, self.radius, &mut self.random);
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
    /// The player's wish on the ground, at most 1 long.
    pub(crate) steering: Vec2,
    /// It steps aside for walkers even while it has nowhere to go.
    pub(crate) is_following: bool,
    pub(super) velocity: Vec2,
    order: Order,
    turn_speed: f32,

    /// In `f64`, or small steps far from the origin would be rounded away.
    spot: Option<NavPoint>,
    /// Metres that it can go from there without asking the navmesh.
    room: f32,
    pub(super) dodge: Dodge,
    /// Whether it walks straight on at full speed, with nothing to mind before it next looks round.
    is_cruising: bool,
    /// From the spot to an agent that was put off the navmesh. It shrinks as the agent walks.
    off_mesh: Vec2,
    /// The position and the navmesh that `spot` is good for.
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
        manner: WalkSettings,
        transform: &mut Transform,
        nav: NavQuery<'_>,
    ) -> Result<(), String> {
        let follower = PathFollower::new(
            goal,
            manner,
            self.footing(transform, nav).ok_or(NO_FOOTING)?,
            transform.position,
            nav,
        )?;
        self.order = Order::Walk(match &self.order {
            Order::Walk(before) if !self.is_following => follower.continuing(before),
            _ => follower,
        });
        self.dodge = Dodge::default();
        Ok(())
    }

    pub(crate) fn roam(&mut self, roam: Roam) {
        (self.order, self.dodge) = (Order::Roam(roam), Dodge::default());
    }

    /// For when it has been put or turned from outside.
    pub(crate) fn take_bearings(&mut self) {
        self.dodge = Dodge::default();
    }

    pub(crate) fn turn(&mut self, degrees: f32, speed: Option<f32>) {
        self.order = Order::Turn(degrees, speed.unwrap_or(TURN_SPEED));
    }

    pub(crate) fn stop(&mut self) {
        (self.order, self.is_following) = (Order::None, false);
    }

    /// Whether the last order has been carried out, or why it never will be.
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
        (self.velocity, self.turn_speed, self.dodge) = Default::default();
        Speed(0.0)
    }

    pub(super) fn step(
        &mut self,
        transform: &mut Transform,
        nav: NavQuery<'_>,
        others: Option<&Neighbours>,
        seconds: f32,
    ) -> Speed {
        if others.is_none() && self.cruise(transform, nav, seconds) {
            return Speed(self.velocity.length());
        }
        self.is_cruising = false;
        let spot = self.footing(transform, nav);
        let mut order = std::mem::take(&mut self.order);
        if let (Order::Roam(roam), Some(spot)) = (&mut order, spot) {
            order = roam.follower(spot, nav).map_or_else(Order::Failed, Order::Walk);
        }
        let is_active = self.is_active();
        let mut stride = Stride { walker: self, transform, nav, others, seconds };
        match (&mut order, spot) {
            (Order::Walk(follower), Some(spot)) => match stride.travel(follower, spot) {
                Ok(false) => {}
                Ok(true) => order = Order::None,
                Err(reason) => order = Order::Failed(reason),
            },
            (Order::Walk(_) | Order::Roam(_), _) => order = Order::Failed(NO_FOOTING.into()),
            (Order::Turn(degrees, speed), _) => {
                stride.walker.velocity = Vec2::ZERO;
                *degrees -= stride.turn(*degrees, *speed);
                if *degrees == 0.0 {
                    order = Order::None;
                }
            }
            (_, Some(spot)) if is_active => {
                let Walker { is_player, steering, walk_speed, .. } = *stride.walker;
                let wish = if is_player { steering } else { Vec2::ZERO };
                stride.go(spot, wish * walk_speed, walk_speed, f32::MAX, 0.0);
            }
            _ => _ = stride.walker.rest(),
        }
        self.order = order;
        // Measured as it is for an agent that a host moves.
        let moved = spot.zip(self.spot).map_or(Vec2::ZERO, |(from, to)| (to.at - from.at).as_vec2());
        Speed(moved.length() / seconds)
    }

    /// Takes one more step like the last, if that is all there is to do. Gives whether it has.
    fn cruise(&mut self, transform: &mut Transform, nav: NavQuery<'_>, seconds: f32) -> bool {
        let is_undisturbed = self.is_cruising && self.located == Some((transform.position, nav.version));
        let (Order::Walk(follower), Some(spot), true) = (&mut self.order, &mut self.spot, is_undisturbed)
        else {
            return false;
        };
        let step = self.velocity * seconds;
        self.room -= step.length();
        if self.room > 1e-3 {
            *spot = spot.moved_by(step.into());
        } else if let (to, None) = nav.mesh.cast(*spot, spot.at + DVec2::from(step)) {
            (*spot, self.room) = (to, nav.mesh.room_at(to));
        } else {
            return false;
        }
        follower.pass_time(seconds);
        transform.position = Vec3::new(spot.at.x as f32, 0.0, spot.at.y as f32);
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

    /// Finds the navmesh and the floor again if the agent has been put elsewhere, or the level changed.
    #[inline(always)]
    fn footing(&mut self, transform: &mut Transform, nav: NavQuery<'_>) -> Option<NavPoint> {
        if self.located != Some((transform.position, nav.version)) {
            self.locate(transform, nav);
        }
        self.spot
    }

    fn locate(&mut self, transform: &mut Transform, nav: NavQuery<'_>) {
        let position = &mut transform.position;
        position.y = nav.space.floor_below(*position).unwrap_or(position.y);
        (self.spot, self.room, self.dodge) = (nav.footing(*position), 0.0, Dodge::default());
        self.off_mesh = self.spot.map_or(Vec2::ZERO, |spot| (DVec2::from(position.xz()) - spot.at).as_vec2());
        self.located = Some((*position, nav.version));
        if let Order::Walk(follower) = &mut self.order {
            follower.forget_path();
        }
    }
}

const NO_FOOTING: &str = match cfg!(feature = "navmesh") {
    true => "the agent is not on any ground that can be walked on",
    false => "this build of the engine walks nobody; switch on its cargo feature `navmesh`",
};
